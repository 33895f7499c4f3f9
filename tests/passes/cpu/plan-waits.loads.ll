; RUN: each-kernel --passes=isolate,plan-waits --cpu=generic-8 %s | FileCheck %s

; Loops that end on loads which are neither volatile nor atomic.

; Fires: it reads one address again and again, past the caches.
; CHECK-LABEL: kernel past_the_caches:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
; CHECK-NEXT: may poll: yes
define amdgpu_kernel void @past_the_caches(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %field = getelementptr i8, ptr addrspace(1) %flag, i32 8
  %seen = load i32, ptr addrspace(1) %field, !nontemporal !0
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: it moves on through an array.
; CHECK-LABEL: kernel streams:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
; CHECK-NEXT: may poll: yes
define amdgpu_kernel void @streams(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %at = getelementptr i32, ptr addrspace(1) %flag, i32 %round
  %seen = load i32, ptr addrspace(1) %at, !nontemporal !0
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Fires: it does nothing but read one address between barriers.
; CHECK-LABEL: kernel plain:
; CHECK-NEXT: loop 1: waits: yes
; CHECK-NEXT: may wait: yes
; CHECK-NEXT: may poll: yes
define amdgpu_kernel void @plain(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  call void @llvm.amdgcn.s.barrier()
  %seen = load i32, ptr addrspace(1) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: it counts up to a bound in memory.
; CHECK-LABEL: kernel loaded_bound:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
; CHECK-NEXT: may poll: yes
define amdgpu_kernel void @loaded_bound(ptr addrspace(1) %flag, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  call void @llvm.amdgcn.s.barrier()
  %seen = load i32, ptr addrspace(1) %flag
  %again = icmp ult i32 %next, %seen
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: it works meanwhile, though the host may be what ends it.
; CHECK-LABEL: kernel works:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
; CHECK-NEXT: may poll: yes
define amdgpu_kernel void @works(ptr addrspace(1) %flag, ptr addrspace(1) %out) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  call void @llvm.amdgcn.s.barrier()
  %seen = load i32, ptr addrspace(1) %flag
  store i32 %round, ptr addrspace(1) %out
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: what it loads has no say in its end.
; CHECK-LABEL: kernel counts:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
; CHECK-NEXT: may poll: no
define amdgpu_kernel void @counts(ptr addrspace(1) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  call void @llvm.amdgcn.s.barrier()
  %seen = load i32, ptr addrspace(1) %flag
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the host cannot write to shared memory.
; CHECK-LABEL: kernel shared:
; CHECK-NEXT: loop 1: waits: no
; CHECK-NEXT: may wait: no
; CHECK-NEXT: may poll: no
define amdgpu_kernel void @shared(ptr addrspace(3) %flag) {
entry:
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %round, 1
  %seen = load i32, ptr addrspace(3) %flag
  %again = icmp eq i32 %seen, 0
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

!0 = !{i32 1}
