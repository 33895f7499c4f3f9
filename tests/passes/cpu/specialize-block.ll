; RUN: %kc cpu --cpu=generic-8 --block=48,2,1 --passes=specialize-block %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,KNOWN
; RUN: %kc cpu --cpu=generic-8 --block=line --passes=specialize-block %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,LINE
; RUN: %kc cpu --cpu=generic-8 --block=any --passes=specialize-block %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ANY

; Fires: an index is 0 along an axis of one thread, and otherwise lies below the size.
; CHECK-LABEL: @indices(
; CHECK-NEXT: @llvm.amdgcn.workitem.id.x(), !range [[X:![0-9]+]]
; KNOWN-NEXT: @llvm.amdgcn.workitem.id.y(), !range [[Y:![0-9]+]]
; KNOWN-NEXT: @use(i32 %x, i32 %y, i32 0)
; LINE-NEXT: @use(i32 %x, i32 0, i32 0)
; ANY: @use(i32 %x, i32 %y, i32 %z)
define void @indices() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %z = call i32 @llvm.amdgcn.workitem.id.z()
  call void @use(i32 %x, i32 %y, i32 %z)
  ret void
}

; Fires: a known size is a constant, and another gets the range that any block has.
; CHECK-LABEL: @sizes(
; KNOWN-NEXT: @use(i32 48, i32 2, i32 1)
; LINE-NEXT: @__rosehip_block_dim(i32 0), !range [[SIZE:![0-9]+]]
; LINE-NEXT: @use(i32 %x, i32 1, i32 1)
; ANY: @use(i32 %x, i32 %y, i32 %z)
define void @sizes() {
  %x = call i32 @__rosehip_block_dim(i32 0)
  %y = call i32 @__rosehip_block_dim(i32 1)
  %z = call i32 @__rosehip_block_dim(i32 2)
  call void @use(i32 %x, i32 %y, i32 %z)
  ret void
}

; Fires: a lane's number lies below the wave's size.
; CHECK-LABEL: @lane(
; CHECK-NEXT: @__rosehip_lane_id(), !range [[LANE:![0-9]+]]
define void @lane() "target-cpu"="gfx90a" "target-features"="+wavefrontsize64" {
  call i32 @__rosehip_lane_id()
  ret void
}

; Must not: the shape says nothing of the grid, or of an axis that is not a constant.
; CHECK-LABEL: @others(
; CHECK-NEXT: @llvm.amdgcn.workgroup.id.z(){{$}}
; CHECK-NEXT: @__rosehip_grid_dim(i32 2){{$}}
; CHECK-NEXT: @__rosehip_block_dim(i32 %axis){{$}}
define void @others(i32 %axis) {
  call i32 @llvm.amdgcn.workgroup.id.z()
  call i32 @__rosehip_grid_dim(i32 2)
  call i32 @__rosehip_block_dim(i32 %axis)
  ret void
}

; KNOWN: [[X]] = !{i32 0, i32 48}
; KNOWN: [[Y]] = !{i32 0, i32 2}
; LINE: [[X]] = !{i32 0, i32 1024}
; LINE: [[SIZE]] = !{i32 1, i32 1025}
; CHECK: [[LANE]] = !{i32 0, i32 64}

declare i32 @__rosehip_block_dim(i32)
declare i32 @__rosehip_grid_dim(i32)
declare i32 @__rosehip_lane_id()
declare void @use(i32, i32, i32)
