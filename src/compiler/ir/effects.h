/* What an instruction means to the other lanes, waves and blocks. */
#ifndef ROSEHIP_COMPILER_IR_EFFECTS_H
#define ROSEHIP_COMPILER_IR_EFFECTS_H

#include "compiler/ir/primitive.h"

/* Has no effect, reads no memory and gives the same result for the same operands. */
bool is_pure(LLVMValueRef instruction);
/* Its result or effect can depend on which lanes share a wave. */
bool observes_wave(LLVMValueRef instruction);
bool any_observes_wave(const struct unit *unit);

static inline bool is_barrier(LLVMValueRef instruction)
{
    return has_effect(instruction, EFFECT_BARRIER);
}

static inline bool reads_clock(LLVMValueRef instruction)
{
    return has_effect(instruction, EFFECT_CLOCK);
}

#endif
