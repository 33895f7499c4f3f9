; RUN: split-file %s parts
; RUN: %kc cpu --passes=define-bfloat-rounding --cpu=generic-8 parts/bfloats.ll | FileCheck %s
; RUN: %kc cpu --passes=define-bfloat-rounding --cpu=generic-8 parts/halves.ll | FileCheck %s --check-prefix=HALVES

;--- bfloats.ll
; Fires: bfloat arithmetic needs the routine, which rounds ties to even and keeps a NaN one.
; CHECK-LABEL: @sum(
; CHECK: define hidden half @__truncsfbf2(float %0)
; CHECK: [[BITS:%.+]] = bitcast float %0 to i32
; CHECK: [[HIGH:%.+]] = lshr i32 [[BITS]], 16
; CHECK: [[ODD:%.+]] = and i32 [[HIGH]], 1
; CHECK: [[TIE:%.+]] = add i32 [[BITS]], [[ODD]]
; CHECK: [[ROUNDED:%.+]] = add i32 [[TIE]], 32767
; CHECK-DAG: [[QUIET:%.+]] = or i32 [[BITS]], 4194304
; CHECK-DAG: [[NAN:%.+]] = fcmp uno float %0, %0
; CHECK: [[EITHER:%.+]] = select i1 [[NAN]], i32 [[QUIET]], i32 [[ROUNDED]]
; CHECK: lshr i32 [[EITHER]], 16
define <8 x bfloat> @sum(<8 x bfloat> %a, <8 x bfloat> %b) {
  %sum = fadd <8 x bfloat> %a, %b
  ret <8 x bfloat> %sum
}

;--- halves.ll
; Must not: nothing here is a bfloat.
; HALVES-NOT: __truncsfbf2
define half @sum_of_halves(half %a, half %b) {
  %sum = fadd half %a, %b
  ret half %sum
}
