; RUN: each-kernel --passes=isolate,foresee --check=31 --cpu=generic-8 --block=256,1,1 %s | FileCheck %s

define ptr @step(ptr %0) {
  %2 = load ptr, ptr %0
  %3 = getelementptr i8, ptr %2, i64 8
  %4 = load ptr, ptr %3
  %5 = getelementptr i8, ptr %4, i64 16
  %6 = load ptr, ptr %5
  %7 = getelementptr i8, ptr %6, i64 24
  %8 = load ptr, ptr %7
  %9 = getelementptr i8, ptr %8, i64 32
  ret ptr %9
}

define ptr @steps_6(ptr %0) {
  %2 = call ptr @step(ptr %0)
  %3 = call ptr @step(ptr %2)
  %4 = call ptr @step(ptr %3)
  %5 = call ptr @step(ptr %4)
  %6 = call ptr @step(ptr %5)
  %7 = call ptr @step(ptr %6)
  ret ptr %7
}

define ptr @steps_36(ptr %0) {
  %2 = call ptr @steps_6(ptr %0)
  %3 = call ptr @steps_6(ptr %2)
  %4 = call ptr @steps_6(ptr %3)
  %5 = call ptr @steps_6(ptr %4)
  %6 = call ptr @steps_6(ptr %5)
  %7 = call ptr @steps_6(ptr %6)
  ret ptr %7
}

define ptr @steps_216(ptr %0) {
  %2 = call ptr @steps_36(ptr %0)
  %3 = call ptr @steps_36(ptr %2)
  %4 = call ptr @steps_36(ptr %3)
  %5 = call ptr @steps_36(ptr %4)
  %6 = call ptr @steps_36(ptr %5)
  %7 = call ptr @steps_36(ptr %6)
  ret ptr %7
}

; Fires: a long, uneven loop stores through pointers that it has loaded.
; CHECK-LABEL: kernel long_walk:
; CHECK-NEXT: lanes part: yes
define amdgpu_kernel void @long_walk(ptr addrspace(1) %heads) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr ptr, ptr addrspace(1) %heads, i32 %x
  %head = load ptr, ptr addrspace(1) %own
  br label %loop
loop:
  %at = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = call ptr @steps_216(ptr %at)
  store ptr null, ptr %at
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Must not: a short one keeps lockstep.
; CHECK-LABEL: kernel short_walk:
; CHECK-NEXT: lanes part: no
define amdgpu_kernel void @short_walk(ptr addrspace(1) %heads) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr ptr, ptr addrspace(1) %heads, i32 %x
  %head = load ptr, ptr addrspace(1) %own
  br label %loop
loop:
  %at = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = call ptr @steps_6(ptr %at)
  store ptr null, ptr %at
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Must not: so does one in which the lanes are seen to meet.
; CHECK-LABEL: kernel marks_heads:
; CHECK-NEXT: lanes part: no
define amdgpu_kernel void @marks_heads(ptr addrspace(1) %heads) {
entry:
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr ptr, ptr addrspace(1) %heads, i32 %x
  %head = load ptr, ptr addrspace(1) %own
  br label %loop
loop:
  %at = phi ptr [ %head, %entry ], [ %next, %loop ]
  %next = call ptr @steps_216(ptr %at)
  store ptr null, ptr %at
  store ptr %next, ptr addrspace(1) %heads
  %more = icmp ne ptr %next, null
  br i1 %more, label %loop, label %done
done:
  ret void
}
