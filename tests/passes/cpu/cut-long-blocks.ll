; RUN: (sed '/^; END/q' %s; for i in $(seq 200); do echo '  store i32 0, ptr addrspace(5) %at'; done; printf 'ret void\n}\n') > long.ll
; RUN: %kc cpu --family=aarch64 --cpu=armv8-a --passes=adopt-target,cut-long-blocks long.ll | FileCheck %s
; RUN: %kc cpu --family=x86_64 --cpu=x86-64-v3 --passes=adopt-target,cut-long-blocks long.ll | FileCheck %s --check-prefix=WHOLE

; Must not: the code generator for x86-64 has no trouble with long blocks.
; WHOLE-NOT: br label

; Fires: the block is cut after 128 instructions, and its variable stays in the first.
; CHECK-LABEL: @long(
; CHECK: alloca
; CHECK-COUNT-128: store
; CHECK-NEXT: br label
; CHECK-COUNT-72: store
; CHECK-NEXT: ret void
define void @long() {
  %at = alloca i32, addrspace(5)
; END
