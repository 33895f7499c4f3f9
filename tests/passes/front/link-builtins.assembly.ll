; RUN: %kc cpu --cpu=generic-8 --passes=link-builtins %s \
; RUN:   | FileCheck %s --implicit-check-not=' asm '

; Fires: instructions run in order on the operands, whatever their encoding or comments.
; CHECK-LABEL: @two_instructions(
; CHECK-NEXT: [[SUM:%.*]] = call i32 @__asm_v_add_u32.lib(i32 %a, i32 %b)
; CHECK-NEXT: [[FIELD:%.*]] = call i32 @__asm_v_bfe_u32.lib(i32 [[SUM]], i32 16, i32 %b)
; CHECK-NEXT: ret i32 [[FIELD]]
define i32 @two_instructions(i32 %a, i32 %b) {
  %field = call i32 asm "v_add_u32_e32 $0, $1, $2 ; sum\0A v_bfe_u32 $0, $0, 0x10, ${2}",
      "=v,v,v"(i32 %a, i32 %b)
  ret i32 %field
}

; Fires: an input that is tied to an output is that output.
; CHECK-LABEL: @tied(
; CHECK-NEXT: [[ONCE:%.*]] = call i32 @__asm_v_add_u32.lib(i32 %a, i32 1)
; CHECK-NEXT: call i32 @__asm_v_add_u32.lib(i32 [[ONCE]], i32 2)
define i32 @tied(i32 %a) {
  %sum = call i32 asm "v_add_u32 $0, $0, 1\0Av_add_u32 $0, $1, 2", "=v,0"(i32 %a)
  ret i32 %sum
}

; Fires: a carry goes through vcc to the next instruction, and each output has its place.
; CHECK-LABEL: @carries(
; CHECK-NEXT: [[LOW:%.*]] = call i32 @__asm_v_add_co_u32.lib(i32 %a, i32 %b)
; CHECK-NEXT: [[CARRY:%.*]] = call i64 @__asm_v_add_co_u32_carry.lib(i32 %a, i32 %b)
; CHECK-NEXT: [[HIGH:%.*]] = call i32 @__asm_v_addc_co_u32.lib(i32 0, i32 0, i64 [[CARRY]])
; CHECK: [[PART:%.*]] = insertvalue {{.*}} poison, i32 [[LOW]], 0
; CHECK-NEXT: insertvalue {{.*}} [[PART]], i32 [[HIGH]], 1
define { i32, i32 } @carries(i32 %a, i32 %b) {
  %sum = call { i32, i32 } asm "v_add_co_u32 $0, vcc, $2, $3\0Av_addc_co_u32 $1, null, 0, 0, vcc",
      "=v,=v,v,v"(i32 %a, i32 %b)
  ret { i32, i32 } %sum
}

; Fires: SDWA takes a part of each source, with its sign only if it says sext.
; CHECK-LABEL: @takes_parts(
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i32 %a, 8
; CHECK-NEXT: [[BYTE:%.*]] = trunc i32 [[SHIFTED]] to i8
; CHECK-NEXT: [[A:%.*]] = sext i8 [[BYTE]] to i32
; CHECK-NEXT: [[SHIFTED:%.*]] = lshr i32 %b, 16
; CHECK-NEXT: [[WORD:%.*]] = trunc i32 [[SHIFTED]] to i16
; CHECK-NEXT: [[B:%.*]] = zext i16 [[WORD]] to i32
; CHECK-NEXT: call i32 @__asm_v_add_u32.lib(i32 [[A]], i32 [[B]])
define i32 @takes_parts(i32 %a, i32 %b) {
  %sum = call i32 asm "v_add_u32_sdwa $0, sext($1), $2 src0_sel:BYTE_1 src1_sel:WORD_1",
      "=v,v,v"(i32 %a, i32 %b)
  ret i32 %sum
}

; Fires: accesses are volatile and of the width that they name, and a wait is dropped.
; CHECK-LABEL: @accesses(
; CHECK-NEXT: [[BYTE:%.*]] = load volatile i8, ptr %from, align 1
; CHECK-NEXT: [[WORD:%.*]] = sext i8 [[BYTE]] to i32
; CHECK-NEXT: [[SHORT:%.*]] = trunc i32 [[WORD]] to i16
; CHECK-NEXT: store volatile i16 [[SHORT]], ptr %to, align 2
; CHECK-NEXT: ret void
define void @accesses(ptr %from, ptr %to) {
  %word = call i32 asm "global_load_sbyte $0, $1, off glc\0As_waitcnt vmcnt(0)", "=v,v"(ptr %from)
  call void asm sideeffect "flat_store_short $0, $1", "v,v"(ptr %to, i32 %word)
  ret void
}

; Fires: a statement that clobbers memory keeps the compiler from moving accesses over it.
; CHECK-LABEL: @clobbers_memory(
; CHECK-NEXT: fence syncscope("singlethread") seq_cst
define void @clobbers_memory() {
  call void asm sideeffect "", "~{memory}"()
  ret void
}

; Must not: without that clobber, an empty statement leaves nothing but its value.
; CHECK-LABEL: @hides_value(
; CHECK-NEXT: ret float %x
define float @hides_value(float %x) {
  %same = call float asm sideeffect "", "=v,0,~{vcc}"(float %x)
  ret float %same
}
