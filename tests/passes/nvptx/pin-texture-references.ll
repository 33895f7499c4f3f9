; RUN: %kc nvptx --arch=sm_90 --passes=pin-texture-references %s | FileCheck %s

%struct.texture = type { [72 x i8], ptr }
%struct.texture.1 = type { [72 x i8], ptr }
%struct.textures = type { ptr, ptr }

@line = addrspace(1) global %struct.texture zeroinitializer
@plane = addrspace(1) global %struct.texture.1 zeroinitializer
@pair = addrspace(1) global %struct.textures zeroinitializer

declare <4 x i32> @__rosehip_texture_fetch(ptr, i32, i32)
declare <4 x i32> @__rosehip_texture_gather(ptr, float, float, i32)

; Fires: only the host binds a reference, whichever instance of the template it is.
; CHECK-LABEL: @references(
; CHECK: load ptr, {{.*}}@line{{.*}} !invariant.load
; CHECK: load ptr, {{.*}}@plane{{.*}} !invariant.load
define void @references() {
  %first = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @line, i64 72)
  call <4 x i32> @__rosehip_texture_fetch(ptr %first, i32 1, i32 0)
  %second = load ptr, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @plane, i64 72)
  call <4 x i32> @__rosehip_texture_gather(ptr %second, float 0.0, float 0.0, i32 0)
  ret void
}

; Must not: a kernel may store an object in a variable of its own, or behind a pointer.
; CHECK-LABEL: @objects(
; CHECK-NOT: !invariant.load
define void @objects(ptr %table) {
  %first = load ptr, ptr addrspace(1) @pair
  call <4 x i32> @__rosehip_texture_fetch(ptr %first, i32 1, i32 0)
  %second = load ptr, ptr %table
  call <4 x i32> @__rosehip_texture_fetch(ptr %second, i32 1, i32 0)
  ret void
}
