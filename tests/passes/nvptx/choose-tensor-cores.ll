; A product's name ends in its form, which starts with the step: 4 enters, 8 multiplies, c leaves.
; RUN: %kc nvptx --arch=sm_90 --passes=link-builtins,choose-tensor-cores %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_70 --passes=link-builtins,choose-tensor-cores %s \
; RUN:   | FileCheck %s --check-prefix=VOLTA

; Fires: a whole wave takes the three steps, and any other calls the portable form.
; CHECK-LABEL: @halves(
; CHECK: call i64 @llvm.amdgcn.ballot.i64(i1 true)
; CHECK: [[IN:%.*]] = call <4 x float> @__rosehip_matrix.v4.4{{.*}}, <4 x float> %c)
; CHECK-NEXT: [[OUT:%.*]] = call <4 x float> @__rosehip_matrix.v4.8{{.*}}, <4 x float> [[IN]], i32
; CHECK-NEXT: call <4 x float> @__rosehip_matrix.v4.c{{.*}}, <4 x float> [[OUT]])
; CHECK: call <4 x float> @portable.product.

; Must not: sm_70 has no such mma.
; VOLTA-LABEL: @halves(
; VOLTA-NOT: @llvm.amdgcn.ballot
; VOLTA-COUNT-1: call <4 x float> @{{__rosehip_matrix|portable.product}}
; VOLTA-NEXT: ret
define <4 x float> @halves(<4 x half> %a, <4 x half> %b, <4 x float> %c) #0 {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %b, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

; Fires: lanes could part on the way to the product, so they vote. Where they do, they go on in the copy.
; CHECK-LABEL: @guarded(
; CHECK: call i64 @llvm.amdgcn.ballot.i64(i1 %wanted)
; CHECK: br i1 {{.*}}, label %parted
define <4 x float> @guarded(i1 %wanted, <4 x half> %a, <4 x float> %c) #0 {
entry:
  br i1 %wanted, label %multiply, label %done
multiply:
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  br label %done
done:
  %result = phi <4 x float> [ %c, %entry ], [ %d, %multiply ]
  ret <4 x float> %result
}

; Fires: in whole rows a wave agrees on its own number, so there is no way over to the copy.
; CHECK-LABEL: @some_waves(
; CHECK-NOT: parted
; CHECK: define
define amdgpu_kernel void @some_waves(ptr %out, <4 x half> %a, i32 %waves) #0 {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %wave = lshr i32 %thread, 6
  %wanted = icmp ult i32 %wave, %waves
  br i1 %wanted, label %multiply, label %done
multiply:
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr %out
  br label %done
done:
  ret void
}

; Must not: this bound can lie within a wave.
; CHECK-SAME: @some_lanes(
; CHECK: label %parted
define amdgpu_kernel void @some_lanes(ptr %out, <4 x half> %a) #0 {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %wanted = icmp ult i32 %thread, 96
  br i1 %wanted, label %multiply, label %done
multiply:
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> zeroinitializer, i32 0, i32 0, i32 0)
  store <4 x float> %d, ptr %out
  br label %done
done:
  ret void
}

; Must not: the lanes meet again before the product, so this branch needs no vote.
; CHECK-LABEL: @rejoined(
; CHECK-NOT: @llvm.amdgcn.ballot.i64(i1 %inside)
; CHECK: ret
define <4 x float> @rejoined(i1 %inside, ptr %from, <4 x float> %c) #0 {
entry:
  br i1 %inside, label %load, label %multiply
load:
  %loaded = load <4 x half>, ptr %from
  br label %multiply
multiply:
  %a = phi <4 x half> [ zeroinitializer, %entry ], [ %loaded, %load ]
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x16f16(<4 x half> %a, <4 x half> %a, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

; Must not: the tensor cores would cut whole floats short.
; CHECK-LABEL: @floats(
; CHECK-NOT: @llvm.amdgcn.ballot
; CHECK: call <4 x float> @__rosehip_matrix.v4.{{.*}}, <4 x float> %c, i32
; CHECK-NEXT: ret
define <4 x float> @floats(float %a, float %b, <4 x float> %c) #0 {
  %d = call <4 x float> @llvm.amdgcn.mfma.f32.16x16x4f32(float %a, float %b, <4 x float> %c, i32 0, i32 0, i32 0)
  ret <4 x float> %d
}

attributes #0 = { "target-cpu"="gfx942" "target-features"="+wavefrontsize64" }
