; RUN: %kc cpu --cpu=generic-8 --passes=link-builtins %s | FileCheck %s

; Fires: a builtin becomes the library's function of its name, with or without its type.
; CHECK-LABEL: @by_name(
; CHECK-NEXT: [[BELOW:%.*]] = call i32 @__amdgcn_mbcnt_lo.lib(i32 %x, i32 0)
; CHECK-NEXT: [[FIELD:%.*]] = call i32 @__amdgcn_ubfe.lib(i32 [[BELOW]], i32 1, i32 2)
; CHECK-NEXT: call void @__amdgcn_s_setprio.lib()
; CHECK-NEXT: ret i32 [[FIELD]]
define i32 @by_name(i32 %x) {
  %below = call i32 @llvm.amdgcn.mbcnt.lo(i32 %x, i32 0)
  %field = call i32 @llvm.amdgcn.ubfe.i32(i32 %below, i32 1, i32 2)
  call void @llvm.amdgcn.s.setprio(i16 1)
  ret i32 %field
}

; Fires: a value of 64 bits moves a word at a time, each under the same control.
; CHECK-LABEL: @moves_long(
; CHECK: [[OLD:%.*]] = extractelement {{.*}}, i32 0
; CHECK: [[NEW:%.*]] = extractelement {{.*}}, i32 0
; CHECK-NEXT: [[LOW:%.*]] = call i32 @__amdgcn_update_dpp.lib(i32 [[OLD]], i32 [[NEW]], i32 273,
; CHECK-NEXT: [[PART:%.*]] = insertelement <2 x i32> poison, i32 [[LOW]], i32 0
; CHECK: [[OLD:%.*]] = extractelement {{.*}}, i32 1
; CHECK: [[NEW:%.*]] = extractelement {{.*}}, i32 1
; CHECK-NEXT: [[HIGH:%.*]] = call i32 @__amdgcn_update_dpp.lib(i32 [[OLD]], i32 [[NEW]], i32 273,
; CHECK-NEXT: insertelement <2 x i32> [[PART]], i32 [[HIGH]], i32 1
define i64 @moves_long(i64 %old, i64 %new) {
  %moved = call i64 @llvm.amdgcn.update.dpp.i64(i64 %old, i64 %new, i32 273, i32 15, i32 15, i1 0)
  ret i64 %moved
}

; Fires: a comparison across the wave is a vote on the predicate that it names.
; CHECK-LABEL: @compares(
; CHECK-NEXT: [[LESS:%.*]] = icmp slt i32 %a, 7
; CHECK-NEXT: call i64 @__amdgcn_vote.lib(i1 {{.*}}[[LESS]])
; CHECK: [[MORE:%.*]] = fcmp ogt float %x, 1.0
; CHECK-NEXT: [[MASK:%.*]] = call i64 @__amdgcn_vote.lib(i1 {{.*}}[[MORE]])
; CHECK-NEXT: trunc i64 [[MASK]] to i32
define i32 @compares(i32 %a, float %x) {
  %less = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %a, i32 7, i32 40)
  %more = call i32 @llvm.amdgcn.fcmp.i32.f32(float %x, float 1.0, i32 2)
  ret i32 %more
}

; Fires: a field of the dispatch packet is cut from the 8 bytes that hold it.
; CHECK-LABEL: @reads_dispatch(
; CHECK-NEXT: [[BYTES:%.*]] = call i64 @__amdgcn_read_dispatch.lib(i32 0)
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i64 [[BYTES]], 48
; CHECK-NEXT: [[FIELD:%.*]] = trunc i64 [[SHIFTED]] to i16
; CHECK-NEXT: ret i16 [[FIELD]]
define i16 @reads_dispatch() {
  %packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  %field = getelementptr i8, ptr addrspace(4) %packet, i64 6
  %block_y = load i16, ptr addrspace(4) %field
  ret i16 %block_y
}

; Fires: offsets into the implicit arguments add up, through a cast.
; CHECK-LABEL: @reads_implicit(
; CHECK-NEXT: [[BYTES:%.*]] = call i64 @__amdgcn_read_implicit.lib(i32 8)
; CHECK-NEXT: lshr i64 [[BYTES]], 32
define i16 @reads_implicit() {
  %arguments = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %middle = getelementptr i32, ptr addrspace(4) %arguments, i64 1
  %flat = addrspacecast ptr addrspace(4) %middle to ptr
  %field = getelementptr i8, ptr %flat, i64 8
  %block_x = load i16, ptr %field
  ret i16 %block_x
}

; Must not: primitives are the back end's to lower.
; CHECK-LABEL: @calls_primitives(
; CHECK-NEXT: call i32 @llvm.amdgcn.workitem.id.y()
; CHECK-NEXT: call i64 @llvm.amdgcn.readlane.i64(
; CHECK-NEXT: call float @llvm.amdgcn.rcp.f32(
; CHECK-NEXT: call i32 @__rosehip_lane_id()
define void @calls_primitives(i64 %long, float %x) {
  call i32 @llvm.amdgcn.workitem.id.y()
  call i64 @llvm.amdgcn.readlane.i64(i64 %long, i32 1)
  call float @llvm.amdgcn.rcp.f32(float %x)
  call i32 @__rosehip_lane_id()
  ret void
}

declare i32 @__rosehip_lane_id()
