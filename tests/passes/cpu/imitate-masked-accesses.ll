; RUN: %kc cpu --family=aarch64 --cpu=armv8-a --passes=adopt-target,imitate-masked-accesses %s | FileCheck %s --implicit-check-not='call {{.*}}@llvm.masked'
; RUN: %kc cpu --family=x86_64 --cpu=x86-64-v3 --passes=adopt-target,imitate-masked-accesses %s | FileCheck %s --check-prefix=NATIVE
; RUN: %kc cpu --family=aarch64 --cpu=neoverse-v1 --passes=adopt-target,imitate-masked-accesses %s | FileCheck %s --check-prefix=SVE --implicit-check-not=preserve_allcc

; Fires: with SVE, a row is cut into masked accesses of one register each.
; SVE-LABEL: @load(
; SVE-COUNT-2: @llvm.masked.load.v4i32
; SVE-LABEL: @holes(
; SVE: shufflevector <2 x i32> %{{.*}}, <2 x i32> zeroinitializer, <4 x i32> <i32 1, i32 2, i32 2, i32 2>
; SVE: @llvm.masked.store.v4i32

; Must not: a CPU with masked accesses of its own keeps them.
; NATIVE: call <8 x float> @llvm.masked.load
; NATIVE-NOT: spare

; Fires: a load takes the whole row, from spare memory if no lane is active or the row spans pages.
; CHECK-LABEL: @load(
; CHECK: [[ANY:%.+]] = icmp ne i8 [[BITS:%.+]], 0
; CHECK: [[START:%.+]] = select i1 [[ANY]], ptr %p, ptr %spare
; CHECK: [[WITHIN:%.+]] = and i64 %{{.*}}, 4095
; CHECK: icmp ugt i64 [[WITHIN]], 4064
; CHECK: call preserve_allcc void @"masked load 4: 0 1 2 3 4 5 6 7"(ptr %p, ptr %spare, i8 [[BITS]])
; CHECK: [[SOURCE:%.+]] = phi ptr [ [[START]], %{{.*}} ], [ %spare, %across ]
; CHECK: [[ROW:%.+]] = load <8 x float>, ptr [[SOURCE]], align 1
; CHECK: select <8 x i1> %m, <8 x float> [[ROW]], <8 x float> %others
define <8 x float> @load(ptr %p, <8 x i1> %m, <8 x float> %others) {
  %v = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %p, <8 x i1> %m, <8 x float> %others)
  ret <8 x float> %v
}

; Must not: a whole row is stored only if all lanes are active, and nothing is read from it.
; CHECK-LABEL: @store(
; CHECK: [[ALL:%.+]] = icmp eq i8 %{{.*}}, -1
; CHECK-NEXT: br i1 [[ALL]], label %full, label %gaps
; CHECK: full:
; CHECK-NEXT: store <8 x i16> %v, ptr %p, align 1
; CHECK: some:
; CHECK-NEXT: store <8 x i16> %v, ptr %spare
; CHECK-NEXT: call preserve_allcc void @"masked store 2: 0 1 2 3 4 5 6 7"(ptr %p, ptr %spare,
define void @store(ptr %p, <8 x i1> %m, <8 x i16> %v) {
  call void @llvm.masked.store.v8i16.p0(<8 x i16> %v, ptr %p, <8 x i1> %m)
  ret void
}

; Must not: a row with holes is never stored whole. Its mover takes the mask of the lanes.
; CHECK-LABEL: @holes(
; CHECK-NOT: store {{.*}} ptr %p
; CHECK: @"masked store 4: 0 0 -1 1 1 -1"(ptr %p, ptr %spare, i2
define void @holes(ptr %p, <2 x i1> %m, <6 x i32> %v) {
  %spread = shufflevector <2 x i1> %m, <2 x i1> zeroinitializer, <6 x i32> <i32 0, i32 0, i32 2, i32 1, i32 1, i32 2>
  call void @llvm.masked.store.v6i32.p0(<6 x i32> %v, ptr %p, <6 x i1> %spread)
  ret void
}

; Must not: a lane with no element says nothing of the row's page.
; CHECK-LABEL: @some_lanes(
; CHECK: bitcast <4 x i1> %half to i4
define <4 x i32> @some_lanes(ptr %p, <8 x i1> %m) {
  %half = shufflevector <8 x i1> %m, <8 x i1> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> %half, <4 x i32> poison)
  ret <4 x i32> %v
}

; Fires: under a constant mask, a load goes from the first active element to the last, and a store
; takes each run of them.
; CHECK-LABEL: @known(
; CHECK: [[FIRST:%.+]] = getelementptr i32, ptr %p, i64 1
; CHECK-NEXT: load <5 x i32>, ptr [[FIRST]], align 1
; CHECK: store <2 x i32>
; CHECK: [[LAST:%.+]] = getelementptr i32, ptr %q, i64 5
; CHECK: store <1 x i32> %{{.*}}, ptr [[LAST]], align 1
; CHECK-NEXT: ret void
define void @known(ptr %p, ptr %q) {
  %v = call <8 x i32> @llvm.masked.load.v8i32.p0(ptr %p, <8 x i1> <i1 0, i1 1, i1 1, i1 0, i1 0, i1 1, i1 0, i1 0>, <8 x i32> poison)
  call void @llvm.masked.store.v8i32.p0(<8 x i32> %v, ptr %q, <8 x i1> <i1 0, i1 1, i1 1, i1 0, i1 0, i1 1, i1 0, i1 0>)
  ret void
}

; Fires: the inactive lanes of a gather take an active one's index, and indices leave in pairs.
; CHECK-LABEL: @gather(
; CHECK: [[ACTIVE:%.+]] = select <8 x i1> %m, <8 x i32> %i, <8 x i32> zeroinitializer
; CHECK: @llvm.vector.reduce.umax.v8i32(<8 x i32> [[ACTIVE]])
; CHECK: select i1 %{{.*}}, ptr %{{.*}}, ptr %spare
; CHECK: bitcast <8 x i32> %{{.*}} to <4 x i64>
; CHECK: ashr i64 %{{.*}}, 32
; CHECK-COUNT-8: load double
; CHECK-NOT: br
; CHECK: ret
define <8 x double> @gather(ptr %p, <8 x i32> %i, <8 x i1> %m) {
  %wide = sext <8 x i32> %i to <8 x i64>
  %at = getelementptr double, ptr %p, <8 x i64> %wide
  %next = getelementptr i8, <8 x ptr> %at, i64 8
  %v = call <8 x double> @llvm.masked.gather.v8f64.v8p0(<8 x ptr> %next, <8 x i1> %m, <8 x double> poison)
  ret <8 x double> %v
}

; Must not: indices of 64 bits are not cut, and an inactive lane stores to spare memory.
; CHECK-LABEL: @scatter(
; CHECK: br i1 %{{.*}}, label %some
; CHECK: insertelement <{{.*}}> poison, ptr %spare
; CHECK: select <8 x i1> %m, <8 x ptr> %at,
; CHECK-COUNT-8: store i8
define void @scatter(ptr %p, <8 x i64> %i, <8 x i1> %m, <8 x i8> %v) {
  %at = getelementptr i8, ptr %p, <8 x i64> %i
  call void @llvm.masked.scatter.v8i8.v8p0(<8 x i8> %v, <8 x ptr> %at, <8 x i1> %m)
  ret void
}

; Fires: a mover has no branch, and moves a lane's neighbouring elements at once.
; CHECK-LABEL: define internal preserve_allcc void @"masked store 4: 0 0 -1 1 1 -1"(
; CHECK-SAME: #[[MOVER:[0-9]+]]
; CHECK-NOT: br
; CHECK-COUNT-2: @llvm.memmove{{.*}}, i64 8,
; CHECK-NEXT: ret void
; CHECK: attributes #[[MOVER]] = {{.*}}"no-realign-stack"
