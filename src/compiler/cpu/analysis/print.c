#include "compiler/cpu/analysis/print.h"

#include "base/text.h"
#include "compiler/cpu/analysis/analysis.h"
#include "compiler/cpu/analysis/deferral.h"
#include "compiler/cpu/analysis/fast_paths.h"
#include "compiler/cpu/analysis/records.h"
#include "compiler/cpu/analysis/regions.h"
#include "compiler/ir/inspect.h"

#include <inttypes.h>
#include <string.h>

static const char *const level_names[] = {[LEVEL_NONE] = "none",
                                          [LEVEL_BLOCK] = "block",
                                          [LEVEL_GANG] = "gang",
                                          [LEVEL_PART] = "part",
                                          [LEVEL_LANE] = "lane"};

static const char *yes_or_no(bool answer)
{
    return answer ? "yes" : "no";
}

/* Ends the line. */
static void print_instruction(LLVMValueRef instruction, FILE *out)
{
    char *text = LLVMPrintValueToString(instruction);
    fprintf(out, "%s\n", text + strspn(text, " "));
    LLVMDisposeMessage(text);
}

void print_layout(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    fprintf(out, "lanes: %u\n", plan->lanes);
    for (unsigned i = 0; i < LLVMCountParams(unit->kernel); i++)
        fprintf(out, "argument %u: at %" PRIu32 "\n", i, plan->arguments[i].offset);
    FOR_GLOBALS (global, unit->module) {
        const uint64_t *offset = map_get(&plan->shared, global);
        if (offset)
            fprintf(out, "shared %s: at %" PRIu64 "\n", name_of(global), *offset);
    }
    fprintf(out, "shared bytes: %" PRIu64 "\n", plan->shared_bytes);
}

/* "part +4" steps by 4 from lane to lane, and "lane ~4" is likely to. */
static void print_shape(const struct plan *plan, struct shape shape, FILE *out)
{
    struct text text = {0};
    text_printf(&text, "%s", level_names[shape.level]);
    if (shape.level == LEVEL_LANE && shape.stride != NO_STRIDE)
        text_printf(&text, " ~%" PRId64, shape.stride);
    else if (shape.offsets && shape.stride != NO_STRIDE)
        text_printf(&text, " %+" PRId64, shape.stride);
    else
        for (unsigned lane = 0; shape.offsets && lane < plan->lanes; lane++)
            text_printf(&text, " %" PRId64, shape.offsets[lane]);
    fprintf(out, "  %-10s | ", text_string(&text));
    text_free(&text);
}

static void print_node(const struct analysis *analysis, const struct node *node, FILE *out)
{
    const struct course *course = &analysis->courses[node->index];
    fprintf(out, "%s %u %s: guard %s, join %s, branch %s\n", node_is_header(node) ? "loop" : "node",
            node->index, name_of(LLVMBasicBlockAsValue(node->block)), level_names[course->guard],
            level_names[course->join], level_names[course->branch]);
    FOR_BLOCK (instruction, node->block) {
        if (is_void(LLVMTypeOf(instruction)))
            fprintf(out, "  %-10s | ", "");
        else
            print_shape(analysis->plan, shape_of(analysis, instruction), out);
        print_instruction(instruction, out);
    }
}

void print_shapes(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        const struct analysis *analysis = map_get(&plan->analyses, function);
        if (!analysis)
            continue;
        fprintf(out, "function %s: barriers diverge: %s\n", name_of(function),
                yes_or_no(analysis->barriers_diverge));
        for (unsigned i = 0; i < analysis->flow.count; i++)
            print_node(analysis, analysis->flow.nodes[i], out);
    }
}

void print_waits(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        const struct analysis *analysis = map_get(&plan->analyses, function);
        for (unsigned i = 0; analysis && i < analysis->flow.count; i++)
            if (node_is_header(analysis->flow.nodes[i]))
                fprintf(out, "function %s, loop %u: waits: %s\n", name_of(function), i,
                        yes_or_no(analysis->courses[i].waits));
    }
    fprintf(out, "may wait: %s\n", yes_or_no(plan->may_wait));
    fprintf(out, "may poll: %s\n", yes_or_no(plan->may_poll));
}

