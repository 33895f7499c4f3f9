; RUN: %kc nvptx --arch=sm_90 --passes=adopt-target,promote-locals %s | FileCheck %s

; Fires: the local element is stored once, after the loop. The neighbour's cell is still read in it.
; CHECK-LABEL: @sums(ptr %cells, ptr noalias readonly %given,
; CHECK: loop:
; CHECK-NOT: {{fence|%own}}
; CHECK: @llvm.nvvm.barrier.cta.sync
; CHECK-NEXT: load i32, ptr %cells
; CHECK-NOT: {{fence|%own}}
; CHECK: exit:
; CHECK: store i32 {{.*}}, ptr addrspace(5) %own
define i32 @sums(ptr noalias %cells, ptr noalias readonly %given, i32 %pick) {
entry:
  %own = alloca [4 x i32], addrspace(5)
  store i32 0, ptr addrspace(5) %own
  br label %loop
loop:
  fence syncscope("singlethread") seq_cst
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  fence syncscope("singlethread") seq_cst
  %cell = load i32, ptr %cells
  %old = load i32, ptr addrspace(5) %own
  %new = add i32 %old, %cell
  store i32 %new, ptr addrspace(5) %own
  %again = icmp ne i32 %cell, 0
  br i1 %again, label %loop, label %exit
exit:
  %at = getelementptr i32, ptr addrspace(5) %own, i32 %pick
  %result = load i32, ptr addrspace(5) %at
  ret i32 %result
}

; Must not: there is no local array to gain from it.
; CHECK-LABEL: @plain(ptr noalias %cells)
; CHECK-NEXT: fence
define void @plain(ptr noalias %cells) {
  fence syncscope("singlethread") seq_cst
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  fence syncscope("singlethread") seq_cst
  ret void
}
