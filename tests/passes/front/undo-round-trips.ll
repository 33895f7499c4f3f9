; RUN: %kc cpu --cpu=generic-8 --passes=undo-round-trips %s | FileCheck %s

; Fires: a global argument that comes back flat from an integer is the same pointer.
; CHECK-LABEL: @round_trip(
; CHECK: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) %global to ptr
; CHECK-NEXT: ret ptr [[FLAT]]
define ptr @round_trip(ptr addrspace(1) %global) {
  %number = ptrtoint ptr addrspace(1) %global to i64
  %flat = inttoptr i64 %number to ptr
  ret ptr %flat
}

; Must not: arithmetic lies between the two.
; CHECK-LABEL: @aligns(
; CHECK: inttoptr i64 %aligned to ptr
define ptr @aligns(ptr addrspace(1) %global) {
  %number = ptrtoint ptr addrspace(1) %global to i64
  %aligned = and i64 %number, -16
  %flat = inttoptr i64 %aligned to ptr
  ret ptr %flat
}

; Must not: only an argument is passed that way by Clang.
; CHECK-LABEL: @no_argument(
; CHECK: inttoptr i64 %number to ptr
define ptr @no_argument(ptr %table) {
  %global = load ptr addrspace(1), ptr %table
  %number = ptrtoint ptr addrspace(1) %global to i64
  %flat = inttoptr i64 %number to ptr
  ret ptr %flat
}

; Must not: a shared pointer's number is not its flat address.
; CHECK-LABEL: @from_shared(
; CHECK: inttoptr i64 %number to ptr
define ptr @from_shared(ptr addrspace(3) %shared) {
  %number = ptrtoint ptr addrspace(3) %shared to i64
  %flat = inttoptr i64 %number to ptr
  ret ptr %flat
}

; Must not: the result is no flat pointer.
; CHECK-LABEL: @to_shared(
; CHECK: inttoptr i64 %number to ptr addrspace(3)
define ptr addrspace(3) @to_shared(ptr addrspace(1) %global) {
  %number = ptrtoint ptr addrspace(1) %global to i64
  %shared = inttoptr i64 %number to ptr addrspace(3)
  ret ptr addrspace(3) %shared
}

; Must not: the number has lost the pointer's high bits.
; CHECK-LABEL: @through_32_bits(
; CHECK: inttoptr i32 %number to ptr
define ptr @through_32_bits(ptr addrspace(1) %global) {
  %number = ptrtoint ptr addrspace(1) %global to i32
  %flat = inttoptr i32 %number to ptr
  ret ptr %flat
}
