; RUN: %kc import --passes=spell-out-printf %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @vprintf(ptr, ptr)

; Fires: the result counts the arguments.
; CHECK-LABEL: @prints(
; CHECK: @__cuda_printf_begin(ptr %format)
; CHECK: bitcast double
; CHECK: @__cuda_printf_number(
; CHECK: @__cuda_printf_pointer({{.*}}, ptr %format, i32 1)
; CHECK: @__cuda_printf_end(
; CHECK-NEXT: ret i32 2
define i32 @prints(ptr %format) {
  %arguments = alloca { double, ptr }
  %count = call i32 @vprintf(ptr %format, ptr %arguments)
  ret i32 %count
}

; Must not: nothing tells what such a buffer holds.
; CHECK-LABEL: @forwards(
; CHECK-NEXT: call void @"rosehip.refused: vprintf is not supported
define void @forwards(ptr %format, ptr %arguments) {
  call i32 @vprintf(ptr %format, ptr %arguments)
  ret void
}
