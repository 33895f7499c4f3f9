; RUN: each-kernel --passes=isolate,widen,optimize --cpu=generic-16 --block=96,1,1 %s | FileCheck %s

; The runtime's services are at these offsets: 24 barrier and 32 yield. The third
; field of rosehip_kernel has the flags: 1 if it may wait, 2 if it calls services, 4 if it may poll.

; Fires: waves that may come to different barriers are coroutines, and each barrier calls the
; runtime.
; CHECK-LABEL: kernel diverging_barriers:
; CHECK: @rosehip_kernel = {{.*}}, i32 2, i32 {{.*}}, i64 0,
; CHECK: define internal void @diverging_barriers(
; CHECK: [[FIELD:%.+]] = getelementptr i8, ptr %{{.*}}, i64 24
; CHECK-NEXT: [[BARRIER:%.+]] = load ptr, ptr [[FIELD]]
; CHECK-NEXT: call void [[BARRIER]](ptr
; CHECK: store i32 11,
; CHECK: call void %{{.*}}(ptr
; CHECK: define internal void @run(
; CHECK: call void %{{.*}}(ptr {{.*}}@diverging_barriers,
define amdgpu_kernel void @diverging_barriers(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %some = icmp ult i32 %x, %n
  br i1 %some, label %then, label %exit
then:
  call void @llvm.amdgcn.s.barrier()
  br label %exit
exit:
  store i32 11, ptr addrspace(1) %p
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Fires: a waiting loop gives way once in 16 rounds, and the kernel says that it may wait.
; OPTIONS: --passes=isolate,widen
; CHECK-LABEL: kernel waits:
; CHECK: @rosehip_kernel = {{.*}}, i32 7, i32 0, i64 0,
; CHECK: [[ROUNDS:%.+]] = and i32 %{{.*}}, 15
; CHECK: icmp eq i32 [[ROUNDS]], 0
; CHECK: [[FIELD:%.+]] = getelementptr i8, ptr %{{.*}}, i64 32
; CHECK-NEXT: [[YIELD:%.+]] = load ptr, ptr [[FIELD]]
; CHECK-NEXT: call void [[YIELD]](ptr
; CHECK: load volatile i32
define amdgpu_kernel void @waits(ptr addrspace(1) %flag) {
  br label %loop
loop:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: a loop that only counts never gives way.
; CHECK-LABEL: kernel counts:
; CHECK: @rosehip_kernel = {{.*}}, i32 0, i32 0, i64 0,
; CHECK-NOT: call void %
; CHECK-NOT: @run
define amdgpu_kernel void @counts(ptr addrspace(1) %flag, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %seen = load volatile i32, ptr addrspace(1) %flag
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: where waves give way, a fence within the block must still hold LLVM back.
; CHECK-LABEL: kernel fence_while_waiting:
; CHECK: fence syncscope("singlethread") seq_cst
define amdgpu_kernel void @fence_while_waiting(ptr addrspace(3) %flag) {
  br label %loop
loop:
  fence syncscope("workgroup") acquire
  %seen = load i32, ptr addrspace(3) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
