; RUN: each-kernel --passes=isolate,widen --cpu=x86-64-v4 --block=16,1,1 %s | FileCheck %s --check-prefixes=CHECK,V4
; RUN: each-kernel --passes=isolate,widen --cpu=x86-64-v3 --block=16,1,1 %s | FileCheck %s --check-prefixes=CHECK,V3

@table = addrspace(3) global [8 x i32] poison, align 4
declare float @__devlib_scale(float, float, i32)

; Fires: a table is looked up with the CPU's permute, which takes the indices between two tables.
; CHECK-LABEL: kernel permute:
; CHECK: [[FIRST:%.+]] = freeze <{{8|16}} x i32>
; V4: [[SECOND:%.+]] = freeze <16 x i32>
; V4: call <16 x i32> @llvm.x86.avx512.vpermi2var.d.512(<16 x i32> [[FIRST]], <16 x i32> %{{.*}}, <16 x i32> [[SECOND]])
; V3: call <8 x i32> @llvm.x86.avx2.permd(<8 x i32> [[FIRST]], <8 x i32> %
define amdgpu_kernel void @permute(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %element = getelementptr i32, ptr addrspace(3) @table, i32 %own
  %value = load i32, ptr addrspace(3) %element
  ret void
}

; Fires: only AVX-512 has an estimate of 14 bits.
; CHECK-LABEL: kernel reciprocal_root:
; V4: [[OWN:%.+]] = load <16 x float>
; V4: call <16 x float> @llvm.x86.avx512.rsqrt14.ps.512(<16 x float> [[OWN]], <16 x float> zeroinitializer, i16 -1)
; V3-NOT: llvm.x86
; V3: call <8 x float> @llvm.sqrt
define amdgpu_kernel void @reciprocal_root(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %result = call float @llvm.amdgcn.rsq.f32(float %own)
  ret void
}

; Fires: AVX-512 scales by a power of two, and a scalar takes the same way in a vector.
; OPTIONS: --cpu=x86-64-v4
; CHECK-LABEL: kernel scale:
; CHECK: [[OWN:%.+]] = load <16 x float>
; CHECK: call <16 x float> @llvm.x86.avx512.mask.scalef.ps.512(<16 x float> [[OWN]], <16 x float> splat (float 3.0{{.*}}, i16 -1, i32 4)
; CHECK: [[SCALED:%.+]] = call <16 x float> @llvm.x86.avx512.mask.scalef.ps.512(
; CHECK-NEXT: extractelement <16 x float> [[SCALED]], i32 0
define amdgpu_kernel void @scale(ptr addrspace(1) %p, float %f) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %vector = call float @__devlib_scale(float %own, float 3.0, i32 3)
  %scalar = call float @__devlib_scale(float %f, float 3.0, i32 3)
  ret void
}

; Fires: rows of eight use the narrow forms of the same hooks.
; OPTIONS: --cpu=x86-64-v4 --block=8,2,1
; CHECK-LABEL: kernel rows_of_eight:
; CHECK: call <8 x i32> @llvm.x86.avx512.vpermi2var.d.256(
; CHECK: call <8 x float> @llvm.x86.avx512.rsqrt14.ps.256({{.*}}, i8 -1)
; CHECK: call <8 x float> @llvm.x86.avx512.mask.scalef.ps.256({{.*}}, i8 -1)
define amdgpu_kernel void @rows_of_eight(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %element = getelementptr float, ptr addrspace(3) @table, i32 %own
  %value = load float, ptr addrspace(3) %element
  %root = call float @llvm.amdgcn.rsq.f32(float %value)
  %scaled = call float @__devlib_scale(float %root, float 3.0, i32 3)
  ret void
}

; Fires: stores that bypass the cache are drained by an sfence.
; CHECK-LABEL: kernel drain:
; CHECK: !nontemporal
; CHECK: call void @llvm.x86.sse.sfence()
define amdgpu_kernel void @drain(ptr addrspace(1) %p) {
  %block = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [16 x i32], ptr addrspace(1) %p, i32 %block, i32 %x
  store i32 5, ptr addrspace(1) %at
  ret void
}

; Must not: AVX2 masks only elements of 4 bytes or more, and gathers but does not scatter.
; OPTIONS: --block=13,1,1
; CHECK-LABEL: kernel limits_of_avx2:
; V4: call void @llvm.masked.store.v16i16
; V4: @llvm.masked.gather
; V4: @llvm.masked.scatter
; V3: call <8 x i32> @llvm.masked.load.v8i32
; V3: call <8 x i16> @"scatter i16"(
; V3: call <8 x i32> @llvm.masked.gather
; V3: call <8 x i32> @"scatter i32"(
define amdgpu_kernel void @limits_of_avx2(ptr addrspace(1) %p, ptr addrspace(1) %data) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %short = getelementptr i16, ptr addrspace(1) %data, i32 %x
  store i16 5, ptr addrspace(1) %short
  %element = getelementptr i32, ptr addrspace(1) %data, i32 %own
  %value = load i32, ptr addrspace(1) %element
  store i32 %value, ptr addrspace(1) %element
  ret void
}
