/* The CPU's lowering of each primitive of abi/primitives.def. */
#include "compiler/cpu/widen/function.h"

#include "abi/cpu_kernel.h"
#include "abi/primitives.h"
#include "base/invariant.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/explain.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/operation.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/widen/debug.h"
#include "compiler/cpu/widen/wave.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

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
    bool regular = is_one_thread(w) || thread_index_is_regular(plan, axis);
    bool last =
        axis == 2 || (plan->options->block[2] == 1 && (axis == 1 || plan->options->block[1] == 1));
    LLVMValueRef threads = const_int(w->unit, 32, is_one_thread(w) ? 1 : gang_size(plan));
    LLVMValueRef first = LLVMBuildNUWMul(builder, w->gang, threads, "");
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

static void widen_service(struct widener *w, LLVMValueRef call)
{
    explain(w, call, "lane by lane", "printf, malloc and assert call the runtime");
    each_lane(w, call, run_service, NULL);
}

static void widen_trap(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef zero = const_int(w->unit, 64, 0);
    LLVMValueRef operands[] = {const_int(w->unit, 32, SERVICE_TRAP), zero, zero, zero};
    run_service(w, call, operands, NULL);
}

static void widen_lane_number(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef first_lanes[MAX_PARTS];
    FOR_PARTS (p, w)
        first_lanes[p] = const_int(w->unit, 32, (int64_t)p * w->plan->lanes);
    set_items(w, call, first_lanes);
}

static LLVMValueRef reciprocal(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                               LLVMTypeRef type)
{
    (void)call;
    return LLVMBuildFDiv(w->builder, real_like(type, 1), operands[0], "");
}

static LLVMValueRef reciprocal_root(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                    LLVMTypeRef type)
{
    (void)call, (void)type;
    return build_reciprocal_root(w, operands[0]);
}

static LLVMValueRef root_estimate(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                                  LLVMTypeRef type)
{
    (void)call, (void)type;
    return build_root_estimate(w, operands[0]);
}

static LLVMValueRef root(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                         LLVMTypeRef type)
{
    (void)call;
    return build_intrinsic(w->unit, "llvm.sqrt", TYPES(type), operands, 1);
}

static LLVMValueRef scale(struct widener *w, LLVMValueRef call, LLVMValueRef *operands,
                          LLVMTypeRef type)
{
    (void)call, (void)type;
    return build_scale(w, operands[0], operands[1]);
}

static void set_uniform(struct widener *w, LLVMValueRef call, LLVMValueRef value)
{
    ASSERT(is_uniform(shape(w, call)));
    set_items(w, call, &value);
}

