; RUN: split-file %s parts
; RUN: link() { \
; RUN:   ROSEHIP_LIBDEVICE=$1 %kc nvptx --arch=sm_90 --passes=link-libraries parts/kernel.ll; \
; RUN: }
; RUN: link '' | FileCheck %s --check-prefixes=CHECK,ALONE --implicit-check-not=__nv_ \
; RUN:   --implicit-check-not=__nvptx_sqrt
; RUN: llvm-as parts/libdevice.ll -o libdevice.bc
; RUN: link libdevice.bc | FileCheck %s --check-prefixes=CHECK,TOOLKIT --implicit-check-not=__nv_tan
; RUN: (! link missing.bc) 2>&1 | FileCheck %s --check-prefix=MISSING

; Fires: what the kernel calls of nvptx.bc is linked in, as internal, and nothing else of it.
; CHECK-DAG: define internal {{.*}}float @__nvptx_rcp_f32(
; CHECK-DAG: define internal {{.*}}float @__ocml_native_exp2_f32(

; Must not: without libdevice, the device library's functions keep their names.
; ALONE-DAG: declare float @__ocml_sin_f32(

; Fires: with it, each precision gets its function from there.
; TOOLKIT-DAG: call float @__nv_sinf(float %x)
; TOOLKIT-DAG: call double @__nv_sin(double %y)
; TOOLKIT-DAG: define internal float @__nv_sinf(
; TOOLKIT-DAG: define internal double @__nv_sin(

; Must not: libdevice's hypot overflows early, it has no halves, and the program defines this cos.
; CHECK-DAG: call float @__ocml_hypot_f32(
; CHECK-DAG: call half @__ocml_sin_f16(
; CHECK-DAG: call float @__ocml_cos_f32(

; Must not: a libdevice that was chosen and is not there is not passed over in silence.
; MISSING: error: cannot read missing.bc

;--- kernel.ll
define amdgpu_kernel void @kernel(float %x, double %y, half %z) {
  call float @__nvptx_rcp_f32(float %x)
  call float @__ocml_native_exp2_f32(float %x)
  call float @__ocml_sin_f32(float %x)
  call double @__ocml_sin_f64(double %y)
  call float @__ocml_hypot_f32(float %x, float %x)
  call half @__ocml_sin_f16(half %z)
  call float @__ocml_cos_f32(float %x)
  ret void
}

define float @__ocml_cos_f32(float %x) {
  ret float 1.0
}

declare float @__nvptx_rcp_f32(float)
declare float @__ocml_native_exp2_f32(float)
declare float @__ocml_sin_f32(float)
declare double @__ocml_sin_f64(double)
declare float @__ocml_hypot_f32(float, float)
declare half @__ocml_sin_f16(half)

;--- libdevice.ll
; A stand-in for NVIDIA's library.
define float @__nv_sinf(float %x) {
  ret float %x
}

define double @__nv_sin(double %x) {
  ret double %x
}

define float @__nv_tanf(float %x) {
  ret float %x
}
