; RUN: %kc cpu --cpu=generic-8 --passes=unmark-joins %s \
; RUN:   | FileCheck %s --implicit-check-not=rosehip.join
; RUN: %kc cpu --cpu=generic-8 --passes=unmark-joins,unmark-joins %s | FileCheck %s

; Fires: every marker goes, and its declaration with it.
; CHECK-LABEL: @marked(
; CHECK-NEXT: ret void
define void @marked() {
  call void @rosehip.join()
  call void @rosehip.join()
  ret void
}

; Must not: the program's own convergent call stays.
; CHECK-LABEL: @meets(
; CHECK-NEXT: call void @llvm.amdgcn.wave.barrier()
define void @meets() {
  call void @rosehip.join()
  call void @llvm.amdgcn.wave.barrier()
  ret void
}

declare void @rosehip.join() convergent
