# Calls `run`, writes the text that it gives, and exits with a number that macros work out.
# NEW_ABI is 0 for o32, and WIDE is 1 for n64.
	.macro	pointer narrow, wide, operands:vararg
	.if	WIDE
	\wide	\operands
	.else
	\narrow	\operands
	.endif
	.endm

	.macro	system old, new
	.if	NEW_ABI
	li	$v0, 6000 - 1000 * WIDE + \new
	.else
	li	$v0, 4000 + \old
	.endif
	syscall
	.endm

	.abicalls
	.globl	__start
__start:
	pointer	subu, dsubu, $sp, FRAME
	bal	main

	.ent	main
main:	.set	noreorder
	.cpload	$ra
	.set	reorder
	.cpsetup $ra, 24, main
	.cprestore 16
	pointer	la, dla, $a0, text
	jal	run
	move	$a2, $v0
	pointer	lw, ld, $a1, text
	li	$a0, 1
	system	4, 1

	# The sum of the table is 250,000. Then 250,000 / 7 % 100 is 14.
	li	$s0, 0
	li	$s1, table_end - table
1:	lw	$v1, table - 4($s1)
	addu	$s0, $v1
	subu	$s1, 4
	bgtu	$s1, 0, 1b
	bne	$s0, 250000, 2f
	li	$v1, 7
	div	$s0, $s0, $v1
	rem	$a0, $s0, 100
2:	system	1, 58
	.end	main

	.data
	.asciiz	"odd!"
table:	.word	100000, 50000:3
table_end:
	.lcomm	text, 8
FRAME = 64
