; RUN: %kc import --passes=lower-ptx %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires: a guard on arithmetic is a selection, and constants become part of the text.
; CHECK-LABEL: @computes(
; CHECK-NEXT: [[LESS:%.*]] = icmp ult i32 %a, 7
; CHECK: [[SUM:%.*]] = mul i32 %b, -3
; CHECK-NEXT: [[RESULT:%.*]] = select i1 [[LESS]], i32 [[SUM]], i32 %b
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @computes(i32 %a, i32 %b) {
  %result = call i32 asm "{ .reg .pred %p<2>; setp.lt.u32 ${1:p}, $1, 7;\0D\0A@${1:p} mul.lo.s32 $0, $0, $2; }", "=r,r,n,0"(i32 %a, i32 -3, i32 %b)
  ret i32 %result
}

; Fires: what a GPU does better than IR can say goes into a function that names the instruction.
; CHECK-LABEL: @stands_in(
; CHECK: call { i32, i1 } @"ptx add.cc.u32 $0, $2, 7 of 32 32"(
define i32 @stands_in(i32 %a) {
  %result = call i32 asm "add.cc.u32 $0, $0, 7;", "=r,0"(i32 %a)
  ret i32 %result
}

; Fires: a guard on an access is a branch, and a pointer stays one.
; CHECK-LABEL: @acts(
; CHECK: br i1
; CHECK: [[GLOBAL:%.*]] = addrspacecast ptr %p to ptr addrspace(1)
; CHECK-NEXT: [[AT:%.*]] = getelementptr i8, ptr addrspace(1) [[GLOBAL]], i64 16
; CHECK-NEXT: load <2 x float>, ptr addrspace(1) [[AT]], align 8
; CHECK: phi float [ %{{.*}} ], [ %old,
define float @acts(ptr %p, i32 %on, float %old) {
  %result = call float asm "{ .reg .pred on; setp.ne.b32 on, $2, 0; @on ld.global.nc.v2.f32 {_, $0}, [$1+2*8]; }", "=f,l,r,0"(ptr %p, i32 %on, float %old)
  ret float %result
}

; Fires: what other blocks are to see is volatile or atomic, and is moved whole.
; CHECK-LABEL: @shares(
; CHECK: store volatile i64 %{{.*}}, ptr %p, align 8
; CHECK: load atomic volatile i128, ptr %p monotonic, align 16
; CHECK: store atomic i32 1, ptr addrspace(3) %{{.*}} syncscope("workgroup") release, align 4
; CHECK: atomicrmw umax ptr %p, i32 %a syncscope("agent") monotonic
; CHECK: fence syncscope("agent") seq_cst
; CHECK: call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 3, i32 64)
define void @shares(ptr %p, i32 %a) {
  call void asm sideeffect "st.cg.v2.u32 [$0], {$1, $1}; ld.cg.v2.u64 {_, _}, [$0]; st.release.cta.shared.b32 [$1], 1; red.max.u32 [$0], $1; membar.gl; bar.arrive 3, 64;", "l,r,~{memory}"(ptr %p, i32 %a)
  ret void
}

; Fires: an empty statement is a fence for the compiler.
; CHECK-LABEL: @empty(
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: ret float %x
define float @empty(float %x) {
  %same = call float asm sideeffect "", "=f,0,~{memory}"(float %x)
  ret float %same
}

; Must not: what is unknown is refused, if a kernel turns out to reach it.
; CHECK-LABEL: @unknown(
; CHECK-NEXT: call void @"rosehip.refused: inline PTX 'wgmma.fence.sync.aligned': the instruction 'wgmma' is not supported"()
define void @unknown() {
  call void asm sideeffect "wgmma.fence.sync.aligned;", ""()
  ret void
}
