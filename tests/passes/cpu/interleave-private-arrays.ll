; RUN: %kc cpu --cpu=generic-8 --passes=interleave-private-arrays %s \
; RUN:   | FileCheck %s -D#LANES=8 --implicit-check-not=rosehip.interleaved
; RUN: %kc cpu --cpu=generic-16 --passes=interleave-private-arrays %s | FileCheck %s -D#LANES=16

; Fires: every step and constant offset grows by the number of lanes.
; CHECK-LABEL: @indexed(
; CHECK-NEXT: %array = alloca {{.*}} !rosehip.interleaved [[WORDS:![0-9]+]]
; CHECK-NEXT: [[ROW:%.*]] = getelementptr {{.}}[[#mul(LANES,12)]] x i8],
; CHECK-SAME: ptr addrspace(5) %array, i32 %i
; CHECK-NEXT: [[LAST:%.*]] = getelementptr i8, ptr addrspace(5) [[ROW]], i32 [[#mul(LANES,8)]]
; CHECK-NEXT: store i32 1, ptr addrspace(5) [[LAST]]
; CHECK-NEXT: [[BEFORE:%.*]] = getelementptr i8, ptr addrspace(5) [[LAST]], i32 -[[#mul(LANES,4)]]
; CHECK-NEXT: load float, ptr addrspace(5) [[BEFORE]]
define void @indexed(i32 %i) {
  %array = alloca [4 x [3 x i32]], addrspace(5)
  %last = getelementptr [4 x [3 x i32]], ptr addrspace(5) %array, i32 0, i32 %i, i32 2
  store i32 1, ptr addrspace(5) %last
  %before = getelementptr i32, ptr addrspace(5) %last, i32 -1
  load float, ptr addrspace(5) %before
  ret void
}

; Fires: a shift, a product or a mask shows that a byte offset is one of whole elements.
; CHECK-LABEL: @scaled_offsets(
; CHECK-NEXT: %array = alloca {{.*}} !rosehip.interleaved [[WORDS]]
; CHECK: getelementptr {{.}}[[#LANES]] x i8], ptr addrspace(5) %array, i32 %shifted
define void @scaled_offsets(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %shifted = shl i32 %i, 2
  %multiplied = mul i32 %i, 12
  %masked = and i32 %i, 28
  %first = getelementptr i8, ptr addrspace(5) %array, i32 %shifted
  %second = getelementptr i8, ptr addrspace(5) %first, i32 %multiplied
  %third = getelementptr i8, ptr addrspace(5) %second, i32 %masked
  load i32, ptr addrspace(5) %third
  ret void
}

; Must not: the offset may lie inside an element.
; CHECK-LABEL: @any_offset(
; CHECK: %element = getelementptr i8, ptr addrspace(5) %array, i32 %offset
define void @any_offset(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %offset = shl i32 %i, 1
  %element = getelementptr i8, ptr addrspace(5) %array, i32 %offset
  load i32, ptr addrspace(5) %element
  ret void
}

; Must not: a constant offset lies inside an element.
; CHECK-LABEL: @odd_offset(
; CHECK: %element = getelementptr i8, ptr addrspace(5) %array, i32 2
define void @odd_offset() {
  %array = alloca [16 x i32], addrspace(5)
  %element = getelementptr i8, ptr addrspace(5) %array, i32 2
  load i32, ptr addrspace(5) %element
  ret void
}

; Must not: the accesses differ in size.
; CHECK-LABEL: @two_sizes(
; CHECK: %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
define void @two_sizes(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 1, ptr addrspace(5) %element
  load i16, ptr addrspace(5) %element
  ret void
}

; Must not: no vector has elements of three bytes.
; CHECK-LABEL: @odd_size(
; CHECK: %element = getelementptr [3 x i8], ptr addrspace(5) %array, i32 %i
define void @odd_size(i32 %i) {
  %array = alloca [12 x i8], addrspace(5)
  %element = getelementptr [3 x i8], ptr addrspace(5) %array, i32 %i
  load i24, ptr addrspace(5) %element
  ret void
}

; Must not: the array does not end with a whole element.
; CHECK-LABEL: @odd_length(
; CHECK: %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
define void @odd_length(i32 %i) {
  %array = alloca [18 x i8], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  load i32, ptr addrspace(5) %element
  ret void
}

; Must not: the address is stored, so that any access may follow.
; CHECK-LABEL: @stores_address(
; CHECK: %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
define void @stores_address(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store ptr addrspace(5) %element, ptr addrspace(5) %array
  ret void
}

; Must not: the address goes to a call.
; CHECK-LABEL: @passes_address(
; CHECK: %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
define void @passes_address(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store i32 1, ptr addrspace(5) %element
  call void @use(ptr addrspace(5) %element)
  ret void
}

; Must not: no access gives the elements a size.
; CHECK-LABEL: @never_accessed(
; CHECK: %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
define void @never_accessed(i32 %i) {
  %array = alloca [16 x i32], addrspace(5)
  %element = getelementptr i32, ptr addrspace(5) %array, i32 %i
  ret void
}

; CHECK: [[WORDS]] = !{i64 4}

declare void @use(ptr addrspace(5))
