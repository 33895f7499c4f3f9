; RUN: split-file %s parts
; RUN: for part in parts/{segment,banked,constant,dynamic,large,aligned,integers}.ll; do \
; RUN:   %kc nvptx --arch=sm_90 --passes=place-variables $part \
; RUN:     | FileCheck $part --implicit-check-not='addrspace(4)'; \
; RUN: done
; RUN: for part in parts/{passes,loads}.ll; do \
; RUN:   not %kc nvptx --arch=sm_90 --passes=place-variables $part 2>&1 | FileCheck $part; \
; RUN: done
; RUN: %kc nvptx --arch=sm_90 --passes=place-variables parts/unfit.ll 2>&1 \
; RUN:   | FileCheck parts/unfit.ll

;--- segment.ll
; CHECK-NOT: @counter
@counter = internal addrspace(1) global [4 x i32] zeroinitializer, !rosehip.offset !{i64 64}
@unplaced = internal addrspace(1) global i32 0

; Fires: a variable lies at its offset in the launch's data segment, in any function.
; CHECK-LABEL: @counts(
; CHECK-SAME: ptr [[LAUNCH:%[0-9]+]],
; CHECK-NEXT: [[FIELD:%.*]] = getelementptr i8, ptr [[LAUNCH]], i64 0
; CHECK-NEXT: [[DATA:%.*]] = load ptr addrspace(1), ptr [[FIELD]]
; CHECK-NEXT: [[COUNTER:%.*]] = getelementptr i8, ptr addrspace(1) [[DATA]], i64 64
; CHECK-NEXT: store i32 1, ptr addrspace(1) [[COUNTER]]
; CHECK-NEXT: store i32 2, ptr addrspace(1) [[COUNTER]]
define void @counts() {
  store i32 1, ptr addrspace(1) @counter
  store i32 2, ptr addrspace(1) @counter
  ret void
}

; Fires: constants that hold its address are computed.
; CHECK-LABEL: @holds_address(
; CHECK: [[COUNTER:%.*]] = getelementptr i8, {{.*}}, i64 64
; CHECK-NEXT: [[SECOND:%.*]] = getelementptr i8, ptr addrspace(1) [[COUNTER]], i64 4
; CHECK-NEXT: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) [[SECOND]] to ptr
; CHECK-NEXT: [[NUMBER:%.*]] = ptrtoint ptr addrspace(1) [[COUNTER]] to i64
; CHECK-NEXT: [[SUM:%.*]] = add i64 [[NUMBER]], 1
; CHECK-NEXT: [[PART:%.*]] = insertvalue { i64, i32 } poison, i64 [[SUM]], 0
; CHECK-NEXT: [[PAIR:%.*]] = insertvalue { i64, i32 } [[PART]], i32 7, 1
; CHECK-NEXT: store i32 1, ptr [[FLAT]]
; CHECK-NEXT: ret { i64, i32 } [[PAIR]]
define { i64, i32 } @holds_address() {
  store i32 1, ptr addrspacecast (
      ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @counter, i64 4) to ptr)
  ret { i64, i32 } { i64 add (i64 ptrtoint (ptr addrspace(1) @counter to i64), i64 1), i32 7 }
}

