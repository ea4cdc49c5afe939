	.section	.AMDGPU.config,"",@progbits
	.long	165968
	.long	515
	.long	165900
	.long	64
	.text
	.globl	blur                            ; -- Begin function blur
	.p2align	8
	.type	blur,@function
blur:                                   ; @blur
; %bb.0:                                ; %entry
	ALU 2, @18, KC0[], KC1[]
	LOOP_START_DX10 @8
	TEX 0 @14
	ALU_PUSH_BEFORE 9, @21, KC0[], KC1[]
	JUMP @7 POP:1
	LOOP_BREAK @7
	POP @7 POP:1
	END_LOOP @2
	TEX 0 @16
	ALU 3, @31, KC0[], KC1[]
	EXPORT T2.XYZW
	EXPORT T0.XYZW
	CF_END
	PAD
	Fetch clause starting at 14:
	  TEX_SAMPLE T0.XYZW, T0.XYZW RID:17 SID:2 CT:NUNN
	Fetch clause starting at 16:
	  TEX_SAMPLE_C T2.XYZW, T0.XYZW RID:18 SID:3 CT:NNNN
	ALU clause starting at 18:
	  MOV   T1.W, literal.x,  
	  FLT_TO_INT * T1.X, T1.X,  
	0(0.000000e+00), 0(0.000000e+00)
	ALU clause starting at 21:
	  ADD * T0.W, T0.W, 1.0,  
	  ADD * T0.Z, T0.Z, literal.x,  
	1077936128(3.000000e+00), 0(0.000000e+00)
	  ADD   T0.Y, T0.Y, literal.x,  
	  ADD_INT * T1.W, T1.W, 1,  
	-1090519040(-5.000000e-01), 0(0.000000e+00)
	  ADD   T0.X, T0.X, literal.x,  
	  SETGT_INT * T2.W, T1.X, PV.W,  BS:VEC_120/SCL_212
	1048576000(2.500000e-01), 0(0.000000e+00)
	  PRED_SETE_INT * ExecMask,PredicateBit (MASKED), PV.W, 0.0,  
	ALU clause starting at 31:
	  LSHR * T1.W, T1.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  INT_TO_FLT * T1.X, PV.W,  
	  KILLGT * T1.W (MASKED), 0.0, PS,  
.Lfunc_end0:
	.size	blur, .Lfunc_end0-blur
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 2
	.section	".note.GNU-stack","",@progbits
