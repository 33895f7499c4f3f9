; RUN: %kc nvptx --arch=sm_90 --passes=use-texture-units %s | FileCheck %s

declare <4 x i32> @__rosehip_texture_sample(ptr, i32, i32, float, float, float, i32, float)
declare <4 x i32> @__rosehip_texture_fetch(ptr, i32, i32)
declare <4 x i32> @__rosehip_texture_gather(ptr, float, float, i32)

; Fires: an argument is tested at the start, for the owner (0xe00) and for planes (0x20). The first
; body, for an object that fails, tests at the read, and the copy does not.
; CHECK-LABEL: @argument(
; CHECK: and i32 {{.*}}, [[#0xe20]]
; CHECK: br i1 {{.*}}, label %[[COPY:copy[0-9]*]], label
; CHECK: asm sideeffect "// careful body",
; CHECK: and i32 {{.*}}, [[#0xe20]]
; CHECK: [[SOFT:%.*]] = call <4 x i32> @__rosehip_texture_sample(ptr %0,
; CHECK: [[HARD:%.*]] = call <4 x i32> @__nvptx_texture_plane(ptr %0,
; CHECK: phi <4 x i32> [ [[SOFT]], {{.*}} [ [[HARD]],
; CHECK: asm sideeffect "// careful body",
; CHECK-NEXT: ret void
; CHECK: [[COPY]]:
; CHECK-NEXT: call <4 x i32> @__nvptx_texture_plane(ptr %0,
; CHECK-NEXT: store
define amdgpu_kernel void @argument(ptr %image, ptr %out, float %x) {
  %texel = call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 2, i32 1, float %x, float %x,
                                                    float 0.0, i32 0, float 0.0)
  store <4 x i32> %texel, ptr %out
  ret void
}

; Fires: so is a member of an argument.
; CHECK-LABEL: @member(
; CHECK: load ptr
; CHECK: br i1 {{.*}}, label %copy
define amdgpu_kernel void @member(ptr addrspace(4) byref([2 x ptr]) %pair) {
  %at = getelementptr i8, ptr addrspace(4) %pair, i64 8
  %image = load ptr, ptr addrspace(4) %at, !invariant.load !{}
  call <4 x i32> @__rosehip_texture_fetch(ptr %image, i32 1, i32 0)
  ret void
}

; Must not: one object may change, one may lie nowhere, and one depends on an index.
; CHECK-LABEL: @unknown(
; CHECK-NOT: copy
; CHECK-COUNT-3: call <4 x i32> @__nvptx_texture_fetch(
; CHECK-NOT: copy
define amdgpu_kernel void @unknown(ptr addrspace(4) byref([2 x ptr]) %pair, ptr %table, i64 %i) {
  %changing = load ptr, ptr addrspace(4) %pair
  call <4 x i32> @__rosehip_texture_fetch(ptr %changing, i32 1, i32 0)
  %optional = load ptr, ptr %table, !invariant.load !{}
  call <4 x i32> @__rosehip_texture_fetch(ptr %optional, i32 1, i32 0)
  %at = getelementptr ptr, ptr addrspace(4) %pair, i64 %i
  %chosen = load ptr, ptr addrspace(4) %at, !invariant.load !{}
  call <4 x i32> @__rosehip_texture_fetch(ptr %chosen, i32 1, i32 0)
  ret void
}

; Fires: each form of read asks for its own tags, in any function.
; CHECK-LABEL: @forms(
; CHECK: and i32 {{.*}}, [[#0xea0]]
; CHECK: @__nvptx_texture_plane(
; CHECK: and i32 {{.*}}, [[#0xf20]]
; CHECK: @__nvptx_texture_levels(
; CHECK: and i32 {{.*}}, [[#0xe40]]
; CHECK: @__nvptx_texture_stack(ptr %0, i32 3,
; CHECK: and i32 {{.*}}, [[#0xe40]]
; CHECK: @__nvptx_texture_stack(ptr %0, i32 2,
; CHECK: and i32 {{.*}}, [[#0x1e20]]
; CHECK: @__nvptx_texture_gather({{.*}}, i32 2)
; CHECK: and i32 {{.*}}, [[#0x1f20]]
; CHECK: @__nvptx_texture_gather({{.*}}, i32 %2)
; CHECK: and i32 {{.*}}, [[#0xf10]]
; CHECK: @__nvptx_texture_fetch(
define void @forms(ptr %image, float %x, i32 %n) {
  call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 1, i32 1, float %x, float 0.0, float 0.0,
                                           i32 0, float 0.0)
  call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 2, i32 4, float %x, float %x, float 0.0,
                                           i32 0, float %x)
  call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 3, i32 2, float %x, float %x, float %x,
                                           i32 0, float 0.0)
  call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 2, i32 1, float %x, float %x, float 0.0,
                                           i32 %n, float 0.0)
  call <4 x i32> @__rosehip_texture_gather(ptr %image, float %x, float %x, i32 2)
  call <4 x i32> @__rosehip_texture_gather(ptr %image, float %x, float %x, i32 %n)
  call <4 x i32> @__rosehip_texture_fetch(ptr %image, i32 4, i32 %n)
  ret void
}

; Must not: the shape is not known.
; CHECK-LABEL: @any_shape(
; CHECK-NEXT: call <4 x i32> @__rosehip_texture_sample(
; CHECK-NEXT: ret void
define void @any_shape(ptr %image, i32 %shape) {
  call <4 x i32> @__rosehip_texture_sample(ptr %image, i32 %shape, i32 1, float 0.0, float 0.0,
                                           float 0.0, i32 0, float 0.0)
  ret void
}
