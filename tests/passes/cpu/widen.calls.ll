; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=32,1,1 %s | FileCheck %s

; A gang has two parts. The second field of rosehip_kernel is the stack that it needs.

define i32 @triple(i32 %value) {
  %result = mul i32 %value, 3
  ret i32 %result
}

; Fires: a callee takes the gang's mask and a vector for each part, and is widened once.
; CHECK-LABEL: kernel calls_twice:
; CHECK: [[RESULTS:%.+]] = call { <16 x i32>, <16 x i32> } @triple(ptr %0, i32 %{{.*}}, i64 4294967295, <16 x i32> splat (i32 77), <16 x i32> splat (i32 77))
; CHECK-NEXT: [[FIRST:%.+]] = extractvalue { <16 x i32>, <16 x i32> } [[RESULTS]], 0
; CHECK-NEXT: [[SECOND:%.+]] = extractvalue { <16 x i32>, <16 x i32> } [[RESULTS]], 1
; CHECK-NEXT: @triple({{.*}}, <16 x i32> [[FIRST]], <16 x i32> [[SECOND]])
; CHECK: define internal { <16 x i32>, <16 x i32> } @triple(ptr %0, i32 %1, i64 %2, <16 x i32> %3, <16 x i32> %4)
; CHECK: mul <16 x i32> %3, splat (i32 3)
; CHECK-NEXT: mul <16 x i32> %4, splat (i32 3)
; CHECK-NOT: mul <16 x i32>
define amdgpu_kernel void @calls_twice() {
  %once = call i32 @triple(i32 77)
  %twice = call i32 @triple(i32 %once)
  ret void
}

define void @fill(ptr addrspace(1) %p) {
  store i32 5, ptr addrspace(1) %p
  ret void
}

; Must not: the callee stores only for the lanes that called it.
; CHECK-LABEL: kernel calls_under_mask:
; CHECK: call {} @fill(ptr %0, i32 %{{.*}}, i64 %
; CHECK: define internal {} @fill(ptr %0, i32 %1, i64 %2,
; CHECK: [[SECOND:%.+]] = lshr i64 %2, 16
; CHECK-NEXT: [[BITS:%.+]] = trunc i64 [[SECOND]] to i16
; CHECK-NEXT: [[MASK:%.+]] = bitcast i16 [[BITS]] to <16 x i1>
; CHECK: @llvm.masked.scatter{{.*}}<16 x i1> [[MASK]])
define amdgpu_kernel void @calls_under_mask(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %some = icmp ult i32 %x, %n
  br i1 %some, label %then, label %exit
then:
  call void @fill(ptr addrspace(1) %p)
  br label %exit
exit:
  ret void
}

define i32 @count_down(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %bottom, label %deeper
bottom:
  ret i32 77
deeper:
  %less = sub i32 %n, 1
  %result = call i32 @count_down(i32 %less)
  ret i32 %result
}

; Fires: a recursion gets 16 MiB of stack, ends when no lane goes deeper, and blends its returns.
; CHECK-LABEL: kernel recursion:
; CHECK: @rosehip_kernel = {{.*}} i64 {{16[0-9]{6},}}
; CHECK: define internal { <16 x i32>, <16 x i32> } @count_down(
; CHECK-DAG: select <16 x i1> %{{.*}}, <16 x i32> splat (i32 77), <16 x i32> %
; CHECK-DAG: call { <16 x i32>, <16 x i32> } @count_down(ptr %0, i32 %1, i64 %
define amdgpu_kernel void @recursion() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %result = call i32 @count_down(i32 %x)
  ret void
}

; Must not: two calls of one function are no recursion.
; CHECK-LABEL: kernel no_recursion:
; CHECK: @rosehip_kernel = {{.*}} i64 {{[0-9]{4,5},}}
define amdgpu_kernel void @no_recursion() {
  %once = call i32 @triple(i32 1)
  %again = call i32 @triple(i32 2)
  ret void
}

; Fires: each lane copies or fills for itself.
; CHECK-LABEL: kernel memory_calls:
; CHECK: call void @llvm.memmove.p0.p0.i64(ptr align 1 %{{.*}}, ptr align 1 %{{.*}}, i64 %
; CHECK: call void @llvm.memset.p0.i64(ptr align 1 %{{.*}}, i8 77, i64 %
define amdgpu_kernel void @memory_calls(ptr addrspace(1) %p, ptr addrspace(1) %from, i64 %size) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [1000 x i8], ptr addrspace(1) %p, i32 %x
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %at, ptr addrspace(1) %from, i64 %size, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %at, i8 77, i64 %size, i1 false)
  ret void
}
