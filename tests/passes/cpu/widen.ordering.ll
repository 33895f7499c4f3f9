; Signals on a CPU that orders weakly, and none of this on one that does not. The last two runs show
; the code for Arm, with and without the atomics of Armv8.1 and Armv8.4.
; RUN: each-kernel --passes=isolate,widen,optimize --strategy=vectors --family=aarch64 --cpu=armv8-a --block=8,1,1 %s > weak
; RUN: FileCheck --implicit-check-not='{{fence (acq|rel)}}' %s < weak
; RUN: each-kernel --passes=isolate,widen,optimize --strategy=vectors --family=x86_64 --cpu=x86-64-v3 --block=8,1,1 %s > strong
; RUN: FileCheck --check-prefix=STRONG --implicit-check-not='{{fence (acq|rel)|acq_rel|i32 1 release}}' %s < strong
; RUN: code() { %kc cpu --kernel="$2" --family=aarch64 --cpu="$1" --block=8,1,1 -o code.so %s > /dev/null && llvm-objdump -d --no-show-raw-insn code.so; }
; RUN: for kernel in publishes polls locks wide_status; do code apple-m1 $kernel; done | FileCheck --check-prefix=NEW %s
; RUN: for kernel in locks wide_status; do code armv8-a $kernel; done | FileCheck --check-prefix=OLD %s
; STRONG: kernel publishes:
; STRONG: kernel volatile_copy:

; Fires: a volatile store follows the data, though the program has no fence.
; CHECK-LABEL: kernel publishes:
; CHECK: store i32 42
; CHECK-NEXT: fence release
; CHECK-NEXT: store volatile i32 1
; NEW: str w
; NEW: dmb ish{{$}}
; NEW: str w
define amdgpu_kernel void @publishes(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  store i32 42, ptr addrspace(1) %data
  store volatile i32 1, ptr addrspace(1) %flag
  ret void
}

; Fires: the data is read after the flag that a branch has tested.
; CHECK-LABEL: kernel polls:
; CHECK: load volatile i32
; CHECK-NEXT: fence acquire
; NEW: ldr w
; NEW: dmb ishld
define amdgpu_kernel void @polls(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  br label %wait
wait:
  %seen = load volatile i32, ptr addrspace(1) %flag
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %wait, label %go
go:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %flag
  ret void
}

; Fires: a plain load polls too, and the program's fence comes before it.
; CHECK-LABEL: kernel polls_plainly:
; CHECK: fence seq_cst
; CHECK: load i32
; CHECK-NEXT: fence acquire
define amdgpu_kernel void @polls_plainly(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  br label %wait
wait:
  fence syncscope("agent") seq_cst
  %seen = load i32, ptr addrspace(1) %flag
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %wait, label %go
go:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %flag
  ret void
}

; Fires: so does the copy of such a load that stands before its loop.
; CHECK-LABEL: kernel tests_first:
; CHECK: load i32, ptr %{{[0-9]+}}, align 1{{$}}
; CHECK-NEXT: fence acquire
; CHECK: load i32, ptr %{{[0-9]+}}, align 1{{$}}
; CHECK-NEXT: fence acquire
define amdgpu_kernel void @tests_first(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %first = load i32, ptr addrspace(1) %flag
  %early = icmp eq i32 %first, 0
  br i1 %early, label %before, label %go
before:
  br label %wait
wait:
  store i32 0, ptr addrspace(1) %data
  %seen = load i32, ptr addrspace(1) %flag
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %wait, label %after
after:
  br label %go
go:
  %value = load i32, ptr addrspace(1) %data
  store i32 %value, ptr addrspace(1) %flag
  ret void
}

; Fires: one fence serves the lanes of a volatile vector, and those of a relaxed load or store.
; CHECK-LABEL: kernel looks_back:
; CHECK: load <8 x i32>
; CHECK: fence acquire
; CHECK: load atomic volatile i32, {{.*}} monotonic
; CHECK: fence acquire
; CHECK: fence release
; CHECK: store atomic volatile i32 {{.*}} monotonic
define amdgpu_kernel void @looks_back(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %flag, i32 %x
  %first = load volatile i32, ptr addrspace(1) %own
  %second = load atomic i32, ptr addrspace(1) %own syncscope("agent") monotonic, align 4
  %sum = add i32 %first, %second
  store atomic i32 %sum, ptr addrspace(1) %own syncscope("agent") monotonic, align 4
  ret void
}

