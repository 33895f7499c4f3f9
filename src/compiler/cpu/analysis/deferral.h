/* Atomic updates that can be merged, and the tables of those that are put off. */
#ifndef ROSEHIP_COMPILER_CPU_ANALYSIS_DEFERRAL_H
#define ROSEHIP_COMPILER_CPU_ANALYSIS_DEFERRAL_H

#include "compiler/ir/unit.h"

/* An operation whose order does not matter. `combine` merges two operands and `apply` an operand
 * with the memory's value; each is an opcode or else the intrinsic. */
struct operation {
    LLVMAtomicRMWBinOp kind;
    LLVMOpcode combine, apply;
    const char *intrinsic;
};

/* NULL for any other instruction. */
const struct operation *operation_of(LLVMValueRef atomic);

/* Serves a kernel's deferred atomics of one operation and type. */
struct pending_table {
    const struct operation *operation;
    LLVMTypeRef type;
    unsigned number; /* its place in the plan's list */
};

#endif
