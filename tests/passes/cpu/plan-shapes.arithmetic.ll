; RUN: %kc cpu --passes=plan-shapes --cpu=generic-8 --block=64,1,1 %s | FileCheck %s

; "part +4" is proved to step by 4 from lane to lane, "lane ~4" is only likely to, and uneven
; offsets are listed. The thread index of a part's first lane is a multiple of 8.

; Fires: arguments and what is computed from them are the same for the whole block.
; CHECK-LABEL: function uniform:
define amdgpu_kernel void @uniform(i32 %n, float %f) {
  ; CHECK: block | %square =
  %square = mul i32 %n, %n
  ; CHECK: block | %root =
  %root = call float @llvm.sqrt.f32(float %f)
  ; CHECK: block | %test =
  %test = icmp eq i32 %n, 3
  ret void
}

; Must not: each lane may pass something else to a function.
; CHECK-LABEL: function parameter:
define void @parameter(i32 %n) {
  ; CHECK: lane | %next =
  %next = add i32 %n, 1
  ret void
}

; Fires: sums add the offsets, and a complement negates them.
; CHECK-LABEL: function sums:
define amdgpu_kernel void @sums(i32 %n) {
  ; CHECK: part +1 | %x =
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part +1 | %moved =
  %moved = add i32 %x, %n
  ; CHECK: part +2 | %twice =
  %twice = add i32 %moved, %x
  ; CHECK: part -1 | %back =
  %back = sub i32 %n, %x
  ; CHECK: part | %cancelled =
  %cancelled = sub i32 %moved, %x
  ; CHECK: part +1 | %joined =
  %joined = or disjoint i32 %moved, %n
  ; CHECK: part -1 | %complement =
  %complement = xor i32 %moved, -1
  ret void
}

; Fires: a constant factor on either side scales the offsets, in wrapping arithmetic.
; CHECK-LABEL: function products:
define amdgpu_kernel void @products() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part +3 | %right =
  %right = mul i32 %x, 3
  ; CHECK: part -5 | %left =
  %left = mul i32 -5, %x
  ; CHECK: part +4 | %shifted =
  %shifted = shl i32 %x, 2
  ; CHECK: part 0 -2147483648 0 -2147483648 0 -2147483648 0 -2147483648 | %wrapped =
  %wrapped = shl i32 %x, 31
  ret void
}

; Must not: the offsets of these products are not constants.
; CHECK-LABEL: function unknown_products:
define amdgpu_kernel void @unknown_products(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane | %by_argument =
  %by_argument = mul i32 %x, %n
  ; CHECK: lane | %square =
  %square = mul i32 %x, %x
  ; CHECK: lane | %by_count =
  %by_count = shl i32 %x, %n
  ; CHECK: lane | %as_count =
  %as_count = shl i32 1, %x
  ; CHECK: lane | %too_far =
  %too_far = shl i32 %x, 32
  %even = shl i32 %n, 1
  ; CHECK: lane | %by_even =
  %by_even = mul i32 %x, %even
  ret void
}

; Fires: logic is exact where the bits in which the lanes differ are known.
; CHECK-LABEL: function logic:
define amdgpu_kernel void @logic(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part 0 1 2 3 0 1 2 3 | %low =
  %low = and i32 %x, 3
  ; CHECK: part | %high =
  %high = and i32 %x, -8
  ; CHECK: part +1 | %row =
  %row = and i32 %x, 31
  ; CHECK: part 0 0 2 2 4 4 6 6 | %odd =
  %odd = or i32 %x, 1
  ; CHECK: part 0 -1 2 1 4 3 6 5 | %partner =
  %partner = xor i32 %x, 1
  %next = add i32 %x, 1
  ; CHECK: part 0 1 2 3 4 5 6 -1 | %rotated =
  %rotated = and i32 %next, 7
  ret void
}

