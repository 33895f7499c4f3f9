; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=16,1,1 %s | FileCheck %s

; Fires: a whole aligned line of a large launch bypasses the cache, and the run waits for it at its
; end.
; CHECK-LABEL: kernel fills:
; CHECK: [[LARGE:%.+]] = icmp ugt i64
; CHECK: [[WITHIN:%.+]] = and i64 %{{.*}}, 63
; CHECK-NEXT: [[ALIGNED:%.+]] = icmp eq i64 [[WITHIN]], 0
; CHECK: and i1 [[LARGE]], [[ALIGNED]]
; CHECK: store <16 x i32> splat (i32 5), ptr [[AT:%[^ ,)]+]], align 64, !nontemporal
; CHECK: store <16 x i32> splat (i32 5), ptr [[AT]], align 1{{$}}
; CHECK: define internal void @fills(
; CHECK: fence seq_cst
; CHECK-NEXT: ret void
define amdgpu_kernel void @fills(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Must not: a gang with an inactive lane takes the masked store.
; CHECK-LABEL: kernel masked:
; CHECK: and i64 %{{.*}}, 63
; CHECK: [[IDLE:%.+]] = xor <16 x i1> %{{.*}}, splat (i1 true)
; CHECK-NEXT: [[BITS:%.+]] = bitcast <16 x i1> [[IDLE]] to i16
; CHECK-NEXT: [[ANY:%.+]] = icmp ne i16 [[BITS]], 0
; CHECK-NEXT: [[WHOLE:%.+]] = xor i1 [[ANY]], true
; CHECK: and i1 %{{.*}}, [[WHOLE]]
; CHECK: !nontemporal
; CHECK: @llvm.masked.store
define amdgpu_kernel void @masked(ptr addrspace(1) %p, i32 %n) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  %some = icmp ult i32 %x, %n
  br i1 %some, label %then, label %exit
then:
  store i32 5, ptr addrspace(1) %at
  br label %exit
exit:
  ret void
}

; Must not: the kernel reads the array, so its lines are in the cache anyway.
; CHECK-LABEL: kernel updates:
; CHECK-NOT: nontemporal
; CHECK-NOT: fence
define amdgpu_kernel void @updates(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  %own = load i32, ptr addrspace(1) %at
  store i32 %own, ptr addrspace(1) %at
  ret void
}

; Must not: a fence may publish the store.
; OPTIONS: --block=32,1,1
; CHECK-LABEL: kernel publishes:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @publishes(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  fence syncscope("agent") release
  ret void
}

; Must not: a store in a loop may be made again.
; CHECK-LABEL: kernel in_loop:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @in_loop(ptr addrspace(1) %p, i1 %again) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  br label %loop
loop:
  store i32 5, ptr addrspace(1) %at
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the gang's bytes do not fill a line.
; CHECK-LABEL: kernel part_of_a_line:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @part_of_a_line(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i16], ptr addrspace(1) %p, i32 %block, i32 %x
  store i16 5, ptr addrspace(1) %at
  ret void
}

; Must not: every other element must keep its value.
; CHECK-LABEL: kernel gaps:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @gaps(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i64], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Must not: a pointer from memory may be to an array that is read.
; CHECK-LABEL: kernel unknown_array:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @unknown_array(ptr addrspace(1) %where) {
  %p = load ptr addrspace(1), ptr addrspace(1) %where
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Must not: this target cannot wait for such stores.
; OPTIONS: --cpu=generic-8
; CHECK-LABEL: kernel cannot_drain:
; CHECK-NOT: nontemporal
define amdgpu_kernel void @cannot_drain(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Fires: four stretches of a row's blocks take turns, if each has at least 32.
; CHECK-LABEL: kernel takes_turns:
; CHECK: define internal void @takes_turns(
; CHECK: [[LENGTH:%.+]] = udiv i32 %{{.*}}, 4
; CHECK-NEXT: icmp ult i32 [[LENGTH]], 32
; CHECK: urem i32 %{{.*}}, 4
define amdgpu_kernel void @takes_turns(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Must not: blocks that synchronize run in order.
; CHECK-LABEL: kernel in_order:
; CHECK: define internal void @in_order(
; CHECK-NOT: urem i32
define amdgpu_kernel void @in_order(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  fence syncscope("agent") release
  ret void
}
