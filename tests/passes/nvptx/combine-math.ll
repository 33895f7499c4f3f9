; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,combine-math %s | FileCheck %s

; Fires: a cosine and a sine of one angle share a call.
; CHECK-LABEL: @turn(
; CHECK: call void @__nv_sincosf(float %x, ptr %sine, ptr %cosine)
; CHECK-NEXT: [[SINE:%.*]] = load float, ptr %sine
; CHECK-NEXT: [[COSINE:%.*]] = load float, ptr %cosine
; Must not: this angle is another.
; CHECK-NEXT: %other = call float @__ocml_sin_f32(float %y)
; CHECK-NEXT: @use(float [[COSINE]], float [[SINE]], float %other)
define void @turn(float %x, float %y) {
  %c = call float @__ocml_cos_f32(float %x)
  %other = call float @__ocml_sin_f32(float %y)
  %s = call float @__ocml_sin_f32(float %x)
  call void @use(float %c, float %s, float %other)
  ret void
}

; Fires: a square, and a root that is right for -0 and -infinity.
; CHECK-LABEL: @powers(
; CHECK-NEXT: [[SQUARE:%.*]] = fmul float %x, %x
; CHECK-NEXT: [[ROOT:%.*]] = call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: [[LOWEST:%.*]] = fcmp oeq float %x, 0xFFF0000000000000
; CHECK-NEXT: [[SIGNED:%.*]] = select i1 [[LOWEST]], float %x, float [[ROOT]]
; CHECK-NEXT: [[SIZE:%.*]] = call float @llvm.fabs.f32(float [[SIGNED]])
; Must not: two products would round twice.
; CHECK-NEXT: %cube = call float @__ocml_pow_f32(
; CHECK-NEXT: @use(float [[SQUARE]], float [[SIZE]], float %cube)
define void @powers(float %x) {
  %square = call float @__ocml_pow_f32(float %x, float 2.0)
  %root = call float @__ocml_pow_f32(float %x, float 0.5)
  %cube = call float @__ocml_pow_f32(float %x, float 3.0)
  call void @use(float %square, float %root, float %cube)
  ret void
}

; Fires: where the program allows it, the exponent changes its sign and the division goes.
; CHECK-LABEL: @weights(
; CHECK-NEXT: [[NEGATED:%.*]] = fneg float %y
; CHECK-NEXT: %power = call float @__ocml_pow_f32(float %x, float [[NEGATED]])
; CHECK-NEXT: fmul reassoc arcp float %z, %power
; Must not: here it does not, and there the power is needed as it is.
; CHECK-NEXT: %exact = call float @__ocml_pow_f32(float %z, float %y)
; CHECK-NEXT: fdiv float %z, %exact
; CHECK-NEXT: %shared = call float @__ocml_pow_f32(float %y, float %y)
; CHECK-NEXT: fdiv fast float %shared, %shared
define void @weights(float %x, float %y, float %z) {
  %power = call float @__ocml_pow_f32(float %x, float %y)
  %a = fdiv reassoc arcp float %z, %power
  %exact = call float @__ocml_pow_f32(float %z, float %y)
  %b = fdiv float %z, %exact
  %shared = call float @__ocml_pow_f32(float %y, float %y)
  %c = fdiv fast float %shared, %shared
  call void @use(float %a, float %b, float %c)
  ret void
}

; Fires: a sum becomes a bfloat16 in one instruction.
; CHECK-LABEL: @rounds(
; CHECK: fptrunc float %sum to bfloat
; Must not: a given NaN keeps its bits.
; CHECK: call i32 @__rosehip_bfloat16_nearest(float %x)
define i32 @rounds(float %x) {
  %sum = fadd float %x, %x
  %a = call i32 @__rosehip_bfloat16_nearest(float %sum)
  %b = call i32 @__rosehip_bfloat16_nearest(float %x)
  %both = xor i32 %a, %b
  ret i32 %both
}

declare float @__ocml_sin_f32(float) nounwind willreturn memory(none)
declare float @__ocml_cos_f32(float) nounwind willreturn memory(none)
declare float @__ocml_pow_f32(float, float) nounwind willreturn memory(none)
declare i32 @__rosehip_bfloat16_nearest(float) nounwind willreturn memory(none)
declare void @use(float, float, float)
