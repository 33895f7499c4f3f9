; Runs the pass's output on the model in tests/support/warp.c. Each line is one call of @show, with
; the lanes that an AMD wave would have active there, or a barrier that the whole warp has come to.
; RUN: %kc nvptx --arch=sm_90 --passes=keep-lockstep %s \
; RUN:   | sed '/^target /d; s/@llvm.nvvm.vote.ballot.sync/@warp_vote/' \
; RUN:   | sed 's/@llvm.amdgcn.s.barrier/@warp_barrier/' \
; RUN:   | sed 's/@llvm.nvvm.read.ptx.sreg.laneid/@warp_lane/' \
; RUN:   | sed -E 's/call i32 @llvm.nvvm.read.ptx.sreg.(n?tid).([xyz])\(\)/add i32 0, \1_\2/' \
; RUN:   | sed 's/ntid_x/8/; s/ntid_[yz]/1/; s/tid_[xyz]/0/' > code.ll
; RUN: "$HIP_PATH/bin/amdclang" -w -rdynamic code.ll "$SOURCE_ROOT/tests/support/warp.c" -o warp
; RUN: ./warp $(sed -n 's/^define void @\([a-z_]*\)(i32 %lane).*/\1/p' %s) \
; RUN:   | FileCheck %s --match-full-lines --implicit-check-not='{{at [0-9]|^barrier$}}'

define void @show(i32 %place) {
  %active = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void @warp_show(i32 %place, i32 %active)
  ret void
}

; Fires: each side of nested branches has its own lanes, and each join has them back.
; CHECK-LABEL: nests:
; CHECK-DAG: at 1: .1.3....
; CHECK-DAG: at 2: 0123....
; CHECK-DAG: at 3: ....4567
; CHECK: at 4: 01234567
define void @nests(i32 %lane) {
  %low = icmp ult i32 %lane, 4
  %odd = trunc i32 %lane to i1
  br i1 %low, label %outer, label %other
outer:
  br i1 %odd, label %inner, label %inner_join
inner:
  call void @show(i32 1)
  br label %inner_join
inner_join:
  call void @show(i32 2)
  br label %join
other:
  call void @show(i32 3)
  br label %join
join:
  call void @show(i32 4)
  ret void
}

; Fires: lanes that come to a block by different ways, as after ||, run it once and together.
; CHECK-LABEL: either:
; CHECK: at 1: 01.3.5.7
; CHECK: at 2: 01234567
define void @either(i32 %lane) {
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %side, label %second_test
second_test:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %side, label %join
side:
  call void @show(i32 1)
  br label %join
join:
  call void @show(i32 2)
  ret void
}

; Fires: a case that another falls into has the lanes of both, and those that return are gone.
; CHECK-LABEL: switches:
; CHECK: at 1: .1....6.
; CHECK: at 2: .12...6.
; CHECK: at 3: 012.4567
define void @switches(i32 %lane) {
  switch i32 %lane, label %join [ i32 1, label %first
                                  i32 6, label %first
                                  i32 2, label %second
                                  i32 3, label %leave ]
first:
  call void @show(i32 1)
  br label %second
second:
  call void @show(i32 2)
  br label %join
leave:
  ret void
join:
  call void @show(i32 3)
  ret void
}

; Fires: lanes leave in different rounds, each with its own count, and meet after the loop.
; CHECK-LABEL: counts:
; CHECK: at 0: 01234567
; CHECK: at 3: ...34567
; CHECK: at 6: ......67
; CHECK: at 10: ...345..
; CHECK: at 11: 01234567
define void @counts(i32 %lane) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @show(i32 %i)
  %next = add i32 %i, 3
  %again = icmp ule i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %ran_twice = icmp eq i32 %next, 6
  br i1 %ran_twice, label %side, label %join
side:
  call void @show(i32 10)
  br label %join
join:
  call void @show(i32 11)
  ret void
}

