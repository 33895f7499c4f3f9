; RUN: %kc cpu --passes=scalarize-sparse-accesses --cpu=znver3 %s | FileCheck %s --check-prefixes=CHECK,SLOW
; RUN: %kc cpu --passes=scalarize-sparse-accesses --cpu=skylake %s | FileCheck %s --check-prefixes=CHECK,QUICK

; Fires: one run of four lanes is one plain store on any CPU.
; CHECK-LABEL: @one_run(
; CHECK-NEXT: [[PIECE:%.+]] = shufflevector <8 x i32> %values, {{.*}} <i32 3, i32 4, i32 5, i32 6>
; CHECK-NEXT: [[START:%.+]] = getelementptr i8, ptr %to, i64 12
; CHECK-NEXT: store <4 x i32> [[PIECE]], ptr [[START]], align 1
; CHECK-NEXT: ret
define void @one_run(<8 x i32> %values, ptr %to) {
  call void @llvm.masked.store(<8 x i32> %values, ptr %to, <8 x i1> <i1 0, i1 0, i1 0, i1 1, i1 1, i1 1, i1 1, i1 0>)
  ret void
}

; Fires: where masked stores are slow, a run of three and a lone lane are three stores.
; CHECK-LABEL: @pieces(
; SLOW: store <2 x i32> %{{.*}}, ptr %to, align 1
; SLOW: getelementptr i8, ptr %to, i64 8
; SLOW-NEXT: store i32
; SLOW: getelementptr i8, ptr %to, i64 28
; SLOW-NEXT: store i32
; QUICK-NEXT: call void @llvm.masked.store
; CHECK-NEXT: ret
define void @pieces(<8 x i32> %values, ptr %to) {
  call void @llvm.masked.store(<8 x i32> %values, ptr %to, <8 x i1> <i1 1, i1 1, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1>)
  ret void
}

; Must not: the mask is not known.
; CHECK-LABEL: @any_mask(
; CHECK-NEXT: call void @llvm.masked.store
define void @any_mask(<8 x i32> %values, ptr %to, <8 x i1> %mask) {
  call void @llvm.masked.store(<8 x i32> %values, ptr %to, <8 x i1> %mask)
  ret void
}
