; RUN: %kc nvptx --arch=sm_90 --passes=pin-stack-addresses %s | FileCheck %s

; Fires: the stack pointer moves, and the array's address is a copy of it.
; CHECK-LABEL: @sized_late(
; CHECK: [[LANES:%.*]] = call i32 @llvm.nvvm.activemask()
; CHECK: [[LANE:%.*]] = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
; CHECK: @llvm.nvvm.shfl.sync.idx.i32(i32 [[LANES]], i32 {{.*}}, i32 [[LANE]], i32 31)
; CHECK: [[SAME:%.*]] = inttoptr
; CHECK-NEXT: store i32 1, ptr addrspace(5) [[SAME]]
define void @sized_late(i32 %count) {
  %cells = alloca i32, i32 %count, addrspace(5)
  store i32 1, ptr addrspace(5) %cells
  ret void
}

; Must not: this one has a fixed place in the frame.
; CHECK-LABEL: @fixed(
; CHECK-NOT: shfl
; CHECK: store i32 1, ptr addrspace(5) %cells
define void @fixed() {
  %cells = alloca i32, i32 4, addrspace(5)
  store i32 1, ptr addrspace(5) %cells
  ret void
}
