; RUN: %kc cpu --cpu=generic-8 --passes=loop-tail-calls %s | FileCheck %s
; RUN: %kc nvptx --arch=sm_90 --passes=loop-tail-calls %s | FileCheck %s

; Fires: the call becomes a branch back to the load.
; CHECK-LABEL: @polls(
; CHECK: load volatile
; CHECK-NOT: call
; CHECK: ret void
define void @polls(ptr %flag) {
  %ready = load volatile i1, ptr %flag
  br i1 %ready, label %done, label %again
again:
  call void @polls(ptr %flag)
  br label %done
done:
  ret void
}

; Must not: work is left after the call.
; CHECK-LABEL: @unwinds(
; CHECK: call void @unwinds(
define void @unwinds(ptr %flag) {
  %ready = load volatile i1, ptr %flag
  br i1 %ready, label %done, label %again
again:
  call void @unwinds(ptr %flag)
  store volatile i1 false, ptr %flag
  br label %done
done:
  ret void
}