; Must not: a variable without an offset has no place in the segment.
; CHECK-LABEL: @uses_unplaced(
; CHECK-NEXT: store i32 1, ptr addrspace(1) @unplaced
define void @uses_unplaced() {
  store i32 1, ptr addrspace(1) @unplaced
  ret void
}

;--- banked.ll
@inside = internal addrspace(4) global i32 0, !rosehip.offset !{i64 76}
@beyond = internal addrspace(4) global i32 0, !rosehip.offset !{i64 80}
!rosehip.bank = !{!0}
!0 = !{i64 64, i64 16}

; Fires: a banked variable is reached from the launch's own field for those.
; CHECK-LABEL: @reads_inside(
; CHECK: getelementptr i8, ptr {{.*}}, i64 96
; CHECK: [[BANK:%.*]] = call ptr addrspace(1) @rosehip.bank.address(
; CHECK-NEXT: getelementptr i8, ptr addrspace(1) [[BANK]], i64 12
define i32 @reads_inside() {
  %value = load i32, ptr addrspace(4) @inside
  ret i32 %value
}

; Must not: the next one is in the data segment.
; CHECK-LABEL: @reads_beyond(
; CHECK-NOT: call
; CHECK: getelementptr i8, ptr addrspace(1) {{.*}}, i64 80
define i32 @reads_beyond() {
  %value = load i32, ptr addrspace(4) @beyond
  ret i32 %value
}

;--- constant.ll
@table = internal addrspace(4) constant [8 x i32] zeroinitializer, !rosehip.offset !{i64 128}

; Fires: a pointer into constant memory becomes flat through a select and a phi.
; CHECK-LABEL: @walks(
; CHECK-SAME: ptr {{.*}}[[ARGUMENT:%0]], i1 [[FLAG:%1]],
; CHECK: [[TABLE:%.*]] = getelementptr i8, {{.*}}, i64 128
; CHECK: [[FLAT:%.*]] = addrspacecast ptr addrspace(1) [[TABLE]] to ptr
; CHECK: [[START:%.*]] = select i1 [[FLAG]], ptr [[FLAT]], ptr [[ARGUMENT]]
; CHECK: [[AT:%.*]] = phi ptr [ [[START]], %entry ], [ [[NEXT:%.*]], %loop ]
; CHECK-NEXT: %value = load i32, ptr [[AT]], align 4, !invariant.load
; CHECK: [[NEXT]] = getelementptr i32, ptr [[AT]], i64 1
define amdgpu_kernel void @walks(ptr addrspace(4) byref([8 x i32]) %argument, i1 %flag, ptr %out) {
entry:
  %start = select i1 %flag, ptr addrspace(4) @table, ptr addrspace(4) %argument
  br label %loop
loop:
  %at = phi ptr addrspace(4) [ %start, %entry ], [ %next, %loop ]
  %value = load i32, ptr addrspace(4) %at
  store i32 %value, ptr %out
  %next = getelementptr i32, ptr addrspace(4) %at, i64 1
  br i1 %flag, label %loop, label %exit
exit:
  ret void
}

; Must not: a volatile load is not invariant.
; CHECK-LABEL: @polls(
; CHECK: [[FLAT:%.*]] = inttoptr i64 %0 to ptr{{$}}
; CHECK-NEXT: load volatile i32, ptr [[FLAT]], align 4{{$}}
define void @polls(i64 %number) {
  %pointer = inttoptr i64 %number to ptr addrspace(4)
  load volatile i32, ptr addrspace(4) %pointer
  ret void
}

; Fires: a copy is declared anew for the flat pointer, and keeps its alignments.
; CHECK-LABEL: @copies(
; CHECK: call void @llvm.memcpy.p0.p0.i64(ptr align 8 %0, ptr align 4 %{{[0-9]+}}, i64 32, i1 false)
define void @copies(ptr %to) {
  call void @llvm.memcpy.p0.p4.i64(ptr align 8 %to, ptr addrspace(4) align 4 @table, i64 32, i1 0)
  ret void
}

;--- dynamic.ll
; Fires: all extern shared arrays are one, with the strictest alignment.
; CHECK: [[DYNAMIC:@.*]] = external addrspace(3) global [0 x i8], align 64
@words = external addrspace(3) global [0 x i32], align 4
@vectors = external addrspace(3) global [0 x <16 x i32>], align 64
@largest = internal addrspace(3) global [48128 x i8] poison

; Must not: 47 KiB of static shared memory stay where they are.
; CHECK: store i32 1, ptr addrspace(3) [[DYNAMIC]]
; CHECK-NEXT: store i32 2, ptr addrspace(3) [[DYNAMIC]]
; CHECK-NEXT: store i32 3, ptr addrspace(3) @largest
define amdgpu_kernel void @shares() {
  store i32 1, ptr addrspace(3) @words
  store i32 2, ptr addrspace(3) @vectors
  store i32 3, ptr addrspace(3) @largest
  ret void
}

;--- large.ll
; CHECK: [[DYNAMIC:@.*]] = external addrspace(3) global [0 x i8], align 256
@bytes = internal addrspace(3) global [48001 x i8] poison, align 1
@tile = internal addrspace(3) global [64 x i32] poison, align 32
@page = internal addrspace(3) global i32 poison, align 256
@common = internal addrspace(3) global i32 poison

; Fires: with more, the variables follow the dynamic memory, the most aligned first.
; CHECK-LABEL: @too_large(
; CHECK: [[SIZE:%.*]] = load i32
; CHECK-NEXT: [[UP:%.*]] = add i32 [[SIZE]], 255
; CHECK-NEXT: [[AT:%.*]] = and i32 [[UP]], -256
; CHECK-NEXT: [[START:%.*]] = getelementptr i8, ptr addrspace(3) [[DYNAMIC]], i32 [[AT]]
; CHECK-NEXT: [[PAGE:%.*]] = getelementptr i8, ptr addrspace(3) [[START]], i32 0
; CHECK-NEXT: [[TILE:%.*]] = getelementptr i8, ptr addrspace(3) [[START]], i32 32
; CHECK-NEXT: [[BYTES:%.*]] = getelementptr i8, ptr addrspace(3) [[START]], i32 288
; CHECK-NEXT: "// rosehip: shared 48289 256"
; CHECK-NEXT: store i32 1, ptr addrspace(3) [[BYTES]]
; CHECK-NEXT: store i32 2, ptr addrspace(3) [[TILE]]
; CHECK-NEXT: store i32 3, ptr addrspace(3) [[PAGE]]

; Must not: a function that it calls uses this one.
; CHECK-NEXT: store i32 4, ptr addrspace(3) @common
define amdgpu_kernel void @too_large() {
  store i32 1, ptr addrspace(3) @bytes
  store i32 2, ptr addrspace(3) @tile
  store i32 3, ptr addrspace(3) @page
  store i32 4, ptr addrspace(3) @common
  call void @uses_common()
  ret void
}

define void @uses_common() {
  store i32 5, ptr addrspace(3) @common
  ret void
}

;--- aligned.ll
; CHECK: = external addrspace(3) global [0 x i8], align 1024
@page = internal addrspace(3) global i32 poison, align 4096

; Fires: an alignment that PTX cannot declare is reached at run time, with room to spare.
; CHECK: and i32 {{.*}}, -4096
; CHECK: "// rosehip: shared 3076 1024"
define amdgpu_kernel void @over_aligned() {
  store i32 1, ptr addrspace(3) @page
  ret void
}

;--- integers.ll
; Fires: an integer may be a shared address, or the low half of a flat one.
; CHECK: [[WITHIN:%.*]] = sub i32 %0, {{.*}}addrspacecast
; CHECK: [[ADDRESS:%.*]] = select i1 {{.*}}, i32 [[WITHIN]], i32 %0
; CHECK: inttoptr i32 [[ADDRESS]] to ptr addrspace(3)
define i32 @from_integer(i32 %number) {
  %pointer = inttoptr i32 %number to ptr addrspace(3)
  %value = load i32, ptr addrspace(3) %pointer
  ret i32 %value
}

; Fires: numbers that no pointer gave count from the start of the dynamic memory.
; CHECK-LABEL: @made_up(
; CHECK: [[AT:%.*]] = getelementptr i8, ptr addrspace(3) @"dynamic$shared", i32 %0
; CHECK: store i32 1, ptr addrspace(3) [[AT]]
; CHECK: store i32 2, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @"dynamic$shared", {{.*}}i32 8
define amdgpu_kernel void @made_up(i32 %number) {
  %pointer = inttoptr i32 %number to ptr addrspace(3)
  store i32 1, ptr addrspace(3) %pointer
  store i32 2, ptr addrspace(3) inttoptr (i32 8 to ptr addrspace(3))
  ret void
}

;--- unfit.ll
@first = internal addrspace(3) global i8 poison
@second = internal addrspace(3) global i8 poison
@bytes = internal addrspace(3) global [60000 x i8] poison

; Fires: a kernel that PTX cannot hold is dropped, and the others stay.
; CHECK: warning: kernel wide cannot run on an NVIDIA GPU: its arguments
; CHECK: warning: kernel deep cannot run on an NVIDIA GPU: a recursive function
; CHECK: warning: kernel guesses cannot run on an NVIDIA GPU: it makes a shared address
; CHECK-NOT: {{@wide|@deep}}
; CHECK: @fine(
; CHECK-NOT: {{@wide|@deep}}
define amdgpu_kernel void @wide(ptr addrspace(4) byref([32760 x i8]) %argument) {
  ret void
}

define amdgpu_kernel void @guesses() {
  store i8 1, ptr addrspace(3) @first
  store i8 2, ptr addrspace(3) @second
  store i8 3, ptr addrspace(3) null
  ret void
}

define amdgpu_kernel void @deep() {
  call void @recurses()
  ret void
}

define internal void @recurses() {
  store i8 0, ptr addrspace(3) @bytes
  call void @recurses()
  ret void
}

define amdgpu_kernel void @fine(ptr addrspace(4) byref([32000 x i8]) %argument) {
  ret void
}

;--- passes.ll
; Must not: the callee would expect a pointer into NVIDIA's constant bank.
; CHECK: error: passing a pointer to address space 4 is not supported on NVIDIA (in passes)
define amdgpu_kernel void @passes(ptr addrspace(4) %pointer) {
  call void @takes(ptr addrspace(4) %pointer)
  ret void
}

declare void @takes(ptr addrspace(4))

;--- loads.ll
; Must not: a pointer that comes from memory has no flat twin.
; CHECK: error: this use of address space 4 is not supported on NVIDIA (in loads)
define i32 @loads(ptr %table) {
  %pointer = load ptr addrspace(4), ptr %table
  %value = load i32, ptr addrspace(4) %pointer
  ret i32 %value
}
