# Each macro, relocation operator and alias that is never printed. `outside` is at 0x12345ffc.
	.globl _start
_start:	li a0, 0
	li a0, 2047
	li a0, -2048
	li a0, 2049
	li a0, 0x12345000
	li a0, 0x12345800
	li a0, 0x7fffffff
	li a0, 0x80000000
	li a0, 0xffffffff
	li a0, -0x7ffff801
	la x5, 0x1234
	la fp, table + 4
	lla s11, outside
	call last
	call outside
	tail _start
	lb a0, table
	lh a1, table
	lw a2, outside
	lbu a3, table + 1
	lhu a4, table
	sb a0, table, t0
	sh a0, table, t1
	sw a0, outside, t2
	lui a0, %hi(outside)
	addi a0, a0, %lo(outside)
	lw a1, %lo(table + 8)(a0)
	sw a1, %lo(outside)(a0)
	lui a0, %hi(0xfffff800)
1:	auipc a0, %pcrel_hi(outside)
	lw a1, %pcrel_lo(1b)(a0)
	sw a1, %pcrel_lo(1b)(a0)
	lw a0, (a1)
	lw a0, (2 + 2)( a1 )
	ANDI a0, a0, 0xfffffff0
	li a0, last - _start
	bgt a0, a1, 1b
	ble a0, a1, 2f
	bgtu a0, a1, last
	bleu a0, a1, 1b
2:	sgt a0, a1, a2
	sgtu a0, a1, a2
	jalr a0, a1, -4
	jal a0, _start
	j last
	fence rw, w
	.balign 16
last:	ret
table:	.word last, outside + 4, outside - .
