; RUN: %kc import --passes=adopt-layout %s | FileCheck %s

target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

; Fires: shared and private pointers get 32 bits, and locals a space of their own.
; Must not: a 128-bit integer keeps CUDA's alignment.
; CHECK: target datalayout = "{{.*}}-p3:32:32-{{.*}}-p5:32:32-{{.*}}-A5-{{.*}}-i128:128"
