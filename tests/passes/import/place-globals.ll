; RUN: %kc import --passes=place-globals %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Must not: the program's variables have their spaces already.
; CHECK: @name = addrspace(1) global ptr addrspacecast (ptr addrspace(4) @text to ptr)
@name = addrspace(1) global ptr @text

; Fires.
; CHECK: @text = private unnamed_addr addrspace(4) constant [2 x i8] c"a\00", align 2
; CHECK: @guard = internal addrspace(1) global i32 7
@text = private unnamed_addr constant [2 x i8] c"a\00", align 2
@guard = internal global i32 7
