; RUN: %kc import --passes=restore-scopes %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare ptr @__rosehip_block_scope(ptr)
declare ptr @__rosehip_system_scope(ptr)

; Fires.
; CHECK-LABEL: @scoped(
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 syncscope("agent") monotonic
; CHECK-NEXT: cmpxchg ptr %p, i32 1, i32 2 syncscope("workgroup") monotonic
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 monotonic
define void @scoped(ptr %p) {
  atomicrmw add ptr %p, i32 1 monotonic
  %block = call ptr @__rosehip_block_scope(ptr %p)
  cmpxchg ptr %block, i32 1, i32 2 monotonic monotonic
  %system = call ptr @__rosehip_system_scope(ptr %p)
  atomicrmw add ptr %system, i32 1 monotonic
  ret void
}

; Must not: what orders other accesses may be meant for the host.
; CHECK-LABEL: @ordered(
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 release
define void @ordered(ptr %p) {
  atomicrmw add ptr %p, i32 1 release
  ret void
}
