; RUN: each-kernel --passes=isolate,plan-layout --cpu=generic-16 %s | FileCheck %s
; RUN: echo 'define void @helper() { ret void }' > none.ll
; RUN: not %kc cpu --passes=plan-layout --cpu=generic-8 none.ll 2>&1 | FileCheck %s --check-prefix=NONE
; NONE: the code has no kernel

@flag = addrspace(3) global i8 poison
@dynamic = external addrspace(3) global [0 x i32]
@count = addrspace(3) global i32 poison
@tile = addrspace(3) global [16 x i32] poison
@page = addrspace(3) global i32 poison, align 256
@also_dynamic = external addrspace(3) global [0 x double]
@unused = addrspace(3) global i32 poison
@in_global_memory = addrspace(1) global i32 0

; Fires: each argument is aligned for its type, and one passed by reference lies in the buffer
; itself.
; CHECK-LABEL: kernel arguments:
; CHECK: argument 0: at 0
; CHECK-NEXT: argument 1: at 8
; CHECK-NEXT: argument 2: at 16
; CHECK-NEXT: argument 3: at 32
; CHECK-NEXT: argument 4: at 52
define amdgpu_kernel void @arguments(i8 %a, ptr addrspace(1) %b, i16 %c, ptr addrspace(4) byref([5 x i32]) align 16 %d, i32 %e) {
  ret void
}

; Fires: a small variable is aligned to 16 bytes, one of a cache line to 64, and any to what it asks
; for.
; CHECK-LABEL: kernel static_variables:
; CHECK: shared flag: at 0
; CHECK-NEXT: shared count: at 16
; CHECK-NEXT: shared tile: at 64
; CHECK-NEXT: shared page: at 256
; CHECK-NEXT: shared bytes: 260
define amdgpu_kernel void @static_variables() {
  store i8 0, ptr addrspace(3) @flag
  store i32 0, ptr addrspace(3) @count
  store i32 0, ptr addrspace(3) @tile
  store i32 0, ptr addrspace(3) @page
  ret void
}

; Fires: every extern array starts on the line after the static variables, and gets the most that a
; launch can ask for.
; CHECK-LABEL: kernel dynamic_variables:
; CHECK: shared dynamic: at 64
; CHECK-NEXT: shared count: at 0
; CHECK-NEXT: shared also_dynamic: at 64
; CHECK-NEXT: shared bytes: 65600
define amdgpu_kernel void @dynamic_variables() {
  store i32 0, ptr addrspace(3) @dynamic
  store i32 0, ptr addrspace(3) @count
  store double 0.0, ptr addrspace(3) @also_dynamic
  ret void
}

; Must not: a variable in global memory takes no shared memory, and nor do those of other kernels.
; CHECK-LABEL: kernel no_shared_memory:
; CHECK-NEXT: lanes: 16
; CHECK-NEXT: shared bytes: 0
define amdgpu_kernel void @no_shared_memory() {
  store i32 0, ptr addrspace(1) @in_global_memory
  ret void
}

; Fires: rows of 24 threads are whole vectors only if those have 8 lanes.
; OPTIONS: --block=24,2,1
; CHECK-LABEL: kernel rows_of_eight:
; CHECK-NEXT: lanes: 8
define amdgpu_kernel void @rows_of_eight() {
  ret void
}

; Must not: a single row cannot be mixed with another.
; OPTIONS: --block=24,1,1
; CHECK-LABEL: kernel one_row:
; CHECK-NEXT: lanes: 16
define amdgpu_kernel void @one_row() {
  ret void
}

; Must not: rows of 12 fit neither width.
; OPTIONS: --block=12,2,1
; CHECK-LABEL: kernel rows_of_twelve:
; CHECK-NEXT: lanes: 16
define amdgpu_kernel void @rows_of_twelve() {
  ret void
}

; Fires: the target decides otherwise.
; OPTIONS: --cpu=generic-8
; CHECK-LABEL: kernel narrow_target:
; CHECK-NEXT: lanes: 8
define amdgpu_kernel void @narrow_target() {
  ret void
}

; Must not: a variable that nothing uses takes no room, even if it is still in the module.
; OPTIONS: --passes=plan-layout
; CHECK-LABEL: kernel unused_variable:
; CHECK-NOT: shared unused
define amdgpu_kernel void @unused_variable() {
  ret void
}

; Fires: a pointer made from a number may reach all of dynamic shared memory.
; CHECK-LABEL: kernel numbered:
; CHECK: shared bytes: 65536
define amdgpu_kernel void @numbered() {
  store i32 0, ptr addrspace(3) inttoptr (i32 16 to ptr addrspace(3))
  ret void
}
