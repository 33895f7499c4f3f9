; RUN: %kc nvptx --arch=sm_90 --passes=lower-conversions %s > lowered.ll
; RUN: FileCheck %s < lowered.ll
; RUN: opt -S -passes=inline,instsimplify lowered.ll | FileCheck %s --check-prefix=VALUES

; Must not: from float to 32 bits, PTX's own conversion needs no test for NaN.
; CHECK-LABEL: @float_to_word(
; CHECK-NEXT: call i32 @llvm.nvvm.f2i.rz(float %x)
; CHECK-NEXT: [[RESULT:%.*]] = call i32 @llvm.nvvm.f2ui.rz(float %x)
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @float_to_word(float %x) {
  %signed = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  %unsigned = call i32 @llvm.fptoui.sat.i32.f32(float %x)
  ret i32 %unsigned
}

; Fires: with 64 bits on either side, NaN is made 0.
; CHECK-LABEL: @wider(
; CHECK-NEXT: [[LONG:%.*]] = call i64 @llvm.nvvm.f2ull.rz(float %x)
; CHECK-NEXT: [[IS_NUMBER:%.*]] = fcmp ord float %x, %x
; CHECK-NEXT: select i1 [[IS_NUMBER]], i64 [[LONG]], i64 0
; CHECK-NEXT: [[WORD:%.*]] = call i32 @llvm.nvvm.d2i.rz(double %y)
; CHECK-NEXT: [[IS_NUMBER:%.*]] = fcmp ord double %y, %y
; CHECK-NEXT: [[RESULT:%.*]] = select i1 [[IS_NUMBER]], i32 [[WORD]], i32 0
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @wider(float %x, double %y) {
  %long = call i64 @llvm.fptoui.sat.i64.f32(float %x)
  %word = call i32 @llvm.fptosi.sat.i32.f64(double %y)
  ret i32 %word
}

; Must not: PTX has nothing for these, and LLVM spells them out.
; CHECK-LABEL: @left_to_llvm(
; CHECK-NEXT: @llvm.fptosi.sat.i32.f16(
; CHECK-NEXT: @llvm.fptosi.sat.i16.f32(
; CHECK-NEXT: @llvm.fptosi.sat.v2i32.v2f32(
define void @left_to_llvm(half %h, float %x, <2 x float> %pair) {
  call i32 @llvm.fptosi.sat.i32.f16(half %h)
  call i16 @llvm.fptosi.sat.i16.f32(float %x)
  call <2 x i32> @llvm.fptosi.sat.v2i32.v2f32(<2 x float> %pair)
  ret void
}

; Fires: 128 bits take the plain conversion, and tests for its limits.
; CHECK-LABEL: @to_128_bits(
; CHECK-NOT: .sat
; CHECK: fptosi double {{.*}} to i128
; CHECK: fptoui double {{.*}} to i128
define void @to_128_bits(float %x) alwaysinline {
  %signed = call i128 @llvm.fptosi.sat.i128.f32(float %x)
  %unsigned = call i128 @llvm.fptoui.sat.i128.f32(float %x)
  call void @use(i128 %signed, i128 %unsigned)
  ret void
}

; Fires: 2^127 is too large only with a sign, and negative numbers too small only without.
; VALUES-LABEL: @limits(
; VALUES-NEXT: @use(i128 2, i128 2)
; VALUES-NEXT: @use(i128 -2, i128 0)
; VALUES-NEXT: @use(i128 [[MOST:170141183460469231731687303715884105727]],
; VALUES-SAME: i128 [[TOP_BIT:-170141183460469231731687303715884105728]])
; VALUES-NEXT: @use(i128 [[MOST]], i128 -1)
; VALUES-NEXT: @use(i128 [[TOP_BIT]], i128 0)
; VALUES-NEXT: @use(i128 0, i128 0)
define void @limits() {
  call void @to_128_bits(float 2.5)
  call void @to_128_bits(float -2.5)
  call void @to_128_bits(float 0x47E0000000000000) ; 2^127
  call void @to_128_bits(float 0x7FF0000000000000) ; infinity
  call void @to_128_bits(float 0xFFF0000000000000) ; -infinity
  call void @to_128_bits(float 0x7FF8000000000000) ; NaN
  ret void
}

declare void @use(i128, i128)
