; RUN: %kc cpu --cpu=generic-8 --check=1 --passes=name-functions %s \
; RUN:   | FileCheck %s --implicit-check-not=without_lines

; Fires: the symbol is known, though the debug information has only the short name.
; CHECK: line 7: _ZN2ns4stepEv
define void @_ZN2ns4stepEv() !dbg !3 {
  ret void
}

; Must not: no line can stand for a function that has no debug information.
define void @without_lines() {
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(name: "step", file: !2, line: 7, unit: !1, spFlags: DISPFlagDefinition)
