; RUN: for kernel in floats doubles; do \
; RUN:   %kc cpu --cpu=x86-64-v3 --kernel=$kernel --passes=isolate,choose-flush-mode,define-arithmetic %s; \
; RUN: done | FileCheck %s

; Fires: a double within an expression does not stand in the way.
; CHECK-LABEL: @floats(
; CHECK-NOT: select
; CHECK: ret void
define amdgpu_kernel void @floats(ptr %out, float %x) #0 {
  %wide = fpext float %x to double
  %half = fmul double %wide, 0.5
  %narrow = fptrunc double %half to float
  store float %narrow, ptr %out
  ret void
}

; Must not: the mode would flush the double too.
; CHECK-LABEL: @doubles(
; CHECK: select
define amdgpu_kernel void @doubles(ptr %out, float %x, double %y) #0 {
  %square = fmul float %x, %x
  store float %square, ptr %out
  %twice = fadd double %y, %y
  store double %twice, ptr %out
  ret void
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
