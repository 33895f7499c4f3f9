/* Follows a pointer back through offsets, choices and calls. */
#ifndef ROSEHIP_COMPILER_IR_POINTER_ORIGINS_H
#define ROSEHIP_COMPILER_IR_POINTER_ORIGINS_H

#include "compiler/ir/inspect.h"

/* The values that it may have been derived from, each once. Null and undefined ones are left out.
 * The search stops at a pointer that is shared, private or constant by its type. */
value_list pointer_origins(LLVMValueRef pointer);

#endif