; Fires: a lane that continues misses one round, and those that break out wait for each other.
; CHECK-LABEL: breaks:
; CHECK: at 0: .1234567
; CHECK: at 1: 0.23.567
; CHECK: at 2: 01.3..67
; CHECK: at 10: ....456.
; CHECK: at 11: 01234567
define void @breaks(i32 %lane) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ], [ %next, %latch ]
  %next = add i32 %i, 1
  %continues = icmp eq i32 %lane, %i
  br i1 %continues, label %loop, label %body
body:
  %ends = icmp uge i32 %i, 3
  br i1 %ends, label %join, label %latch_test
latch_test:
  call void @show(i32 %i)
  %breaker = add i32 %i, 4
  %breaks = icmp eq i32 %lane, %breaker
  br i1 %breaks, label %broken, label %latch
latch:
  br label %loop
broken:
  call void @show(i32 10)
  br label %join
join:
  call void @show(i32 11)
  ret void
}

; Fires: an inner loop starts each time with the lanes of the outer one, less any that left both.
; CHECK-LABEL: nests_loops:
; CHECK: at 0: 01234567
; CHECK: at 1: ....4567
; CHECK: at 20: 0123456.
; CHECK: at 10: 0123456.
; CHECK: at 11: ....456.
; CHECK: at 20: 0123456.
; CHECK: at 30: 01234567
define void @nests_loops(i32 %lane) {
entry:
  %rounds = lshr i32 %lane, 2
  br label %outer
outer:
  %tens = phi i32 [ 0, %entry ], [ 10, %outer_latch ]
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ 1, %inner_latch ]
  %place = add i32 %tens, %i
  call void @show(i32 %place)
  %sum = add i32 %lane, %i
  %gives_up = icmp eq i32 %sum, 8
  br i1 %gives_up, label %exit, label %inner_latch
inner_latch:
  %again = icmp ult i32 %i, %rounds
  br i1 %again, label %inner, label %outer_latch
outer_latch:
  call void @show(i32 20)
  %was_first = icmp eq i32 %tens, 0
  br i1 %was_first, label %outer, label %exit
exit:
  call void @show(i32 30)
  ret void
}

; Fires: each level of a recursion has the lanes that called it, on the way down and back.
; CHECK-LABEL: recurses:
; CHECK: at 1: ...34567
; CHECK: at 1: ......67
; CHECK: at 2: ......67
; CHECK: at 2: ...34567
; CHECK: at 2: 01234567
define void @recurses(i32 %lane) {
  %deeper = icmp uge i32 %lane, 3
  br i1 %deeper, label %descend, label %join
descend:
  call void @show(i32 1)
  %less = sub i32 %lane, 3
  call void @recurses(i32 %less)
  br label %join
join:
  call void @show(i32 2)
  ret void
}

; Fires: lanes that have returned escort the others into each barrier, and do none of their work.
; CHECK-LABEL: returns_early:
; CHECK: at 1: 01234...
; CHECK: barrier
; CHECK: at 2: 01234...
; CHECK: barrier
; CHECK: at 3: .1.3....
define void @returns_early(i32 %lane) {
  %stays = icmp ult i32 %lane, 5
  br i1 %stays, label %work, label %leave
leave:
  ret void
work:
  call void @show(i32 1)
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 2)
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %more, label %leave
more:
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 3)
  ret void
}

; Must not: nobody waits at a barrier that no lane goes to.
; CHECK-LABEL: skips_barrier:
; CHECK: at 1: 01234567
define void @skips_barrier(i32 %lane) {
  %never = icmp ugt i32 %lane, 100
  br i1 %never, label %side, label %join
side:
  call void @llvm.amdgcn.s.barrier()
  br label %join
join:
  call void @show(i32 1)
  ret void
}

; Fires: the wave runs both sides in turn, and so waits at the barrier of each.
; CHECK-LABEL: waits_on_both_sides:
; CHECK-COUNT-2: barrier
; CHECK: at 1: 01234567
define void @waits_on_both_sides(i32 %lane) {
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %left, label %right
left:
  call void @llvm.amdgcn.s.barrier()
  br label %join
right:
  call void @llvm.amdgcn.s.barrier()
  br label %join
join:
  call void @show(i32 1)
  ret void
}

