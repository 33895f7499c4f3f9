; RUN: %kc nvptx --arch=sm_90 --passes=finish-ordering %s | FileCheck %s

; Fires: a fence that only held the optimiser back goes, and a real one stays.
; CHECK-LABEL: @fences(
; CHECK-NEXT: fence syncscope("block") seq_cst
; CHECK-NEXT: ret void
define void @fences() {
  fence syncscope("singlethread") seq_cst
  fence syncscope("block") seq_cst
  ret void
}

; Fires: an update's order becomes fences of its scope, on the sides that need them.
; CHECK-LABEL: @orders(
; CHECK-NEXT: atomicrmw add {{.*}} syncscope("block") monotonic
; CHECK-NEXT: fence syncscope("block") acquire
; CHECK-NEXT: fence syncscope("device") release
; CHECK-NEXT: atomicrmw or {{.*}} syncscope("device") monotonic
; CHECK-NEXT: fence syncscope("device") seq_cst
; CHECK-NEXT: atomicrmw xor {{.*}} syncscope("device") monotonic
; CHECK-NEXT: fence syncscope("device") acquire
; CHECK-NEXT: ret void
define void @orders(ptr %p) {
  atomicrmw add ptr %p, i32 1 syncscope("block") acquire
  atomicrmw or ptr %p, i32 1 syncscope("device") release
  atomicrmw xor ptr %p, i32 1 syncscope("device") seq_cst
  ret void
}

; Must not: a relaxed update needs no fence, and LLVM honours the order of the others.
; CHECK-LABEL: @left_to_llvm(
; CHECK-NEXT: atomicrmw add {{.*}} syncscope("device") monotonic
; CHECK-NEXT: cmpxchg {{.*}} seq_cst acquire
; CHECK-NEXT: store atomic {{.*}} release
; CHECK-NEXT: ret void
define void @left_to_llvm(ptr %p) {
  atomicrmw add ptr %p, i32 1 syncscope("device") monotonic
  cmpxchg ptr %p, i32 0, i32 1 seq_cst acquire
  store atomic i32 1, ptr %p release, align 4
  ret void
}

; Fires: an update for the whole system is spelled out between its fences, here as a sum.
; CHECK-LABEL: @subtracts(
; CHECK-NEXT: fence acq_rel
; CHECK-NEXT: [[NEGATED:%.*]] = sub i32 0, %n
; CHECK-NEXT: [[OLD:%.*]] = call i32 asm sideeffect "atom.relaxed.sys.global.add.u32 $0, [$1], $2;",
; CHECK-SAME: "=r,l,r,~{memory}"(ptr addrspace(1) %p, i32 [[NEGATED]])
; CHECK-NEXT: fence acquire
; CHECK-NEXT: ret i32 [[OLD]]
define i32 @subtracts(ptr addrspace(1) %p, i32 %n) {
  %old = atomicrmw sub ptr addrspace(1) %p, i32 %n acq_rel
  ret i32 %old
}

; Fires: each operation has its name, with the sign and the width.
; CHECK-LABEL: @operations(
; CHECK: "atom.relaxed.sys.add.f64 $0, [$1], $2;", "=l,l,l,~{memory}"
; CHECK: .sys.exch.b64
; CHECK: .sys.add.u64
; CHECK: .sys.and.b32
; CHECK: .sys.or.b32
; CHECK: .sys.xor.b64
; CHECK: .sys.max.s32
; CHECK: .sys.min.s64
; CHECK: .sys.max.u64
; CHECK: .sys.min.u32
; CHECK: .sys.inc.u32
; CHECK: .sys.dec.u32
; CHECK: "atom.relaxed.sys.add.noftz.f16 $0, [$1], $2;", "=h,l,h,~{memory}"
define void @operations(ptr %p) {
  atomicrmw fadd ptr %p, double 1.0 monotonic
  atomicrmw xchg ptr %p, i64 1 monotonic
  atomicrmw add ptr %p, i64 1 monotonic
  atomicrmw and ptr %p, i32 1 monotonic
  atomicrmw or ptr %p, i32 1 monotonic
  atomicrmw xor ptr %p, i64 1 monotonic
  atomicrmw max ptr %p, i32 1 monotonic
  atomicrmw min ptr %p, i64 1 monotonic
  atomicrmw umax ptr %p, i64 1 monotonic
  atomicrmw umin ptr %p, i32 1 monotonic
  atomicrmw uinc_wrap ptr %p, i32 1 monotonic
  atomicrmw udec_wrap ptr %p, i32 1 monotonic
  atomicrmw fadd ptr %p, half 1.0 monotonic
  ret void
}

; Must not: PTX has no such instruction, or the memory is the block's own.
; CHECK-LABEL: @not_spelled_out(
; CHECK-NOT: asm
; CHECK: ret void
define void @not_spelled_out(ptr %p, ptr addrspace(3) %shared) {
  atomicrmw nand ptr %p, i32 1 monotonic
  atomicrmw uinc_wrap ptr %p, i64 1 monotonic
  atomicrmw add ptr %p, i16 1 monotonic
  atomicrmw fadd ptr %p, <2 x half> zeroinitializer monotonic
  atomicrmw add ptr addrspace(3) %shared, i32 1 monotonic
  ret void
}
