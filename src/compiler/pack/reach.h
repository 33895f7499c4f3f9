/* Which functions of a module may come to use some values. */
#ifndef ROSEHIP_COMPILER_PACK_REACH_H
#define ROSEHIP_COMPILER_PACK_REACH_H

#include "compiler/ir/inspect.h"

struct reach {
    value_list indirect_callers;
    struct map reached;
};

/* Starts with no value. */
struct reach reach_start(LLVMModuleRef module);
/* Takes a global or an instruction. */
void reach_add(struct reach *reach, LLVMValueRef value);
bool reach_holds(const struct reach *reach, LLVMValueRef function);
/* Forgets the values. */
void reach_clear(struct reach *reach);
void reach_free(struct reach *reach);

bool pack_is_address_taken(LLVMValueRef function);

#endif
