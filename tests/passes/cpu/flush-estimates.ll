; RUN: %kc cpu --cpu=generic-8 --passes=flush-estimates %s | FileCheck %s

; Fires: a reciprocal flushes on both sides, and a root only what it is given.
; CHECK-LABEL: @estimates(
; CHECK: [[X:%.*]] = select {{.*}}, float %x
; CHECK-NEXT: [[INVERSE:%.*]] = call float @llvm.amdgcn.rcp.f32(float [[X]])
; CHECK: [[FLUSHED:%.*]] = select {{.*}}, float [[INVERSE]]
; CHECK: [[Y:%.*]] = select {{.*}}, float [[FLUSHED]]
; CHECK-NEXT: %root = call float @llvm.amdgcn.sqrt.f32(float [[Y]])
; CHECK-NEXT: ret float %root
define float @estimates(float %x) {
  %inverse = call float @llvm.amdgcn.rcp.f32(float %x)
  %root = call float @llvm.amdgcn.sqrt.f32(float %inverse)
  ret float %root
}

; Must not: the exact root and the estimates for doubles keep denormals.
; CHECK-LABEL: @others(
; CHECK-NEXT: call float @llvm.sqrt.f32(float %x)
; CHECK-NEXT: call double @llvm.amdgcn.rcp.f64(double %y)
define void @others(float %x, double %y) {
  call float @llvm.sqrt.f32(float %x)
  call double @llvm.amdgcn.rcp.f64(double %y)
  ret void
}
