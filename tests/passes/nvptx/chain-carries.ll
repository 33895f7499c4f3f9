; RUN: %kc nvptx --arch=sm_80 --passes=chain-carries %s | FileCheck %s

; Fires: the second link finds its carry in the flag.
; Must not: the third comes after one that may have changed it.
; CHECK-LABEL: @kernel(
; CHECK-NEXT: asm sideeffect "{ .reg .b32 carry; add.cc.u32
; CHECK: asm sideeffect "{ .reg .b32 carry; addc.u32 $0, 0, 0; }"
; CHECK-NEXT: asm sideeffect "{ .reg .b32 carry; selp.b32
define amdgpu_kernel void @kernel(i32 %a) #0 {
  %both = call { i32, i1 } asm "{ .reg .b32 carry; add.cc.u32 $0, $2, $2; addc.u32 carry, 0, 0; setp.ne.u32 $1, carry, 0; }", "=r,=b,r"(i32 %a)
  %carry = extractvalue { i32, i1 } %both, 1
  call i32 asm "{ .reg .b32 carry; selp.b32 carry, -1, 0, $1; add.cc.u32 carry, carry, 1; addc.u32 $0, 0, 0; }", "=r,b"(i1 %carry)
  call i32 asm "{ .reg .b32 carry; selp.b32 carry, -1, 0, $1; add.cc.u32 carry, carry, 1; addc.u32 $0, 0, 0; }", "=r,b"(i1 %carry)
  ret void
}

; Must not: LLVM adds long integers with the same flag.
; CHECK-LABEL: @long(
; CHECK: selp.b32
define i128 @long(i32 %a, i128 %b) {
  %both = call { i32, i1 } asm "{ .reg .b32 carry; add.cc.u32 $0, $2, $2; addc.u32 carry, 0, 0; setp.ne.u32 $1, carry, 0; }", "=r,=b,r"(i32 %a)
  %carry = extractvalue { i32, i1 } %both, 1
  call i32 asm "{ .reg .b32 carry; selp.b32 carry, -1, 0, $1; add.cc.u32 carry, carry, 1; addc.u32 $0, 0, 0; }", "=r,b"(i1 %carry)
  %sum = add i128 %b, 1
  ret i128 %sum
}

attributes #0 = { "rosehip-cuda" "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" }
