; RUN: %kc nvptx --arch=sm_90 --passes=take-flush-mode,unify-attributes %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,FLUSH
; RUN: sed '/^ *"denormal/s/preserve-sign/ieee/g' %s > keeps.ll
; RUN: %kc nvptx --arch=sm_90 --passes=take-flush-mode,unify-attributes keeps.ll \
; RUN:   | FileCheck %s --check-prefixes=CHECK,KEEP --implicit-check-not=ftz

; Fires: functions that differ in chip and modes end up alike, with the mode of the kernels.
; CHECK: define amdgpu_kernel void @kernel() [[ALIKE:#[0-9]+]] {
; CHECK: define void @library() [[ALIKE]] {
define amdgpu_kernel void @kernel() convergent
    "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  ret void
}

define void @library() convergent "target-cpu"="sm_70" "target-features"="+ptx81" "no-builtins"
    "frame-pointer"="all" "denormal-fp-math"="dynamic,dynamic" "denormal-fp-math-f32"="dynamic" {
  ret void
}

; Must not: a declaration has no mode, and other attributes stay.
; CHECK: declare void @declared(){{$}}
; KEEP: attributes [[ALIKE]] = { convergent }
; FLUSH: attributes [[ALIKE]] = { convergent "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
declare void @declared()

; Fires: libdevice learns of the mode from a flag.
; FLUSH: !"nvvm-reflect-ftz", i32 1}
