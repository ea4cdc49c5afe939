# Assemble with -triple=mipsel
	.module	arch=mips32r6
	.set	noreorder
	.set	noat
	.set	nomacro
	.text
	bovc	$19, $5, .-79912
	lbu	$23, 22602($13)
	beqzc	$7, .-3822720
	.4byte	0xcd613e30
	.4byte	0xc386bbc4
	beq	$1, $7, .-60600
	.4byte	0x414c343c
	bltuc	$17, $15, .-20952
	.4byte	0x7ed4d57b
	.4byte	0xc2ce6f44
	.4byte	0x7311d8a3
	.4byte	0x78e51061
	sh	$14, -13285($22)
	bnec	$9, $14, .+121436
	bc	.+128391260
	ori	$ra, $13, 39213
	blezalc	$7, .+47668
	.4byte	0x7ce42c82
	bgez	$26, .-57692
	swc1	$f16, 27878($5)
	ldc1	$f20, -19534($15)
	bnvc	$fp, $10, .-128456
	.4byte	0x6ec9d286
	.4byte	0x9b810e76
	.4byte	0xc324c985
	lwc1	$f4, 29017($3)
	.4byte	0x008a05a6
	.4byte	0xb2221a58
	.4byte	0x7204e52d
	.4byte	0x442e3d43
	.4byte	0xb8b6d8fe
	.4byte	0xcd447e35
	xori	$16, $20, 10545
	lhu	$21, -11071($26)
	.4byte	0xf1fd42a2
	bgeuc	$17, $11, .-115584
	swc1	$f3, -3271($22)
	.4byte	0x51431193
	.4byte	0x07d4bedc
	.4byte	0x05b6e6e3
