; RUN: %kc cpu --cpu=generic-8 --passes=pin-arrays,unpin-arrays %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @rosehip.pin'

; Fires: even the pin of an array that is overrun goes, and the access stays.
; CHECK-LABEL: @overruns(
; CHECK: store i32 1, ptr addrspace(5) %past
define void @overruns() {
  %array = alloca [4 x i32], addrspace(5)
  %past = getelementptr i32, ptr addrspace(5) %array, i32 4
  store i32 1, ptr addrspace(5) %past
  ret void
}

; Must not: another call that takes the array is no pin.
; CHECK-LABEL: @passes_array(
; CHECK: call void @fill(ptr addrspace(5) %array)
define void @passes_array() {
  %array = alloca [4 x i32], addrspace(5)
  call void @fill(ptr addrspace(5) %array)
  ret void
}

declare void @fill(ptr addrspace(5))
