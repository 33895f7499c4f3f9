; RUN: ROSEHIP_LIBDEVICE=libdevice.bc %kc nvptx --arch=sm_90 --passes=free-math %s | FileCheck %s

; Fires: a sine and cosine at once become two calls that need no memory.
; CHECK-LABEL: @both(
; CHECK-NEXT: [[COSINE:%.*]] = call float @__ocml_cos_f32(float %x)
; CHECK-NEXT: store float [[COSINE]], ptr addrspace(5) %cosine
; CHECK-NEXT: [[SINE:%.*]] = call float @__ocml_sin_f32(float %x)
; CHECK-NEXT: ret float [[SINE]]
define float @both(float %x, ptr addrspace(5) %cosine) {
  %sine = call float @__ocml_sincos_f32(float %x, ptr addrspace(5) %cosine)
  ret float %sine
}

; Fires: libdevice's functions are pure, wherever they are called.
; CHECK-LABEL: @calls(
; CHECK-NEXT: call double @__ocml_exp_f64(double %x){{$}}
; Must not: libdevice lacks this one, and it stores a sign.
; CHECK-NEXT: call double @__ocml_lgamma_r_f64({{.*}}) [[AS_GIVEN:#[0-9]+]]
define void @calls(double %x, ptr addrspace(5) %sign) {
  call double @__ocml_exp_f64(double %x) convergent
  call double @__ocml_lgamma_r_f64(double %x, ptr addrspace(5) %sign) convergent
  ret void
}

; CHECK: declare double @__ocml_exp_f64(double) [[PURE:#[0-9]+]]
; CHECK: declare double @__ocml_lgamma_r_f64({{.*}}) [[AS_GIVEN]]
; CHECK-DAG: attributes [[PURE]] = { nounwind willreturn memory(none) }
; CHECK-DAG: attributes [[AS_GIVEN]] = { convergent }
declare float @__ocml_sincos_f32(float, ptr addrspace(5))
declare double @__ocml_exp_f64(double) convergent
declare double @__ocml_lgamma_r_f64(double, ptr addrspace(5)) convergent
