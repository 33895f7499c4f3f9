/* A function that stays a call is widened with nothing known of its arguments, so inlining is the
 * rule. The exceptions keep the code finite and the compile time near linear. */
#include "compiler/front/front.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/registers.h"
#include "compiler/ir/waits.h"

/* A function stays a call if it is this long, and its copies would add up to this much. */
enum { LARGE_FUNCTION = 300, LARGE_TOTAL = 4000 };
/* Copies multiply where its callers are inlined too. All of them together may add up to this much.
 * That holds even for a function with a barrier, whose waves must then be coroutines. */
enum { HUGE_TOTAL = 40000 };
/* What these take to compile, in instructions. */
enum { BARRIER_WEIGHT = 100, CALL_WEIGHT = 20 };
/* A chain of calls that is longer than the first is inlined in stretches of the second. */
enum { LONG_CHAIN = 24, CHAIN_STEP = 6 };

struct summary {
    uint64_t size, weight; /* with what gets inlined into it */
    uint64_t paths;        /* of calls that lead to it; 0 until they are counted */
    bool seen, open, recursive, inlined;
    bool waits, asks_for_frame; /* the latter: what lies in the kernel's frame */
};

static struct summary *summary_of(struct map *summaries, LLVMValueRef function)
{
    if (!map_get(summaries, function))
        MAP_PUT(summaries, function, ALLOCATE(struct summary, 1));
    return map_get(summaries, function);
}

/* Stops counting at HUGE_TOTAL. A way round a cycle counts once. */
static uint64_t count_paths(struct map *summaries, LLVMValueRef function)
{
    struct summary *summary = summary_of(summaries, function);
    if (summary->paths)
        return summary->paths;
    summary->paths = 1;
    uint64_t paths = 0;
    FOR_USERS (user, function)
        if (callee_of(user) == function)
            paths += count_paths(summaries, function_of(user));
    if (paths)
        summary->paths = paths < HUGE_TOTAL ? paths : HUGE_TOTAL;
    return summary->paths;
}

static bool is_worth_inlining(struct map *summaries, LLVMValueRef function)
{
    const struct summary *summary = summary_of(summaries, function);
    if (summary->asks_for_frame || passes_resource(function))
        return true;
    uint64_t copies = 0;
    FOR_USERS (user, function)
        copies++;
    uint64_t paths = count_paths(summaries, function);
    uint64_t light = paths < HUGE_TOTAL ? LARGE_FUNCTION : 2 * CALL_WEIGHT;
    if (copies > 1 && summary->weight > light && summary->weight * paths > HUGE_TOTAL)
        return false;
    bool large =
        copies > 1 && summary->size > LARGE_FUNCTION && summary->size * copies > LARGE_TOTAL;
    /* Only the device library's rare paths still say noinline. */
    return summary->waits || (!large && !has_attribute(function, "noinline"));
}

/* CUDA's lanes can wait for each other only within one function. */
static bool may_wait_for_lanes(LLVMValueRef instruction)
{
    return mask_of(instruction) || (address_of(instruction) && may_watch_others(instruction));
}

static const struct summary *decide(struct map *summaries, LLVMValueRef function)
{
    struct summary *summary = summary_of(summaries, function);
    if (summary->seen) {
        summary->recursive |= summary->open;
        return summary;
    }
    summary->seen = summary->open = true;
    bool is_imported = string_attribute(function, CUDA_ATTRIBUTE) != NULL;
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        summary->size++;
        summary->weight += is_barrier(instruction) ? BARRIER_WEIGHT : 1;
        summary->waits |=
            is_barrier(instruction) || (is_imported && may_wait_for_lanes(instruction));
        summary->asks_for_frame |=
            calls_primitive(instruction, PRIMITIVE_IS_PRIVATE) || uses_m0(instruction);
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        remove_attribute(instruction, "noinline");
        remove_attribute(instruction, "alwaysinline");
        const struct summary *below = decide(summaries, callee);
        summary->waits |= below->waits && below->inlined;
        summary->asks_for_frame |= below->asks_for_frame;
        summary->size += below->inlined ? below->size : 0;
        summary->weight += below->inlined ? below->weight : CALL_WEIGHT;
    }
    summary->open = false;
    summary->inlined =
        !summary->recursive && !is_kernel(function) && is_worth_inlining(summaries, function);
    remove_attribute(function, "alwaysinline");
    remove_attribute(function, "noinline");
    if (summary->inlined)
        add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    return summary;
}

void front_choose_inlining(struct unit *unit)
{
    struct map summaries = {0};
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            decide(&summaries, function);
    map_free(&summaries);
}

/* The longest chain of inlined calls that starts with the function. */
static unsigned height_of(struct map *heights, LLVMValueRef function)
{
    if (!function || LLVMIsDeclaration(function) || !has_attribute(function, "alwaysinline"))
        return 0;
    unsigned *height = map_get(heights, function);
    if (height)
        return *height;
    height = ALLOCATE(unsigned, 1);
    MAP_PUT(heights, function, height);
    FOR_INSTRUCTIONS (instruction, function) {
        unsigned through = 1 + height_of(heights, callee_of(instruction));
        *height = through > *height ? through : *height;
    }
    return *height;
}

/* LLVM may inline from the bottom up, and so copy a function once for each one above it. */
void front_shorten_chains(struct unit *unit)
{
    struct map heights = {0};
    value_list held = {0};
    bool is_long = false;
    FOR_FUNCTIONS (function, unit->module) {
        unsigned height = height_of(&heights, function);
        is_long |= height > LONG_CHAIN;
        if (height && height % CHAIN_STEP == 0)
            PUSH(&held, function);
    }
    map_free(&heights);
    if (is_long) {
        for (size_t i = 0; i < held.count; i++)
            remove_attribute(held.items[i], "alwaysinline");
        unit_run_llvm(unit, "always-inline");
        for (size_t i = 0; i < held.count; i++)
            add_attribute(held.items[i], LLVMAttributeFunctionIndex, "alwaysinline", 0);
        front_shorten_chains(unit);
    }
    array_free(&held);
}

const struct pass front_inlining[] = {
    {"promote", .llvm = "function(lower-expect,sroa,early-cse)"},
    {"choose-inlining", .change = front_choose_inlining},
    {"shorten-chains", .change = front_shorten_chains},
    {"inline", .llvm = "always-inline,globaldce,function(sroa,early-cse)"},
    END_OF_PASSES,
};
