; RUN: %kc import --passes=define-constants %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires.
; CHECK-LABEL: @lost(
; CHECK-NEXT: call i64 @"rosehip.refused: a constant has no value
; CHECK: [[WHOLE:%.*]] = call i32 @llvm.fptoui.sat.i32.f32(float %x)
; CHECK-NEXT: trunc i32 [[WHOLE]] to i8
define i8 @lost(ptr %out, float %x) {
  store i32 poison, ptr %out
  %byte = call i8 @llvm.fptoui.sat.i8.f32(float %x)
  ret i8 %byte
}

; Must not: every vector starts so, and the chip has this conversion.
; CHECK-LABEL: @built(
; CHECK-NEXT: %whole = call i64 @llvm.fptosi.sat.i64.f32(float %x)
; CHECK-NEXT: insertelement <2 x i64> poison, i64 %whole
define <2 x i64> @built(float %x) {
  %whole = call i64 @llvm.fptosi.sat.i64.f32(float %x)
  %vector = insertelement <2 x i64> poison, i64 %whole, i32 0
  ret <2 x i64> %vector
}
