/* Clang stores printf's arguments in a local structure, and passes that to vprintf. The structure's
 * type tells what they are. src/devlib/cuda/printf.c has the functions that take them. */
#include "compiler/import/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/refusal.h"

static LLVMValueRef add_argument(struct unit *unit, LLVMValueRef message, LLVMValueRef format,
                                 unsigned index, LLVMValueRef value)
{
    LLVMTypeRef word = int_type(unit, 64);
    if (!is_pointer(LLVMTypeOf(value)))
        return build_call(unit, "__cuda_printf_number", word,
                          VALUES(message, reinterpret(unit, value, word)));
    return build_call(unit, "__cuda_printf_pointer", word,
                      VALUES(message, reinterpret(unit, value, pointer_type(unit)), format,
                             const_int(unit, 32, index)));
}

static void spell_out(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef format = LLVMGetOperand(call, 0), buffer = LLVMGetOperand(call, 1);
    LLVMValueRef variable = LLVMIsAAllocaInst(base_object(buffer));
    LLVMTypeRef type = variable ? LLVMGetAllocatedType(variable) : NULL;
    if (!LLVMIsNull(buffer) && (!type || LLVMGetTypeKind(type) != LLVMStructTypeKind)) {
        refuse_if_reached(unit, call, "vprintf is not supported in device code; call printf");
        return;
    }
    unsigned count = type ? LLVMCountStructElementTypes(type) : 0;

    build_before(unit, call);
    LLVMValueRef message =
        build_call(unit, "__cuda_printf_begin", int_type(unit, 64), VALUES(format));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef place = LLVMBuildStructGEP2(unit->builder, type, buffer, i, "");
        LLVMValueRef value =
            LLVMBuildLoad2(unit->builder, LLVMStructGetTypeAtIndex(type, i), place, "");
        message = add_argument(unit, message, format, i, value);
    }
    build_call(unit, "__cuda_printf_end", void_type(unit), VALUES(message));
    /* CUDA's printf counts arguments, and not characters. */
    replace_instruction(call, const_int(unit, 32, count));
}

void import_printf(struct unit *unit)
{
    LLVMValueRef vprintf = LLVMGetNamedFunction(unit->module, "vprintf");
    if (!vprintf || !LLVMIsDeclaration(vprintf))
        return;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (call, function)
            if (callee_of(call) == vprintf)
                spell_out(unit, call);
}
