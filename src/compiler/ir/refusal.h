/* What cannot be translated is an error only if a kernel can reach it once dead code is gone. Until
 * then it is a call of an undefined function, whose name holds the message. */
#ifndef ROSEHIP_COMPILER_IR_REFUSAL_H
#define ROSEHIP_COMPILER_IR_REFUSAL_H

#include "compiler/ir/unit.h"

/* Replaces the instruction by such a call. */
void refuse_if_reached(struct unit *unit, LLVMValueRef instruction, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* An integer that is an error only if something uses it. */
LLVMValueRef build_refused_number(struct unit *unit, LLVMTypeRef type, const char *message);

/* NULL unless `global` is such a function. */
const char *refusal_message(LLVMValueRef global);

#endif
