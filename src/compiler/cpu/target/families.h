/* The families of CPUs, for target_choose. */
#ifndef ROSEHIP_COMPILER_CPU_TARGET_FAMILIES_H
#define ROSEHIP_COMPILER_CPU_TARGET_FAMILIES_H

#include "compiler/cpu/target/target.h"

#include <elf.h>

/* Those of the widest CPUs. generic_16 must have the same, or it would test other logic. */
#define ALL_CAPABILITIES                                                                           \
    .lanes = 16, .registers = 32, .smallest_masked = 1, .permuted = 2, .has_mask_registers = true, \
    .gathers = true, .scatters = true, .converts_longs = true, .estimates_finely = true

/* The costs that go by the width of the vectors. */
#define COMMON_COSTS .gather = 8, .longest_span = 4, .sparse_lanes = 2, .misprediction = 16
#define COSTS_OF_8 COMMON_COSTS, .fixed_lane = 0.9, .scattered_lane = 3.5
#define COSTS_OF_16 COMMON_COSTS, .fixed_lane = 1.5, .scattered_lane = 1.5, .gathered_lane = 0.8

struct family {
    const char *name, *triple;
    unsigned elf_machine;
    bool keeps_order; /* of all accesses but a store and a later load, as other threads see them */
    const char *usual_cpu;      /* what "native" means on a machine of another family */
    const char *least_features; /* for the generic targets */
    /* To go on from a breakpoint, gdb 13 runs a copy of the instruction elsewhere. On x86-64 it
     * gets a vector operand wrong if its address is relative to the code. The large model has none.
     */
    LLVMCodeModel model_for_breakpoints;
    /* For a named CPU, or this machine's if that is NULL. Reports a name that it does not know. */
    struct target (*choose)(const char *cpu);
    void (*start_llvm)(void);
};
extern const struct family x86_family, aarch64_family;

/* Whether that is plain to see. */
bool is_same_in_all_lanes(LLVMValueRef vector);

/* The one that asks nothing of the CPU. */
extern const struct target generic_8;
/* Claims every capability, and leaves LLVM to spell out what the CPU lacks. It is slow, and is
 * there so that any machine can run the logic of the widest CPUs. */
extern const struct target generic_16;

#endif
