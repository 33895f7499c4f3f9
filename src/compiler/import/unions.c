/* Clang returns a structure as a value of its LLVM type, and a union's type is that of one member.
 * Where that member has padding, the bytes that another keeps there would be lost. So such results
 * go through memory, whose address is a new last parameter. */
#include "compiler/import/passes.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

static bool hides_bytes(const struct unit *unit, LLVMTypeRef type, bool is_in_union)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return hides_bytes(unit, LLVMGetElementType(type), is_in_union);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return false;
    is_in_union |= string_after(LLVMGetStructName(type) ?: "", "union.") != NULL;
    uint64_t covered = 0;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        LLVMTypeRef member = LLVMStructGetTypeAtIndex(type, i);
        if (hides_bytes(unit, member, is_in_union))
            return true;
        covered += LLVMABISizeOfType(unit->layout, member);
    }
    return is_in_union && covered < LLVMABISizeOfType(unit->layout, type);
}

static bool loses_result(const struct unit *unit, LLVMTypeRef function_type)
{
    return hides_bytes(unit, LLVMGetReturnType(function_type), false);
}

static LLVMTypeRef with_result_address(const struct unit *unit, LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef *parameters = ALLOCATE(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, parameters);
    parameters[count] = pointer_type(unit);
    return LLVMFunctionType(void_type(unit), parameters, count + 1, false);
}

static void build_copy(struct unit *unit, LLVMValueRef to, LLVMValueRef from, LLVMTypeRef type)
{
    LLVMBuildMemCpy(unit->builder, to, 1, from, 1,
                    const_int(unit, 64, (int64_t)LLVMABISizeOfType(unit->layout, type)));
}

/* `value` lies at `address` now. What takes it apart or stores it copies from there. */
static void read_from_memory(struct unit *unit, LLVMValueRef value, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    for (LLVMUseRef use; (use = LLVMGetFirstUse(value));) {
        LLVMValueRef user = LLVMGetUser(use);
        build_before(unit, LLVMIsAPHINode(user) ? value : user);
        if (LLVMIsAStoreInst(user) && is_composite(type)) {
            build_copy(unit, address_of(user), address, type);
            LLVMInstructionEraseFromParent(user);
        } else if (LLVMIsAExtractValueInst(user) && LLVMGetNumIndices(user) == 1 &&
                   LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            unsigned member = LLVMGetIndices(user)[0];
            read_from_memory(unit, user,
                             LLVMBuildStructGEP2(unit->builder, type, address, member, ""));
        } else {
            replace_operand(user, value, LLVMBuildLoad2(unit->builder, type, address, ""));
        }
    }
    LLVMInstructionEraseFromParent(value);
}

static void rewrite_call(struct unit *unit, LLVMValueRef call)
{
    build_before(unit, first_instruction(function_of(call)));
    LLVMValueRef variable = LLVMBuildAlloca(unit->builder, LLVMTypeOf(call), "");
    unsigned count = operand_count(call);
    LLVMValueRef *arguments = ALLOCATE(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    arguments[count] = variable;
    build_before(unit, call);
    LLVMBuildCall2(unit->builder, with_result_address(unit, LLVMGetCalledFunctionType(call)),
                   LLVMGetCalledValue(call), arguments, count + 1, "");
    read_from_memory(unit, call, variable);
}

static void rewrite_return(struct unit *unit, LLVMValueRef exit, LLVMValueRef result)
{
    LLVMValueRef value = LLVMGetOperand(exit, 0), load = LLVMIsALoadInst(value);
    build_before(unit, load ?: exit);
    if (load)
        build_copy(unit, result, address_of(load), LLVMTypeOf(load));
    else
        LLVMBuildStore(unit->builder, value, result);
    build_before(unit, exit);
    LLVMBuildRetVoid(unit->builder);
    LLVMInstructionEraseFromParent(exit);
    if (load && !LLVMGetFirstUse(load))
        LLVMInstructionEraseFromParent(load);
}

static void rewrite_function(struct unit *unit, LLVMValueRef old)
{
    LLVMValueRef function =
        move_to_type(unit, old, with_result_address(unit, LLVMGlobalGetValueType(old)));
    remove_attribute(function, "memory");
    if (LLVMGetSubprogram(old))
        LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        copy_attributes(function, old, i + 1);
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
    }
    FOR_INSTRUCTIONS (instruction, function)
        if (LLVMIsAReturnInst(instruction))
            rewrite_return(unit, instruction, LLVMGetLastParam(function));
    LLVMReplaceAllUsesWith(old, function);
    LLVMDeleteFunction(old);
}

void import_unions(struct unit *unit)
{
    value_list found = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (call, function)
            if (LLVMIsACallInst(call) && loses_result(unit, LLVMGetCalledFunctionType(call)))
                PUSH(&found, call);
    for (size_t i = 0; i < found.count; i++)
        rewrite_call(unit, found.items[i]);

    found.count = 0;
    FOR_FUNCTIONS (function, unit->module)
        if (loses_result(unit, LLVMGlobalGetValueType(function)))
            PUSH(&found, function);
    for (size_t i = 0; i < found.count; i++)
        rewrite_function(unit, found.items[i]);
    array_free(&found);
}
