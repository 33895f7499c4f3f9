/* The tables in which deferred atomics wait. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_PENDING_H
#define ROSEHIP_COMPILER_CPU_MEMORY_PENDING_H

#include "compiler/cpu/analysis/deferral.h"
#include "compiler/cpu/gang/widener.h"

/* atomics.c: merges two operands of `operation` into one that does the work of both. */
LLVMValueRef combine_operands(struct widener *w, const struct operation *operation, LLVMValueRef a,
                              LLVMValueRef b);

/* Made when a table is first used. */
struct table_functions {
    LLVMValueRef add;   /* void (table, address, value) */
    LLVMValueRef flush; /* void (table) */
};

/* Makes a bad address fault now, in the block that is to blame. */
void build_early_fault(struct unit *unit, LLVMValueRef pointer);

void build_deferred_atomic(struct widener *w, const struct pending_table *table,
                           LLVMValueRef pointer, LLVMValueRef value);
uint64_t pending_bytes(const struct plan *plan);
/* Around a run of blocks. The first returns the tables' memory, which the second empties. */
LLVMValueRef build_pending_tables(struct unit *unit);
void build_pending_flush(struct unit *unit, const struct widening *widening, LLVMValueRef memory);

#endif
