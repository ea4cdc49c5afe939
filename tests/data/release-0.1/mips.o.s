# Assemble with -triple=mipsel
	.module	arch=mips32
	.abicalls
	.option	pic0
	.set	hardfloat
	.set	doublefloat
	.set	noreorder
	.set	noat
	.set	nomacro
	.globl	report

	.text
	.p2align	4
.Lstart:
	.globl	total
	.type	total, @function
total:
	lui	$2, 0
	lw	$2, 4($2)
.L8:
	addiu	$4, $4, -1
	bnez	$4, .L8
	nop
	add.d	$f0, $f2, $f4
	mult	$2, $4
	jal	0x0
	nop
	jr	$ra
	nop
	.reloc	.Lstart+0x0, R_MIPS_HI16, .data
	.reloc	.Lstart+0x4, R_MIPS_LO16, .data
	.reloc	.Lstart+0x1c, R_MIPS_26, report

	.data
	.p2align	4
.Lstart.3:
table:
	.ascii	"\000\000\000\000\007\000\000\000"
	.reloc	.Lstart.3+0x0, R_MIPS_32, total
