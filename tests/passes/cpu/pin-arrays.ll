; RUN: %kc cpu --cpu=generic-8 --passes=pin-arrays %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @rosehip.pin'
; RUN: %kc cpu --cpu=generic-8 --passes=pin-arrays,promote-only %s \
; RUN:   | FileCheck %s --check-prefix=PROMOTED

; Fires: promoting the array would drop its store past the end before the checker saw it.
; CHECK-LABEL: @array(
; CHECK: %count = alloca
; CHECK-NEXT: call void @rosehip.pin(ptr addrspace(5) %array)
; PROMOTED-LABEL: @array(
; PROMOTED: store i32 1, ptr addrspace(5) %past
define void @array() {
  %array = alloca [4 x i32], addrspace(5)
  %count = alloca i32, addrspace(5)
  %past = getelementptr i32, ptr addrspace(5) %array, i32 4
  store i32 1, ptr addrspace(5) %past
  ret void
}

; Must not: scalars and structs are promoted.
; CHECK-LABEL: @no_array(
; PROMOTED-LABEL: @no_array(
; PROMOTED-NEXT: ret void
define void @no_array() {
  %scalar = alloca i32, addrspace(5)
  %pair = alloca { i32, float }, addrspace(5)
  store i32 1, ptr addrspace(5) %pair
  ret void
}
