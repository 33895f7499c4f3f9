/* A function that stays a call is widened with nothing known of its arguments, so inlining is the
 * rule. The exceptions keep the code finite and the compile time near linear. */
#include "compiler/front/front.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

/* A function stays a call if it is this long, and its copies would add up to this much. */
enum { LARGE_FUNCTION = 300, LARGE_TOTAL = 4000 };

struct summary {
    uint64_t size; /* with what gets inlined into it */
    bool open, recursive, inlined;
    bool needs_kernel; /* has a barrier, or asks what lies in the kernel's frame */
};

static const struct summary *decide(struct map *summaries, LLVMValueRef function)
{
    struct summary *summary = map_get(summaries, function);
    if (summary) {
        summary->recursive |= summary->open;
        return summary;
    }
    summary = ALLOCATE(struct summary, 1);
    MAP_PUT(summaries, function, summary);
    summary->open = true;
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        summary->size++;
        summary->needs_kernel |=
            is_barrier(instruction) || calls_primitive(instruction, PRIMITIVE_IS_PRIVATE);
        if (!callee || LLVMIsDeclaration(callee))
            continue;
        remove_attribute(instruction, "noinline");
        remove_attribute(instruction, "alwaysinline");
        const struct summary *below = decide(summaries, callee);
        summary->needs_kernel |= below->needs_kernel;
        if (below->inlined)
            summary->size += below->size;
    }
    summary->open = false;

    uint64_t copies = 0;
    FOR_USERS (user, function)
        copies++;
    bool large =
        copies > 1 && summary->size > LARGE_FUNCTION && summary->size * copies > LARGE_TOTAL;
    /* Only the device library's rare paths still say noinline. */
    large |= has_attribute(function, "noinline");
    summary->inlined =
        !summary->recursive && !is_kernel(function) && (summary->needs_kernel || !large);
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

const struct pass front_inlining[] = {
    {"promote", .llvm = "function(lower-expect,sroa,early-cse)"},
    {"choose-inlining", .change = front_choose_inlining},
    {"inline", .llvm = "always-inline,globaldce,function(sroa,early-cse)"},
    END_OF_PASSES,
};