void print_lockstep(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    fprintf(out, "needs lockstep: %s\n", yes_or_no(plan->needs_lockstep));
    fprintf(out, "apart:");
    for (size_t i = 0; !plan->needs_lockstep && i < plan->apart.count; i++)
        fprintf(out, " %" PRIu32 " %s,", plan->apart.items[i].offset,
                plan->apart.items[i].written ? "written" : "read");
    fprintf(out, " no more\n");
}

void print_gangs(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    fprintf(out, "gang: %u parts of %u lanes\n", plan->parts, plan->lanes);
    fprintf(out, "barriers: %s\n", yes_or_no(plan->has_barriers));
    fprintf(out, "coroutines: %s\n", yes_or_no(plan->coroutines));
}

void print_rows(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    if (plan->wanted_strip)
        fprintf(out, "order: strips of %u threads\n", plan->wanted_strip);
    else if (plan->block_axis)
        fprintf(out, "order: blocks along %c\n", "xyz"[plan->block_axis]);
    else if (plan->wanted_axis)
        fprintf(out, "order: along %c\n", "xyz"[plan->wanted_axis]);
    else if (plan->gangs_in_turn)
        fprintf(out, "order: rows of %u gangs\n", plan->gangs_in_turn);
    else
        fprintf(out, "order: blocks\n");
}

void print_records(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            const struct record *record = map_get(&plan->records, instruction);
            if (!record || record->anchor != instruction)
                continue;
            fprintf(out, "function %s: a %s of %u fields\n", name_of(function),
                    record->is_cluster ? "cluster" : "record", record->width);
            for (unsigned i = 0; i < record->count; i++) {
                fprintf(out, "  field %u: ", record->fields[i]);
                print_instruction(record->members[i], out);
            }
        }
    }
    fprintf(out, "accesses in records: %zu\n", plan->records.count);
}

void print_streaming(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    fprintf(out, "bytes for each thread: %" PRIu64 "\n", plan->streaming.thread_bytes);
    fprintf(out, "ways: %u\n", plan->streaming.ways);
    fprintf(out, "bypass: %s\n", yes_or_no(plan->streaming.bypass));
}

void print_deferral(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    FOR_INSTRUCTIONS (instruction, unit->kernel) {
        const struct pending_table *table = map_get(&plan->deferred, instruction);
        if (!table)
            continue;
        fprintf(out, "table %u: ", table->number);
        print_instruction(instruction, out);
    }
    fprintf(out, "tables: %zu\n", plan->pending.count);
}

static size_t print_fast_paths_of(const struct analysis *analysis, FILE *out)
{
    size_t count = 0;
    for (unsigned i = 0; i < analysis->flow.count; i++) {
        const struct node *root = analysis->flow.nodes[i];
        const struct fast_path *path = fast_path_at(analysis, root);
        if (!path)
            continue;
        fprintf(out, "fast path at node %u\n", i);
        for (size_t h = 0; h < path->hoisted.count; h++) {
            const struct assumption *assumption =
                map_get(&path->assumptions, path->hoisted.items[h]);
            if (!assumption)
                continue;
            fprintf(out, "  test of %s, %" PRId64 " to %" PRId64 ": ",
                    assumption->by_part ? "each part" : "the gang", assumption->lowest,
                    assumption->highest);
            print_instruction(assumption->instruction, out);
        }
        for (unsigned n = root->index; n < root->end; n++)
            print_node(&path->analysis, analysis->flow.nodes[n], out);
        count += 1 + print_fast_paths_of(&path->analysis, out);
    }
    return count;
}

void print_fast_paths(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    fprintf(out, "fast paths: %zu\n",
            print_fast_paths_of(map_get(&plan->analyses, unit->kernel), out));
}

void print_regions(const struct unit *unit, FILE *out)
{
    const struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        const struct analysis *analysis = map_get(&plan->analyses, function);
        for (unsigned i = 0; analysis && i < analysis->flow.count; i++) {
            const struct node *node = analysis->flow.nodes[i];
            const struct region *region = region_at(analysis, node);
            if (region)
                fprintf(out, "function %s, node %u %s: up to %u of %u lanes: %s\n",
                        name_of(function), i, name_of(LLVMBasicBlockAsValue(node->block)),
                        region->most_lanes, gang_size(plan), region->why);
        }
    }
    fprintf(out, "regions: %zu\n", plan->regions.count);
    fprintf(out, "need arguments apart: %s\n", yes_or_no(plan->regions_need_apart));
    fprintf(out, "trust lanes: %s\n", yes_or_no(plan->trusts_lanes));
}
