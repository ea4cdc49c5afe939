.byte 1 + 2 * 3, 1 + 2 & 2, 6 - 1 | 2, 1 << 2 * 2, 7 / -2, -7 % 2, ~0, !5, !0, 1 ! -2
.byte 1 < 2, 2 <= 1, 3 == 1 + 2, 1 <> 1, 2 && 3, 0 || 0, 1 || 0 && 0, -1 >> 57, 5 ^ 1

.byte 010, 0x1F, 0b101, 'a', '\n', 'b, 3U, 0
.byte ~0x80; .2byte -2, 0xffff, ~0x8000; .4byte 0x80000000; .8byte -3, 0xfedcba9876543210

.octa 0x0102030405060708090a0b0c0d0e0f10, 1
.word 7:2; .half 1, 2, 3, 4; .quad 9
.float 1.5, -0.0, 0f3.25, 1e-45, 16777219, inf
.double 0.1, -2.5e300

.ascii "a;b#c", "\t\"\\\101\x41z"; .asciz "", "x" /* between */ , "y"
.string16 "hi"

.uleb128 0, 127, 128, 624485; .sleb128 -1, 63, 64, -123456
1: .uleb128 2f - 1b; .space 126
2: .sleb128 1b - 2b

.byte 1; .balign 4, 0xee; .byte 2; .p2align 3, , 2; .byte 3; .balignw 2, 0; .balignw 8, 0x1234
.space 2, 9; .zero 1; .fill 2, 3, 0x010203; .fill 1, 8, 0x11223344; .fill 2
.org 40, 0xff; . = . + 2; .byte 4

start: .space size, 1; .org start + 6, 2; .balign 4, 3; .byte end - start, size
end: size = 3

.byte count
count = 1; .byte count
count = count + 1; .byte count
.set count, later; .byte count; .equ later, 9; .equiv once, 4; .byte once
step = 1; .eqv next, step + 1; step = 5; .byte next

1: .byte 1f - 1b
1: .byte 1f - 1b, 10f - 1b
1: 10: "quoted name": .byte . - "quoted name"

.byte 1; .text 2; .byte 4; .subsection 1; .byte 3; .previous; .byte 5
.pushsection .text, 0; .byte 2; .popsection; .byte 6

.macro pair a, b=7
.byte \a, \b
.endm
pair 1; pair 2, 3; PAIR b=4, a=5; pair 1 + 1 6; pair (2 + 2), "3"
.purgem pair
.macro pair first:req, rest:vararg
.byte \first
.ifnb \rest
pair \rest
.endif
.endm
pair 9, 8, 7

.macro make name, value
.macro get_\name\()_now
label\@: .byte \value
.exitm
.byte 0xff
.endm
.endm
make one, 1
get_one_now

.rept 2; .byte 1
.rept 0; .byte 2; .endr
.irp n, 3, 4; .byte \n; .endr
.endr
.irpc digit, 567
.byte \digit
.endr

.if 0; .byte 1; .if 1; .byte 2; .else; nonsense; .endif
.elseif 2 > 1; .byte 3
.else; .byte 4; .endif
here:
.ifdef here; .byte 5; .endif; .ifndef there; .byte 6; .endif
.ifc a b, a b
.byte 7
.endif
.ifnes "x", "x"; .byte 8; .endif; .iflt -1; .byte 9; .endif; .ifeq 0; .byte 10; .endif

# 7 "marked.S"
.BYTE 1 # a comment; .byte 2
/* .byte 3
   .byte 4 */ .byte 5

.macro count
.repeat 3; .byte \@; .exitm; .endr
.irp a, 1; .endr
.byte [1 + 2] * 3
.endm
count; count

1$: .byte 2$ - 1$
.Lprivate: .byte . - 1$
2$:
ordinary: .byte 1$ - .
x = 1
1$:

.struct 4
a: .space 3
.align 2
b: .word 0, 0
c: .byte 0
d: .balign 8
e: f = . + 1
.org 40
g: .offset g + 2
h: .fill 2, 2
i: .text
.byte a, b, c, d, e, f, g, h, i

.altmacro
.macro m a b=7
.ascii "a|\a|a&b|a&_x|&a&_x|x&a|a.b|a&:|\a&:|a\()x|ax|1a|3&x|a&&b|\nb"
.endm
m 5
m %1+2, <x!>y<z>>
m <a><b>
.irp n, %1+1, <3>
.byte n
.endr

.macro m text
LOCAL first, last
first: .byte last - first
.ascii text
last:
.endm
.macro n a
.noaltmacro
.ascii "a"
.endm
.altmacro
m "x y"
m "z"
n 1
n 2
