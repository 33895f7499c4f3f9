; RUN: %kc nvptx --arch=sm_90 --passes=separate-meetings %s \
; RUN:   | FileCheck %s -DWAIT='call void @llvm.amdgcn.wave.barrier()' \
; RUN:       --implicit-check-not='call void @llvm.amdgcn.wave.barrier'
; RUN: %kc nvptx --arch=sm_90 --overlap --passes=separate-meetings %s \
; RUN:   | FileCheck %s --check-prefix=OVERLAP --implicit-check-not=rosehip-apart

@tile = internal addrspace(3) global [256 x i32] undef

; Fires: a lane stores where its neighbour has loaded.
; CHECK-LABEL: @shifts(
; CHECK: [[WAIT]]
; CHECK-NEXT: store
define amdgpu_kernel void @shifts(ptr addrspace(1) %cells) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %cells, i32 %t
  %next = getelementptr i32, ptr addrspace(1) %own, i32 1
  %value = load i32, ptr addrspace(1) %next
  store i32 %value, ptr addrspace(1) %own
  ret void
}

; Fires: lanes load what others have stored in shared memory.
; CHECK-LABEL: @swaps(
; CHECK: [[WAIT]]
; CHECK-NEXT: load
define amdgpu_kernel void @swaps(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %twin = xor i32 %t, 32
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %twin
  store i32 %t, ptr addrspace(3) %own
  %value = load i32, ptr addrspace(3) %other
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; Must not: a barrier stands between them.
define amdgpu_kernel void @swaps_at_barrier(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %twin = xor i32 %t, 32
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %t
  %other = getelementptr i32, ptr addrspace(3) @tile, i32 %twin
  store i32 %t, ptr addrspace(3) %own
  call void @llvm.amdgcn.s.barrier()
  %value = load i32, ptr addrspace(3) %other
  store i32 %value, ptr addrspace(1) %out
  ret void
}

; Must not: each lane keeps to its own cell, as long as the block is one row.
; CHECK: @updates({{.*}}) [[UPDATES:#[0-9]+]]
define amdgpu_kernel void @updates(ptr addrspace(1) %cells) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %cells, i32 %t
  %value = load i32, ptr addrspace(1) %own
  %more = add i32 %value, 1
  store i32 %more, ptr addrspace(1) %own
  ret void
}

; Fires: all lanes update one cell.
; CHECK: @all_update(
; CHECK: [[WAIT]]
; CHECK-NEXT: store
define amdgpu_kernel void @all_update(ptr addrspace(1) %cell) #0 {
  %value = load i32, ptr addrspace(1) %cell
  %more = add i32 %value, 1
  store i32 %more, ptr addrspace(1) %cell
  ret void
}

; Must not: only one does.
define amdgpu_kernel void @one_updates(ptr addrspace(1) %cell) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %first = icmp eq i32 %t, 0
  br i1 %first, label %update, label %end
update:
  %value = load i32, ptr addrspace(1) %cell
  %more = add i32 %value, 1
  store i32 %more, ptr addrspace(1) %cell
  br label %end
end:
  ret void
}

; Must not, unless the arguments overlap. It lists the axes that a block may use, then where each argument
; lies and whether it is written.
; CHECK: @copies({{.*}}) [[COPIES:#[0-9]+]]
; CHECK: attributes [[UPDATES]] = {{.*}}"rosehip-apart"=" 1 0 1"
; CHECK: attributes [[COPIES]] = {{.*}}"rosehip-apart"=" 7 8 0 0 1"
; OVERLAP-LABEL: @copies(
; OVERLAP: call void @llvm.amdgcn.wave.barrier()
; OVERLAP-NEXT: store
define amdgpu_kernel void @copies(ptr addrspace(1) %to, ptr addrspace(1) %from) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %twin = xor i32 %t, 32
  %source = getelementptr i32, ptr addrspace(1) %from, i32 %twin
  %target = getelementptr i32, ptr addrspace(1) %to, i32 %t
  %value = load i32, ptr addrspace(1) %source
  store i32 %value, ptr addrspace(1) %target
  ret void
}

attributes #0 = { "target-cpu"="gfx90a" "target-features"="+wavefrontsize64" }
