; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,vectorize-halves %s | FileCheck %s

; Fires: both halves of a word are squared at once.
; CHECK-LABEL: @squares(
; CHECK-NEXT: [[PAIR:%.*]] = bitcast i32 %word to <2 x half>
; CHECK-NEXT: [[SQUARES:%.*]] = fmul <2 x half> [[PAIR]], [[PAIR]]
; CHECK-NEXT: [[RESULT:%.*]] = bitcast <2 x half> [[SQUARES]] to i32
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @squares(i32 %word) {
  %low.bits = trunc i32 %word to i16
  %shifted = lshr i32 %word, 16
  %high.bits = trunc i32 %shifted to i16
  %low = bitcast i16 %low.bits to half
  %high = bitcast i16 %high.bits to half
  %a = fmul half %low, %low
  %b = fmul half %high, %high
  %a.bits = bitcast half %a to i16
  %b.bits = bitcast half %b to i16
  %a.word = zext i16 %a.bits to i32
  %b.word = zext i16 %b.bits to i32
  %b.shifted = shl i32 %b.word, 16
  %result = or i32 %b.shifted, %a.word
  ret i32 %result
}

; Must not: with another shift the two overlap.
; CHECK-LABEL: @overlapping(
; CHECK-NOT: insertelement
; CHECK: or i32
define i32 @overlapping(half %a, half %b) {
  %a.bits = bitcast half %a to i16
  %b.bits = bitcast half %b to i16
  %a.word = zext i16 %a.bits to i32
  %b.word = zext i16 %b.bits to i32
  %b.shifted = shl i32 %b.word, 8
  %result = or i32 %b.shifted, %a.word
  ret i32 %result
}
