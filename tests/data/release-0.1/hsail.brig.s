module &__toy:1:0:$full:$large:$default;

prog kernel &k(
	kernarg_u64 %arg0,
	kernarg_s32 %arg1)
{
	ld_kernarg_u64	$d1, [%arg0];
	ld_kernarg_s32	$s1, [%arg1];
	workitemabsid_u32	$s2, 0;

@L4:
	cmp_eq_b1_s32	$c0, $s1, 0;
	cbr_b1	$c0, @L5;
	cvt_u64_u32	$d0, $s2;
	mad_u64	$d0, $d0, 4, $d1;
	ld_global_align(4)_f32	$s3, [$d0];
	mov_b32	$s4, 0x40200000;
	mov_b32	$s5, 0x3f800000;
	neg_f32	$s5, $s5;
	fma_f32	$s3, $s3, $s4, $s5;
	cvt_u64_u32	$d0, $s2;
	mad_u64	$d0, $d0, 4, $d1;
	st_global_align(4)_f32	$s3, [$d0];
	mov_b32	$s3, 1;
	sub_s32	$s3, $s1, $s3;
	mov_b32	$s1, $s3;
	br	@L4;

@L5:
	ret;
};
