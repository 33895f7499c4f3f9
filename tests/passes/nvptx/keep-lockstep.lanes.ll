; What becomes of each operation in straight code, where the lanes are the last parameter.
; RUN: %kc nvptx --arch=sm_90 --passes=drop-barrier-fences,keep-lockstep %s \
; RUN:   | grep -v 'fence syncscope("singlethread") seq_cst' \
; RUN:   | FileCheck %s -DSYNC='call void @llvm.nvvm.bar.warp.sync' \
; RUN:       -DSHUFFLE='call i32 @llvm.nvvm.shfl.sync.idx.i32' \
; RUN:       --implicit-check-not='call void @llvm.nvvm.bar.warp.sync'
; RUN: %kc nvptx --arch=sm_90 --passes=drop-barrier-fences,keep-lockstep %s | FileCheck %s --check-prefix=FENCED

; Fires: a ballot is a vote among the lanes, and one of `true` is the lanes themselves.
; CHECK-LABEL: @votes(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[VOTE:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 [[ALL]], i1 %0)
; CHECK-NEXT: [[WIDE:%.*]] = zext i32 [[VOTE]] to i64
; CHECK-NEXT: @use(i64 [[WIDE]], i32 [[ALL]])
define void @votes(i1 %yes) {
  %some = call i64 @llvm.amdgcn.ballot.i64(i1 %yes)
  %all = call i32 @llvm.amdgcn.ballot.i32(i1 true)
  call void (...) @use(i64 %some, i32 %all)
  ret void
}

; Fires: the first lane is the lowest of those that are active.
; CHECK-LABEL: @reads_first_lane(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[FIRST:%.*]] = call i32 @llvm.cttz.i32(i32 [[ALL]],
; CHECK: [[SHUFFLE]](i32 [[ALL]], i32 {{%.*}}, i32 [[FIRST]], i32 31)
define float @reads_first_lane(float %x) {
  %first = call float @llvm.amdgcn.readfirstlane.f32(float %x)
  ret float %first
}

; Fires: a value of 64 bits takes a shuffle for each word.
; CHECK-LABEL: @reads_lane(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[FIRST:%.*]] = call i32 @llvm.cttz.i32(i32 [[ALL]],
; CHECK: [[SHUFFLE]](i32 [[ALL]], i32 {{.*}}, i32 [[FIRST]], i32 31)
; CHECK: [[LANE:%.*]] = bitcast <1 x i32> {{.*}} to i32
; CHECK: [[WORD:%.*]] = extractelement {{.*}}, i32 0
; CHECK-NEXT: [[LOW:%.*]] = [[SHUFFLE]](i32 [[ALL]], i32 [[WORD]], i32 [[LANE]], i32 31)
; CHECK-NEXT: insertelement {{.*}}, i32 [[LOW]], i32 0
; CHECK-NEXT: [[WORD:%.*]] = extractelement {{.*}}, i32 1
; CHECK-NEXT: [[HIGH:%.*]] = [[SHUFFLE]](i32 [[ALL]], i32 [[WORD]], i32 [[LANE]], i32 31)
; CHECK-NEXT: insertelement {{.*}}, i32 [[HIGH]], i32 1
define i64 @reads_lane(i64 %x, i32 %lane) {
  %other = call i64 @llvm.amdgcn.readlane.i64(i64 %x, i32 %lane)
  ret i64 %other
}

; Fires: pulling and pushing turn a byte address into a lane of the warp.
; CHECK-LABEL: @permutes(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[WORD:%.*]] = lshr i32 %1, 2
; CHECK-NEXT: [[LANE:%.*]] = and i32 [[WORD]], 31
; CHECK-NEXT: [[PULLED:%.*]] = call i32 @rosehip.permute(i32 [[ALL]], i32 [[LANE]], i32 %0)
; CHECK-NEXT: call i32 @__nvptx_send(i32 [[ALL]], i32 3, i32 [[PULLED]])
define i32 @permutes(i32 %x, i32 %address) {
  %pulled = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %x)
  %pushed = call i32 @llvm.amdgcn.ds.permute(i32 140, i32 %pulled)
  ret i32 %pushed
}

; Fires: a wave barrier is a sync over which LLVM moves no access, unless the lanes are in step.
; CHECK-LABEL: @meets(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: store i32 1
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: @use()
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: ret void
; FENCED-LABEL: @meets(
; FENCED: fence syncscope("singlethread") seq_cst
; FENCED-NEXT: @llvm.nvvm.bar.warp.sync
; FENCED-NEXT: fence syncscope("singlethread") seq_cst
define void @meets(ptr %p) {
  call void @llvm.amdgcn.wave.barrier()
  call void @llvm.amdgcn.wave.barrier()
  store i32 1, ptr %p
  call void @llvm.amdgcn.wave.barrier()
  call void (...) @use()
  call void @llvm.amdgcn.wave.barrier()
  ret void
}

; Fires: volatile and atomic accesses have a sync on each side, and share one where they can.
; CHECK-LABEL: @passes_values(
; CHECK-SAME: i32 [[ALL:%[0-9]+]])
; CHECK: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: load volatile
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: add
; CHECK-NEXT: store volatile
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: store i32
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
; CHECK-NEXT: load atomic
; CHECK-NEXT: [[SYNC]](i32 [[ALL]])
define void @passes_values(ptr addrspace(3) %shared) {
  %value = load volatile i32, ptr addrspace(3) %shared
  %more = add i32 %value, 1
  store volatile i32 %more, ptr addrspace(3) %shared
  store i32 %more, ptr addrspace(3) %shared
  load atomic i32, ptr addrspace(3) %shared monotonic, align 4
  ret void
}

; Fires: so has a volatile copy.
; CHECK-LABEL: @copies_volatile(
; CHECK: [[SYNC]]
; CHECK-NEXT: call void @llvm.memcpy
; CHECK-NEXT: [[SYNC]]
define void @copies_volatile(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 true)
  ret void
}

; Fires: the lanes meet before a fence, and after it too if it reaches beyond the block.
; CHECK-LABEL: @fences(
; CHECK: [[SYNC]]
; CHECK-NEXT: fence syncscope("workgroup")
; CHECK-NEXT: store i32
; CHECK-NEXT: [[SYNC]]
; CHECK-NEXT: fence syncscope("agent")
; CHECK-NEXT: [[SYNC]]
define void @fences(ptr %p) {
  fence syncscope("workgroup") seq_cst
  store i32 1, ptr %p
  fence syncscope("agent") seq_cst
  ret void
}

; Fires: s_waitcnt is a fence for the compiler alone, and the wave passes it together.
; CHECK-LABEL: @waits_for_counters(
; CHECK-NEXT: reg2mem
; CHECK-NEXT: store i32 1
; CHECK-NEXT: [[SYNC]]
; CHECK-NEXT: load i32
define i32 @waits_for_counters(ptr %p, ptr %q) {
  store i32 1, ptr %p
  fence syncscope("singlethread") seq_cst
  %value = load i32, ptr %q
  ret i32 %value
}

; Must not: a barrier needs no fences of its own, and leaves the lanes in step.
; CHECK-LABEL: @after_barrier(
; CHECK-NOT: fence
; CHECK: @llvm.amdgcn.s.barrier()
; CHECK-NEXT: load volatile
; CHECK-NEXT: [[SYNC]]
define void @after_barrier(ptr %p) {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  load volatile i32, ptr %p
  ret void
}

; Must not: no lane learns anything from another through these.
; CHECK-LABEL: @orders_nothing(
define void @orders_nothing(ptr %p) {
  %local = alloca [2 x i32], addrspace(5)
  %second = getelementptr i32, ptr addrspace(5) %local, i32 1
  store volatile i32 1, ptr addrspace(5) %second
  atomicrmw xchg ptr %p, i32 1 monotonic
  cmpxchg ptr %p, i32 0, i32 1 monotonic monotonic
  ret void
}

declare void @use(...)
