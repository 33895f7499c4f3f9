; RUN: split-file %s parts
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/flag.ll \
; RUN:   | FileCheck %s --check-prefix=WAITS
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/call.ll \
; RUN:   | FileCheck %s --check-prefix=WAITS
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/token.ll \
; RUN:   | FileCheck %s --check-prefix=WAITS
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/counted.ll \
; RUN:   | FileCheck %s --check-prefix=ENDS

; WAITS: module asm "// rosehip: waits"
; ENDS-NOT: module asm
; ENDS: @counts(

;--- flag.ll
; Fires: the loop ends when somebody else sets the flag.
define amdgpu_kernel void @spins(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %value = load volatile i32, ptr addrspace(1) %flag
  %set = trunc i32 %value to i1
  br i1 %set, label %exit, label %loop
exit:
  ret void
}

;--- call.ll
; Fires: a function looks at the flag for it.
define internal i1 @is_set(ptr addrspace(1) %flag) {
  %value = atomicrmw or ptr addrspace(1) %flag, i32 0 monotonic
  %set = trunc i32 %value to i1
  ret i1 %set
}

define amdgpu_kernel void @asks(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %set = call i1 @is_set(ptr addrspace(1) %flag)
  br i1 %set, label %exit, label %loop
exit:
  ret void
}

;--- token.ll
; Fires: it takes a token that somebody else must put there first.
define amdgpu_kernel void @consumes(ptr addrspace(1) %cell) {
  br label %loop
loop:
  %result = cmpxchg ptr addrspace(1) %cell, i32 1, i32 0 acquire monotonic
  %taken = extractvalue { i32, i1 } %result, 1
  br i1 %taken, label %exit, label %loop
exit:
  ret void
}

;--- counted.ll
; Must not: the loop ends whatever it reads.
define amdgpu_kernel void @counts(ptr addrspace(1) %cell, i32 %count) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %old = atomicrmw add ptr addrspace(1) %cell, i32 1 monotonic
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Must not: only a kernel that is running can hold the lock.
define amdgpu_kernel void @locks(ptr addrspace(1) %lock) {
  br label %loop
loop:
  %result = cmpxchg ptr addrspace(1) %lock, i32 0, i32 1 acquire monotonic
  %taken = extractvalue { i32, i1 } %result, 1
  br i1 %taken, label %exit, label %loop
exit:
  ret void
}
