; A pixel shader for all generations: a loop, dependent texture reads, a kill and a depth export.
define amdgpu_ps void @blur(<4 x float> inreg %uv, <4 x float> inreg %control) {
entry:
  %limit.f = extractelement <4 x float> %control, i32 0
  %limit = fptosi float %limit.f to i32
  br label %tap
tap:
  %i = phi i32 [0, %entry], [%next, %tap]
  %at = phi <4 x float> [%uv, %entry], [%sum, %tap]
  %texel = call <4 x float> @llvm.r600.tex(<4 x float> %at, i32 -3, i32 4, i32 0, i32 17, i32 2, i32 1, i32 0, i32 1, i32 1)
  %sum = fadd <4 x float> %texel, <float 0.25, float -0.5, float 3.0, float 1.0>
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %tap, label %done
done:
  %shift = lshr i32 %limit, 3
  %picked = sitofp i32 %shift to float
  call void @llvm.r600.kill(float %picked)
  %shade = call <4 x float> @llvm.r600.texc(<4 x float> %sum, i32 0, i32 0, i32 0, i32 18, i32 3, i32 1, i32 1, i32 1, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %shade, i32 0, i32 0)
  call void @llvm.r600.store.swizzle(<4 x float> %sum, i32 61, i32 0)
  ret void
}
declare <4 x float> @llvm.r600.tex(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare <4 x float> @llvm.r600.texc(<4 x float>, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
declare void @llvm.r600.kill(float)
