; RUN: %kc cpu --passes=tune-functions --cpu=x86-64-v4 %s | FileCheck %s

; Must not: a declaration has no code to tune.
; CHECK: declare void @declared(){{$}}
declare void @declared()

; Fires: LLVM is told to keep 512-bit vectors whole.
; CHECK-LABEL: @defined(
; CHECK-SAME: #[[ATTRIBUTES:[0-9]+]]
; CHECK: attributes #[[ATTRIBUTES]] = { alignstack=64 uwtable "min-legal-vector-width"="512" "prefer-vector-width"="512" }
define void @defined() {
  ret void
}
