/* Widens the question whether a bounds test holds for the whole gang. Where the lanes' offsets lie
 * at known distances, one comparison of scalars answers for all of them. */
#ifndef ROSEHIP_COMPILER_CPU_GANG_RANGES_H
#define ROSEHIP_COMPILER_CPU_GANG_RANGES_H

#include "compiler/cpu/gang/widener.h"

/* Builds whether a scalar condition is true in all active lanes. */
LLVMValueRef test_holds(struct widener *w, LLVMValueRef condition);

#endif
