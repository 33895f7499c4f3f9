; RUN: %kc nvptx --arch=sm_90 --passes=inline-shared-users %s | FileCheck %s

@large = internal addrspace(3) global [60000 x i8] poison
@small = internal addrspace(3) global i8 poison

; Fires: only a kernel can move a large variable, so the calls that lead to it go.
; CHECK-LABEL: @roomy(
; CHECK-NEXT: store i8 1, ptr addrspace(3) @large
; CHECK-NEXT: call void @unrelated()
define amdgpu_kernel void @roomy() {
  call void @leads_to_large()
  call void @unrelated()
  ret void
}

; Must not: this kernel's variables can stay where they are.
; CHECK-LABEL: @modest(
; CHECK-NEXT: call void @uses_small()
define amdgpu_kernel void @modest() {
  call void @uses_small()
  ret void
}

define internal void @leads_to_large() {
  call void @uses_large()
  ret void
}

define internal void @uses_large() {
  store i8 1, ptr addrspace(3) @large
  ret void
}

define internal void @uses_small() {
  store i8 1, ptr addrspace(3) @small
  ret void
}

define internal void @unrelated() {
  ret void
}
