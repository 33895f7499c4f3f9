; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,guard-alignment %s \
; RUN:   | FileCheck %s --implicit-check-not='label %rare'

; Fires: a variable that is read as a wider type gets that type's alignment.
; CHECK: @bytes = {{.*}} align 8
@bytes = internal addrspace(3) global [64 x i8] poison, align 1

; Fires: a field of 3-byte records is read by bytes if its address is odd.
; CHECK-LABEL: @records(
; CHECK: [[BITS:%.*]] = ptrtoint ptr %field to i32
; CHECK-NEXT: [[LOW:%.*]] = and i32 [[BITS]], 1
; CHECK-NEXT: [[ODD:%.*]] = icmp ne i32 [[LOW]], 0
; CHECK-NEXT: br i1 [[ODD]], label %rare, label %usual
; CHECK: [[BYTES:%.*]] = load i16, ptr %field, align 1
; CHECK: %value = load i16, ptr %field, align 2
; CHECK: phi i16 [ [[BYTES]], %rare ], [ %value, %usual ]
define i16 @records(ptr %p, i64 %i) {
  %field = getelementptr [3 x i8], ptr %p, i64 %i
  %value = load i16, ptr %field, align 2
  ret i16 %value
}

; Fires: a pair within an array of words is stored as one, or else by words.
; CHECK-LABEL: @pair(
; CHECK: label %rare
; CHECK: store <2 x i32> {{.*}}, align 4
; CHECK: store <2 x i32> {{.*}}, align 8
define void @pair(ptr %p, i64 %i) {
  %first = getelementptr i32, ptr %p, i64 %i
  %second = getelementptr i8, ptr %first, i64 4
  store i32 1, ptr %first, align 8
  store i32 2, ptr %second, align 4
  ret void
}

; Fires: a pointer that a loop advances by any amount, here the source of a copy.
; CHECK-LABEL: @walks(
; CHECK: label %rare
; CHECK: @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 1 %at,
define void @walks(ptr %to, ptr %start, i64 %step, i1 %again) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %to, ptr align 8 %at, i64 24, i1 false)
  %next = getelementptr i8, ptr %at, i64 %step
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: an address that is summed as an integer.
; CHECK-LABEL: @sums(
; CHECK: label %rare
define i32 @sums(ptr %p, i64 %offset) {
  %number = ptrtoint ptr %p to i64
  %sum = add i64 %number, %offset
  %at = inttoptr i64 %sum to ptr
  %value = load i32, ptr %at, align 4
  ret i32 %value
}

; Must not: these offsets keep the alignment, and an atomic access cannot be split.
; CHECK-LABEL: @typed(
define void @typed(ptr %p, i64 %i, i1 %again) {
entry:
  %element = getelementptr double, ptr %p, i64 %i
  store double 0.0, ptr %element, align 8
  %shared = getelementptr i64, ptr addrspace(3) @bytes, i64 %i
  store i64 0, ptr addrspace(3) %shared, align 8
  %byte = getelementptr i8, ptr %p, i64 %i
  store atomic i32 0, ptr %byte monotonic, align 4
  %step = shl i64 %i, 4
  br label %loop
loop:
  %offset = phi i64 [ 32, %entry ], [ %next, %loop ]
  %vector = getelementptr i8, ptr %p, i64 %offset
  store <4 x i32> zeroinitializer, ptr %vector, align 16
  %next = add i64 %offset, %step
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a kernel whose pitch is round runs a copy of itself with no further test.
; CHECK-LABEL: @pitched(
; CHECK: [[PITCH:%.*]] = and i64 %pitch, -4
; CHECK-NEXT: [[ROUND:%.*]] = icmp eq i64 [[PITCH]], %pitch
; CHECK-NEXT: br i1 [[ROUND]], label %copy,
; CHECK: label %rare
; CHECK: {{^}}copy:
; CHECK: mul i64 [[PITCH]],
define ptx_kernel void @pitched(ptr %p, i64 %pitch, i64 %column) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = zext i32 %thread to i64
  %offset = mul i64 %pitch, %row
  %start = getelementptr i8, ptr %p, i64 %offset
  %cell = getelementptr i32, ptr %start, i64 %column
  store i32 0, ptr %cell, align 4
  ret void
}
