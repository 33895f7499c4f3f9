; The finding shows in whether the passes for optimised code run, which put in the wave's size.
; RUN: %kc cpu --cpu=generic-8 --debug --passes=find-variables,simplifying %s \
; RUN:   | FileCheck %s --check-prefix=DEBUGGED
; RUN: sed 's/#dbg_declare/#dbg_value/' %s > values.ll
; RUN: %kc cpu --cpu=generic-8 --debug --passes=find-variables,simplifying values.ll \
; RUN:   | FileCheck %s --check-prefix=OPTIMIZED
; RUN: %kc cpu --cpu=generic-8 --passes=find-variables,simplifying %s \
; RUN:   | FileCheck %s --check-prefix=OPTIMIZED

; Fires: with --debug, code that declares a variable is compiled for the debugger.
; DEBUGGED: call i32 @llvm.amdgcn.wavefrontsize()

; Must not: without a declaration, or without --debug, the code is optimised.
; OPTIMIZED: store i32 32, ptr addrspace(1) %out
define amdgpu_kernel void @kernel(ptr addrspace(1) %out) !dbg !3 {
  %x = alloca i32, addrspace(5)
    #dbg_declare(ptr addrspace(5) %x, !DILocalVariable(name: "x", scope: !3), !DIExpression(), !4)
  %size = call i32 @llvm.amdgcn.wavefrontsize()
  store i32 %size, ptr addrspace(1) %out
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(name: "kernel", file: !2, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 2, scope: !3)
