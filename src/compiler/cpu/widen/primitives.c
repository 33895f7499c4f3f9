/* Indices, sizes, clocks and the calls into the runtime: see abi/primitives.h. */
#include "compiler/cpu/widen/widen.h"

#include "compiler/front/front.h"
#include "abi/primitives.h"
#include "compiler/cpu/check/check.h"

static LLVMValueRef launch_word(struct widener *w, size_t offset, int64_t index)
{
    return launch_load(w, offset + (size_t)index * sizeof(uint32_t), int_type(w->unit, 32));
}

LLVMValueRef block_dimension(struct widener *w, unsigned axis)
{
    if (w->plan->block[axis])
        return const_int(w->unit, 32, w->plan->block[axis]);
    return launch_word(w, offsetof(struct cpu_launch, block), axis);
}

LLVMValueRef grid_dimension(struct widener *w, unsigned axis)
{
    return launch_word(w, offsetof(struct cpu_launch, grid), axis);
}

/* `number` is below 1024 and `divisor` at most that, so floats are exact enough. */
static LLVMValueRef divide_small(struct widener *w, LLVMValueRef number, LLVMValueRef divisor)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(number), real = LLVMFloatTypeInContext(w->unit->context);
    if (!is_vector(type))
        return LLVMBuildUDiv(builder, number, divisor, "");
    LLVMValueRef factor = LLVMBuildFDiv(builder, real_like(real, 1 + 0x1p-14),
                                        LLVMBuildSIToFP(builder, divisor, real, ""), "");
    LLVMValueRef quotient = LLVMBuildFMul(
        builder, LLVMBuildSIToFP(builder, number, type_like(type, real), ""), splat(w, factor), "");
    return LLVMBuildFPToSI(builder, quotient, type, "");
}

static void widen_thread_index(struct widener *w, LLVMValueRef call, unsigned axis)
{
    LLVMBuilderRef builder = w->builder;
    const struct plan *plan = w->plan;
    bool regular = thread_index_is_regular(plan, axis);
    bool last = axis == 2 || (plan->block[2] == 1 && (axis == 1 || plan->block[1] == 1));
    LLVMValueRef first =
        LLVMBuildNUWMul(builder, w->gang, const_int(w->unit, 32, gang_size(plan)), "");
    LLVMValueRef step = const_int(w->unit, 32, 1), size = block_dimension(w, axis),
                 parts[MAX_PARTS];
    for (unsigned below = 0; below < axis; below++)
        step = LLVMBuildMul(builder, step, block_dimension(w, below), "");
    FOR_PARTS (p, w) {
        LLVMValueRef index =
            LLVMBuildNUWAdd(builder, first, const_int(w->unit, 32, (int64_t)p * plan->lanes), "");
        if (!regular)
            index = LLVMBuildAdd(builder, splat(w, index),
                                 const_lane_numbers(w, LLVMTypeOf(first), 1), "");
        index = axis ? divide_small(w, index, step) : index;
        if (!last) {
            LLVMValueRef whole = LLVMBuildMul(builder, divide_small(w, index, size),
                                              regular ? size : splat(w, size), "");
            index = LLVMBuildSub(builder, index, whole, "");
        }
        parts[p] = index;
    }
    set_items(w, call, parts);
}

static int64_t constant_axis(LLVMValueRef call)
{
    int64_t axis;
    if (!integer_constant(LLVMGetOperand(call, 0), &axis) || axis < 0 || axis > 2)
        fail_at(call, "%s needs a constant axis", name_of(callee_of(call)));
    return axis;
}

/* Returns NULL if `call` is none of the values that a whole gang shares. */
static LLVMValueRef uniform_primitive(struct widener *w, LLVMValueRef call)
{
    int axis = axis_of(call, "workgroup.id");
    if (axis >= 0)
        return environment_load(w, ENV_BLOCK + (unsigned)axis);
    if (calls(call, "__rosehip_block_dim"))
        return block_dimension(w, (unsigned)constant_axis(call));
    if (calls(call, "__rosehip_grid_dim"))
        return grid_dimension(w, (unsigned)constant_axis(call));
    if (calls(call, "__rosehip_dynamic_shared_size"))
        return launch_word(w, offsetof(struct cpu_launch, dynamic_shared), 0);
    if (calls(call, "__rosehip_grid_state"))
        return launch_load(w, offsetof(struct cpu_launch, grid_state), pointer_type(w->unit));
    if (calls(call, "llvm.amdgcn.wavefrontsize"))
        return const_int(w->unit, 32, w->unit->wave_size);
    if (reads_clock(call))
        return call_service(w, offsetof(struct cpu_services, clock), int_type(w->unit, 64), NONE);
    return NULL;
}

