; RUN: %kc cpu --family=aarch64 --cpu=armv8-a --passes=widen-masks %s | FileCheck %s

; Fires: whether any lane is active shows in the sums of the mask's halves.
; CHECK-LABEL: @any(
; CHECK: add <4 x i32>
; CHECK: [[SUMMARY:%.+]] = bitcast <4 x i16> %{{.*}} to i64
; CHECK-NEXT: icmp ne i64 [[SUMMARY]], 0
define i1 @any(<8 x i1> %a, <8 x i1> %b) {
  %m = or <8 x i1> %a, %b
  %bits = bitcast <8 x i1> %m to i8
  %any = icmp ne i8 %bits, 0
  ret i1 %any
}

; Must not: those sums cannot tell whether all are, so that takes a byte for each lane. Any other
; use gets bits.
; CHECK-LABEL: @all(
; CHECK: [[BYTES:%.+]] = bitcast <8 x i8> %{{.*}} to i64
; CHECK-NEXT: icmp eq i64 [[BYTES]], -1
; CHECK: and <8 x i16> %{{.*}}, <i16 1, i16 2, i16 4, i16 8, i16 16, i16 32, i16 64, i16 128>
; CHECK-NEXT: @llvm.vector.reduce.add
define i1 @all(<8 x i1> %a, <8 x i1> %b, ptr %p) {
  %m = and <8 x i1> %a, %b
  %bits = bitcast <8 x i1> %m to i8
  %all = icmp eq i8 %bits, -1
  store i8 %bits, ptr %p
  ret i1 %all
}

; Fires: a select is logic on frozen values, and a count needs no test.
; CHECK-LABEL: @uses(
; CHECK-NOT: icmp
; CHECK: freeze <8 x double> %x
; CHECK: or <8 x i64>
; CHECK-NOT: icmp
; CHECK: and <8 x i32> %{{.*}}, splat (i32 1)
define <8 x i32> @uses(<8 x i1> %a, <8 x i1> %b, <8 x double> %x, <8 x double> %y, ptr %p) {
  %m = xor <8 x i1> %a, %b
  %chosen = select <8 x i1> %m, <8 x double> %x, <8 x double> %y
  store <8 x double> %chosen, ptr %p
  %ones = zext <8 x i1> %m to <8 x i32>
  ret <8 x i32> %ones
}
