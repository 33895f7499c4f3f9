; RUN: each-kernel --passes=isolate,plan-shapes --cpu=generic-8 %s | FileCheck %s

declare i32 @__rosehip_block_dim(i32)
declare i32 @__rosehip_grid_dim(i32)
declare ptr @__rosehip_grid_state()
declare i32 @__rosehip_dynamic_shared_size()
declare i32 @__rosehip_lane_id()
declare i64 @__rosehip_service(i32, i64, i64, i64)

; Fires: the launch looks the same to all threads of a block.
; CHECK-LABEL: kernel launch:
define amdgpu_kernel void @launch() {
  ; CHECK: block | %block =
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  ; CHECK: block | %size =
  %size = call i32 @__rosehip_block_dim(i32 0)
  ; CHECK: block | %grid =
  %grid = call i32 @__rosehip_grid_dim(i32 1)
  ; CHECK: block | %state =
  %state = call ptr @__rosehip_grid_state()
  ; CHECK: block | %bytes =
  %bytes = call i32 @__rosehip_dynamic_shared_size()
  ; CHECK: block | %wave =
  %wave = call i32 @llvm.amdgcn.wavefrontsize()
  ret void
}

; Fires: rows are whole vectors, so a part lies in one row.
; OPTIONS: --block=16,2,2
; CHECK-LABEL: kernel whole_rows:
define amdgpu_kernel void @whole_rows() {
  ; CHECK: part +1 | %x =
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part | %y =
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  ; CHECK: part | %z =
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  ret void
}

; Must not: a part may straddle two rows of 12, though never two planes of 24.
; OPTIONS: --block=12,2,2
; CHECK-LABEL: kernel uneven_rows:
define amdgpu_kernel void @uneven_rows() {
  ; CHECK: lane ~1 | %x =
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~0 | %y =
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  ; CHECK: part | %z =
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  ret void
}

; Fires: a single row has no other to straddle, whatever its length.
; OPTIONS: --block=line
; CHECK-LABEL: kernel one_row:
define amdgpu_kernel void @one_row() {
  ; CHECK: part +1 | %x =
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ret void
}

; Fires: in a single column it is y that counts the lanes.
; OPTIONS: --block=1,20,1
; CHECK-LABEL: kernel one_column:
define amdgpu_kernel void @one_column() {
  ; CHECK: part +1 | %y =
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  ret void
}

; Must not: nothing is known of the block, but lanes are numbered in order all the same.
; CHECK-LABEL: kernel unknown_block:
define amdgpu_kernel void @unknown_block() {
  ; CHECK: lane ~1 | %x =
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~0 | %y =
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  ; CHECK: part +1 | %lane =
  %lane = call i32 @__rosehip_lane_id()
  ; CHECK: part 0 0 0 0 1 1 1 1 | %quad =
  %quad = lshr i32 %lane, 2
  ret void
}

; Fires: a wave agrees on these, though another wave may not.
; OPTIONS: --block=64,1,1
; CHECK-LABEL: kernel across_lanes:
define amdgpu_kernel void @across_lanes(i1 %flag, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: gang | %votes =
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %flag)
  ; CHECK: gang | %first =
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  ; CHECK: gang | %read =
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %n)
  ; CHECK: gang | %pulled =
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %n, i32 %x)
  ; CHECK: gang | %cycles =
  %cycles = call i64 @llvm.readcyclecounter()
  ; CHECK: gang | %time =
  %time = call i64 @llvm.readsteadycounter()
  ; CHECK: gang | %derived =
  %derived = add i32 %votes, %n
  ret void
}

; Must not: each lane has an answer of its own, even for equal operands.
; OPTIONS: --block=64,1,1
; CHECK-LABEL: kernel for_each_lane:
define amdgpu_kernel void @for_each_lane(i32 %n, ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %part = and i32 %x, -8
  ; CHECK: lane | %pulled =
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %part, i32 %n)
  ; CHECK: lane | %pushed =
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 %n, i32 %n)
  ; CHECK: lane | %served =
  %served = call i64 @__rosehip_service(i32 1, i64 0, i64 0, i64 0)
  ; CHECK: lane | %ticket =
  %ticket = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ; CHECK: lane | %swapped =
  %swapped = cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
  ; CHECK: lane | %returned =
  %returned = call i32 @callee()
  ret void
}

define i32 @callee() {
  ret i32 1
}

; Fires: a pure primitive follows its operands.
; CHECK-LABEL: kernel pure_primitives:
define amdgpu_kernel void @pure_primitives(float %f, ptr %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: block | %same =
  %same = call float @llvm.amdgcn.rcp.f32(float %f)
  ; CHECK: block | %shared =
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  %real = uitofp i32 %x to float
  ; CHECK: lane | %each =
  %each = call float @llvm.amdgcn.rsq.f32(float %real)
  ret void
}

; Fires: lanes that read one address get one value.
; OPTIONS: --block=64,1,1
; CHECK-LABEL: kernel same_address:
define amdgpu_kernel void @same_address(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: block | %plain =
  %plain = load i32, ptr addrspace(1) %p
  %part = lshr i32 %x, 3
  %address = getelementptr i32, ptr addrspace(1) %p, i32 %part
  ; CHECK: part | %for_part =
  %for_part = load i32, ptr addrspace(1) %address
  ret void
}

; Must not: memory may change between two gangs' polls, lanes read different elements, and no
; composite is kept for each part.
; OPTIONS: --block=64,1,1
; CHECK-LABEL: kernel changing_memory:
define amdgpu_kernel void @changing_memory(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: gang | %volatile =
  %volatile = load volatile i32, ptr addrspace(1) %p
  ; CHECK: gang | %atomic =
  %atomic = load atomic i32, ptr addrspace(1) %p monotonic, align 4
  %own = getelementptr i32, ptr addrspace(1) %p, i32 %x
  ; CHECK: lane | %element =
  %element = load i32, ptr addrspace(1) %own
  %part = lshr i32 %x, 3
  %address = getelementptr i64, ptr addrspace(1) %p, i32 %part
  ; CHECK: lane | %pair =
  %pair = load <2 x i32>, ptr addrspace(1) %address
  ret void
}

; Fires: lanes' copies of a local array follow each other, whole or element by element.
; CHECK-LABEL: kernel local_arrays:
define amdgpu_kernel void @local_arrays() {
  ; CHECK: part +24 | %whole =
  %whole = alloca [5 x i32], align 8, addrspace(5)
  ; CHECK: part +4 | %interleaved =
  %interleaved = alloca [5 x i32], addrspace(5), !rosehip.interleaved !{i64 4}
  ret void
}
