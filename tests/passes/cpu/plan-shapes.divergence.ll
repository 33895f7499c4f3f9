; RUN: %kc cpu --passes=plan-shapes --cpu=generic-8 --block=64,1,1 %s | FileCheck %s

; A node's guard says which lanes agree on whether they reach it, its join on which way they came,
; and its branch on which way they leave.

; Fires: lanes that part meet at the join, where a phi of constants varies; after it all run again.
; CHECK-LABEL: function diamond:
; CHECK: entry: guard none, join none, branch lane
; CHECK-DAG: then: guard lane, join none
; CHECK-DAG: else: guard lane, join none
; CHECK: join: guard none, join lane
; CHECK-NEXT: lane ~0 | %way =
; CHECK-NEXT: lane ~1 | %index =
; CHECK: after: guard none, join none
define amdgpu_kernel void @diamond(i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, %n
  br i1 %early, label %then, label %else
then:
  br label %join
else:
  %moved = add i32 %x, %n
  br label %join
join:
  %way = phi i32 [1, %then], [2, %else]
  %index = phi i32 [%x, %then], [%moved, %else]
  br label %after
after:
  ret void
}

; Must not: the whole block goes one way, so phis keep their shapes, and an undefined input has no
; say.
; CHECK-LABEL: function uniform_branch:
; CHECK: entry: guard none, join none, branch block
; CHECK: then: guard block
; CHECK: join: guard none, join block
; CHECK-NEXT: block | %way =
; CHECK-NEXT: part +1 | %index =
; CHECK-NEXT: part +1 | %defined =
; CHECK-NEXT: lane | %mixed =
define amdgpu_kernel void @uniform_branch(i1 %flag, i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br i1 %flag, label %then, label %join
then:
  %moved = add i32 %x, %n
  %twice = shl i32 %x, 1
  br label %join
join:
  %way = phi i32 [1, %then], [2, %entry]
  %index = phi i32 [%moved, %then], [%x, %entry]
  %defined = phi i32 [%moved, %then], [poison, %entry]
  %mixed = phi i32 [%twice, %then], [%x, %entry]
  ret void
}

; Fires: waves may go different ways on a vote.
; CHECK-LABEL: function branch_of_waves:
; CHECK: then: guard gang
; CHECK: join: guard none, join gang
; CHECK-NEXT: gang | %way =
define amdgpu_kernel void @branch_of_waves(i1 %flag) {
entry:
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %flag)
  %some = icmp ne i32 %votes, 0
  br i1 %some, label %then, label %join
then:
  br label %join
join:
  %way = phi i32 [1, %then], [2, %entry]
  ret void
}

; Fires: the parts of a gang share its control flow, so a branch between parts needs masks.
; CHECK-LABEL: function branch_of_parts:
; CHECK: part | %early =
; CHECK: then: guard lane
define amdgpu_kernel void @branch_of_parts() {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, 16
  br i1 %early, label %then, label %join
then:
  br label %join
join:
  ret void
}

; Must not: the lanes inside a divergent branch still agree on a uniform one.
; CHECK-LABEL: function uniform_inside_divergent:
; CHECK: outer: guard lane, join none, branch block
; CHECK: inner: guard block
; CHECK: inner_join: guard none, join block
; CHECK-NEXT: block | %way =
define amdgpu_kernel void @uniform_inside_divergent(i32 %n, i1 %flag) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, %n
  br i1 %early, label %outer, label %exit
outer:
  br i1 %flag, label %inner, label %inner_join
inner:
  br label %inner_join
inner_join:
  %way = phi i32 [1, %inner], [2, %outer]
  br label %exit
exit:
  ret void
}

; Fires: a node that both ways of a divergent branch may reach is a join, and has a guard too.
; CHECK-LABEL: function short_circuit:
; CHECK: body: guard lane, join lane
; CHECK-NEXT: lane ~0 | %way =
; CHECK: exit: guard none, join lane
define amdgpu_kernel void @short_circuit(i32 %n, i1 %flag) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, %n
  br i1 %early, label %body, label %second_test
second_test:
  br i1 %flag, label %body, label %exit
body:
  %way = phi i32 [1, %entry], [2, %second_test]
  br label %exit
exit:
  ret void
}

; Fires: lanes leave at different times, so the counter is uniform inside the loop but not after it.
; CHECK-LABEL: function uneven_loop:
; CHECK: loop 1 loop: guard lane, join none, branch lane
; CHECK-NEXT: block | %i =
; CHECK: exit: guard none, join lane
; CHECK-NEXT: lane ~0 | %rounds =
define amdgpu_kernel void @uneven_loop() {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %x
  br i1 %again, label %loop, label %exit
exit:
  %rounds = phi i32 [%next, %loop]
  ret void
}

; Must not: lanes that part inside a round meet again before it ends.
; CHECK-LABEL: function even_loop:
; CHECK: loop 1 loop: guard block, join none, branch lane
; CHECK: latch: guard none, join lane, branch block
; CHECK: block | %rounds =
define amdgpu_kernel void @even_loop(i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %mine = icmp eq i32 %i, %x
  br i1 %mine, label %then, label %latch
then:
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %rounds = phi i32 [%next, %latch]
  ret void
}

