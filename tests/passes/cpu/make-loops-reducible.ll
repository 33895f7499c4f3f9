; RUN: %kc cpu --cpu=generic-8 --passes=make-loops-reducible %s > reducible.ll
; RUN: FileCheck %s < reducible.ll
; RUN: opt -disable-output -passes='print<cycles>' reducible.ll 2>&1 \
; RUN:   | FileCheck %s --check-prefix=CYCLES

; Fires: a cycle with two ways in gets one, and neither block is copied.
; CHECK-LABEL: @two_ways_in(
; CHECK-COUNT-2: store
; CHECK-NOT: store
; CYCLES-LABEL: function: two_ways_in
; CYCLES-NEXT: depth=1: entries({{[^ ]+}}){{ }}
define void @two_ways_in(i1 %starts_left, i1 %again, ptr %out) {
  br i1 %starts_left, label %left, label %right
left:
  store i32 1, ptr %out
  br label %right
right:
  store i32 2, ptr %out
  br i1 %again, label %left, label %exit
exit:
  ret void
}

; Must not: a natural loop keeps even its critical edges.
; CHECK-LABEL: @natural(
; CHECK: br i1 %enters, label %loop, label %exit
; CHECK: br i1 %again, label %loop, label %exit
define void @natural(i1 %enters, i1 %again) {
  br i1 %enters, label %loop, label %exit
loop:
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
