; RUN: for kernel in $(sed -n 's/^define amdgpu_kernel void @\([a-z_]*\).*/\1/p' %s); do \
; RUN:   echo "kernel $kernel:"; \
; RUN:   not %kc cpu --passes=isolate,widen --cpu=generic-8 --kernel=$kernel %s; \
; RUN: done > refusals 2>&1
; RUN: FileCheck %s < refusals

; Each of these is an error that says what it cannot do, and never wrong code.

@mutable = addrspace(1) global i32 0
declare void @unknown()
declare i32 @__rosehip_block_dim(i32)
declare float @__devlib_scale(float, float, i32)

define void @variadic(i32 %count, ...) {
  ret void
}

define i1 @asks_if_private(ptr %p) {
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  ret i1 %private
}

; Must not: a widened function has no list of arguments to walk.
; CHECK-LABEL: kernel reads_variable_arguments:
; CHECK-NEXT: error: variable argument lists are not supported in device code
define amdgpu_kernel void @reads_variable_arguments(ptr %list) {
  %next = va_arg ptr %list, i32
  ret void
}

; Must not: a widened function takes a fixed set of vectors.
; CHECK-LABEL: kernel passes_variable_arguments:
; CHECK-NEXT: error: a call with variable arguments, or of the wrong type, is not supported
define amdgpu_kernel void @passes_variable_arguments() {
  call void (i32, ...) @variadic(i32 1, i32 2)
  ret void
}

; Must not: the arguments do not fit the callee.
; CHECK-LABEL: kernel wrong_type:
; CHECK-NEXT: error: a call with variable arguments, or of the wrong type, is not supported
define amdgpu_kernel void @wrong_type() {
  %private = call i1 @asks_if_private(i32 1)
  ret void
}

; Must not: there is no code to widen.
; CHECK-LABEL: kernel calls_declaration:
; CHECK-NEXT: error: unknown is not supported on the CPU
define amdgpu_kernel void @calls_declaration() {
  call void @unknown()
  ret void
}

; Must not: a pure intrinsic of the chip has no meaning for the CPU's code generator.
; CHECK-LABEL: kernel chip_intrinsic:
; CHECK-NEXT: error: llvm.amdgcn.cubeid is not supported
define amdgpu_kernel void @chip_intrinsic(float %f) {
  %face = call float @llvm.amdgcn.cubeid(float %f, float %f, float %f)
  ret void
}

; Must not: the variable has no place in the data segment.
; CHECK-LABEL: kernel unplaced_variable:
; CHECK-NEXT: error: the address of mutable is not available in device code
define amdgpu_kernel void @unplaced_variable() {
  store i32 1, ptr addrspace(1) @mutable
  ret void
}

; Must not: only scalars are read across lanes.
; CHECK-LABEL: kernel reads_vector:
; CHECK-NEXT: error: reading another lane's vector is not supported
define amdgpu_kernel void @reads_vector(<2 x i32> %pair) {
  %first = call <2 x i32> @llvm.amdgcn.readfirstlane.v2i32(<2 x i32> %pair)
  ret void
}

; Must not: a callee does not know where the kernel's frame is.
; CHECK-LABEL: kernel private_in_callee:
; CHECK-NEXT: error: __builtin_amdgcn_is_private is not supported in a function that is not inlined
define amdgpu_kernel void @private_in_callee(ptr %p) {
  %private = call i1 @asks_if_private(ptr %p)
  ret void
}

; Must not: the axis chooses the code.
; CHECK-LABEL: kernel unknown_axis:
; CHECK-NEXT: error: __rosehip_block_dim needs a constant axis
define amdgpu_kernel void @unknown_axis(i32 %axis) {
  %size = call i32 @__rosehip_block_dim(i32 %axis)
  ret void
}

; Must not: this target has no hook for it, and takes it from the library.
; CHECK-LABEL: kernel scale_without_hook:
; CHECK-NEXT: error: internal: the device library was not linked
define amdgpu_kernel void @scale_without_hook(float %f) {
  %scaled = call float @__devlib_scale(float %f, float 2.0, i32 2)
  ret void
}
