; RUN: %kc nvptx --arch=sm_80 --passes=use-memory-barriers,adopt-target,link-libraries %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_75 --passes=use-memory-barriers %s | FileCheck --check-prefix=TURING %s

; Fires: the copies of two files both become the instruction.
; CHECK-LABEL: @kernel(
; CHECK-COUNT-2: call void @__nvptx_mbarrier_init(
; CHECK: asm sideeffect "mbarrier.init.shared.b64
; Must not: an older card lacks it.
; TURING-LABEL: @kernel(
; TURING-NEXT: call void @__ptx_mbarrier_init(
define amdgpu_kernel void @kernel(ptr addrspace(3) %barrier) #0 {
  call void @__ptx_mbarrier_init(ptr addrspace(3) %barrier, i32 1)
  call void @__ptx_mbarrier_init.1(ptr addrspace(3) %barrier, i32 2)
  ret void
}

define internal void @__ptx_mbarrier_init(ptr addrspace(3) %barrier, i32 %count) {
  ret void
}

define internal void @__ptx_mbarrier_init.1(ptr addrspace(3) %barrier, i32 %count) {
  ret void
}

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
