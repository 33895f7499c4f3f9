; RUN: %kc cpu --passes=link-builtins,join-matrix-sums %s | FileCheck %s

; Fires: the two sums go round the loop as one vector, and are taken out where they are used.
; CHECK-LABEL: @summed(
; CHECK: loop:
; CHECK-NEXT: %sums = phi <2 x i32> [ <i32 0, i32 7>, %entry ], [ [[MADE:%.*]], %loop ]
; CHECK-NEXT: [[MADE]] = call <2 x i32> @__rosehip_matrix.v2.{{.*}}, <2 x i32> %sums,
; CHECK-NEXT: br i1
; CHECK: exit:
; CHECK-NEXT: extractelement <2 x i32> [[MADE]]
define i32 @summed(i32 %a, i1 %again) #0 {
entry:
  br label %loop
loop:
  %c0 = phi i32 [ 0, %entry ], [ %d0, %loop ]
  %c1 = phi i32 [ 7, %entry ], [ %d1, %loop ]
  %d = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a, i32 %a, i32 %c0, i32 %c1)
  %d0 = extractvalue { i32, i32 } %d, 0
  %d1 = extractvalue { i32, i32 } %d, 1
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %d1
}

; Must not: only one of the sums is carried.
; CHECK-LABEL: @one_carried(
; CHECK-NOT: phi <2 x i32>
; CHECK: %c0 = phi i32
define i32 @one_carried(i32 %a, i1 %again) #0 {
entry:
  br label %loop
loop:
  %c0 = phi i32 [ 0, %entry ], [ %d0, %loop ]
  %d = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a, i32 %a, i32 %c0, i32 %a)
  %d0 = extractvalue { i32, i32 } %d, 0
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %d0
}

attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" "rosehip-cuda" }
