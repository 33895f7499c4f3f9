; The last operand of PTX's shuffle is (32 - width) << 8, plus 31 unless it goes up.
; RUN: %kc nvptx --arch=sm_90 --passes=choose-shuffles %s \
; RUN:   | FileCheck %s -DSHUFFLE='call i32 @llvm.nvvm.shfl.sync' \
; RUN:       --implicit-check-not='call i32 @rosehip.permute'

; Fires: flipping bits of the lane's number is a butterfly.
; CHECK-LABEL: @butterfly(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].bfly.i32(i32 -1, i32 %value, i32 5, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @butterfly(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %source = xor i32 %lane, 5
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Fires: the lanes that would read past the end read themselves.
; CHECK-LABEL: @down(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].down.i32(i32 -1, i32 %value, i32 2, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @down(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %next = add i32 %lane, 2
  %inside = icmp ult i32 %next, 32
  %source = select i1 %inside, i32 %next, i32 %lane
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Fires: a minimum says the same for a step of one.
; CHECK-LABEL: @down_by_minimum(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].down.i32(i32 -1, i32 %value, i32 1, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @down_by_minimum(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %next = add i32 %lane, 1
  %source = call i32 @llvm.umin.i32(i32 %next, i32 31)
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Fires: each half of the warp shifts up on its own.
; CHECK-LABEL: @up_in_halves(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].up.i32(i32 -1, i32 %value, i32 3, i32 4096)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @up_in_halves(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %place = trunc i32 %lane to i4
  %inside = icmp uge i4 %place, 3
  %previous = sub i32 %lane, 3
  %source = select i1 %inside, i32 %previous, i32 %lane
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Fires: each eight lanes read the same one of their own.
; CHECK-LABEL: @broadcast_in_eights(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %value, i32 2, i32 6175)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @broadcast_in_eights(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %first = and i32 %lane, -8
  %third = or i32 %first, 2
  %source = freeze i32 %third
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Must not: the last lane wraps round, which no shift does.
; CHECK-LABEL: @rotates(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %value, i32 %source, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @rotates(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %next = add i32 %lane, 1
  %source = and i32 %next, 31
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Must not: the source depends on more than the lane's number.
; CHECK-LABEL: @unknown_mask(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %value, i32 %source, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @unknown_mask(i32 %value, i32 %mask) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %source = xor i32 %lane, %mask
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Must not: the pass cannot work this function out.
; CHECK-LABEL: @unknown_function(
; CHECK: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %value, i32 %source, i32 31)
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @unknown_function(i32 %value) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %source = call i32 @llvm.ctpop.i32(i32 %lane)
  %moved = call i32 @rosehip.permute(i32 -1, i32 %source, i32 %value)
  ret i32 %moved
}

; Fires: unless all lanes are known to take part, one that does not reads as 0.
; CHECK-LABEL: @some_lanes(
; CHECK-NEXT: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 %lanes, i32 %value, i32 %source,
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i32 %lanes, %source
; CHECK-NEXT: [[ACTIVE:%.*]] = trunc i32 [[SHIFTED]] to i1
; CHECK-NEXT: [[RESULT:%.*]] = select i1 [[ACTIVE]], i32 [[MOVED]], i32 0
; CHECK-NEXT: ret i32 [[RESULT]]
define i32 @some_lanes(i32 %lanes, i32 %source, i32 %value) {
  %moved = call i32 @rosehip.permute(i32 %lanes, i32 %source, i32 %value)
  ret i32 %moved
}

; Must not: a constant needs no shuffle, though an inactive lane still reads as 0.
; CHECK-LABEL: @moves_constant(
; CHECK-NOT: shfl
; CHECK: select i1 {{.*}}, i32 7, i32 0
define i32 @moves_constant(i32 %lanes, i32 %source) {
  %moved = call i32 @rosehip.permute(i32 %lanes, i32 %source, i32 7)
  ret i32 %moved
}

; Fires: a lane's twin in the other half of a paired wave is in its own thread.
; CHECK-LABEL: @paired_twin(
; CHECK-NOT: shfl
; CHECK: ret i32 %upper
define i32 @paired_twin(i32 %lower, i32 %upper) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %source = xor i32 %lane, 32
  %moved = call i32 @rosehip.paired_permute(i32 %source, i32 %lower, i32 %upper)
  ret i32 %moved
}

; Fires: no thread is asked for both its words, so each offers the one that is wanted.
; CHECK-LABEL: @paired_down(
; CHECK: [[OFFER:%.*]] = select i1 {{.*}}, i32 %upper, i32 %lower
; CHECK-NEXT: [[MOVED:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 [[OFFER]],
; CHECK-NEXT: ret i32 [[MOVED]]
define i32 @paired_down(i32 %lower, i32 %upper) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %source = add i32 %lane, 3
  %moved = call i32 @rosehip.paired_permute(i32 %source, i32 %lower, i32 %upper)
  ret i32 %moved
}

; Must not: either word may be wanted, so both travel.
; CHECK-LABEL: @paired_unknown(
; CHECK: [[LOWER:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %lower,
; CHECK-NEXT: [[UPPER:%.*]] = [[SHUFFLE]].idx.i32(i32 -1, i32 %upper,
; CHECK-NEXT: [[IS_UPPER:%.*]] = icmp ugt i32 %source, 31
; CHECK-NEXT: select i1 [[IS_UPPER]], i32 [[UPPER]], i32 [[LOWER]]
define i32 @paired_unknown(i32 %source, i32 %lower, i32 %upper) {
  %moved = call i32 @rosehip.paired_permute(i32 %source, i32 %lower, i32 %upper)
  ret i32 %moved
}

declare i32 @rosehip.permute(i32, i32, i32)
declare i32 @rosehip.paired_permute(i32, i32, i32)
