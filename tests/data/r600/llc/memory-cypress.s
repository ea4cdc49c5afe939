	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	11
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	shuffle                         ; -- Begin function shuffle
	.p2align	8
	.type	shuffle,@function
shuffle:                                ; @shuffle
.Lshuffle$local:
	.type	.Lshuffle$local,@function
; %bb.0:
	ALU 0, @34, KC0[CB0:0-32], KC1[]
	TEX 0 @20
	ALU 7, @35, KC0[CB0:0-32], KC1[]
	TEX 2 @22
	ALU 10, @43, KC0[CB0:0-32], KC1[]
	ALU 19, @54, KC0[CB0:0-32], KC1[]
	MEM_RAT ATOMIC_MAX_UINT T10, T8.X
	MEM_RAT ATOMIC_XOR T9, T0.X
	ALU 15, @74, KC0[], KC1[]
	TEX 1 @28
	ALU 18, @90, KC0[], KC1[]
	MEM_RAT MSKOR T9.XW, T0.X
	ALU 10, @109, KC0[], KC1[]
	TEX 0 @32
	ALU 20, @120, KC0[], KC1[]
	MEM_RAT MSKOR T6.XW, T3.X
	MEM_RAT_CACHELESS STORE_RAW T2.XY, T1.X, 0
	MEM_RAT_CACHELESS STORE_RAW T4.XYZW, T0.X, 1
	CF_END
	PAD
	Fetch clause starting at 20:
	  VTX_READ_8 T2.X, T1.X, 0, #1
	Fetch clause starting at 22:
	  VTX_READ_128 T6.XYZW, T5.X, 0, #1
	  VTX_READ_64 T7.XY, T4.X, 0, #1
	  VTX_READ_16 T8.X, T3.X, 0, #1
	Fetch clause starting at 28:
	  VTX_READ_32 T8.X, T8.X, 0, #2
	  VTX_READ_8 T0.X, T0.X, 0, #2
	Fetch clause starting at 32:
	  VTX_READ_16 T0.X, T0.X, 0, #2
	ALU clause starting at 34:
	  ADD_INT * T1.X, KC0[2].Y, T0.X,  
	ALU clause starting at 35:
	  LSHL * T0.W, T0.X, 1,  
	  ADD_INT   T3.X, KC0[2].Z, PV.W,  
	  LSHL * T0.W, T0.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  ADD_INT   T4.X, KC0[2].W, PV.W,  
	  LSHL * T0.W, T0.X, literal.x,  
	4(5.605194e-45), 0(0.000000e+00)
	  ADD_INT * T5.X, KC0[3].X, PV.W,  
	ALU clause starting at 43:
	  BFE_INT   T0.W, T2.X, 0.0, literal.x, 
	  LSHL * T1.W, T0.X, literal.y,  
	8(1.121039e-44), 2(2.802597e-45)
	  ADD_INT   T0.X, KC0[3].Z, literal.x,  
	  ADD_INT   T0.W, T8.X, PV.W,  
	  ADD_INT * T1.W, KC0[3].Y, PS,  
	4(5.605194e-45), 0(0.000000e+00)
	  LDS_WRITE * T1.W, T0.W, 
	  ADD_INT * T0.W, KC0[3].Y, literal.x,  
	4(5.605194e-45), 0(0.000000e+00)
	  GROUP_BARRIER
	ALU clause starting at 54:
	  LDS_AND_RET * OQAP, T0.W, T7.X, 
	  MOV   T0.Y, OQAP,  
	  ADD_INT   T0.W, KC0[3].Y, literal.x,  
	  MOV * T1.W, literal.y,  
	8(1.121039e-44), 9(1.261169e-44)
	  LDS_CMPST* T0.W, T7.Y, T1.W, 
	  MOV * T0.Z, OQAP,  
	  ADD_INT   T2.X, PV.Z, T0.Y,  
	  ADD_INT * T0.W, KC0[3].Y, literal.x,  
	12(1.681558e-44), 0(0.000000e+00)
	  LDS_MIN_INT * T0.W, T2.X, 
	  MOV   T8.X, KC0[3].Z,  
	  MOV * T9.X, T2.X,  
	  MOV   T9.Y, T2.Y,  
	  MOV   T9.Z, T2.Z,  
	  MOV * T9.W, T2.W,  
	  MOV   T10.X, T2.X,  
	  MOV   T10.Y, T2.Y,  
	  MOV   T10.Z, T2.Z,  
	  MOV * T10.W, T2.W,  
	ALU clause starting at 74:
	  MULHI_INT * T0.X, T7.X, literal.x,  
	1717986919(2.720083e+23), 0(0.000000e+00)
	  LSHR   T0.W, PS, 1,  
	  LSHR * T1.W, PS, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  ADD_INT * T0.W, PV.W, PS,  
	  MULLO_INT * T0.X, PV.W, literal.x,  
	5(7.006492e-45), 0(0.000000e+00)
	  SUB_INT   T0.W, T7.X, PS,  
	  AND_INT * T1.W, T2.X, literal.x,  
	15(2.101948e-44), 0(0.000000e+00)
	  ADD_INT   T0.X, literal.x, PS,  
	  LSHL * T0.W, PV.W, literal.y,  
	@digits, 2(2.802597e-45)
	  ADD_INT * T8.X, literal.x, PV.W,  
	@curve, 0(0.000000e+00)
	ALU clause starting at 90:
	  AND_INT   T0.W, T1.X, literal.x,  
	  AND_INT * T1.W, T0.X, literal.y,  
	3(4.203895e-45), 255(3.573311e-43)
	  LSHL * T0.W, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  LSHL   T9.X, T1.W, PV.W,  
	  LSHL * T9.W, literal.x, PV.W,  
	255(3.573311e-43), 0(0.000000e+00)
	  MOV   T9.Y, 0.0,  
	  MOV   T9.Z, 0.0,  
	  MOV   T0.W, T6.X,  
	  MOV * T1.W, T6.Y,  
	  MOV * T2.W, T6.Z,  
	  LSHR   T0.X, T1.X, literal.x,  
	  AND_INT   T4.W, T2.X, literal.y,  BS:VEC_120/SCL_212
	  MOV * T3.W, T6.W,  
	2(2.802597e-45), 3(4.203895e-45)
	  MOVA_INT * AR.x (MASKED), PV.W,  
	  MOV * T(0 + AR.x).W+, T8.X,  
	ALU clause starting at 109:
	  MULHI_INT * T0.X, T7.Y, literal.x,  
	1431655766(1.466016e+13), 0(0.000000e+00)
	  LSHR * T4.W, PS, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  ADD_INT * T4.W, T0.X, PV.W,  
	  MULLO_INT * T0.X, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  SUB_INT * T4.W, T7.Y, PS,  
	  LSHL * T4.W, PV.W, 1,  
	  ADD_INT * T0.X, literal.x, PV.W,  
	@steps, 0(0.000000e+00)
	ALU clause starting at 120:
	  AND_INT   T4.W, T3.X, literal.x,  
	  AND_INT * T5.W, T0.X, literal.y,  
	3(4.203895e-45), 65535(9.183409e-41)
	  LSHL * T4.W, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  LSHL   T6.X, T5.W, PV.W,  
	  LSHL * T6.W, literal.x, PV.W,  
	65535(9.183409e-41), 0(0.000000e+00)
	  MOV   T6.Y, 0.0,  
	  MOV * T6.Z, 0.0,  
	  LSHR   T0.X, T5.X, literal.x,  
	  LSHR * T1.X, T4.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  MOV   T2.X, T7.Y,  
	  LSHR * T3.X, T3.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  MOV * T2.Y, T7.X,  
	  MOV   T4.X, T0.W,  
	  MOV   T4.Y, T1.W,  BS:VEC_120/SCL_212
	  MOV * T4.Z, T2.W,  BS:VEC_201
	  MOV * T4.W, T3.W,  
