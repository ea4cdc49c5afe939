# Greets three times, on MIPS Linux with the o32 ABI.
	.text
	.globl	__start
	.type	__start, @function
__start:
	li	$s0, 3
1:	la	$a0, greeting
	jal	print
	addiu	$s0, $s0, -1
	bnez	$s0, 1b
	li	$a0, 0
	li	$v0, 4001		# exit
	syscall
	.size	__start, . - __start

# Writes the string at $a0.
	.type	print, @function
print:	move	$a1, $a0
	move	$a2, $a0
1:	lbu	$t0, ($a2)
	beqz	$t0, 2f
	addiu	$a2, $a2, 1
	b	1b
2:	subu	$a2, $a2, $a1
	li	$a0, 1
	li	$v0, 4004		# write
	syscall
	jr	$ra
	.size	print, . - print

	.section .rodata
greeting:
	.asciz	"Hello, MIPS\n"
