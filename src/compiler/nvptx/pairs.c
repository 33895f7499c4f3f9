/* Chooses the wave64 kernels that could tell a wave from two warps, and replaces each by two paired
 * ones: for whole waves, and for a block that ends in part of one. The others run as they are. */
#include "compiler/nvptx/pairs.h"

#include "abi/nvidia_kernel.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <llvm-c/Target.h>

/* Both hold the callers of their functions too. */
struct survey {
    struct map observing; /* no kernel that calls one can stay as it is */
    struct map joint;     /* a paired kernel calls these for both its lanes at once */
};

/* Two warps do what a wave does at a barrier, if each comes there whole or has ended. */
static bool barriers_need_wave(struct unit *unit, LLVMValueRef kernel)
{
    struct flow flow;
    build_plain_flow(unit, kernel, &flow);
    struct agreement *agreement = find_agreement(&flow, kernel, NULL);
    FOR_INSTRUCTIONS (instruction, kernel) {
        if (!is_barrier(instruction))
            continue;
        const struct node *node = flow_node(&flow, LLVMGetInstructionParent(instruction));
        for (; node->parent; node = node->parent) {
            struct agreement here = agreement[node->index];
            if ((!here.arrives && !here.others_return) || (node_is_header(node) && !here.leaves))
                return true;
        }
    }
    return false;
}

static void survey_function(struct unit *unit, struct survey *survey, LLVMValueRef function)
{
    static const struct map no_versions;
    bool observes = false, is_joint = false, has_barrier = false;
    FOR_INSTRUCTIONS (instruction, function) {
        observes |= has_effect(instruction, EFFECT_LANES) || orders_lanes(instruction);
        has_barrier |= is_barrier(instruction);
        is_joint |= is_wave_operation(&no_versions, instruction) || may_poll(instruction) ||
                    asks_position(instruction);
    }
    if (observes || (has_barrier && (!is_kernel(function) || barriers_need_wave(unit, function))))
        add_with_callers(&survey->observing, function);
    if (is_joint)
        add_with_callers(&survey->joint, function);
}

static LLVMValueRef declare_like(struct unit *unit, LLVMValueRef original, const char *suffix,
                                 LLVMTypeRef type)
{
    char *name = string_format("%s%s", name_of(original), suffix);
    require_memory(name != NULL);
    LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
    free(name);
    LLVMSetLinkage(function, LLVMGetLinkage(original));
    LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(original));
    copy_attributes(function, original, LLVMAttributeFunctionIndex);
    return function;
}

/* It takes each argument twice and gives two results. The hidden parameter for the lanes has a bit
 * for each of the pair. */
static LLVMValueRef declare_version(struct unit *unit, LLVMValueRef original)
{
    unsigned own = LLVMCountParams(original) - HIDDEN_PARAMETERS, count = 0;
    LLVMTypeRef types[HALVES * own + HIDDEN_PARAMETERS];
    for (unsigned i = 0; i < LLVMCountParams(original); i++)
        for (int copies = i < own ? HALVES : 1; copies > 0; copies--)
            types[count++] = LLVMTypeOf(LLVMGetParam(original, i));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(original));
    if (!is_void(result))
        result = LLVMStructTypeInContext(unit->context, TYPES(result, result), false);
    return declare_like(unit, original, NVIDIA_PAIRED_SUFFIX,
                        LLVMFunctionType(result, types, count, false));
}

/* Adds those that `function` leads to. */
static void declare_versions(struct unit *unit, const struct survey *survey, LLVMValueRef function,
                             struct map *versions)
{
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (map_get(&survey->joint, callee) && !map_get(versions, callee)) {
            MAP_PUT(versions, callee, declare_version(unit, callee));
            declare_versions(unit, survey, callee, versions);
        }
    }
}

static struct pairer open_pairer(struct unit *unit, LLVMValueRef original,
                                 const struct map *versions)
{
    struct pairer pairer = {.unit = unit, .versions = versions};
    build_plain_flow(unit, original, &pairer.flow);
    pairer.agreement = find_agreement(&pairer.flow, original, &pairer.varying);
    return pairer;
}