static LLVMValueRef lies_between(struct widener *w, LLVMValueRef pointers, LLVMValueRef start,
                                 LLVMValueRef end)
{
    if (is_vector(LLVMTypeOf(pointers)))
        start = splat(w, start), end = splat(w, end);
    return LLVMBuildAnd(w->builder, LLVMBuildICmp(w->builder, LLVMIntUGE, pointers, start, ""),
                        LLVMBuildICmp(w->builder, LLVMIntULT, pointers, end, ""), "");
}

static void widen_space_test(struct widener *w, LLVMValueRef call, bool wants_private)
{
    struct unit *unit = w->unit;
    if (wants_private && w->analysis->function != unit->kernel)
        fail_at(call,
                "__builtin_amdgcn_is_private is not supported in a function that is not inlined");
    enum level level = shape(w, call).level;
    LLVMValueRef shared = environment_load(w, ENV_SHARED), results[MAX_PARTS];
    LLVMValueRef end =
        build_byte_offset(unit, shared, const_int(unit, 64, (int64_t)w->plan->shared_bytes));
    for (unsigned p = 0; p < item_count(w, LLVMTypeOf(call), level); p++) {
        LLVMValueRef pointers = get_item(w, LLVMGetOperand(call, 0), level, p);
        results[p] = lies_between(w, pointers, shared, end);
        if (!wants_private)
            continue;
        LLVMValueRef top = build_intrinsic(unit, "llvm.frameaddress", TYPES(pointer_type(unit)),
                                           VALUES(const_int(unit, 32, 0)));
        LLVMValueRef bottom =
            build_intrinsic(unit, "llvm.stacksave", TYPES(pointer_type(unit)), NONE);
        results[p] = LLVMBuildAnd(w->builder, lies_between(w, pointers, bottom, top),
                                  LLVMBuildNot(w->builder, results[p], ""), "");
    }
    set_items(w, call, results);
}

static LLVMValueRef run_service(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                void *unused)
{
    (void)call, (void)unused;
    return call_service(w, offsetof(struct cpu_services, lane), int_type(w->unit, 64),
                        VALUES(environment_load(w, ENV_THREAD), operands[0], operands[1],
                               operands[2], operands[3]));
}

bool widen_primitive(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef parts[MAX_PARTS] = {uniform_primitive(w, call)};
    int axis = axis_of(call, "workitem.id");
    if (parts[0]) {
        set_items(w, call, parts);
    } else if (axis >= 0) {
        widen_thread_index(w, call, (unsigned)axis);
    } else if (calls(call, "__rosehip_lane_id")) {
        FOR_PARTS (p, w)
            parts[p] = const_int(w->unit, 32, (int64_t)p * w->plan->lanes);
        set_items(w, call, parts);
    } else if (calls(call, "llvm.amdgcn.is.shared") || calls(call, "llvm.amdgcn.is.private")) {
        widen_space_test(w, call, calls(call, "llvm.amdgcn.is.private"));
    } else if (is_check(call)) {
        widen_check(w, call);
    } else if (calls(call, "__rosehip_service")) {
        explain(w, call, "lane by lane", "printf, malloc and assert call the runtime");
        each_lane(w, call, run_service, NULL);
    } else if (calls(call, "llvm.trap") || calls(call, "llvm.debugtrap") ||
               calls(call, "llvm.ubsantrap")) {
        LLVMValueRef zero = const_int(w->unit, 64, 0);
        LLVMValueRef operands[] = {const_int(w->unit, 32, SERVICE_TRAP), zero, zero, zero};
        run_service(w, call, operands, NULL);
    } else {
        return false;
    }
    return true;
}
