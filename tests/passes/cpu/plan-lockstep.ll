; RUN: each-kernel --passes=isolate,plan-lockstep --cpu=generic-8 --block=256,1,1 %s | FileCheck %s

@variable = addrspace(1) global i32 0
declare i64 @__rosehip_service(i32, i64, i64, i64)

define void @stores(ptr addrspace(1) %to) {
  store i32 0, ptr addrspace(1) %to
  ret void
}

; Fires: a lane writes what another reads.
; CHECK-LABEL: kernel reads_another:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @reads_another(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %p
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Must not: each lane keeps to its own element.
; CHECK-LABEL: kernel own_element:
; CHECK-NEXT: needs lockstep: no
; CHECK-NEXT: apart: no more
define amdgpu_kernel void @own_element(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Fires: the rows of one wave have the same elements.
; OPTIONS: --block=16,16,1
; CHECK-LABEL: kernel rows_share:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @rows_share(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Must not: a wave lies in one row.
; OPTIONS: --block=32,8,1
; CHECK-LABEL: kernel long_rows:
; CHECK-NEXT: needs lockstep: no
define amdgpu_kernel void @long_rows(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Fires: lanes 16 apart have the same element.
; CHECK-LABEL: kernel index_wraps:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @index_wraps(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %low = and i32 %x, 15
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %low
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Must not: both fields are the lane's own.
; CHECK-LABEL: kernel own_record:
; CHECK-NEXT: needs lockstep: no
define amdgpu_kernel void @own_record(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %x
  %other = getelementptr i8, ptr addrspace(1) %own, i32 4
  %value = load i32, ptr addrspace(1) %other
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Fires: that is the next lane's field.
; CHECK-LABEL: kernel next_record:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @next_record(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %x
  %other = getelementptr i8, ptr addrspace(1) %own, i32 8
  %value = load i32, ptr addrspace(1) %other
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Must not: the loop moves each lane on by whole waves.
; CHECK-LABEL: kernel strides_by_waves:
; CHECK-NEXT: needs lockstep: no
define amdgpu_kernel void @strides_by_waves(ptr addrspace(1) %p, i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %step = shl i32 %n, 5
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %i, ptr addrspace(1) %own
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a lane may come to where another has been.
; CHECK-LABEL: kernel strides_by_less:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @strides_by_less(ptr addrspace(1) %p, i32 %n) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %step = shl i32 %n, 4
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %next, %loop ]
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %i
  store i32 %i, ptr addrspace(1) %own
  %next = add i32 %i, %step
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the runtime sees to it that the arguments are apart.
; CHECK-LABEL: kernel two_arguments:
; CHECK-NEXT: needs lockstep: no
; CHECK-NEXT: apart: 0 read, 8 written, no more
define amdgpu_kernel void @two_arguments(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; Fires: the runtime has found that they are not.
; OPTIONS: --block=256,1,1+overlap
; CHECK-LABEL: kernel overlap:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @overlap(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; Fires: code for any block serves any arguments.
; OPTIONS: --block=any
; CHECK-LABEL: kernel any_block:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @any_block(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; Must not: nothing is written.
; OPTIONS: --block=any
; CHECK-LABEL: kernel only_reads:
; CHECK-NEXT: needs lockstep: no
; CHECK-NEXT: apart: no more
define amdgpu_kernel void @only_reads(ptr addrspace(1) %p, ptr addrspace(1) %q) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %a = load i32, ptr addrspace(1) %p
  %b = load i32, ptr addrspace(1) %q
  ret void
}

; Must not: a member of an argument is as good as an argument.
; CHECK-LABEL: kernel member:
; CHECK-NEXT: needs lockstep: no
; CHECK-NEXT: apart: 0 read, 24 written, no more
define amdgpu_kernel void @member(ptr addrspace(1) %p, ptr addrspace(4) byref([3 x i64]) align 8 %views) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i8, ptr addrspace(4) %views, i32 16
  %q = load ptr addrspace(1), ptr addrspace(4) %at
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %value = load i32, ptr addrspace(1) %own
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; Must not: the runtime also tells an argument from a variable.
; CHECK-LABEL: kernel with_variable:
; CHECK-NEXT: needs lockstep: no
; CHECK-NEXT: apart: 0 written, no more
define amdgpu_kernel void @with_variable(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %value = load i32, ptr addrspace(1) @variable
  store i32 %value, ptr addrspace(1) %p
  ret void
}

; Fires: a pointer from memory may point anywhere.
; CHECK-LABEL: kernel loaded_pointer:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @loaded_pointer(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %q = load ptr addrspace(1), ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %q
  ret void
}

; Fires: a choice of pointers reaches both objects.
; CHECK-LABEL: kernel either:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @either(ptr addrspace(1) %p, ptr addrspace(1) %q, i1 %which) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %r = select i1 %which, ptr addrspace(1) %p, ptr addrspace(1) %q
  %value = load i32, ptr addrspace(1) %r
  store i32 %value, ptr addrspace(1) %q
  ret void
}

; Fires: a function's store may be made many times.
; CHECK-LABEL: kernel in_callee:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @in_callee(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  call void @stores(ptr addrspace(1) %p)
  ret void
}

; Must not: these sums come out the same in any order.
; CHECK-LABEL: kernel blind_sums:
; CHECK-NEXT: needs lockstep: no
define amdgpu_kernel void @blind_sums(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %b = atomicrmw add ptr addrspace(1) %own, i32 1 monotonic
  ret void
}

; Fires: these updates do not.
; CHECK-LABEL: kernel mixed_updates:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @mixed_updates(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %a = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  %b = atomicrmw xor ptr addrspace(1) %own, i32 1 monotonic
  ret void
}

; Fires: all lanes print their first line before any prints its second.
; CHECK-LABEL: kernel prints_twice:
; CHECK-NEXT: needs lockstep: yes
define amdgpu_kernel void @prints_twice(ptr addrspace(1) %p) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %a = call i64 @__rosehip_service(i32 3, i64 0, i64 0, i64 0)
  %b = call i64 @__rosehip_service(i32 3, i64 0, i64 0, i64 0)
  ret void
}
