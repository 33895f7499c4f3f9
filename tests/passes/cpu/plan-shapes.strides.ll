; RUN: %kc cpu --passes=plan-shapes --cpu=generic-8 --block=64,1,1 %s | FileCheck %s

; "lane ~4" is likely to step by 4 from lane to lane; a bare "lane" has no guess.

; Fires: a guess goes through sums, constant factors, casts and addresses.
; CHECK-LABEL: function linear:
define amdgpu_kernel void @linear(i32 %n, ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~1 | %column =
  %column = urem i32 %x, %n
  ; CHECK: lane ~2 | %sum =
  %sum = add i32 %column, %x
  ; CHECK: lane ~1 | %merged =
  %merged = or i32 %column, %n
  ; CHECK: lane ~-1 | %back =
  %back = sub i32 %n, %column
  ; CHECK: lane ~3 | %triple =
  %triple = mul i32 %column, 3
  ; CHECK: lane ~4 | %shifted =
  %shifted = shl i32 %column, 2
  ; CHECK: lane ~1 | %wide =
  %wide = sext i32 %column to i64
  ; CHECK: lane ~16 | %address =
  %address = getelementptr [3 x i32], ptr addrspace(1) %p, i64 %wide, i32 %x
  ret void
}

; Must not: the factor is unknown, or the step overflows.
; CHECK-LABEL: function not_linear:
define amdgpu_kernel void @not_linear(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %column = urem i32 %x, %n
  ; CHECK: lane | %product =
  %product = mul i32 %column, %n
  ; CHECK: lane | %shifted =
  %shifted = shl i32 %column, %n
  ; CHECK: lane | %sum =
  %sum = add i32 %product, %x
  %wide = sext i32 %column to i64
  ; CHECK: lane ~4611686018427387904 | %large =
  %large = mul i64 %wide, 4611686018427387904
  ; CHECK: lane | %too_large =
  %too_large = mul i64 %large, 4
  ; CHECK: lane | %too_much =
  %too_much = add i64 %large, %large
  ret void
}

; Fires: a row's number mostly stays the same, and so does whatever follows from it.
; CHECK-LABEL: function rows:
define amdgpu_kernel void @rows(i32 %n, ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %x, %n
  ; CHECK: lane ~0 | %row =
  %row = sdiv i32 %i, %n
  ; CHECK: lane ~0 | %of_fifteen =
  %of_fifteen = udiv i32 %i, 15
  ; CHECK: lane ~0 | %of_sixteen =
  %of_sixteen = lshr i32 %i, 4
  ; CHECK: lane ~0 | %rounded =
  %rounded = and i32 %i, -16
  %sixteenth = shl i32 %i, 4
  ; CHECK: lane ~0 | %long_steps =
  %long_steps = udiv i32 %sixteenth, %n
  ; CHECK: lane ~0 | %start =
  %start = mul i32 %row, %n
  ; CHECK: lane ~0 | %plane =
  %plane = udiv i32 %row, 3
  ; CHECK: lane ~0 | %address =
  %address = getelementptr i32, ptr addrspace(1) %p, i32 %row
  ; CHECK: lane ~0 | %loaded =
  %loaded = load i32, ptr addrspace(1) %address
  ret void
}

; Must not: rows this short, or steps this long, mostly change within a part.
; CHECK-LABEL: function short_rows:
define amdgpu_kernel void @short_rows(i32 %n, ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %x, %n
  ; CHECK: lane | %of_fourteen =
  %of_fourteen = udiv i32 %i, 14
  ; CHECK: lane | %of_eight =
  %of_eight = lshr i32 %i, 3
  ; CHECK: lane | %rounded =
  %rounded = and i32 %i, -8
  %seventeenth = mul i32 %i, 17
  ; CHECK: lane | %long_steps =
  %long_steps = udiv i32 %seventeenth, %n
  %twice = shl i32 %i, 1
  ; CHECK: lane | %double_steps =
  %double_steps = udiv i32 %twice, 100
  %address = getelementptr i32, ptr addrspace(1) %p, i32 %i
  ; CHECK: lane | %loaded =
  %loaded = load i32, ptr addrspace(1) %address
  ret void
}

; Fires: a place in a long row mostly steps as the index does.
; CHECK-LABEL: function columns:
define amdgpu_kernel void @columns(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %x, %n
  ; CHECK: lane ~1 | %signed =
  %signed = srem i32 %i, 15
  ; CHECK: lane ~1 | %masked =
  %masked = and i32 %i, 255
  ; CHECK: lane ~1 | %swizzled =
  %swizzled = xor i32 %i, 32
  ret void
}

; Must not: a short row starts again within most parts, and a divisor that varies tells nothing.
; CHECK-LABEL: function short_columns:
define amdgpu_kernel void @short_columns(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %i = add i32 %x, %n
  ; CHECK: lane | %signed =
  %signed = srem i32 %i, 14
  ; CHECK: lane | %masked =
  %masked = and i32 %i, 7
  ; CHECK: lane | %swizzled =
  %swizzled = xor i32 %i, 2
  ; CHECK: lane | %by_index =
  %by_index = urem i32 %n, %i
  ret void
}

; Fires: a clamped index is mostly the index.
; CHECK-LABEL: function clamps:
define amdgpu_kernel void @clamps(i32 %n) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  ; CHECK: lane ~1 | %below =
  %below = call i32 @llvm.smin.i32(i32 %x, i32 %n)
  ; CHECK: lane ~1 | %above =
  %above = call i32 @llvm.umax.i32(i32 %n, i32 %x)
  ; CHECK: lane ~1 | %mirrored =
  %mirrored = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ; CHECK: lane ~1 | %before =
  %before = call i32 @llvm.usub.sat.i32(i32 %x, i32 1)
  %inside = icmp slt i32 %x, %n
  ; CHECK: lane ~1 | %chosen =
  %chosen = select i1 %inside, i32 %x, i32 0
  ret void
}

; Must not: neither of two steps is the likelier, and other intrinsics are no clamps.
; CHECK-LABEL: function not_clamps:
define amdgpu_kernel void @not_clamps() {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %twice = shl i32 %x, 1
  ; CHECK: lane | %least =
  %least = call i32 @llvm.smin.i32(i32 %x, i32 %twice)
  ; CHECK: lane | %bits =
  %bits = call i32 @llvm.ctpop.i32(i32 %x)
  ret void
}
