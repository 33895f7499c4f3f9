/* How checked code finds the runtime's services, and the calls of those that take no lanes. */
#include "compiler/cpu/check/check.h"

#include "compiler/cpu/check/checker.h"
#include "compiler/cpu/check/services.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/ranges.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/primitive.h"

static LLVMValueRef load_pointer(struct unit *unit, LLVMValueRef object, size_t offset)
{
    LLVMValueRef address = build_byte_offset(unit, object, const_int(unit, 64, (int64_t)offset));
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, pointer_type(unit), address, "");
    mark_invariant(unit, load);
    return load;
}

static LLVMValueRef find_services(struct unit *unit, LLVMValueRef launch)
{
    return load_pointer(unit, load_pointer(unit, launch, offsetof(struct cpu_launch, check)), 0);
}

LLVMValueRef service_at(struct widener *w, size_t offset)
{
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef function =
        load_pointer(w->unit, find_services(w->unit, environment_load(w, ENV_LAUNCH)), offset);
    move_back(w, position);
    return function;
}

/* LLVM takes a call out of the loop over blocks only if its callee is known to be harmless. */
static LLVMValueRef harmless_caller(struct widener *w, const char *name, size_t offset)
{
    struct unit *unit = w->unit;
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (function)
        return function;
    struct position position = current_position(w);
    LLVMTypeRef pointer = pointer_type(unit);
    function = build_function(unit, name, pointer, TYPES(pointer, int_type(unit, 64)));
    mark_lookup(function);
    add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    LLVMValueRef service =
        load_pointer(unit, find_services(unit, LLVMGetParam(function, 0)), offset);
    bool takes_address = offset == offsetof(struct check_services, find);
    LLVMBuildRet(w->builder,
                 build_indirect_call(unit, service, pointer,
                                     (LLVMValueRef[]){LLVMGetParam(function, 1)}, takes_address));
    move_back(w, position);
    return function;
}

/* Widens the call of a primitive that gives the whole gang one pointer from the service. */
static void call_pure(struct widener *w, LLVMValueRef call, const char *name, size_t offset)
{
    LLVMValueRef caller = harmless_caller(w, name, offset);
    LLVMValueRef address =
        operand_count(call) ? get_scalar(w, LLVMGetOperand(call, 0), 0) : const_int(w->unit, 64, 0);
    LLVMValueRef result =
        build_call_to(w->unit, caller, VALUES(environment_load(w, ENV_LAUNCH), address));
    set_items(w, call, &result);
}

void widen_check_holds(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef all = test_holds(w, LLVMGetOperand(call, 0));
    set_items(w, call, &all);
}

void widen_check_find(struct widener *w, LLVMValueRef call)
{
    if (is_uniform(shape(w, call)))
        call_pure(w, call, "check.find", offsetof(struct check_services, find));
    else
        find_for_gang(w, call);
}

void widen_check_dynamic(struct widener *w, LLVMValueRef call)
{
    call_pure(w, call, "check.dynamic", offsetof(struct check_services, dynamic_shared));
}

void widen_check_quiet(struct widener *w, LLVMValueRef call)
{
    call_pure(w, call, "check.quiet", offsetof(struct check_services, quiet_roots));
}

/* Nothing referred to it so far, which is why it was visible. */
static LLVMValueRef adopt(const struct unit *unit, const char *name)
{
    LLVMValueRef table = LLVMGetNamedGlobal(unit->module, name);
    LLVMSetLinkage(table, LLVMPrivateLinkage);
    return table;
}

/* A struct check_table. */
static LLVMValueRef build_table(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    LLVMTypeRef word = int_type(unit, 32);
    LLVMTypeRef type =
        LLVMStructTypeInContext(unit->context, TYPES(pointer_type(unit), word, word), false);
    const struct analysis *kernel = map_get(&plan->analyses, unit->kernel);
    value_list variables = {0};
    uint64_t static_size = plan->shared_bytes;
    bool has_dynamic = false;
    FOR_GLOBALS (variable, unit->module) {
        const uint64_t *offset = map_get(&plan->shared, variable);
        if (!offset)
            continue;
        uint64_t size = LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(variable));
        if (LLVMIsDeclaration(variable)) {
            has_dynamic = true;
            static_size = *offset;
            continue;
        }
        LLVMValueRef fields[] = {constant_string(unit, name_of(variable)),
                                 int_like(word, (int64_t)*offset), int_like(word, (int64_t)size)};
        PUSH(&variables, LLVMConstStructInContext(unit->context, fields, 3, false));
    }
    LLVMValueRef fields[] = {
        constant_string(unit, name_of(unit->kernel)),
        adopt(unit, CHECK_SITES),
        adopt(unit, CHECK_ROOTS),
        constant_global(unit, "check.shared",
                        LLVMConstArray2(type, variables.items, variables.count)),
        int_like(word, (int64_t)variables.count),
        int_like(word, (int64_t)static_size),
        int_like(word, has_dynamic),
        int_like(word, unit->wave_size),
        int_like(word, plan->options->lanes_part),
        int_like(word, kernel->barriers_diverge),
        int_like(word, unit->is_cuda)};
    array_free(&variables);
    return constant_global(
        unit, "check.table",
        LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false));
}

void build_check_begin(struct unit *unit, LLVMValueRef launch, LLVMValueRef shared)
{
    LLVMValueRef begin =
        load_pointer(unit, find_services(unit, launch), offsetof(struct check_services, begin));
    build_indirect_call(unit, begin, void_type(unit), VALUES(launch, build_table(unit), shared));
}

void build_check_begin_block(struct unit *unit, LLVMValueRef launch)
{
    if (!(options_of(unit)->checks & ~CHECK_MEMORY))
        return;
    LLVMValueRef begin = load_pointer(unit, find_services(unit, launch),
                                      offsetof(struct check_services, begin_block));
    build_indirect_call(unit, begin, void_type(unit), NONE);
}
