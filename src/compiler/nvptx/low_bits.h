/* How many low bits of a function's integers and addresses are known to be 0. A pointer that the
 * function is given, or loads, is trusted to have as many as its uses need. */
#ifndef ROSEHIP_COMPILER_NVPTX_LOW_BITS_H
#define ROSEHIP_COMPILER_NVPTX_LOW_BITS_H

#include "base/map.h"
#include "compiler/ir/unit.h"

#include <stdint.h>

struct low_bits {
    LLVMTargetDataRef layout;
    struct map facts; /* has each value that an answer has depended on */
    unsigned round, depth;
    bool changed;
};

/* A value that is met again on the way round a loop counts as it was last found. So the questions
 * are asked in rounds, and the answers of the last round hold:
 *
 *     while (low_bits_next_round(&bits)) ask; */
bool low_bits_next_round(struct low_bits *bits);
/* Forgets all that was found or assumed. */
void low_bits_restart(struct low_bits *bits);
void low_bits_assume(struct low_bits *bits, LLVMValueRef value, unsigned zeros);

unsigned zeros_of(struct low_bits *bits, LLVMValueRef value);
/* Of what a getelementptr adds. */
unsigned zeros_of_offset(struct low_bits *bits, LLVMValueRef gep);
unsigned zeros_of_number(int64_t number);

#endif
