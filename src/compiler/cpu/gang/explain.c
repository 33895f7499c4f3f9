/* The report of `rosehip explain`. */
#include "base/text.h"
#include "compiler/cpu/widen/widen.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <stdio.h>
#include <string.h>

void assume_usual_block(struct plan *plan)
{
    static const unsigned usual[][3] = {{256, 1, 1}, {16, 16, 1}, {16, 4, 4}};
    int last_axis = 0;
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (axis_of(instruction, PRIMITIVE_THREAD_INDEX) > last_axis)
                last_axis = axis_of(instruction, PRIMITIVE_THREAD_INDEX);
    memcpy(plan->block, usual[last_axis], sizeof plan->block);
}

void explain(const struct widener *w, LLVMValueRef instruction, const char *what, const char *why)
{
    if (!w->plan->explain)
        return;
    unsigned length;
    const char *file = LLVMGetDebugLocFilename(instruction, &length);
    struct remark remark = {.line = LLVMGetDebugLocLine(instruction), .what = what, .why = why};
    remark.file = length ? strndup(file, length) : strdup("(unknown)");
    require_memory(remark.file != NULL);
    PUSH(&w->plan->remarks, remark);
}

static int compare_remarks(const void *left, const void *right)
{
    const struct remark *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    order = order ? order : (a->line > b->line) - (a->line < b->line);
    order = order ? order : strcmp(a->what, b->what);
    return order ? order : strcmp(a->why, b->why);
}

void print_explanation(struct plan *plan, const char *kernel)
{
    struct text name = {0};
    text_add_demangled(&name, kernel);
    printf("%s\n  wave%u", text_string(&name), plan->unit->wave_size);
    text_free(&name);
    if (block_threads(plan))
        printf(", blocks of %u x %u x %u", plan->block[0], plan->block[1], plan->block[2]);
    printf(": %u threads at a time, in vectors of %u\n", gang_size(plan), plan->lanes);
    if (plan->coroutines)
        printf("  each wave is a coroutine: %s\n", plan->may_wait
                                                       ? "a loop may be waiting for other threads"
                                                       : "waves may come to different barriers");
    struct remark *remarks = plan->remarks.items;
    if (!remarks) {
        puts("  no gathers, scatters or lane-by-lane code");
        return;
    }
    qsort(remarks, plan->remarks.count, sizeof *remarks, compare_remarks);
    for (size_t i = 0; i < plan->remarks.count; i++)
        if (!i || compare_remarks(&remarks[i - 1], &remarks[i]))
            printf("  %s:%u: %s: %s\n", remarks[i].file, remarks[i].line, remarks[i].what,
                   remarks[i].why);
}
