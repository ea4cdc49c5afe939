; A vertex shader for all generations: three constant buffers, an indexed constant, and all kinds of export.
define amdgpu_vs void @skin(<4 x float> inreg %ids, <4 x float> inreg %position) {
  %near = load <4 x float>, ptr addrspace(8) getelementptr (<4 x float>, ptr addrspace(8) null, i32 3)
  %far = load <4 x float>, ptr addrspace(10) getelementptr (<4 x float>, ptr addrspace(10) null, i32 900)
  %bias = load <4 x float>, ptr addrspace(23) getelementptr (<4 x float>, ptr addrspace(23) null, i32 17)
  %id.f = extractelement <4 x float> %ids, i32 1
  %id = bitcast float %id.f to i32
  %where = getelementptr <4 x float>, ptr addrspace(9) null, i32 %id
  %bone = load <4 x float>, ptr addrspace(9) %where
  %weight = call float @llvm.r600.dot4(<4 x float> %position, <4 x float> %bone)
  %scaled = fmul <4 x float> %near, %far
  %moved = fsub <4 x float> %scaled, %bias
  %final = insertelement <4 x float> %moved, float %weight, i32 3
  call void @llvm.r600.store.stream.output(<4 x float> %final, i32 8, i32 3, i32 5)
  call void @llvm.r600.store.swizzle(<4 x float> %final, i32 60, i32 1)
  call void @llvm.r600.store.swizzle(<4 x float> %bone, i32 2, i32 2)
  ret void
}
declare float @llvm.r600.dot4(<4 x float>, <4 x float>)
declare void @llvm.r600.store.stream.output(<4 x float>, i32, i32, i32)
declare void @llvm.r600.store.swizzle(<4 x float>, i32, i32)
