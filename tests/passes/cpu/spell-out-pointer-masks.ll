; RUN: %kc cpu --passes=spell-out-pointer-masks %s | FileCheck %s

; Fires.
; CHECK-LABEL: @aligned(
; CHECK-NEXT: [[NUMBER:%.*]] = ptrtoint ptr addrspace(5) %p to i32
; CHECK-NEXT: [[MASKED:%.*]] = and i32 [[NUMBER]], -8
; CHECK-NEXT: [[STEP:%.*]] = sub i32 [[MASKED]], [[NUMBER]]
; CHECK-NEXT: getelementptr i8, ptr addrspace(5) %p, i32 [[STEP]]
define ptr addrspace(5) @aligned(ptr addrspace(5) %p) {
  %down = call ptr addrspace(5) @llvm.ptrmask.p5.i32(ptr addrspace(5) %p, i32 -8)
  ret ptr addrspace(5) %down
}

; Must not: this mask is on a number.
; CHECK-LABEL: @number(
; CHECK-NEXT: %down = and i32 %n, -8
define i32 @number(i32 %n) {
  %down = and i32 %n, -8
  ret i32 %down
}
