; The primitives that work across lanes are in keep-lockstep.lanes.ll. Offsets are those of struct
; nvidia_launch, and the parameter before the last points to it.
; RUN: split-file %s parts
; RUN: %kc nvptx --arch=sm_90 --passes=lower-primitives parts/good.ll \
; RUN:   | FileCheck parts/good.ll -DREGISTER=@llvm.nvvm.read.ptx.sreg \
; RUN:       --implicit-check-not='{{call .*@(llvm.amdgcn|__rosehip)}}'
; RUN: rm parts/good.ll
; RUN: for part in parts/*.ll; do \
; RUN:   not %kc nvptx --arch=sm_90 --passes=lower-primitives $part 2>&1 | FileCheck $part; \
; RUN: done

;--- good.ll
; Fires: these are registers, each of its own axis, or a constant.
; CHECK-LABEL: @registers(
; CHECK-NEXT: [[X:%.*]] = call i32 [[REGISTER]].tid.x()
; CHECK-NEXT: [[Z:%.*]] = call i32 [[REGISTER]].tid.z()
; CHECK-NEXT: [[HEIGHT:%.*]] = call i32 [[REGISTER]].ntid.y()
; CHECK-NEXT: [[LANE:%.*]] = call i32 [[REGISTER]].laneid()
; CHECK-NEXT: [[CYCLES:%.*]] = call i64 [[REGISTER]].clock64()
; CHECK-NEXT: [[TIME:%.*]] = call i64 [[REGISTER]].globaltimer()
; CHECK-NEXT: @use(i32 [[X]], i32 [[Z]], i32 [[HEIGHT]], i32 [[LANE]], i32 32)
; CHECK-NEXT: @use(i64 [[CYCLES]], i64 [[TIME]])
define void @registers() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  %height = call i32 @__rosehip_block_dim(i32 1)
  %lane = call i32 @__rosehip_lane_id()
  %wave = call i32 @llvm.amdgcn.wavefrontsize()
  %cycles = call i64 @llvm.readcyclecounter()
  %time = call i64 @llvm.readsteadycounter()
  call void (...) @use(i32 %x, i32 %z, i32 %height, i32 %lane, i32 %wave)
  call void (...) @use(i64 %cycles, i64 %time)
  ret void
}

; Fires: a grid may be launched in pieces, so a block's index counts from its piece's first.
; CHECK-LABEL: @block_index(
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr %0, i64 36
; CHECK-NEXT: [[FIRST:%.*]] = load i32, ptr [[FIELD]]
; CHECK-NEXT: [[OWN:%.*]] = call i32 [[REGISTER]].ctaid.y()
; CHECK-NEXT: [[INDEX:%.*]] = add nuw i32 [[OWN]], [[FIRST]]
; CHECK-NEXT: ret i32 [[INDEX]]
define i32 @block_index() {
  %index = call i32 @llvm.amdgcn.workgroup.id.y()
  ret i32 %index
}

; Fires: what concerns the whole launch comes from its record.
; CHECK-LABEL: @launch_fields(
; CHECK-NEXT: getelementptr i8, ptr %0, i64 52
; CHECK-NEXT: [[DEPTH:%.*]] = load i32, {{.*}} !invariant.load
; CHECK-NEXT: getelementptr i8, ptr %0, i64 8
; CHECK-NEXT: [[STATE:%.*]] = load ptr,
; CHECK-NEXT: getelementptr i8, ptr %0, i64 56
; CHECK-NEXT: [[SHARED:%.*]] = load i32,
; CHECK-NEXT: @use(i32 [[DEPTH]], ptr [[STATE]], i32 [[SHARED]])
define void @launch_fields() {
  %depth = call i32 @__rosehip_grid_dim(i32 2)
  %state = call ptr @__rosehip_grid_state()
  %shared = call i32 @__rosehip_dynamic_shared_size()
  call void (...) @use(i32 %depth, ptr %state, i32 %shared)
  ret void
}

; Fires: no access may move over a barrier, and a sleep counts in steps of 32 ns.
; CHECK-LABEL: @waits(
; CHECK: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: call void @llvm.nvvm.nanosleep(i32 96)
define void @waits() {
  call void @llvm.amdgcn.s.barrier()
  call void @llvm.amdgcn.s.sleep(i32 3)
  ret void
}

; Fires: amdgcn's private space is NVIDIA's local one.
; CHECK-LABEL: @spaces(
; CHECK-NEXT: call i1 @llvm.nvvm.isspacep.shared(ptr %0)
; CHECK-NEXT: call i1 @llvm.nvvm.isspacep.local(ptr %0)
define void @spaces(ptr %pointer) {
  call i1 @llvm.amdgcn.is.shared(ptr %pointer)
  call i1 @llvm.amdgcn.is.private(ptr %pointer)
  ret void
}

; Fires: an approximation is a function of nvptx.bc, and a half goes by way of float.
; CHECK-LABEL: @approximates(
; CHECK-NEXT: call float @__nvptx_rcp_f32(float %0)
; CHECK-NEXT: call double @__nvptx_rsq_f64(double %1)
; CHECK-NEXT: [[WIDE:%.*]] = fpext half %2 to float
; CHECK-NEXT: [[ROOT:%.*]] = call float @__nvptx_sqrt_f32(float [[WIDE]])
; CHECK-NEXT: fptrunc float [[ROOT]] to half
define void @approximates(float %x, double %y, half %z) {
  call float @llvm.amdgcn.rcp.f32(float %x)
  call double @llvm.amdgcn.rsq.f64(double %y)
  call half @llvm.amdgcn.sqrt.f16(half %z)
  ret void
}

; Fires: a service waits for the host's answer only if that is used.
; CHECK-LABEL: @serves(
; CHECK-NEXT: call i64 @__nvptx_service(ptr %0, i32 0, i32 1, i64 2, i64 3)
; CHECK-NEXT: [[ANSWER:%.*]] = call i64 @__nvptx_service(ptr %0, i32 1, i32 4, i64 5, i64 6)
; CHECK-NEXT: ret i64 [[ANSWER]]
define i64 @serves() {
  call i64 @__rosehip_service(i32 1, i64 2, i64 3)
  %answer = call i64 @__rosehip_service(i32 4, i64 5, i64 6)
  ret i64 %answer
}

; Must not: LLVM lowers traps itself.
; CHECK-LABEL: @traps(
; CHECK-NEXT: call void @llvm.debugtrap()
; CHECK-NEXT: call void @llvm.ubsantrap(i8 1)
; CHECK-NEXT: call void @llvm.trap()
define void @traps() {
  call void @llvm.debugtrap()
  call void @llvm.ubsantrap(i8 1)
  call void @llvm.trap()
  unreachable
}

declare i32 @__rosehip_block_dim(i32)
declare i32 @__rosehip_grid_dim(i32)
declare ptr @__rosehip_grid_state()
declare i32 @__rosehip_dynamic_shared_size()
declare i32 @__rosehip_lane_id()
declare i64 @__rosehip_service(i32, i64, i64)
declare void @use(...)

;--- axis.ll
; Must not: a register cannot be chosen while the kernel runs.
; CHECK: error: __rosehip_block_dim needs a constant axis
define void @caller(i32 %axis) {
  call i32 @__rosehip_block_dim(i32 %axis)
  ret void
}
declare i32 @__rosehip_block_dim(i32)

;--- builtin.ll
; Must not: a builtin that only starts like a primitive is none.
; CHECK: error: 'llvm.amdgcn.rcp.legacy' is not supported on NVIDIA (in caller)
define void @caller(float %x) {
  call float @llvm.amdgcn.rcp.legacy(float %x)
  ret void
}

;--- scale.ll
; Must not: the device library's own function should have been linked.
; CHECK: error: '__devlib_scale' is not supported on NVIDIA
define void @caller(float %x) {
  call float @__devlib_scale(float %x, float %x, i32 1)
  ret void
}
declare float @__devlib_scale(float, float, i32)

;--- gang.ll
; Must not: the checker's services run on the CPU.
; CHECK: error: '__rosehip_check.gang.i64' is not supported on NVIDIA
define void @caller() {
  call i32 @__rosehip_check.gang.i64(i32 7, i32 0, ptr null, i64 0, i64 0, i32 0)
  ret void
}
declare i32 @__rosehip_check.gang.i64(i32, i32, ptr, i64, i64, i32)

;--- find.ll
; Must not: only the CPU's checker knows an object's bounds.
; CHECK: error: '__rosehip_check.find' is not supported on NVIDIA
define void @caller() {
  call ptr @__rosehip_check.find(i64 0)
  ret void
}
declare ptr @__rosehip_check.find(i64)

;--- dynamic.ll
; Must not: only the CPU's checker knows the bounds of dynamic shared memory.
; CHECK: error: '__rosehip_check.dynamic' is not supported on NVIDIA
define void @caller() {
  call ptr @__rosehip_check.dynamic()
  ret void
}
declare ptr @__rosehip_check.dynamic()

;--- variable.ll
; Must not: the debugger runs on the CPU.
; CHECK: error: '__rosehip_debug_variable' is not supported on NVIDIA
define void @caller() {
  call void @__rosehip_debug_variable(ptr null)
  ret void
}
declare void @__rosehip_debug_variable(ptr)
