	.cpu	cypress

	.text
	.p2align	8
	.globl	k
	.type	k, @function
	.size	k, 296
k:
	ALU @.Lalu0, KC0[CB0:0-16], KC1[]
	LOOP_START_DX10 @.Lto1
.Lto2:
	ALU_PUSH_BEFORE @.Lalu3, KC0[], KC1[]
	JUMP @.Lto4 POP:1
	LOOP_BREAK @.Lto5
	POP @.Lto4 POP:1
.Lto4:
	ALU @.Lalu6, KC0[], KC1[]
	TEX @.Lfetch7
	ALU @.Lalu8, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T5.X, T0.X, 0
	ALU @.Lalu9, KC0[], KC1[]
.Lto5:
	END_LOOP @.Lto2
.Lto1:
	CF_END
	PAD
.Lfetch7:
	Fetch clause:
	  VTX_READ_32 T5.X, T0.X, 0, #1
.Lalu0:
	ALU clause:
	  MOV * T2.X, KC0[2].Y,
	  MOV * T3.X, KC0[2].Z,
	  MULLO_INT * T4.X, T1.X, KC0[1].Z,
	  ADD_INT * T4.X, T4.X, T0.X,
.Lalu3:
	ALU clause:
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), T3.X, 0.0,
.Lalu6:
	ALU clause:
	  LSHL * T0.X, T4.X, literal.x,
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T0.X, T0.X, T2.X,
.Lalu8:
	ALU clause:
	  MOV * T6.X, literal.x,
	1075838976(2.500000e+00), 0(0.000000e+00)
	  MOV * T7.X, literal.x,
	1065353216(1.000000e+00), 0(0.000000e+00)
	  MOV * T7.X, -T7.X,
	  FMA * T5.X, T5.X, T6.X, T7.X,
	  LSHR * T0.X, T2.X, literal.x,
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T0.X, T0.X, T4.X,
.Lalu9:
	ALU clause:
	  MOV * T5.X, literal.x,
	1(1.401298e-45), 0(0.000000e+00)
	  SUB_INT * T5.X, T3.X, T5.X,
	  MOV * T3.X, T5.X,

	.section	.AMDGPU.config,"",@progbits
	.ascii	"\324\210\002\000\010\002\000\000"
