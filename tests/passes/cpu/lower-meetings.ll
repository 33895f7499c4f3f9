; RUN: %kc cpu --passes=lower-meetings %s | FileCheck %s

; Fires.
; CHECK-LABEL: @meets(
; CHECK-NEXT: call void @llvm.amdgcn.wave.barrier()
; CHECK-NEXT: [[ALL:%.*]] = call i32 @llvm.amdgcn.ballot.i32(i1 %vote)
; CHECK-NEXT: [[NAMED:%.*]] = and i32 [[ALL]], %mask
; CHECK-NEXT: [[ADDRESS:%.*]] = mul i32 %source, 4
; CHECK-NEXT: [[MOVED:%.*]] = call i32 @llvm.amdgcn.ds.bpermute(i32 [[ADDRESS]], i32 [[NAMED]])
; CHECK-NEXT: [[ALIKE:%.*]] = call i32 @__devlib_warp_match(i32 [[MOVED]], i32 %mask)
; CHECK-NEXT: call i32 @__devlib_warp_max(i32 [[ALIKE]], i32 %mask)
; CHECK-NEXT: call i32 @llvm.amdgcn.ballot.i32(i1 true)
define amdgpu_kernel void @meets(i32 %mask, i1 %vote, i32 %source) #0 {
  call void @__rosehip_warp_sync(i32 %mask)
  %votes = call i32 @__rosehip_warp_vote(i1 %vote, i32 %mask)
  %moved = call i32 @__rosehip_warp_shuffle(i32 %votes, i32 %source, i32 3, i32 %source, i32 31, i32 %mask)
  %alike = call i32 @__rosehip_warp_match(i32 %moved, i32 %mask)
  call i32 @__rosehip_warp_reduce(i32 %alike, i32 2, i32 %mask)
  call i32 @__rosehip_active_lanes()
  ret void
}

; Must not: the runtime does its waiting.
; CHECK-LABEL: @named(
; CHECK-NEXT: @__rosehip_named_barrier(
define amdgpu_kernel void @named() #0 {
  call i32 @__rosehip_named_barrier(i32 1, i32 64, i1 false, i32 1)
  ret void
}

declare void @__rosehip_warp_sync(i32)
declare i32 @__rosehip_warp_vote(i1, i32)
declare i32 @__rosehip_warp_shuffle(i32, i32, i32, i32, i32, i32)
declare i32 @__rosehip_warp_match(i32, i32)
declare i32 @__rosehip_warp_reduce(i32, i32, i32)
declare i32 @__rosehip_active_lanes()
declare i32 @__rosehip_named_barrier(i32, i32, i1, i32)

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
