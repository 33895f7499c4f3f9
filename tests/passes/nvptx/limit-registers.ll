; RUN: %kc nvptx --arch=sm_90 --passes=limit-registers %s | FileCheck %s

declare float @__nvptx_sampler_2_1()
declare void @helper()

; Fires: a small kernel gets the least. Its two vectors are never live together.
; CHECK: @small(ptr %p) [[LEAST:#[0-9]+]]
define ptx_kernel void @small(ptr %p) {
  %first = load <16 x float>, ptr %p
  store <16 x float> %first, ptr %p
  %second = load <16 x float>, ptr %p
  call void asm sideeffect "// careful body", ""()
  call float @__nvptx_sampler_2_1()
  store <16 x float> %second, ptr %p
  ret void
}

; Fires: %kept is used at the top of the loop, and so is live beside %next at its end.
; CHECK: @loops(ptr %p, i1 %again) [[MORE:#[0-9]+]]
define ptx_kernel void @loops(ptr %p, i1 %again) {
entry:
  %kept = load <16 x float>, ptr %p
  br label %loop
loop:
  %last = phi <8 x double> [ zeroinitializer, %entry ], [ %next, %end ]
  store <8 x double> %last, ptr %p
  store <16 x float> %kept, ptr %p
  br label %end
end:
  call void asm sideeffect "// careful body", ""()
  call float @__nvptx_sampler_2_1()
  %next = load <8 x double>, ptr %p
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

; Must not: this one needs more than the sampler does.
; CHECK: @large(ptr %p) {
define ptx_kernel void @large(ptr %p) {
  %all = load <64 x float>, ptr %p
  call void asm sideeffect "// careful body", ""()
  call float @__nvptx_sampler_2_1()
  store <64 x float> %all, ptr %p
  ret void
}

; Must not: another function may need more.
; CHECK: @calls() {
define ptx_kernel void @calls() {
  call void asm sideeffect "// careful body", ""()
  call float @__nvptx_sampler_2_1()
  call void @helper()
  ret void
}

; Must not: the usual path would spill around its call.
; CHECK: @usual(i1 %served) {
define ptx_kernel void @usual(i1 %served) {
  br i1 %served, label %read, label %careful
careful:
  call void asm sideeffect "// careful body", ""()
  br label %read
read:
  call float @__nvptx_sampler_2_1()
  ret void
}

; Must not: there is no sampler, or no kernel.
; CHECK: @plain() {
define ptx_kernel void @plain() {
  ret void
}
; CHECK: @function() {
define void @function() {
  call void asm sideeffect "// careful body", ""()
  call float @__nvptx_sampler_2_1()
  ret void
}

; CHECK: [[LEAST]] = { "nvvm.maxnreg"="32" }
; CHECK: [[MORE]] = { "nvvm.maxnreg"="48" }
