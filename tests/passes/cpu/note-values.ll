; RUN: %kc cpu --cpu=generic-8 --check=1,debug --passes=note-values %s \
; RUN:   | FileCheck %s --implicit-check-not=freeze --implicit-check-not='call void @rosehip.hold'
; RUN: %kc cpu --cpu=generic-8 --check=1,debug --passes=note-values,keep-variables %s \
; RUN:   | FileCheck %s --check-prefix=KEPT

; Fires: each value of a variable is noted, and all then go to one copy in memory.
; CHECK: freeze i32 %first, {{.*}}!rosehip.variable
; CHECK: freeze i32 %second, {{.*}}!rosehip.variable
; KEPT: [[COPY:%.+]] = alloca i32
; KEPT: call void @__rosehip_debug_variable(ptr addrspace(5) [[COPY]])
; KEPT: store i32 %first, ptr addrspace(5) [[COPY]]
; KEPT-NOT: __rosehip_debug_variable(ptr addrspace(5) %
; KEPT: store i32 %second, ptr addrspace(5) [[COPY]]
; Must not: a value that is lost, or that is only a part of the variable.
define void @counts(i32 %first, i32 %second, i16 %half, ptr %held) !dbg !3 {
    #dbg_value(i32 %first, !5, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !4)
    #dbg_declare(ptr %held, !DILocalVariable(name: "held", scope: !3), !DIExpression(), !4)
  call void @rosehip.hold(ptr %held), !dbg !4
    #dbg_value(i32 %second, !5, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !4)
    #dbg_value(i32 poison, !5, !DIExpression(DW_OP_constu, 1, DW_OP_swap, DW_OP_xderef), !4)
    #dbg_value(i16 %half, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !4)
  ret void
}

declare void @rosehip.hold(ptr)

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(name: "counts", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
!5 = !DILocalVariable(name: "count", scope: !3)