static void close_pairer(struct pairer *pairer)
{
    map_free(&pairer->varying);
    for (int half = 0; half < HALVES; half++)
        map_free(&pairer->copies[half]);
}

static void start_body(struct unit *unit, LLVMValueRef function)
{
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
}

static void end_body(struct unit *unit, LLVMValueRef function, struct pair result)
{
    if (result.of[LOWER])
        LLVMBuildAggregateRet(unit->builder, result.of, HALVES);
    else
        LLVMBuildRetVoid(unit->builder);
    unit_run_llvm_on(unit, function, "unreachableblockelim,mem2reg,adce");
}

static void define_version(struct unit *unit, LLVMValueRef original, const struct map *versions)
{
    struct pairer pairer = open_pairer(unit, original, versions);
    LLVMValueRef version = map_get(versions, original), launch = launch_parameter(version);
    for (unsigned i = 0; i + HIDDEN_PARAMETERS < LLVMCountParams(original); i++)
        for (int half = 0; half < HALVES; half++)
            MAP_PUT(&pairer.copies[half], LLVMGetParam(original, i),
                    LLVMGetParam(version, HALVES * i + (unsigned)half));
    set_pair_value(&pairer, launch_parameter(original), (struct pair){{launch, launch}});
    start_body(unit, version);
    struct pair active;
    for (int half = 0; half < HALVES; half++)
        active.of[half] = LLVMBuildIsNotNull(
            unit->builder, build_by(unit, lanes_parameter(version), LLVMAnd, 1 << half), "active");
    end_body(unit, version, pair_body(&pairer, active));
    close_pairer(&pairer);
}

static void add_kernel(struct pairer *pairer, LLVMValueRef original, bool ragged)
{
    struct unit *unit = pairer->unit;
    const char *suffix = ragged ? NVIDIA_PAIRED_SUFFIX NVIDIA_RAGGED_SUFFIX : NVIDIA_PAIRED_SUFFIX;
    LLVMValueRef kernel = declare_like(unit, original, suffix, LLVMGlobalGetValueType(original));
    if (kernel_launch_bound(original) < DEFAULT_MAX_THREADS)
        set_kernel_launch_bound(kernel, nvidia_paired_threads(kernel_launch_bound(original)));
    for (unsigned i = 0; i < LLVMCountParams(original); i++) {
        LLVMValueRef parameter = LLVMGetParam(kernel, i);
        copy_attributes(kernel, original, i + 1);
        set_pair_value(pairer, LLVMGetParam(original, i), (struct pair){{parameter, parameter}});
    }
    start_body(unit, kernel);
    LLVMValueRef yes = const_int(unit, 1, 1);
    struct pair active = ragged ? build_present_pair(unit) : (struct pair){{yes, yes}};
    end_body(unit, kernel, pair_body(pairer, active));
}

static void replace_kernel(struct unit *unit, LLVMValueRef original, const struct map *versions)
{
    struct pairer pairer = open_pairer(unit, original, versions);
    add_kernel(&pairer, original, false);
    if (!nvptx_plan(unit)->whole_waves)
        add_kernel(&pairer, original, true);
    close_pairer(&pairer);
    LLVMDeleteFunction(original);
}

void nvptx_pair_lanes(struct unit *unit)
{
    struct survey survey = {0};
    struct map versions = {0};
    value_list originals = {0};
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            PUSH(&originals, function);
    for (size_t i = 0; i < originals.count; i++)
        survey_function(unit, &survey, originals.items[i]);
    for (size_t i = 0; i < originals.count; i++)
        if (is_kernel(originals.items[i]) && map_get(&survey.observing, originals.items[i]))
            declare_versions(unit, &survey, originals.items[i], &versions);
    for (size_t i = 0; i < originals.count; i++) {
        LLVMValueRef original = originals.items[i];
        if (map_get(&versions, original))
            define_version(unit, original, &versions);
        else if (is_kernel(original) && map_get(&survey.observing, original))
            replace_kernel(unit, original, &versions);
    }
    array_free(&originals);
    map_free(&versions);
    map_free(&survey.observing);
    map_free(&survey.joint);
}
