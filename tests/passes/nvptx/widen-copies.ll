; RUN: %kc nvptx --arch=sm_90 --passes=widen-copies %s | FileCheck %s

; Fires: two parts of 16 bytes, and both are loaded first.
; CHECK-LABEL: @aligned(
; CHECK-COUNT-2: load <4 x i32>, ptr addrspace(1) {{.*}}, align 16
; CHECK-COUNT-2: store <4 x i32> {{.*}}, ptr addrspace(3) {{.*}}, align 16
; CHECK-NEXT: ret void
define void @aligned(ptr addrspace(3) %to, ptr addrspace(1) %from) {
  call void @llvm.memcpy.p3.p1.i64(ptr addrspace(3) align 16 %to, ptr addrspace(1) align 16 %from, i64 32, i1 false)
  ret void
}

; Fires: a local variable that holds a struct on its way becomes a value.
; CHECK-LABEL: @through_local(
; CHECK-NEXT: [[HELD:%.*]] = load <4 x i32>
; CHECK-NEXT: store <4 x i32> [[HELD]]
define void @through_local(ptr %to, ptr %from) {
  %local = alloca { float, float, float, float }, align 16, addrspace(5)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) align 16 %local, ptr align 16 %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p5.i64(ptr align 16 %to, ptr addrspace(5) align 16 %local, i64 16, i1 false)
  ret void
}

; Must not: a side that is less aligned, an odd size, a long copy, a volatile one.
; CHECK-LABEL: @others(
; CHECK-COUNT-4: call void @llvm.memcpy
define void @others(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 8 %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 24, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 1024, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %to, ptr align 16 %from, i64 16, i1 true)
  ret void
}
