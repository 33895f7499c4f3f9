; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target %s | FileCheck %s

; CHECK: target triple = "nvptx64-nvidia-cuda"

; Fires: amdgcn aligns an i128 to 8 bytes and NVPTX to 16, so the offsets are spelled out.
; CHECK-LABEL: @moved_field(
; CHECK-NEXT: [[INDEX:%.*]] = sext i32 %i to i64
; CHECK-NEXT: [[STEPS:%.*]] = mul i64 [[INDEX]], 24
; CHECK-NEXT: [[OFFSET:%.*]] = add i64 8, [[STEPS]]
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr %records, i64 [[OFFSET]]
; CHECK-NEXT: ret ptr [[FIELD]]
define ptr @moved_field(ptr %records, i32 %i) {
  %field = getelementptr { i8, i128 }, ptr %records, i32 %i, i32 1
  ret ptr %field
}

; Fires: either the step or the constant alone may differ.
; CHECK-LABEL: @moved_otherwise(
; CHECK-NEXT: mul i64 %i, 24
; CHECK: [[RECORD:%.*]] = getelementptr i8, ptr %records,
; CHECK-NEXT: getelementptr i8, ptr [[RECORD]], i64 8
define ptr @moved_otherwise(ptr %records, i64 %i) {
  %record = getelementptr { i8, i128 }, ptr %records, i64 %i
  %field = getelementptr { i8, i128 }, ptr %record, i64 0, i32 1
  ret ptr %field
}

; Must not: both layouts agree on this struct.
; CHECK-LABEL: @same_field(
; CHECK-NEXT: %field = getelementptr inbounds { i8, i64 }, ptr %records, i32 %i, i32 1
define ptr @same_field(ptr %records, i32 %i) {
  %field = getelementptr inbounds { i8, i64 }, ptr %records, i32 %i, i32 1
  ret ptr %field
}

; Fires: the top of the stack, which is saved around an array of run-time size, becomes flat.
; CHECK-LABEL: @sized_late(
; CHECK: call ptr @llvm.stacksave.p0()
; CHECK: call void @llvm.stackrestore.p0(
define void @sized_late(i32 %count) {
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %words = alloca i32, i32 %count, addrspace(5)
  store i32 1, ptr addrspace(5) %words
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  ret void
}

; Fires: a loop that allocates is not to be unrolled.
; CHECK-LABEL: @allocates(
; CHECK: br i1 %again, label %first, label %second, !llvm.loop [[LOOP:![0-9]+]]
; Must not: the next one may be.
; CHECK: br i1 %again, label %second, label %exit{{$}}
; CHECK: [[LOOP]] = distinct !{[[LOOP]], [[HINT:![0-9]+]]}
; CHECK: [[HINT]] = !{!"llvm.loop.unroll.disable"}
define void @allocates(i1 %again) {
  br label %first
first:
  alloca i32, addrspace(5)
  br i1 %again, label %first, label %second
second:
  br i1 %again, label %second, label %exit
exit:
  ret void
}
