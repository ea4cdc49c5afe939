# Prints a greeting and 10 factorial, and exits with 42.
	.globl _start
_start:	la a1, greeting
	li a2, GREETING_SIZE
	call write
	lw a0, count
	call factorial
	lui a1, %hi(digits_end)
	addi a1, a1, %lo(digits_end)
	mv a2, a1
	li t0, 10
1:	remu t1, a0, t0
	divu a0, a0, t0
	addi t1, t1, '0'
	addi a1, a1, -1
	sb t1, (a1)
	bnez a0, 1b
	sub a2, a2, a1
	call write
	li a0, 42
	li a7, 93
	ecall

factorial:
	.cfi_startproc
	li t0, 1
1:	mul t0, t0, a0
	addi a0, a0, -1
	bgtz a0, 1b
	mv a0, t0
	ret
	.cfi_endproc

	.section .text.write, "ax"
write:	li a0, 1
	li a7, 64
	ecall
	ret

	.data
count:	.word 10
greeting: .ascii "10! = "
	GREETING_SIZE = . - greeting
	.space 10
digits_end:
