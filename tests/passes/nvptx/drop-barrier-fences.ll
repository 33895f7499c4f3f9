; RUN: %kc nvptx --arch=sm_90 --passes=drop-barrier-fences %s \
; RUN:   | FileCheck %s --implicit-check-not='fence sync'

; Fires: these are the fences of __syncthreads.
; CHECK-LABEL: @waits(
; CHECK-NEXT: call void @llvm.amdgcn.s.barrier()
define void @waits() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; Must not: a barrier orders nothing for other blocks.
; CHECK-LABEL: @publishes(
; CHECK-NEXT: fence syncscope("agent") release
define void @publishes() {
  fence syncscope("agent") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Must not: there is no barrier.
; CHECK-LABEL: @alone(
; CHECK-NEXT: fence syncscope("workgroup") release
define void @alone() {
  fence syncscope("workgroup") release
  ret void
}
