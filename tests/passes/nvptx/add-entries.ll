; RUN: %kc nvptx --arch=sm_90 --passes=keep-lockstep,add-entries %s > entries.ll
; RUN: FileCheck %s --implicit-check-not=ptx_kernel --implicit-check-not=amdgpu_kernel < entries.ll

; Fires: in a block of 3 x 20 x 2, thread (0, 12, 1) is number 96, whose warp has only 24 lanes.
; RUN: sed -E 's/call i32 @llvm.nvvm.read.ptx.sreg.(n?tid).([xyz])\(\)/add i32 0, \1_\2/' \
; RUN:     entries.ll \
; RUN:   | sed 's/ntid_x/3/; s/ntid_y/20/; s/ntid_z/2/; s/tid_x/0/; s/tid_y/12/; s/tid_z/1/' \
; RUN:   | opt -S -passes=instsimplify | FileCheck %s --check-prefix=RAGGED
; RAGGED-LABEL: @"votes$ragged"(
; RAGGED: call void @kernel.body{{.*}}, i32 [[#0xFFFFFF]])

; Fires: a kernel becomes an inlined function, without the promises that only an entry can make.
; CHECK: define internal void [[PLAIN:@kernel.body[.0-9]*]](ptr addrspace(1) %0, ptr align 4 %1, ptr %2,
; CHECK-SAME: [[INLINED:#[0-9]+]]
define amdgpu_kernel void @plain.name(ptr addrspace(1) noalias %out,
                                      ptr addrspace(4) byref([3 x i32]) %triple) {
  ret void
}

; CHECK: define internal void [[VOTES:@kernel.body[.0-9]*]](
define amdgpu_kernel void @votes() "amdgpu-flat-work-group-size"="1,128" {
  call void @llvm.amdgcn.wave.barrier()
  ret void
}

; Must not: a function gets no entry.
; CHECK: define void @helper(
define void @helper() {
  ret void
}

; Must not: a kernel that names no lanes has one entry, whose structs are constants of the grid.
; CHECK: define {{.*}}ptx_kernel void @"plain$name"(ptr addrspace(1) noalias %0,
; CHECK-SAME: ptr readonly byval([12 x i8]) align 4 "nvvm.grid_constant" %1,
; CHECK-SAME: ptr readonly byval({{.*}}) align 8 "nvvm.grid_constant" %2) [[UNBOUNDED:#[0-9]+]]
; CHECK: call void [[PLAIN]](ptr addrspace(1) %0, ptr %1, ptr %2, i32 -1)

; Fires: one that does has a second, for blocks that end in part of a warp, and both have its bound.
; CHECK: define {{.*}}ptx_kernel void @votes({{.*}}) [[BOUNDED:#[0-9]+]]
; CHECK: call void [[VOTES]](ptr %0, i32 -1)
; CHECK: define {{.*}}ptx_kernel void @"votes$ragged"({{.*}}) [[BOUNDED]]
; CHECK: call void [[VOTES]](ptr %0, i32 %

; Fires: a kernel keeps its name, whatever that is.
; CHECK: define {{.*}}ptx_kernel void @body(
define amdgpu_kernel void @body() {
  ret void
}

; CHECK-DAG: attributes [[INLINED]] = { alwaysinline }
; CHECK-DAG: attributes [[UNBOUNDED]] = { convergent{{[a-z ]*}} }
; CHECK-DAG: attributes [[BOUNDED]] = { convergent {{.*}}"nvvm.maxntid"="128" }
