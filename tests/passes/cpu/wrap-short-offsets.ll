; RUN: %kc cpu --passes=wrap-short-offsets %s | FileCheck %s

@tile = addrspace(3) global [64 x i32] poison

; Fires: two terms of any size are added up in 32 bits.
; CHECK-LABEL: @two_terms(
; CHECK-NEXT: [[SUM:%.+]] = add i32 %b, %a
; CHECK-NEXT: [[BYTES:%.+]] = mul i32 [[SUM]], 4
; CHECK-NEXT: [[AT:%.+]] = getelementptr i8, ptr addrspace(3) @tile, i32 [[BYTES]]
; CHECK-NEXT: store i32 0, ptr addrspace(3) [[AT]]
define void @two_terms(i32 %a, i32 %b) {
  %first = getelementptr i32, ptr addrspace(3) @tile, i32 %a
  %second = getelementptr i32, ptr addrspace(3) %first, i32 %b
  store i32 0, ptr addrspace(3) %second
  ret void
}

; Fires: small terms and constants stay outside the sum, where they cost nothing.
; CHECK-LABEL: @small_terms(
; CHECK: [[BYTES:%.+]] = mul i32 %a, 4
; CHECK-NEXT: [[WRAPPED:%.+]] = getelementptr i8, ptr addrspace(5) %array, i32 [[BYTES]]
; CHECK-NEXT: [[OWN:%.+]] = getelementptr [4 x i8], ptr addrspace(5) [[WRAPPED]], i32 %x
; CHECK-NEXT: getelementptr i8, ptr addrspace(5) [[OWN]], i32 8
define void @small_terms(ptr addrspace(5) %array, i32 %a) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(5) %array, i32 %x
  %far = getelementptr i32, ptr addrspace(5) %own, i32 %a
  %field = getelementptr i8, ptr addrspace(5) %far, i32 8
  store i32 0, ptr addrspace(5) %field
  ret void
}

; Fires: a large constant goes into the sum.
; CHECK-LABEL: @large_constant(
; CHECK-NEXT: [[SUM:%.+]] = add i32 268435456, %a
; CHECK-NEXT: mul i32 [[SUM]], 4
define void @large_constant(i32 %a) {
  %first = getelementptr i32, ptr addrspace(3) @tile, i32 %a
  %second = getelementptr i8, ptr addrspace(3) %first, i32 1073741824
  store i32 0, ptr addrspace(3) %second
  ret void
}

; Fires: a chosen pointer may itself be far from its object, so it is taken as a number.
; CHECK-LABEL: @through_select(
; CHECK: [[NUMBER:%.+]] = ptrtoint ptr addrspace(3) %chosen to i32
; CHECK-NEXT: [[SUM:%.+]] = add i32 [[NUMBER]],
; CHECK-NEXT: inttoptr i32 [[SUM]] to ptr addrspace(3)
define void @through_select(i32 %a, i32 %b, i1 %which) {
  %first = getelementptr i32, ptr addrspace(3) @tile, i32 %a
  %chosen = select i1 %which, ptr addrspace(3) %first, ptr addrspace(3) @tile
  %second = getelementptr i32, ptr addrspace(3) %chosen, i32 %b
  store i32 0, ptr addrspace(3) %second
  ret void
}

; Must not: an index that stays in bounds, a masked one and one into global memory do not wrap.
; CHECK-LABEL: @tame(
; CHECK-NOT: mul
; CHECK: ret void
define void @tame(ptr addrspace(1) %p, i32 %a) {
  %inside = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %a
  %low = and i32 %a, 63
  %masked = getelementptr i32, ptr addrspace(3) %inside, i32 %low
  store i32 0, ptr addrspace(3) %masked
  %global = getelementptr i32, ptr addrspace(1) %p, i32 %a
  store i32 0, ptr addrspace(1) %global
  ret void
}
