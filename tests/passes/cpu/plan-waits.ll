; RUN: each-kernel --passes=isolate,plan-waits --cpu=generic-8 %s | FileCheck %s

; Fires: the loop ends on a volatile read.
; CHECK-LABEL: kernel volatile_read:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @volatile_read(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the loop ends on an atomic read.
; CHECK-LABEL: kernel atomic_read:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @atomic_read(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = load atomic i32, ptr addrspace(1) %flag acquire, align 4
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the loop ends on what an update returns.
; CHECK-LABEL: kernel exchange:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @exchange(ptr addrspace(1) %lock) {
entry:
  br label %loop
loop:
  %seen = atomicrmw xchg ptr addrspace(1) %lock, i32 0 monotonic
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the loop ends on a compare-and-swap.
; CHECK-LABEL: kernel compare_and_swap:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @compare_and_swap(ptr addrspace(1) %lock) {
entry:
  br label %loop
loop:
  %pair = cmpxchg ptr addrspace(1) %lock, i32 1, i32 0 monotonic monotonic
  %seen = extractvalue {i32, i1} %pair, 0
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the loop ends at a time.
; CHECK-LABEL: kernel clock:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @clock(i64 %end) {
entry:
  br label %loop
loop:
  %now = call i64 @llvm.readsteadycounter()
  %again = icmp ult i64 %now, %end
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: a plain read expects no other writer.
; CHECK-LABEL: kernel plain_read:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @plain_read(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a fence makes a poll of a plain read.
; CHECK-LABEL: kernel fenced_read:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @fenced_read(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %flag
  fence syncscope("agent") acquire
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a sleep makes a poll of a plain read.
; CHECK-LABEL: kernel sleepy_read:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @sleepy_read(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %flag
  call void @llvm.amdgcn.s.sleep(i32 1)
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: these fences are only part of a barrier.
; CHECK-LABEL: kernel barrier_fences:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @barrier_fences(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %at = getelementptr i32, ptr addrspace(1) %flag, i32 %round
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %seen = load i32, ptr addrspace(1) %at
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the poll is made before the loop.
; CHECK-LABEL: kernel poll_before:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @poll_before(ptr addrspace(1) %flag) {
entry:
  %seen = load volatile i32, ptr addrspace(1) %flag
  br label %loop
loop:
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the loop counts its rounds, whatever it polls.
; CHECK-LABEL: kernel counted:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @counted(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = load volatile i32, ptr addrspace(1) %flag
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the poll reaches the test through memory.
; CHECK-LABEL: kernel through_memory:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @through_memory(ptr addrspace(1) %flag, ptr addrspace(1) %copy) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %copy
  %polled = load volatile i32, ptr addrspace(1) %flag
  store i32 %polled, ptr addrspace(1) %copy
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: what is stored owes nothing to the poll.
; CHECK-LABEL: kernel unrelated_store:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @unrelated_store(ptr addrspace(1) %flag, ptr addrspace(1) %copy) {
entry:
  br label %loop
loop:
  %seen = load i32, ptr addrspace(1) %copy
  %polled = load volatile i32, ptr addrspace(1) %flag
  store i32 1, ptr addrspace(1) %copy
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the poll chooses a phi's input.
; CHECK-LABEL: kernel through_phi:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @through_phi(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %polled = load volatile i32, ptr addrspace(1) %flag
  %set = icmp ne i32 %polled, 0
  br i1 %set, label %then, label %latch
then:
  br label %latch
latch:
  %again = phi i1 [false, %then], [true, %loop]
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the poll decides whether the store is made that ends the loop.
; CHECK-LABEL: kernel through_guarded_store:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @through_guarded_store(ptr addrspace(1) %flag, ptr addrspace(1) %copy) {
entry:
  br label %loop
loop:
  %polled = load volatile i32, ptr addrspace(1) %flag
  %set = icmp ne i32 %polled, 0
  br i1 %set, label %then, label %latch
then:
  store i32 1, ptr addrspace(1) %copy
  br label %latch
latch:
  %seen = load i32, ptr addrspace(1) %copy
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: the poll decides whether an exit is come to.
; CHECK-LABEL: kernel guarded_exit:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @guarded_exit(ptr addrspace(1) %flag, i1 %stop, i1 %again) {
entry:
  br label %loop
loop:
  %polled = load volatile i32, ptr addrspace(1) %flag
  %set = icmp ne i32 %polled, 0
  br i1 %set, label %then, label %latch
then:
  br i1 %stop, label %exit, label %latch
latch:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the loop branches on a poll, but every round comes to the counted exit.
; CHECK-LABEL: kernel counted_with_branch:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @counted_with_branch(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %polled = load volatile i32, ptr addrspace(1) %flag
  %set = icmp ne i32 %polled, 0
  br i1 %set, label %then, label %latch
then:
  br label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define i32 @polls(ptr addrspace(1) %flag) {
  %seen = load volatile i32, ptr addrspace(1) %flag
  ret i32 %seen
}

define i32 @calls_polls(ptr addrspace(1) %flag) {
  %seen = call i32 @polls(ptr addrspace(1) %flag)
  ret i32 %seen
}

define i32 @recurses() {
  %seen = call i32 @recurses()
  ret i32 %seen
}

; Fires: the poll is two calls away.
; CHECK-LABEL: kernel poll_in_callee:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @poll_in_callee(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %seen = call i32 @calls_polls(ptr addrspace(1) %flag)
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the callee polls nothing, however often it calls itself.
; CHECK-LABEL: kernel no_poll_in_callee:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
define amdgpu_kernel void @no_poll_in_callee() {
entry:
  br label %loop
loop:
  %seen = call i32 @recurses()
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a loop with no way out must not keep the other waves from running.
; CHECK-LABEL: kernel endless:
; CHECK-NEXT: loop 1: waits: yes
define amdgpu_kernel void @endless() {
  br label %loop
loop:
  br label %loop
}

; Must not: only the inner loop waits.
; CHECK-LABEL: kernel nest:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: loop 2: waits: yes
; CHECK-NEXT: may wait: yes
define amdgpu_kernel void @nest(ptr addrspace(1) %flag, i1 %more) {
  br label %outer
outer:
  br label %inner
inner:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %inner, label %latch
latch:
  br i1 %more, label %outer, label %exit
exit:
  ret void
}

; Fires: the loop ends on what a volatile copy has read.
; CHECK-LABEL: kernel volatile_copy:
; CHECK-NEXT: loop 1: waits: yes
define amdgpu_kernel void @volatile_copy(ptr %copy, ptr %state) {
  br label %loop
loop:
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %state, i64 400, i1 true)
  %seen = load i32, ptr %copy
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