; Fires: updates of one address take the order themselves. One whose result is unused only releases.
; CHECK-LABEL: kernel locks:
; CHECK: cmpxchg {{.*}} acq_rel acquire
; CHECK: atomicrmw xchg {{.*}} i32 1 release
; NEW: casal
; NEW: swpl
; OLD: ldaxr
; OLD: stlxr
define amdgpu_kernel void @locks(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %pair = cmpxchg ptr addrspace(1) %flag, i32 0, i32 2 syncscope("agent") monotonic monotonic
  %seen = extractvalue { i32, i1 } %pair, 0
  store i32 %seen, ptr addrspace(1) %data
  %unused = atomicrmw xchg ptr addrspace(1) %flag, i32 1 syncscope("agent") monotonic
  ret void
}

; Fires: updates of several addresses stay relaxed between two fences.
; CHECK-LABEL: kernel draws_apart:
; CHECK: fence release
; CHECK: atomicrmw add {{.*}} monotonic
; CHECK: fence acquire
define amdgpu_kernel void @draws_apart(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %flag, i32 %x
  %ticket = atomicrmw add ptr addrspace(1) %own, i32 1 syncscope("agent") monotonic
  store i32 %ticket, ptr addrspace(1) %data
  ret void
}

; Fires: a deferred count releases once, when it takes effect.
; CHECK-LABEL: kernel counts_late:
; CHECK: fence release
; CHECK: atomicrmw add {{.*}} monotonic
define amdgpu_kernel void @counts_late(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %unused = atomicrmw add ptr addrspace(1) %flag, i32 1 syncscope("agent") monotonic
  ret void
}

; Fires: 16 bytes move whole where they are aligned, and without a fault where they are not.
; CHECK-LABEL: kernel wide_status:
; CHECK-DAG: load atomic volatile i128, {{.*}} monotonic, align 16
; CHECK-DAG: load volatile <2 x i64>, {{.*}} align 1
; CHECK-DAG: fence acquire
; NEW: ldp x{{[0-9]+}}, x{{[0-9]+}}, [x
; NEW: dmb ishld
; OLD: ldxp
; OLD: stxp
; OLD: dmb ishld
define amdgpu_kernel void @wide_status(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %status = load volatile i128, ptr addrspace(1) %flag, align 16
  store i128 %status, ptr addrspace(1) %data
  ret void
}

; Fires: a volatile copy is both.
; CHECK-LABEL: kernel volatile_copy:
; CHECK: fence release
; CHECK: @llvm.memmove
; CHECK: fence acquire
define amdgpu_kernel void @volatile_copy(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %data, ptr addrspace(1) %flag, i64 400, i1 true)
  ret void
}

; Must not: one CPU thread runs a block, and so sees its shared memory and its scope in order.
; CHECK-LABEL: kernel within_block:
; CHECK: atomicrmw add {{.*}} monotonic
@shared = addrspace(3) global i32 poison
define amdgpu_kernel void @within_block(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  store volatile i32 1, ptr addrspace(3) @shared
  %seen = load volatile i32, ptr addrspace(3) @shared
  %ticket = atomicrmw add ptr addrspace(1) %flag, i32 %seen syncscope("workgroup") monotonic
  store i32 %ticket, ptr addrspace(1) %data
  ret void
}

; Must not: the program has asked for these orders itself.
; CHECK-LABEL: kernel ordered_already:
; CHECK: load atomic volatile i32, {{.*}} seq_cst
; CHECK: atomicrmw add {{.*}} seq_cst
; CHECK: store atomic volatile i32 {{.*}} release
define amdgpu_kernel void @ordered_already(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  %seen = load atomic i32, ptr addrspace(1) %flag seq_cst, align 4
  %ticket = atomicrmw add ptr addrspace(1) %flag, i32 %seen seq_cst
  store atomic i32 %ticket, ptr addrspace(1) %data release, align 4
  ret void
}

; Must not: a loop that rereads its bound is no wait.
; CHECK-LABEL: kernel counts_up:
; CHECK: ret void
define amdgpu_kernel void @counts_up(ptr addrspace(1) %flag, ptr addrspace(1) %data) {
  br label %round
round:
  %i = phi i32 [ 0, %0 ], [ %next, %round ]
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %i
  store i32 %i, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %bound = load i32, ptr addrspace(1) %flag
  %more = icmp slt i32 %next, %bound
  br i1 %more, label %round, label %done
done:
  ret void
}
