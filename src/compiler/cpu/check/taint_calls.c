/* Carries taints through the calls that were not inlined. Such a function gets as many parameters
 * again, and returns a pair of its result and that result's taint. All those taints are 0 until the
 * functions are instrumented. */
#include "compiler/cpu/check/taint.h"

#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>

enum { PAIR_VALUE, PAIR_TAINT };

/* The widener refuses any other use. */
static bool is_only_called(LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    FOR_USERS (user, function)
        if (callee_of(user) != function || LLVMGetCalledFunctionType(user) != type)
            return false;
    return LLVMGetFirstUse(function) && !LLVMIsFunctionVarArg(type);
}

static LLVMTypeRef type_with_taints(const struct unit *unit, LLVMTypeRef type)
{
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef word = int_type(unit, 32), parameters[2 * count + 1];
    LLVMGetParamTypes(type, parameters);
    for (unsigned i = 0; i < count; i++)
        parameters[count + i] = word;
    LLVMTypeRef result = LLVMGetReturnType(type);
    if (!is_void(result))
        result = LLVMStructTypeInContext(unit->context, TYPES(result, word), false);
    return LLVMFunctionType(result, parameters, 2 * count, false);
}

static void call_with_taints(struct unit *unit, LLVMValueRef call, LLVMValueRef function)
{
    unsigned count = operand_count(call);
    LLVMValueRef arguments[2 * count + 1];
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = LLVMGetOperand(call, i);
        arguments[count + i] = const_int(unit, 32, 0);
    }
    build_before(unit, call);
    LLVMValueRef result = build_call_to(unit, function, arguments, 2 * count);
    if (!is_void(LLVMTypeOf(call)))
        result = LLVMBuildExtractValue(unit->builder, result, PAIR_VALUE, "");
    replace_instruction(call, result);
}

static void return_pair(struct unit *unit, LLVMValueRef ret, LLVMTypeRef type)
{
    build_before(unit, ret);
    LLVMBuildRet(unit->builder, LLVMBuildInsertValue(unit->builder, LLVMConstNull(type),
                                                     LLVMGetOperand(ret, 0), PAIR_VALUE, ""));
    LLVMInstructionEraseFromParent(ret);
}

static LLVMValueRef give_taints(struct unit *unit, LLVMValueRef old)
{
    LLVMTypeRef type = type_with_taints(unit, LLVMGlobalGetValueType(old));
    LLVMValueRef function = move_to_type(unit, old, type);
    LLVMSetSubprogram(function, LLVMGetSubprogram(old));
    for (unsigned i = 0; i < LLVMCountParams(old); i++) {
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i), LLVMGetParam(function, i));
        copy_attributes(function, old, i + 1);
        /* The pair is not the parameter. */
        LLVMRemoveEnumAttributeAtIndex(function, i + 1, attribute_kind("returned"));
    }
    FOR_INSTRUCTIONS (ret, function)
        if (LLVMIsAReturnInst(ret) && operand_count(ret))
            return_pair(unit, ret, LLVMGetReturnType(type));
    for (LLVMUseRef use; (use = LLVMGetFirstUse(old));)
        call_with_taints(unit, LLVMGetUser(use), function);
    LLVMDeleteFunction(old);
    return function;
}

void taint_prepare_calls(struct checker *c)
{
    value_list functions = {0};
    FOR_FUNCTIONS (function, c->unit->module)
        if (!LLVMIsDeclaration(function) && !is_kernel(function) && is_only_called(function))
            PUSH(&functions, function);
    for (size_t i = 0; i < functions.count; i++) {
        LLVMValueRef function = give_taints(c->unit, functions.items[i]);
        MAP_PUT(&c->take_taints, function, function);
    }
    array_free(&functions);
}

bool takes_taints(const struct checker *c, LLVMValueRef function)
{
    return function && map_get(&c->take_taints, function);
}

void taint_parameters(struct checker *c)
{
    unsigned count = takes_taints(c, c->function) ? LLVMCountParams(c->function) / 2 : 0;
    for (unsigned i = 0; i < count; i++)
        MAP_PUT(&c->taints, LLVMGetParam(c->function, i), LLVMGetParam(c->function, count + i));
}

void taint_arguments(struct checker *c, LLVMValueRef call)
{
    unsigned count = operand_count(call) / 2;
    for (unsigned i = 0; i < count; i++)
        LLVMSetOperand(call, count + i, taint_of(c, LLVMGetOperand(call, i)));
}

LLVMValueRef taint_of_result(struct checker *c, LLVMValueRef extract)
{
    LLVMValueRef call = LLVMGetOperand(extract, 0);
    return takes_taints(c, callee_of(call))
               ? LLVMBuildExtractValue(c->builder, call, PAIR_TAINT, "")
               : NULL;
}

void taint_return(struct checker *c, LLVMValueRef ret)
{
    LLVMValueRef pair = operand_count(ret) ? LLVMIsAInsertValueInst(LLVMGetOperand(ret, 0)) : NULL;
    if (!pair || !takes_taints(c, c->function))
        return;
    LLVMValueRef taint = taint_of(c, LLVMGetOperand(pair, 1));
    LLVMSetOperand(ret, 0, LLVMBuildInsertValue(c->builder, pair, taint, PAIR_TAINT, ""));
}
