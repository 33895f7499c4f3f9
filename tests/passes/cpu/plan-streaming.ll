; RUN: each-kernel --passes=isolate,plan-streaming --cpu=generic-16 --block=256,1,1 %s | FileCheck %s

declare i64 @__rosehip_service(i32, i64, i64, i64)

define void @callee() {
  ret void
}

; Fires: each array that the threads walk through counts once.
; CHECK-LABEL: kernel two_arrays:
; CHECK-NEXT: bytes for each thread: 5{{$}}
; CHECK-NEXT: ways: 4
; CHECK-NEXT: bypass: yes
define amdgpu_kernel void @two_arrays(ptr addrspace(1) %out, ptr addrspace(1) %a) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  %in_a = getelementptr i8, ptr addrspace(1) %a, i32 %x
  %from_a = load i8, ptr addrspace(1) %in_a
  %again = load i32, ptr addrspace(1) %to
  ret void
}

; Fires: four arrays leave room for only two streams each.
; CHECK-LABEL: kernel four_arrays:
; CHECK-NEXT: bytes for each thread: 7{{$}}
; CHECK-NEXT: ways: 2
; CHECK-NEXT: bypass: yes
define amdgpu_kernel void @four_arrays(ptr addrspace(1) %out, ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %c) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  %in_a = getelementptr i8, ptr addrspace(1) %a, i32 %x
  %from_a = load i8, ptr addrspace(1) %in_a
  %in_b = getelementptr i8, ptr addrspace(1) %b, i32 %x
  %from_b = load i8, ptr addrspace(1) %in_b
  %in_c = getelementptr i8, ptr addrspace(1) %c, i32 %x
  %from_c = load i8, ptr addrspace(1) %in_c
  ret void
}

; Fires: a line for each thread is still a stream.
; CHECK-LABEL: kernel whole_lines:
; CHECK-NEXT: bytes for each thread: 64{{$}}
; CHECK-NEXT: ways: 4
; CHECK-NEXT: bypass: yes
define amdgpu_kernel void @whole_lines(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr [16 x i32], ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  ret void
}

; Must not: a longer step skips lines.
; CHECK-LABEL: kernel long_steps:
; CHECK-NEXT: bytes for each thread: 0{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @long_steps(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr [17 x i32], ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  ret void
}

; Must not: all threads store to one place.
; CHECK-LABEL: kernel no_step:
; CHECK-NEXT: bytes for each thread: 0{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @no_step(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr [0 x i32], ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  ret void
}

; Fires: what stays within the block neither counts nor synchronizes.
; CHECK-LABEL: kernel within_block:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 4
; CHECK-NEXT: bypass: yes
define amdgpu_kernel void @within_block(ptr addrspace(1) %out, ptr addrspace(3) %shared) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  %mine = getelementptr i32, ptr addrspace(3) %shared, i32 %x
  store volatile i32 0, ptr addrspace(3) %mine
  fence syncscope("workgroup") release
  ret void
}

; Must not: an atomic may publish the stores.
; CHECK-LABEL: kernel atomic:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @atomic(ptr addrspace(1) %out, ptr addrspace(1) %count) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  %old = atomicrmw add ptr addrspace(1) %count, i32 1 monotonic
  ret void
}

; Must not: a volatile store may publish them.
; CHECK-LABEL: kernel volatile:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @volatile(ptr addrspace(1) %out, ptr addrspace(1) %flag) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; Must not: a fence orders them for other blocks.
; CHECK-LABEL: kernel fence:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @fence(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  fence syncscope("agent") release
  ret void
}

; Must not: a callee may do any of that.
; CHECK-LABEL: kernel calls:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @calls(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  call void @callee()
  ret void
}

; Must not: the runtime may read them.
; CHECK-LABEL: kernel service:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @service(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  %result = call i64 @__rosehip_service(i32 1, i64 0, i64 0, i64 0)
  ret void
}

; Must not: blocks that may wait must start in order.
; CHECK-LABEL: kernel waits:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @waits(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  br label %loop
loop:
  br label %loop
}

; Must not: this target cannot wait for stores that bypass the cache.
; OPTIONS: --cpu=generic-8
; CHECK-LABEL: kernel cannot_drain:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 4
; CHECK-NEXT: bypass: no
define amdgpu_kernel void @cannot_drain(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  ret void
}

; Must not: a block of several rows has several streams already.
; OPTIONS: --block=16,16,1
; CHECK-LABEL: kernel tile:
; CHECK-NEXT: bytes for each thread: 4{{$}}
; CHECK-NEXT: ways: 1
; CHECK-NEXT: bypass: yes
define amdgpu_kernel void @tile(ptr addrspace(1) %out) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %x
  store i32 0, ptr addrspace(1) %to
  ret void
}
