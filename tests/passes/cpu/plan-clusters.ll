; RUN: each-kernel --passes=isolate,plan-clusters --cpu=generic-8 --block=256,1,1 %s | FileCheck %s

; Fires: three fields of a struct that each lane has looked up.
; CHECK-LABEL: kernel gathers_points:
; CHECK-NEXT: a cluster of 3 fields
; CHECK-NEXT: field 2: %z = load
; CHECK-NEXT: field 0: %x = load
; CHECK-NEXT: accesses in records: 2
define amdgpu_kernel void @gathers_points(ptr addrspace(1) %points, ptr addrspace(1) %indices) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %indices, i32 %thread
  %index = load i32, ptr addrspace(1) %own
  %point = getelementptr [3 x float], ptr addrspace(1) %points, i32 %index
  %third = getelementptr i8, ptr addrspace(1) %point, i64 8
  %z = load float, ptr addrspace(1) %third
  %x = load float, ptr addrspace(1) %point
  %sum = fadd float %x, %z
  store float %sum, ptr addrspace(1) %own
  ret void
}

; Fires: two lanes store the same pair or different ones.
; CHECK-LABEL: kernel scatters_pairs:
; CHECK-NEXT: a cluster of 2 fields
define amdgpu_kernel void @scatters_pairs(ptr addrspace(1) %pairs, ptr addrspace(1) %indices) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %indices, i32 %thread
  %index = load i32, ptr addrspace(1) %own
  %first = getelementptr [2 x i32], ptr addrspace(1) %pairs, i32 %index
  %second = getelementptr i8, ptr addrspace(1) %first, i64 4
  store i32 %thread, ptr addrspace(1) %first
  store i32 %index, ptr addrspace(1) %second
  ret void
}

; Must not: one lane's second element may be another's first, and then has to win.
; CHECK-LABEL: kernel scatters_neighbours:
; CHECK-NEXT: accesses in records: 0
define amdgpu_kernel void @scatters_neighbours(ptr addrspace(1) %out, ptr addrspace(1) %indices) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %indices, i32 %thread
  %index = load i32, ptr addrspace(1) %own
  %first = getelementptr i32, ptr addrspace(1) %out, i32 %index
  %second = getelementptr i8, ptr addrspace(1) %first, i64 4
  store i32 %thread, ptr addrspace(1) %first
  store i32 %index, ptr addrspace(1) %second
  ret void
}

; Must not: the field between two that are stored is not the lane's to write.
; CHECK-LABEL: kernel leaves_a_hole:
; CHECK-NEXT: accesses in records: 0
define amdgpu_kernel void @leaves_a_hole(ptr addrspace(1) %points, ptr addrspace(1) %indices) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %indices, i32 %thread
  %index = load i32, ptr addrspace(1) %own
  %first = getelementptr [3 x i32], ptr addrspace(1) %points, i32 %index
  %third = getelementptr i8, ptr addrspace(1) %first, i64 8
  store i32 %thread, ptr addrspace(1) %first
  store i32 %index, ptr addrspace(1) %third
  ret void
}

; Must not: neighbours in a stencil are plain vectors.
; CHECK-LABEL: kernel stencil:
; CHECK-NEXT: accesses in records: 0
define amdgpu_kernel void @stencil(ptr addrspace(1) %in) {
entry:
  %thread = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %in, i32 %thread
  %next = getelementptr i8, ptr addrspace(1) %own, i64 4
  %a = load i32, ptr addrspace(1) %own
  %b = load i32, ptr addrspace(1) %next
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %own
  ret void
}

; Fires: pairs of lanes share a record. The second word's index is the first's plus one, scaled.
; CHECK-LABEL: kernel shares_records:
; CHECK-NEXT: a cluster of 2 fields
define amdgpu_kernel void @shares_records(ptr addrspace(1) %in) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %record = lshr i32 %x, 1
  %twice = shl i32 %x, 1
  %first = and i32 %twice, 2
  %second = or disjoint i32 %first, 1
  %start = getelementptr [18 x i8], ptr addrspace(1) %in, i32 %record
  %short0 = shl nuw i32 %first, 1
  %short1 = shl nuw i32 %second, 1
  %wide0 = zext i32 %short0 to i64
  %wide1 = zext i32 %short1 to i64
  %at0 = getelementptr i16, ptr addrspace(1) %start, i64 %wide0
  %at1 = getelementptr i16, ptr addrspace(1) %start, i64 %wide1
  %a = load i32, ptr addrspace(1) %at0, align 2
  %b = load i32, ptr addrspace(1) %at1, align 2
  ret void
}

; Must not: the scaled index may wrap before it is widened.
; CHECK-LABEL: kernel may_wrap:
; CHECK-NEXT: accesses in records: 0
define amdgpu_kernel void @may_wrap(ptr addrspace(1) %in, ptr addrspace(1) %indices) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %indices, i32 %x
  %first = load i32, ptr addrspace(1) %own
  %second = add nuw i32 %first, 1
  %short0 = shl i32 %first, 1
  %short1 = shl i32 %second, 1
  %wide0 = zext i32 %short0 to i64
  %wide1 = zext i32 %short1 to i64
  %at0 = getelementptr i16, ptr addrspace(1) %in, i64 %wide0
  %at1 = getelementptr i16, ptr addrspace(1) %in, i64 %wide1
  %a = load i32, ptr addrspace(1) %at0, align 2
  %b = load i32, ptr addrspace(1) %at1, align 2
  ret void
}

; Fires: each two lanes take 32 bytes of a row, and the rows are far apart.
; CHECK-LABEL: kernel stages_rows:
; CHECK-NEXT: a cluster of 2 fields
define amdgpu_kernel void @stages_rows(ptr addrspace(1) %in) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %row = lshr i32 %x, 1
  %column = and i32 %x, 1
  %start = getelementptr [8192 x i8], ptr addrspace(1) %in, i32 %row
  %first = getelementptr [16 x i8], ptr addrspace(1) %start, i32 %column
  %second = getelementptr i8, ptr addrspace(1) %first, i64 4
  %a = load i32, ptr addrspace(1) %first
  %b = load i32, ptr addrspace(1) %second
  ret void
}
