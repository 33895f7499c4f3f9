; RUN: %kc cpu --cpu=generic-8 --passes=define-arithmetic %s \
; RUN:   | FileCheck %s --implicit-check-not=denormal-fp-math-f32

; Fires: the chip takes only the low bits of a shift's count.
; CHECK-LABEL: @shifts(
; CHECK-NEXT: [[COUNT:%.*]] = and i32 %n, 31
; CHECK-NEXT: shl i32 1, [[COUNT]]
; CHECK-NEXT: [[COUNT:%.*]] = and i64 %long, 63
; CHECK-NEXT: lshr i64 -1, [[COUNT]]
; CHECK-NEXT: [[COUNT:%.*]] = and <2 x i16> %pair, splat (i16 15)
; CHECK-NEXT: ashr <2 x i16> %pair, [[COUNT]]
define void @shifts(i32 %n, i64 %long, <2 x i16> %pair) {
  %left = shl i32 1, %n
  %right = lshr i64 -1, %long
  %signed = ashr <2 x i16> %pair, %pair
  ret void
}

; Must not: a constant count needs no mask, and no mask wraps a count at 24.
; CHECK-LABEL: @other_shifts(
; CHECK-NEXT: shl i32 %x, 3
; CHECK-NEXT: shl i24 1, %n
define void @other_shifts(i32 %x, i24 %n) {
  %constant = shl i32 %x, 3
  %odd = shl i24 1, %n
  ret void
}

; Fires: a conversion saturates, with its own sign, and one word at a time.
; CHECK-LABEL: @converts(
; CHECK-NEXT: call i32 @llvm.fptosi.sat.i32.f32(float %x)
; CHECK-COUNT-2: call i32 @llvm.fptoui.sat.i32.f64(
; CHECK: [[RESULT:%.*]] = or i64
; CHECK-NEXT: ret i64 [[RESULT]]
define i64 @converts(float %x, double %y) {
  %signed = fptosi float %x to i32
  %unsigned = fptoui double %y to i64
  ret i64 %unsigned
}

; Fires: a narrow result is the low bits of a signed one that saturates at 32.
; CHECK-LABEL: @converts_to_bytes(
; CHECK-NEXT: [[WIDE:%.*]] = call <2 x i32> @llvm.fptosi.sat.v2i32.v2f32(<2 x float> %x)
; CHECK-NEXT: [[RESULT:%.*]] = trunc <2 x i32> [[WIDE]] to <2 x i8>
; CHECK-NEXT: ret <2 x i8> [[RESULT]]
define <2 x i8> @converts_to_bytes(<2 x float> %x) {
  %bytes = fptoui <2 x float> %x to <2 x i8>
  ret <2 x i8> %bytes
}

; Fires: under the flush mode, operands and result below the least normal become a signed zero.
; CHECK-LABEL: @flushes_sum(
; CHECK-NEXT: [[SIZE:%.*]] = call float @llvm.fabs.f32(float %a)
; CHECK-NEXT: [[TINY:%.*]] = fcmp olt float [[SIZE]], 0x3810000000000000
; CHECK-NEXT: [[ZERO:%.*]] = call float @llvm.copysign.f32(float 0.0{{.*}}, float %a)
; CHECK-NEXT: [[A:%.*]] = select i1 [[TINY]], float [[ZERO]], float %a
; CHECK: [[B:%.*]] = select {{.*}}, float %b
; CHECK-NEXT: [[SUM:%.*]] = fadd float [[A]], [[B]]
; CHECK: [[RESULT:%.*]] = select {{.*}}, float [[SUM]]
; CHECK-NEXT: ret float [[RESULT]]
define float @flushes_sum(float %a, float %b) #0 {
  %sum = fadd float %a, %b
  ret float %sum
}

; Fires: comparisons, conversions and library functions flush the floats on either side.
; CHECK-LABEL: @flushes_others(
; CHECK: [[A:%.*]] = select {{.*}}, float %a
; CHECK: fcmp oeq float [[A]],
; CHECK: [[A:%.*]] = select {{.*}}, float %a
; CHECK-NEXT: %wide = fpext float [[A]] to double
; CHECK-NEXT: [[NARROW:%.*]] = fptrunc double %wide to float
; CHECK: select {{.*}}, float [[NARROW]]
; CHECK: [[ROOT:%.*]] = call float @llvm.sqrt.f32(
; CHECK: [[RESULT:%.*]] = select {{.*}}, float [[ROOT]]
; CHECK-NEXT: ret float [[RESULT]]
define float @flushes_others(float %a) #0 {
  %zero = fcmp oeq float %a, 0.0
  %wide = fpext float %a to double
  %narrow = fptrunc double %wide to float
  %root = call float @llvm.sqrt.f32(float %narrow)
  ret float %root
}

; Must not: flushing a product would keep it from fusing with its sum.
; CHECK-LABEL: @may_fuse(
; CHECK: %product = fmul contract float
; CHECK: fadd contract float %product,
define float @may_fuse(float %a, float %b) #0 {
  %product = fmul contract float %a, %a
  %sum = fadd contract float %product, %b
  ret float %sum
}

; Fires: a product that may not contract is rounded, and so flushed.
; CHECK-LABEL: @may_not_fuse(
; CHECK: [[PRODUCT:%.*]] = fmul float
; CHECK: select {{.*}}, float [[PRODUCT]]
; CHECK: fadd float
define float @may_not_fuse(float %a, float %b) #0 {
  %product = fmul float %a, %a
  %sum = fadd float %product, %b
  ret float %sum
}

; Fires: a product with a second use is rounded for that one.
; CHECK-LABEL: @uses_product_twice(
; CHECK: [[PRODUCT:%.*]] = fmul contract float
; CHECK: [[FLUSHED:%.*]] = select {{.*}}, float [[PRODUCT]]
; CHECK: store float [[FLUSHED]]
define float @uses_product_twice(float %a, ptr %out) #0 {
  %product = fmul contract float %a, %a
  store float %product, ptr %out
  %sum = fadd contract float %product, %a
  ret float %sum
}

; Fires: a sum that forbids contraction gets a product that is rounded and flushed.
; CHECK-LABEL: @cannot_fuse(
; CHECK: [[PRODUCT:%.*]] = fmul contract float
; CHECK-NEXT: call float @llvm.fabs.f32(float [[PRODUCT]])
define float @cannot_fuse(float %a, float %b) #0 {
  %product = fmul contract float %a, %a
  %sum = fadd float %product, %b
  ret float %sum
}

; Must not: signs, moves between lanes, the program's own functions and doubles keep denormals.
; CHECK-LABEL: @only_moves(
; CHECK-NOT: select
; CHECK: ret float %called
define float @only_moves(float %a, double %wide) #0 {
  %negated = fneg float %a
  %size = call float @llvm.fabs.f32(float %negated)
  %signed = call float @llvm.copysign.f32(float %size, float %a)
  %moved = call float @llvm.amdgcn.readfirstlane.f32(float %signed)
  %called = call float @keeps_denormals(float %moved)
  %sum = fadd double %wide, %wide
  ret float %called
}

; Must not: this function does not ask for the flush mode.
; CHECK-LABEL: define float @keeps_denormals(
; CHECK-NEXT: %sum = fadd float %a, %a
; CHECK-NEXT: ret float %sum
define float @keeps_denormals(float %a) "denormal-fp-math-f32"="ieee,ieee" {
  %sum = fadd float %a, %a
  ret float %sum
}

attributes #0 = { "denormal-fp-math-f32"="preserve-sign,preserve-sign" }
