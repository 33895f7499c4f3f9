; RUN: %kc nvptx --arch=sm_80 --passes=link-builtins,adopt-target,refine-tensor-calls %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_75 --passes=link-builtins %s | FileCheck --check-prefix=TURING %s

@tile = internal addrspace(3) global [64 x double] undef

; Fires: the fragment is seen to lie in shared memory, and the copy gets its prefetch.
; CHECK-LABEL: @staged(
; CHECK: asm sideeffect "cp.async.cg.shared.global.L2::128B [$0], [$1], 16, $2;"
; CHECK: @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p3(ptr addrspace(3)
; A card that lacks an instruction gets plain code for it, and keeps the others.
; TURING-LABEL: @staged(
; TURING-NOT: call {{.*}}@llvm.nvvm.{{cp|wmma}}
; TURING: call i32 @llvm.nvvm.ldmatrix
define double @staged(ptr addrspace(1) %from, i32 %i) #0 {
  call void @llvm.nvvm.cp.async.cg.shared.global.16.s(ptr addrspace(3) @tile, ptr addrspace(1) %from, i32 %i) "rosehip-prefetch"="L2::128B"
  %at = getelementptr double, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  %a = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p0(ptr %at, i32 4)
  %b = call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) @tile)
  ret double %a
}

; Fires: the warp sees a stored fragment.
; CHECK-LABEL: @stored(
; CHECK: @llvm.nvvm.wmma.m8n8k4.store.d.row.stride.f64.p3(
; CHECK-NEXT: call void @llvm.nvvm.bar.warp.sync(i32 -1)
define void @stored(double %x) #0 {
  call void @llvm.nvvm.wmma.m8n8k4.store.d.row.stride.f64.p3(ptr addrspace(3) @tile, double %x, double %x, i32 8)
  ret void
}

; Must not: the pointer may lead anywhere, and no prefetch is asked for.
; CHECK-LABEL: @unknown(
; CHECK: @llvm.nvvm.cp.async.ca.shared.global.4(
; CHECK-NEXT: @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p0(ptr %at
define double @unknown(ptr addrspace(1) %from, ptr %at) #0 {
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) @tile, ptr addrspace(1) %from)
  %a = call double @llvm.nvvm.wmma.m8n8k4.load.a.row.stride.f64.p0(ptr %at, i32 4)
  ret double %a
}

attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" "rosehip-cuda" }
