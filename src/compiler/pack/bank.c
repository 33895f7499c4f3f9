/* Chooses the variables that a back end may keep in NVIDIA's constant bank. */
#include "compiler/pack/pack.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

struct candidate {
    LLVMValueRef variable;
    uint64_t size, align;
    bool is_known; /* the host cannot change it, so many of its reads will be folded */
    size_t number; /* keeps the order of equals */
};

static bool is_in_initializer(LLVMValueRef constant)
{
    FOR_USERS (user, constant)
        if (LLVMIsAGlobalValue(user) || (LLVMIsAConstant(user) && is_in_initializer(user)))
            return true;
    return false;
}

/* The private ones are strings and the first values of local arrays. */
static bool may_be_banked(LLVMValueRef variable)
{
    return space_of(variable) == SPACE_CONSTANT && !LLVMIsDeclaration(variable) &&
           LLVMGetLinkage(variable) != LLVMPrivateLinkage && LLVMGetFirstUse(variable) &&
           !is_in_initializer(variable);
}

static int by_merit(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->is_known != b->is_known)
        return a->is_known ? 1 : -1;
    if (a->size != b->size)
        return a->size > b->size ? 1 : -1;
    return a->number > b->number ? 1 : -1;
}

/* The most that it can take, in whatever order the variables are placed. */
static uint64_t room_for(const struct candidate *candidate)
{
    uint64_t size = candidate->size ? candidate->size : 1;
    uint64_t padding =
        candidate->align > NVIDIA_BANK_STEP ? candidate->align - NVIDIA_BANK_STEP : 0;
    return size + -size % NVIDIA_BANK_STEP + padding;
}

uint64_t pack_choose_banked(const struct unit *unit, struct map *banked)
{
    ARRAY(struct candidate) candidates = {0};
    FOR_GLOBALS (g, unit->module) {
        if (!may_be_banked(g))
            continue;
        PUSH(&candidates,
             (struct candidate){g, LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(g)),
                                LLVMPreferredAlignmentOfGlobal(unit->layout, g),
                                !LLVMIsExternallyInitialized(g), candidates.count});
    }
    if (candidates.count)
        qsort(candidates.items, candidates.count, sizeof *candidates.items, by_merit);
    uint64_t left = NVIDIA_BANK_SIZE, align = NVIDIA_BANK_STEP;
    for (size_t i = 0; i < candidates.count; i++) {
        const struct candidate *candidate = &candidates.items[i];
        if (candidate->align > NVIDIA_BANK_ALIGN || room_for(candidate) > left)
            continue;
        left -= room_for(candidate);
        align = candidate->align > align ? candidate->align : align;
        MAP_PUT(banked, candidate->variable, candidate->variable);
    }
    array_free(&candidates);
    return align;
}
