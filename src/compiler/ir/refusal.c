#include "compiler/ir/refusal.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <stdarg.h>
#include <stdio.h>

#define REFUSAL_PREFIX "rosehip.refused: "

enum { LONGEST_MESSAGE = 400 };

void refuse_if_reached(struct unit *unit, LLVMValueRef instruction, const char *format, ...)
{
    char name[sizeof REFUSAL_PREFIX + LONGEST_MESSAGE] = REFUSAL_PREFIX;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name + sizeof REFUSAL_PREFIX - 1, LONGEST_MESSAGE, format, arguments);
    va_end(arguments);

    build_before(unit, instruction);
    build_call(unit, name, void_type(unit), NONE);
    LLVMTypeRef type = LLVMTypeOf(instruction);
    /* Poison would let LLVM take the way here for impossible. */
    replace_instruction(instruction, is_void(type) ? NULL : LLVMConstNull(type));
}

LLVMValueRef build_refused_number(struct unit *unit, LLVMTypeRef type, const char *message)
{
    char name[sizeof REFUSAL_PREFIX + LONGEST_MESSAGE];
    snprintf(name, sizeof name, REFUSAL_PREFIX "%s", message);
    return reinterpret(unit, build_const_call(unit, name, int_type(unit, 64), NONE), type);
}

const char *refusal_message(LLVMValueRef global)
{
    return string_after(name_of(global), REFUSAL_PREFIX);
}
