/* Addresses that differ only by a constant, taken apart so that this shows. */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_LINEAR_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_LINEAR_H

#include "compiler/cpu/analysis/analysis.h"

/* base + extension(index) * scale + constant */
struct linear {
    LLVMValueRef base, index;
    unsigned extension; /* an LLVMOpcode, or 0 */
    int64_t scale, constant;
};

struct linear linear_form(const struct analysis *analysis, LLVMValueRef pointer);
bool differ_by_constant(struct linear a, struct linear b);

/* Whether no two lanes of a wave ever share a byte, if each touches only the `bytes` that start at
 * its own value of this address. */
bool lanes_keep_apart(const struct analysis *analysis, struct linear address, int64_t bytes);

#endif
