; Where a taint goes: into reports, through memory, and through each kind of primitive. READ gives
; a load's taint, WRITE takes a store's, and USE reports one: see abi/cpu_check.h.
; RUN: %kc cpu --cpu=generic-8 --check=2 --passes=instrument %s \
; RUN:   | FileCheck %s --implicit-check-not='gang.i64(i32 6,' -DUSE='gang.i64(i32 6,' \
; RUN:       -DREAD='call i32 @__rosehip_check.gang.i64(i32 2,' -DWRITE='gang.i64(i32 2,'
; RUN: %kc cpu --cpu=generic-8 --check=8 --passes=instrument %s | FileCheck %s --check-prefix=SYNC

; Must not: a copy is not reported, but takes its taint along.
; CHECK-LABEL: @copies(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[WRITE]] {{.*}} ptr %out, {{.*}}, i32 [[TAINT]])
define void @copies(ptr %in, ptr %out) {
  %value = load i32, ptr %in
  %same = bitcast i32 %value to float
  store float %same, ptr %out
  ret void
}

; Fires: a branch with effects on a tainted value is reported, only by the lanes that have the taint.
; CHECK-LABEL: @branches(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[BITS:%.*]] = and i32 [[TAINT]], -1
; CHECK-NEXT: [[BAD:%.*]] = icmp ne i32 [[BITS]], 0
; CHECK-NEXT: br i1 [[BAD]], label %[[REPORT:.*]], label
; CHECK: [[REPORT]]:
; CHECK-NEXT: [[USE]] {{.*}}, i32 [[TAINT]])
; CHECK: label %store, label %exit
define void @branches(ptr %in) {
  %flag = load i1, ptr %in
  br i1 %flag, label %store, label %exit
store:
  store i1 false, ptr %in
  br label %exit
exit:
  ret void
}

; Fires: so is a tainted address, an atomic's operand, a length, and what goes to printf.
; CHECK-LABEL: @uses(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[USE]] {{.*}}, i32 [[TAINT]])
; CHECK: store i32 1,
; CHECK: [[USE]] {{.*}}, i32 [[TAINT]])
; CHECK: atomicrmw
; CHECK: [[USE]] {{.*}}, i32 [[TAINT]])
; CHECK: @llvm.memset
; CHECK: [[USE]] {{.*}}, i32 [[TAINT]])
; CHECK: @__ockl_printf_begin
define void @uses(ptr %in) {
  %value = load i64, ptr %in
  %address = inttoptr i64 %value to ptr
  store i32 1, ptr %address
  atomicrmw add ptr %in, i64 %value monotonic
  call void @llvm.memset.p0.i64(ptr %in, i8 0, i64 %value, i1 false)
  call i64 @__ockl_printf_begin(i64 %value)
  ret void
}

; Must not: a taint is not reported at a call or a return, but goes along.
; CHECK-LABEL: @calls(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[PAIR:%.*]] = call { i32, i32 } @hands_back(i32 %value, i32 [[TAINT]])
; CHECK: [[BACK:%.*]] = extractvalue { i32, i32 } [[PAIR]], 1
; CHECK: [[WRITE]] {{.*}}, i32 [[BACK]])
define void @calls(ptr %in, ptr %out) {
  %value = load i32, ptr %in
  %result = call i32 @hands_back(i32 %value)
  store i32 %result, ptr %out
  ret void
}

define i32 @hands_back(i32 %value) {
  ret i32 %value
}

; Must not: a branch that only chooses a value passes its taint on to that.
; CHECK-LABEL: @chooses(
; CHECK: [[CHOICE:%.*]] = phi i32 [ %{{[0-9]+}}, %other ], [ %{{[0-9]+}}, %entry ]
; CHECK: [[WRITE]] {{.*}}, i32 [[CHOICE]])
define void @chooses(ptr %in, ptr %out) {
entry:
  %flag = load i1, ptr %in
  br i1 %flag, label %other, label %join
other:
  br label %join
join:
  %chosen = phi i32 [ 1, %other ], [ 2, %entry ]
  store i32 %chosen, ptr %out
  ret void
}

; Fires: a phi has a phi of taints.
; CHECK-LABEL: @joins(
; CHECK: [[TAINT:%.*]] = [[READ]]
; CHECK: [[EITHER:%.*]] = phi i32 [ [[TAINT]], %read ], [ 0, %entry ]
; CHECK: [[WRITE]] {{.*}}, i32 [[EITHER]])
define void @joins(i1 %reads, ptr %in, ptr %out) {
entry:
  br i1 %reads, label %read, label %join
read:
  %value = load i32, ptr %in
  br label %join
join:
  %either = phi i32 [ %value, %read ], [ 5, %entry ]
  store i32 %either, ptr %out
  ret void
}

