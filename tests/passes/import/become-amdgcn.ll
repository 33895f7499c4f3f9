; RUN: %kc import --passes=become-amdgcn %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; CHECK: target triple = "amdgcn-amd-amdhsa"

; Must not: only a kernel has a bound.
; CHECK-DAG: = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
define void @helper() "target-cpu"="sm_80" "target-features"="+ptx84,+sm_80" {
  ret void
}

; Fires.
; CHECK-DAG: = { "amdgpu-flat-work-group-size"="1,128" "rosehip-cuda"
define ptx_kernel void @bounded() "nvvm.maxntid"="128" "target-cpu"="sm_80" {
  ret void
}
