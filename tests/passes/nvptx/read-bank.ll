; RUN: %kc nvptx --arch=sm_90 --passes=read-bank %s \
; RUN:   | FileCheck %s --implicit-check-not='load {{.*}}, ptr addrspace(4)' \
; RUN:       --implicit-check-not=@rosehip.bank.address

; Must not: other programs of the module cannot have the variables in their own bank.
; RUN: for option in --overlap --kernel=alone; do \
; RUN:   %kc nvptx --arch=sm_90 $option --passes=read-bank %s \
; RUN:     | FileCheck %s --check-prefix=OTHER --implicit-check-not='addrspace(4)'; \
; RUN: done
; OTHER: @in_step(

; CHECK: @__rosehip_bank = addrspace(4) externally_initialized global [272 x i8] zeroinitializer, align 256
!rosehip.bank = !{!0}
!0 = !{i64 64, i64 260}
declare ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1), i1)

define amdgpu_kernel void @alone() {
  ret void
}

; Fires: a small variable, at an index from an argument or from the block's number.
; CHECK: %fixed = load i32, ptr addrspace(4)
; CHECK: %by_argument = load i32, ptr addrspace(4)
; CHECK: %by_block = load i32, ptr addrspace(4)
define ptx_kernel void @in_step(ptr addrspace(1) %bank, ptr %out, i32 %at) {
  %first = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 true)
  %second = getelementptr i8, ptr addrspace(1) %first, i64 128
  %fixed = load i32, ptr addrspace(1) %second
  %a = getelementptr i32, ptr addrspace(1) %first, i32 %at
  %by_argument = load i32, ptr addrspace(1) %a
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %b = getelementptr i32, ptr addrspace(1) %first, i32 %block
  %by_block = load i32, ptr addrspace(1) %b
  store volatile i32 %fixed, ptr %out
  store volatile i32 %by_argument, ptr %out
  store volatile i32 %by_block, ptr %out
  ret void
}

; Fires: a pointer that walks one of two variables, though lanes leave its loop one by one.
; CHECK: select i1 {{.*}}, ptr addrspace(4)
; CHECK: [[AT:%.*]] = phi ptr addrspace(4)
; CHECK: %value = load i32, ptr addrspace(4) [[AT]]

; Must not: after that loop, each lane's pointer is its own.
define ptx_kernel void @walks(ptr addrspace(1) %bank, ptr %out, i1 %flag) {
entry:
  %first = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 true)
  %second = getelementptr i8, ptr addrspace(1) %first, i64 128
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %start = select i1 %flag, ptr addrspace(1) %first, ptr addrspace(1) %second
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %start, %entry ], [ %next, %loop ]
  %value = load i32, ptr addrspace(1) %at
  %next = getelementptr i32, ptr addrspace(1) %at, i64 1
  %again = icmp slt i32 %value, %thread
  br i1 %again, label %loop, label %exit
exit:
  %found = load i32, ptr addrspace(1) %next
  store i32 %found, ptr %out
  ret void
}

; Must not: an index from the thread's number, from what each thread loads or draws, or from a
; branch on those. The switch that was analysed is left as it was.
; CHECK: switch i32 %thread
define ptx_kernel void @by_lane(ptr addrspace(1) %bank, ptr %out) {
entry:
  %first = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 true)
  %second = getelementptr i8, ptr addrspace(1) %first, i64 128
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = getelementptr i32, ptr addrspace(1) %first, i32 %thread
  %own = load i32, ptr addrspace(1) %a
  %b = getelementptr i32, ptr addrspace(1) %second, i32 %own
  %indirect = load i32, ptr addrspace(1) %b
  store volatile i32 %indirect, ptr %out
  %ticket = atomicrmw add ptr %out, i32 1 monotonic
  %c = getelementptr i32, ptr addrspace(1) %first, i32 %ticket
  %drawn = load i32, ptr addrspace(1) %c
  store volatile i32 %drawn, ptr %out
  switch i32 %thread, label %join [ i32 1, label %side  i32 5, label %side ]
side:
  br label %join
