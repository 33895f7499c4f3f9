; RUN: %kc cpu --passes=remove-repeated-prefetches --cpu=generic-8 %s | FileCheck %s

; Fires: a basic block asks for each line once, where it first did.
; CHECK-LABEL: @repeats(
; CHECK-NEXT: @llvm.prefetch.p0(ptr %a,
; CHECK-NEXT: @llvm.prefetch.p0(ptr %b,
; CHECK-NEXT: ret void
define void @repeats(ptr %a, ptr %b) {
  call void @llvm.prefetch.p0(ptr %a, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %b, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %a, i32 0, i32 3, i32 1)
  call void @llvm.prefetch.p0(ptr %a, i32 0, i32 3, i32 1)
  ret void
}

; Must not: the earlier prefetch is in another basic block, which may not have run.
; CHECK-LABEL: @other_block(
; CHECK-COUNT-2: call void @llvm.prefetch.p0(ptr %a,
define void @other_block(ptr %a, i1 %flag) {
  br i1 %flag, label %then, label %exit
then:
  call void @llvm.prefetch.p0(ptr %a, i32 0, i32 3, i32 1)
  br label %exit
exit:
  call void @llvm.prefetch.p0(ptr %a, i32 0, i32 3, i32 1)
  ret void
}

; Must not: other calls with the same pointer stay.
; CHECK-LABEL: @other_calls(
; CHECK-COUNT-2: call void @touch(ptr %a)
define void @other_calls(ptr %a) {
  call void @touch(ptr %a)
  call void @touch(ptr %a)
  ret void
}

declare void @touch(ptr)
