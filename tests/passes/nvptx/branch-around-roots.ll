; RUN: %kc nvptx --arch=sm_90 --passes=branch-around-roots %s | FileCheck %s

; Fires: each root goes to its own side, with what follows from it.
; CHECK-LABEL: @either(
; CHECK: br i1 {{%.*}}, label %then, label %else
; CHECK: then:
; CHECK-NEXT: [[FIRST:%.*]] = call float @llvm.nvvm.sqrt.rn.f(float %x)
; CHECK-NEXT: [[SUM:%.*]] = fadd float [[FIRST]], %y
; CHECK: else:
; CHECK-NEXT: [[SECOND:%.*]] = call double @llvm.nvvm.sqrt.rn.d(double %z)
; CHECK-NEXT: [[SHORT:%.*]] = fptrunc double [[SECOND]] to float
; CHECK: phi float [ [[SUM]], %then ], [ [[SHORT]], %else ]
define float @either(i1 %which, float %x, float %y, double %z) {
  %first = call float @llvm.sqrt.f32(float %x)
  %sum = fadd float %first, %y
  %second = call double @llvm.sqrt.f64(double %z)
  %short = fptrunc double %second to float
  %result = select i1 %which, float %sum, float %short
  ret float %result
}

; Must not: one root is an estimate, and the other is needed anyway.
; CHECK-LABEL: @no_gain(
; CHECK-NOT: br
; CHECK: select
define float @no_gain(i1 %which, float %x, float %y) {
  %estimate = call afn float @llvm.sqrt.f32(float %x)
  %needed = call float @llvm.sqrt.f32(float %y)
  %chosen = select i1 %which, float %estimate, float %needed
  %result = fadd float %chosen, %needed
  ret float %result
}
