; The numbers are those of enum check_service and enum check_action in abi/cpu_check.h.
; RUN: %kc cpu --cpu=generic-8 --check=4 --passes=instrument %s \
; RUN:   | FileCheck %s --implicit-check-not='call i32 @__rosehip_check' \
; RUN:       -DCHECKER='call i32 @__rosehip_check.gang' \
; RUN:       -D#ACCESS=2 -D#ACQUIRE=3 -D#COPY=4 -D#FILL=5 -D#FENCE=7

; The sites in the order of their first use: action, size, alignment, whether a value is shown, and
; whether it adds.
; CHECK: @rosehip_check_sites = {{.*}} i32 9, i32 0, i32 0, i32 0, i32 0,
; CHECK-SAME: i32 0, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 6, i32 4, i32 4, i32 1, i32 0,
; CHECK-SAME: i32 6, i32 16, i32 16, i32 0, i32 0,
; CHECK-SAME: i32 4, i32 4, i32 4, i32 1, i32 0,
; CHECK-SAME: i32 1, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 3, i32 4, i32 4, i32 1, i32 0,
; CHECK-SAME: i32 2, i32 4, i32 4, i32 0, i32 1,
; CHECK-SAME: i32 3, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 1, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 0, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 1, i32 4, i32 4, i32 0, i32 0,
; CHECK-SAME: i32 2, i32 4, i32 4, i32 0, i32 0,

; Fires: the runtime hears of each access first, and sees what is stored if that fits a lane.
; CHECK-LABEL: @plain(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 [[#READ:]], ptr %p, i64 poison,
; CHECK-NEXT: %value = load float
; CHECK-NEXT: [[BITS:%.*]] = bitcast float %value to i32
; CHECK-NEXT: [[CHECKER]].i32(i32 [[#ACCESS]], i32 2, ptr %p, i32 [[BITS]],
; CHECK-NEXT: store float
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 3, ptr %p, i64 poison,
; CHECK-NEXT: store <4 x i32>
; CHECK-NEXT: [[CHECKER]].i32(i32 [[#ACCESS]], i32 4, ptr %p, i32 7,
; CHECK-NEXT: store volatile
define void @plain(ptr %p) {
  %value = load float, ptr %p
  store float %value, ptr %p
  store <4 x i32> zeroinitializer, ptr %p
  store volatile i32 7, ptr %p
  ret void
}

; Fires: an atomic read whose value is used acquires and watches, and a releasing write has its fence first.
; CHECK-LABEL: @passes_on(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 5, ptr %flag,
; CHECK-NEXT: load atomic
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACQUIRE]], i32 1, ptr %flag,
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#FENCE]], i32 1,
; CHECK-NEXT: [[CHECKER]].i32(i32 [[#ACCESS]], i32 6, ptr %flag,
; CHECK-NEXT: store atomic
define void @passes_on(ptr %flag) {
  %seen = load atomic i32, ptr %flag seq_cst, align 4
  store atomic i32 %seen, ptr %flag release, align 4
  ret void
}

; Must not: a relaxed update releases nothing, and acquires nothing if its result is dropped.
; CHECK-LABEL: @counts(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 [[#UPDATE:]], ptr %p,
; CHECK-NEXT: atomicrmw add
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 [[#UPDATE+1]], ptr %p,
; CHECK-NEXT: atomicrmw xchg
define void @counts(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  atomicrmw xchg ptr %p, i32 1 monotonic
  ret void
}

; Fires: a fence that releases says whether it reaches beyond the block.
; CHECK-LABEL: @fences(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#FENCE]], i32 0,
; CHECK-NEXT: fence syncscope("workgroup") release
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#FENCE]], i32 1,
; CHECK-NEXT: fence syncscope("agent") seq_cst
; CHECK-NEXT: fence acquire
define void @fences() {
  fence syncscope("workgroup") release
  fence syncscope("agent") seq_cst
  fence acquire
  ret void
}

; Fires: a volatile read that steers a waiting loop is meant as atomic.
; CHECK-LABEL: @polls(
; CHECK: [[CHECKER]].i64(i32 [[#ACCESS]], i32 9, ptr %flag,
; CHECK: [[CHECKER]].i64(i32 [[#ACQUIRE]],
; CHECK: [[CHECKER]].i64(i32 [[#ACCESS]], i32 [[#READ]], ptr %wanted,
define void @polls(ptr %flag, ptr %wanted) {
  br label %wait
wait:
  %seen = load volatile i32, ptr %flag
  %goal = load i32, ptr %wanted
  %done = icmp eq i32 %seen, %goal
  br i1 %done, label %exit, label %wait
exit:
  ret void
}

; Must not: a volatile read that steers no loop can race like any other.
; CHECK-LABEL: @peeks(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 10, ptr %flag,
define void @peeks(ptr %flag) {
  %seen = load volatile i32, ptr %flag
  %set = icmp ne i32 %seen, 0
  br i1 %set, label %exit, label %exit
exit:
  ret void
}

; Fires: the first guess of a compare-and-swap is meant as atomic, but not the new value.
; CHECK-LABEL: @guesses(
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#ACCESS]], i32 11, ptr %p,
; CHECK: [[CHECKER]].i64(i32 [[#ACQUIRE]],
; CHECK: [[CHECKER]].i64(i32 [[#ACCESS]], i32 [[#READ]], ptr %source,
; CHECK: [[CHECKER]].i64(i32 [[#ACCESS]], i32 12, ptr %p,
define void @guesses(ptr %p, ptr %source) {
  %guess = load float, ptr %p
  %bits = bitcast float %guess to i32
  %new = load i32, ptr %source
  cmpxchg ptr %p, i32 %bits, i32 %new monotonic monotonic
  ret void
}

; Fires: fills and copies come with their lengths, and a private target as null.
; CHECK-LABEL: @transfers(
; CHECK: [[CHECKER]].i64(i32 [[#FILL]], i32 {{[0-9]+}}, ptr %p, i64 9, i64 %length,
; CHECK: [[FROM:%.*]] = ptrtoint ptr %p to i64
; CHECK-NEXT: [[CHECKER]].i64(i32 [[#COPY]], i32 {{[0-9]+}}, ptr null, i64 [[FROM]], i64 16,
define void @transfers(ptr %p, i64 %length) {
  %local = alloca [4 x i32], addrspace(5)
  call void @llvm.memset.p0.i64(ptr %p, i8 9, i64 %length, i1 false)
  call void @llvm.memcpy.p5.p0.i64(ptr addrspace(5) %local, ptr %p, i64 16, i1 false)
  ret void
}

; Must not: no other thread can write a local variable or a kernel's argument.
; CHECK-LABEL: @unshared(
define amdgpu_kernel void @unshared(ptr addrspace(4) byref(i32) %argument) {
  %local = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %local to ptr
  %value = load i32, ptr addrspace(4) %argument
  store i32 %value, ptr %flat
  call void @llvm.memcpy.p0.p4.i64(ptr %flat, ptr addrspace(4) %argument, i64 4, i1 false)
  ret void
}
