; RUN: %kc cpu --cpu=generic-8 --debug --passes=keep-variables %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @__rosehip_debug_variable' \
; RUN:       --implicit-check-not=optimised_out
; RUN: %kc cpu --cpu=generic-8 --passes=keep-variables %s | FileCheck %s --check-prefix=OPTIMIZED

; Must not: without --debug no variable is kept.
; OPTIMIZED-NOT: __rosehip_debug_variable

; Fires: the storage behind a cast is marked with its variable.
; CHECK-LABEL: @declares(
; CHECK: call void @__rosehip_debug_variable(ptr addrspace(5) %count)
; CHECK-SAME: !rosehip.variable [[COUNT:![0-9]+]]
define void @declares() !dbg !10 {
  %count = alloca i32, addrspace(5)
  %flat = addrspacecast ptr addrspace(5) %count to ptr
    #dbg_declare(ptr %flat, !11, !DIExpression(), !DILocation(line: 1, scope: !10))
  ret void
}

; Fires: the alignment drops until the lanes' copies abut, and no further.
; CHECK-LABEL: @over_aligned(
; CHECK-NEXT: %array = alloca [6 x i32], align 8,
; CHECK: call void @__rosehip_debug_variable(ptr addrspace(5) %array)
define void @over_aligned() !dbg !20 {
  %array = alloca [6 x i32], align 32, addrspace(5)
    #dbg_declare(ptr addrspace(5) %array, !21, !DIExpression(), !DILocation(line: 2, scope: !20))
  ret void
}

; Must not: the variable is not in the function's own memory.
; CHECK-LABEL: @by_reference(
define void @by_reference(ptr %other) !dbg !30 {
    #dbg_declare(ptr %other, !31, !DIExpression(), !DILocation(line: 3, scope: !30))
  ret void
}

; Must not: the variable belongs to HIP's headers.
; CHECK-LABEL: @in_header(
define void @in_header() !dbg !40 {
  %inner = alloca i32, addrspace(5)
    #dbg_declare(ptr addrspace(5) %inner, !41, !DIExpression(), !DILocation(line: 4, scope: !40))
  ret void
}

; Fires: the lists of scalar variables are emptied, which loses those that nothing else names.
; CHECK: [[COUNT]] = !DILocalVariable(name: "count"
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, globals: !{!4})
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = !DIFile(filename: "include/hip/hip_runtime.h", directory: "")
!4 = !DIGlobalVariableExpression(var: !5, expr: !DIExpression())
!5 = distinct !DIGlobalVariable(name: "optimised_out", type: !DIBasicType(name: "int"))
!10 = distinct !DISubprogram(file: !2, unit: !1, retainedNodes: !{!11, !12})
!11 = !DILocalVariable(name: "count", scope: !10)
!12 = !DILocalVariable(name: "optimised_out", scope: !10)
!20 = distinct !DISubprogram(file: !2, unit: !1)
!21 = !DILocalVariable(name: "array", scope: !20)
!30 = distinct !DISubprogram(file: !2, unit: !1)
!31 = !DILocalVariable(name: "other", scope: !30)
!40 = distinct !DISubprogram(file: !3, unit: !1)
!41 = !DILocalVariable(name: "inner", scope: !40)
