; RUN: %kc cpu --cpu=generic-8 --passes=lower-function-pointers %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_90 --passes=lower-function-pointers %s | FileCheck %s

; Fires: a table holds the functions' numbers, also where it names one by an alias.
; CHECK: @table = {{.*}} [ptr inttoptr (i64 16 to ptr), ptr inttoptr (i64 32 to ptr)]
@table = addrspace(1) constant [2 x ptr] [ptr @twice, ptr @other_name]
@other_name = alias i32 (i32), ptr @negate

define i32 @twice(i32 %x) !rosehip.number !{i64 16} {
  %result = add i32 %x, %x
  ret i32 %result
}

define i32 @negate(i32 signext %x) !rosehip.number !{i64 32} {
  %result = sub i32 0, %x
  ret i32 %result
}

define void @ignore(ptr %pointer) !rosehip.number !{i64 48} {
  ret void
}

define amdgpu_kernel void @kernel(ptr %pointer) !rosehip.number !{i64 64} {
  ret void
}

define i32 @unnumbered(i32 %x) {
  ret i32 %x
}

; Must not: a direct call keeps its callee, even one that takes its own address.
; CHECK-LABEL: @calls_directly(
; CHECK-NEXT: call i32 @twice(i32 1)
; CHECK-NEXT: call void @ignore(ptr inttoptr (i64 48 to ptr))
define void @calls_directly() {
  call i32 @twice(i32 1)
  call void @ignore(ptr @ignore)
  ret void
}

; Fires: calls of one type share a dispatcher, which takes the pointer last.
; CHECK-LABEL: @calls_indirectly(
; CHECK-NEXT: [[FIRST:%.*]] = call i32 [[OF_INTEGER:@.*]](i32 1, ptr %f)
; CHECK-NEXT: [[SECOND:%.*]] = call i32 [[OF_INTEGER]](i32 [[FIRST]], ptr %g)
; CHECK-NEXT: ret i32 [[SECOND]]
define i32 @calls_indirectly(ptr %f, ptr %g) {
  %first = call i32 %f(i32 1)
  %second = call i32 %g(i32 %first)
  ret i32 %second
}

; Fires: the global pointer from a vtable is made flat for the dispatcher of its own type.
; CHECK-LABEL: @calls_virtually(
; CHECK-NEXT: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) %method to ptr
; CHECK-NEXT: call void [[OF_POINTER:@.*]](ptr %this, ptr [[FLAT]])
define void @calls_virtually(ptr addrspace(1) %method, ptr %this) {
  call addrspace(1) void %method(ptr %this)
  ret void
}

; Must not: neither assembly nor a variadic call can be dispatched.
; CHECK-LABEL: @calls_otherwise(
; CHECK-NEXT: call void asm "s_nop 0"
; CHECK-NEXT: call void (i32, ...) %f(i32 1, i32 2)
define void @calls_otherwise(ptr %f) {
  call void asm "s_nop 0", ""()
  call void (i32, ...) %f(i32 1, i32 2)
  ret void
}

; Fires: each number leads to its function, and any other to a report and a trap.
; CHECK: Function Attrs: convergent
; CHECK-NEXT: define internal i32 [[OF_INTEGER]](i32 [[X:%.*]], ptr [[POINTER:%.*]])
; CHECK: [[NUMBER:%.*]] = ptrtoint ptr [[POINTER]] to i64
; CHECK-NEXT: switch i64 [[NUMBER]], label %[[UNKNOWN:.*]] [
; CHECK-NEXT: i64 16, label %[[TWICE:.*]]
; CHECK-NEXT: i64 32, label %[[NEGATE:.*]]
; CHECK-NEXT: ]
; CHECK: [[UNKNOWN]]:
; CHECK-DAG: icmp uge i64 [[NUMBER]], 16
; CHECK-DAG: icmp ule i64 [[NUMBER]], 64
; CHECK: call i64 @__rosehip_service(i32 9, i64 [[NUMBER]],
; CHECK-NEXT: call void @llvm.trap()
; CHECK: [[TWICE]]:
; CHECK-NEXT: [[RESULT:%.*]] = call i32 @twice(i32 [[X]])
; CHECK-NEXT: ret i32 [[RESULT]]
; CHECK: [[NEGATE]]:
; CHECK-NEXT: call i32 @negate(i32 signext [[X]])

; Must not: a kernel is no target, though it has the type.
; CHECK: define internal void [[OF_POINTER]](
; CHECK: switch
; CHECK-NEXT: i64 48, label
; CHECK-NEXT: ]
