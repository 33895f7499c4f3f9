; RUN: %kc import --passes=allow-estimates %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires.
; CHECK-LABEL: @fast(
; CHECK-NEXT: fdiv arcp contract afn float
; CHECK-NEXT: call afn float @llvm.sqrt.f32
define float @fast(float %x, float %y) "rosehip-approximate-division" "rosehip-approximate-root" {
  %quotient = fdiv contract float %x, %y
  %root = call float @llvm.sqrt.f32(float %quotient)
  ret float %root
}

; Must not: doubles stay exact, and so does what was not asked for.
; CHECK-LABEL: @exact(
; CHECK-NEXT: fdiv double
; CHECK-NEXT: fptrunc
; CHECK-NEXT: call float @llvm.sqrt.f32
define float @exact(double %x, double %y) "rosehip-approximate-division" {
  %quotient = fdiv double %x, %y
  %narrow = fptrunc double %quotient to float
  %root = call float @llvm.sqrt.f32(float %narrow)
  ret float %root
}
