/* Rounding to the 16-bit floating-point types, of scalars or vectors. Rounding to odd first keeps a
 * second, coarser rounding right. */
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

#endif