; Must not: an unknown low bit, or a carry into an unknown bit, could change the offsets.
; CHECK-LABEL: function unknown_logic:
define amdgpu_kernel void @unknown_logic(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~1 | %masked =
  %masked = and i32 %x, %n
  ; CHECK: lane ~1 | %merged =
  %merged = or i32 %n, %x
  %moved = add i32 %x, %n
  ; CHECK: lane | %low =
  %low = and i32 %moved, 3
  %next = add i32 %x, 1
  ; CHECK: lane ~1 | %carried =
  %carried = and i32 %next, 15
  ; CHECK: lane | %flipped =
  %flipped = xor i32 %next, 1
  ret void
}

; Fires: products, shifts, masks and remainders each leave low bits known, so that adding them keeps
; a part aligned.
; CHECK-LABEL: function known_bits:
define amdgpu_kernel void @known_bits(i32 %n, i32 %count) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %n, 24
  %shifted = shl i32 %product, %count
  %masked = and i32 %n, -8
  %sixteens = shl i32 %n, 4
  %halved = lshr i32 %sixteens, 1
  %rest = urem i32 %product, 40
  %a = add i32 %x, %shifted
  %b = add i32 %a, %masked
  %c = add i32 %b, %halved
  %d = add i32 %c, %rest
  ; CHECK: part | %aligned =
  %aligned = lshr i32 %d, 3
  ret void
}

; Must not: each of these is only known to be a multiple of 4, or not even that.
; CHECK-LABEL: function too_few_known_bits:
define amdgpu_kernel void @too_few_known_bits(i32 %n, i32 %count) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %product = mul i32 %n, 12
  %a = add i32 %x, %product
  ; CHECK: lane | %after_product =
  %after_product = lshr i32 %a, 3
  %eights = shl i32 %n, 3
  %halved = lshr i32 %eights, 1
  %b = add i32 %x, %halved
  ; CHECK: lane | %after_halving =
  %after_halving = lshr i32 %b, 3
  %lowered = lshr i32 %eights, %count
  %c = add i32 %x, %lowered
  ; CHECK: lane | %after_shift =
  %after_shift = lshr i32 %c, 3
  %rest = urem i32 %eights, 12
  %d = add i32 %x, %rest
  ; CHECK: lane | %after_remainder =
  %after_remainder = lshr i32 %d, 3
  %quotient = udiv i32 %eights, 8
  %e = add i32 %x, %quotient
  ; CHECK: lane | %after_quotient =
  %after_quotient = lshr i32 %e, 3
  ret void
}

; Fires: an aligned part can be shifted right.
; CHECK-LABEL: function right_shifts:
define amdgpu_kernel void @right_shifts() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part 0 0 1 1 2 2 3 3 | %pair =
  %pair = lshr i32 %x, 1
  ; CHECK: part 0 0 0 0 1 1 1 1 | %quad =
  %quad = ashr i32 %x, 2
  ; CHECK: part | %wave =
  %wave = lshr i32 %x, 5
  ret void
}

; Must not: a part that starts anywhere may straddle the step.
; CHECK-LABEL: function unaligned_shifts:
define amdgpu_kernel void @unaligned_shifts(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = add i32 %x, %n
  ; CHECK: lane | %pair =
  %pair = lshr i32 %moved, 1
  ; CHECK: lane ~0 | %wave =
  %wave = ashr i32 %moved, 5
  ret void
}

; Fires: no multiple of these divisors falls between the lanes of a part.
; CHECK-LABEL: function quotients:
define amdgpu_kernel void @quotients(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part | %row =
  %row = udiv i32 %x, 24
  ; CHECK: part +1 | %column =
  %column = urem i32 %x, 24
  %width = shl i32 %n, 3
  ; CHECK: part | %any_row =
  %any_row = udiv i32 %x, %width
  ret void
}

; Must not: a multiple of these may, and signed division has no rule.
; CHECK-LABEL: function uneven_quotients:
define amdgpu_kernel void @uneven_quotients(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~0 | %row =
  %row = udiv i32 %x, 20
  ; CHECK: lane ~1 | %column =
  %column = urem i32 %x, 20
  ; CHECK: lane ~0 | %any_row =
  %any_row = udiv i32 %x, %n
  ; CHECK: lane | %inverse =
  %inverse = udiv i32 64, %x
  ; CHECK: lane ~0 | %signed =
  %signed = sdiv i32 %x, 24
  ret void
}