join:
  %index = phi i32 [ 0, %entry ], [ 9, %side ]
  %d = getelementptr i32, ptr addrspace(1) %first, i32 %index
  %chosen = load i32, ptr addrspace(1) %d
  store i32 %chosen, ptr %out
  ret void
}

; Must not: a volatile load, a variable outside the bank, and a pointer that may lead to one.
define ptx_kernel void @elsewhere(ptr addrspace(1) %bank, ptr addrspace(1) %unbanked,
                                  ptr %out, i1 %flag) {
  %first = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 true)
  load volatile i32, ptr addrspace(1) %first
  %outside = load i32, ptr addrspace(1) %unbanked
  store volatile i32 %outside, ptr %out
  %either = select i1 %flag, ptr addrspace(1) %first, ptr addrspace(1) %unbanked
  %later = getelementptr i32, ptr addrspace(1) %either, i1 %flag
  %mixed = load i32, ptr addrspace(1) %later
  store i32 %mixed, ptr %out
  ret void
}

; Fires: in a function that is not inlined, but not at an index that it is given.
; CHECK: %known = load i32, ptr addrspace(4)
define i32 @called(ptr addrspace(1) %bank, i32 %at) {
  %first = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 true)
  %known = load i32, ptr addrspace(1) %first
  %a = getelementptr i32, ptr addrspace(1) %first, i32 %at
  %given = load i32, ptr addrspace(1) %a
  %sum = add i32 %known, %given
  ret i32 %sum
}

; Fires: a large variable, in a loop with constant bounds. Its alignment is known.
; Must not: the program has asked for that loop to stay rolled.
; CHECK: %counted = load i32, ptr addrspace(4) {{.*}}, align 16
define ptx_kernel void @counted(ptr addrspace(1) %bank, ptr %out, i64 %size) {
entry:
  %large = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %large, i64 %i
  %counted = load i32, ptr addrspace(1) %at, align 4
  %next = add i64 %i, 4
  %again = icmp ult i64 %next, 64
  br i1 %again, label %loop, label %exit, !llvm.loop !1
exit:
  store i32 %counted, ptr %out
  ret void
}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}

; Must not: the bound is an argument.
; CHECK: %open = load i32, ptr addrspace(1) %at, align 8
define ptx_kernel void @open(ptr addrspace(1) %bank, ptr %out, i64 %size) {
entry:
  %large = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %large, i64 %i
  %open = load i32, ptr addrspace(1) %at, align 4
  %next = add i64 %i, 2
  %again = icmp ult i64 %next, %size
  br i1 %again, label %loop, label %exit
exit:
  store i32 %open, ptr %out
  ret void
}

; Fires: a loop that does little else is unrolled.
; CHECK-COUNT-16: load i32, ptr addrspace(4) {{.*}}@__rosehip_bank
define ptx_kernel void @dense(ptr addrspace(1) %bank, ptr %out, i64 %size) {
entry:
  %large = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 false)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %large, i64 %i
  %dense = load i32, ptr addrspace(1) %at, align 4
  store volatile i32 %dense, ptr %out
  %next = add i64 %i, 4
  %again = icmp ult i64 %next, 64
  br i1 %again, label %loop, label %exit
exit:
  store i32 %dense, ptr %out
  ret void
}

; Fires: a large variable at a fixed address, but not at the block's number.
; CHECK: %corner = load i32, ptr addrspace(4)

; Must not: another pointer's low bits say nothing of the alignment.
; CHECK: %at_distance = load i32, ptr addrspace(1) %b, align 4
define ptx_kernel void @picks(ptr addrspace(1) %bank, ptr %out) {
  %large = call ptr addrspace(1) @rosehip.bank.address(ptr addrspace(1) %bank, i1 false)
  %corner = load i32, ptr addrspace(1) %large
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %a = getelementptr i32, ptr addrspace(1) %large, i32 %block
  %of_block = load i32, ptr addrspace(1) %a
  %distance = ptrtoint ptr %out to i64
  %b = getelementptr i32, ptr addrspace(1) %large, i64 %distance
  %at_distance = load i32, ptr addrspace(1) %b, align 4
  store volatile i32 %corner, ptr %out
  store volatile i32 %of_block, ptr %out
  store volatile i32 %at_distance, ptr %out
  ret void
}
