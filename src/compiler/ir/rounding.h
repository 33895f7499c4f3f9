/* Floating-point operations that are spelled out to get each bit right, on scalars or vectors.
 * Rounding to odd first keeps a second rounding, to a 16-bit type, right. */
#ifndef ROSEHIP_COMPILER_IR_ROUNDING_H
#define ROSEHIP_COMPILER_IR_ROUNDING_H

#include "compiler/ir/unit.h"

/* Takes a float that was rounded to nearest, with whether that made it larger in size and whether
 * it changed it. */
LLVMValueRef build_odd(struct unit *unit, LLVMValueRef nearest, LLVMValueRef grew,
                       LLVMValueRef inexact);
/* Takes a double, or leaves a float as it is. */
LLVMValueRef build_odd_float(struct unit *unit, LLVMValueRef real);
LLVMValueRef build_bfloat(struct unit *unit, LLVMValueRef real, LLVMTypeRef type);

struct extreme {
    LLVMRealPredicate wins; /* LLVMRealOLT for the lesser, LLVMRealOGT for the greater */
    bool has_no_nans;
    bool computes_halves; /* else they are compared as floats */
    bool is_instruction;  /* the CPU has one that takes -0 for less than 0, as the chip does */
};

/* llvm.minnum or llvm.maxnum, which may return either of two zeros. This settles which, and costs
 * no more. */
LLVMValueRef build_extreme(struct unit *unit, struct extreme extreme, LLVMValueRef a,
                           LLVMValueRef b);

#endif
