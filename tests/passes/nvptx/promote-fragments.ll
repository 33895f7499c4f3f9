; RUN: %kc nvptx --arch=sm_90 --passes=link-builtins,promote-fragments %s | FileCheck %s

; Fires: the loop over the array is written out, and its two elements become values.
; CHECK-LABEL: @fragments(
; CHECK-NOT: alloca
; CHECK-COUNT-2: call <4 x float> @__rosehip_matrix
; CHECK: ret
define <8 x float> @fragments(<4 x half> %a, ptr %bs) #0 {
entry:
  %sums = alloca [2 x <4 x float>], addrspace(5)
  store <8 x float> zeroinitializer, ptr addrspace(5) %sums
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr <4 x float>, ptr addrspace(5) %sums, i32 %i
  %c = load <4 x float>, ptr addrspace(5) %place
  %b = load volatile <4 x half>, ptr %bs
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr addrspace(5) %place
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %done
done:
  %all = load <8 x float>, ptr addrspace(5) %sums
  ret <8 x float> %all
}

; Must not: a long loop stays, though it indexes an array.
; CHECK-LABEL: @long_loop(
; CHECK: alloca
; CHECK-COUNT-1: call <4 x float> @__rosehip_matrix
; CHECK-NOT: call <4 x float> @__rosehip_matrix
; CHECK: ret
define <8 x float> @long_loop(<4 x half> %a) #0 {
entry:
  %sums = alloca [2 x <4 x float>], addrspace(5)
  store <8 x float> zeroinitializer, ptr addrspace(5) %sums
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %side = and i32 %i, 1
  %place = getelementptr <4 x float>, ptr addrspace(5) %sums, i32 %side
  %c = load <4 x float>, ptr addrspace(5) %place
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr addrspace(5) %place
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 500
  br i1 %again, label %loop, label %done
done:
  %all = load <8 x float>, ptr addrspace(5) %sums
  ret <8 x float> %all
}

attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
