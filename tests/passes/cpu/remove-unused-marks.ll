; RUN: %kc cpu --cpu=generic-8 --check=15 --passes=remove-unused-marks %s | FileCheck %s

@rosehip.unwritten = external global i8

; Fires: the variable was written before any use.
; CHECK-LABEL: @unused(
; CHECK-NEXT: ret void
define void @unused() {
  %mark = load i32, ptr @rosehip.unwritten
  ret void
}

; Must not: a mark that is used, and a load of the program's, which may be at fault.
; CHECK-LABEL: @others(
; CHECK-NEXT: %mark = load
; CHECK-NEXT: %idle = load
define i32 @others(ptr %cell) {
  %mark = load i32, ptr @rosehip.unwritten
  %idle = load i32, ptr %cell
  ret i32 %mark
}