; Fires: these bounds lie between parts, so a part's lanes agree.
; CHECK-LABEL: function comparisons:
define amdgpu_kernel void @comparisons(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part | %below =
  %below = icmp ult i32 %x, 16
  ; CHECK: part | %from =
  %from = icmp sge i32 %x, 16
  ; CHECK: part | %above =
  %above = icmp ugt i32 %x, 15
  ; CHECK: part | %up_to =
  %up_to = icmp sle i32 %x, 15
  ; CHECK: part | %swapped =
  %swapped = icmp ugt i32 16, %x
  %bound = shl i32 %n, 3
  ; CHECK: part | %within =
  %within = icmp slt i32 %x, %bound
  ret void
}

; Must not: these may fall inside a part.
; CHECK-LABEL: function uneven_comparisons:
define amdgpu_kernel void @uneven_comparisons(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane | %below =
  %below = icmp ult i32 %x, 15
  ; CHECK: lane | %up_to =
  %up_to = icmp ule i32 %x, 16
  ; CHECK: lane | %swapped =
  %swapped = icmp ult i32 16, %x
  ; CHECK: lane | %unknown =
  %unknown = icmp ult i32 %x, %n
  ; CHECK: lane | %equal =
  %equal = icmp eq i32 %x, 15
  ; CHECK: lane | %unequal =
  %unequal = icmp ne i32 %x, 15
  %next = add i32 %x, 1
  ; CHECK: lane | %unaligned =
  %unaligned = icmp ult i32 %next, 16
  %twice = shl i32 %x, 1
  ; CHECK: lane | %both_vary =
  %both_vary = icmp ult i32 %x, %twice
  ret void
}

; Fires: an aligned part cannot wrap when it is extended, and any part can be cut short.
; CHECK-LABEL: function casts:
define amdgpu_kernel void @casts(i32 %n, ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part +1 | %unsigned =
  %unsigned = zext i32 %x to i64
  ; CHECK: part +1 | %signed =
  %signed = sext i32 %x to i64
  %moved = add i32 %x, %n
  ; CHECK: part +1 | %byte =
  %byte = trunc i32 %moved to i8
  ; CHECK: part +1 | %frozen =
  %frozen = freeze i32 %moved
  ; CHECK: part +1 | %pointer =
  %pointer = inttoptr i64 %unsigned to ptr addrspace(1)
  ; CHECK: part +1 | %flat =
  %flat = addrspacecast ptr addrspace(1) %pointer to ptr
  ; CHECK: part +1 | %number =
  %number = ptrtoint ptr %flat to i64
  ret void
}

; Must not: a part that may wrap loses its offsets, and so do types in which none are followed.
; CHECK-LABEL: function lossy_casts:
define amdgpu_kernel void @lossy_casts(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = add i32 %x, %n
  ; CHECK: lane ~1 | %unsigned =
  %unsigned = zext i32 %moved to i64
  ; CHECK: lane ~1 | %signed =
  %signed = sext i32 %moved to i64
  %three_bits = trunc i32 %x to i3
  ; CHECK: lane | %across_the_sign =
  %across_the_sign = sext i3 %three_bits to i32
  ; CHECK: lane ~1 | %bit =
  %bit = trunc i32 %x to i1
  ; CHECK: lane ~1 | %huge =
  %huge = zext i32 %x to i128
  ; CHECK: lane | %real =
  %real = sitofp i32 %x to float
  ret void
}

; Fires: an address steps by the element's size, and an index into a small space cannot wrap.
; CHECK-LABEL: function addresses:
define amdgpu_kernel void @addresses(i32 %n, i64 %long, ptr addrspace(1) %global, ptr addrspace(3) %shared, ptr addrspace(5) %private) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part +4 | %element =
  %element = getelementptr float, ptr addrspace(1) %global, i32 %x
  ; CHECK: part +22 | %diagonal =
  %diagonal = getelementptr [10 x i16], ptr addrspace(1) %global, i32 %x, i32 %x
  %wide = zext i32 %x to i64
  %far = add i64 %wide, %long
  ; CHECK: part +8 | %by_long =
  %by_long = getelementptr double, ptr addrspace(1) %global, i64 %far
  %moved = add i32 %x, %n
  ; CHECK: part +4 | %in_shared =
  %in_shared = getelementptr float, ptr addrspace(3) %shared, i32 %moved
  ; CHECK: part +4 | %in_private =
  %in_private = getelementptr float, ptr addrspace(5) %private, i32 %moved
  ret void
}

