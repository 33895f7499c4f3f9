; RUN: each-kernel --family=aarch64 --passes=isolate,settle-floats,widen --cpu=armv8-a --block=8,1,1 %s | FileCheck %s --check-prefixes=CHECK,V8,PLAIN
; RUN: each-kernel --family=aarch64 --passes=isolate,settle-floats,widen --block=8,1,1 --cpu=neoverse-n1 %s | FileCheck %s --check-prefixes=CHECK,N1,PLAIN
; RUN: each-kernel --family=aarch64 --passes=isolate,settle-floats,widen --cpu=neoverse-v2 --block=8,1,1 %s | FileCheck %s --check-prefixes=CHECK,V2
; RUN: not %kc cpu --family=aarch64 --cpu=znver4 --passes=isolate %s 2>&1 | FileCheck %s --check-prefix=CPU
; RUN: not %kc cpu --family=vax --passes=isolate %s 2>&1 | FileCheck %s --check-prefix=FAMILY
; CPU: unknown CPU 'znver4'
; FAMILY: unknown family of CPUs 'vax'

@table = addrspace(3) global [16 x i32] poison, align 4
declare i32 @__devlib_dot_signed(i32, i32)
declare i32 @__devlib_dot_mixed(i32, i32)
declare i32 @__devlib_dot_shorts(i32, i32)
declare i32 @__devlib_pick_bytes(i32, i32, i32)

; Fires: a table of four registers is looked up at once.
; CHECK-LABEL: kernel permute:
; CHECK-COUNT-2: @llvm.aarch64.neon.tbl4
define amdgpu_kernel void @permute(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %element = getelementptr i32, ptr addrspace(3) @table, i32 %own
  %value = load i32, ptr addrspace(3) %element
  store volatile i32 %value, ptr addrspace(1) %at
  ret void
}

; Fires: each CPU gets the dot products that it has.
; CHECK-LABEL: kernel dots:
; V8: @llvm.aarch64.neon.saddlp
; N1: xor <8 x i32> %{{.*}}, splat (i32 -2139062144)
; N1-COUNT-4: @llvm.aarch64.neon.sdot
; V2-COUNT-2: @llvm.aarch64.neon.usdot
; CHECK: mul <4 x i32>
; CHECK: @llvm.aarch64.neon.addp
define amdgpu_kernel void @dots(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %mixed = call i32 @__devlib_dot_mixed(i32 %own, i32 %n)
  store volatile i32 %mixed, ptr addrspace(1) %at
  %shorts = call i32 @__devlib_dot_shorts(i32 %own, i32 %n)
  store volatile i32 %shorts, ptr addrspace(1) %at
  ret void
}

; Must not: bytes below 128 take the sign of the others, and so need no correction.
; CHECK-LABEL: kernel small_bytes:
; N1-NOT: xor
; N1-COUNT-2: @llvm.aarch64.neon.sdot
define amdgpu_kernel void @small_bytes(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %small = and i32 %own, 252645135
  %dot = call i32 @__devlib_dot_mixed(i32 %small, i32 %n)
  store volatile i32 %dot, ptr addrspace(1) %at
  ret void
}

; Fires: bytes are picked from one register if all lanes share them, and else from two.
; CHECK-LABEL: kernel picks:
; CHECK: @llvm.aarch64.neon.tbl1.v16i8(<16 x i8> bitcast (<4 x i32> <i32 5, i32 6,
; CHECK: @llvm.aarch64.neon.tbl2
define amdgpu_kernel void @picks(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %shared = call i32 @__devlib_pick_bytes(i32 6, i32 5, i32 %own)
  %apart = call i32 @__devlib_pick_bytes(i32 %own, i32 %shared, i32 %own)
  store volatile i32 %apart, ptr addrspace(1) %at
  ret void
}

; Fires: roots start from the estimate, and extremes and conversions are single instructions.
; CHECK-LABEL: kernel floats:
; CHECK-COUNT-2: @llvm.aarch64.neon.frsqrte.v4f32
; CHECK: @llvm.maximumnum.v8f32
; CHECK: @llvm.fptosi.sat.v8i32.v8f32
; PLAIN: splat (i32 32767)
; V2: fptrunc <8 x float> %{{.*}} to <8 x bfloat>
define amdgpu_kernel void @floats(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr float, ptr addrspace(1) %p, i32 %x
  %own = load float, ptr addrspace(1) %at
  %root = call float @llvm.amdgcn.rsq.f32(float %own)
  %most = call float @llvm.maxnum.f32(float %own, float %root)
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %most)
  store volatile i32 %whole, ptr addrspace(1) %at
  %short = fptrunc float %own to bfloat
  store volatile bfloat %short, ptr addrspace(1) %at
  ret void
}

; Must not: doubles have no such root, and are converted in their own width.
; CHECK-LABEL: kernel doubles:
; CHECK: @llvm.sqrt.v8f64
; CHECK: @llvm.fptosi.sat.v8i64.v8f64
; CHECK-NEXT: @llvm.smin{{.*}}splat (i64 2147483647)
; CHECK-NEXT: @llvm.smax{{.*}}splat (i64 -2147483648)
define amdgpu_kernel void @doubles(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr double, ptr addrspace(1) %p, i32 %x
  %own = load double, ptr addrspace(1) %at
  %root = call double @llvm.amdgcn.rsq.f64(double %own)
  %whole = call i32 @llvm.fptosi.sat.i32.f64(double %root)
  store volatile i32 %whole, ptr addrspace(1) %at
  ret void
}
