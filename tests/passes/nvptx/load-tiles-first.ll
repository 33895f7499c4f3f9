; RUN: %kc nvptx --arch=sm_90 --passes=link-builtins,load-tiles-first %s | FileCheck %s

; Fires: both copies load before either stores.
; Must not: no store passes a load of shared memory, or a barrier.
; CHECK-LABEL: @stages(
; CHECK-COUNT-2: load <4 x i32>, ptr addrspace(1)
; CHECK-NEXT: store <4 x i32> {{.*}} %first
; CHECK-NEXT: store <4 x i32> {{.*}} %second
; CHECK-NEXT: %a = load
; CHECK-NEXT: store i32 0
; CHECK-NEXT: @llvm.amdgcn.s.barrier
define <4 x float> @stages(ptr addrspace(3) %first, ptr addrspace(3) %second, ptr addrspace(1) %from) #0 {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 %first, ptr addrspace(1) align 16 %from, i64 16, i1 false)
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 %second, ptr addrspace(1) align 16 %from, i64 16, i1 false)
  %a = load float, ptr addrspace(3) %first
  store i32 0, ptr addrspace(3) %second
  call void @llvm.amdgcn.s.barrier()
  %b = load float, ptr addrspace(1) %from
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
