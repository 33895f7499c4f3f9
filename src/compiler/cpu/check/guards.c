/* Calls of the checker's services, and the branches around them and around accesses. */
#include "compiler/cpu/check/checker.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

#include <string.h>

LLVMValueRef build_flat(struct checker *c, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(c->builder, pointer, pointer_type(c->unit), "");
}

LLVMValueRef build_service(struct checker *c, enum check_service service, uint32_t site,
                           struct operands operands)
{
    struct unit *unit = c->unit;
    LLVMValueRef no_address = LLVMGetPoison(pointer_type(unit));
    LLVMValueRef no_number = LLVMGetPoison(int_type(unit, 64));
    LLVMValueRef value = operands.value ? operands.value : no_number;
    char *name = string_format("%s.i%u", primitive_name(PRIMITIVE_CHECK_GANG),
                               LLVMGetIntTypeWidth(LLVMTypeOf(value)));
    require_memory(name != NULL);
    LLVMValueRef call =
        build_call(unit, name, int_type(unit, 32),
                   VALUES(const_int(unit, 32, service), const_int(unit, 32, site),
                          operands.address ? build_flat(c, operands.address) : no_address, value,
                          operands.size ? operands.size : no_number,
                          operands.taint ? operands.taint : const_int(unit, 32, 0)));
    free(name);
    /* Two calls must not become one with a variable site. */
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "nomerge", 0);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "convergent", 0);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "willreturn", 0);
    if (service == CHECK_FAULT)
        add_attribute(call, LLVMAttributeFunctionIndex, "memory", INACCESSIBLE_MEMORY_ONLY);
    return call;
}

void mark_pure(LLVMValueRef function)
{
    static const char *const promises[] = {"memory", "nounwind", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(promises); i++)
        add_attribute(function, LLVMAttributeFunctionIndex, promises[i], 0);
}

void build_after(struct checker *c, LLVMValueRef value)
{
    LLVMValueRef next = LLVMIsAInstruction(value)
                            ? LLVMGetNextInstruction(map_get(&c->guard_ends, value) ?: value)
                            : first_instruction(c->function);
    build_past_declarations(c->unit, next);
}

void guard_add(struct checker *c, LLVMValueRef first, LLVMValueRef last, LLVMValueRef condition)
{
    if (condition != const_int(c->unit, 1, 1))
        PUSH(&c->guards, (struct guard){first, last, condition, false});
}
