; RUN: %kc nvptx --arch=sm_90 --passes=keep-atomic-denormals %s | FileCheck %s

; Fires: a tiny value goes another way, within the same fences.
; CHECK-LABEL: @adds(
; CHECK: fence release
; CHECK: [[TINY:%.*]] = fcmp olt float {{.*}}, 0x39B0000000000000
; CHECK: br i1 [[TINY]], label %rare, label %usual
; CHECK: [[SLOW:%.*]] = call float @__nvptx_add_tiny(ptr %p, float %value)
; CHECK: %old = atomicrmw fadd ptr %p, float %value monotonic
; CHECK: [[OLD:%.*]] = phi float [ [[SLOW]], %rare ], [ %old, %usual ]
; CHECK-NEXT: ret float [[OLD]]
define float @adds(ptr %p, float %value) {
  %old = atomicrmw fadd ptr %p, float %value release
  ret float %old
}

; Must not: these instructions keep denormals.
; CHECK-LABEL: @exact(
; CHECK-NOT: __nvptx_add_tiny
; CHECK: ret void
define void @exact(ptr %p, ptr addrspace(3) %shared, float %value) {
  atomicrmw fadd ptr %p, double 0.0 monotonic
  atomicrmw fadd ptr addrspace(3) %shared, float %value monotonic
  ret void
}
