; RUN: %kc cpu --cpu=generic-8 --passes=expand-memory-calls %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.mem' \
; RUN:       --implicit-check-not='call void @transfer'

; Fires: a short move goes in unaligned words, all read before any is written, as they may overlap.
; CHECK-LABEL: @moves_words(
; CHECK: [[FIRST:%.*]] = load i32, ptr {{.*}}, align 1
; CHECK-NEXT: [[FROM:%.*]] = getelementptr i32, ptr %from, i32 1
; CHECK-NEXT: [[SECOND:%.*]] = load i32, ptr [[FROM]], align 1
; CHECK: store i32 [[FIRST]], ptr {{.*}}, align 1
; CHECK-NEXT: [[TO:%.*]] = getelementptr i32, ptr %to, i32 1
; CHECK-NEXT: store i32 [[SECOND]], ptr [[TO]], align 1
; CHECK-NEXT: ret void
define void @moves_words(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

; Fires: the element shrinks until it divides the length, and holds the byte in every place.
; CHECK-LABEL: @fills_shorts(
; CHECK: [[WIDE:%.*]] = zext i8 %byte to i16
; CHECK-NEXT: [[BOTH:%.*]] = mul i16 [[WIDE]], 257
; CHECK: store i16 [[BOTH]]
; CHECK-COUNT-2: store i16
; CHECK-NEXT: ret void
define void @fills_shorts(ptr %to, i8 %byte) {
  call void @llvm.memset.p0.i64(ptr %to, i8 %byte, i64 6, i1 false)
  ret void
}

; Fires: a local variable, even as the source, has the copy go in its widest member.
; CHECK-LABEL: @copies_from_struct(
; CHECK-COUNT-2: store i64
; CHECK-NEXT: ret void
define void @copies_from_struct(ptr %to) {
  %record = alloca { i8, [1 x double] }, addrspace(5)
  call void @use(ptr addrspace(5) %record)
  call void @llvm.memcpy.p0.p5.i64(ptr %to, ptr addrspace(5) %record, i64 16, i1 false)
  ret void
}

; Fires: a long fill of a local array is a loop over its elements.
; CHECK-LABEL: @fills_array(
; CHECK: [[INDEX:%.*]] = phi i32 {{.*}}[ 0,
; CHECK: [[ELEMENT:%.*]] = getelementptr i16, ptr addrspace(5) %array, i32 [[INDEX]]
; CHECK-NEXT: store i16 257, ptr addrspace(5) [[ELEMENT]]
; CHECK: icmp {{.*}}, 100
define void @fills_array() {
  %array = alloca [100 x i16], addrspace(5)
  call void @llvm.memset.p5.i64(ptr addrspace(5) %array, i8 1, i64 200, i1 false)
  call void @use(ptr addrspace(5) %array)
  ret void
}

; Fires: 32 elements are the most that are spelled out.
; CHECK-LABEL: @longest(
; CHECK-COUNT-32: store i32
; CHECK-NEXT: ret void
define void @longest(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 128, i1 false)
  ret void
}

; Fires: a volatile copy becomes volatile accesses, since a loop may be waiting on it.
; CHECK-LABEL: @copies_volatile(
; CHECK: [[WORD:%.*]] = load volatile i32
; CHECK: store volatile i32 [[WORD]]
define void @copies_volatile(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 true)
  ret void
}

; Must not: one copy is too long and has no local side, and the other's length is not known.
; CHECK-LABEL: @too_long(
; CHECK-NEXT: call void @llvm.memcpy.{{.*}} i64 132,
; CHECK-NEXT: call void @llvm.memcpy.{{.*}} i64 %length,
define void @too_long(ptr %to, ptr %from, i64 %length) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 132, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %length, i1 false)
  ret void
}

; Must not: a loop that goes upwards would overwrite what a long move has yet to read.
; CHECK-LABEL: @moves_within_array(
; CHECK: call void @llvm.memmove
define void @moves_within_array() {
  %array = alloca [100 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %array, i32 1
  call void @use(ptr addrspace(5) %array)
  call void @llvm.memmove.p5.p5.i64(ptr addrspace(5) %second, ptr addrspace(5) %array,
                                    i64 396, i1 false)
  ret void
}

declare void @use(ptr addrspace(5))
