; RUN: %kc nvptx --arch=sm_90 --passes=keep-tile-loops %s | FileCheck %s

; Fires: a product between barriers.
; CHECK-LABEL: @tiles(
; CHECK: br i1 %again, label %loop, label %exit, !llvm.loop [[ROLLED:![0-9]+]]
define void @tiles(i32 %a, i1 %again) #0 {
entry:
  br label %loop
loop:
  call void @llvm.amdgcn.s.barrier()
  %d = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a, i32 %a, i32 %a, i32 %a)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: without a barrier, the loads of later rounds can start early.
; CHECK-LABEL: @no_barrier(
; CHECK: br i1 %again, label %loop, label %exit{{$}}
define void @no_barrier(i32 %a, i1 %again) #0 {
entry:
  br label %loop
loop:
  %d = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a, i32 %a, i32 %a, i32 %a)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: the source has a pragma.
; CHECK-LABEL: @asked(
; CHECK-DAG: [[ROLLED]] = distinct !{[[ROLLED]], [[HINT:![0-9]+]]}
; CHECK-DAG: [[HINT]] = !{!"llvm.loop.unroll.disable"}
; CHECK-DAG: !{!"llvm.loop.unroll.count", i32 2}
define void @asked(i32 %a, i1 %again) #0 {
entry:
  br label %loop
loop:
  call void @llvm.amdgcn.s.barrier()
  %d = call { i32, i32 } @llvm.nvvm.mma.m8n8k16.row.col.s8(i32 %a, i32 %a, i32 %a, i32 %a)
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

attributes #0 = { "target-cpu"="gfx1030" "target-features"="+wavefrontsize32" "rosehip-cuda" }
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 2}
