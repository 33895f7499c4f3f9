/* What the files that handle atomics share. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_ATOMICS_H
#define ROSEHIP_COMPILER_CPU_MEMORY_ATOMICS_H

#include "compiler/cpu/widen/widen.h"

/* An operation whose order does not matter. `combine` merges two operands and `apply` an operand
 * with the memory's value; each is an opcode or else the intrinsic. */
struct operation {
    LLVMAtomicRMWBinOp kind;
    LLVMOpcode combine, apply;
    const char *intrinsic;
};

/* Serves a kernel's deferred atomics of one operation and type. */
struct pending_table {
    const struct operation *operation;
    LLVMTypeRef type;
    LLVMValueRef add, flush; /* functions, made when first needed */
};

/* atomics.c */
/* NULL for any other instruction. */
const struct operation *operation_of(LLVMValueRef atomic);
LLVMValueRef combine_operands(struct widener *w, const struct operation *operation, LLVMValueRef a,
                              LLVMValueRef b);

/* pending.c */
void build_deferred_atomic(struct widener *w, struct pending_table *table, LLVMValueRef pointer,
                           LLVMValueRef value);
uint64_t pending_bytes(const struct plan *plan);
/* Around a run of blocks. The first returns the tables' memory, which the second empties. */
LLVMValueRef build_pending_tables(struct plan *plan);
void build_pending_flush(struct plan *plan, LLVMValueRef memory);

#endif
