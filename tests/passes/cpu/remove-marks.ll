; RUN: %kc cpu --cpu=generic-8 --check=15 --passes=remove-marks %s | FileCheck %s

@rosehip.unwritten = external global i8
@variable = external global i32

; Fires: a value becomes 0, and an array is left as it is.
; CHECK-LABEL: @marks(
; CHECK-NEXT: ret i32 0
define i32 @marks(ptr %array) {
  call void @llvm.memcpy.p0.p0.i64(ptr %array, ptr @rosehip.unwritten, i64 64, i1 false)
  %member = load i32, ptr getelementptr (i8, ptr @rosehip.unwritten, i64 4)
  ret i32 %member
}

; Must not: this is a variable of the program's.
; CHECK-LABEL: @no_mark(
; CHECK-NEXT: load i32, ptr @variable
define i32 @no_mark() {
  %value = load i32, ptr @variable
  ret i32 %value
}
