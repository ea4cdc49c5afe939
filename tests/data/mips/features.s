# One of each thing that ends up in an object.
	.file	"features.s"
	.set	noreorder
	.text
	.globl	entry
	.ent	entry
entry:	.frame	$sp, 32, $ra
	.mask	0x80010000, -4
	.fmask	0x00300000, -16
	.cpload	$25
	.cpsetup $25, 16, entry
	.cprestore 8
	lui	$2, %hi(word + 0x8000)
	lw	$2, %lo(word + 0x8000)($2)
	lui	$2, %hi(outside)
	addiu	$2, $2, %lo(outside)+4
	lw	$3, %got(word)($gp)
	addiu	$3, $3, %lo(word)
	lw	$3, %got(outside)($gp)
	lw	$3, %gp_rel(small)($gp)
	lui	$25, %call_hi(outside)
	lw	$25, %call_lo(outside)($25)
	lui	$4, %got_hi(outside)
	lw	$4, %got_lo(outside)($4)
	addiu	$4, $gp, %tlsgd(thread)
	addiu	$4, $gp, %tlsldm(thread)
	lui	$4, %dtprel_hi(thread)
	addiu	$4, $4, %dtprel_lo(thread)
	lw	$4, %gottprel(other_thread)($gp)
	lui	$4, %tprel_hi(thread)
	addiu	$4, $4, %tprel_lo(thread)
	lui	$4, %pcrel_hi(outside)
	addiu	$4, $4, %pcrel_lo(outside + 4)
	.if	NEW_ABI
	lui	$5, %highest(outside)
	daddiu	$5, $5, %higher(outside)
	ld	$5, %got_disp(outside)($gp)
	ld	$5, %got_page(word + 4)($gp)
	daddiu	$5, $5, %got_ofst(word + 4)
	.endif
	lw	$25, %call16(optional)($gp)
	.reloc	1f, R_MIPS_JALR, optional
1:	jalr	$25
	add.d	$f0, $f2, $f4
	bal	outside
	.cpreturn
	.end	entry

	.section .text.shared, "axG", @progbits, shared, comdat
	.weak	shared
	.hidden	shared
shared:	b	entry
	nop

	.data
start:	.byte	1
word:	.word	word, outside - 4, outside - ., 0x11223344
	.half	-2
	.dword	word
	.gpword	start
	.dtprelword thread
	.float	1.5
	.double	-0.1
	.subsection 2
	.ascii	"last"
	.previous
	.asciiz	"first"
	.uleb128 end - word
end:
	.pushsection .rodata.str1.1, "aMS", @progbits, 1
text:	.string	"merged"
	.popsection
	.4byte	text + 2
	.sdata
small:	.word	7
	.section .tdata, "awT", @progbits
thread:	.word	8

	.comm	zeros, 40, 8
	.weakref optional, provided
	.globl	alias, number
	.protected alias
alias = entry + 8
number = 42
	.symver	entry, entry@@VERSION_2
	.ident	"features"
