; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,batch-divisions %s | FileCheck %s

; Fires: a load moves above a store to another element, and one branch serves all three kinds.
; CHECK-LABEL: @three(
; CHECK: [[Y:%.*]] = load float
; CHECK-NOT: {{br|fdiv|llvm.sqrt}}
; CHECK: @llvm.nvvm.rcp.approx.ftz.f(float %d)
; CHECK-NOT: {{br|fdiv|llvm.sqrt}}
; CHECK: @llvm.nvvm.rcp.approx.ftz.f(float [[Y]])
; CHECK-NOT: {{br|fdiv|llvm.sqrt}}
; CHECK: @llvm.nvvm.rsqrt.approx.ftz.f(float %x)
; CHECK: br i1 {{.*}} label %mend
; CHECK: fdiv float %x, %d
; CHECK: store float
define float @three(ptr %p, float %x, float %d) {
  %quotient = fdiv float %x, %d
  store float %quotient, ptr %p
  %next = getelementptr i8, ptr %p, i64 4
  %y = load float, ptr %next
  %inverse = fdiv float 1.0, %y
  %root = call float @llvm.sqrt.f32(float %x)
  %sum = fadd float %inverse, %root
  ret float %sum
}

; Fires: distinct objects do not overlap.
; CHECK-LABEL: @restricted(
; CHECK: [[Y:%.*]] = load float
; CHECK: label %mend
; CHECK: store float
define float @restricted(ptr noalias %out, ptr noalias %in, float %x, float %d) {
  %first = fdiv float %x, %d
  store float %first, ptr %out
  %y = load float, ptr %in
  %second = fdiv float %y, %d
  %third = fdiv float %d, %y
  %sum = fadd float %second, %third
  ret float %sum
}

; Must not: the load may read what the store wrote, which leaves too few.
; CHECK-LABEL: @overlapping(
; CHECK-NEXT: %first = fdiv
; CHECK-NEXT: store
; CHECK-NEXT: %y = load
; CHECK-NEXT: %second = fdiv
define float @overlapping(ptr %out, ptr %in, float %x, float %d) {
  %first = fdiv float %x, %d
  store float %first, ptr %out
  %y = load float, ptr %in
  %second = fdiv float %y, %d
  %third = fdiv float %d, %y
  %sum = fadd float %second, %third
  ret float %sum
}

; Must not: these depend on each other, lie beyond a barrier, are estimates or are doubles.
; CHECK-LABEL: @apart(
; CHECK-NOT: mend
; CHECK: ret void
define void @apart(float %x, float %y, double %z) {
  %a = fdiv float %x, %y
  %b = fdiv float %a, %y
  %c = fdiv float %b, %y
  %d = fdiv afn float %y, %x
  %e = fdiv afn float 3.0, %x
  %f = fdiv double 3.0, %z
  %g = fdiv double 5.0, %z
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %h = fdiv float 5.0, %x
  %i = fdiv float 7.0, %x
  call void @use(float %c, float %d, float %e, double %f, double %g, float %h, float %i)
  ret void
}

declare void @use(float, float, float, double, double, float, float)
