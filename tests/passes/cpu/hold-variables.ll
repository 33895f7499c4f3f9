; RUN: %kc cpu --cpu=generic-8 --check=1,debug --passes=hold-variables %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @rosehip.hold'
; RUN: %kc cpu --cpu=generic-8 --debug --passes=hold-variables %s | FileCheck %s --check-prefix=PLAIN

; Must not: unchecked code keeps all of its variables anyway.
; PLAIN-NOT: rosehip.hold

; Fires: a struct is held, also one in the caller's memory.
; CHECK: [[PAIR:%.+]] = addrspacecast ptr addrspace(5) %pair to ptr
; CHECK-NEXT: call void @rosehip.hold(ptr [[PAIR]])
; CHECK: call void @rosehip.hold(ptr %passed)
; Must not: a scalar is to become a value.
define void @declares(ptr %passed) !dbg !3 {
  %pair = alloca { i32, i32 }, addrspace(5)
  %count = alloca i32, addrspace(5)
    #dbg_declare(ptr addrspace(5) %pair, !DILocalVariable(name: "pair", scope: !3), !DIExpression(), !4)
    #dbg_declare(ptr addrspace(5) %count, !DILocalVariable(name: "count", scope: !3), !DIExpression(), !4)
    #dbg_declare(ptr %passed, !DILocalVariable(name: "passed", scope: !3), !DIExpression(), !4)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(name: "declares", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
