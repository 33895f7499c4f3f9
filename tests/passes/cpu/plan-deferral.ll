; RUN: each-kernel --passes=isolate,plan-deferral --cpu=generic-8 --block=64,1,1 %s | FileCheck %s

@total = addrspace(1) global i32 0
@other = addrspace(1) global i32 0
declare i64 @__rosehip_service(i32, i64, i64, i64)

define void @callee() {
  ret void
}

; Fires: nothing comes after the update, and a store before it cannot tell.
; CHECK-LABEL: kernel last_word:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @last_word(ptr addrspace(1) %sum, ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Fires: updates share a table if they have the same operation and type.
; CHECK-LABEL: kernel tables:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: table 0: %again =
; CHECK-NEXT: table 1: %max =
; CHECK-NEXT: table 2: %wide =
; CHECK-NEXT: tables: 3
define amdgpu_kernel void @tables(ptr addrspace(1) noalias %sum, ptr addrspace(1) noalias %most, ptr addrspace(1) noalias %long) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %again = atomicrmw add ptr addrspace(1) %sum, i32 2 syncscope("agent") monotonic
  %max = atomicrmw max ptr addrspace(1) %most, i32 1 syncscope("agent") monotonic
  %wide = atomicrmw add ptr addrspace(1) %long, i64 1 syncscope("agent") monotonic
  ret void
}

; Must not: the result is used.
; CHECK-LABEL: kernel result_used:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @result_used(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %next = add i32 %add, 1
  ret void
}

; Must not: the update releases earlier stores.
; CHECK-LABEL: kernel ordered:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @ordered(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") release
  ret void
}

; Must not: the update is volatile.
; CHECK-LABEL: kernel volatile:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @volatile(ptr addrspace(1) %sum) {
  %add = atomicrmw volatile add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: the host may be watching.
; CHECK-LABEL: kernel system_scope:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @system_scope(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 monotonic
  ret void
}

; Must not: the order of exchanges matters.
; CHECK-LABEL: kernel exchange:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @exchange(ptr addrspace(1) %sum) {
  %old = atomicrmw xchg ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: tables hold only 32 and 64 bits.
; CHECK-LABEL: kernel narrow:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @narrow(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i16 1 syncscope("agent") monotonic
  ret void
}

; Must not: shared memory ends with the block.
; CHECK-LABEL: kernel shared:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @shared() {
  %add = atomicrmw add ptr addrspace(3) @counter, i32 1 syncscope("agent") monotonic
  ret void
}

@counter = addrspace(3) global i32 poison

; Fires: a flat argument is never to a block's own memory.
; CHECK-LABEL: kernel flat_argument:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @flat_argument(ptr %sum) {
  %add = atomicrmw add ptr %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: any other flat pointer may be.
; CHECK-LABEL: kernel flat_pointer:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @flat_pointer(ptr addrspace(1) %where) {
  %sum = load ptr, ptr addrspace(1) %where
  %add = atomicrmw add ptr %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Fires: lanes that share an address sum their floats together anyway.
; CHECK-LABEL: kernel one_float:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @one_float(ptr addrspace(1) %sum) {
  %add = atomicrmw fadd ptr addrspace(1) %sum, float 1.0 syncscope("agent") monotonic
  ret void
}

; Fires: integers can be regrouped at any addresses.
; CHECK-LABEL: kernel many_integers:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @many_integers(ptr addrspace(1) %bins) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %x
  %add = atomicrmw add ptr addrspace(1) %bin, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: floats that are added one at a time keep that rounding.
; CHECK-LABEL: kernel many_floats:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @many_floats(ptr addrspace(1) %bins) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %bin = getelementptr i32, ptr addrspace(1) %bins, i32 %x
  %add = atomicrmw fadd ptr addrspace(1) %bin, float 1.0 syncscope("agent") monotonic
  ret void
}

; Must not: the kernel reads the object, if only before.
; CHECK-LABEL: kernel read_before:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @read_before(ptr addrspace(1) %sum) {
  %best = load i32, ptr addrspace(1) %sum
  %next = add i32 %best, 1
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: a later store may be to the same place.
; CHECK-LABEL: kernel store_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @store_after(ptr addrspace(1) %sum, ptr addrspace(1) %out) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Fires: a restricted argument is apart from the others.
; CHECK-LABEL: kernel restricted:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @restricted(ptr addrspace(1) %sum, ptr addrspace(1) noalias %out) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Must not: it is not apart from itself.
; CHECK-LABEL: kernel restricted_itself:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @restricted_itself(ptr addrspace(1) noalias %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %sum
  ret void
}

; Must not: a pointer from memory may have been made from the restricted one.
; CHECK-LABEL: kernel unnamed:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @unnamed(ptr addrspace(1) noalias %sum, ptr addrspace(1) %where) {
  %out = load ptr addrspace(1), ptr addrspace(1) %where
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Fires: two variables are apart.
; CHECK-LABEL: kernel variables:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @variables() {
  %add = atomicrmw add ptr addrspace(1) @total, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) @other
  ret void
}

; Must not: an argument may point to the variable.
; CHECK-LABEL: kernel variable_and_argument:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @variable_and_argument(ptr addrspace(1) %out) {
  %add = atomicrmw add ptr addrspace(1) @total, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %out
  ret void
}

; Fires: the block's own memory, constants and a barrier cannot tell.
; CHECK-LABEL: kernel within_block:
; CHECK-NEXT: table 0: %add =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @within_block(ptr addrspace(1) %sum, ptr addrspace(4) %constant) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  store i32 1, ptr addrspace(3) @counter
  %value = load i32, ptr addrspace(4) %constant
  ret void
}

; Must not: a fence promises the update to other blocks.
; CHECK-LABEL: kernel fence_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @fence_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  fence syncscope("agent") release
  ret void
}

; Must not: a later signal may announce it, even in another object.
; CHECK-LABEL: kernel signal_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @signal_after(ptr addrspace(1) %sum, ptr addrspace(1) noalias %flag) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; Must not: the sum must come before another kind of update, which may itself wait.
; CHECK-LABEL: kernel other_kind_after:
; CHECK-NEXT: table 0: %max =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @other_kind_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %max = atomicrmw max ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: a callee may read it.
; CHECK-LABEL: kernel call_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @call_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  call void @callee()
  ret void
}

; Must not: the runtime may read it.
; CHECK-LABEL: kernel service_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @service_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %result = call i64 @__rosehip_service(i32 1, i64 0, i64 0, i64 0)
  ret void
}