; Fires: a local array has an array of taints, which starts clean.
; CHECK-LABEL: @keeps_in_array(
; CHECK-NEXT: [[TAINTS:%.*]] = alloca [5 x i32]
; CHECK: call void @llvm.memset{{.*}} [[TAINTS]], i8 0, i64 16,
; CHECK: [[TAINT:%.*]] = [[READ]]
; CHECK: call i64 @llvm.umin.i64(i64 3, i64 3)
; CHECK: store i32 [[TAINT]], ptr addrspace(5)
; CHECK: call i64 @llvm.umin.i64(i64 0, i64 3)
; CHECK: [[KEPT:%.*]] = load i32, ptr addrspace(5)
; CHECK: [[WRITE]] {{.*}}, i32 [[KEPT]])
define void @keeps_in_array(ptr %in, ptr %out) {
  %array = alloca [4 x i16], addrspace(5)
  %value = load i16, ptr %in
  %last = getelementptr i16, ptr addrspace(5) %array, i32 3
  store i16 %value, ptr addrspace(5) %last
  %first = load i16, ptr addrspace(5) %array
  store i16 %first, ptr %out
  ret void
}

; Must not: an array that a call may write counts as clean.
; CHECK-LABEL: @lends_array(
; CHECK-NEXT: %array = alloca
; CHECK: [[WRITE]] {{.*}} ptr %out, {{.*}}, i32 0)
define void @lends_array(ptr %out) {
  %array = alloca [4 x i16], addrspace(5)
  call void @fill(ptr addrspace(5) %array)
  %first = load i16, ptr addrspace(5) %array
  store i16 %first, ptr %out
  ret void
}

; Fires: a primitive that computes taints all of its result.
; CHECK-LABEL: @computes(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[SPREAD:%.*]] = or i32 [[TAINT]], 131071
; CHECK: [[RESULT:%.*]] = select i1 {{.*}}, i32 0, i32 [[SPREAD]]
; CHECK: [[WRITE]] {{.*}}, i32 [[RESULT]])
define void @computes(ptr %in, ptr %out) {
  %value = load float, ptr %in
  %inverse = call float @llvm.amdgcn.rcp.f32(float %value)
  store float %inverse, ptr %out
  ret void
}

; Fires: a vote's result has a tainted bit for each lane whose operand is tainted.
; CHECK-LABEL: @votes(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[IS_TAINTED:%.*]] = icmp ne i32 [[TAINT]], 0
; CHECK-NEXT: call i32 @llvm.amdgcn.ballot.i32(i1 [[IS_TAINTED]])
; CHECK: [[WRITE]] {{.*}}, i32 %{{[0-9]+}})
define void @votes(ptr %in, ptr %out) {
  %flag = load i1, ptr %in
  %mask = call i32 @llvm.amdgcn.ballot.i32(i1 %flag)
  store i32 %mask, ptr %out
  ret void
}

; Fires: the first lane's value comes with the first lane's taint.
; CHECK-LABEL: @reads_first_lane(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[MOVED:%.*]] = call i32 @llvm.amdgcn.readfirstlane.i32(i32 [[TAINT]])
; CHECK: [[WRITE]] {{.*}}, i32 [[MOVED]])
define void @reads_first_lane(ptr %in, ptr %out) {
  %value = load double, ptr %in
  %first = call double @llvm.amdgcn.readfirstlane.f64(double %value)
  store double %first, ptr %out
  ret void
}

; Fires: a taint is pulled from the lane that is named, by its number or by its address.
; CHECK-LABEL: @reads_lanes(
; CHECK-NEXT: [[TAINT:%.*]] = [[READ]]
; CHECK: [[ADDRESS:%.*]] = shl i32 %lane, 2
; CHECK-NEXT: [[ONCE:%.*]] = call i32 @llvm.amdgcn.ds.bpermute(i32 [[ADDRESS]], i32 [[TAINT]])
; CHECK: [[TWICE:%.*]] = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 [[ONCE]])
; CHECK: [[WRITE]] {{.*}}, i32 [[TWICE]])
define void @reads_lanes(ptr %in, ptr %out, i32 %lane, i32 %address) {
  %value = load i32, ptr %in
  %once = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 %lane)
  %twice = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %once)
  store i32 %twice, ptr %out
  ret void
}

; Fires: under the sync check, and only there, a value from an inactive lane is tainted.
; CHECK-LABEL: @reads_inactive_lane(
; CHECK-NOT: ballot
; CHECK: [[WRITE]] {{.*}}, i32 0)
; SYNC-LABEL: @reads_inactive_lane(
; SYNC-NEXT: [[ACTIVE:%.*]] = call i32 @llvm.amdgcn.ballot.i32(i1 true)
; SYNC-NEXT: [[SHIFTED:%.*]] = lshr i32 [[ACTIVE]], 3
; SYNC-NEXT: [[IS_ACTIVE:%.*]] = trunc i32 [[SHIFTED]] to i1
; SYNC-NEXT: [[TAINT:%.*]] = select i1 [[IS_ACTIVE]], i32 0, i32 {{[1-9][0-9]+}}
; SYNC: gang.i64(i32 2, {{.*}}, i32 [[TAINT]])
define void @reads_inactive_lane(i32 %value, ptr %out) {
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 140, i32 %value)
  store i32 %pulled, ptr %out
  ret void
}

; Must not: a primitive whose row says CLEAN neither reports a taint nor passes it on.
; CHECK-LABEL: @pushes(
; CHECK: [[WRITE]] {{.*}} ptr %out, {{.*}}, i32 0)
define void @pushes(ptr %in, ptr %out) {
  %value = load i32, ptr %in
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 0, i32 %value)
  store i32 %pushed, ptr %out
  ret void
}

declare i64 @__ockl_printf_begin(i64)
declare void @fill(ptr addrspace(5))

define amdgpu_kernel void @kernel() {
  ret void
}
