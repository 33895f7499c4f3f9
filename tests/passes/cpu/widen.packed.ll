; RUN: each-kernel --passes=isolate,widen --cpu=x86-64-v3 --block=16,1,1 %s | FileCheck %s --check-prefixes=CHECK,V3
; RUN: each-kernel --passes=isolate,widen --cpu=x86-64-v4 --block=16,1,1 %s | FileCheck %s --check-prefixes=CHECK,V4
; RUN: each-kernel --passes=isolate,widen --cpu=znver4 --block=16,1,1 %s | FileCheck %s --check-prefixes=CHECK,VNNI

declare i32 @__devlib_dot_signed(i32, i32)
declare i32 @__devlib_pick_bytes(i32, i32, i32)

; Fires: bytes below 128 go straight into the instruction.
; CHECK-LABEL: kernel small_bytes:
; CHECK: [[SMALL:%.+]] = and <{{8|16}} x i32> %{{.*}}, splat (i32 252645135)
; CHECK: [[BYTES:%.+]] = bitcast <{{8|16}} x i32> [[SMALL]] to
; V3: @llvm.x86.avx2.pmadd.ub.sw(<32 x i8> [[BYTES]],
; V4: @llvm.x86.avx512.pmaddubs.w.512(<64 x i8> [[BYTES]],
; VNNI: @llvm.x86.avx512.vpdpbusd.512(<16 x i32> zeroinitializer, <64 x i8> [[BYTES]],
define amdgpu_kernel void @small_bytes(i32 %b) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %a = mul i32 %x, %x
  %small = and i32 %a, 252645135
  %dot = call i32 @__devlib_dot_signed(i32 %b, i32 %small)
  ret void
}

; Must not: the sum of two products of any bytes would saturate, so the top bits go apart.
; CHECK-LABEL: kernel any_bytes:
; CHECK: and <{{8|16}} x i32> %{{.*}}, splat (i32 2139062143)
; CHECK: and <{{8|16}} x i32> %{{.*}}, splat (i32 -2139062144)
; CHECK: sub <{{8|16}} x i32>
define amdgpu_kernel void @any_bytes(i32 %b) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %dot = call i32 @__devlib_dot_signed(i32 %x, i32 %b)
  ret void
}

; Fires: a table that all lanes share takes one shuffle.
; CHECK-LABEL: kernel table:
; V3: @llvm.x86.avx2.pshuf.b(<32 x i8> bitcast (<8 x i32> <i32 5, i32 6, i32 5, i32 6,
; V4: @llvm.x86.avx512.pshuf.b.512(<64 x i8> bitcast (<16 x i32> <i32 5, i32 6, i32 5, i32 6,
define amdgpu_kernel void @table() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %bytes = call i32 @__devlib_pick_bytes(i32 6, i32 5, i32 %x)
  ret void
}
