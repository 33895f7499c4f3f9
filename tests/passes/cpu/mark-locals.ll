; RUN: %kc cpu --cpu=generic-8 --check=15 --passes=mark-locals %s | FileCheck %s

; Fires: a variable is unwritten from where its life starts, or else from the function's start.
; CHECK-LABEL: @variables(
; CHECK: %pair = alloca
; CHECK-NEXT: @llvm.memcpy{{.*}} %pair, ptr align 1 @rosehip.unwritten, i64 8
; CHECK: call void @llvm.lifetime.start
; CHECK-NEXT: @llvm.memcpy{{.*}} %inner, ptr align 1 @rosehip.unwritten, i64 4
define void @variables() {
  %inner = alloca i32, addrspace(5)
  %pair = alloca { i32, float }, addrspace(5)
  br label %body
body:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %inner)
  ret void
}

; Must not: the place of a parameter is written at once.
; CHECK-LABEL: @parameter(
; CHECK-NOT: unwritten
; CHECK: ret void
define void @parameter(i32 %given) {
  %place = alloca i32, addrspace(5)
  store i32 %given, ptr addrspace(5) %place
  ret void
}
