; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=16,1,1 %s | FileCheck %s

; Fires: arithmetic and intrinsics keep their fast-math flags, and a flag operand stays scalar.
; CHECK-LABEL: kernel elementwise:
; CHECK: [[OWN:%.+]] = load <16 x float>
; CHECK-NEXT: [[SUM:%.+]] = fadd nnan contract <16 x float> [[OWN]], splat (float 1.0
; CHECK-NEXT: call afn <16 x float> @llvm.sqrt.v16f32(<16 x float> [[SUM]])
; CHECK: call <16 x i32> @llvm.ctlz.v16i32(<16 x i32> %{{.*}}, i1 true)
; CHECK: call <16 x i8> @llvm.scmp.v16i8.v16i32(
define amdgpu_kernel void @elementwise(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %sum = fadd nnan contract float %own, 1.0
  %root = call afn float @llvm.sqrt.f32(float %sum)
  %bits = bitcast float %root to i32
  %zeros = call i32 @llvm.ctlz.i32(i32 %bits, i1 true)
  %order = call i8 @llvm.scmp.i8.i32(i32 %zeros, i32 7)
  ret void
}

; Fires: a scalar that stands for all lanes keeps its promise not to wrap.
; CHECK-LABEL: kernel keeps_promise:
; CHECK: add nsw i32 %{{.*}}, 77
define amdgpu_kernel void @keeps_promise(i32 %n) {
  %sum = add nsw i32 %n, 77
  ret void
}

; Must not: a promise binds only active lanes, and the first lane need not be one.
; CHECK-LABEL: kernel drops_promises:
; CHECK: = sub i32 %{{.*}}, 77
; CHECK: = add i32 %{{.*}}, 64
; CHECK: = mul <16 x i32> %{{.*}}, splat (i32 77)
define amdgpu_kernel void @drops_promises(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %before = sub nuw i32 %x, 77
  %joined = or disjoint i32 %before, 64
  %product = mul nsw i32 %own, 77
  ret void
}

; Fires: a condition that the lanes share needs no vector.
; CHECK-LABEL: kernel scalar_condition:
; CHECK: select i1 %{{.*}}, <16 x i32> %{{.*}}, <16 x i32> splat (i32 77)
define amdgpu_kernel void @scalar_condition(ptr addrspace(1) %p, i1 %flag) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %either = select i1 %flag, i32 %own, i32 77
  ret void
}

; Fires: a number that is not negative converts as a signed one, but no other does.
; CHECK-LABEL: kernel conversions:
; CHECK: [[OWN:%.+]] = load <16 x i32>
; CHECK-NEXT: sitofp <16 x i32> [[OWN]] to <16 x float>
; CHECK-NEXT: uitofp <16 x i32> [[OWN]] to <16 x double>
define amdgpu_kernel void @conversions(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %positive = uitofp nneg i32 %own to float
  %any = uitofp i32 %own to double
  ret void
}

; Fires: a saturating conversion clamps at both ends, and makes 0 of NaN.
; CHECK-LABEL: kernel saturates:
; CHECK: [[OWN:%.+]] = load <16 x float>
; CHECK: [[ABOVE:%.+]] = fcmp ogt <16 x float> [[OWN]], splat (float -1.280000e+02)
; CHECK: [[CLAMPED:%.+]] = select <16 x i1> [[ABOVE]], <16 x float> [[OWN]], <16 x float> splat (float -1.280000e+02)
; CHECK: fptosi <16 x float> [[CLAMPED]]
; CHECK: [[BEYOND:%.+]] = fcmp oge <16 x float> [[OWN]], splat (float 1.280000e+02)
; CHECK: select <16 x i1> [[BEYOND]], <16 x i8> splat (i8 127),
; CHECK: [[NAN:%.+]] = fcmp uno <16 x float> [[OWN]], [[OWN]]
; CHECK: select <16 x i1> [[NAN]], <16 x i8> zeroinitializer,
define amdgpu_kernel void @saturates(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %byte = call i8 @llvm.fptosi.sat.i8.f32(float %own)
  ret void
}

; Fires: a float is rounded to a bfloat in integers.
; CHECK-LABEL: kernel to_bfloat:
; CHECK-NOT: fptrunc
; CHECK: add <16 x i32> %{{.*}}, splat (i32 32767)
; CHECK: bitcast <16 x i16> %{{.*}} to <16 x bfloat>
define amdgpu_kernel void @to_bfloat(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %short = fptrunc float %own to bfloat
  ret void
}

; Fires: what has no vector form runs lane by lane, and the results are a vector again.
; CHECK-LABEL: kernel no_vector_form:
; CHECK: [[LANE:%.+]] = add nuw i64
; CHECK: [[REST:%.+]] = frem float %{{.*}}, 3.0
; CHECK-NEXT: [[TO:%.+]] = getelementptr inbounds float, ptr [[RESULTS:%[^ ,)]+]], i64 [[LANE]]
; CHECK-NEXT: store float [[REST]], ptr [[TO]]
; CHECK: getelementptr inbounds <16 x float>, ptr [[RESULTS]], i32 0
define amdgpu_kernel void @no_vector_form(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %rest = frem float %own, 3.0
  store float %rest, ptr addrspace(1) %at
  ret void
}
