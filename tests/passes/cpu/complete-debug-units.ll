; RUN: run() { %kc cpu --cpu=generic-8 --passes=isolate,find-variables,complete-debug-units "$@" %s; }
; RUN: run --debug --kernel=with_lines | FileCheck %s --check-prefix=COMPLETE
; RUN: run --debug --kernel=plain | FileCheck %s --implicit-check-not=FullDebug
; RUN: run --kernel=with_lines | FileCheck %s --implicit-check-not=FullDebug

; Fires: for a debugger, a kernel that was built with -lineinfo moves to a unit that keeps variables.
; COMPLETE: [[UNIT:![0-9]+]] = distinct !DICompileUnit({{.*}} emissionKind: FullDebug
; COMPLETE: !DISubprogram(name: "with_lines", {{.*}} unit: [[UNIT]]
define amdgpu_kernel void @with_lines() "rosehip-line-info" !dbg !3 {
  ret void
}

; Must not: without a debugger, or for the line tables that all kernels have.
; CHECK: emissionKind: LineTablesOnly
define amdgpu_kernel void @plain() !dbg !4 {
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "kernel.cu", directory: "")
!3 = distinct !DISubprogram(name: "with_lines", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "plain", file: !2, unit: !1, spFlags: DISPFlagDefinition)
