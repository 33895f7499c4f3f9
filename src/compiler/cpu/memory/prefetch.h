/* Fetches what the next blocks or rounds will touch. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_PREFETCH_H
#define ROSEHIP_COMPILER_CPU_MEMORY_PREFETCH_H

#include "compiler/cpu/gang/widener.h"

/* How many bytes ahead to fetch for an access whose parts each touch a stretch of `part_bytes`; an
 * i64, or NULL for not at all. */
LLVMValueRef prefetch_distance(struct widener *w, LLVMValueRef access, int64_t part_bytes);
void prefetch_part(struct widener *w, LLVMValueRef base, LLVMValueRef distance, int64_t part_bytes,
                   unsigned part);

#endif
