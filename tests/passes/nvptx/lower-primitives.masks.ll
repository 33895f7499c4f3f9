; RUN: %kc nvptx --arch=sm_80 --passes=lower-primitives %s | FileCheck %s --check-prefixes=CHECK,NEW
; RUN: %kc nvptx --arch=sm_70 --passes=lower-primitives %s | FileCheck %s --check-prefixes=CHECK,OLD

; Fires: each is one instruction with the program's mask.
; Must not: nothing keeps the lanes in step, at the branch or at the volatile store.
; CHECK-LABEL: @meets(
; CHECK-NOT: @llvm.nvvm
; CHECK: [[MASK:%.*]] = call i32 @llvm.nvvm.activemask()
; CHECK-NEXT: store volatile
; CHECK-NEXT: call i32 @llvm.nvvm.vote.ballot.sync(i32 [[MASK]], i1 true)
; CHECK-NEXT: call i32 @llvm.nvvm.shfl.sync.up.i32(i32 [[MASK]], i32 7, i32 2, i32 4096)
; CHECK-NEXT: call i32 @llvm.nvvm.match.any.sync.i32(i32 [[MASK]], i32 7)
; NEW-NEXT: call i32 @llvm.nvvm.redux.sync.umin(i32 7, i32 [[MASK]])
; OLD-NEXT: call i32 @__nvptx_reduce(i32 7, i32 3, i32 [[MASK]])
; CHECK-NOT: @llvm.nvvm
; CHECK: call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 3, i32 64)
define amdgpu_kernel void @meets(ptr addrspace(1) %cell) #0 {
  %loaded = load i1, ptr addrspace(1) %cell
  br i1 %loaded, label %some, label %all
some:
  %mask = call i32 @__rosehip_active_lanes()
  store volatile i32 1, ptr addrspace(1) %cell
  call i32 @__rosehip_warp_vote(i1 true, i32 %mask)
  call i32 (i32, ...) @__rosehip_warp_shuffle(i32 7, i32 0, i32 1, i32 2, i32 4096, i32 %mask)
  call i32 @__rosehip_warp_match(i32 7, i32 %mask)
  call i32 @__rosehip_warp_reduce(i32 7, i32 3, i32 %mask)
  br label %all
all:
  call i32 @__rosehip_named_barrier(i32 3, i32 64, i1 false, i32 8)
  ret void
}

declare i32 @__rosehip_active_lanes()
declare i32 @__rosehip_warp_vote(i1, i32)
declare i32 @__rosehip_warp_shuffle(i32, ...)
declare i32 @__rosehip_warp_match(i32, i32)
declare i32 @__rosehip_warp_reduce(i32, i32, i32)
declare i32 @__rosehip_named_barrier(i32, i32, i1, i32)

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
