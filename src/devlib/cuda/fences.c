#include "devlib/cuda/cuda.h"

void __nvvm_membar_cta(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
void __nvvm_membar_gl(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
void __nvvm_membar_sys(void) { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
