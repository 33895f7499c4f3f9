; RUN: %kc cpu --cpu=generic-8 --check=1,debug --passes=hold-variables %s \
; RUN:   | FileCheck %s --implicit-check-not='call void @rosehip.hold'
; RUN: %kc cpu --cpu=generic-8 --debug --passes=hold-variables %s | FileCheck %s --check-prefix=PLAIN

; Must not: unchecked code keeps all of its variables anyway.
; PLAIN-NOT: rosehip.hold

; Fires: a struct is held. Must not: a scalar is to become a value.
; CHECK: call void @rosehip.hold(ptr addrspace(5) %pair)
define void @users() !dbg !3 {
  %pair = alloca { i32, i32 }, addrspace(5)
  %count = alloca i32, addrspace(5)
  ret void
}

; Must not: the function belongs to HIP's headers.
define void @in_header() !dbg !4 {
  %inner = alloca { i32, i32 }, addrspace(5)
  ret void
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "kernel.hip", directory: "")
!3 = distinct !DISubprogram(file: !2, unit: !1)
!4 = distinct !DISubprogram(file: !DIFile(filename: "include/hip/hip_runtime.h", directory: ""), unit: !1)