; Must not: an intrinsic may write through its pointer.
; CHECK-LABEL: kernel memset_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @memset_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  call void @llvm.memset.p1.i64(ptr addrspace(1) %sum, i8 0, i64 400, i1 false)
  ret void
}

; Must not: in the outer loop's next round the store comes after it.
; CHECK-LABEL: kernel in_loop:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @in_loop(ptr addrspace(1) %sum, ptr addrspace(1) %out, i1 %again) {
  br label %outer
outer:
  store i32 1, ptr addrspace(1) %out
  br label %inner
inner:
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  br i1 %again, label %inner, label %latch
latch:
  br i1 %again, label %outer, label %exit
exit:
  ret void
}

; Must not: a block that waits may never end.
; CHECK-LABEL: kernel waits:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @waits(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  br label %loop
loop:
  br label %loop
}

; Fires: the checker hears of the access through a call of its own.
; OPTIONS: --check=1
; CHECK-LABEL: kernel checked:
; CHECK-NEXT: table 0: %add
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @checked(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  ret void
}

; Must not: a later ticket may tell the last block that all sums are in.
; CHECK-LABEL: kernel ticket_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @ticket_after(ptr addrspace(1) %sum, ptr addrspace(1) noalias %count) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %ticket = atomicrmw add ptr addrspace(1) %count, i32 1 syncscope("agent") monotonic
  %last = icmp eq i32 %ticket, 0
  ret void
}

; Must not: a later atomic store may announce it.
; CHECK-LABEL: kernel atomic_store_after:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @atomic_store_after(ptr addrspace(1) %sum, ptr addrspace(1) noalias %flag) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store atomic i32 1, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  ret void
}

; Must not: the sum must come before one of another width.
; CHECK-LABEL: kernel other_width_after:
; CHECK-NEXT: table 0: %wide =
; CHECK-NEXT: tables: 1
define amdgpu_kernel void @other_width_after(ptr addrspace(1) %sum) {
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  %wide = atomicrmw add ptr addrspace(1) %sum, i64 1 syncscope("agent") monotonic
  ret void
}

; Must not: the update's pointer, from memory, may have been made from the restricted one.
; CHECK-LABEL: kernel unnamed_update:
; CHECK-NEXT: tables: 0
define amdgpu_kernel void @unnamed_update(ptr addrspace(1) noalias %out, ptr addrspace(1) %where) {
  %sum = load ptr addrspace(1), ptr addrspace(1) %where
  %add = atomicrmw add ptr addrspace(1) %sum, i32 1 syncscope("agent") monotonic
  store i32 1, ptr addrspace(1) %out
  ret void
}
