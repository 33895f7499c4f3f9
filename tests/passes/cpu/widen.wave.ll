; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=32,1,1 %s | FileCheck %s

; Fires: a ballot is the bits of both parts, the second above the first.
; CHECK-LABEL: kernel ballot:
; CHECK: [[LOW:%.+]] = icmp eq <16 x i32> %{{.*}}, splat (i32 77)
; CHECK: [[HIGH:%.+]] = icmp eq <16 x i32> %{{.*}}, splat (i32 77)
; CHECK: bitcast <16 x i1> [[LOW]] to i16
; CHECK: [[BITS:%.+]] = bitcast <16 x i1> [[HIGH]] to i16
; CHECK-NEXT: [[WIDE:%.+]] = zext i16 [[BITS]] to i64
; CHECK-NEXT: shl i64 [[WIDE]], 16
; CHECK: [[VOTES:%.+]] = trunc i64 %{{.*}} to i32
; CHECK: store i32 [[VOTES]]
define amdgpu_kernel void @ballot(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %yes = icmp eq i32 %own, 77
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 %yes)
  store i32 %votes, ptr addrspace(1) %p
  ret void
}

; Must not: a lane that is not there does not vote.
; OPTIONS: --passes=isolate,widen,optimize --block=19,1,1
; CHECK-LABEL: kernel ballot_of_some:
; CHECK: store i32 524287,
define amdgpu_kernel void @ballot_of_some(ptr addrspace(1) %p) {
  %votes = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  store i32 %votes, ptr addrspace(1) %p
  ret void
}

; Fires: the first lane is the lowest active one.
; OPTIONS: --passes=isolate,widen,optimize
; CHECK-LABEL: kernel first_lane:
; CHECK: store i32 19,
define amdgpu_kernel void @first_lane(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %late = icmp ugt i32 %x, 18
  br i1 %late, label %then, label %exit
then:
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
  store i32 %first, ptr addrspace(1) %p
  br label %exit
exit:
  ret void
}

; Fires: a lane's number is taken modulo the wave.
; OPTIONS: --passes=isolate,widen,optimize
; CHECK-LABEL: kernel read_lane:
; CHECK: store i32 63,
define amdgpu_kernel void @read_lane(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %triple = mul i32 %x, 3
  %read = call i32 @llvm.amdgcn.readlane.i32(i32 %triple, i32 53)
  store i32 %read, ptr addrspace(1) %p
  ret void
}

; Fires: each lane pulls from the lane that its address names, in either part.
; OPTIONS: --passes=isolate,widen,optimize
; CHECK-LABEL: kernel pull:
; CHECK: store <16 x i32> <i32 17, i32 16, i32 19, i32 18,
; CHECK: store <16 x i32> <i32 1, i32 0, i32 3, i32 2,
define amdgpu_kernel void @pull(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %partner = xor i32 %x, 17
  %address = shl i32 %partner, 2
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %x)
  store i32 %pulled, ptr addrspace(1) %at
  ret void
}

; Must not: an inactive lane gives 0 and not its value.
; OPTIONS: --passes=isolate,widen,optimize --block=19,1,1
; CHECK-LABEL: kernel pull_from_inactive:
; CHECK: store i32 77, ptr
; CHECK: store i32 0, ptr
define amdgpu_kernel void @pull_from_inactive(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  %active = call i32 @llvm.amdgcn.ds.bpermute(i32 72, i32 77)
  store i32 %active, ptr addrspace(1) %p
  %inactive = call i32 @llvm.amdgcn.ds.bpermute(i32 76, i32 77)
  store i32 %inactive, ptr addrspace(1) %q
  ret void
}

; Fires: a push scatters into a table of zeros, and never outside it.
; CHECK-LABEL: kernel push:
; CHECK-COUNT-2: store <16 x i32> zeroinitializer
; CHECK: [[LANES:%.+]] = and <16 x i32> %{{.*}}, splat (i32 31)
; CHECK-NEXT: [[TO:%.+]] = getelementptr i32, ptr [[TABLE:%[^ ,)]+]], <16 x i32> [[LANES]]
; CHECK-NEXT: @llvm.masked.scatter{{.*}}(<16 x i32> splat (i32 77), <16 x ptr> {{.*}}[[TO]],
; CHECK: [[FROM:%.+]] = getelementptr <16 x i32>, ptr [[TABLE]], i32 0
; CHECK-NEXT: [[PUSHED:%.+]] = load <16 x i32>, ptr [[FROM]]
; CHECK: store <16 x i32> [[PUSHED]]
define amdgpu_kernel void @push(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 %own, i32 77)
  store i32 %pushed, ptr addrspace(1) %at
  ret void
}

; Must not: a gang is in lockstep anyway, so a wave's barrier is no code.
; CHECK-LABEL: kernel wave_barrier:
; CHECK: store i32 11
; CHECK-NEXT: store i32 22
define amdgpu_kernel void @wave_barrier(ptr addrspace(1) %p) {
  store i32 11, ptr addrspace(1) %p
  call void @llvm.amdgcn.wave.barrier()
  store i32 22, ptr addrspace(1) %p
  ret void
}
