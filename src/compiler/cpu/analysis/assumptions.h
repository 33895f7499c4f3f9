/* What is true of an index in nearly every gang, but cannot be proved: that it does not wrap, stays
 * in one row, and lies on one side of a bound. Each can be tested on scalars, and gives an
 * instruction a shape that it otherwise lacks. */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_ASSUMPTIONS_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_ASSUMPTIONS_H

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/cpu/analysis/idioms.h"

enum assumption_kind {
    ASSUME_NO_WRAP,     /* sext, zext: the index does not wrap among the lanes */
    ASSUME_ONE_ROW,     /* division, remainder: all lanes have the same quotient */
    ASSUME_HIGH_BITS,   /* shift right, mask: they agree in the bits above a power of two */
    ASSUME_ONE_SIDE,    /* comparison: they agree on the answer; for == and !=, none is equal */
    ASSUME_IN_RANGE,    /* min, max, abs: the index is within its limit */
    ASSUME_CHOSEN,      /* select between the index and a scalar: it gives the index */
    ASSUME_UNIT_STRIDE, /* product in the address of a view: the stride is 1 */
    ASSUME_PREPARED,    /* the last shift of a prepared division: as for any division */
    ASSUME_SOUND,       /* a bounds test of the checker's: it passes */
};

struct assumption {
    enum assumption_kind kind;
    LLVMValueRef instruction;
    unsigned index;          /* the operand that is the index */
    bool by_part;            /* it is tested for each part, since their steps are not known */
    bool is_near;            /* a dividend is likely to be less than twice the divisor */
    int64_t lowest, highest; /* how far the lanes of one test lie from its first lane */
    struct shape shape;      /* of the result */
    const int64_t *steps;
    struct prepared_division prepared; /* its dividend is the index, and is no operand */
};

/* Returns false if nothing is worth assuming of `instruction`, whose operands are all below
 * LEVEL_LANE. Its own shape in `analysis` must be the one that follows from theirs. */
bool find_assumption(const struct analysis *analysis, LLVMValueRef instruction,
                     struct assumption *found);
/* For the shift that ends `division`, whose dividend, factor and count are below LEVEL_LANE. */
bool assume_prepared_division(const struct analysis *analysis, LLVMValueRef shift,
                              struct prepared_division division, struct assumption *found);

static inline LLVMValueRef assumed_index(const struct assumption *assumption)
{
    return assumption->prepared.dividend
               ?: LLVMGetOperand(assumption->instruction, assumption->index);
}

#endif
