; RUN: %kc nvptx --arch=sm_90 --kernel=flushes \
; RUN:     --passes=isolate,take-flush-mode,define-arithmetic %s \
; RUN:   | FileCheck %s --check-prefix=TAKEN
; RUN: %kc nvptx --arch=sm_90 --passes=take-flush-mode,define-arithmetic %s \
; RUN:   | FileCheck %s --check-prefix=SPELLED

; Fires: the only kernel asks for the mode, whatever its helper says, so the chip will flush.
; TAKEN-LABEL: @flushes(
; TAKEN-NEXT: fadd float %x, %x

; Must not: with a kernel beside it that keeps denormals, the flushing is spelled out.
; SPELLED-LABEL: @flushes(
; SPELLED: select
; SPELLED: fadd
define amdgpu_kernel void @flushes(float %x) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %sum = fadd float %x, %x
  call void @helper()
  ret void
}

define void @helper() {
  ret void
}

; SPELLED-LABEL: @keeps(
; SPELLED-NEXT: fadd float %x, %x
define amdgpu_kernel void @keeps(float %x) {
  %sum = fadd float %x, %x
  ret void
}
