; RUN: %kc cpu --cpu=generic-8 --passes=pin-arrays,unpin-sound-arrays %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @rosehip.pin'

; Fires: the access ends where the array does.
; CHECK-LABEL: @last_element(
define void @last_element() {
  %array = alloca [4 x i32], addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 3
  store i32 1, ptr addrspace(5) %last
  ret void
}

; Fires: only the address of an access counts, not one on the way to it.
; CHECK-LABEL: @there_and_back(
define void @there_and_back() {
  %array = alloca [4 x i32], addrspace(5)
  %end = getelementptr i32, ptr addrspace(5) %array, i32 4
  %last = getelementptr i32, ptr addrspace(5) %end, i32 -1
  store i32 1, ptr addrspace(5) %last
  ret void
}

; Fires: a variable index keeps the array in memory without a pin.
; CHECK-LABEL: @variable_index(
define void @variable_index(i32 %i) {
  %array = alloca [4 x i32], addrspace(5)
  %element = getelementptr [4 x i32], ptr addrspace(5) %array, i32 1, i32 %i
  store i32 1, ptr addrspace(5) %element
  ret void
}

; Must not: the store lies past the end.
; CHECK-LABEL: @past_the_end(
; CHECK: call void @rosehip.pin(ptr addrspace(5) %array)
define void @past_the_end() {
  %array = alloca [4 x i32], addrspace(5)
  %past = getelementptr i32, ptr addrspace(5) %array, i32 4
  store i32 1, ptr addrspace(5) %past
  ret void
}

; Must not: the load lies before the start.
; CHECK-LABEL: @before_the_start(
; CHECK: call void @rosehip.pin(ptr addrspace(5) %array)
define void @before_the_start() {
  %array = alloca [4 x i32], addrspace(5)
  %before = getelementptr i32, ptr addrspace(5) %array, i32 -1
  load i32, ptr addrspace(5) %before
  ret void
}

; Must not: the load starts inside and ends outside.
; CHECK-LABEL: @too_wide(
; CHECK: call void @rosehip.pin(ptr addrspace(5) %array)
define void @too_wide() {
  %array = alloca [4 x i32], addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 3
  load i64, ptr addrspace(5) %last
  ret void
}

; Must not: offsets on both sides of a cast add up to too much.
; CHECK-LABEL: @through_a_cast(
; CHECK: call void @rosehip.pin(ptr addrspace(5) %array)
define void @through_a_cast() {
  %array = alloca [4 x i32], addrspace(5)
  %middle = getelementptr i32, ptr addrspace(5) %array, i32 2
  %flat = addrspacecast ptr addrspace(5) %middle to ptr
  %past = getelementptr i32, ptr %flat, i32 2
  store i32 1, ptr %past
  ret void
}
