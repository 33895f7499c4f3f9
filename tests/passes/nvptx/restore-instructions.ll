; RUN: %kc nvptx --arch=sm_80 --passes=restore-instructions %s | FileCheck %s

; Fires: the instruction is back, between what sets the flag and what reads it.
; Must not: a function without the attributes stays.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: asm "{ .reg .b32 carry; selp.b32 carry, -1, 0, $3; add.cc.u32 carry, carry, 1; addc.cc.u64 $0, $2, 5; addc.u32 carry, 0, 0; setp.ne.u32 $1, carry, 0; }", "=l,=b,l,b"(i64 %a, i1 true)
; CHECK: call i64 @plain(
define amdgpu_kernel void @kernel(ptr addrspace(1) %out, i64 %a) #0 {
  %both = call { i64, i1 } @link(i64 %a, i1 true)
  %sum = extractvalue { i64, i1 } %both, 0
  %same = call i64 @plain(i64 %sum)
  store i64 %same, ptr addrspace(1) %out
  ret void
}

define internal { i64, i1 } @link(i64 %a, i1 %carry) "rosehip-ptx"="addc.cc.u64 $0, $2, 5" "rosehip-ptx-chip"="70" {
  ret { i64, i1 } zeroinitializer
}

define internal i64 @plain(i64 %a) {
  ret i64 %a
}

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
