; RUN: %kc cpu --cpu=x86-64-v3 --passes=find-packed-idioms %s | FileCheck %s

; Fires: four products of bytes, however each is taken from its word, among other terms.
; CHECK-LABEL: @dot(
; CHECK-NEXT: [[B:%.*]] = bitcast <4 x i8> %b to i32
; CHECK-NEXT: [[DOT:%.*]] = call i32 @__devlib_dot_mixed(i32 %a, i32 [[B]])
; CHECK-NEXT: [[SUM:%.*]] = add i32 %start, [[DOT]]
; CHECK-NEXT: ret i32 [[SUM]]
define i32 @dot(i32 %a, <4 x i8> %b, i32 %start) {
  %a0 = and i32 %a, 255
  %a.8 = lshr i32 %a, 8
  %a1 = and i32 %a.8, 255
  %a.16 = lshr i32 %a, 16
  %a.byte = trunc i32 %a.16 to i8
  %a2 = zext i8 %a.byte to i32
  %a3 = lshr i32 %a, 24
  %word = bitcast <4 x i8> %b to i32
  %b.24 = shl i32 %word, 24
  %b0 = ashr i32 %b.24, 24
  %b.second = extractelement <4 x i8> %b, i32 1
  %b1 = sext i8 %b.second to i32
  %b.third = extractelement <4 x i8> %b, i32 2
  %b2 = sext i8 %b.third to i32
  %b3 = ashr i32 %word, 24
  %p0 = mul i32 %a0, %b0
  %p1 = mul i32 %b1, %a1
  %p2 = mul i32 %a2, %b2
  %p3 = mul i32 %a3, %b3
  %s0 = add i32 %start, %p0
  %s1 = add i32 %s0, %p1
  %s2 = add i32 %s1, %p2
  %s3 = add i32 %s2, %p3
  ret i32 %s3
}

; Must not: two of the four bytes are missing.
; CHECK-LABEL: @two_products(
; CHECK-NOT: call
; CHECK: ret i32 %sum
define i32 @two_products(i32 %a) {
  %low = and i32 %a, 255
  %high = lshr i32 %a, 24
  %p0 = mul i32 %low, %low
  %p3 = mul i32 %high, %high
  %sum = add i32 %p0, %p3
  ret i32 %sum
}

; Fires: both halves of the result come from those of a word in the same way.
; CHECK-LABEL: @shorts(
; CHECK-NEXT: [[A:%.*]] = bitcast i32 %a to <2 x i16>
; CHECK-NEXT: call <2 x i16> @llvm.usub.sat.v2i16(<2 x i16> [[A]], <2 x i16> <i16 1, i16 2>)
define i32 @shorts(i32 %a) {
  %a0 = trunc i32 %a to i16
  %a.16 = lshr i32 %a, 16
  %a1 = trunc i32 %a.16 to i16
  %r0 = call i16 @llvm.usub.sat.i16(i16 %a0, i16 1)
  %r1 = call i16 @llvm.usub.sat.i16(i16 %a1, i16 2)
  %low = zext i16 %r0 to i32
  %wide = zext i16 %r1 to i32
  %high = shl i32 %wide, 16
  %word = or i32 %high, %low
  ret i32 %word
}

; Must not: the elements change places, or are not treated alike.
; CHECK-LABEL: @unlike(
; CHECK-NOT: = {{add|sub}} <2 x i16>
; CHECK: ret void
define void @unlike(<2 x i16> %a, ptr %out) {
  %a0 = extractelement <2 x i16> %a, i32 0
  %a1 = extractelement <2 x i16> %a, i32 1
  %r0 = add i16 %a0, 1
  %r1 = add i16 %a1, 1
  %other = sub i16 %a1, 1
  %swapping = insertelement <2 x i16> poison, i16 %r1, i32 0
  %swapped = insertelement <2 x i16> %swapping, i16 %r0, i32 1
  store <2 x i16> %swapped, ptr %out
  %mixing = insertelement <2 x i16> poison, i16 %r0, i32 0
  %mixed = insertelement <2 x i16> %mixing, i16 %other, i32 1
  store <2 x i16> %mixed, ptr %out
  ret void
}

; Fires: a loop sums the halves of words times rounded floats, and the source allows contraction.
; CHECK-LABEL: @half_sums(
; CHECK: loop:
; CHECK-NEXT: phi i32 [ 0, %entry ]
; CHECK-NOT: phi
; CHECK-NOT: fadd
; CHECK: call i32 @{{.*}}packed(i32 98, i32 3,
; CHECK: call i32 @{{.*}}packed(i32 99, i32 3,
; CHECK: end:
define half @half_sums(ptr %words, float %y0, float %y1, i1 %again) {
entry:
  br label %loop
loop:
  %high = phi half [ 0.0, %entry ], [ %next1, %loop ]
  %low = phi half [ 0.0, %entry ], [ %next0, %loop ]
  %x = load volatile <2 x half>, ptr %words
  %x0 = extractelement <2 x half> %x, i32 0
  %x1 = extractelement <2 x half> %x, i32 1
  %h0 = fptrunc float %y0 to half
  %h1 = fptrunc float %y1 to half
  %p0 = fmul contract half %x0, %h0
  %p1 = fmul contract half %x1, %h1
  %next0 = fadd contract half %low, %p0
  %next1 = fadd contract half %high, %p1
  br i1 %again, label %loop, label %end
end:
  %both = fsub half %next0, %next1
  ret half %both
}

; Must not: the product is to be rounded by itself.
; CHECK-LABEL: @strict_sums(
; CHECK: phi i32
; CHECK: fmul <2 x half>
; CHECK: fadd <2 x half>
; CHECK: end:
define half @strict_sums(<2 x half> %x, i1 %again) {
entry:
  %x0 = extractelement <2 x half> %x, i32 0
  %x1 = extractelement <2 x half> %x, i32 1
  br label %loop
loop:
  %low = phi half [ 0.0, %entry ], [ %next0, %loop ]
  %high = phi half [ 0.0, %entry ], [ %next1, %loop ]
  %p0 = fmul half %x0, %x0
  %p1 = fmul half %x1, %x1
  %next0 = fadd contract half %low, %p0
  %next1 = fadd contract half %high, %p1
  br i1 %again, label %loop, label %end
end:
  %both = fsub half %next0, %next1
  ret half %both
}

; Must not: no word says that the two sums belong together.
; CHECK-LABEL: @unrelated_sums(
; CHECK-COUNT-2: phi half
define half @unrelated_sums(i1 %again) {
entry:
  br label %loop
loop:
  %a = phi half [ 0.0, %entry ], [ %next0, %loop ]
  %b = phi half [ 0.0, %entry ], [ %next1, %loop ]
  %next0 = fadd half %a, 1.0
  %next1 = fadd half %b, 2.0
  br i1 %again, label %loop, label %end
end:
  %both = fsub half %next0, %next1
  ret half %both
}
