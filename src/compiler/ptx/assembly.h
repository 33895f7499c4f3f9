/* A statement of assembly as Clang leaves it: a call with a text and constraints. */
#ifndef ROSEHIP_COMPILER_PTX_ASSEMBLY_H
#define ROSEHIP_COMPILER_PTX_ASSEMBLY_H

#include "compiler/ir/unit.h"
#include "compiler/ptx/syntax.h"

/* The outputs come first. */
struct assembly_operand {
    char constraint;    /* its letter; 'm' for whatever is in memory */
    LLVMValueRef value; /* that it starts with; NULL for an output that is not read */
    LLVMTypeRef result; /* of an output that the call returns, else NULL */
    unsigned same_as;   /* the output that it is tied to, or its own number */
};

struct assembly {
    ARRAY(struct assembly_operand) operands;
    bool touches_memory; /* by a clobber or by an operand */
    struct ptx_syntax syntax;
};

/* Constant operands become part of the text, and so does `serial` where that has %=. */
struct assembly assembly_read(LLVMValueRef call, unsigned serial);

/* N if `name` is %N and there is such an operand, else -1. */
int assembly_operand_number(const struct assembly *assembly, const char *name);

#endif
