; RUN: %kc nvptx --arch=sm_90 --passes=define-remainders %s | FileCheck %s

; Fires: the divisor may be 0.
; CHECK-LABEL: @wraps(
; CHECK-NEXT: [[QUOTIENT:%.*]] = sdiv i64 %index, %count
; CHECK-NEXT: [[WHOLE:%.*]] = mul i64 [[QUOTIENT]], %count
; CHECK-NEXT: sub i64 %index, [[WHOLE]]
define i64 @wraps(i64 %index, i64 %count) {
  %rest = srem i64 %index, %count
  ret i64 %rest
}

; Must not: it is a constant.
; CHECK-LABEL: @last_digit(
; CHECK-NEXT: urem
; CHECK-NEXT: ret
define i32 @last_digit(i32 %number) {
  %rest = urem i32 %number, 10
  ret i32 %rest
}
