; RUN: %kc import --passes=pass-parameters %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%pair = type { i32, double }

; Must not: the caller's destructor is to see the store.
; CHECK-LABEL: define void @callee(ptr align 8 %given)
; CHECK-NEXT: store i32 1, ptr %given
define void @callee(ptr byval(%pair) align 8 %given) noinline optnone {
  store i32 1, ptr %given
  ret void
}

; Fires: a debugger gets a variable to show.
; CHECK-LABEL: define i32 @reader(ptr align 8 %given)
; CHECK: [[COPY:%.*]] = addrspacecast ptr addrspace(5)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 8 [[COPY]], ptr align 8 %given, i64 16
; CHECK-NEXT: load i32, ptr [[COPY]]
define i32 @reader(ptr byval(%pair) align 8 %given) noinline optnone {
  %first = load i32, ptr %given
  ret i32 %first
}

; Must not: only a kernel's pointers are known to be global.
; CHECK-LABEL: define void @helper(ptr %p)
; CHECK-NEXT: ret void
define void @helper(ptr %p) {
  ret void
}

; CHECK-LABEL: define amdgpu_kernel void @kernel(ptr addrspace(4) byref(%pair) align 16 %0, ptr addrspace(1) noalias %1, i32 %2)
; CHECK: call void @llvm.memcpy.p0.p4.i64(ptr align 16 [[COPY:%.*]], ptr addrspace(4) align 16 %0, i64 16
; CHECK: call void @callee(ptr align 8 [[COPY]])
define ptx_kernel void @kernel(ptr byval(%pair) align 16 "nvvm.grid_constant" %pair, ptr noalias %out, i32 %n) {
  call void @callee(ptr byval(%pair) align 8 %pair)
  store i32 %n, ptr %out
  ret void
}
