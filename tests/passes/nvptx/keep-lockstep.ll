; Where stations go. A ballot of `true` becomes the lanes that are active, and so shows them.
; keep-lockstep.runs.ll runs harder cases.
; RUN: %kc nvptx --arch=sm_90 --passes=keep-lockstep %s \
; RUN:   | FileCheck %s -DVOTE='call i32 @llvm.nvvm.vote.ballot.sync'

; Fires: all lanes vote on who takes the branch, and all are there again after it.
; CHECK-LABEL: @parts(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK-DAG: br i1 %0, label %[[YES:.*]], label
; CHECK-DAG: [[TARGET:%.*]] = phi i32 {{.*}}[ [[#SIDE:]], %[[YES]] ]
; CHECK-DAG: [[GOES:%.*]] = icmp eq i32 [[TARGET]], [[#SIDE]]
; CHECK-DAG: [[GOING:%.*]] = [[VOTE]](i32 [[ALL]], i1 [[GOES]])
; CHECK-DAG: br i1 [[GOES]], label %side, label
; CHECK-DAG: @inside(i32 [[GOING]])
; CHECK-DAG: @after(i32 [[ALL]])
define void @parts(i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  %some = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @inside(i32 %some)
  br label %join
join:
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @after(i32 %all)
  ret void
}

; Must not: nothing on this side needs to know the lanes, so it keeps its branch.
; CHECK-LABEL: @parts_unseen(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: br i1 %0, label %side,
; CHECK: @after(i32 [[ALL]])
; CHECK-NOT: [[VOTE]]
define void @parts_unseen(i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  call void @inside(i32 0)
  br label %join
join:
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @after(i32 %all)
  ret void
}

; Fires: each round of a loop has the lanes that voted to stay after the last.
; CHECK-LABEL: @leaves_apart(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[ROUND:%.*]] = phi i32 [ [[ALL]], %entry ], [ [[STAYING:%[0-9]+]],
; CHECK-DAG: @inside(i32 [[ROUND]])
; CHECK-DAG: [[STAYING]] = [[VOTE]](i32 [[ROUND]], i1 [[STAYS:%.*]])
; CHECK-DAG: br i1 [[STAYS]], label %loop, label
; CHECK-DAG: @after(i32 [[ALL]])
define void @leaves_apart(i1 %again) {
entry:
  br label %loop
loop:
  %some = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @inside(i32 %some)
  br i1 %again, label %loop, label %exit
exit:
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @after(i32 %all)
  ret void
}

; Must not: all lanes count to the kernel's argument together, barrier and all.
; CHECK-LABEL: @leaves_together(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: @llvm.amdgcn.s.barrier()
; CHECK-NEXT: @inside(i32 [[ALL]])
; CHECK-NOT: [[VOTE]]
define amdgpu_kernel void @leaves_together(i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.barrier()
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @inside(i32 %all)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %count
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: if any lane goes to the barrier all wait there, and then only those that came go on.
; CHECK-LABEL: @escorts(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK-NOT: @llvm.amdgcn.s.barrier()
; CHECK: @inside(i32 [[GOING:%[0-9]+]])
; CHECK: [[GOING]] = [[VOTE]](i32 [[ALL]], i1 [[GOES:%.*]])
; CHECK-NEXT: [[ANY:%.*]] = icmp ne i32 [[GOING]], 0
; CHECK-NEXT: br i1 [[ANY]], label %[[WAIT:.*]], label %[[WAITED:.*]]
; CHECK: {{^}}[[WAIT]]:
; CHECK-NEXT: @llvm.amdgcn.s.barrier()
; CHECK-NEXT: br label %[[WAITED]]
; CHECK: {{^}}[[WAITED]]:
; CHECK-NEXT: br i1 [[GOES]], label %side,
define void @escorts(i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  call void @llvm.amdgcn.s.barrier()
  %some = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @inside(i32 %some)
  br label %join
join:
  ret void
}

; Must not: a function that does nothing with the wave is left as it is.
; CHECK-LABEL: define void @ignores_wave(
; CHECK-NEXT: switch i32 %0, label %exit [
define void @ignores_wave(i32 %choice) {
  switch i32 %choice, label %exit [ i32 1, label %side ]
side:
  call void @inside(i32 0)
  ret void
exit:
  ret void
}

; Must not: lanes that only return are not waited for, so the rest need neither escorts nor votes.
; CHECK-LABEL: @returns_early(
; CHECK-NOT: [[VOTE]]
define amdgpu_kernel void @returns_early(i32 %count) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %stays = icmp ult i32 %thread, %count
  br i1 %stays, label %work, label %exit
work:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Fires: lanes that sit out a readlane still show their value.
; CHECK-LABEL: @reads_inactive(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 [[ALL]], i32 {{.*}}, i32 20, i32 31)
define amdgpu_kernel void @reads_inactive() {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %thread, 16
  br i1 %low, label %side, label %exit
side:
  %value = call i32 @llvm.amdgcn.readlane.i32(i32 %thread, i32 20)
  call void @inside(i32 %value)
  br label %exit
exit:
  ret void
}

; Fires: a call gets the lanes that make it if anything below needs them, and else none.
; CHECK-LABEL: define void @calls_apart(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK-DAG: [[GOING:%.*]] = [[VOTE]](i32 [[ALL]],
; CHECK-DAG: call void @calls_on(ptr %1, i32 [[GOING]])
; CHECK-DAG: call void @ignores_wave(i32 1, ptr %1, i32 0)
define void @calls_apart(i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  call void @calls_on()
  call void @ignores_wave(i32 1)
  br label %join
join:
  ret void
}

; CHECK-LABEL: define void @calls_on(
; CHECK: call void @meets(ptr %0, i32 %1)
define void @calls_on() {
  call void @meets()
  ret void
}

define void @meets() {
  call void @llvm.amdgcn.wave.barrier()
  ret void
}

; Fires: a volatile access waits only for the lanes that are on its side.
; CHECK-LABEL: @stores_apart(
; CHECK-DAG: [[GOING:%.*]] = [[VOTE]](
; CHECK-DAG: @llvm.nvvm.bar.warp.sync(i32 [[GOING]])
; CHECK-DAG: @llvm.nvvm.bar.warp.sync(i32 [[GOING]])
define void @stores_apart(i1 %takes, ptr %p) {
  br i1 %takes, label %side, label %join
side:
  store volatile i32 1, ptr %p
  br label %join
join:
  ret void
}

declare void @inside(i32)
declare void @after(i32)
