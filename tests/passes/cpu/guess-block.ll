; The guess shows in the sizes that specialize-block puts in.
; RUN: for kernel in line square cube; do \
; RUN:   %kc cpu --cpu=generic-8 --block=usual --kernel=$kernel \
; RUN:     --passes=isolate,guess-block,specialize-block %s \
; RUN:     | FileCheck %s --check-prefix=${kernel^^}; \
; RUN: done
; RUN: %kc cpu --cpu=generic-8 --block=8,2,3 --passes=guess-block,specialize-block %s \
; RUN:   | FileCheck %s --check-prefix=GIVEN

; Must not: a shape that was given is no matter of guessing.
; GIVEN: call void @use(i32 8, i32 2, i32 3)
define void @asks_sizes() {
  %x = call i32 @__rosehip_block_dim(i32 0)
  %y = call i32 @__rosehip_block_dim(i32 1)
  %z = call i32 @__rosehip_block_dim(i32 2)
  call void @use(i32 %x, i32 %y, i32 %z)
  ret void
}

; Must not: neither the block's index nor its size makes an axis count.
; LINE: call void @use(i32 256, i32 1, i32 1)
define amdgpu_kernel void @line() {
  call i32 @llvm.amdgcn.workitem.id.x()
  call i32 @llvm.amdgcn.workgroup.id.y()
  call void @asks_sizes()
  ret void
}

; Fires: the kernel asks for its thread's y.
; SQUARE: call void @use(i32 16, i32 16, i32 1)
define amdgpu_kernel void @square() {
  call i32 @llvm.amdgcn.workitem.id.y()
  call void @asks_sizes()
  ret void
}

; Fires: the highest axis decides, wherever it is asked for.
; CUBE: call void @use(i32 16, i32 4, i32 4)
define amdgpu_kernel void @cube() {
  call i32 @llvm.amdgcn.workitem.id.z()
  call i32 @llvm.amdgcn.workitem.id.y()
  call void @asks_sizes()
  ret void
}

declare i32 @__rosehip_block_dim(i32)
declare void @use(i32, i32, i32)
