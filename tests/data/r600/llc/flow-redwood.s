	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	1287
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	sieve                           ; -- Begin function sieve
	.p2align	8
	.type	sieve,@function
sieve:                                  ; @sieve
.Lsieve$local:
	.type	.Lsieve$local,@function
; %bb.0:
	ALU_PUSH_BEFORE 5, @74, KC0[CB0:0-32], KC1[]
	JUMP @60 POP:1
	ALU 6, @80, KC0[CB0:0-32], KC1[]
	LOOP_START_DX10 @59
	ALU 2, @87, KC0[], KC1[]
	TEX 0 @64
	ALU_PUSH_BEFORE 1, @90, KC0[], KC1[]
	JUMP @54 POP:1
	ALU 0, @92, KC0[], KC1[]
	LOOP_START_DX10 @53
	ALU 2, @93, KC0[], KC1[]
	TEX 0 @66
	ALU_PUSH_BEFORE 2, @96, KC0[], KC1[]
	JUMP @48 POP:1
	PUSH @15 POP:1
	ALU 3, @99, KC0[], KC1[]
	JUMP @41 POP:1
	ALU 2, @103, KC0[], KC1[]
	TEX 0 @68
	PUSH @20 POP:1
	ALU 3, @106, KC0[], KC1[]
	JUMP @40 POP:1
	LOOP_START_DX10 @39
	ALU 2, @110, KC0[], KC1[]
	TEX 0 @70
	PUSH @26 POP:1
	ALU 2, @113, KC0[], KC1[]
	JUMP @31 POP:1
	ALU 2, @116, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T0.X, T4.X, 0
	POP @31 POP:1
	ALU 3, @119, KC0[], KC1[]
	TEX 0 @72
	PUSH @34 POP:1
	ALU 2, @123, KC0[], KC1[]
	JUMP @38 POP:1
	LOOP_BREAK @38
	POP @38 POP:1
	END_LOOP @23
	POP @40 POP:1
	ALU_POP_AFTER 0, @126, KC0[], KC1[]
	PUSH @42 POP:1
	ALU 1, @127, KC0[], KC1[]
	JUMP @47 POP:1
	ALU 3, @129, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T3.X, T4.X, 0
	POP @47 POP:1
	ALU_POP_AFTER 1, @133, KC0[], KC1[]
	ALU_PUSH_BEFORE 1, @135, KC0[], KC1[]
	JUMP @52 POP:1
	LOOP_BREAK @52
	POP @52 POP:1
	END_LOOP @10
	POP @54 POP:1
	ALU_PUSH_BEFORE 2, @137, KC0[], KC1[]
	JUMP @58 POP:1
	LOOP_BREAK @58
	POP @58 POP:1
	END_LOOP @4
	POP @60 POP:1
	ALU 2, @140, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
	CF_END
	PAD
	Fetch clause starting at 64:
	  VTX_READ_32 T2.X, T2.X, 0, #1
	Fetch clause starting at 66:
	  VTX_READ_32 T3.X, T3.X, 0, #1
	Fetch clause starting at 68:
	  VTX_READ_32 T4.X, T4.X, 0, #1
	Fetch clause starting at 70:
	  VTX_READ_32 T4.X, T4.X, 4, #1
	Fetch clause starting at 72:
	  VTX_READ_32 T4.X, T4.X, 0, #1
	ALU clause starting at 74:
	  MOV   T1.X, KC0[2].W,  
	  LSHL   T0.Z, T0.X, literal.x,  
	  MOV   T0.W, KC0[2].Y,  
	  SETGT_INT * T1.W, 1, KC0[2].W,  
	2(2.802597e-45), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PS, 0.0,  
	ALU clause starting at 80:
	  MOV * T1.W, literal.x,  
	0(0.000000e+00), 0(0.000000e+00)
	  MOV   T0.X, PV.W,  
	  MOV   T1.Z, literal.x,  
	  ADD_INT   T2.W, KC0[2].Z, T0.Z,  
	  MOV * T3.W, KC0[2].Z,  
	1(1.401298e-45), 0(0.000000e+00)
	ALU clause starting at 87:
	  LSHL * T4.W, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T2.X, T2.W, PV.W,  
	ALU clause starting at 90:
	  SETGT_INT * T4.W, 1, T2.X,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 92:
	  MOV * T0.Y, T1.W,  
	ALU clause starting at 93:
	  LSHL * T4.W, T0.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T3.X, T3.W, PV.W,  
	ALU clause starting at 96:
	  MOV   T5.W, T1.Z,  
	  SETE_INT * T6.W, T3.X, T0.X,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PS, 0.0,  
	ALU clause starting at 99:
	  AND_INT * T5.W, T3.X, 1,  
	  MOV   T1.Y, T1.Z,  
	  SETE_INT * T5.W, PV.W, 0.0,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 103:
	  LSHL * T5.W, T3.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 106:
	  MOV   T1.Y, T3.X,  
	  SETGT_INT * T5.W, literal.x, T4.X,  
	8(1.121039e-44), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 110:
	  LSHL * T5.W, T1.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 113:
	  SETNE_INT * T6.W, T4.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 116:
	  ADD_INT * T5.W, T0.W, T5.W,  
	  LSHR * T4.X, PV.W, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 119:
	  ASHR * T1.Y, T1.Y, 1,  
	  LSHL * T5.W, PV.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 123:
	  SETGT_INT * T5.W, literal.x, T4.X,  
	8(1.121039e-44), 0(0.000000e+00)
	  PRED_SETNE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 126:
	  MOV * T1.Y, T1.W,  
	ALU clause starting at 127:
	  SETE_INT * T5.W, T1.Y, 0.0,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 129:
	  ADD_INT * T4.W, T0.W, T4.W,  
	  LSHR   T4.X, PV.W, literal.x,  
	  MULLO_INT * T3.X, T3.X, T0.X,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 133:
	  ADD_INT * T0.Y, T0.Y, 1,  
	  SETE_INT * T5.W, PV.Y, T2.X,  
	ALU clause starting at 135:
	  BFE_INT * T4.W, T5.W, 0.0, 1, 
	  PRED_SETNE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 137:
	  ADD_INT * T0.X, T0.X, 1,  
	  SETNE_INT * T4.W, PV.X, T1.X,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 140:
	  ADD_INT * T0.W, T0.W, T0.Z,  
	  LSHR * T0.X, PV.W, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
