; How each operation moves the taint of a word's bytes. Every load gives 0 with the taint 0x2, of
; its second byte alone, so that LLVM can work out the one that is stored. 0x1FFFF is "all, computed".
; RUN: %kc cpu --cpu=generic-8 --check=2 --passes=instrument %s \
; RUN:   | sed 's/call i32 @__rosehip_check.* ptr %in,.*/add i32 0, 2/; s/load i32, ptr %in.*/add i32 0, 0/' \
; RUN:   | opt -S -passes=instsimplify \
; RUN:   | FileCheck %s -DSTORED='ptr %out, i64 poison, i64 poison, i32'

; Fires: arithmetic spreads the taint.
; CHECK-LABEL: @adds(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @adds(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = add i32 %word, 1
  store i32 %result, ptr %out
  ret void
}

; Fires: so does a math function.
; CHECK-LABEL: @calls_math(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @calls_math(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %real = bitcast i32 %word to float
  %result = call float @__ocml_sin_f32(float %real)
  store float %result, ptr %out
  ret void
}

; Fires: so does a pure intrinsic.
; CHECK-LABEL: @calls_intrinsic(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @calls_intrinsic(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = call i32 @llvm.ctpop.i32(i32 %word)
  store i32 %result, ptr %out
  ret void
}

; Fires: a shift by whole bytes only moves it.
; CHECK-LABEL: @shifts_up(
; CHECK: [[STORED]] [[#0x8]])
define void @shifts_up(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = shl i32 %word, 16
  store i32 %result, ptr %out
  ret void
}

; Fires: a shift by part of a byte is computing.
; CHECK-LABEL: @shifts_down(
; CHECK: [[STORED]] [[#0x10001]])
define void @shifts_down(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = lshr i32 %word, 9
  store i32 %result, ptr %out
  ret void
}

; Fires: the bytes of a computed value move too, and add up where they are put together.
; CHECK-LABEL: @moves_computed(
; CHECK: [[STORED]] [[#0x10009]])
define void @moves_computed(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %sum = add i32 %word, 1
  %high = shl i32 %sum, 24
  %low = lshr i32 %sum, 24
  %result = or i32 %high, %low
  store i32 %result, ptr %out
  ret void
}

; Must not: of two computed values that are put together, only one has a taint at run time.
; CHECK-LABEL: @joins_clean(
; CHECK: [[STORED]] [[#0x10008]])
define void @joins_clean(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %sum = add i32 %word, 1
  %top = lshr i32 %word, 16
  %clean = add i32 %top, 1
  %high = shl i32 %sum, 24
  %low = lshr i32 %clean, 24
  %result = or i32 %high, %low
  store i32 %result, ptr %out
  ret void
}

; Fires: a clean part of a value does not stand for the whole.
; CHECK-LABEL: @part_and_whole(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @part_and_whole(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %top = lshr i32 %word, 16
  %result = add i32 %top, %word
  store i32 %result, ptr %out
  ret void
}

; Must not: the byte is shifted out at the top.
; CHECK-LABEL: @shifts_out(
; CHECK: [[STORED]] 0)
define void @shifts_out(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = shl i32 %word, 24
  store i32 %result, ptr %out
  ret void
}

; Must not: the byte is cut off.
; CHECK-LABEL: @truncates(
; CHECK: [[STORED]] 0)
define void @truncates(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = trunc i32 %word to i8
  store i8 %result, ptr %out
  ret void
}

; Fires: the new bytes of an extension are clean.
; CHECK-LABEL: @extends(
; CHECK: [[STORED]] [[#0x2]])
define void @extends(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = zext i32 %word to i64
  store i64 %result, ptr %out
  ret void
}

; Fires: the mask keeps a bit of the byte.
; CHECK-LABEL: @masks_in(
; CHECK: [[STORED]] [[#0x10002]])
define void @masks_in(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = and i32 %word, 256
  store i32 %result, ptr %out
  ret void
}

; Must not: the mask keeps nothing of the byte.
; CHECK-LABEL: @masks_out(
; CHECK: [[STORED]] 0)
define void @masks_out(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = and i32 %word, 255
  store i32 %result, ptr %out
  ret void
}

; Must not: setting a bit-field counts as writing its byte.
; CHECK-LABEL: @sets_field(
; CHECK: [[STORED]] 0)
define void @sets_field(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %rest = and i32 %word, -257
  %result = or i32 %rest, 256
  store i32 %result, ptr %out
  ret void
}

; Fires: an or lays the bytes of both sides over each other.
; CHECK-LABEL: @overlays(
; CHECK: [[STORED]] [[#0x6]])
define void @overlays(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %high = shl i32 %word, 8
  %result = or i32 %word, %high
  store i32 %result, ptr %out
  ret void
}

; Must not: a clean zero decides a product.
; CHECK-LABEL: @times_zero(
; CHECK: [[STORED]] 0)
define void @times_zero(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = mul i32 %word, 0
  store i32 %result, ptr %out
  ret void
}

; Fires: no other factor does.
; CHECK-LABEL: @times_three(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @times_three(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = mul i32 %word, 3
  store i32 %result, ptr %out
  ret void
}

; Must not: a clean true decides an or.
; CHECK-LABEL: @or_true(
; CHECK: [[STORED]] 0)
define void @or_true(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %test = icmp eq i32 %word, 0
  %result = or i1 %test, true
  store i1 %result, ptr %out
  ret void
}

; Must not: the tainted value is not the one chosen.
; CHECK-LABEL: @selects_other(
; CHECK: [[STORED]] 0)
define void @selects_other(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = select i1 false, i32 %word, i32 1
  store i32 %result, ptr %out
  ret void
}

; Fires: the choice itself is tainted.
; CHECK-LABEL: @selects_by(
; CHECK: [[STORED]] [[#0x1FFFF]])
define void @selects_by(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %test = icmp eq i32 %word, 0
  %result = select i1 %test, i32 1, i32 2
  store i32 %result, ptr %out
  ret void
}

; Fires: an element has the taint of its bytes.
; CHECK-LABEL: @extracts_it(
; CHECK: [[STORED]] [[#0x1]])
define void @extracts_it(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %bytes = bitcast i32 %word to <4 x i8>
  %result = extractelement <4 x i8> %bytes, i32 1
  store i8 %result, ptr %out
  ret void
}

; Must not: the other elements are clean.
; CHECK-LABEL: @extracts_other(
; CHECK: [[STORED]] 0)
define void @extracts_other(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %bytes = bitcast i32 %word to <4 x i8>
  %result = extractelement <4 x i8> %bytes, i32 2
  store i8 %result, ptr %out
  ret void
}

; Fires: a member's taint moves to its offset.
; CHECK-LABEL: @inserts_it(
; CHECK: [[STORED]] [[#0x20]])
define void @inserts_it(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %result = insertvalue { i8, i32 } zeroinitializer, i32 %word, 1
  store { i8, i32 } %result, ptr %out
  ret void
}

; Must not: the tainted element is replaced.
; CHECK-LABEL: @overwrites_it(
; CHECK: [[STORED]] 0)
define void @overwrites_it(ptr %in, ptr %out) {
  %word = load i32, ptr %in
  %bytes = bitcast i32 %word to <4 x i8>
  %result = insertelement <4 x i8> %bytes, i8 0, i32 1
  store <4 x i8> %result, ptr %out
  ret void
}

declare float @__ocml_sin_f32(float)

define amdgpu_kernel void @kernel() {
  ret void
}
