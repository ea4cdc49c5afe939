	.cpu	rv770
	.text
	.type	.Lprogram0, @function
.Lprogram0:
	TEX @.Lfetch1 VPM
	ALU @.Lalu2, KC0[CB0:0-16], KC1[]
	EXPORT_DONE T1.XYZW EOP
	PAD
.Lfetch1:
	Fetch clause:
	  TEX_SAMPLE T1.XYZW, T0.XY00 RID:0 SID:0 CT:NNNN
.Lalu2:
	ALU clause:
	  MUL_IEEE   T1.X, T1.X, KC0[0].X,
	  MUL_IEEE   T1.Y, T1.Y, KC0[0].Y,
	  MUL_IEEE   T1.Z, T1.Z, KC0[0].Z,
	  MUL_IEEE * T1.W, T1.W, literal.x,
	1061158912(7.500000e-01), 0(0.000000e+00)
