; RUN: %kc cpu --cpu=generic-8 --check=1 --passes=instrument %s \
; RUN:   | FileCheck %s -DFAULT='@__rosehip_check.gang.i64(i32 1,' \
; RUN:       --implicit-check-not='@__rosehip_check.gang.i{{[0-9]+}}(i32 {{[2-9]}}'
; RUN: %kc cpu --cpu=generic-8 --check=4 --passes=instrument %s \
; RUN:   | FileCheck %s --check-prefix=UNASKED

; Must not: no bounds are tested for another check.
; UNASKED-NOT: @__rosehip_check.find

; The bounds of the objects that the compiler knows: base, size and kind.
; CHECK-DAG: [[ARRAY:@check.bounds[.0-9]*]] = {{.*}} { i64 0, i64 40, i64 0,
; CHECK-DAG: [[ARGUMENT:@check.bounds[.0-9]*]] = {{.*}} { i64 0, i64 24, i64 1,
; CHECK-DAG: [[TILE:@check.bounds[.0-9]*]] = {{.*}} { i64 0, i64 256, i64 2,
; CHECK-DAG: [[TABLE:@check.bounds[.0-9]*]] = {{.*}} { i64 0, i64 32, i64 3,
@tile = addrspace(3) global [64 x i32] poison
@table = addrspace(1) global [8 x i32] zeroinitializer
@dynamic = external addrspace(3) global [0 x i32]

; Fires: a load runs if all lanes are inside and aligned or the runtime allows it, and else gives 0.
; CHECK-LABEL: @looks_up(
; CHECK: [[ADDRESS:%.*]] = ptrtoint ptr %in to i64
; CHECK-NEXT: [[BOUNDS:%.*]] = call ptr @__rosehip_check.find(i64 [[ADDRESS]])
; CHECK: [[START:%.*]] = sub i64 [[ADDRESS]],
; CHECK: [[STEP:%.*]] = mul i64 %i, 4
; CHECK-NEXT: [[STEPS:%.*]] = add i64 [[STEP]], 0
; CHECK-NEXT: [[OFFSET:%.*]] = add i64 [[START]], [[STEPS]]
; CHECK: [[LOW:%.*]] = and i64 {{.*}}, 3
; CHECK-NEXT: [[ALIGNED:%.*]] = icmp eq i64 [[LOW]], 0
; CHECK: [[SIZE:%.*]] = load i64, {{.*}} !invariant.load
; CHECK-NEXT: [[PAST:%.*]] = add i64 [[SIZE]], 1
; CHECK-NEXT: [[END:%.*]] = call i64 @llvm.usub.sat.i64(i64 [[PAST]], i64 4)
; CHECK-NEXT: [[LIMIT:%.*]] = select i1 [[ALIGNED]], i64 [[END]], i64 0
; CHECK-NEXT: [[SOUND:%.*]] = icmp ult i64 [[OFFSET]], [[LIMIT]]
; CHECK-NEXT: call i1 @__rosehip_check.holds(i1 [[SOUND]])
; CHECK: br i1 {{.*}}, label %[[ASK:.*]], label %[[PLAIN:.*]]
; CHECK: {{^}}[[PLAIN]]:
; CHECK-NEXT: [[PLAIN_VALUE:%.*]] = load i32,
; CHECK: {{^}}[[ASK]]:
; CHECK-NEXT: [[FAULT]] i32 {{[0-9]+}}, ptr [[BOUNDS]], i64 [[OFFSET]], i64 4,
; CHECK: br i1 {{.*}}, label %[[LOAD:.*]], label
; CHECK: [[LOAD]]:
; CHECK-NEXT: [[VALUE:%.*]] = load i32,
; CHECK: [[ASKED:%.*]] = phi i32 [ [[VALUE]], %[[LOAD]] ], [ 0,
; CHECK: [[RESULT:%.*]] = phi i32 [ [[ASKED]], {{.*}} [ [[PLAIN_VALUE]], %[[PLAIN]] ]
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @looks_up(ptr %in, i64 %i) {
  %element = getelementptr i32, ptr %in, i64 %i
  %value = load i32, ptr %element
  ret i32 %value
}

; Must not: an object that the compiler knows is not looked up, even through a cast. An access
; at a constant place inside it gets no test.
; CHECK-LABEL: @knows_objects(
; CHECK-NOT: @__rosehip_check.find
; CHECK: [[FAULT]] i32 {{[0-9]+}}, ptr [[ARRAY]], i64 40, i64 4,
; CHECK-NOT: [[FAULT]]
; CHECK: ret void
define amdgpu_kernel void @knows_objects(ptr addrspace(4) byref([3 x i64]) %argument) {
  %array = alloca [10 x i32], addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %array to ptr
  %past = getelementptr i32, ptr %flat, i64 10
  store i32 1, ptr %past
  load i64, ptr addrspace(4) %argument
  store i16 1, ptr addrspace(3) @tile
  atomicrmw add ptr addrspace(1) @table, i32 1 monotonic
  ret void
}

; Fires: only the runtime knows the size of dynamic shared memory.
; CHECK-LABEL: @uses_dynamic(
; CHECK: [[BOUNDS:%.*]] = call ptr @__rosehip_check.dynamic()
; CHECK: [[FAULT]] i32 {{[0-9]+}}, ptr [[BOUNDS]], i64 0,
define void @uses_dynamic() {
  store i32 1, ptr addrspace(3) @dynamic
  ret void
}

; Fires: the bounds follow the pointer through a choice.
; CHECK-LABEL: @chooses(
; CHECK: [[OTHER:%.*]] = call ptr @__rosehip_check.find(
; CHECK: [[BOUNDS:%.*]] = select i1 %first, ptr [[TABLE]], ptr [[OTHER]]
; CHECK-NEXT: [[OFFSET:%.*]] = select i1 %first, i64 0, i64 %
; CHECK: [[FAULT]] i32 {{[0-9]+}}, ptr [[BOUNDS]], i64 [[OFFSET]],
define void @chooses(i1 %first, ptr addrspace(1) %other) {
  %chosen = select i1 %first, ptr addrspace(1) @table, ptr addrspace(1) %other
  store i32 1, ptr addrspace(1) %chosen
  ret void
}

; Must not: a pointer that walks keeps its object's bounds, and cannot stray into the next one's.
; CHECK-LABEL: @walks(
; CHECK-NOT: @__rosehip_check.find
; CHECK: [[BOUNDS:%.*]] = phi ptr [ [[TABLE]], %entry ]
; CHECK-NEXT: [[OFFSET:%.*]] = phi i64 [ 0, %entry ], [ [[NEXT:%[0-9]+]],
; CHECK: [[FAULT]] i32 {{[0-9]+}}, ptr [[BOUNDS]], i64 [[OFFSET]],
; CHECK: [[NEXT]] = add i64 [[OFFSET]], 4
define void @walks(i1 %again) {
entry:
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ @table, %entry ], [ %next, %loop ]
  store i32 1, ptr addrspace(1) %at
  %next = getelementptr i32, ptr addrspace(1) %at, i64 1
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: a copy runs only if both of its ends are sound for its whole length.
; CHECK-LABEL: @copies(
; CHECK: [[FAULT]] i32 [[#SITE:]], ptr [[TABLE]], i64 0, i64 %length,
; CHECK: [[TO:%.*]] = or i1
; CHECK: [[FAULT]] i32 [[#SITE+1]], ptr [[TILE]], i64 0, i64 %length,
; CHECK: [[FROM:%.*]] = or i1
; CHECK-NEXT: [[BOTH:%.*]] = and i1 [[TO]], [[FROM]]
; CHECK-NEXT: br i1 [[BOTH]], label %[[COPY:.*]], label
; CHECK: [[COPY]]:
; CHECK-NEXT: call void @llvm.memcpy
define void @copies(i64 %length) {
  call void @llvm.memcpy.p1.p3.i64(ptr addrspace(1) @table, ptr addrspace(3) @tile,
                                   i64 %length, i1 false)
  ret void
}

; Fires: in a program that frees memory itself, an object's size is read anew each time.
; RUN: sed 's/@might_free/@__ockl_dm_dealloc/' %s > frees.ll
; RUN: %kc cpu --cpu=generic-8 --check=1 --passes=instrument frees.ll \
; RUN:   | FileCheck %s --check-prefix=FREES
; FREES-LABEL: @frees(
; FREES: [[FIELD:%.*]] = getelementptr i8, ptr {{.*}}, i64 8
; FREES-NEXT: load i64, ptr [[FIELD]], align 1{{$}}
define void @frees(ptr %memory) {
  call void @might_free(ptr %memory)
  store i32 1, ptr %memory
  ret void
}

declare void @might_free(ptr)