/* The switch has no default, so that a row without a case does not build. */
void widen_primitive(struct widener *w, LLVMValueRef call)
{
    struct unit *unit = w->unit;
    ASSERT(!observes_wave(call) || gang_size(w->plan) == unit->wave_size);
    switch (primitive_of(call)->id) {
    case PRIMITIVE_THREAD_INDEX: widen_thread_index(w, call, required_axis(call)); break;
    case PRIMITIVE_BLOCK_INDEX:
        set_uniform(w, call, environment_load(w, ENV_BLOCK + required_axis(call)));
        break;
    case PRIMITIVE_BLOCK_SIZE: set_uniform(w, call, block_dimension(w, required_axis(call))); break;
    case PRIMITIVE_GRID_SIZE: set_uniform(w, call, grid_dimension(w, required_axis(call))); break;
    case PRIMITIVE_GRID_THREADS: set_uniform(w, call, grid_threads(w, required_axis(call))); break;
    case PRIMITIVE_GRID_STATE:
        set_uniform(w, call,
                    launch_load(w, offsetof(struct cpu_launch, grid_state), pointer_type(unit)));
        break;
    case PRIMITIVE_DYNAMIC_SHARED_SIZE:
        set_uniform(
            w, call,
            launch_load(w, offsetof(struct cpu_launch, dynamic_shared), int_type(unit, 32)));
        break;
    case PRIMITIVE_WAVE_SIZE: set_uniform(w, call, const_int(unit, 32, unit->wave_size)); break;
    case PRIMITIVE_LANE_NUMBER: widen_lane_number(w, call); break;

    case PRIMITIVE_BALLOT: widen_ballot(w, call); break;
    case PRIMITIVE_READ_FIRST_LANE:
    case PRIMITIVE_READ_LANE: widen_read_lane(w, call); break;
    case PRIMITIVE_PULL: widen_pull(w, call); break;
    case PRIMITIVE_PUSH: widen_push(w, call); break;
    case PRIMITIVE_WAVE_BARRIER: break; /* a gang is in lockstep anyway */
    case PRIMITIVE_MATRIX: widen_matrix(w, call); break;

    case PRIMITIVE_ACTIVE_LANES:
    case PRIMITIVE_WARP_SYNC:
    case PRIMITIVE_WARP_VOTE:
    case PRIMITIVE_WARP_SHUFFLE:
    case PRIMITIVE_WARP_MATCH:
    case PRIMITIVE_WARP_REDUCE:
    case PRIMITIVE_WARP_MET: fail_at(call, "internal: lower-meetings has not run");

    case PRIMITIVE_NAMED_BARRIER: widen_named_barrier(w, call); break;
    case PRIMITIVE_BARRIER:
        ASSERT(w->plan->coroutines); /* otherwise it ends a piece: see pieces.c */
        call_service(w, offsetof(struct cpu_services, barrier), void_type(unit),
                     VALUES(environment_load(w, ENV_THREAD)));
        break;
    case PRIMITIVE_SLEEP: build_compiler_fence(unit); break;
    case PRIMITIVE_CYCLE_CLOCK:
    case PRIMITIVE_STEADY_CLOCK:
        set_uniform(
            w, call,
            call_service(w, offsetof(struct cpu_services, clock), int_type(unit, 64), NONE));
        break;

    case PRIMITIVE_IS_SHARED: widen_space_test(w, call, false); break;
    case PRIMITIVE_IS_PRIVATE: widen_space_test(w, call, true); break;
    case PRIMITIVE_RECIPROCAL: widen_elementwise(w, call, reciprocal); break;
    case PRIMITIVE_RECIPROCAL_ROOT: widen_elementwise(w, call, reciprocal_root); break;
    case PRIMITIVE_ROOT_ESTIMATE: widen_elementwise(w, call, root_estimate); break;
    case PRIMITIVE_ROOT: widen_elementwise(w, call, root); break;
    case PRIMITIVE_SCALE: widen_elementwise(w, call, scale); break;

    case PRIMITIVE_DOT_SIGNED:
    case PRIMITIVE_DOT_UNSIGNED:
    case PRIMITIVE_DOT_MIXED:
    case PRIMITIVE_DOT_SHORTS:
    case PRIMITIVE_PICK_BYTES: widen_elementwise(w, call, build_packed_by_hook); break;
    case PRIMITIVE_PACKED: widen_elementwise(w, call, build_packed); break;

    case PRIMITIVE_SERVICE: widen_service(w, call); break;
    case PRIMITIVE_TRAP:
    case PRIMITIVE_DEBUG_TRAP:
    case PRIMITIVE_SANITIZER_TRAP: widen_trap(w, call); break;

    case PRIMITIVE_CHECK_GANG: widen_check_gang(w, call); break;
    case PRIMITIVE_CHECK_HOLDS: widen_check_holds(w, call); break;
    case PRIMITIVE_CHECK_FIND: widen_check_find(w, call); break;
    case PRIMITIVE_CHECK_DYNAMIC: widen_check_dynamic(w, call); break;
    case PRIMITIVE_CHECK_QUIET: widen_check_quiet(w, call); break;
    case PRIMITIVE_DEBUG_VARIABLE: debug_describe_variable(w, call); break;
    }
}
