; RUN: split-file %s parts
; RUN: cd parts
; RUN: not %kc cpu --passes=plan-shapes --cpu=generic-8 switch.ll 2>&1 | FileCheck switch.ll
; RUN: not %kc cpu --passes=plan-shapes --cpu=generic-8 irreducible.ll 2>&1 | FileCheck irreducible.ll

;--- switch.ll
; Must not: the analysis knows only two-way branches.
; CHECK: a block ends in something else than a branch
define amdgpu_kernel void @switches(i32 %n) {
  switch i32 %n, label %exit [i32 0, label %zero]
zero:
  br label %exit
exit:
  ret void
}

;--- irreducible.ll
; Must not: the analysis knows only natural loops.
; CHECK: a loop has more than one way in
define amdgpu_kernel void @two_ways_in(i1 %flag) {
  br i1 %flag, label %one, label %other
one:
  br label %other
other:
  br i1 %flag, label %one, label %exit
exit:
  ret void
}
