; RUN: split-file %s parts
; RUN: for part in parts/*.ll; do \
; RUN:   %kc cpu --cpu=generic-8 --passes=mark-joins $part \
; RUN:     | FileCheck $part --implicit-check-not='call void @rosehip.join'; \
; RUN: done

;--- votes.ll
; Fires: the marker follows the phis of each block with two ways in, and of no other.
; CHECK-LABEL: @votes(
; CHECK: %value = phi
; CHECK-NEXT: call void @rosehip.join()
define void @votes(i1 %takes) {
entry:
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  %value = phi i1 [ true, %side ], [ false, %entry ]
  call i32 @llvm.amdgcn.ballot.i32(i1 %value)
  ret void
}

; Fires: a loop's header is a join, also in a function that only calls one where lanes can tell.
; CHECK-LABEL: @loops(
; CHECK: {{^}}loop:
; CHECK-NEXT: call void @rosehip.join()
; CHECK: declare void @rosehip.join() [[MARKER:#[0-9]+]]
; CHECK: attributes [[MARKER]] = { convergent
define void @loops(i1 %again) {
  br label %loop
loop:
  call void @votes(i1 %again)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

;--- volatile.ll
; Fires: lanes may pass values to each other through a volatile access.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @volatile(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  load volatile i32, ptr %memory
  ret void
}

;--- atomic.ll
; Fires: they may do so through an atomic store.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @atomic(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  store atomic i32 1, ptr %memory monotonic, align 4
  ret void
}

;--- swap.ll
; Fires: a compare-and-swap may be a lock.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @swap(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  cmpxchg ptr %memory, i32 0, i32 1 monotonic monotonic
  ret void
}

;--- exchange.ll
; Fires: an exchange may be a lock.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @exchange(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  atomicrmw xchg ptr %memory, i32 1 monotonic
  ret void
}

;--- fence.ll
; Fires: a fence that reaches beyond the block is no part of a barrier.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @fence(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  fence syncscope("agent") release
  call void @llvm.amdgcn.s.barrier()
  ret void
}

;--- lane.ll
; Fires: code that asks for its lane knows of waves.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @lane(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  call i32 @__rosehip_lane_id()
  ret void
}
declare i32 @__rosehip_lane_id()

;--- blind.ll
; Must not: plain accesses, atomic sums and a barrier with its fences show nothing of waves.
; CHECK: {{^}}join:
define void @blind(i1 %takes, ptr %memory) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  store i32 1, ptr %memory
  atomicrmw add ptr %memory, i32 1 monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

;--- again.ll
; Fires: the lanes of both sides must load together, though the same branch parts them again.
; CHECK: {{^}}join:
; CHECK-NEXT: call void @rosehip.join()
define void @again(i1 %takes, ptr %own, ptr %other) {
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  %value = load i32, ptr %other
  store i32 %value, ptr %own
  br i1 %takes, label %second, label %exit
second:
  br label %exit
exit:
  ret void
}
