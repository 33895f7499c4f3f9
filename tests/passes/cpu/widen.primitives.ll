; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=16,1,1 %s | FileCheck %s

@tile = addrspace(3) global [100 x i32] poison
declare i64 @__rosehip_service(i32, i64, i64, i64)

; Fires: a sleep only makes LLVM read memory again.
; CHECK-LABEL: kernel sleep:
; CHECK: fence syncscope("singlethread") seq_cst
define amdgpu_kernel void @sleep() {
  call void @llvm.amdgcn.s.sleep(i32 1)
  ret void
}

; Fires: each clock asks the runtime once for the gang.
; CHECK-LABEL: kernel clocks:
; CHECK: @rosehip_kernel = {{.*}}, i32 2, i32 {{.*}}, i64 0,
; CHECK: [[START:%.+]] = call i64 %{{.*}}()
; CHECK: [[END:%.+]] = call i64 %{{.*}}()
; CHECK-NEXT: sub i64 [[END]], [[START]]
define amdgpu_kernel void @clocks() {
  %start = call i64 @llvm.readcyclecounter()
  %end = call i64 @llvm.readsteadycounter()
  %time = sub i64 %end, %start
  ret void
}

; Fires: a pointer is shared if it lies within the block's shared bytes.
; CHECK-LABEL: kernel is_shared:
; CHECK: [[END:%.+]] = getelementptr i8, ptr [[START:%[^ ,)]+]], i64 400
; CHECK-DAG: icmp uge ptr [[POINTER:%[^ ,)]+]], [[START]]
; CHECK-DAG: icmp ult ptr %{{.*}}, [[END]]
define amdgpu_kernel void @is_shared(ptr %p) {
  store i32 0, ptr addrspace(3) @tile
  %shared = call i1 @llvm.amdgcn.is.shared(ptr %p)
  ret void
}

; Must not: shared memory lies on the stack too, but is not private.
; CHECK-LABEL: kernel is_private:
; CHECK: [[SHARED:%.+]] = and i1
; CHECK: [[TOP:%.+]] = call ptr @llvm.frameaddress
; CHECK: [[BOTTOM:%.+]] = call ptr @llvm.stacksave
; CHECK-DAG: icmp uge ptr %{{.*}}, [[BOTTOM]]
; CHECK-DAG: icmp ult ptr %{{.*}}, [[TOP]]
; CHECK-DAG: [[NOT_SHARED:%.+]] = xor i1 [[SHARED]], true
; CHECK: and i1 %{{.*}}, [[NOT_SHARED]]
define amdgpu_kernel void @is_private(ptr %p) {
  %private = call i1 @llvm.amdgcn.is.private(ptr %p)
  ret void
}

; Fires: the chip's reciprocal and root are exact ones here.
; CHECK-LABEL: kernel reciprocal_and_root:
; CHECK: [[OWN:%.+]] = load <16 x float>
; CHECK-NEXT: [[INVERSE:%.+]] = fdiv <16 x float> splat (float 1.000000e+00), [[OWN]]
; CHECK-NEXT: call <16 x float> @llvm.sqrt.v16f32(<16 x float> [[INVERSE]])
define amdgpu_kernel void @reciprocal_and_root(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %inverse = call float @llvm.amdgcn.rcp.f32(float %own)
  %root = call float @llvm.amdgcn.sqrt.f32(float %inverse)
  ret void
}

; Must not: an estimate and one step are not enough for a double.
; CHECK-LABEL: kernel reciprocal_root_of_double:
; CHECK: [[ROOT:%.+]] = call <16 x double> @llvm.sqrt
; CHECK-NEXT: fdiv <16 x double> splat (double 1.000000e+00), [[ROOT]]
; CHECK-NOT: llvm.fma
define amdgpu_kernel void @reciprocal_root_of_double(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr double, ptr addrspace(1) %p, i32 %x
  %own = load double, ptr addrspace(1) %at
  %result = call double @llvm.amdgcn.rsq.f64(double %own)
  ret void
}

; Fires: each lane calls a service for itself, even with equal operands.
; CHECK-LABEL: kernel service:
; CHECK: @rosehip_kernel = {{.*}}, i32 2, i32 {{.*}}, i64 0,
; CHECK: [[LANE:%.+]] = phi i64 [ 0,
; CHECK: [[RESULT:%.+]] = call i64 %{{.*}}(ptr %{{.*}}, i32 5, i64 11, i64 22, i64 33)
; CHECK: store i64 [[RESULT]]
; CHECK: [[NEXT:%.+]] = add nuw i64 [[LANE]], 1
; CHECK-NEXT: icmp ult i64 [[NEXT]], 16
define amdgpu_kernel void @service(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i64, ptr addrspace(1) %p, i32 %x
  %result = call i64 @__rosehip_service(i32 5, i64 11, i64 22, i64 33)
  store i64 %result, ptr addrspace(1) %at
  ret void
}

; Fires: every kind of trap is the same service.
; CHECK-LABEL: kernel traps:
; CHECK: call i64 %{{.*}}(ptr %{{.*}}, i32 [[#TRAP:]], i64 0, i64 0, i64 0)
; CHECK-COUNT-2: call i64 %{{.*}}(ptr %{{.*}}, i32 [[#TRAP]], i64 0, i64 0, i64 0)
define amdgpu_kernel void @traps() {
  call void @llvm.debugtrap()
  call void @llvm.ubsantrap(i8 1)
  call void @llvm.trap()
  unreachable
}
