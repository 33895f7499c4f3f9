; RUN: %kc import --passes=point-to-managed %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: @table.managed = {{.*}}addrspace(1) global [2 x i32] [i32 1, i32 2]{{$}}
; CHECK: @plain = addrspace(1) global i32 0
; CHECK: @table = addrspace(1) externally_initialized global ptr addrspace(1) null
@table = internal addrspace(1) global [2 x i32] [i32 1, i32 2], section ".rosehip.managed"
@plain = addrspace(1) global i32 0

; Fires.
; CHECK-LABEL: @uses_managed(
; CHECK-NEXT: [[TABLE:%.*]] = load ptr addrspace(1), ptr addrspace(1) @table
; CHECK-NEXT: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) [[TABLE]] to ptr
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr [[FLAT]], i64 4
; CHECK-NEXT: store i32 3, ptr [[SECOND]]
; CHECK-NEXT: store i32 4, ptr addrspace(1) [[TABLE]]
define void @uses_managed() {
  store i32 3, ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @table to ptr), i64 4)
  store i32 4, ptr addrspace(1) @table
  ret void
}

; Must not.
; CHECK-LABEL: @uses_plain(
; CHECK-NEXT: store i32 4, ptr addrspace(1) @plain
define void @uses_plain() {
  store i32 4, ptr addrspace(1) @plain
  ret void
}
