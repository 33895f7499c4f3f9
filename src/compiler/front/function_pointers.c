/* Kernels are compiled one by one, so a pointer to a function cannot be an address. It is the
 * number that `pack` gave the function, and a call through it goes to a dispatcher that switches
 * over the numbered functions of that type. Where the pointer is known, the switch folds away. */
#include "compiler/front/front.h"

#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

struct numbered {
    LLVMValueRef function;
    uint64_t number;
};
typedef ARRAY(struct numbered) numbered_list;

static void set_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMSetOperand(call, (unsigned)LLVMGetNumOperands(call) - 1, callee);
}

static void replace_address(struct unit *unit, struct numbered target)
{
    value_list direct = {0};
    FOR_USERS (user, target.function)
        if (callee_of(user) == target.function)
            PUSH(&direct, user);
    LLVMValueRef number = const_int(unit, 64, (int64_t)target.number);
    LLVMReplaceAllUsesWith(target.function, LLVMConstIntToPtr(number, LLVMTypeOf(target.function)));
    for (size_t i = 0; i < direct.count; i++)
        set_callee(direct.items[i], target.function);
    array_free(&direct);
}

static void copy_parameter_attributes(LLVMValueRef call, LLVMValueRef function)
{
    for (unsigned i = 1; i <= LLVMCountParams(function); i++) {
        unsigned count = LLVMGetAttributeCountAtIndex(function, i);
        LLVMAttributeRef attributes[count + 1];
        LLVMGetAttributesAtIndex(function, i, attributes);
        for (unsigned a = 0; a < count; a++)
            LLVMAddCallSiteAttribute(call, i, attributes[a]);
    }
}

/* A module's numbers are consecutive, so one between the first and the last is its own. */
static void build_wild_call(struct unit *unit, LLVMValueRef number, const numbered_list *targets)
{
    LLVMBuilderRef builder = unit->builder;
    uint64_t first = UINT64_MAX, last = 0;
    for (size_t i = 0; i < targets->count; i++) {
        first = targets->items[i].number < first ? targets->items[i].number : first;
        last = targets->items[i].number > last ? targets->items[i].number : last;
    }
    LLVMValueRef is_own = LLVMBuildAnd(
        builder,
        LLVMBuildICmp(builder, LLVMIntUGE, number, const_int(unit, 64, (int64_t)first), ""),
        LLVMBuildICmp(builder, LLVMIntULE, number, const_int(unit, 64, (int64_t)last), ""), "");
    LLVMTypeRef word = int_type(unit, 64);
    build_call(unit, primitive_name(PRIMITIVE_SERVICE), word,
               VALUES(const_int(unit, 32, SERVICE_WILD_CALL), number,
                      LLVMBuildZExt(builder, is_own, word, ""), LLVMConstNull(word)));
    build_intrinsic(unit, "llvm.trap", NONE, NONE);
    LLVMBuildUnreachable(builder);
}

/* The dispatcher takes the pointer after the arguments, and reports any other number. */
static LLVMValueRef build_dispatcher(struct unit *unit, LLVMTypeRef type,
                                     const numbered_list *targets)
{
    LLVMBuilderRef builder = unit->builder;
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef parameters[count + 1], result = LLVMGetReturnType(type);
    LLVMGetParamTypes(type, parameters);
    parameters[count] = pointer_type(unit);
    LLVMValueRef dispatcher = build_function(unit, "dispatch", result, parameters, count + 1);
    add_attribute(dispatcher, LLVMAttributeFunctionIndex, "convergent", 0);
    LLVMValueRef arguments[count + 1];
    LLVMGetParams(dispatcher, arguments);

    LLVMBasicBlockRef unknown = build_block(unit, "unknown");
    LLVMValueRef number = LLVMBuildPtrToInt(builder, arguments[count], int_type(unit, 64), "");
    LLVMValueRef choice = LLVMBuildSwitch(builder, number, unknown, 0);
    for (size_t i = 0; i < targets->count; i++) {
        struct numbered target = targets->items[i];
        if (LLVMGlobalGetValueType(target.function) != type || is_kernel(target.function))
            continue;
        LLVMBasicBlockRef block = build_block(unit, "target");
        LLVMAddCase(choice, const_int(unit, 64, (int64_t)target.number), block);
        LLVMPositionBuilderAtEnd(builder, block);
        LLVMValueRef call = build_call_to(unit, target.function, arguments, count);
        copy_parameter_attributes(call, target.function);
        LLVMBuildRet(builder, is_void(result) ? NULL : call);
    }
    LLVMPositionBuilderAtEnd(builder, unknown);
    build_wild_call(unit, number, targets);
    return dispatcher;
}

static void call_dispatcher(struct unit *unit, LLVMValueRef call, LLVMValueRef dispatcher)
{
    unsigned count = (unsigned)LLVMGetNumOperands(call);
    LLVMValueRef arguments[count];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    build_before(unit, call);
    /* A vtable holds global pointers. */
    arguments[count - 1] =
        LLVMBuildPointerCast(unit->builder, arguments[count - 1], pointer_type(unit), "");
    replace_instruction(call, build_call_to(unit, dispatcher, arguments, count));
}

static bool is_indirect_call(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && !callee_of(instruction) &&
           !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)) &&
           !LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction));
}

void front_lower_function_pointers(struct unit *unit)
{
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(unit->module); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        LLVMReplaceAllUsesWith(alias, LLVMAliasGetAliasee(alias));

    numbered_list targets = {0};
    value_list indirect = {0};
    FOR_FUNCTIONS (function, unit->module) {
        struct numbered target = {.function = function};
        if (global_number(function, METADATA_NUMBER, &target.number))
            PUSH(&targets, target);
        FOR_INSTRUCTIONS (instruction, function)
            if (is_indirect_call(instruction))
                PUSH(&indirect, instruction);
    }
    for (size_t i = 0; i < targets.count; i++)
        replace_address(unit, targets.items[i]);

    struct map dispatchers = {0};
    for (size_t i = 0; i < indirect.count; i++) {
        LLVMTypeRef type = LLVMGetCalledFunctionType(indirect.items[i]);
        if (!map_get(&dispatchers, type))
            MAP_PUT(&dispatchers, type, build_dispatcher(unit, type, &targets));
        call_dispatcher(unit, indirect.items[i], map_get(&dispatchers, type));
    }
    map_free(&dispatchers);
    array_free(&indirect);
    array_free(&targets);
}
