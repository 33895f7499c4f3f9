; RUN: %kc nvptx --arch=sm_90 --passes=keep-nan-bits %s | FileCheck %s

; Fires: the bits are stored, or read.
; CHECK-LABEL: @shown(
; CHECK: [[FLIPPED:%.*]] = xor i32 {{.*}}, -2147483648
; CHECK-NEXT: store i32 [[FLIPPED]]
; CHECK: [[CLEARED:%.*]] = and <2 x i16> {{.*}}, splat (i16 32767)
; CHECK-NEXT: ret <2 x i16> [[CLEARED]]
define <2 x i16> @shown(ptr %out, float %x, <2 x half> %pair) {
  %negated = fneg float %x
  store float %negated, ptr %out
  %sizes = call <2 x half> @llvm.fabs(<2 x half> %pair)
  %bits = bitcast <2 x half> %sizes to <2 x i16>
  ret <2 x i16> %bits
}

; Must not: the addition takes the sign for nothing.
; CHECK-LABEL: @computed(
; CHECK-NEXT: fneg
; CHECK-NEXT: fadd
; CHECK-NEXT: store float
define void @computed(ptr %out, float %x, float %y) {
  %negated = fneg float %x
  %sum = fadd float %negated, %y
  store float %sum, ptr %out
  ret void
}