.Lfunc_end0:
	.size	shuffle, .Lfunc_end0-shuffle
	.size	.Lshuffle$local, .Lfunc_end0-shuffle
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 0
	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	11
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	__clang_ocl_kern_imp_shuffle    ; -- Begin function __clang_ocl_kern_imp_shuffle
	.p2align	8
	.type	__clang_ocl_kern_imp_shuffle,@function
__clang_ocl_kern_imp_shuffle:           ; @__clang_ocl_kern_imp_shuffle
.L__clang_ocl_kern_imp_shuffle$local:
	.type	.L__clang_ocl_kern_imp_shuffle$local,@function
; %bb.0:
	ALU 0, @34, KC0[CB0:0-32], KC1[]
	TEX 0 @20
	ALU 7, @35, KC0[CB0:0-32], KC1[]
	TEX 2 @22
	ALU 10, @43, KC0[CB0:0-32], KC1[]
	ALU 19, @54, KC0[CB0:0-32], KC1[]
	MEM_RAT ATOMIC_MAX_UINT T10, T8.X
	MEM_RAT ATOMIC_XOR T9, T0.X
	ALU 15, @74, KC0[], KC1[]
	TEX 1 @28
	ALU 18, @90, KC0[], KC1[]
	MEM_RAT MSKOR T9.XW, T0.X
	ALU 10, @109, KC0[], KC1[]
	TEX 0 @32
	ALU 20, @120, KC0[], KC1[]
	MEM_RAT MSKOR T6.XW, T3.X
	MEM_RAT_CACHELESS STORE_RAW T2.XY, T1.X, 0
	MEM_RAT_CACHELESS STORE_RAW T4.XYZW, T0.X, 1
	CF_END
	PAD
	Fetch clause starting at 20:
	  VTX_READ_8 T2.X, T1.X, 0, #1
	Fetch clause starting at 22:
	  VTX_READ_128 T6.XYZW, T5.X, 0, #1
	  VTX_READ_64 T7.XY, T4.X, 0, #1
	  VTX_READ_16 T8.X, T3.X, 0, #1
	Fetch clause starting at 28:
	  VTX_READ_32 T8.X, T8.X, 0, #2
	  VTX_READ_8 T0.X, T0.X, 0, #2
	Fetch clause starting at 32:
	  VTX_READ_16 T0.X, T0.X, 0, #2
	ALU clause starting at 34:
	  ADD_INT * T1.X, KC0[2].Y, T0.X,  
	ALU clause starting at 35:
	  LSHL * T0.W, T0.X, 1,  
	  ADD_INT   T3.X, KC0[2].Z, PV.W,  
	  LSHL * T0.W, T0.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  ADD_INT   T4.X, KC0[2].W, PV.W,  
	  LSHL * T0.W, T0.X, literal.x,  
	4(5.605194e-45), 0(0.000000e+00)
	  ADD_INT * T5.X, KC0[3].X, PV.W,  
	ALU clause starting at 43:
	  BFE_INT   T0.W, T2.X, 0.0, literal.x, 
	  LSHL * T1.W, T0.X, literal.y,  
	8(1.121039e-44), 2(2.802597e-45)
	  ADD_INT   T0.X, KC0[3].Z, literal.x,  
	  ADD_INT   T0.W, T8.X, PV.W,  
	  ADD_INT * T1.W, KC0[3].Y, PS,  
	4(5.605194e-45), 0(0.000000e+00)
	  LDS_WRITE * T1.W, T0.W, 
	  ADD_INT * T0.W, KC0[3].Y, literal.x,  
	4(5.605194e-45), 0(0.000000e+00)
	  GROUP_BARRIER
	ALU clause starting at 54:
	  LDS_AND_RET * OQAP, T0.W, T7.X, 
	  MOV   T0.Y, OQAP,  
	  ADD_INT   T0.W, KC0[3].Y, literal.x,  
	  MOV * T1.W, literal.y,  
	8(1.121039e-44), 9(1.261169e-44)
	  LDS_CMPST* T0.W, T7.Y, T1.W, 
	  MOV * T0.Z, OQAP,  
	  ADD_INT   T2.X, PV.Z, T0.Y,  
	  ADD_INT * T0.W, KC0[3].Y, literal.x,  
	12(1.681558e-44), 0(0.000000e+00)
	  LDS_MIN_INT * T0.W, T2.X, 
	  MOV   T8.X, KC0[3].Z,  
	  MOV * T9.X, T2.X,  
	  MOV   T9.Y, T2.Y,  
	  MOV   T9.Z, T2.Z,  
	  MOV * T9.W, T2.W,  
	  MOV   T10.X, T2.X,  
	  MOV   T10.Y, T2.Y,  
	  MOV   T10.Z, T2.Z,  
	  MOV * T10.W, T2.W,  
	ALU clause starting at 74:
	  MULHI_INT * T0.X, T7.X, literal.x,  
	1717986919(2.720083e+23), 0(0.000000e+00)
	  LSHR   T0.W, PS, 1,  
	  LSHR * T1.W, PS, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  ADD_INT * T0.W, PV.W, PS,  
	  MULLO_INT * T0.X, PV.W, literal.x,  
	5(7.006492e-45), 0(0.000000e+00)
	  SUB_INT   T0.W, T7.X, PS,  
	  AND_INT * T1.W, T2.X, literal.x,  
	15(2.101948e-44), 0(0.000000e+00)
	  ADD_INT   T0.X, literal.x, PS,  
	  LSHL * T0.W, PV.W, literal.y,  
	@digits, 2(2.802597e-45)
	  ADD_INT * T8.X, literal.x, PV.W,  
	@curve, 0(0.000000e+00)
	ALU clause starting at 90:
	  AND_INT   T0.W, T1.X, literal.x,  
	  AND_INT * T1.W, T0.X, literal.y,  
	3(4.203895e-45), 255(3.573311e-43)
	  LSHL * T0.W, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  LSHL   T9.X, T1.W, PV.W,  
	  LSHL * T9.W, literal.x, PV.W,  
	255(3.573311e-43), 0(0.000000e+00)
	  MOV   T9.Y, 0.0,  
	  MOV   T9.Z, 0.0,  
	  MOV   T0.W, T6.X,  
	  MOV * T1.W, T6.Y,  
	  MOV * T2.W, T6.Z,  
	  LSHR   T0.X, T1.X, literal.x,  
	  AND_INT   T4.W, T2.X, literal.y,  BS:VEC_120/SCL_212
	  MOV * T3.W, T6.W,  
	2(2.802597e-45), 3(4.203895e-45)
	  MOVA_INT * AR.x (MASKED), PV.W,  
	  MOV * T(0 + AR.x).W+, T8.X,  
	ALU clause starting at 109:
	  MULHI_INT * T0.X, T7.Y, literal.x,  
	1431655766(1.466016e+13), 0(0.000000e+00)
	  LSHR * T4.W, PS, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  ADD_INT * T4.W, T0.X, PV.W,  
	  MULLO_INT * T0.X, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  SUB_INT * T4.W, T7.Y, PS,  
	  LSHL * T4.W, PV.W, 1,  
	  ADD_INT * T0.X, literal.x, PV.W,  
	@steps, 0(0.000000e+00)
	ALU clause starting at 120:
	  AND_INT   T4.W, T3.X, literal.x,  
	  AND_INT * T5.W, T0.X, literal.y,  
	3(4.203895e-45), 65535(9.183409e-41)
	  LSHL * T4.W, PV.W, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  LSHL   T6.X, T5.W, PV.W,  
	  LSHL * T6.W, literal.x, PV.W,  
	65535(9.183409e-41), 0(0.000000e+00)
	  MOV   T6.Y, 0.0,  
	  MOV * T6.Z, 0.0,  
	  LSHR   T0.X, T5.X, literal.x,  
	  LSHR * T1.X, T4.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  MOV   T2.X, T7.Y,  
	  LSHR * T3.X, T3.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  MOV * T2.Y, T7.X,  
	  MOV   T4.X, T0.W,  
	  MOV   T4.Y, T1.W,  BS:VEC_120/SCL_212
	  MOV * T4.Z, T2.W,  BS:VEC_201
	  MOV * T4.W, T3.W,  
.Lfunc_end1:
	.size	__clang_ocl_kern_imp_shuffle, .Lfunc_end1-__clang_ocl_kern_imp_shuffle
	.size	.L__clang_ocl_kern_imp_shuffle$local, .Lfunc_end1-__clang_ocl_kern_imp_shuffle
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 0
	.type	curve,@object                   ; @curve
	.text
	.globl	curve
	.p2align	2
curve:
.Lcurve$local:
	.long	0x00000000                      ; float 0
	.long	0x3e000000                      ; float 0.125
	.long	0x9f254867                      ; float -3.49999989E-20
	.long	0x7149f2ca                      ; float 1.00000002E+30
	.long	0x40e00000                      ; float 7
	.size	curve, 20

	.type	steps,@object                   ; @steps
	.globl	steps
	.p2align	1
steps:
.Lsteps$local:
	.short	65535                           ; 0xffff
	.short	300                             ; 0x12c
	.short	7                               ; 0x7
	.size	steps, 6

	.type	digits,@object                  ; @digits
digits:
	.asciz	"0123456789abcdef"
	.size	digits, 17

	.section	".note.GNU-stack","",@progbits
