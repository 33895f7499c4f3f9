; RUN: %kc nvptx --arch=sm_90 --passes=define-remainders %s | FileCheck %s

; Fires: the divisor may be 0.
; CHECK-LABEL: @wraps(
; CHECK-NEXT: [[IS_ZERO:%.*]] = icmp eq i64 %count, 0
; CHECK-NEXT: [[DIVISOR:%.*]] = select i1 [[IS_ZERO]], i64 -9223372036854775808, i64 %count
; CHECK-NEXT: srem i64 %index, [[DIVISOR]]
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
