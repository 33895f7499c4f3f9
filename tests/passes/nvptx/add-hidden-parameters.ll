; RUN: split-file %s parts
; RUN: %kc nvptx --arch=sm_90 --passes=add-hidden-parameters parts/good.ll | FileCheck parts/good.ll
; RUN: for part in parts/{variadic,mistyped,address}.ll; do \
; RUN:   not %kc nvptx --arch=sm_90 --passes=add-hidden-parameters $part 2>&1 | FileCheck $part; \
; RUN: done

;--- good.ll
; Must not: a declaration keeps its parameters.
; CHECK: declare i32 @declared(i32)
declare i32 @declared(i32)

; Fires: a function gets both, passes its own launch on, and may now read memory.
; CHECK: define internal i32 @recurses(i32 [[X:%.*]], ptr [[LAUNCH:%.*]], i32 %{{.*}}) [[PLAIN:#.]]
; CHECK-NEXT: [[INNER:%.*]] = call i32 @recurses(i32 [[X]], ptr [[LAUNCH]], i32 0)
; CHECK-NEXT: call i32 @declared(i32 [[INNER]])
define internal i32 @recurses(i32 %x) convergent memory(none) {
  %inner = call i32 @recurses(i32 %x)
  %result = call i32 @declared(i32 %inner)
  ret i32 %result
}

; Fires: a kernel's struct becomes flat bytes with amdgcn's alignment, unless it states its own.
; CHECK: define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %{{[0-9]+}},
; CHECK-SAME: ptr byref([16 x i8]) align 8 [[PAIR:%[0-9]+]],
; CHECK-SAME: ptr byref([4 x i8]) align 32 %{{[0-9]+}}, ptr [[LAUNCH:%[0-9]+]], i32 %
; CHECK: [[CONSTANT:%.*]] = addrspacecast ptr [[PAIR]] to ptr addrspace(4)
; CHECK: %first = load i32, ptr addrspace(4) [[CONSTANT]]
; CHECK: call i32 @recurses(i32 %first, ptr [[LAUNCH]], i32 0)
define amdgpu_kernel void @kernel(ptr addrspace(1) noalias %out,
                                  ptr addrspace(4) byref({ i32, double }) %pair,
                                  ptr addrspace(4) byref(i32) align 32 %aligned) {
  %first = load i32, ptr addrspace(4) %pair
  call i32 @recurses(i32 %first)
  ret void
}

; CHECK: attributes [[PLAIN]] = { convergent }

;--- variadic.ll
; Must not: nothing can follow a variable number of arguments.
; CHECK: error: the variadic function 'variadic' is not supported on NVIDIA
define void @variadic(...) {
  ret void
}

;--- mistyped.ll
; Must not: the call has too few arguments.
; CHECK: error: 'takes_one' is used as a function of another type
define void @takes_one(i32 %x) {
  call void @takes_one()
  ret void
}

;--- address.ll
; Must not: whoever calls through the address would pass no hidden parameters.
; CHECK: error: 'escapes' is used as a function of another type
define void @escapes(ptr %out) {
  store ptr @escapes, ptr %out
  ret void
}