; Must not: a 32-bit index into global memory may wrap, and a byte may anywhere.
; CHECK-LABEL: function wrapping_addresses:
define amdgpu_kernel void @wrapping_addresses(i32 %n, ptr addrspace(1) %global, ptr addrspace(3) %shared) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = add i32 %x, %n
  ; CHECK: lane ~4 | %in_global =
  %in_global = getelementptr float, ptr addrspace(1) %global, i32 %moved
  %byte = trunc i32 %moved to i8
  ; CHECK: lane ~4 | %in_shared =
  %in_shared = getelementptr float, ptr addrspace(3) %shared, i8 %byte
  ret void
}

; Fires: a choice that a whole part makes between equal offsets keeps them.
; CHECK-LABEL: function selects:
define amdgpu_kernel void @selects(i32 %n, i1 %flag) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %moved = add i32 %x, %n
  ; CHECK: part +1 | %either =
  %either = select i1 %flag, i32 %x, i32 %moved
  %early = icmp ult i32 %x, 16
  ; CHECK: part | %by_part =
  %by_part = select i1 %early, i32 %n, i32 7
  ret void
}

; Must not: the offsets differ, the lanes choose for themselves, or only one arm is aligned.
; CHECK-LABEL: function uneven_selects:
define amdgpu_kernel void @uneven_selects(i32 %n, i1 %flag) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %twice = shl i32 %x, 1
  ; CHECK: lane | %either =
  %either = select i1 %flag, i32 %x, i32 %twice
  %early = icmp ult i32 %x, %n
  ; CHECK: lane ~0 | %by_lane =
  %by_lane = select i1 %early, i32 %n, i32 7
  %next = add i32 %x, 1
  ; CHECK: part +1 | %near =
  %near = select i1 %flag, i32 %x, i32 %next
  ; CHECK: lane | %unaligned =
  %unaligned = lshr i32 %near, 3
  ret void
}

; Fires: any pure operation gives equal results for equal operands.
; CHECK-LABEL: function equal_operands:
define amdgpu_kernel void @equal_operands(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %part = lshr i32 %x, 3
  ; CHECK: part | %real =
  %real = sitofp i32 %part to float
  ; CHECK: part | %bits =
  %bits = call i32 @llvm.ctpop.i32(i32 %part)
  ; CHECK: block | %pair =
  %pair = insertvalue {i32, i32} poison, i32 %n, 0
  ret void
}

; Must not: a composite is either one scalar or vectors.
; CHECK-LABEL: function composite_for_each_part:
define amdgpu_kernel void @composite_for_each_part() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %part = lshr i32 %x, 3
  ; CHECK: lane | %pair =
  %pair = insertvalue {i32, i32} poison, i32 %part, 0
  ret void
}

; Must not: the lanes hold 1 to 8 in four bits, and so differ in the sign.
; CHECK-LABEL: function across_the_sign:
define amdgpu_kernel void @across_the_sign() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %low = and i32 %x, 7
  %next = add i32 %low, 1
  ; CHECK: part +1 | %nibble =
  %nibble = trunc i32 %next to i4
  ; CHECK: lane ~1 | %extended =
  %extended = sext i4 %nibble to i32
  ; CHECK: lane | %negative =
  %negative = icmp slt i4 %nibble, 0
  ret void
}

; Must not: the low zeros of an `or`'s operand clear nothing.
; CHECK-LABEL: function or_clears_nothing:
define amdgpu_kernel void @or_clears_nothing() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: part +1 | %marked =
  %marked = or i32 %x, 32
  %next = add i32 %marked, 1
  ; CHECK: lane ~1 | %carried =
  %carried = and i32 %next, 15
  ret void
}
