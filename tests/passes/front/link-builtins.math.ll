; RUN: %kc cpu --cpu=generic-8 --passes=link-builtins %s > linked.ll
; RUN: FileCheck %s < linked.ll
; RUN: FileCheck %s --check-prefix=LINKED --implicit-check-not='declare {{.*}}@__ocml' \
; RUN:   --implicit-check-not=never_called < linked.ll
; RUN: ROSEHIP_LIBDEVICE= %kc nvptx --arch=sm_90 --passes=link-builtins %s \
; RUN:   | FileCheck %s --check-prefix=NVIDIA

; Fires: an intrinsic becomes the library's function of its precision, which is linked in.
; CHECK-LABEL: @by_precision(
; CHECK-NEXT: call float @__ocml_exp2_f32.lib(float %x)
; CHECK-NEXT: [[RESULT:%.*]] = call double @__ocml_log_f64.lib(double %y)
; CHECK-NEXT: ret double [[RESULT]]
; LINKED-DAG: define internal {{.*}}float @__ocml_exp2_f32.lib(
; LINKED-DAG: define internal {{.*}}double @__ocml_log_f64.lib(
define double @by_precision(float %x, double %y) {
  %power = call float @llvm.exp2.f32(float %x)
  %logarithm = call double @llvm.log.f64(double %y)
  ret double %logarithm
}

; Fires: a vector goes element by element, and a half by way of float.
; CHECK-LABEL: @pair_of_halves(
; CHECK-NEXT: [[LOW:%.*]] = extractelement <2 x half> %x, i32 0
; CHECK-NEXT: [[WIDE:%.*]] = fpext half [[LOW]] to float
; CHECK-NEXT: [[POWER:%.*]] = call float @__ocml_exp2_f32.lib(float [[WIDE]])
; CHECK-NEXT: [[NARROW:%.*]] = fptrunc float [[POWER]] to half
; CHECK-NEXT: [[PART:%.*]] = insertelement <2 x half> poison, half [[NARROW]], i32 0
; CHECK-NEXT: extractelement <2 x half> %x, i32 1
; CHECK: [[RESULT:%.*]] = insertelement <2 x half> [[PART]], half {{.*}}, i32 1
; CHECK-NEXT: ret <2 x half> [[RESULT]]
define <2 x half> @pair_of_halves(<2 x half> %x) {
  %powers = call <2 x half> @llvm.exp2.v2f16(<2 x half> %x)
  ret <2 x half> %powers
}

; Fires: each of two results has its own function.
; CHECK-LABEL: @two_results(
; CHECK-NEXT: [[FRACTION:%.*]] = call float @__ocml_frexp_mant_f32.lib(float %x)
; CHECK-NEXT: [[PART:%.*]] = insertvalue {{.*}} poison, float [[FRACTION]], 0
; CHECK-NEXT: [[EXPONENT:%.*]] = call i32 @__ocml_frexp_exp_f32.lib(float %x)
; CHECK-NEXT: insertvalue {{.*}} [[PART]], i32 [[EXPONENT]], 1
define { float, i32 } @two_results(float %x) {
  %parts = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  ret { float, i32 } %parts
}

; Fires: integer operands and results are converted with their signs.
; CHECK-LABEL: @with_integers(
; CHECK-NEXT: [[N:%.*]] = sext i16 %n to i32
; CHECK-NEXT: [[SCALED:%.*]] = call float @__ocml_ldexp_f32.lib(float %x, i32 [[N]])
; CHECK-NEXT: [[ROUNDED:%.*]] = call float @__ocml_round_f32.lib(float [[SCALED]])
; CHECK-NEXT: fptosi float [[ROUNDED]] to i64
define i64 @with_integers(float %x, i16 %n) {
  %scaled = call float @llvm.ldexp.f32.i16(float %x, i16 %n)
  %rounded = call i64 @llvm.lround.i64.f32(float %scaled)
  ret i64 %rounded
}

; Fires: frem is fmod.
; CHECK-LABEL: @remainder(
; CHECK-NEXT: [[RESULT:%.*]] = call float @__ocml_fmod_f32.lib(float %x, float %y)
; CHECK-NEXT: ret float [[RESULT]]
define float @remainder(float %x, float %y) {
  %rest = frem float %x, %y
  ret float %rest
}

; Fires: afn chooses the native function, which NVIDIA's own library supplies later.
; CHECK-LABEL: @approximates(
; CHECK-NEXT: call float @__ocml_native_exp2_f32.lib(float %x)
; CHECK-NEXT: call float @__ocml_native_pow_f32.lib(float %x, float %y)
; NVIDIA-LABEL: @approximates(
; NVIDIA-NEXT: call float @__ocml_native_exp2_f32(float %x)
; NVIDIA: declare {{.*}}float @__ocml_native_exp2_f32(
define void @approximates(float %x, float %y) {
  call afn float @llvm.exp2.f32(float %x)
  call afn float @__ocml_pow_f32(float %x, float %y)
  ret void
}

; Must not: there is no approximation without afn, of a double, or where the library has none.
; CHECK-LABEL: @stays_exact(
; CHECK-NEXT: call nnan float @__ocml_pow_f32.lib(float %x, float %x)
; CHECK-NEXT: call double @__ocml_log_f64.lib(double %y)
; CHECK-NEXT: call float @__ocml_fmod_f32.lib(float %x, float %x)
define void @stays_exact(float %x, double %y) {
  call nnan float @__ocml_pow_f32(float %x, float %x)
  call afn double @llvm.log.f64(double %y)
  %rest = frem afn float %x, %x
  ret void
}

; Must not: every target has these.
; CHECK-LABEL: @left_to_llvm(
; CHECK-NEXT: call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: call float @llvm.fma.f32(
; CHECK-NEXT: call i1 @llvm.expect.i1(
define void @left_to_llvm(float %x, i1 %likely) {
  call float @llvm.sqrt.f32(float %x)
  call float @llvm.fma.f32(float %x, float %x, float %x)
  call i1 @llvm.expect.i1(i1 %likely, i1 true)
  ret void
}

declare float @__ocml_pow_f32(float, float)

; Fires: a declaration that nothing uses is dropped, not reported.
declare void @never_called()
