; RUN: %kc nvptx --arch=sm_80 --passes=drop-stand-ins %s | FileCheck %s

; Fires: this chip has the first instruction.
; Must not: it lacks the second.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: call i32 @__nvptx_instruction(
; CHECK-NEXT: call i32 @new(
define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i32 %a) #0 {
  %first = call i32 @old(i32 %a)
  %second = call i32 @new(i32 %first)
  store i32 %second, ptr addrspace(1) %out
  ret void
}

define internal i32 @old(i32 %a) "rosehip-ptx"="cvt.rna.tf32.f32 $0, $1" "rosehip-ptx-chip"="80" {
  ret i32 %a
}

define internal i32 @new(i32 %a) "rosehip-ptx"="cvt.rn.tf32.f32 $0, $1" "rosehip-ptx-chip"="90" {
  ret i32 %a
}

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
