; RUN: %kc nvptx --arch=sm_90 --passes=mark-read-only %s | FileCheck %s

; Fires: the address is only tested and read from.
; CHECK: @tested(ptr noalias readonly %in)
define i1 @tested(ptr noalias %in) {
  %at = getelementptr i8, ptr %in, i64 4
  load i32, ptr %at
  %number = ptrtoint ptr %at to i64
  %low = and i64 %number, 15
  %aligned = icmp eq i64 %low, 0
  ret i1 %aligned
}

; Must not: the number becomes an address again, which is written.
; CHECK: @rounded(ptr noalias %out)
define void @rounded(ptr noalias %out) {
  %number = ptrtoint ptr %out to i64
  %round = and i64 %number, -16
  %at = inttoptr i64 %round to ptr
  store i32 0, ptr %at
  ret void
}

; Must not: these escape, are polled, or may be written through another pointer.
; CHECK: @others(ptr noalias %stored, ptr noalias %passed, ptr noalias %polled, ptr %plain)
define void @others(ptr noalias %stored, ptr noalias %passed, ptr noalias %polled, ptr %plain) {
  store ptr %stored, ptr null
  call void @rounded(ptr %passed)
  load volatile i32, ptr %polled
  load i32, ptr %plain
  ret void
}
