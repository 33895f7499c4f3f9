/* Calls that were not inlined. A widened function takes the environment, the gang's number, its
 * mask and then the vectors of every argument, and returns a struct of the result's vectors. */
#include "compiler/cpu/widen/widen.h"

#include "compiler/cpu/widen/debug.h"
#include "compiler/ir/inspect.h"

enum { LEADING_PARAMETERS = 3 };

typedef ARRAY(LLVMTypeRef) type_list;

static void add_item_types(const struct widener *w, type_list *types, LLVMTypeRef type)
{
    for (unsigned item = 0; type != void_type(w->unit) && item < item_count(w, type, LEVEL_LANE);
         item++)
        PUSH(types, item_type(w, type, LEVEL_LANE, item));
}

static void widen_function_body(struct widener *w, LLVMValueRef scalar)
{
    LLVMValueRef *parameters = ALLOCATE(LLVMValueRef, LLVMCountParams(w->function) + 1);
    LLVMGetParams(w->function, parameters);
    w->gang = parameters[1];
    unsigned next = LEADING_PARAMETERS;
    for (LLVMValueRef parameter = LLVMGetFirstParam(scalar); parameter;
         parameter = LLVMGetNextParam(parameter)) {
        set_items(w, parameter, parameters + next);
        next += item_count(w, LLVMTypeOf(parameter), LEVEL_LANE);
    }
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(scalar));
    if (result != void_type(w->unit))
        w->result = slot_create(w, result, LEVEL_LANE, false);
    struct mask mask = mask_from_bits(w, parameters[2]);
    debug_describe_function(w);
    widen_body(w, &mask);
    LLVMValueRef whole = LLVMGetPoison(LLVMGetReturnType(LLVMGlobalGetValueType(w->function)));
    for (unsigned item = 0; w->result && item < w->result->count; item++)
        whole = LLVMBuildInsertValue(w->builder, whole, slot_load(w, w->result, item), item, "");
    LLVMBuildRet(w->builder, whole);
}

static LLVMValueRef widened_function(struct widener *caller, LLVMValueRef scalar)
{
    struct plan *plan = caller->plan;
    LLVMValueRef function = map_get(&plan->widened, scalar);
    if (function) {
        for (const struct widener *open = caller; open; open = open->caller)
            plan->recursive |= open->function == function;
        return function;
    }
    type_list parameters = {0}, results = {0};
    PUSH(&parameters, pointer_type(plan->unit));
    PUSH(&parameters, int_type(plan->unit, 32));
    PUSH(&parameters, int_type(plan->unit, 64));
    for (LLVMValueRef parameter = LLVMGetFirstParam(scalar); parameter;
         parameter = LLVMGetNextParam(parameter))
        add_item_types(caller, &parameters, LLVMTypeOf(parameter));
    add_item_types(caller, &results, LLVMGetReturnType(LLVMGlobalGetValueType(scalar)));

    struct position position = {LLVMGetInsertBlock(caller->builder),
                                LLVMGetCurrentDebugLocation2(caller->builder)};
    struct widener w;
    widener_start(
        &w, plan, scalar,
        LLVMStructTypeInContext(plan->unit->context, results.items, (unsigned)results.count, false),
        parameters.items, (unsigned)parameters.count);
    w.caller = caller;
    widen_function_body(&w, scalar);
    move_back(caller, position);
    array_free(&parameters);
    array_free(&results);
    return w.function;
}

static LLVMValueRef run_memory_call(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                    void *unused)
{
    (void)unused;
    if (calls(call, "llvm.memset"))
        return LLVMBuildMemSet(w->builder, operands[0], operands[1], operands[2], 1);
    return LLVMBuildMemMove(w->builder, operands[0], 1, operands[1], 1, operands[2]);
}

void widen_call(struct widener *w, LLVMValueRef call)
{
    if (calls(call, "llvm.memset") || calls(call, "llvm.memcpy") || calls(call, "llvm.memmove")) {
        explain(w, call, "lane by lane", "each lane copies or fills a long stretch of memory");
        each_lane(w, call, run_memory_call, NULL);
        return;
    }
    LLVMValueRef callee = callee_of(call);
    if (!callee || LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(call)) ||
        LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(callee))
        fail_at(call, "a call with variable arguments, or of the wrong type, is not supported");
    if (LLVMIsDeclaration(callee))
        fail_at(call, "%s is not supported on the CPU", name_of(callee));

    value_list arguments = {0};
    PUSH(&arguments, w->environment);
    PUSH(&arguments, w->gang);
    PUSH(&arguments, mask_bits(w, &w->mask));
    for (unsigned i = 0; i < operand_count(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        for (unsigned item = 0; item < item_count(w, LLVMTypeOf(argument), LEVEL_LANE); item++)
            PUSH(&arguments, get_vector(w, argument, item));
    }
    LLVMValueRef whole = build_call_to(w->unit, widened_function(w, callee), arguments.items,
                                       (unsigned)arguments.count);
    array_free(&arguments);
    if (LLVMTypeOf(call) == void_type(w->unit))
        return;
    unsigned count = item_count(w, LLVMTypeOf(call), LEVEL_LANE);
    LLVMValueRef items[count + 1];
    for (unsigned item = 0; item < count; item++)
        items[item] = LLVMBuildExtractValue(w->builder, whole, item, "");
    set_items(w, call, items);
}
