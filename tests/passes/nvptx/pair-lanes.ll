; RUN: %kc nvptx --arch=sm_90 --passes=pair-lanes %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_90 --whole-waves --passes=pair-lanes %s \
; RUN:   | FileCheck %s --check-prefix=WHOLE --implicit-check-not=ragged
; WHOLE: @"votes$paired"(

; Must not: two warps do here what a wave does.
; CHECK-LABEL: define {{.*}} @plain(
; CHECK-COUNT-1: store
; CHECK-NEXT: @llvm.amdgcn.s.barrier()
; CHECK-NEXT: ret void
define amdgpu_kernel void @plain(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  store i32 %t, ptr addrspace(1) %out
  call void @llvm.amdgcn.s.barrier()
  ret void
}

; Fires: a function that the wave calls as one takes and gives a value for each lane of the pair.
; CHECK: define {{.*}} { i32, i32 } @"swap$paired"(i32 %0, i32 %1, {{.*}})
; CHECK-COUNT-2: call i32 @rosehip.paired_permute(
; CHECK: ret { i32, i32 }
define internal i32 @swap(i32 %value) #0 {
  %moved = call i32 @llvm.amdgcn.ds.bpermute(i32 %value, i32 %value)
  ret i32 %moved
}

; Fires: each half votes, and the two words make the ballot.
; CHECK-LABEL: define {{.*}} @"votes$paired"(
; CHECK: [[LOWER:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1,
; CHECK: [[UPPER:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1,
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[UPPER]] to i64
; CHECK-NEXT: shl i64 [[WIDE]], 32
; CHECK-NOT: br i1
; CHECK-COUNT-2: store i64
;
; In a block that ends in part of a wave, only the lanes that are there may store.
; CHECK-LABEL: define {{.*}} @"votes$paired$ragged"(
; CHECK: br i1 %present
; CHECK: store i64
; CHECK: br i1 %present
; CHECK: store i64
define amdgpu_kernel void @votes(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %odd = trunc i32 %t to i1
  %lanes = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %own = getelementptr i64, ptr addrspace(1) %out, i32 %t
  store i64 %lanes, ptr addrspace(1) %own
  ret void
}

; Fires: both halves have stored before either loads.
; CHECK-LABEL: define {{.*}} @"exchanges$paired"(
; CHECK-COUNT-2: store volatile
; CHECK: @llvm.nvvm.bar.warp.sync(i32 -1)
; CHECK-COUNT-2: load volatile
define amdgpu_kernel void @exchanges(ptr addrspace(1) %cells) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %cells, i32 %t
  %next = getelementptr i32, ptr addrspace(1) %own, i32 1
  store volatile i32 %t, ptr addrspace(1) %own
  %value = load volatile i32, ptr addrspace(1) %next
  ret void
}

; Fires: a half with no lane at the barrier still goes through it with its wave, once.
; CHECK-LABEL: define {{.*}} @"skips_barrier$paired"(
; CHECK: @llvm.nvvm.vote.ballot.sync(i32 -1,
; CHECK: call void @llvm.amdgcn.s.barrier()
; CHECK-NOT: @llvm.amdgcn.s.barrier()
; CHECK-LABEL: define {{.*}} @"skips_barrier$paired$ragged"(
define amdgpu_kernel void @skips_barrier(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %low = icmp ult i32 %t, 32
  br i1 %low, label %waits, label %join
waits:
  call void @llvm.amdgcn.s.barrier()
  br label %join
join:
  store i32 %t, ptr addrspace(1) %out
  ret void
}

; Fires: the kernel of such a function is paired too.
; CHECK-LABEL: define {{.*}} @"calls$paired"(
; CHECK: call { i32, i32 } @"swap$paired"({{.*}}, i32 3)
define amdgpu_kernel void @calls(ptr addrspace(1) %out) #0 {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = call i32 @swap(i32 %t)
  store i32 %moved, ptr addrspace(1) %out
  ret void
}

attributes #0 = { "target-cpu"="gfx90a" "target-features"="+wavefrontsize64" }
