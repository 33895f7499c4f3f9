; RUN: %kc cpu --cpu=generic-8 --passes=fix-wave-size %s | FileCheck %s -DSIZE=32
; RUN: sed 's/wavefrontsize32/wavefrontsize64/' %s > wave64.ll
; RUN: %kc cpu --cpu=generic-8 --passes=fix-wave-size wave64.ll | FileCheck %s -DSIZE=64

; Fires: the size is that of the chip which the code was built for, not the CPU's.
; CHECK-LABEL: @wave_size(
; CHECK-NEXT: ret i32 [[SIZE]]
define i32 @wave_size() "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" {
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  ret i32 %size
}

; Must not: the block's size is another matter.
; CHECK-LABEL: @block_size(
; CHECK-NEXT: call i32 @__rosehip_block_dim(i32 0)
define i32 @block_size() {
  %size = call i32 @__rosehip_block_dim(i32 0)
  ret i32 %size
}

declare i32 @__rosehip_block_dim(i32)
