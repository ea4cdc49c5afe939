	.section	.AMDGPU.config,"",@progbits
	.long	165992
	.long	259
	.long	165900
	.long	0
	.text
	.globl	skin                            ; -- Begin function skin
	.p2align	8
	.type	skin,@function
skin:                                   ; @skin
; %bb.0:
	CALL_FS
	ALU 1, @16, KC0[], KC1[]
	VTX 0 @14
	ALU 4, @18, KC0[CB15:0-32], KC1[CB0:0-32]
	ALU 0, @23, KC0[CB0:0-32], KC1[CB2:896-928]
	ALU 0, @24, KC0[CB15:0-32], KC1[CB0:0-32]
	ALU 0, @25, KC0[CB0:0-32], KC1[CB2:896-928]
	ALU 0, @26, KC0[CB15:0-32], KC1[CB0:0-32]
	ALU 0, @27, KC0[CB0:0-32], KC1[CB2:896-928]
	EXPORT T1
	EXPORT T1.XYZW
	EXPORT T0.XYZW
	CF_END
	PAD
	Fetch clause starting at 14:
	VTX_READ_eg T0, T0.X, 0
	ALU clause starting at 16:
	  AND_INT * T0.X, T0.Y, literal.x,  
	268435455(2.524355e-29), 0(0.000000e+00)
	ALU clause starting at 18:
	  MOV * T2.W, KC0[17].Z,  
	  DOT4   T1.X (MASKED), T1.X, T0.X,  
	  DOT4   T1.Y (MASKED), T1.Y, T0.Y,  
	  DOT4   T1.Z (MASKED), T1.Z, T0.Z,  
	  DOT4 * T1.W, T1.W, T0.W,  
	ALU clause starting at 23:
	  MULADD_IEEE * T1.Z, KC0[3].Z, KC1[4].Z, -T2.W, 
	ALU clause starting at 24:
	  MOV * T2.W, KC0[17].Y,  
	ALU clause starting at 25:
	  MULADD_IEEE * T1.Y, KC0[3].Y, KC1[4].Y, -T2.W, 
	ALU clause starting at 26:
	  MOV * T2.W, KC0[17].X,  
	ALU clause starting at 27:
	  MULADD_IEEE * T1.X, KC0[3].X, KC1[4].X, -T2.W, 
.Lfunc_end0:
	.size	skin, .Lfunc_end0-skin
                                        ; -- End function
	.section	.AMDGPU.csdata,"",@progbits
	;SQ_PGM_RESOURCES:STACK_SIZE = 1
	.section	".note.GNU-stack","",@progbits
