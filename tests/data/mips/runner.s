# Runs single instructions from given register values, for tests/mips/effects/machine.rs, which defines the
# names in capitals and the layout of a state.
#
# A request on standard input is the address of an instruction, a count, a state, and that many flips. A flip is
# the offset of a cell and the bits to invert in it. For each flip, the instruction runs once from the flipped
# state, and the answer is the offset and the inverted bits of each cell that it changed, and then -1.

	.set	noat
	.set	reorder

	.macro	whole op32, op64, operands:vararg
	.if	IS_64
	\op64	\operands
	.else
	\op32	\operands
	.endif
	.endm

	.macro	system o32, n64
	.if	IS_64
	li	$2, \n64
	.else
	li	$2, \o32
	.endif
	syscall
	.endm

# Where a cell keeps a number of 32 bits, and a general register.
	WORD = 4 * IS_BIG
	WHOLE = WORD * (1 - IS_64)

	REQUEST = DATA + 0x1000
	BEFORE = REQUEST + 8
	FLIPS = DATA + 0x2000
	PROGRESS = DATA + 0x4000
	ANSWER = DATA + 0x5000
	SIGNAL_STACK = DATA + 0x30000

	.macro	read address
	li	$4, 0
	li	$5, \address
	system	4003, 5000
	.endm

# Inverts the bits of the flip at $16.
	.macro	flip
	lw	$8, 0($16)
	addu	$8, $26
	.irp	at, 0, 4
	lw	$9, \at($8)
	lw	$10, 4+\at($16)
	xor	$9, $10
	sw	$9, \at($8)
	.endr
	.endm

	.macro	each_register macro
	.irp	n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\macro	\n
	.endr
	.endm

	.macro	move_register n, general32, general64, single, double, vector
	.if	\n != 0 && \n != 26 && \n != 27
	whole	\general32, \general64, $\n, GENERAL+8*\n+WHOLE($26)
	.endif
	.if	FLOAT_BITS == 32
	\single	$f\n, FLOAT+16*\n+WORD($26)
	.elseif	FLOAT_BITS == 64
	\double	$f\n, FLOAT+16*\n($26)
	.elseif	FLOAT_BITS == 128
	\vector	$w\n, FLOAT+16*\n($26)
	.endif
	.endm
	.macro	load_register n
	move_register \n, lw, ld, lwc1, ldc1, ld.d
	.endm
	.macro	save_register n
	move_register \n, sw, sd, swc1, sdc1, st.d
	.endm

	.text
	.incbin	"stubs.bin"

	.globl	__start
__start:
	la	$4, signal_stack
	li	$5, 0
	system	4206, 5129
	.irp	signal, 4, 5, 8, 10, 11
	li	$4, \signal
	la	$5, action
	li	$6, 0
	li	$7, 16
	system	4194, 5013
	.endr

next_request:
	li	$6, 8 + STATE_BYTES
	read	REQUEST
	beqz	$2, exit
	li	$8, REQUEST
	lw	$9, 4($8)
	li	$10, 12
	mul	$6, $9, $10
	move	$18, $6
	read	FLIPS
	li	$16, FLIPS
	li	$17, ANSWER
	addu	$18, $16

next_flip:
	li	$26, BEFORE
	flip
	li	$8, PROGRESS
	sw	$16, 0($8)
	sw	$17, 4($8)
	sw	$18, 8($8)

	# The instruction works on the memory of the state that results.
	li	$8, DATA
	.set	at_byte, MEMORY
	.rept	(STATE_BYTES - MEMORY) / 4
	lw	$9, at_byte($26)
	sw	$9, at_byte($8)
	.set	at_byte, at_byte + 4
	.endr

	.if	FLOAT_BITS
	lw	$8, FCSR+WORD($26)
	ctc1	$8, $31
	.endif
	.if	FLOAT_BITS == 128
	lw	$8, MSACSR+WORD($26)
	ctcmsa	$1, $8
	.endif
	.if	ACCUMULATORS
	whole	lw, ld, $8, HI_LO+WHOLE($26)
	whole	lw, ld, $9, HI_LO+8+WHOLE($26)
	mthi	$8
	mtlo	$9
	.endif
	.if	ACCUMULATORS > 1
	.irp	n, 1, 2, 3
	lw	$8, HI_LO+16*\n+WORD($26)
	lw	$9, HI_LO+16*\n+8+WORD($26)
	mthi	$8, $ac\n
	mtlo	$9, $ac\n
	.endr
	lw	$8, DSP_CONTROL+WORD($26)
	wrdsp	$8
	.endif
	each_register load_register

	# A stub finds the resulting state in $26, and returns to $27.
	lw	$26, REQUEST-BEFORE($26)
	la	$27, returned
	.set	noreorder
	jr	$26
	lui	$26, DATA >> 16
	.set	reorder

returned:
	each_register save_register
	.if	FLOAT_BITS
	cfc1	$8, $31
	sw	$8, FCSR+WORD($26)
	.endif
	.if	FLOAT_BITS == 128
	cfcmsa	$8, $1
	sw	$8, MSACSR+WORD($26)
	.endif
	.if	ACCUMULATORS
	mfhi	$8
	mflo	$9
	whole	sw, sd, $8, HI_LO+WHOLE($26)
	whole	sw, sd, $9, HI_LO+8+WHOLE($26)
	.endif
	.if	ACCUMULATORS > 1
	.irp	n, 1, 2, 3
	mfhi	$8, $ac\n
	mflo	$9, $ac\n
	sw	$8, HI_LO+16*\n+WORD($26)
	sw	$9, HI_LO+16*\n+8+WORD($26)
	.endr
	rddsp	$8
	sw	$8, DSP_CONTROL+WORD($26)
	.endif

	li	$8, PROGRESS
	lw	$17, 4($8)
	li	$4, 0
	li	$5, BEFORE
1:	lw	$8, 0($26)
	lw	$9, 4($26)
	lw	$10, 0($5)
	lw	$11, 4($5)
	xor	$8, $10
	xor	$9, $11
	or	$10, $8, $9
	beqz	$10, 2f
	sw	$4, 0($17)
	sw	$8, 4($17)
	sw	$9, 8($17)
	addiu	$17, 12
2:	addiu	$4, 8
	addiu	$5, 8
	addiu	$26, 8
	slti	$8, $4, STATE_BYTES
	bnez	$8, 1b
	li	$9, -1
	b	answered

# After an exception, the answer is only -2.
trapped:
	li	$8, PROGRESS
	lw	$17, 4($8)
	li	$9, -2

answered:
	sw	$9, 0($17)
	addiu	$17, 4
	li	$8, PROGRESS
	lw	$16, 0($8)
	lw	$18, 8($8)
	li	$26, BEFORE
	flip
	addiu	$16, 12
	bne	$16, $18, next_flip

	li	$4, 1
	li	$5, ANSWER
	subu	$6, $17, $5
	system	4004, 5001
	b	next_request

exit:
	li	$4, 0
	system	4001, 5058

	.balign	8
signal_stack:
	whole	.word, .dword, SIGNAL_STACK, 0x10000, 0
# The handler never returns, so its signal must not be blocked.
action:
	.word	0x48000000	# SA_ONSTACK | SA_NODEFER
	whole	.word, .dword, trapped, 0, 0, 0, 0

	.bss
	.space	0x40000
