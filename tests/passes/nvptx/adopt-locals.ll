; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,adopt-locals %s | FileCheck %s

; Fires: a variable starts out flat, with its count, its alignment and its lifetime.
; CHECK-LABEL: @local(
; CHECK-NEXT: [[FLAT:%.*]] = alloca i32, i32 4, align 64{{$}}
; CHECK-NEXT: [[PRIVATE:%.*]] = addrspacecast ptr [[FLAT]] to ptr addrspace(5)
; CHECK-NEXT: call void @llvm.lifetime.start.p0(ptr [[FLAT]])
; CHECK-NEXT: store i32 1, ptr addrspace(5) [[PRIVATE]]
; CHECK-NEXT: call void @llvm.lifetime.end.p0(ptr [[FLAT]])
define void @local() {
  %words = alloca i32, i32 4, align 64, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %words)
  store i32 1, ptr addrspace(5) %words
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %words)
  ret void
}

; Fires: so does an array of run-time size, whose size is hidden from the code generator.
; CHECK-LABEL: @sized_late(
; CHECK-NEXT: [[COUNT:%.*]] = call i32 asm sideeffect "mov.u32 $0, $1;", "=r,r"(i32 %count)
; CHECK-NEXT: alloca i32, i32 [[COUNT]], align 4{{$}}
define void @sized_late(i32 %count) {
  %words = alloca i32, i32 %count, addrspace(5)
  store i32 1, ptr addrspace(5) %words
  ret void
}

; Must not: a pointer to a caller's variable stays as it is.
; CHECK-LABEL: @given(ptr addrspace(5) %word)
; CHECK-NEXT: store i32 1, ptr addrspace(5) %word
define void @given(ptr addrspace(5) %word) {
  store i32 1, ptr addrspace(5) %word
  ret void
}
