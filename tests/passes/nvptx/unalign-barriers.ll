; RUN: %kc nvptx --arch=sm_90 --passes=unalign-barriers %s | FileCheck %s

; Fires: lanes may come to either.
; CHECK-LABEL: @by_lane(
; CHECK-COUNT-2: @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 5)
define amdgpu_kernel void @by_lane() #0 {
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %thread to i1
  br i1 %odd, label %first, label %second
first:
  call i32 @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 13)
  ret void
second:
  call i32 @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 13)
  ret void
}

; Must not: all go the same way.
; CHECK-LABEL: @by_argument(
; CHECK-COUNT-2: @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 13)
define amdgpu_kernel void @by_argument(i1 %way) #0 {
  br i1 %way, label %first, label %second
first:
  call i32 @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 13)
  ret void
second:
  call i32 @__rosehip_named_barrier(i32 0, i32 0, i1 false, i32 13)
  ret void
}

declare i32 @__rosehip_named_barrier(i32, i32, i1, i32)

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
