; RUN: %kc import --passes=link-cuda-builtins %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires.
; CHECK-LABEL: @known(
; CHECK-NEXT: call i32 @__nvvm_read_ptx_sreg_tid_y()
define i32 @known() {
  %y = call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  ret i32 %y
}

; Must not: the library has nothing for this.
; CHECK-LABEL: @unknown(
; CHECK-NEXT: call void @"rosehip.refused: the builtin 'llvm.nvvm.barrier.cluster.wait' is not supported"()
define void @unknown() {
  call void @llvm.nvvm.barrier.cluster.wait()
  ret void
}

; CHECK: define internal {{.*}} @__nvvm_read_ptx_sreg_tid_y()
; CHECK-NEXT: @llvm.amdgcn.workitem.id.y()
