; RUN: %kc nvptx --arch=sm_90 --passes=lower-scopes %s | FileCheck %s

; Fires: an access gets the narrowest of NVIDIA's scopes that holds AMD's.
; CHECK-LABEL: @accesses(
; CHECK-NEXT: load atomic {{.*}} syncscope("block") acquire
; CHECK-NEXT: store atomic {{.*}} syncscope("block") release
; CHECK-NEXT: atomicrmw {{.*}} syncscope("block") monotonic
; CHECK-NEXT: atomicrmw {{.*}} syncscope("device") monotonic
; CHECK-NEXT: cmpxchg {{.*}} syncscope("device") seq_cst monotonic
; CHECK-NEXT: atomicrmw {{.*}} syncscope("device") monotonic
define void @accesses(ptr %p) {
  load atomic i32, ptr %p syncscope("singlethread") acquire, align 4
  store atomic i32 1, ptr %p syncscope("wavefront") release, align 4
  atomicrmw add ptr %p, i32 1 syncscope("workgroup") monotonic
  atomicrmw add ptr %p, i32 1 syncscope("cluster") monotonic
  cmpxchg ptr %p, i32 0, i32 1 syncscope("agent") seq_cst monotonic
  atomicrmw add ptr %p, i32 1 syncscope("agent-one-as") monotonic
  ret void
}

; Fires: so does a fence, but the warp syncs around one of a wave's scope do its work.
; CHECK-LABEL: @fences(
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: fence syncscope("singlethread") release
; CHECK-NEXT: fence syncscope("block") acquire
; CHECK-NEXT: fence syncscope("device") acq_rel
define void @fences() {
  fence syncscope("singlethread") seq_cst
  fence syncscope("wavefront") release
  fence syncscope("workgroup-one-as") acquire
  fence syncscope("agent") acq_rel
  ret void
}

; Must not: the system's scope is not narrowed under either name, and a plain access has none.
; CHECK-LABEL: @system(
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: atomicrmw add ptr %p, i32 1 monotonic
; CHECK-NEXT: load volatile i32, ptr %p, align 4
define void @system(ptr %p) {
  fence seq_cst
  atomicrmw add ptr %p, i32 1 syncscope("one-as") monotonic
  load volatile i32, ptr %p
  ret void
}
