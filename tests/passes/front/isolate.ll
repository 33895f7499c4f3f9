; RUN: %kc cpu --cpu=generic-8 --kernel=chosen --passes=isolate %s \
; RUN:   | FileCheck %s --implicit-check-not=other --implicit-check-not=unused \
; RUN:       --implicit-check-not=comdat
; RUN: %kc nvptx --arch=sm_90 --passes=isolate %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,ALL --implicit-check-not=unused

$helper = comdat any
$counter = comdat any

; Fires: a variable in use becomes internal, and the rest go, whatever list holds them.
; CHECK: @counter = internal addrspace(1) global i32 0{{$}}
@counter = linkonce_odr protected addrspace(1) global i32 0, comdat
@unused_variable = addrspace(1) global i32 0
@llvm.used = appending global [1 x ptr] [ptr @unused_function], section "llvm.metadata"
@unused_alias = alias void (), ptr @unused_function

; Must not: dynamic shared memory has no definition, and stays external.
; CHECK: @dynamic = external addrspace(3) global
@dynamic = external addrspace(3) global [0 x i32]

; Fires: a function in use becomes internal, and loses the attributes that hinder optimising.
; CHECK: define internal void @helper() [[ATTRIBUTES:#[0-9]+]] {
define linkonce_odr hidden void @helper() noinline optnone convergent "frame-pointer"="all"
    "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" comdat {
  store i32 1, ptr addrspace(1) @counter
  store i32 1, ptr addrspace(3) @dynamic
  ret void
}

define void @unused_function() {
  ret void
}

; Must not: the kernel that was asked for stays, though nothing calls it.
; CHECK: define {{(dso_local )?}}amdgpu_kernel void @chosen() {
define weak_odr protected amdgpu_kernel void @chosen() minsize optsize {
  call void @helper()
  ret void
}

; Fires: another kernel goes, unless none was asked for.
; ALL: define {{.*}}amdgpu_kernel void @other()
define amdgpu_kernel void @other() {
  ret void
}

; CHECK: attributes [[ATTRIBUTES]] = { convergent }
