; RUN: %kc import --passes=gather-ptx %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define internal i32 @first(i32 %a) {
  %sum = call i32 asm sideeffect "add.cc.u32 $0, $1, $1;", "=r,r"(i32 %a)
  ret i32 %sum
}

define internal i32 @second(i32 %a) {
  %sum = call i32 asm sideeffect "addc.u32 $0, $1, $1;", "=r,r"(i32 %a)
  ret i32 %sum
}

; Fires: both ends of a carry come together.
; CHECK-LABEL: @chain(
; CHECK-NEXT: "add.cc.u32
; CHECK-NEXT: "addc.u32
define i32 @chain(i32 %a) {
  %low = call i32 @first(i32 %a)
  %high = call i32 @second(i32 %low)
  ret i32 %high
}

define internal void @declares() {
  call void asm sideeffect ".reg .pred done;", ""()
  ret void
}

define internal void @leaves() {
  call void asm sideeffect "@done exit;", ""()
  ret void
}

; Fires: so do a register and its use, in the kernel that is left.
; Must not: a chain that is whole stays a call, and so does a carry that nobody reads.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: ".reg .pred done;"
; CHECK-NEXT: call i32 @chain(
; CHECK-NEXT: call i32 @first(
; CHECK-NEXT: "@done exit;"
define ptx_kernel void @kernel(i32 %a) {
  call void @declares()
  call i32 @chain(i32 %a)
  call i32 @first(i32 %a)
  call void @leaves()
  ret void
}
