# Assemble with -triple=mips64
	.module	arch=mips64r2
	.set	noreorder
	.set	noat
	.set	nomacro
	.text
	swr	$fp, -31994($12)
	ld	$7, 18598($13)
	.4byte	0x1e029a8a
	.4byte	0x3f415b02
	cop2	1338608
	ldc2	$10, -26399($12)
	pref	25, -27039($gp)
	sdc2	$7, -16977($11)
	ld	$14, 29495($24)
	.4byte	0x420c13f8
	sdc1	$f20, 3948($14)
	sc	$25, -11847($3)
	lh	$23, 28423($25)
	cache	24, 4743($5)
	sd	$8, -16328($14)
	lw	$8, -32317($ra)
	sb	$6, 6512($3)
	.4byte	0xef3f6df0
	bne	$4, $13, .-18948
	lwl	$20, -30579($17)
	xori	$12, $11, 43835
	lb	$18, 32600($6)
	ld	$17, 6715($24)
	.4byte	0x3df245ad
	swl	$8, 568($8)
	lwr	$24, -12862($19)
	lhu	$18, -22411($4)
	sdc1	$f10, -14605($26)
	swl	$zero, 12106($17)
	ldc2	$9, 12269($12)
	jalx	0x5660014
	swr	$4, -30102($22)
	lwu	$2, 27606($20)
	scd	$8, -28438($5)
	.4byte	0x47ca738e
	sdr	$12, 5356($4)
	beql	$27, $7, .+112276
	.4byte	0x3f9e9919
	lh	$13, -26833($gp)
	lwr	$5, 7585($18)
