; RUN: %kc cpu --passes=adopt-target --cpu=generic-8 %s | FileCheck %s --implicit-check-not=amdhsa
; RUN: %kc cpu --passes=isolate,plan-layout,adopt-target,plan-shapes --cpu=generic-8 --block=8,1,1 %s | FileCheck %s --check-prefix=PLAN
; RUN: not %kc cpu --passes=adopt-target --cpu=abacus %s 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: {{.*}}'abacus'

; Fires: the module gets this machine's triple, and a layout without the chip's 32-bit pointers.

; Must not: the plan still measures types as the chip does, where a shared pointer has 4 bytes.
; CHECK: target datalayout =
; CHECK-NOT: p3:32:32
; CHECK: target triple = "{{.*}}linux{{.*}}"
; PLAN: part +4 | %at =
; CHECK-LABEL: @keeps_the_chips_sizes(
; CHECK-NEXT: %x = call
; CHECK-NEXT: %at = getelementptr ptr addrspace(3), ptr addrspace(1) %p, i32 %x
define amdgpu_kernel void @keeps_the_chips_sizes(ptr addrspace(1) %p) {
  %x = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr ptr addrspace(3), ptr addrspace(1) %p, i32 %x
  ret void
}
