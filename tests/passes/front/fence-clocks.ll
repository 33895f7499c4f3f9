; RUN: %kc cpu --cpu=generic-8 --passes=fence-clocks %s | FileCheck %s

; Fires: what follows a reading of either clock must load from memory anew.
; CHECK-LABEL: @reads_clocks(
; CHECK-NEXT: @llvm.readcyclecounter()
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
; CHECK-NEXT: @llvm.readsteadycounter()
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
define void @reads_clocks() {
  call i64 @llvm.readcyclecounter()
  call i64 @llvm.readsteadycounter()
  ret void
}

; Must not: no other primitive is a clock.
; CHECK-LABEL: @sleeps(
; CHECK-NOT: fence
; CHECK: ret void
define void @sleeps() {
  call void @llvm.amdgcn.s.sleep(i32 1)
  call i32 @llvm.amdgcn.workitem.id.x()
  ret void
}
