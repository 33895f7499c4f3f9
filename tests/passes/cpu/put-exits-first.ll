; RUN: %kc cpu --passes=put-exits-first %s | FileCheck %s

; Fires: the threads that leave take the second way, and the others meet a barrier.
; CHECK-LABEL: @leaves_second(
; CHECK: [[LEAVES:%.*]] = xor i1 %stays, true
; CHECK-NEXT: br i1 [[LEAVES]], label %exit, label %work
define amdgpu_kernel void @leaves_second(i1 %stays) {
  br i1 %stays, label %work, label %exit
work:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Must not: they take the first way already.
; CHECK-LABEL: @leaves_first(
; CHECK-NEXT: br i1 %leaves, label %exit, label %work
define amdgpu_kernel void @leaves_first(i1 %leaves) {
  br i1 %leaves, label %exit, label %work
work:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Must not: both ways lead to the barrier.
; CHECK-LABEL: @nobody_leaves(
; CHECK-NEXT: br i1 %works, label %work, label %meet
define amdgpu_kernel void @nobody_leaves(i1 %works, ptr addrspace(1) %out) {
  br i1 %works, label %work, label %meet
work:
  store i32 1, ptr addrspace(1) %out
  br label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  ret void
}
