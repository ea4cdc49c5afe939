	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	9
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	blend                           ; -- Begin function blend
	.p2align	8
	.type	blend,@function
blend:                                  ; @blend
.Lblend$local:
	.type	.Lblend$local,@function
; %bb.0:
	ALU 2, @20, KC0[CB0:0-32], KC1[]
	TEX 0 @12
	ALU 53, @23, KC0[CB0:0-32], KC1[]
	TEX 0 @14
	ALU 108, @77, KC0[CB0:0-32], KC1[]
	MEM_RAT_CACHELESS STORE_DWORD T7, T3.X
	MEM_RAT_CACHELESS STORE_DWORD T4.X, T2.X
	ALU 2, @186, KC0[CB0:0-32], KC1[]
	TEX 1 @16
	ALU 31, @189, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_DWORD T2, T0.X
	CF_END
	Fetch clause starting at 12:
	  VTX_READ_64 T1.XY, T1.X, 0, #1
	Fetch clause starting at 14:
	  VTX_READ_64 T4.XY, T2.X, 0, #1
	Fetch clause starting at 16:
	  VTX_READ_64 T2.XY, T0.X, 16, #1
	  VTX_READ_128 T3.XYZW, T0.X, 0, #1
	ALU clause starting at 20:
	  LSHL * T0.W, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T1.X, KC0[2].W, PV.W,  
	ALU clause starting at 23:
	  SETGT_INT * T1.W, 0.0, T1.Y,  
	  ADD_INT * T2.W, T1.Y, PV.W,  
	  XOR_INT * T2.W, PV.W, T1.W,  
	  UINT_TO_FLT * T3.W, PV.W,  
	  RECIP_IEEE   T0.X (MASKED), T3.W,  
	  RECIP_IEEE   T0.Y, T3.W,  
	  RECIP_IEEE   T0.Z (MASKED), T3.W,  
	  RECIP_IEEE * T0.W (MASKED), T3.W,  
	  MUL_IEEE   T0.Z, PV.Y, literal.x,  
	  SETGT_INT * T3.W, 0.0, T1.X,  
	1333788670(4.294967e+09), 0(0.000000e+00)
	  ADD_INT   T0.Y, T1.X, PV.W,  
	  FLT_TO_UINT   T0.Z, PV.Z,  
	  SUB_INT * T4.W, 0.0, T2.W,  
	  MULLO_INT   T1.X (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T1.Y (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T1.Z, T4.W, T0.Z,  
	  MULLO_INT * T1.W (MASKED), T4.W, T0.Z,  
	  MULHI   T1.X (MASKED), T0.Z, T1.Z,  
	  MULHI   T1.Y (MASKED), T0.Z, T1.Z,  
	  MULHI   T1.Z, T0.Z, T1.Z,  
	  MULHI * T1.W (MASKED), T0.Z, T1.Z,  
	  ADD_INT   T0.Z, T0.Z, PV.Z,  
	  XOR_INT * T4.W, T0.Y, T3.W,  
	  MULHI   T0.X (MASKED), T4.W, T0.Z,  
	  MULHI   T0.Y, T4.W, T0.Z,  
	  MULHI   T0.Z (MASKED), T4.W, T0.Z,  
	  MULHI * T0.W (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T0.X (MASKED), T0.Y, T2.W,  
	  MULLO_INT   T0.Y (MASKED), T0.Y, T2.W,  
	  MULLO_INT   T0.Z, T0.Y, T2.W,  
	  MULLO_INT * T0.W (MASKED), T0.Y, T2.W,  
	  SUB_INT   T0.Z, T4.W, PV.Z,  
	  UINT_TO_FLT * T4.W, T1.Y,  
	  RECIP_IEEE   T1.X (MASKED), T4.W,  
	  RECIP_IEEE   T1.Y (MASKED), T4.W,  
	  RECIP_IEEE   T1.Z, T4.W,  
	  RECIP_IEEE * T1.W (MASKED), T4.W,  
	  ADD_INT   T2.Y, T0.Y, 1,  
	  SETGE_UINT   T2.Z, T0.Z, T2.W,  
	  MUL_IEEE * T4.W, PV.Z, literal.x,  
	1333788670(4.294967e+09), 0(0.000000e+00)
	  ADD_INT   T2.X, KC0[2].Z, T0.W,  
	  SUB_INT   T3.Y, T0.Z, T2.W,  BS:VEC_021/SCL_122
	  FLT_TO_UINT   T1.Z, PV.W,  
	  SUB_INT * T0.W, 0.0, T1.Y,  
	  MULLO_INT   T0.X (MASKED), T0.W, T1.Z,  
	  MULLO_INT   T0.Y (MASKED), T0.W, T1.Z,  
	  MULLO_INT   T0.Z (MASKED), T0.W, T1.Z,  
	  MULLO_INT * T0.W, T0.W, T1.Z,  
	  MULHI   T0.X (MASKED), T1.Z, T0.W,  
	  MULHI   T0.Y (MASKED), T1.Z, T0.W,  
	  MULHI   T0.Z (MASKED), T1.Z, T0.W,  
	  MULHI * T0.W, T1.Z, T0.W,  
	ALU clause starting at 77:
	  ADD_INT * T0.W, T1.Z, T0.W,  
	  MULHI   T0.X (MASKED), T1.X, T0.W,  
	  MULHI   T0.Y (MASKED), T1.X, T0.W,  
	  MULHI   T0.Z (MASKED), T1.X, T0.W,  
	  MULHI * T0.W, T1.X, T0.W,  
	  MULLO_INT   T0.X (MASKED), T0.W, T1.Y,  
	  MULLO_INT   T0.Y (MASKED), T0.W, T1.Y,  
	  MULLO_INT   T0.Z (MASKED), T0.W, T1.Y,  
	  MULLO_INT * T0.W, T0.W, T1.Y,  
	  SUB_INT   T5.Y, T1.X, PV.W,  
	  CNDE_INT   T0.Z, T2.Z, T0.Z, T3.Y, 
	  CNDE_INT * T0.W, T2.Z, T0.Y, T2.Y, BS:VEC_201
	  ADD_INT   T2.X, PV.W, 1,  
	  SETGE_UINT   T0.Y, PV.Z, T2.W,  
	  SETGE_UINT   T0.Z, PV.Y, T1.Y,  
	  SUB_INT * T2.W, PV.Y, T1.Y,  
	  CNDE_INT   T2.Y, PV.Z, T5.Y, PV.W, 
	  CNDE_INT   T0.Z, PV.Y, T0.W, PV.X, 
	  XOR_INT * T0.W, T3.W, T1.W,  BS:VEC_021/SCL_122
	  XOR_INT   T2.X, PV.Z, PV.W,  
	  SETGE_UINT   T0.Y, PV.Y, T1.Y,  
	  SUB_INT   T0.Z, PV.Y, T1.Y,  
	  FLOOR * T1.W, T4.X,  
	  RECIPSQRT_IEEE   T1.X (MASKED), T4.Y,  
	  RECIPSQRT_IEEE   T1.Y (MASKED), T4.Y,  
	  RECIPSQRT_IEEE   T1.Z, T4.Y,  
	  RECIPSQRT_IEEE * T1.W (MASKED), T4.Y,  
	  RECIP_IEEE   T1.X (MASKED), T1.Z,  
	  RECIP_IEEE   T1.Y (MASKED), T1.Z,  
	  RECIP_IEEE   T1.Z, T1.Z,  
	  RECIP_IEEE * T1.W (MASKED), T1.Z,  
	  ADD   T3.X, T1.W, -PV.Z,  
	  SETGT   T3.Y, T4.X, T4.Y,  
	  CNDE_INT   T0.Z, T0.Y, T2.Y, T0.Z, BS:VEC_021/SCL_122
	  SUB_INT * T0.W, T2.X, T0.W,  BS:VEC_120/SCL_212
	  BIT_ALIGN_INT   T2.X, T1.X, T1.X, literal.x, 
	  BCNT_INT   T0.Y, T1.X,  
	  INT_TO_FLT * T1.Z, PV.W,  
	25(3.503246e-44), 0(0.000000e+00)
	  UINT_TO_FLT * T0.W, T0.Z,  
	  ADD   T5.X, T1.Z, PV.W,  
	  ADD_INT   T0.Y, T2.X, T0.Y,  
	  FFBH_UINT   T0.Z, T1.Y,  
	  TRUNC * T0.W, T4.X,  BS:VEC_120/SCL_212
	  FLT_TO_INT   T2.X, PV.W,  
	  ADD_INT   T0.Y, PV.Y, PV.Z,  
	  SETGT   T0.Z, literal.x, T4.X,  
	  SETGT * T0.W, literal.y, T4.Y,  
	-1023672320(-1.260000e+02), 8388608(1.175494e-38)
	  BFE_INT   T6.X, T1.Y, 0.0, literal.x, 
	  CNDE   T1.Y, PV.W, 0.0, literal.y, 
	  CNDE   T1.Z, PV.Z, 0.0, literal.z, 
	  MULADD_IEEE * T1.W, T4.Y, literal.w, 0.5, BS:VEC_120/SCL_212
	8(1.121039e-44), 1107296256(3.200000e+01)
	1115684864(6.400000e+01), 1042479491(1.591549e-01)
	  FRACT   T7.X, PV.W,  
	  MULADD_IEEE   T2.Y, T4.X, literal.x, 0.5, 
	  CNDE   T0.Z, T0.Z, 1.0, literal.y, 
	  ADD * T1.W, T4.X, PV.Z,  
	1042479491(1.591549e-01), 528482304(5.421011e-20)
	  EXP_IEEE   T1.X (MASKED), T1.W,  
	  EXP_IEEE   T1.Y (MASKED), T1.W,  
	  EXP_IEEE   T1.Z, T1.W,  
	  EXP_IEEE * T1.W (MASKED), T1.W,  
	  MUL_IEEE   T8.X, PV.Z, T0.Z,  
	  CNDE   T5.Y, T0.W, 1.0, literal.x, 
	  FRACT   T0.Z, T2.Y,  
	  ADD * T0.W, T7.X, literal.y,  
	1333788672(4.294967e+09), -1090519040(-5.000000e-01)
	  COS   T0.X (MASKED), T0.W,  
	  COS   T0.Y (MASKED), T0.W,  
	  COS   T0.Z (MASKED), T0.W,  
	  COS * T0.W, T0.W,  
	  RECIP_IEEE   T1.X (MASKED), T4.X,  
	  RECIP_IEEE   T1.Y (MASKED), T4.X,  
	  RECIP_IEEE   T1.Z, T4.X,  
	  RECIP_IEEE * T1.W (MASKED), T4.X,  
	  MUL_IEEE   T4.X, T0.W, PV.Z,  
	  MOV   T2.Y, |T4.Y|,  
	  ADD   T0.Z, T0.Z, literal.x,  
	  MUL_IEEE * T0.W, T4.Y, T5.Y,  
	-1090519040(-5.000000e-01), 0(0.000000e+00)
	  LOG_IEEE   T0.X (MASKED), T0.W,  
	  LOG_IEEE   T0.Y (MASKED), T0.W,  
	  LOG_IEEE   T0.Z (MASKED), T0.W,  
	  LOG_IEEE * T0.W, T0.W,  
	  SIN   T0.X (MASKED), T0.Z,  
	  SIN   T0.Y (MASKED), T0.Z,  
	  SIN   T0.Z, T0.Z,  
	  SIN * T0.W (MASKED), T0.Z,  
	  MULADD_IEEE   T7.X, PV.Z, -T2.Y, T4.X, 
	  MIN_DX10   T2.Y, T8.X, literal.x,  
	  ADD   T0.Z, T0.W, -T1.Y,  BS:VEC_021/SCL_122
	  ADD_INT * T0.W, T0.Y, T6.X,  
	2139095040(INF), 0(0.000000e+00)
	  UINT_TO_FLT   T4.X, PV.W,  
	  MULADD_IEEE * T7.Y, PV.Z, literal.x, PV.Y, 
	-880803841(-1.677722e+07), 0(0.000000e+00)
	  INT_TO_FLT   T0.Z, T2.X,  
	  ADD_INT * T0.W, KC0[2].Y, literal.x,  
	16(2.242078e-44), 0(0.000000e+00)
	  LSHR   T2.X, PV.W, literal.x,  
	  ADD   T0.Y, T5.X, PV.Z,  
	  CNDE   T7.Z, T3.Y, T3.X, literal.y, 
	  TRUNC * T0.W, |T4.Y|,  BS:VEC_120/SCL_212
	2(2.802597e-45), 2143289344(nan)
	  LSHR   T3.X, KC0[2].Y, literal.x,  
	  ADD * T7.W, PV.Y, PV.W,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 186:
	  LSHL * T0.W, T0.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  ADD_INT * T0.X, KC0[3].X, PV.W,  
	ALU clause starting at 189:
	  AND_INT * T0.W, T1.X, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  MULHI   T0.X (MASKED), T3.Z, T3.X,  
	  MULHI   T0.Y, T3.Z, T3.X,  
	  MULHI   T0.Z (MASKED), T3.Z, T3.X,  
	  MULHI * T0.W (MASKED), T3.Z, T3.X,  
	  MULLO_INT   T0.X (MASKED), T3.Z, T3.Y,  
	  MULLO_INT   T0.Y (MASKED), T3.Z, T3.Y,  
	  MULLO_INT   T0.Z, T3.Z, T3.Y,  
	  MULLO_INT * T0.W (MASKED), T3.Z, T3.Y,  
	  ADD_INT   T4.X, T0.Y, PV.Z,  
	  LSHR   T0.Y, T2.Y, T0.W,  BS:VEC_120/SCL_212
	  AND_INT   T0.Z, T1.X, literal.x,  
	  BIT_ALIGN_INT * T0.W, T2.Y, T2.X, T1.X, BS:VEC_120/SCL_212
	32(4.484155e-44), 0(0.000000e+00)
	  MULLO_INT   T1.X, T3.W, T3.X,  
	  MULLO_INT   T1.Y (MASKED), T3.W, T3.X,  
	  MULLO_INT   T1.Z (MASKED), T3.W, T3.X,  
	  MULLO_INT * T1.W (MASKED), T3.W, T3.X,  
	  CNDE_INT   T1.Y, T0.Z, T0.W, T0.Y, 
	  ADD_INT   T1.Z, T4.X, PV.X,  
	  CNDE_INT * T0.W, T0.Z, T0.Y, 0.0, 
	  MULLO_INT   T0.X (MASKED), T3.Z, T3.X,  
	  MULLO_INT   T0.Y, T3.Z, T3.X,  
	  MULLO_INT   T0.Z (MASKED), T3.Z, T3.X,  
	  MULLO_INT * T0.W (MASKED), T3.Z, T3.X,  
	  ADD_INT   T0.Z, T0.W, T1.Z,  
	  ADDC_UINT * T0.W, T1.Y, PV.Y,  
	  ADD_INT * T2.Y, PV.Z, PV.W,  
	  ADD_INT * T2.X, T1.Y, T0.Y,  
	  LSHR * T0.X, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
.Lfunc_end0:
	.size	blend, .Lfunc_end0-blend
	.size	.Lblend$local, .Lfunc_end0-blend
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 0
	.section	.AMDGPU.config,"",@progbits
	.long	166100
	.long	9
	.long	165900
	.long	0
	.long	166120
	.long	0
	.text
	.globl	__clang_ocl_kern_imp_blend      ; -- Begin function __clang_ocl_kern_imp_blend
	.p2align	8
	.type	__clang_ocl_kern_imp_blend,@function
__clang_ocl_kern_imp_blend:             ; @__clang_ocl_kern_imp_blend
.L__clang_ocl_kern_imp_blend$local:
	.type	.L__clang_ocl_kern_imp_blend$local,@function
; %bb.0:
	ALU 2, @20, KC0[CB0:0-32], KC1[]
	TEX 0 @12
	ALU 53, @23, KC0[CB0:0-32], KC1[]
	TEX 0 @14
	ALU 108, @77, KC0[CB0:0-32], KC1[]
	MEM_RAT_CACHELESS STORE_DWORD T7, T3.X
	MEM_RAT_CACHELESS STORE_DWORD T4.X, T2.X
	ALU 2, @186, KC0[CB0:0-32], KC1[]
	TEX 1 @16
	ALU 31, @189, KC0[], KC1[]
	MEM_RAT_CACHELESS STORE_DWORD T2, T0.X
	CF_END
	Fetch clause starting at 12:
	  VTX_READ_64 T1.XY, T1.X, 0, #1
	Fetch clause starting at 14:
	  VTX_READ_64 T4.XY, T2.X, 0, #1
	Fetch clause starting at 16:
	  VTX_READ_64 T2.XY, T0.X, 16, #1
	  VTX_READ_128 T3.XYZW, T0.X, 0, #1
	ALU clause starting at 20:
	  LSHL * T0.W, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
	  ADD_INT * T1.X, KC0[2].W, PV.W,  
	ALU clause starting at 23:
	  SETGT_INT * T1.W, 0.0, T1.Y,  
	  ADD_INT * T2.W, T1.Y, PV.W,  
	  XOR_INT * T2.W, PV.W, T1.W,  
	  UINT_TO_FLT * T3.W, PV.W,  
	  RECIP_IEEE   T0.X (MASKED), T3.W,  
	  RECIP_IEEE   T0.Y, T3.W,  
	  RECIP_IEEE   T0.Z (MASKED), T3.W,  
	  RECIP_IEEE * T0.W (MASKED), T3.W,  
	  MUL_IEEE   T0.Z, PV.Y, literal.x,  
	  SETGT_INT * T3.W, 0.0, T1.X,  
	1333788670(4.294967e+09), 0(0.000000e+00)
	  ADD_INT   T0.Y, T1.X, PV.W,  
	  FLT_TO_UINT   T0.Z, PV.Z,  
	  SUB_INT * T4.W, 0.0, T2.W,  
	  MULLO_INT   T1.X (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T1.Y (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T1.Z, T4.W, T0.Z,  
	  MULLO_INT * T1.W (MASKED), T4.W, T0.Z,  
	  MULHI   T1.X (MASKED), T0.Z, T1.Z,  
	  MULHI   T1.Y (MASKED), T0.Z, T1.Z,  
	  MULHI   T1.Z, T0.Z, T1.Z,  
	  MULHI * T1.W (MASKED), T0.Z, T1.Z,  
	  ADD_INT   T0.Z, T0.Z, PV.Z,  
	  XOR_INT * T4.W, T0.Y, T3.W,  
	  MULHI   T0.X (MASKED), T4.W, T0.Z,  
	  MULHI   T0.Y, T4.W, T0.Z,  
	  MULHI   T0.Z (MASKED), T4.W, T0.Z,  
	  MULHI * T0.W (MASKED), T4.W, T0.Z,  
	  MULLO_INT   T0.X (MASKED), T0.Y, T2.W,  
	  MULLO_INT   T0.Y (MASKED), T0.Y, T2.W,  
	  MULLO_INT   T0.Z, T0.Y, T2.W,  
	  MULLO_INT * T0.W (MASKED), T0.Y, T2.W,  
	  SUB_INT   T0.Z, T4.W, PV.Z,  
	  UINT_TO_FLT * T4.W, T1.Y,  
	  RECIP_IEEE   T1.X (MASKED), T4.W,  
	  RECIP_IEEE   T1.Y (MASKED), T4.W,  
	  RECIP_IEEE   T1.Z, T4.W,  
	  RECIP_IEEE * T1.W (MASKED), T4.W,  
	  ADD_INT   T2.Y, T0.Y, 1,  
	  SETGE_UINT   T2.Z, T0.Z, T2.W,  
	  MUL_IEEE * T4.W, PV.Z, literal.x,  
	1333788670(4.294967e+09), 0(0.000000e+00)
	  ADD_INT   T2.X, KC0[2].Z, T0.W,  
	  SUB_INT   T3.Y, T0.Z, T2.W,  BS:VEC_021/SCL_122
	  FLT_TO_UINT   T1.Z, PV.W,  
	  SUB_INT * T0.W, 0.0, T1.Y,  
	  MULLO_INT   T0.X (MASKED), T0.W, T1.Z,  
	  MULLO_INT   T0.Y (MASKED), T0.W, T1.Z,  
	  MULLO_INT   T0.Z (MASKED), T0.W, T1.Z,  
	  MULLO_INT * T0.W, T0.W, T1.Z,  
	  MULHI   T0.X (MASKED), T1.Z, T0.W,  
	  MULHI   T0.Y (MASKED), T1.Z, T0.W,  
	  MULHI   T0.Z (MASKED), T1.Z, T0.W,  
	  MULHI * T0.W, T1.Z, T0.W,  
	ALU clause starting at 77:
	  ADD_INT * T0.W, T1.Z, T0.W,  
	  MULHI   T0.X (MASKED), T1.X, T0.W,  
	  MULHI   T0.Y (MASKED), T1.X, T0.W,  
	  MULHI   T0.Z (MASKED), T1.X, T0.W,  
	  MULHI * T0.W, T1.X, T0.W,  
	  MULLO_INT   T0.X (MASKED), T0.W, T1.Y,  
	  MULLO_INT   T0.Y (MASKED), T0.W, T1.Y,  
	  MULLO_INT   T0.Z (MASKED), T0.W, T1.Y,  
	  MULLO_INT * T0.W, T0.W, T1.Y,  
	  SUB_INT   T5.Y, T1.X, PV.W,  
	  CNDE_INT   T0.Z, T2.Z, T0.Z, T3.Y, 
	  CNDE_INT * T0.W, T2.Z, T0.Y, T2.Y, BS:VEC_201
	  ADD_INT   T2.X, PV.W, 1,  
	  SETGE_UINT   T0.Y, PV.Z, T2.W,  
	  SETGE_UINT   T0.Z, PV.Y, T1.Y,  
	  SUB_INT * T2.W, PV.Y, T1.Y,  
	  CNDE_INT   T2.Y, PV.Z, T5.Y, PV.W, 
	  CNDE_INT   T0.Z, PV.Y, T0.W, PV.X, 
	  XOR_INT * T0.W, T3.W, T1.W,  BS:VEC_021/SCL_122
	  XOR_INT   T2.X, PV.Z, PV.W,  
	  SETGE_UINT   T0.Y, PV.Y, T1.Y,  
	  SUB_INT   T0.Z, PV.Y, T1.Y,  
	  FLOOR * T1.W, T4.X,  
	  RECIPSQRT_IEEE   T1.X (MASKED), T4.Y,  
	  RECIPSQRT_IEEE   T1.Y (MASKED), T4.Y,  
	  RECIPSQRT_IEEE   T1.Z, T4.Y,  
	  RECIPSQRT_IEEE * T1.W (MASKED), T4.Y,  
	  RECIP_IEEE   T1.X (MASKED), T1.Z,  
	  RECIP_IEEE   T1.Y (MASKED), T1.Z,  
	  RECIP_IEEE   T1.Z, T1.Z,  
	  RECIP_IEEE * T1.W (MASKED), T1.Z,  
	  ADD   T3.X, T1.W, -PV.Z,  
	  SETGT   T3.Y, T4.X, T4.Y,  
	  CNDE_INT   T0.Z, T0.Y, T2.Y, T0.Z, BS:VEC_021/SCL_122
	  SUB_INT * T0.W, T2.X, T0.W,  BS:VEC_120/SCL_212
	  BIT_ALIGN_INT   T2.X, T1.X, T1.X, literal.x, 
	  BCNT_INT   T0.Y, T1.X,  
	  INT_TO_FLT * T1.Z, PV.W,  
	25(3.503246e-44), 0(0.000000e+00)
	  UINT_TO_FLT * T0.W, T0.Z,  
	  ADD   T5.X, T1.Z, PV.W,  
	  ADD_INT   T0.Y, T2.X, T0.Y,  
	  FFBH_UINT   T0.Z, T1.Y,  
	  TRUNC * T0.W, T4.X,  BS:VEC_120/SCL_212
	  FLT_TO_INT   T2.X, PV.W,  
	  ADD_INT   T0.Y, PV.Y, PV.Z,  
	  SETGT   T0.Z, literal.x, T4.X,  
	  SETGT * T0.W, literal.y, T4.Y,  
	-1023672320(-1.260000e+02), 8388608(1.175494e-38)
	  BFE_INT   T6.X, T1.Y, 0.0, literal.x, 
	  CNDE   T1.Y, PV.W, 0.0, literal.y, 
	  CNDE   T1.Z, PV.Z, 0.0, literal.z, 
	  MULADD_IEEE * T1.W, T4.Y, literal.w, 0.5, BS:VEC_120/SCL_212
	8(1.121039e-44), 1107296256(3.200000e+01)
	1115684864(6.400000e+01), 1042479491(1.591549e-01)
	  FRACT   T7.X, PV.W,  
	  MULADD_IEEE   T2.Y, T4.X, literal.x, 0.5, 
	  CNDE   T0.Z, T0.Z, 1.0, literal.y, 
	  ADD * T1.W, T4.X, PV.Z,  
	1042479491(1.591549e-01), 528482304(5.421011e-20)
	  EXP_IEEE   T1.X (MASKED), T1.W,  
	  EXP_IEEE   T1.Y (MASKED), T1.W,  
	  EXP_IEEE   T1.Z, T1.W,  
	  EXP_IEEE * T1.W (MASKED), T1.W,  
	  MUL_IEEE   T8.X, PV.Z, T0.Z,  
	  CNDE   T5.Y, T0.W, 1.0, literal.x, 
	  FRACT   T0.Z, T2.Y,  
	  ADD * T0.W, T7.X, literal.y,  
	1333788672(4.294967e+09), -1090519040(-5.000000e-01)
	  COS   T0.X (MASKED), T0.W,  
	  COS   T0.Y (MASKED), T0.W,  
	  COS   T0.Z (MASKED), T0.W,  
	  COS * T0.W, T0.W,  
	  RECIP_IEEE   T1.X (MASKED), T4.X,  
	  RECIP_IEEE   T1.Y (MASKED), T4.X,  
	  RECIP_IEEE   T1.Z, T4.X,  
	  RECIP_IEEE * T1.W (MASKED), T4.X,  
	  MUL_IEEE   T4.X, T0.W, PV.Z,  
	  MOV   T2.Y, |T4.Y|,  
	  ADD   T0.Z, T0.Z, literal.x,  
	  MUL_IEEE * T0.W, T4.Y, T5.Y,  
	-1090519040(-5.000000e-01), 0(0.000000e+00)
	  LOG_IEEE   T0.X (MASKED), T0.W,  
	  LOG_IEEE   T0.Y (MASKED), T0.W,  
	  LOG_IEEE   T0.Z (MASKED), T0.W,  
	  LOG_IEEE * T0.W, T0.W,  
	  SIN   T0.X (MASKED), T0.Z,  
	  SIN   T0.Y (MASKED), T0.Z,  
	  SIN   T0.Z, T0.Z,  
	  SIN * T0.W (MASKED), T0.Z,  
	  MULADD_IEEE   T7.X, PV.Z, -T2.Y, T4.X, 
	  MIN_DX10   T2.Y, T8.X, literal.x,  
	  ADD   T0.Z, T0.W, -T1.Y,  BS:VEC_021/SCL_122
	  ADD_INT * T0.W, T0.Y, T6.X,  
	2139095040(INF), 0(0.000000e+00)
	  UINT_TO_FLT   T4.X, PV.W,  
	  MULADD_IEEE * T7.Y, PV.Z, literal.x, PV.Y, 
	-880803841(-1.677722e+07), 0(0.000000e+00)
	  INT_TO_FLT   T0.Z, T2.X,  
	  ADD_INT * T0.W, KC0[2].Y, literal.x,  
	16(2.242078e-44), 0(0.000000e+00)
	  LSHR   T2.X, PV.W, literal.x,  
	  ADD   T0.Y, T5.X, PV.Z,  
	  CNDE   T7.Z, T3.Y, T3.X, literal.y, 
	  TRUNC * T0.W, |T4.Y|,  BS:VEC_120/SCL_212
	2(2.802597e-45), 2143289344(nan)
	  LSHR   T3.X, KC0[2].Y, literal.x,  
	  ADD * T7.W, PV.Y, PV.W,  
	2(2.802597e-45), 0(0.000000e+00)
	ALU clause starting at 186:
	  LSHL * T0.W, T0.X, literal.x,  
	3(4.203895e-45), 0(0.000000e+00)
	  ADD_INT * T0.X, KC0[3].X, PV.W,  
	ALU clause starting at 189:
	  AND_INT * T0.W, T1.X, literal.x,  
	31(4.344025e-44), 0(0.000000e+00)
	  MULHI   T0.X (MASKED), T3.Z, T3.X,  
	  MULHI   T0.Y, T3.Z, T3.X,  
	  MULHI   T0.Z (MASKED), T3.Z, T3.X,  
	  MULHI * T0.W (MASKED), T3.Z, T3.X,  
	  MULLO_INT   T0.X (MASKED), T3.Z, T3.Y,  
	  MULLO_INT   T0.Y (MASKED), T3.Z, T3.Y,  
	  MULLO_INT   T0.Z, T3.Z, T3.Y,  
	  MULLO_INT * T0.W (MASKED), T3.Z, T3.Y,  
	  ADD_INT   T4.X, T0.Y, PV.Z,  
	  LSHR   T0.Y, T2.Y, T0.W,  BS:VEC_120/SCL_212
	  AND_INT   T0.Z, T1.X, literal.x,  
	  BIT_ALIGN_INT * T0.W, T2.Y, T2.X, T1.X, BS:VEC_120/SCL_212
	32(4.484155e-44), 0(0.000000e+00)
	  MULLO_INT   T1.X, T3.W, T3.X,  
	  MULLO_INT   T1.Y (MASKED), T3.W, T3.X,  
	  MULLO_INT   T1.Z (MASKED), T3.W, T3.X,  
	  MULLO_INT * T1.W (MASKED), T3.W, T3.X,  
	  CNDE_INT   T1.Y, T0.Z, T0.W, T0.Y, 
	  ADD_INT   T1.Z, T4.X, PV.X,  
	  CNDE_INT * T0.W, T0.Z, T0.Y, 0.0, 
	  MULLO_INT   T0.X (MASKED), T3.Z, T3.X,  
	  MULLO_INT   T0.Y, T3.Z, T3.X,  
	  MULLO_INT   T0.Z (MASKED), T3.Z, T3.X,  
	  MULLO_INT * T0.W (MASKED), T3.Z, T3.X,  
	  ADD_INT   T0.Z, T0.W, T1.Z,  
	  ADDC_UINT * T0.W, T1.Y, PV.Y,  
	  ADD_INT * T2.Y, PV.Z, PV.W,  
	  ADD_INT * T2.X, T1.Y, T0.Y,  
	  LSHR * T0.X, T0.X, literal.x,  
	2(2.802597e-45), 0(0.000000e+00)
.Lfunc_end1:
	.size	__clang_ocl_kern_imp_blend, .Lfunc_end1-__clang_ocl_kern_imp_blend
	.size	.L__clang_ocl_kern_imp_blend$local, .Lfunc_end1-__clang_ocl_kern_imp_blend
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 0
	.section	".note.GNU-stack","",@progbits
