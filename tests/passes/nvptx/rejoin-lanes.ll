; RUN: %kc nvptx --arch=sm_90 --passes=rejoin-lanes %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @llvm.amdgcn.wave.barrier'

; Fires: after the join, lanes load cells that others store.
; CHECK-LABEL: @shifts(
; CHECK: {{^}}join:
; CHECK-NEXT: call void @llvm.amdgcn.wave.barrier()
define void @shifts(ptr %own, i1 %takes) {
  %next = getelementptr i32, ptr %own, i64 1
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  %value = load i32, ptr %next
  store i32 %value, ptr %own
  ret void
}

; Fires: all read what a few stored, once the last has left the loop.
; CHECK-LABEL: @publishes(
; CHECK: {{^}}exit:
; CHECK-NEXT: call void @llvm.amdgcn.wave.barrier()
define i32 @publishes(ptr %cell, i1 %again) {
  br label %loop
loop:
  store i32 1, ptr %cell
  br i1 %again, label %loop, label %exit
exit:
  %value = load i32, ptr %cell
  ret i32 %value
}

; Must not: each lane updates the cell that it loaded.
define void @updates(ptr %own, i1 %takes) {
  %value = load i32, ptr %own
  br i1 %takes, label %side, label %join
side:
  br label %join
join:
  store i32 %value, ptr %own
  ret void
}

; Must not: a barrier comes first.
define i32 @meets_anyway(ptr %cell, i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  store i32 1, ptr %cell
  br label %join
join:
  call void @llvm.amdgcn.s.barrier()
  %value = load i32, ptr %cell
  ret i32 %value
}

; Must not: the lanes cannot have parted.
define amdgpu_kernel void @agrees(ptr %cell, ptr %out, i1 %takes) {
  br i1 %takes, label %side, label %join
side:
  store i32 1, ptr %cell
  br label %join
join:
  %value = load i32, ptr %cell
  store i32 %value, ptr %out
  ret void
}
