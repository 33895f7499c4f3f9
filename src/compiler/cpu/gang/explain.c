#include "compiler/cpu/gang/explain.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <stdio.h>
#include <string.h>

void explain(const struct widener *w, LLVMValueRef instruction, const char *what, const char *why)
{
    if (!w->plan->options->explain || w->is_fallback || is_one_thread(w))
        return;
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    struct remark remark = {.line = LLVMGetDebugLocLine(instruction), .what = what, .why = why};
    remark.file = length ? strndup(file, length) : strdup("(unknown)");
    require_memory(remark.file != NULL);
    PUSH(&w->widening->remarks, remark);
}

static int compare_remarks(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : (a->line > b->line) - (a->line < b->line);
    order = order ? order : strcmp(a->what, b->what);
    return order ? order : strcmp(a->why, b->why);
}

void print_explanation(const struct plan *plan, struct widening *widening)
{
    struct text name = {0};
    text_add_demangled(&name, name_of(plan->unit->kernel));
    printf("%s\n  %s%u", text_string(&name), plan->unit->is_cuda ? "warps of " : "wave",
           plan->unit->wave_size);
    text_free(&name);
    bool in_strips = runs_in_strips(plan->options);
    const unsigned *block = in_strips ? plan->options->launched : plan->options->block;
    if (block_threads(plan->options))
        printf(", blocks of %u x %u x %u", block[swapped_axis(plan->options, 0)],
               block[swapped_axis(plan->options, 1)], block[swapped_axis(plan->options, 2)]);
    printf(": %u threads at a time, in vectors of %u\n", gang_size(plan), plan->lanes);
    if (plan->parts == MAX_PARTS && gang_size(plan) > plan->unit->wave_size)
        puts(
            "  waves run in pairs: they share loads and scalar work, and hide each other's delays");
    if (in_strips)
        puts("  vectors span neighbouring blocks: nothing ties a thread to its block or its wave");
    if (plan->options->lane_axis)
        printf("  vectors lie along threadIdx.%c: more addresses follow that than threadIdx.x\n",
               "xyz"[plan->options->lane_axis]);
    if (plan->gangs_in_turn)
        puts("  neighbouring blocks run row by row: nothing ties a wave to its block");
    if (plan->coroutines)
        printf("  each wave is a coroutine: %s\n", plan->may_wait
                                                       ? "a loop may be waiting for other threads"
                                                       : "waves may come to different barriers");
    for (size_t i = 0; i < plan->options->partings.count; i++)
        printf("  %s:%u: lanes may wait for each other: those that do go on in a slower copy\n",
               plan->options->partings.items[i].file, plan->options->partings.items[i].line);
    struct remark *remarks = widening->remarks.items;
    if (!remarks) {
        puts("  no gathers, scatters or lane-by-lane code");
        return;
    }
    qsort(remarks, widening->remarks.count, sizeof *remarks, compare_remarks);
    for (size_t i = 0; i < widening->remarks.count; i++)
        if (!i || compare_remarks(&remarks[i - 1], &remarks[i]))
            printf("  %s:%u: %s: %s\n", remarks[i].file, remarks[i].line, remarks[i].what,
                   remarks[i].why);
}
