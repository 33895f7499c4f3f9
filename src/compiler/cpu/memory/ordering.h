/* Gives signals the order that programs count on, where the CPU does not keep it by itself.
 *
 * A GPU runs no load ahead of the branch that guards it, and so a thread that has seen a flag reads
 * the data with no fence. Nor do all writers have one. So whatever may read a flag of another
 * block's or the host's acquires, and whatever may write one releases. A block is one CPU thread's,
 * and its own memory and scope need nothing. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_ORDERING_H
#define ROSEHIP_COMPILER_CPU_MEMORY_ORDERING_H

#include "compiler/cpu/gang/widener.h"

/* Around the widened form of any instruction. One fence serves all lanes, and unlike an ordered
 * load or store it bears an address that is not aligned. */
void order_before(struct widener *w, LLVMValueRef instruction);
void order_after(struct widener *w, LLVMValueRef instruction);

/* For the instructions that an update becomes. */
LLVMAtomicOrdering order_of_update(const struct widener *w, LLVMValueRef atomic);
LLVMAtomicOrdering order_of_failed_swap(const struct widener *w, LLVMValueRef swap);

/* Before deferred atomics take effect. */
void order_deferred(struct widener *w);

#endif
