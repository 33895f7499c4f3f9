; RUN: split-file %s parts
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/flag.ll \
; RUN:   | FileCheck %s --check-prefix=WAITS
; RUN: %kc nvptx --arch=sm_90 --passes=note-waits parts/call.ll \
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
