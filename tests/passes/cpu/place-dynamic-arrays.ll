; RUN: %kc cpu --passes=place-dynamic-arrays %s | FileCheck %s

target datalayout = "A5-p5:32:32"

declare void @use(ptr addrspace(5))

; Fires: an array of run-time size comes from the arena, if there is room.
; CHECK-LABEL: @run_time_size(
; CHECK: %arena = alloca [131136 x i8]
; CHECK: icmp ule i64
; CHECK: call i64 @__rosehip_service(i32 10, i64 131072,
; CHECK: [[ARRAY:%.+]] = getelementptr inbounds i8, ptr addrspace(5) %arena
; CHECK: call void @use(ptr addrspace(5) [[ARRAY]])
define void @run_time_size(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(5)
  call void @use(ptr addrspace(5) %array)
  ret void
}

; Fires: each call of a recursive function has a small arena.
; CHECK-LABEL: @recursive(
; CHECK: %arena = alloca [4160 x i8]
define void @recursive(i32 %n) {
  %array = alloca i32, i32 %n, addrspace(5)
  call void @use(ptr addrspace(5) %array)
  call void @recursive(i32 %n)
  ret void
}

; Fires: each round needs new memory, though the size is constant.
; CHECK-LABEL: @grows(
; CHECK: %arena = alloca
define void @grows(i1 %again) {
entry:
  br label %loop
loop:
  %array = alloca [16 x i8], addrspace(5)
  call void @use(ptr addrspace(5) %array)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: each round gives its array back, so one place in the entry will do.
; CHECK-LABEL: @scoped(
; CHECK-NEXT: entry:
; CHECK-NEXT: = alloca [16 x i8]
; CHECK-NOT: {{arena|call .*llvm.stack}}
define void @scoped(i1 %again) {
entry:
  br label %loop
loop:
  %top = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca [16 x i8], addrspace(5)
  call void @use(ptr addrspace(5) %array)
  call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
