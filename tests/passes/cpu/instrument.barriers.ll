; The numbers are those of enum check_service in abi/cpu_check.h.
; RUN: check() { \
; RUN:   %kc cpu --cpu=generic-8 --check=$1 --kernel=$2 --passes=isolate,instrument %s \
; RUN:     | FileCheck %s --check-prefix=$3 --implicit-check-not='gang.i64(i32 {{[789]}},' \
; RUN:         -DBARRIER='gang.i64(i32 8,' -DTAIL='gang.i64(i32 9,'; \
; RUN: }
; RUN: check 8 counts COUNTS
; RUN: check 4 counts RACE
; RUN: check 1 counts MEMORY
; RUN: check 8 tails TAILS
; RUN: check 8 breaks_out BREAKS
; RUN: check 8 calls_barrier CALLS

; Fires: after a barrier and its fences, a thread shows how many it had passed, and counts this one.
; COUNTS: store i32 0, ptr addrspace(5) [[COUNTER:%barriers]]
; COUNTS: fence syncscope("workgroup") release
; COUNTS-NEXT: call void @llvm.amdgcn.s.barrier()
; COUNTS-NEXT: fence syncscope("workgroup") acquire
; COUNTS-NEXT: [[PASSED:%.*]] = load i32, ptr addrspace(5) [[COUNTER]]
; COUNTS-NEXT: [[BARRIER]] {{.*}}, i32 [[PASSED]])
; COUNTS-NEXT: [[MORE:%.*]] = add i32 [[PASSED]], 1
; COUNTS-NEXT: store i32 [[MORE]], ptr addrspace(5) [[COUNTER]]
; The last barrier is a tail too.
; COUNTS: [[TAIL]]

; Must not: the race check needs no count, and hears nothing of the barrier's own fences.
; RACE: [[BARRIER]] {{.*}}, i32 -1)

; Must not: the bounds check has no use for barriers.
; MEMORY: call void @llvm.amdgcn.s.barrier()
define amdgpu_kernel void @counts() {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

; Fires: the first write that others can see after the last barrier is a tail, and no other write is.
; TAILS: [[BARRIER]]
; TAILS: store i32 1, ptr %out
; TAILS: [[BARRIER]]
; TAILS: [[TAIL]]
; TAILS: store i32 2, ptr addrspace(5) %local
; TAILS-NEXT: [[PASSED:%.*]] = load i32, ptr addrspace(5) %barriers
; TAILS-NEXT: [[TAIL]] {{.*}}, i32 [[PASSED]])
; TAILS-NEXT: store i32 3, ptr %out
define amdgpu_kernel void @tails(i1 %waits, ptr %out) {
  %local = alloca i32, addrspace(5)
  call void @llvm.amdgcn.s.barrier()
  br i1 %waits, label %wait, label %join
wait:
  store i32 1, ptr %out
  call void @llvm.amdgcn.s.barrier()
  br label %join
join:
  load i32, ptr %out
  store i32 2, ptr addrspace(5) %local
  store i32 3, ptr %out
  store i32 4, ptr %out
  ret void
}

; Must not: a thread that breaks out of a loop with a barrier may simply be returning.
; BREAKS: [[BARRIER]]
; BREAKS: {{^}}finish:
; BREAKS: [[TAIL]]
; BREAKS-NEXT: store i32 2, ptr %out
define amdgpu_kernel void @breaks_out(i1 %again, i1 %gives_up, ptr %out) {
  br label %loop
loop:
  br i1 %again, label %body, label %finish
body:
  call void @llvm.amdgcn.s.barrier()
  br i1 %gives_up, label %give_up, label %loop
give_up:
  store i32 1, ptr %out
  ret void
finish:
  store i32 2, ptr %out
  ret void
}

; Must not: with a barrier outside the kernel, no count can be kept.
; CALLS-COUNT-2: [[BARRIER]] {{.*}}, i32 -1)
define void @waits() {
  call void @llvm.amdgcn.s.barrier()
  ret void
}

define amdgpu_kernel void @calls_barrier() {
  call void @waits()
  call void @llvm.amdgcn.s.barrier()
  ret void
}
