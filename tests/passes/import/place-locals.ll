; RUN: %kc import --passes=place-locals %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires: the variables stay together, and their lifetimes name them.
; CHECK-LABEL: @fixed(
; CHECK-NEXT: [[A:%.*]] = alloca i32, align 16, addrspace(5)
; CHECK-NEXT: [[B:%.*]] = alloca i64, align 8, addrspace(5)
; CHECK-DAG: [[FLAT:%.*]] = addrspacecast ptr addrspace(5) [[A]] to ptr
; CHECK: call void @llvm.lifetime.start.p5(ptr addrspace(5) [[B]])
; CHECK-NEXT: store i32 1, ptr [[FLAT]]
define void @fixed() {
  %a = alloca i32, align 16
  %b = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %b)
  store i32 1, ptr %a
  ret void
}

; Must not: one of run-time size does not leave its place.
; CHECK-LABEL: @sized(
; CHECK-NEXT: %twice = shl
; CHECK-NEXT: alloca i8, i64 %twice, align 8, addrspace(5)
define void @sized(i64 %size) {
  %twice = shl i64 %size, 1
  %bytes = alloca i8, i64 %twice, align 8
  store i8 1, ptr %bytes
  ret void
}
