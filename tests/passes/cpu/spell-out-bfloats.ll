; RUN: %kc cpu --passes=spell-out-bfloats --cpu=generic-8 %s | FileCheck %s
; RUN: %kc cpu --passes=spell-out-bfloats --family=aarch64 --cpu=armv8-a %s | FileCheck %s --check-prefix=ARM

; Fires: bfloats are compared as floats.
; CHECK-LABEL: @compares(
; CHECK: shl <8 x i32>
; CHECK: fcmp olt <8 x float>
define <8 x i1> @compares(<8 x bfloat> %a, <8 x bfloat> %b) {
  %less = fcmp olt <8 x bfloat> %a, %b
  ret <8 x i1> %less
}

; Fires: what the loop has seen stays an integer.
; CHECK-LABEL: @adds(
; CHECK: [[SEEN:%.+]] = phi i32
; CHECK: fadd <2 x float>
; CHECK: cmpxchg ptr %p, i32 [[SEEN]], i32 %{{.*}} release monotonic
; CHECK: bitcast i32 [[SEEN]] to <2 x bfloat>
define <2 x bfloat> @adds(ptr %p, <2 x bfloat> %a) {
  %old = atomicrmw fadd ptr %p, <2 x bfloat> %a release
  ret <2 x bfloat> %old
}

; Must not: these are halves.
; CHECK-LABEL: @halves(
; CHECK-NEXT: atomicrmw fadd
; CHECK-NEXT: fcmp olt half
define i1 @halves(ptr %p, half %a) {
  %old = atomicrmw fadd ptr %p, half %a monotonic
  %less = fcmp olt half %old, %a
  ret i1 %less
}

; Fires on Arm, where a signalling NaN must be made quiet before fminnm.
; ARM-LABEL: @extremes(
; ARM-NOT: fpext
; ARM: call float @llvm.maximumnum.f32(
; ARM-NOT: fpext
; ARM: call float @llvm.minimumnum.f32(
; CHECK-LABEL: @extremes(
; CHECK-NEXT: call bfloat @llvm.maximumnum.bf16(
; CHECK-NEXT: fpext
define float @extremes(bfloat %a, bfloat %b, float %c) {
  %most = call bfloat @llvm.maximumnum.bf16(bfloat %a, bfloat %b)
  %single = fpext bfloat %most to float
  %least = call float @llvm.minimumnum.f32(float %single, float %c)
  ret float %least
}
