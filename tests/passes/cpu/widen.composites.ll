; RUN: each-kernel --passes=isolate,widen --cpu=generic-16 --block=16,1,1 %s | FileCheck %s

; Fires: a struct is a vector for each leaf, so putting one in and taking it out is no code at all.
; CHECK-LABEL: kernel nested_struct:
; CHECK: [[OWN:%.+]] = load <16 x i32>
; CHECK-NOT: {{insertvalue|extractvalue}}
; CHECK: sub <16 x i32> [[OWN]], splat (i32 77)
define amdgpu_kernel void @nested_struct(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %whole = insertvalue {i8, [2 x i32], i32} {i8 1, [2 x i32] [i32 2, i32 3], i32 77}, i32 %own, 1, 1
  %inner = extractvalue {i8, [2 x i32], i32} %whole, 1
  %put_in = extractvalue [2 x i32] %inner, 1
  %kept = extractvalue {i8, [2 x i32], i32} %whole, 2
  %difference = sub i32 %put_in, %kept
  ret void
}

; Fires: an index that varies chooses among the leaves.
; CHECK-LABEL: kernel extract_by_lane:
; CHECK: [[OWN:%.+]] = load <16 x i32>
; CHECK: [[SECOND:%.+]] = icmp eq <16 x i32> [[OWN]], splat (i32 1)
; CHECK: [[SO_FAR:%.+]] = select <16 x i1> [[SECOND]], <16 x i32> splat (i32 11), <16 x i32> splat (i32 10)
; CHECK: [[THIRD:%.+]] = icmp eq <16 x i32> [[OWN]], splat (i32 2)
; CHECK: select <16 x i1> [[THIRD]], <16 x i32> splat (i32 12), <16 x i32> [[SO_FAR]]
define amdgpu_kernel void @extract_by_lane(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %element = extractelement <3 x i32> <i32 10, i32 11, i32 12>, i32 %own
  ret void
}

; Fires: each leaf takes the new element in the lanes that name it.
; CHECK-LABEL: kernel insert_by_lane:
; CHECK: [[FIRST:%.+]] = icmp eq <16 x i32> [[OWN:%[^ ,)]+]], zeroinitializer
; CHECK: select <16 x i1> [[FIRST]], <16 x i32> splat (i32 77), <16 x i32> splat (i32 10)
; CHECK: [[SECOND:%.+]] = icmp eq <16 x i32> [[OWN]], splat (i32 1)
; CHECK: select <16 x i1> [[SECOND]], <16 x i32> splat (i32 77), <16 x i32> splat (i32 11)
define amdgpu_kernel void @insert_by_lane(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %pair = insertelement <2 x i32> <i32 10, i32 11>, i32 77, i32 %own
  ret void
}

; Fires: a bitcast cuts and joins leaves, the first in the low bits.
; CHECK-LABEL: kernel bitcasts:
; CHECK: [[LOW:%.+]] = trunc <16 x i32> %{{.*}} to <16 x i16>
; CHECK: [[SHIFTED:%.+]] = lshr <16 x i32> %{{.*}}, splat (i32 16)
; CHECK-NEXT: [[HIGH:%.+]] = trunc <16 x i32> [[SHIFTED]] to <16 x i16>
; CHECK: freeze <16 x i16> [[LOW]]
; CHECK: [[FROZEN:%.+]] = freeze <16 x i16> [[HIGH]]
; CHECK-NEXT: [[WIDE:%.+]] = zext <16 x i16> [[FROZEN]] to <16 x i32>
; CHECK-NEXT: shl <16 x i32> [[WIDE]], splat (i32 16)
define amdgpu_kernel void @bitcasts(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %halves = bitcast i32 %own to <2 x i16>
  %whole = bitcast <2 x i16> %halves to float
  ret void
}

; Fires: an overflow test has a vector form.
; CHECK-LABEL: kernel overflow:
; CHECK: call { <16 x i32>, <16 x i1> } @llvm.uadd.with.overflow.v16i32(
; CHECK: [[CARRY:%.+]] = extractvalue { <16 x i32>, <16 x i1> } %{{.*}}, 1
; CHECK: zext <16 x i1> [[CARRY]] to <16 x i32>
define amdgpu_kernel void @overflow(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %x
  %own = load i32, ptr addrspace(1) %at
  %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %own, i32 77)
  %carry = extractvalue {i32, i1} %pair, 1
  %number = zext i1 %carry to i32
  ret void
}

; Must not: a composite that all lanes share stays whole.
; CHECK-LABEL: kernel uniform_struct:
; CHECK-NOT: <16 x
; CHECK: load { i32, float }
; CHECK: extractvalue { i32, float } %{{.*}}, 1
; CHECK-NOT: <16 x
define amdgpu_kernel void @uniform_struct(ptr addrspace(1) %p) {
  %whole = load {i32, float}, ptr addrspace(1) %p
  %second = extractvalue {i32, float} %whole, 1
  ret void
}

; Fires: each lane loads its own struct, and the leaves are collected.
; CHECK-LABEL: kernel loaded_struct:
; CHECK: [[WHOLE:%.+]] = load { i32, float }
; CHECK: extractvalue { i32, float } [[WHOLE]], 0
; CHECK: extractvalue { i32, float } [[WHOLE]], 1
; CHECK: [[SECOND:%.+]] = load <16 x float>
; CHECK: fneg <16 x float> [[SECOND]]
define amdgpu_kernel void @loaded_struct(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr {i32, float}, ptr addrspace(1) %p, i32 %x
  %own = load {i32, float}, ptr addrspace(1) %at
  %second = extractvalue {i32, float} %own, 1
  %negated = fneg float %second
  ret void
}
