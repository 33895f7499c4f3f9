; RUN: %kc cpu --cpu=generic-8 --passes=simplifying %s \
; RUN:   | FileCheck %s --implicit-check-not=rosehip.join
; RUN: %kc cpu --cpu=generic-8 --passes=simplify %s | FileCheck %s --check-prefix=UNMARKED

; Fires: both ways still meet before they part again, so all lanes store the 2 together.
; CHECK-LABEL: @meets_between(
; CHECK: store volatile i32 1
; CHECK-NEXT: br label %[[JOIN:.*]]
; CHECK: {{^}}[[JOIN]]:
; CHECK: store volatile i32 2
; CHECK-NOT: store volatile i32 2
; CHECK: store volatile i32 3

; Without the markers, LLVM gives each way a copy of the join.
; UNMARKED-LABEL: @meets_between(
; UNMARKED-COUNT-2: store volatile i32 2
define void @meets_between(i1 %takes, ptr addrspace(3) %shared) {
entry:
  br i1 %takes, label %before, label %join
before:
  store volatile i32 1, ptr addrspace(3) %shared
  br label %join
join:
  %took = phi i1 [ true, %before ], [ false, %entry ]
  store volatile i32 2, ptr addrspace(3) %shared
  br i1 %took, label %after, label %exit
after:
  store volatile i32 3, ptr addrspace(3) %shared
  br label %exit
exit:
  ret void
}
