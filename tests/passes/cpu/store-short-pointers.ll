; RUN: split-file %s parts && cd parts
; RUN: %kc cpu --passes=store-short-pointers plain.ll | FileCheck plain.ll
; RUN: not %kc cpu --passes=store-short-pointers atomic.ll 2>&1 | FileCheck atomic.ll

;--- plain.ll
; Fires: a shared pointer takes 32 bits of memory.
; CHECK-LABEL: @shared(
; CHECK-NEXT: [[NUMBER:%.+]] = load volatile i32, ptr %from, align 4
; CHECK-NEXT: [[POINTER:%.+]] = inttoptr i32 [[NUMBER]] to ptr addrspace(3)
; CHECK-NEXT: [[AGAIN:%.+]] = ptrtoint ptr addrspace(3) [[POINTER]] to i32
; CHECK-NEXT: store i32 [[AGAIN]], ptr %to
define void @shared(ptr %to, ptr %from) {
  %pointer = load volatile ptr addrspace(3), ptr %from, align 4
  store ptr addrspace(3) %pointer, ptr %to, align 4
  ret void
}

; Must not: a global one is as long as the CPU's.
; CHECK-LABEL: @global(
; CHECK-NEXT: load ptr addrspace(1)
define void @global(ptr %from) {
  %pointer = load ptr addrspace(1), ptr %from
  ret void
}

;--- atomic.ll
; Must not: an exchange of one is refused.
; CHECK: error: moving a 32-bit pointer with an atomic
define void @exchanges(ptr %place, ptr addrspace(3) %pointer) {
  %old = atomicrmw xchg ptr %place, ptr addrspace(3) %pointer monotonic
  ret void
}
