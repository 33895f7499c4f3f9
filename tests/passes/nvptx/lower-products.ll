; The form is the step that multiplies halves in gfx12's 16x16x16, whose lanes have four words of each.
; RUN: %kc nvptx --arch=sm_90 --passes=lower-products %s \
; RUN:   | FileCheck %s --implicit-check-not='call {{.*}} @rosehip.'
; RUN: %kc nvptx --arch=sm_75 --passes=lower-products %s | FileCheck %s --check-prefix=TURING

@tile = internal addrspace(3) global [4096 x i32] undef, align 16

; Fires: a shuffle moves each word, once for both of its uses.
; CHECK-LABEL: @from_registers(
; CHECK-COUNT-4: @llvm.nvvm.shfl.sync
; CHECK-NOT: @llvm.nvvm.shfl.sync
; CHECK-COUNT-2: @llvm.nvvm.mma.m16n8k16.row.col.f32.f32
; CHECK-NOT: @llvm.nvvm.mma
; CHECK: ret
; TURING-LABEL: @from_registers(
; TURING-COUNT-4: @llvm.nvvm.mma.m16n8k8.row.col.f32.f32
; TURING: ret
define { <8 x float> } @from_registers(<8 x float> %c, i32 %w, i32 %x, i32 %y, i32 %z) {
  %d = call { <8 x float> } @rosehip.matrix.single(i64 u0x0808080110100002, <8 x float> %c, i32 %w, i32 %x, i32 %y, i32 %z, i32 %w, i32 %x, i32 %y, i32 %z)
  ret { <8 x float> } %d
}

; Fires: the addresses move in place of the words, and before the loop that advances them.
; CHECK-LABEL: @from_shared(
; CHECK: @llvm.nvvm.shfl.sync
; CHECK: loop:
; CHECK-NOT: @llvm.nvvm.shfl.sync
; CHECK-COUNT-4: load i32, ptr addrspace(3)
; CHECK-NOT: @llvm.nvvm.shfl.sync
; CHECK: ret
define { <8 x float> } @from_shared(<8 x float> %start, i32 %own) {
entry:
  br label %loop
loop:
  %turn = phi i32 [ 0, %entry ], [ %next, %loop ]
  %c = phi <8 x float> [ %start, %entry ], [ %sums, %loop ]
  %index = add i32 %own, %turn
  %address = getelementptr <4 x i32>, ptr addrspace(3) @tile, i32 %index
  %words = load <4 x i32>, ptr addrspace(3) %address
  %w = extractelement <4 x i32> %words, i32 0
  %x = extractelement <4 x i32> %words, i32 1
  %y = extractelement <4 x i32> %words, i32 2
  %z = extractelement <4 x i32> %words, i32 3
  %d = call { <8 x float> } @rosehip.matrix.single(i64 u0x0808080110100002, <8 x float> %c, i32 %w, i32 %x, i32 %y, i32 %z, i32 %w, i32 %x, i32 %y, i32 %z)
  %sums = extractvalue { <8 x float> } %d, 0
  %next = add i32 %turn, 1
  %again = icmp ult i32 %next, 8
  br i1 %again, label %loop, label %done
done:
  ret { <8 x float> } %d
}

; Must not: memory changes between the loads, so the words themselves move.
; CHECK-LABEL: @overwritten(
; CHECK: store
; CHECK: %y = load
; CHECK-NOT: load
; CHECK: @llvm.nvvm.shfl.sync
; CHECK-NOT: load
; CHECK: ret
define { <8 x float> } @overwritten(<8 x float> %c, i32 %own) {
  %address = getelementptr i32, ptr addrspace(3) @tile, i32 %own
  %x = load i32, ptr addrspace(3) %address
  store i32 0, ptr addrspace(3) @tile
  %y = load i32, ptr addrspace(3) %address
  %d = call { <8 x float> } @rosehip.matrix.single(i64 u0x0808080110100002, <8 x float> %c, i32 %x, i32 %x, i32 %y, i32 %y, i32 %x, i32 %x, i32 %y, i32 %y)
  ret { <8 x float> } %d
}

; Fires: two loads of global memory become one, unless their address is odd for that.
; CHECK-LABEL: @from_global(
; CHECK: odd:
; CHECK-COUNT-2: load i64, ptr addrspace(1)
; CHECK: aligned:
; CHECK: load <4 x i32>, ptr addrspace(1) {{.*}}, align 16
; CHECK-NOT: load
; CHECK: ret
define { <8 x float> } @from_global(<8 x float> %c, ptr addrspace(1) %first) {
  %second = getelementptr i8, ptr addrspace(1) %first, i64 8
  %low = load <2 x i32>, ptr addrspace(1) %first, align 8
  %high = load <2 x i32>, ptr addrspace(1) %second, align 8
  %w = extractelement <2 x i32> %low, i32 0
  %x = extractelement <2 x i32> %low, i32 1
  %y = extractelement <2 x i32> %high, i32 0
  %z = extractelement <2 x i32> %high, i32 1
  %d = call { <8 x float> } @rosehip.matrix.single(i64 u0x0808080110100002, <8 x float> %c, i32 %w, i32 %x, i32 %y, i32 %z, i32 %w, i32 %x, i32 %y, i32 %z)
  ret { <8 x float> } %d
}

declare { <8 x float> } @rosehip.matrix.single(i64, <8 x float>, i32, i32, i32, i32, i32, i32, i32, i32) convergent memory(inaccessiblemem: readwrite)
