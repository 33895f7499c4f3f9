; RUN: %kc nvptx --arch=sm_90 --passes=strip-debug-info %s \
; RUN:   | FileCheck %s --implicit-check-not=dbg --implicit-check-not='!DI'

; Must not: the compiler's own metadata is no debug information.
; CHECK: @counter = {{.*}} !rosehip.offset
@counter = addrspace(1) global i32 0, !rosehip.offset !{i64 8}

; Fires: lines and variables go, and the code stays.
; CHECK-LABEL: @kernel(i32 %x) {
; CHECK-NEXT: store i32 %x, ptr addrspace(1) @counter
define amdgpu_kernel void @kernel(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !DILocalVariable(name: "x", scope: !3), !DIExpression(), !4)
  store i32 %x, ptr addrspace(1) @counter, !dbg !4
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
