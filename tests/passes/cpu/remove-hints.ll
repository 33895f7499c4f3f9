; RUN: %kc cpu --cpu=generic-8 --passes=remove-hints %s | FileCheck %s

; Fires: every kind of hint goes, also one whose result another takes.
; CHECK-LABEL: @hints(
; CHECK-NEXT: %local = alloca
; CHECK-NEXT: store i32 1, ptr addrspace(5) %local
; CHECK-NEXT: ret void
define void @hints(i1 %fact, ptr %memory) {
  %local = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %local)
  call void @llvm.assume(i1 %fact)
  call void @llvm.experimental.noalias.scope.decl(metadata !{!0})
  call void @llvm.prefetch.p0(ptr %memory, i32 0, i32 3, i32 1)
  %span = call ptr @llvm.invariant.start.p0(i64 4, ptr %memory)
  store i32 1, ptr addrspace(5) %local
  call void @llvm.invariant.end.p0(ptr %span, i64 4, ptr %memory)
  call void @llvm.donothing()
  call void @llvm.sideeffect()
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %local)
  ret void
}

; Must not: these have no result either, but they do something.
; CHECK-LABEL: @effects(
; CHECK-NEXT: @llvm.amdgcn.wave.barrier()
; CHECK-NEXT: @llvm.amdgcn.s.sleep(
; CHECK-NEXT: @llvm.trap()
define void @effects() {
  call void @llvm.amdgcn.wave.barrier()
  call void @llvm.amdgcn.s.sleep(i32 1)
  call void @llvm.trap()
  ret void
}

!0 = distinct !{!0, !1}
!1 = distinct !{!1}