.Lfunc_end0:
	.size	sieve, .Lfunc_end0-sieve
	.size	.Lsieve$local, .Lfunc_end0-sieve
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 5
	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	1287
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	__clang_ocl_kern_imp_sieve      ; -- Begin function __clang_ocl_kern_imp_sieve
	.p2align	8
	.type	__clang_ocl_kern_imp_sieve,@function
__clang_ocl_kern_imp_sieve:             ; @__clang_ocl_kern_imp_sieve
.L__clang_ocl_kern_imp_sieve$local:
	.type	.L__clang_ocl_kern_imp_sieve$local,@function
; %bb.0:
	ALU_PUSH_BEFORE 5, @74, KC0[CB0:0-32], KC1[]
	JUMP @60 POP:1
	ALU 6, @80, KC0[CB0:0-32], KC1[]
	LOOP_START_DX10 @59
	ALU 2, @87, KC0[], KC1[]
	TEX 0 @64
	ALU_PUSH_BEFORE 1, @90, KC0[], KC1[]
	JUMP @54 POP:1
	ALU 0, @92, KC0[], KC1[]
	LOOP_START_DX10 @53
	ALU 2, @93, KC0[], KC1[]
	TEX 0 @66
	ALU_PUSH_BEFORE 2, @96, KC0[], KC1[]
	JUMP @48 POP:1
	PUSH @15 POP:1
	ALU 3, @99, KC0[], KC1[]
	JUMP @41 POP:1
	ALU 2, @103, KC0[], KC1[]
	TEX 0 @68
	PUSH @20 POP:1
	ALU 3, @106, KC0[], KC1[]
	JUMP @40 POP:1
	LOOP_START_DX10 @39
	ALU 2, @110, KC0[], KC1[]
	TEX 0 @70
	PUSH @26 POP:1
	ALU 2, @113, KC0[], KC1[]
	JUMP @31 POP:1
	ALU 2, @116, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T0.X, T4.X, 0
	POP @31 POP:1
	ALU 3, @119, KC0[], KC1[]
	TEX 0 @72
	PUSH @34 POP:1
	ALU 2, @123, KC0[], KC1[]
	JUMP @38 POP:1
	LOOP_BREAK @38
	POP @38 POP:1
	END_LOOP @23
	POP @40 POP:1
	ALU_POP_AFTER 0, @126, KC0[], KC1[]
	PUSH @42 POP:1
	ALU 1, @127, KC0[], KC1[]
	JUMP @47 POP:1
	ALU 3, @129, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T3.X, T4.X, 0
	POP @47 POP:1
	ALU_POP_AFTER 1, @133, KC0[], KC1[]
	ALU_PUSH_BEFORE 1, @135, KC0[], KC1[]
	JUMP @52 POP:1
	LOOP_BREAK @52
	POP @52 POP:1
	END_LOOP @10
	POP @54 POP:1
	ALU_PUSH_BEFORE 2, @137, KC0[], KC1[]
	JUMP @58 POP:1
	LOOP_BREAK @58
	POP @58 POP:1
	END_LOOP @4
	POP @60 POP:1
	ALU 2, @140, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_RAW T1.X, T0.X, 1
	CF_END
	PAD
	Fetch clause starting at 64:
	  VTX_READ_32 T2.X, T2.X, 0, #1
	Fetch clause starting at 66:
	  VTX_READ_32 T3.X, T3.X, 0, #1
	Fetch clause starting at 68:
	  VTX_READ_32 T4.X, T4.X, 0, #1
	Fetch clause starting at 70:
	  VTX_READ_32 T4.X, T4.X, 4, #1
	Fetch clause starting at 72:
	  VTX_READ_32 T4.X, T4.X, 0, #1
	ALU clause starting at 74:
	  MOV   T1.X, KC0[2].W,  
	  LSHL   T0.Z, T0.X, literal.x,  
	  MOV   T0.W, KC0[2].Y,  
	  SETGT_INT * T1.W, 1, KC0[2].W,  
	2(2.802597e-45), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PS, 0.0,  
	ALU clause starting at 80:
	  MOV * T1.W, literal.x,  
	0(0.000000e+00), 0(0.000000e+00)
	  MOV   T0.X, PV.W,  
	  MOV   T1.Z, literal.x,  
	  ADD_INT   T2.W, KC0[2].Z, T0.Z,  
	  MOV * T3.W, KC0[2].Z,  
	1(1.401298e-45), 0(0.000000e+00)
	ALU clause starting at 87:
	  LSHL * T4.W, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T2.X, T2.W, PV.W,  
	ALU clause starting at 90:
	  SETGT_INT * T4.W, 1, T2.X,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 92:
	  MOV * T0.Y, T1.W,  
	ALU clause starting at 93:
	  LSHL * T4.W, T0.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T3.X, T3.W, PV.W,  
	ALU clause starting at 96:
	  MOV   T5.W, T1.Z,  
	  SETE_INT * T6.W, T3.X, T0.X,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PS, 0.0,  
	ALU clause starting at 99:
	  AND_INT * T5.W, T3.X, 1,  
	  MOV   T1.Y, T1.Z,  
	  SETE_INT * T5.W, PV.W, 0.0,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 103:
	  LSHL * T5.W, T3.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 106:
	  MOV   T1.Y, T3.X,  
	  SETGT_INT * T5.W, literal.x, T4.X,  
	8(1.121039e-44), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 110:
	  LSHL * T5.W, T1.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 113:
	  SETNE_INT * T6.W, T4.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 116:
	  ADD_INT * T5.W, T0.W, T5.W,  
	  LSHR * T4.X, PV.W, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 119:
	  ASHR * T1.Y, T1.Y, 1,  
	  LSHL * T5.W, PV.Y, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T4.X, T3.W, PV.W,  
	ALU clause starting at 123:
	  SETGT_INT * T5.W, literal.x, T4.X,  
	8(1.121039e-44), 0(0.000000e+00)
	  PRED_SETNE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 126:
	  MOV * T1.Y, T1.W,  
	ALU clause starting at 127:
	  SETE_INT * T5.W, T1.Y, 0.0,  
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 129:
	  ADD_INT * T4.W, T0.W, T4.W,  
	  LSHR   T4.X, PV.W, literal.x,  
	  MULLO_INT * T3.X, T3.X, T0.X,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 133:
	  ADD_INT * T0.Y, T0.Y, 1,  
	  SETE_INT * T5.W, PV.Y, T2.X,  
	ALU clause starting at 135:
	  BFE_INT * T4.W, T5.W, 0.0, 1, 
	  PRED_SETNE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 137:
	  ADD_INT * T0.X, T0.X, 1,  
	  SETE_INT * T4.W, PV.X, T1.X,  
	  PRED_SETNE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 140:
	  ADD_INT * T0.W, T0.W, T0.Z,  
	  LSHR * T0.X, PV.W, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
.Lfunc_end1:
	.size	__clang_ocl_kern_imp_sieve, .Lfunc_end1-__clang_ocl_kern_imp_sieve
	.size	.L__clang_ocl_kern_imp_sieve$local, .Lfunc_end1-__clang_ocl_kern_imp_sieve
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 5
	.section	".note.GNU-stack","",@progbits
