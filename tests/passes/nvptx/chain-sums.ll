; A product's name ends in its form, which starts with the step: 4 enters, 8 multiplies, c leaves.
; RUN: %kc nvptx --arch=sm_90 --passes=link-builtins,choose-tensor-cores,chain-sums %s \
; RUN:   | FileCheck %s -DSTEP='call <4 x float> @__rosehip_matrix.v4.'

; Fires: the sums stay in mma's layout round the loop, even while they are scaled. Zeros need no move.
; CHECK-LABEL: @loop(
; CHECK-NOT: [[STEP]]
; CHECK: [[STEP]]8
; CHECK-NOT: [[STEP]]
; CHECK: br i1
; CHECK: [[STEP]]c
; CHECK-NOT: [[STEP]]
; CHECK: ret void
define amdgpu_kernel void @loop(ptr addrspace(1) %out, <4 x half> %a, i32 %turns) #0 {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = phi <4 x float> [ zeroinitializer, %entry ], [ %d, %loop ]
  %scaled = fmul <4 x float> %c, splat (float 0.5)
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %scaled, i32 0, i32 0, i32 0)
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, %turns
  br i1 %again, label %loop, label %done
done:
  store <4 x float> %d, ptr addrspace(1) %out
  ret void
}

; Must not: the slots change places between the products, which has no twin in mma's layout.
; CHECK-LABEL: @reversed(
; CHECK: [[STEP]]4
; CHECK: [[STEP]]8
; CHECK: [[STEP]]c
; CHECK: [[STEP]]4
; CHECK: [[STEP]]8
; CHECK: [[STEP]]c
define <4 x float> @reversed(<4 x half> %a, <4 x float> %c) #0 {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  %e = shufflevector <4 x float> %d, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %f = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %e, i32 0, i32 0, i32 0)
  ret <4 x float> %f
}

attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
