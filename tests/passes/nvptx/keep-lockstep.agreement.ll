; On which values the lanes can part. Each kernel branches round a wave barrier, and needs a station
; only if they can.
; RUN: %kc nvptx --arch=sm_90 --passes=keep-lockstep %s \
; RUN:   | FileCheck %s --implicit-check-not='{{^station}}'

; Must not: all threads have the same arguments.
; CHECK-LABEL: @argument(
define amdgpu_kernel void @argument(i32 %n) {
  %value = mul i32 %n, 3
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: these primitives have one result for a whole block.
; CHECK-LABEL: @block(
define amdgpu_kernel void @block() {
  %index = call i32 @llvm.amdgcn.workgroup.id.x()
  %size = call i32 @__rosehip_block_dim(i32 0)
  %grid = call i32 @__rosehip_grid_dim(i32 0)
  %shared = call i32 @__rosehip_dynamic_shared_size()
  %wave = call i32 @llvm.amdgcn.wavefrontsize()
  %state = call ptr @__rosehip_grid_state()
  %number = ptrtoint ptr %state to i32
  %low = call i32 @llvm.fshl.i32(i32 %index, i32 %size, i32 %grid)
  %high = call i32 @llvm.fshl.i32(i32 %shared, i32 %wave, i32 %number)
  %takes = icmp eq i32 %low, %high
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: a thread's index differs, even along z, and so does what is computed from it.
; CHECK-LABEL: @thread(
; CHECK: {{^station}}
define amdgpu_kernel void @thread() {
  %thread = call i32 @llvm.amdgcn.workitem.id.z()
  %value = call i32 @llvm.ctpop.i32(i32 %thread)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: each lane has its own number.
; CHECK-LABEL: @lane(
; CHECK: {{^station}}
define amdgpu_kernel void @lane() {
  %value = call i32 @__rosehip_lane_id()
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: all lanes get the same ballot.
; CHECK-LABEL: @ballot(
define amdgpu_kernel void @ballot() {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %thread to i1
  %value = call i32 @llvm.amdgcn.ballot.i32(i1 %odd)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: all lanes get the first one's value.
; CHECK-LABEL: @first_lane(
define amdgpu_kernel void @first_lane() {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %thread)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: all lanes read or pull from the same one.
; CHECK-LABEL: @same_source(
define amdgpu_kernel void @same_source(i32 %source) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %thread, i32 %source)
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %source, i32 %thread)
  %takes = icmp eq i32 %read, %pulled
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: the first lane names the source for all.
; CHECK-LABEL: @reads_own_source(
define amdgpu_kernel void @reads_own_source() {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @llvm.amdgcn.readlane.i32(i32 %thread, i32 %thread)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: even of a common value, a lane gets 0 if its own source is inactive.
; CHECK-LABEL: @pulls_own_source(
; CHECK: {{^station}}
define amdgpu_kernel void @pulls_own_source(i32 %n) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %value = call i32 @llvm.amdgcn.ds.bpermute(i32 %thread, i32 %n)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: only the lane that is sent to gets the value.
; CHECK-LABEL: @pushes(
; CHECK: {{^station}}
define amdgpu_kernel void @pushes(i32 %n) {
  %value = call i32 @llvm.amdgcn.ds.permute(i32 0, i32 %n)
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: NVIDIA's lanes may read a clock at different times.
; CHECK-LABEL: @clock(
; CHECK: {{^station}}
define amdgpu_kernel void @clock() {
  %value = call i64 @llvm.readsteadycounter()
  %takes = icmp eq i64 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: the runtime answers each lane on its own.
; CHECK-LABEL: @service(
; CHECK: {{^station}}
define amdgpu_kernel void @service() {
  %value = call i64 @__rosehip_service(i32 0, i64 0, i64 0)
  %takes = icmp eq i64 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: this primitive's result depends on its operand alone.
; CHECK-LABEL: @same_operands(
define amdgpu_kernel void @same_operands(ptr %p) {
  %takes = call i1 @llvm.amdgcn.is.shared(ptr %p)
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: here that operand differs.
; CHECK-LABEL: @own_operands(
; CHECK: {{^station}}
define amdgpu_kernel void @own_operands() {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %real = uitofp i32 %thread to float
  %inverse = call float @llvm.amdgcn.rcp.f32(float %real)
  %takes = fcmp olt float %inverse, 0.5
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: a function may return anything.
; CHECK-LABEL: @function(
; CHECK: {{^station}}
define amdgpu_kernel void @function() {
  %takes = call i1 @decide()
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: constant memory does not change.
; CHECK-LABEL: @constant_memory(
define amdgpu_kernel void @constant_memory(ptr addrspace(4) %p) {
  %takes = load i1, ptr addrspace(4) %p
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: each lane reads its own element of it.
; CHECK-LABEL: @indexed_constant(
; CHECK: {{^station}}
define amdgpu_kernel void @indexed_constant(ptr addrspace(4) %p) {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %element = getelementptr i8, ptr addrspace(4) %p, i32 %thread
  %takes = load i1, ptr addrspace(4) %element
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: other memory may change between two lanes' loads.
; CHECK-LABEL: @global_memory(
; CHECK: {{^station}}
define amdgpu_kernel void @global_memory(ptr addrspace(1) %p) {
  %takes = load i1, ptr addrspace(1) %p
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: each lane has its own variables.
; CHECK-LABEL: @local_address(
; CHECK: {{^station}}
define amdgpu_kernel void @local_address() {
  %local = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %local to ptr
  %value = ptrtoint ptr %flat to i64
  %takes = icmp eq i64 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Must not: all lanes come to the phi by the same way.
; CHECK-LABEL: @meets_together(
define amdgpu_kernel void @meets_together(i1 %flag) {
entry:
  br i1 %flag, label %left, label %meet
left:
  br label %meet
meet:
  %takes = phi i1 [ true, %left ], [ false, %entry ]
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: a phi of constants differs where lanes that had parted meet.
; CHECK-LABEL: @meets_apart(
; CHECK: {{^station}}
define amdgpu_kernel void @meets_apart() {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %left, label %meet
left:
  br label %meet
meet:
  %takes = phi i1 [ true, %left ], [ false, %entry ]
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: a common counter differs once lanes have left its loop at different times.
; CHECK-LABEL: @counts_apart(
; CHECK: {{^station}}
define amdgpu_kernel void @counts_apart() {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %value, %loop ]
  %value = add i32 %i, 1
  %again = icmp ult i32 %value, %thread
  br i1 %again, label %loop, label %done
done:
  %takes = icmp eq i32 %value, 1
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

; Fires: the difference comes round the back edge.
; CHECK-LABEL: @second_round(
; CHECK: {{^station}}
define amdgpu_kernel void @second_round(i32 %n) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  br label %loop
loop:
  %value = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = add i32 %value, %thread
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %takes = icmp eq i32 %value, 0
  br i1 %takes, label %side, label %exit
side:
  call void @llvm.amdgcn.wave.barrier()
  br label %exit
exit:
  ret void
}

declare i32 @__rosehip_block_dim(i32)
declare i32 @__rosehip_grid_dim(i32)
declare ptr @__rosehip_grid_state()
declare i32 @__rosehip_dynamic_shared_size()
declare i32 @__rosehip_lane_id()
declare i64 @__rosehip_service(i32, i64, i64)
declare i1 @decide()
