; RUN: %kc cpu --block=64,1,1 --passes=loosen-lanes %s | FileCheck %s

; Fires: one vote is in two arms. Each has a stop, and the dispatcher holds the vote for both.
; CHECK-LABEL: @two_arms(
; CHECK: first:
; CHECK: dispatch:
; CHECK: call i1 @__devlib_warp_goes_on(
; CHECK: meeting:
; CHECK: call i32 @__rosehip_warp_vote(
define amdgpu_kernel void @two_arms(ptr addrspace(1) %out) #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %thread, 16
  br i1 %low, label %first, label %second
first:
  %a = call i32 @__rosehip_warp_vote(i1 true, i32 -1)
  br label %join
second:
  %b = call i32 @__rosehip_warp_vote(i1 false, i32 -1)
  br label %join
join:
  %votes = phi i32 [ %a, %first ], [ %b, %second ]
  store i32 %votes, ptr addrspace(1) %out
  ret void
}

; Must not: the branch parts no warp.
; CHECK-LABEL: @whole_warps(
; CHECK-NOT: dispatch
define amdgpu_kernel void @whole_warps() #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %thread, 32
  br i1 %low, label %first, label %join
first:
  call void @__rosehip_warp_sync(i32 -1)
  br label %join
join:
  call void @__rosehip_warp_sync(i32 -1)
  ret void
}

; Must not: the masks differ.
; CHECK-LABEL: @two_masks(
; CHECK-NOT: dispatch
define amdgpu_kernel void @two_masks(ptr addrspace(1) %in) #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %first, label %second
first:
  call void @__rosehip_warp_sync(i32 -1431655766)
  ret void
second:
  call void @__rosehip_warp_sync(i32 1431655765)
  ret void
}

; Fires: the lane that has the lock must get past the loop.
; CHECK-LABEL: @lock(
; CHECK: dispatch:
; CHECK: call void @llvm.amdgcn.s.sleep(
define amdgpu_kernel void @lock(ptr addrspace(1) %lock) #0 {
  br label %spin
spin:
  %try = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 monotonic monotonic
  %has = extractvalue { i32, i1 } %try, 1
  br i1 %has, label %locked, label %spin
locked:
  store volatile i32 0, ptr addrspace(1) %lock
  ret void
}

; Must not: a lane that fails only tries again.
; CHECK-LABEL: @update(
; CHECK-NOT: dispatch
define amdgpu_kernel void @update(ptr addrspace(1) %cell, ptr addrspace(1) %out) #0 {
entry:
  br label %again
again:
  %old = phi i32 [ 0, %entry ], [ %seen, %again ]
  %new = mul i32 %old, 3
  %try = cmpxchg ptr addrspace(1) %cell, i32 %old, i32 %new monotonic monotonic
  %seen = extractvalue { i32, i1 } %try, 0
  %failed = icmp ne i32 %old, %seen
  br i1 %failed, label %again, label %done
done:
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Fires: the lanes of a warp come to a barrier at two places.
; CHECK-LABEL: @two_barriers(
; CHECK: dispatch:
; CHECK: meeting:
; CHECK: call void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @two_barriers() #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %first, label %second
first:
  call void @llvm.amdgcn.s.barrier()
  ret void
second:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

declare i32 @__rosehip_warp_vote(i1, i32)
declare void @__rosehip_warp_sync(i32)

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
