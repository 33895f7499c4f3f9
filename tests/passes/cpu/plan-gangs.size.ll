; RUN: split-file %s parts
; RUN: cd parts
; RUN: for sums in 599 600 2499 2500; do \
; RUN:   { cat head.ll; yes 'add i32 %n, 1' | head -n $sums || true; cat tail.ll; } > long.ll; \
; RUN:   %kc cpu --passes=plan-gangs --cpu=generic-8 long.ll; \
; RUN: done | FileCheck %s
; RUN: %kc cpu --passes=plan-gangs --cpu=generic-8 wave64.ll | FileCheck %s --check-prefix=WAVE64

; Fires: each part is a copy of the code, so a kernel gets 4 only up to 600 instructions, and 2 up
; to 2500.
; CHECK: gang: 4 parts
; CHECK: gang: 2 parts
; CHECK: gang: 2 parts
; CHECK: gang: 1 parts
;--- head.ll
define amdgpu_kernel void @long(i32 %n) {
;--- tail.ll
  ret void
}

;--- wave64.ll
; Must not: a wave of 64 is not cut down, however narrow the vectors.
; WAVE64: gang: 8 parts of 8 lanes
define amdgpu_kernel void @votes() "target-cpu"="gfx90a" "target-features"="+wavefrontsize64" {
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 true)
  ret void
}