; Fires: lanes that are not, or no longer, in a loop go round with the rest and keep their count.
; CHECK-LABEL: waits_in_loop:
; CHECK: barrier
; CHECK: at 0: .1234567
; CHECK: barrier
; CHECK: at 3: ....4567
; CHECK: barrier
; CHECK: at 6: .......7
; CHECK: at 10: ....456.
define void @waits_in_loop(i32 %lane) {
entry:
  %enters = icmp ne i32 %lane, 0
  br i1 %enters, label %loop, label %done
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 %i)
  %next = add i32 %i, 3
  %again = icmp ult i32 %next, %lane
  br i1 %again, label %loop, label %done
done:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %ran_twice = icmp eq i32 %count, 6
  br i1 %ran_twice, label %side, label %exit
side:
  call void @show(i32 10)
  br label %exit
exit:
  ret void
}

; Fires: a loop that all of its lanes leave together still needs the others for its barrier.
; CHECK-LABEL: waits_in_even_loop:
; CHECK: barrier
; CHECK: at 0: .1.3.5.7
; CHECK: barrier
; CHECK: at 1: .1.3.5.7
define void @waits_in_even_loop(i32 %lane) {
entry:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ 1, %loop ]
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 %i)
  %again = icmp eq i32 %i, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: so does one that all enter together and leave apart.
; CHECK-LABEL: all_enter_loop:
; CHECK: barrier
; CHECK: at 0: 01234567
; CHECK: barrier
; CHECK: at 4: ....4567
define void @all_enter_loop(i32 %lane) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 %i)
  %next = add i32 %i, 4
  %again = icmp ule i32 %next, %lane
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a cycle with two ways in is made a loop, which all lanes get out of to meet again.
; CHECK-LABEL: two_ways_in:
; CHECK: at 1: 0.2.4.6.
; CHECK: at 2: 01234567
define void @two_ways_in(i32 %lane) {
entry:
  %odd = trunc i32 %lane to i1
  br i1 %odd, label %left, label %right
left:
  br label %right
right:
  %again = phi i1 [ true, %entry ], [ false, %left ]
  br i1 %again, label %turn, label %exit
turn:
  call void @show(i32 1)
  br label %left
exit:
  call void @show(i32 2)
  ret void
}

declare void @warp_show(i32, i32)

; Fires: a function with nothing but barriers has its escorts too.
; CHECK-LABEL: only_barriers:
; CHECK-COUNT-4: barrier
define void @only_barriers(i32 %lane) {
entry:
  %last = urem i32 %lane, 3
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.amdgcn.s.barrier()
  %next = add i32 %round, 1
  %again = icmp ult i32 %round, %last
  br i1 %again, label %loop, label %exit
exit:
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Fires: the whole warp follows a few lanes into calls that have barriers, and runs nothing else.
; CHECK-LABEL: follows_calls:
; CHECK-NEXT: barrier
; CHECK-NEXT: at 0: .123.56.
; CHECK-NEXT: barrier
; CHECK-NEXT: at 1: ..23..6.
; CHECK-NEXT: barrier
; CHECK-NEXT: at 2: ...3....
; CHECK-NEXT: at 9: ..2...6.
define void @follows_calls(i32 %lane) {
  %calls = icmp ne i32 %lane, 7
  br i1 %calls, label %side, label %exit
side:
  %depth = and i32 %lane, 3
  %reached = call i32 @meet_deeper(i32 0, i32 %depth)
  %two = icmp eq i32 %reached, 2
  br i1 %two, label %tell, label %exit
tell:
  call void @show(i32 9)
  br label %exit
exit:
  ret void
}

define i32 @meet_deeper(i32 %level, i32 %depth) {
  %done = icmp eq i32 %level, %depth
  br i1 %done, label %bottom, label %deeper
bottom:
  ret i32 %level
deeper:
  call void @llvm.amdgcn.s.barrier()
  call void @show(i32 %level)
  %next = add i32 %level, 1
  %reached = call i32 @meet_deeper(i32 %next, i32 %depth)
  ret i32 %reached
}
