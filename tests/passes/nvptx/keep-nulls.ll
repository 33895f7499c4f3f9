; RUN: %kc nvptx --arch=sm_90 --passes=keep-nulls %s | FileCheck %s

; Fires: what was a flat null is one again.
; CHECK-LABEL: @maybe(
; CHECK: [[IS_NULL:%.*]] = icmp eq ptr addrspace(3) %chosen, inttoptr (i32 -1 to
; CHECK: [[NUMBER:%.*]] = select i1 [[IS_NULL]], i64 0, i64
; CHECK-NEXT: [[FLAT:%.*]] = inttoptr i64 [[NUMBER]] to ptr
; CHECK-NEXT: ret ptr [[FLAT]]
define ptr @maybe(i1 %has, ptr addrspace(3) %cell) {
  %chosen = select i1 %has, ptr addrspace(3) %cell,
                            ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3))
  %flat = addrspacecast ptr addrspace(3) %chosen to ptr
  ret ptr %flat
}

; Must not: no null comes round this loop.
; CHECK-LABEL: @never(
; CHECK-NOT: icmp
; CHECK: ret ptr %flat
define ptr @never(i1 %again, ptr addrspace(5) %cell) {
entry:
  br label %loop
loop:
  %same = phi ptr addrspace(5) [ %cell, %entry ], [ %same, %loop ]
  br i1 %again, label %loop, label %exit
exit:
  %flat = addrspacecast ptr addrspace(5) %same to ptr
  ret ptr %flat
}
