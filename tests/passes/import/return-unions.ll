; RUN: %kc import --passes=return-unions %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

%struct.padded = type { i8, i32 }
%union.overlaid = type { %struct.padded }

; Must not: a structure's own padding holds nothing.
; CHECK-LABEL: define %struct.padded @plain(
define %struct.padded @plain(ptr %from) {
  %value = load %struct.padded, ptr %from
  ret %struct.padded %value
}

; Fires.
; CHECK-LABEL: @caller(
; CHECK: call void @callee(ptr %from, ptr [[RESULT:%.*]])
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 1 %to, ptr align 1 %{{.*}}, i64 8
define void @caller(ptr %to, ptr %from) {
  %whole = call %union.overlaid @callee(ptr %from)
  %member = extractvalue %union.overlaid %whole, 0
  store %struct.padded %member, ptr %to
  ret void
}

; CHECK-LABEL: define void @callee(ptr %0, ptr %1)
; CHECK-NEXT: call void @llvm.memcpy.p0.p0.i64(ptr align 1 %1, ptr align 1 %0, i64 8
define %union.overlaid @callee(ptr %from) {
  %value = load %union.overlaid, ptr %from
  ret %union.overlaid %value
}
