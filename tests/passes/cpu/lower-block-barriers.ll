; RUN: %kc cpu --passes=lower-block-barriers %s | FileCheck %s

; Fires: it is for all threads.
; CHECK-LABEL: @all(
; CHECK-NEXT: call void @llvm.amdgcn.s.barrier()
; CHECK-NEXT: ret void
define amdgpu_kernel void @all(i32 %number) #0 {
  call i32 @__rosehip_named_barrier(i32 %number, i32 0, i1 false, i32 5)
  ret void
}

; Fires: the votes are added up in shared memory.
; CHECK-LABEL: @counts(
; CHECK: @llvm.amdgcn.ballot.i32(i1 %vote)
; CHECK: @llvm.amdgcn.s.barrier()
; CHECK: store i32 0, ptr addrspace(3) @rosehip.votes
; CHECK: @llvm.amdgcn.s.barrier()
; CHECK: atomicrmw add ptr addrspace(3) @rosehip.votes
; CHECK: @llvm.amdgcn.s.barrier()
; CHECK: [[SUM:%.*]] = load i32, ptr addrspace(3) @rosehip.votes
; CHECK-NEXT: store i32 [[SUM]], ptr addrspace(1) %out
define amdgpu_kernel void @counts(i1 %vote, ptr addrspace(1) %out) #0 {
  %sum = call i32 @__rosehip_named_barrier(i32 0, i32 0, i1 %vote, i32 7)
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; Must not: it is for two warps.
; CHECK-LABEL: @some(
; CHECK-NEXT: @__rosehip_named_barrier(i32 1, i32 64, i1 false, i32 1)
define amdgpu_kernel void @some() #0 {
  call i32 @__rosehip_named_barrier(i32 1, i32 64, i1 false, i32 1)
  ret void
}

declare i32 @__rosehip_named_barrier(i32, i32, i1, i32)

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
