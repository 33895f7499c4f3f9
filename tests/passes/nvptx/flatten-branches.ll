; RUN: %kc nvptx --arch=sm_90 --passes=flatten-branches %s | FileCheck %s

; Fires: both sides of a branch are computed.
; CHECK-LABEL: @diamond(
; CHECK: %odd = mul i32 %x, 3
; CHECK-NEXT: %even = lshr i32 %x, 1
; CHECK-NEXT: [[OTHER:%.*]] = xor i1 %which, true
; CHECK-NEXT: [[CHOSEN:%.*]] = select i1 [[OTHER]], i32 %even, i32 %odd
; CHECK-NEXT: br label %join
; CHECK: phi i32 [ [[CHOSEN]], %entry ]{{$}}
define i32 @diamond(i1 %which, i32 %x) {
entry:
  br i1 %which, label %left, label %right
left:
  %odd = mul i32 %x, 3
  br label %join
right:
  %even = lshr i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %odd, %left ], [ %even, %right ]
  ret i32 %result
}

; Fires: cases may share a block or have none, and the join keeps its other edge.
; CHECK-LABEL: @cases(
; CHECK: %more = add i32 %x, 1
; CHECK-NEXT: [[IS_1:%.*]] = icmp eq i32 %key, 1
; CHECK-NEXT: [[FIRST:%.*]] = select i1 [[IS_1]], i32 %more, i32 %x
; CHECK-NEXT: [[IS_4:%.*]] = icmp eq i32 %key, 4
; CHECK-NEXT: [[SECOND:%.*]] = select i1 [[IS_4]], i32 %more, i32 [[FIRST]]
; CHECK-NEXT: br label %join
; CHECK: phi i32 [ [[SECOND]], %choose ], [ 0, %entry ]{{$}}
define i32 @cases(i1 %wanted, ptr %keys, i32 %x) {
entry:
  br i1 %wanted, label %choose, label %join
choose:
  %key = load i32, ptr %keys
  switch i32 %key, label %join [ i32 1, label %add
                                 i32 4, label %add ]
add:
  %more = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %x, %choose ], [ %more, %add ]
  ret i32 %result
}

; Must not: a load or a division may need its guard, and doubles are slow.
; CHECK-LABEL: @guards(
; CHECK-NOT: select
; CHECK-COUNT-3: br i1 %wanted
define void @guards(i1 %wanted, ptr %p, i32 %x, double %y) {
  br i1 %wanted, label %loads, label %second
loads:
  load i32, ptr %p
  br label %second
second:
  br i1 %wanted, label %divides, label %third
divides:
  udiv i32 1, %x
  br label %third
third:
  br i1 %wanted, label %doubles, label %exit
doubles:
  fadd double %y, %y
  br label %exit
exit:
  ret void
}

; Must not: this is more work than a branch.
; CHECK-LABEL: @long(
; CHECK: br i1 %wanted
define i32 @long(i1 %wanted, i32 %x) {
entry:
  br i1 %wanted, label %work, label %join
work:
  %a = mul i32 %x, %x
  %b = mul i32 %a, %a
  %c = mul i32 %b, %b
  %d = mul i32 %c, %c
  %e = mul i32 %d, %d
  %f = mul i32 %e, %e
  %g = mul i32 %f, %f
  %h = mul i32 %g, %g
  br label %join
join:
  %result = phi i32 [ %x, %entry ], [ %h, %work ]
  ret i32 %result
}
