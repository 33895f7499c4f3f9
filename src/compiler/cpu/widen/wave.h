/* The lowerings of the primitives that work across the lanes of a wave, which is the gang. */
#ifndef ROSEHIP_COMPILER_CPU_WIDEN_WAVE_H
#define ROSEHIP_COMPILER_CPU_WIDEN_WAVE_H

#include "compiler/cpu/gang/widener.h"

void widen_ballot(struct widener *w, LLVMValueRef call);
void widen_read_lane(struct widener *w, LLVMValueRef call);
void widen_pull(struct widener *w, LLVMValueRef call);
void widen_named_barrier(struct widener *w, LLVMValueRef call);
void widen_push(struct widener *w, LLVMValueRef call);
void widen_matrix(struct widener *w, LLVMValueRef call);

#endif
