; RUN: %kc cpu --passes=convert-nans %s | FileCheck %s

; Fires.
; CHECK-LABEL: @from_double(
; CHECK: [[NAN:%.*]] = fcmp uno double %x, %x
; CHECK-NEXT: select i1 [[NAN]], i32 -2147483648, i32
define i32 @from_double(double %x) #0 {
  %whole = call i32 @llvm.fptoui.sat.i32.f64(double %x)
  ret i32 %whole
}

; Must not: this one gives 0.
; CHECK-LABEL: @from_float(
; CHECK-NOT: select
define i32 @from_float(float %x) #0 {
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  ret i32 %whole
}

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
