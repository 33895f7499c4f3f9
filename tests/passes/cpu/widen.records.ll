; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=16,1,1 %s | FileCheck %s

; Fires: two fields are one load and a shuffle each, from the lower field even if that comes second.
; CHECK-LABEL: kernel load_pair:
; CHECK: [[START:%.+]] = getelementptr i8, ptr %{{.*}}, i64 -4
; CHECK: [[WHOLE:%.+]] = load <32 x i32>, ptr [[START]]
; CHECK: [[SECOND:%.+]] = shufflevector <32 x i32> [[WHOLE]], {{.*}} <i32 1, i32 3, i32 5,
; CHECK: [[FIRST:%.+]] = shufflevector <32 x i32> [[WHOLE]], {{.*}} <i32 0, i32 2, i32 4,
; CHECK-NOT: load <
; CHECK: sub <16 x i32> [[FIRST]], [[SECOND]]
define amdgpu_kernel void @load_pair(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %x
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  %second = load i32, ptr addrspace(1) %at_second
  %first = load i32, ptr addrspace(1) %at
  %difference = sub i32 %first, %second
  ret void
}

; Fires: a record of four is halved twice, and a field that nobody wants is not read.
; CHECK-LABEL: kernel load_two_of_four:
; CHECK: [[WHOLE:%.+]] = call <64 x i32> @llvm.masked.load{{.*}}<i1 true, i1 false, i1 true, i1 false, i1 true,
; CHECK: [[EVEN:%.+]] = shufflevector <64 x i32> [[WHOLE]], {{.*}} <i32 0, i32 2,
; CHECK-NEXT: shufflevector <32 x i32> [[EVEN]], {{.*}} <i32 0, i32 2,
; CHECK: [[EVEN:%.+]] = shufflevector <64 x i32> [[WHOLE]], {{.*}} <i32 0, i32 2,
; CHECK-NEXT: [[THIRD:%.+]] = shufflevector <32 x i32> [[EVEN]], {{.*}} <i32 1, i32 3,
; CHECK-NEXT: bitcast <16 x i32> [[THIRD]] to <16 x float>
define amdgpu_kernel void @load_two_of_four(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [4 x i32], ptr addrspace(1) %p, i32 %x
  %at_third = getelementptr i32, ptr addrspace(1) %at, i32 2
  %first = load i32, ptr addrspace(1) %at
  %third = load float, ptr addrspace(1) %at_third
  ret void
}

; Fires: three fields are interleaved and stored once.
; CHECK-LABEL: kernel store_triple:
; CHECK-NOT: store <
; CHECK: store <48 x i32> <i32 10, i32 11, i32 12, i32 10, i32 11, i32 12,
; CHECK-NOT: store <
define amdgpu_kernel void @store_triple(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [3 x i32], ptr addrspace(1) %p, i32 %x
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  %at_third = getelementptr i32, ptr addrspace(1) %at, i32 2
  store i32 12, ptr addrspace(1) %at_third
  store i32 10, ptr addrspace(1) %at
  store i32 11, ptr addrspace(1) %at_second
  ret void
}

; Must not: the fields that the kernel does not store keep their values.
; CHECK-LABEL: kernel store_two_of_four:
; CHECK-NOT: store <
; CHECK: @llvm.masked.store.v64i32{{.*}}(<64 x i32> <i32 10, i32 11, i32 poison, i32 poison, i32 10, {{.*}}<64 x i1> <i1 true, i1 true, i1 false, i1 false, i1 true,
define amdgpu_kernel void @store_two_of_four(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [4 x i32], ptr addrspace(1) %p, i32 %x
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  store i32 10, ptr addrspace(1) %at
  store i32 11, ptr addrspace(1) %at_second
  ret void
}

; Must not: an inactive lane's record is not touched: its mask bit covers both fields.
; CHECK-LABEL: kernel store_masked:
; CHECK: [[MASK:%.+]] = shufflevector <16 x i1> %{{.*}}, <32 x i32> <i32 0, i32 0, i32 1, i32 1,
; CHECK-NEXT: @llvm.masked.store.v32i32{{.*}}<32 x i1> [[MASK]])
define amdgpu_kernel void @store_masked(ptr addrspace(1) %p, i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %x
  %some = icmp ult i32 %x, %n
  br i1 %some, label %then, label %exit
then:
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  store i32 10, ptr addrspace(1) %at
  store i32 11, ptr addrspace(1) %at_second
  br label %exit
exit:
  ret void
}

; Fires: stores are made at the last of them, when all values are known.
; CHECK-LABEL: kernel store_at_last:
; CHECK: mul <16 x i32> %{{.*}}, splat (i32 77)
; CHECK: store <32 x i32>
define amdgpu_kernel void @store_at_last(ptr addrspace(1) %p, ptr addrspace(3) %shared) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %x
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  store i32 10, ptr addrspace(1) %at
  %mine = getelementptr i32, ptr addrspace(3) %shared, i32 %x
  %value = load i32, ptr addrspace(3) %mine
  %product = mul i32 %value, 77
  store i32 %product, ptr addrspace(1) %at_second
  ret void
}

; Fires: if the records turn out not to follow each other, each field is scattered to its own place.
; CHECK-LABEL: kernel guessed_records:
; CHECK: store <32 x i32>
; CHECK: [[FIRST:%.+]] = getelementptr i8, <16 x ptr> %{{.*}}, i64 -4
; CHECK-NEXT: @llvm.masked.scatter{{.*}}(<16 x i32> splat (i32 10), <16 x ptr> {{.*}}[[FIRST]],
; CHECK: [[SECOND:%.+]] = getelementptr i8, <16 x ptr> %{{.*}}, i64 0
; CHECK-NEXT: @llvm.masked.scatter{{.*}}(<16 x i32> splat (i32 11), <16 x ptr> {{.*}}[[SECOND]],
define amdgpu_kernel void @guessed_records(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %column = urem i32 %x, 100
  %at = getelementptr [2 x i32], ptr addrspace(1) %p, i32 %column
  %at_second = getelementptr i32, ptr addrspace(1) %at, i32 1
  store i32 10, ptr addrspace(1) %at
  store i32 11, ptr addrspace(1) %at_second
  ret void
}
