; RUN: %kc cpu --strategy=shuffles --passes=link-builtins,expand-matrices %s | FileCheck %s

; Fires: the one sum of a lane fetches four numbers of A and of B, and adds their products in turn.
; CHECK-LABEL: @product(
; CHECK-COUNT-4: @llvm.amdgcn.ds.bpermute
; CHECK-NOT: @llvm.amdgcn.ds.bpermute
; CHECK: @llvm.fma.f64
; CHECK-COUNT-12: @llvm.amdgcn.ds.bpermute
; CHECK-NOT: @llvm.amdgcn.ds.bpermute
; CHECK: @llvm.fma.f64
; CHECK-NOT: call
; CHECK: ret double
define double @product(double %a, double %b, double %c) #0 {
  %d = call double @llvm.amdgcn.mfma.f64.4x4x4f64(double %a, double %b, double %c, i32 0, i32 0, i32 0)
  ret double %d
}

; Fires: a deeper product takes four numbers of each line in a turn of a loop.
; CHECK-LABEL: @deep(
; CHECK: each:
; CHECK-COUNT-16: @llvm.fmuladd.f32
; CHECK-NOT: @llvm.fmuladd.f32
; CHECK: icmp ult i32 {{.*}}, 4
define <4 x float> @deep(<4 x half> %a, <4 x half> %b, <4 x float> %c) #0 {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

; Must not: any other primitive stays.
; CHECK-LABEL: @shuffle(
; CHECK-NEXT: %y = call i32 @llvm.amdgcn.ds.bpermute(i32 4, i32 %x)
define i32 @shuffle(i32 %x) #0 {
  %y = call i32 @llvm.amdgcn.ds.bpermute(i32 4, i32 %x)
  ret i32 %y
}

attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