; Fires: a uniform exit that only some lanes come to is taken at different times, out of both loops.
; CHECK-LABEL: function break_from_nest:
; CHECK: loop 1 outer: guard lane
; CHECK: loop 2 inner: guard lane
; CHECK: lane ~0 | %found_in =
define amdgpu_kernel void @break_from_nest(i1 %stop, i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next, %outer_latch]
  br label %inner
inner:
  %mine = icmp eq i32 %i, %x
  br i1 %mine, label %test, label %inner_latch
test:
  br i1 %stop, label %exit, label %inner_latch
inner_latch:
  br i1 %stop, label %inner, label %outer_latch
outer_latch:
  %next = add i32 %i, 1
  br label %outer
exit:
  %found_in = phi i32 [%i, %test]
  ret void
}

; Fires: what the back edge brings counts too: steps of 8 keep a part aligned, and steps of 4 do
; not.
; CHECK-LABEL: function induction:
define amdgpu_kernel void @induction(i1 %again) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  ; CHECK: part +1 | %by_eight =
  %by_eight = phi i32 [%x, %entry], [%next_eight, %loop]
  ; CHECK: part +1 | %by_four =
  %by_four = phi i32 [%x, %entry], [%next_four, %loop]
  ; CHECK: lane | %doubling =
  %doubling = phi i32 [%x, %entry], [%doubled, %loop]
  ; CHECK: part | %aligned =
  %aligned = lshr i32 %by_eight, 3
  ; CHECK: lane | %unaligned =
  %unaligned = lshr i32 %by_four, 3
  %next_eight = add i32 %by_eight, 8
  %next_four = add i32 %by_four, 4
  %doubled = shl i32 %doubling, 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the whole block comes to the barrier or none of it.
; CHECK-LABEL: function barrier_under_uniform_branch:
; CHECK-SAME: barriers diverge: no
define amdgpu_kernel void @barrier_under_uniform_branch(i1 %flag) {
  br i1 %flag, label %meet, label %exit
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Must not: the lanes are together again before the barrier.
; CHECK-LABEL: function barrier_after_join:
; CHECK-SAME: barriers diverge: no
define amdgpu_kernel void @barrier_after_join(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, %n
  br i1 %early, label %then, label %meet
then:
  br label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Fires: threads come to different barriers.
; CHECK-LABEL: function two_barriers:
; CHECK-SAME: barriers diverge: yes
define amdgpu_kernel void @two_barriers(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %early = icmp ult i32 %x, %n
  br i1 %early, label %one, label %other
one:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
other:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Fires: threads pass the barrier different numbers of times.
; CHECK-LABEL: function barrier_in_uneven_loop:
; CHECK-SAME: barriers diverge: yes
define amdgpu_kernel void @barrier_in_uneven_loop() {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  call void @llvm.amdgcn.s.barrier()
  %next = add i32 %i, 1
  %done = icmp uge i32 %next, %x
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Must not: the threads that skip the barrier only leave.
; CHECK-LABEL: function early_exit:
; CHECK-SAME: barriers diverge: no
define amdgpu_kernel void @early_exit(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %outside = icmp uge i32 %x, %n
  br i1 %outside, label %exit, label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Fires: the threads that skip the barrier still have a store to make, which the others may read.
; CHECK-LABEL: function exit_with_work_left:
; CHECK-SAME: barriers diverge: yes
define amdgpu_kernel void @exit_with_work_left(i32 %n, ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %outside = icmp uge i32 %x, %n
  br i1 %outside, label %exit, label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Fires: a whole wave that leaves has no mask to record it.
; CHECK-LABEL: function exit_of_waves:
; CHECK-SAME: barriers diverge: yes
define amdgpu_kernel void @exit_of_waves(i1 %flag) {
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %flag)
  %none = icmp eq i32 %votes, 0
  br i1 %none, label %exit, label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Must not: the threads that leave make their last store before the others come to the barrier.
; CHECK-LABEL: function exit_with_work_done:
; CHECK-SAME: barriers diverge: no
define amdgpu_kernel void @exit_with_work_done(i32 %n, ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %outside = icmp uge i32 %x, %n
  br i1 %outside, label %work, label %meet
work:
  store i32 1, ptr addrspace(1) %out
  br label %exit
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  ret void
}

; Fires: the threads that skip one barrier do not leave, but meet another in the next round.
; CHECK-LABEL: function skips_to_next_round:
; CHECK-SAME: barriers diverge: yes
define amdgpu_kernel void @skips_to_next_round(i32 %n, i1 %again) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %skips = icmp uge i32 %x, %n
  br label %loop
loop:
  call void @llvm.amdgcn.s.barrier()
  br i1 %skips, label %latch, label %meet
meet:
  call void @llvm.amdgcn.s.barrier()
  br label %latch
latch:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
