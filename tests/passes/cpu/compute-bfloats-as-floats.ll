; RUN: %kc cpu --cpu=generic-8 --passes=compute-bfloats-as-floats %s | FileCheck %s

; Fires: each operation is done in floats, and rounded before the next.
; CHECK-LABEL: @computes(
; CHECK-NEXT: [[A:%.*]] = fpext bfloat %a to float
; CHECK-NEXT: [[B:%.*]] = fpext bfloat %b to float
; CHECK-NEXT: [[WIDE:%.*]] = fsub float [[A]], [[B]]
; CHECK-NEXT: [[DIFFERENCE:%.*]] = fptrunc float [[WIDE]] to bfloat
; CHECK-NEXT: fpext bfloat [[DIFFERENCE]] to float
; CHECK: [[WIDE:%.*]] = fdiv float
; CHECK-NEXT: [[RESULT:%.*]] = fptrunc float [[WIDE]] to bfloat
; CHECK-NEXT: ret bfloat [[RESULT]]
define bfloat @computes(bfloat %a, bfloat %b) {
  %difference = fsub bfloat %a, %b
  %quotient = fdiv bfloat %difference, %b
  ret bfloat %quotient
}

; Fires: both kinds of multiply-add become one of floats, also in a vector.
; CHECK-LABEL: @fuses(
; CHECK-NEXT: [[A:%.*]] = fpext bfloat %a to float
; CHECK-NEXT: [[B:%.*]] = fpext bfloat %b to float
; CHECK-NEXT: [[C:%.*]] = fpext bfloat %c to float
; CHECK-NEXT: call float @llvm.fma.f32(float [[A]], float [[B]], float [[C]])
; CHECK: [[WIDE:%.*]] = call <2 x float> @llvm.fma.v2f32(
; CHECK-NEXT: fptrunc <2 x float> [[WIDE]] to <2 x bfloat>
define void @fuses(bfloat %a, bfloat %b, bfloat %c, <2 x bfloat> %v) {
  call bfloat @llvm.fma.bf16(bfloat %a, bfloat %b, bfloat %c)
  call <2 x bfloat> @llvm.fmuladd.v2bf16(<2 x bfloat> %v, <2 x bfloat> %v, <2 x bfloat> %v)
  ret void
}

; Fires: an integer is converted by way of float, with its own sign.
; CHECK-LABEL: @converts(
; CHECK-NEXT: [[SIGNED:%.*]] = sitofp i16 %n to float
; CHECK-NEXT: fptrunc float [[SIGNED]] to bfloat
; CHECK-NEXT: [[UNSIGNED:%.*]] = uitofp i16 %n to float
; CHECK-NEXT: fptrunc float [[UNSIGNED]] to bfloat
define void @converts(i16 %n) {
  %signed = sitofp i16 %n to bfloat
  %unsigned = uitofp i16 %n to bfloat
  ret void
}

; Must not: these round nothing, or round to a half.
; CHECK-LABEL: @others(
; CHECK-NEXT: fneg bfloat %a
; CHECK-NEXT: fcmp olt bfloat
; CHECK-NEXT: select i1 %less, bfloat
; CHECK-NEXT: fadd half
define void @others(bfloat %a, half %h) {
  %negated = fneg bfloat %a
  %less = fcmp olt bfloat %a, %negated
  %least = select i1 %less, bfloat %a, bfloat %negated
  %sum = fadd half %h, %h
  ret void
}
