; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,expand-atomics %s | FileCheck %s

; Fires: 16 bytes move as one vector, with fences for their order.
; CHECK-LABEL: @wide(
; CHECK-NEXT: load volatile <2 x i64>, ptr %p, align 16
; CHECK: fence acquire
; CHECK: fence release
; CHECK: store volatile <2 x i64> {{.*}}, ptr %q, align 16
; CHECK-NEXT: ret void
define void @wide(ptr %p, ptr %q) {
  %value = load atomic i128, ptr %p acquire, align 16
  store atomic i128 %value, ptr %q release, align 16
  ret void
}

; Fires: an update of a byte becomes one of its word, which then gets the system's scope.
; CHECK-LABEL: @narrow(
; CHECK: atomicrmw or ptr {{.*}}, i32
define void @narrow(ptr %p) {
  atomicrmw or ptr %p, i8 1 monotonic
  ret void
}

; Must not: nobody can watch a plain access, and LLVM gives the device's scope itself.
; CHECK-LABEL: @left_to_llvm(
; CHECK-NEXT: load i128
; CHECK-NEXT: atomicrmw or ptr %p, i8 1
define void @left_to_llvm(ptr %p) {
  load i128, ptr %p, align 16
  atomicrmw or ptr %p, i8 1 syncscope("device") monotonic
  ret void
}
