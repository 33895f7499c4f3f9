/* The uses of a mask whose lanes are words of all ones or all zeros, on a CPU that reads them
 * whole. */
#ifndef ROSEHIP_COMPILER_CPU_LATE_WHOLE_MASKS_H
#define ROSEHIP_COMPILER_CPU_LATE_WHOLE_MASKS_H

#include "compiler/ir/unit.h"

/* `words` stands for the first operand of `user`, before which the builder is. Leaves `user`
 * unused, or returns false if there is no better way than to test each lane. */
bool use_whole_mask(struct unit *unit, LLVMValueRef user, LLVMValueRef words);

#endif
