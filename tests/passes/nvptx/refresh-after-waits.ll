; RUN: %kc nvptx --arch=sm_90 --passes=refresh-after-waits %s \
; RUN:   | FileCheck %s --implicit-check-not=fence

; Fires: the loop only loads and watches the clock, so it waits for another kernel.
; CHECK-LABEL: @waits(
; CHECK: @llvm.readsteadycounter()
; CHECK-NEXT: fence syncscope("agent") acq_rel
define void @waits(ptr %deadline) {
  br label %loop
loop:
  %now = call i64 @llvm.readsteadycounter()
  %end = load i64, ptr %deadline
  %early = icmp ult i64 %now, %end
  br i1 %early, label %loop, label %exit
exit:
  store i64 %now, ptr %deadline
  ret void
}

; Must not: a loop that writes, in any of its blocks, is timing something.
; CHECK-LABEL: @times(
define void @times(i1 %again, ptr %total) {
  br label %loop
loop:
  %now = call i64 @llvm.readcyclecounter()
  br i1 %again, label %record, label %exit
record:
  atomicrmw add ptr %total, i64 %now monotonic
  br label %loop
exit:
  ret void
}

; Must not: neither reading is in a loop that runs.
; CHECK-LABEL: @reads_once(
define void @reads_once() {
  call i64 @llvm.readcyclecounter()
  ret void
never:
  call i64 @llvm.readcyclecounter()
  br label %never
}
