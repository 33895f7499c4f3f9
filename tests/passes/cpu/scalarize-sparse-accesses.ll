; RUN: %kc cpu --passes=scalarize-sparse-accesses --cpu=generic-16 %s | FileCheck %s

; Fires: a gather of two lanes is two loads, and the other lanes keep what they were given.
; CHECK-LABEL: @gather_of_two(
; CHECK-NEXT: [[FROM:%.+]] = extractelement <4 x ptr> %pointers, i64 1
; CHECK-NEXT: [[VALUE:%.+]] = load i32, ptr [[FROM]], align 1
; CHECK-NEXT: [[ONE:%.+]] = insertelement <4 x i32> %others, i32 [[VALUE]], i64 1
; CHECK-NEXT: [[FROM:%.+]] = extractelement <4 x ptr> %pointers, i64 3
; CHECK-NEXT: [[VALUE:%.+]] = load i32, ptr [[FROM]], align 1
; CHECK-NEXT: [[BOTH:%.+]] = insertelement <4 x i32> [[ONE]], i32 [[VALUE]], i64 3
; CHECK-NEXT: ret <4 x i32> [[BOTH]]
define <4 x i32> @gather_of_two(<4 x ptr> %pointers, <4 x i32> %others) {
  %values = call <4 x i32> @llvm.masked.gather(<4 x ptr> %pointers, <4 x i1> <i1 0, i1 1, i1 0, i1 1>, <4 x i32> %others)
  ret <4 x i32> %values
}

; Fires: a scatter's stores go lowest lane first, and a lane whose bit is poison stores nothing.
; CHECK-LABEL: @scatter_of_two(
; CHECK-NEXT: [[TO:%.+]] = extractelement <4 x ptr> %pointers, i64 0
; CHECK-NEXT: store i32 10, ptr [[TO]], align 1
; CHECK-NEXT: [[TO:%.+]] = extractelement <4 x ptr> %pointers, i64 2
; CHECK-NEXT: store i32 12, ptr [[TO]], align 1
; CHECK-NEXT: ret void
define void @scatter_of_two(<4 x ptr> %pointers) {
  call void @llvm.masked.scatter(<4 x i32> <i32 10, i32 11, i32 12, i32 13>, <4 x ptr> %pointers, <4 x i1> <i1 1, i1 poison, i1 1, i1 0>)
  ret void
}

; Must not: three lanes are too many.
; CHECK-LABEL: @scatter_of_three(
; CHECK-NEXT: call void @llvm.masked.scatter
define void @scatter_of_three(<4 x i32> %values, <4 x ptr> %pointers) {
  call void @llvm.masked.scatter(<4 x i32> %values, <4 x ptr> %pointers, <4 x i1> <i1 1, i1 1, i1 1, i1 0>)
  ret void
}

; Must not: the mask is not known.
; CHECK-LABEL: @unknown_mask(
; CHECK-NEXT: call void @llvm.masked.scatter
define void @unknown_mask(<4 x i32> %values, <4 x ptr> %pointers, <4 x i1> %mask) {
  call void @llvm.masked.scatter(<4 x i32> %values, <4 x ptr> %pointers, <4 x i1> %mask)
  ret void
}

; Must not: a masked store is one quick instruction.
; CHECK-LABEL: @masked_store(
; CHECK-NEXT: call void @llvm.masked.store
define void @masked_store(<4 x i32> %values, ptr %to) {
  call void @llvm.masked.store(<4 x i32> %values, ptr %to, <4 x i1> <i1 1, i1 0, i1 1, i1 0>)
  ret void
}
