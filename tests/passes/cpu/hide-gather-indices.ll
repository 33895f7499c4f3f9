; RUN: %kc cpu --passes=hide-gather-indices %s | FileCheck %s

; Fires: the upper half of the pointers is undefined on both ways here.
; CHECK-LABEL: @one_lane(
; CHECK: [[FENCED:%.+]] = call <32 x float> @llvm.arithmetic.fence
; CHECK-NEXT: [[NUMBERS:%.+]] = bitcast <32 x float> [[FENCED]] to <16 x i64>
; CHECK-NEXT: [[POINTERS:%.+]] = inttoptr <16 x i64> [[NUMBERS]]
; CHECK-NEXT: @llvm.masked.gather{{.*}}[[POINTERS]],
define <16 x i64> @one_lane(ptr %p, ptr %q, i1 %takes, <16 x i1> %mask) {
entry:
  %first = insertelement <16 x ptr> poison, ptr %p, i64 0
  br i1 %takes, label %side, label %join
side:
  %second = insertelement <16 x ptr> poison, ptr %q, i64 0
  br label %join
join:
  %either = phi <16 x ptr> [ %first, %entry ], [ %second, %side ]
  %loaded = call <16 x i64> @llvm.masked.gather(<16 x ptr> %either, <16 x i1> %mask, <16 x i64> zeroinitializer)
  ret <16 x i64> %loaded
}

; Fires: the base and the scale stay in sight.
; CHECK-LABEL: @by_index(
; CHECK: [[FENCED:%.+]] = call <8 x float> @llvm.arithmetic.fence
; CHECK-NEXT: [[INDICES:%.+]] = bitcast <8 x float> [[FENCED]] to <8 x i32>
; CHECK-NEXT: getelementptr i32, ptr %base, <8 x i32> [[INDICES]]
define <8 x i32> @by_index(ptr %base, i32 %index, <8 x i1> %mask) {
  %indices = insertelement <8 x i32> poison, i32 %index, i64 0
  br label %next
next:
  %pointers = getelementptr i32, ptr %base, <8 x i32> %indices
  %loaded = call <8 x i32> @llvm.masked.gather(<8 x ptr> %pointers, <8 x i1> %mask, <8 x i32> zeroinitializer)
  ret <8 x i32> %loaded
}

; Must not: every lane has a value.
; CHECK-LABEL: @all_lanes(
; CHECK-NOT: fence
; CHECK: ret
define <8 x i32> @all_lanes(ptr %base, i32 %start, <8 x i32> %offsets, <8 x i1> %mask) {
  %first = insertelement <8 x i32> poison, i32 %start, i64 0
  %starts = shufflevector <8 x i32> %first, <8 x i32> poison, <8 x i32> zeroinitializer
  %indices = add <8 x i32> %starts, %offsets
  br label %next
next:
  %pointers = getelementptr i32, ptr %base, <8 x i32> %indices
  %loaded = call <8 x i32> @llvm.masked.gather(<8 x ptr> %pointers, <8 x i1> %mask, <8 x i32> zeroinitializer)
  ret <8 x i32> %loaded
}
