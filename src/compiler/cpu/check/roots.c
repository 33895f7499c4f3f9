/* Finds where the pointers of a kernel's accesses come from, so that the runtime can tell which
 * reads need no checking: see runtime/check/quiet.c. */
#include "compiler/cpu/check/checker.h"

#include "compiler/ir/async_marks.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/pointer_origins.h"

/* An *interval* is the code that follows one barrier, or the kernel's start, up to the next
 * barriers. A set of them has a bit for each, which several may share. */
enum { INTERVAL_BITS = 64, FIRST_INTERVAL = 1 };
#define ALL_INTERVALS UINT64_MAX

struct root {
    struct check_root listed;
    LLVMValueRef variable;      /* in shared memory; NULL for the dynamic part */
    uint64_t writing_intervals; /* of shared memory */
};

struct shared_read {
    LLVMValueRef load;
    uint64_t intervals;
};

struct survey {
    struct checker *checker;
    struct bundle_arg *arguments;
    ARRAY(struct root) roots;
    ARRAY(struct shared_read) shared_reads;
};

/* Returns its number, which is 0 if the table is full. */
static uint32_t list_root(struct survey *survey, enum check_root_kind kind, uint64_t offset,
                          LLVMValueRef variable)
{
    for (uint32_t i = 0; i < survey->roots.count; i++) {
        const struct root *root = &survey->roots.items[i];
        if (root->listed.kind == kind && root->listed.offset == offset &&
            root->variable == variable)
            return i;
    }
    if (survey->roots.count == CHECK_MOST_ROOTS)
        return 0;
    PUSH(&survey->roots, (struct root){{kind, (uint32_t)offset, 0}, variable, 0});
    return (uint32_t)survey->roots.count - 1;
}

/* Of a pointer that is a kernel's argument, or a member of one; else 0. */
static uint32_t argument_root(struct survey *survey, LLVMValueRef pointer)
{
    const struct unit *unit = survey->checker->unit;
    int64_t place = kernel_arg_place(unit, unit->kernel, survey->arguments, pointer);
    return place == NO_ARGUMENT ? 0 : list_root(survey, ROOT_ARGUMENT, (uint32_t)place, NULL);
}

static uint32_t origin_root(struct survey *survey, LLVMValueRef origin)
{
    if (!LLVMIsAGlobalVariable(origin))
        return is_block_memory(origin) ? 0 : argument_root(survey, origin);
    if (space_of(origin) == SPACE_SHARED)
        return list_root(survey, ROOT_SHARED, 0, LLVMIsDeclaration(origin) ? NULL : origin);
    return list_root(survey, ROOT_VARIABLES, 0, NULL);
}

static void note_write(struct survey *survey, LLVMValueRef pointer, uint64_t intervals)
{
    value_list origins = pointer_origins(pointer);
    for (size_t i = 0; i < origins.count; i++) {
        LLVMValueRef origin = origins.items[i];
        if (space_of(origin) == SPACE_PRIVATE || LLVMIsAAllocaInst(origin))
            continue;
        uint32_t number = origin_root(survey, origin);
        struct root *root = &survey->roots.items[number];
        root->listed.written |= space_of(origin) != SPACE_SHARED;
        if (space_of(origin) != SPACE_GLOBAL)
            root->writing_intervals |= intervals;
    }
    array_free(&origins);
}

static void note_read(struct survey *survey, LLVMValueRef load, uint64_t intervals)
{
    value_list origins = pointer_origins(address_of(load));
    uint32_t root = origins.count == 1 ? origin_root(survey, origins.items[0]) : 0;
    array_free(&origins);
    if (root)
        MAP_PUT(&survey->checker->roots, load, (void *)(uintptr_t)root);
    if (survey->roots.items[root].listed.kind == ROOT_SHARED)
        PUSH(&survey->shared_reads, (struct shared_read){load, intervals});
}

static void note_access(struct survey *survey, LLVMValueRef instruction, uint64_t intervals)
{
    if (LLVMIsALoadInst(instruction))
        note_read(survey, instruction, intervals);
    else if (address_of(instruction))
        note_write(survey, address_of(instruction), intervals);
    else if (LLVMIsAMemIntrinsic(instruction))
        note_write(survey, LLVMGetOperand(instruction, 0), intervals);
    else if (calls(instruction, ASYNC_MARK) &&
             !LLVMIsNull(LLVMGetOperand(instruction, ASYNC_TARGET)))
        note_write(survey, LLVMGetOperand(instruction, ASYNC_TARGET), ALL_INTERVALS);
}

/* The intervals in which the code after `instruction` lies. */
static uint64_t intervals_after(LLVMValueRef instruction, uint64_t before, unsigned *barriers)
{
    return is_barrier_of_all(instruction) ? UINT64_C(1) << ++*barriers % INTERVAL_BITS : before;
}

/* Returns those at the start of each node. */
static uint64_t *find_intervals(const struct flow *flow)
{
    uint64_t *starts = ALLOCATE(uint64_t, flow->count);
    starts[0] = FIRST_INTERVAL;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (unsigned i = 0, barriers = 0; i < flow->count; i++) {
            const struct node *node = flow->nodes[i];
            uint64_t intervals = starts[i];
            FOR_BLOCK (instruction, node->block)
                intervals = intervals_after(instruction, intervals, &barriers);
            for (size_t s = 0; s < node->successors.count; s++) {
                unsigned next = node->successors.items[s]->index;
                has_grown |= next <= i && (intervals & ~starts[next]);
                starts[next] |= intervals;
            }
        }
    }
    return starts;
}

static void survey_kernel(struct survey *survey, LLVMValueRef kernel)
{
    struct flow flow;
    flow_build(&flow, kernel);
    uint64_t *starts = find_intervals(&flow);
    for (unsigned i = 0, barriers = 0; i < flow.count; i++) {
        uint64_t intervals = starts[i];
        FOR_BLOCK (instruction, flow.nodes[i]->block) {
            note_access(survey, instruction, intervals);
            intervals = intervals_after(instruction, intervals, &barriers);
        }
    }
    free(starts);
}

static void emit_roots(const struct survey *survey)
{
    struct unit *unit = survey->checker->unit;
    value_list words = {0};
    PUSH(&words, const_int(unit, 32, (int64_t)survey->roots.count));
    for (size_t i = 0; i < survey->roots.count; i++) {
        const struct check_root *root = &survey->roots.items[i].listed;
        PUSH(&words, const_int(unit, 32, root->kind));
        PUSH(&words, const_int(unit, 32, root->offset));
        PUSH(&words, const_int(unit, 32, root->written));
    }
    LLVMValueRef table = LLVMConstArray2(int_type(unit, 32), words.items, words.count);
    /* Nothing refers to it until the kernel is widened. */
    LLVMSetLinkage(constant_global(unit, CHECK_ROOTS, table), LLVMExternalLinkage);
    array_free(&words);
}

void find_roots(struct checker *c)
{
    struct unit *unit = c->unit;
    struct survey survey = {
        c, ALLOCATE(struct bundle_arg, LLVMCountParams(unit->kernel)), {0}, {0}};
    unsigned alignment;
    kernel_arg_layout(unit->module, unit->kernel, survey.arguments, &alignment);
    list_root(&survey, ROOT_UNKNOWN, 0, NULL);
    survey_kernel(&survey, unit->kernel);
    FOR_FUNCTIONS (function, unit->module)
        if (function != unit->kernel)
            FOR_INSTRUCTIONS (instruction, function)
                note_access(&survey, instruction, ALL_INTERVALS);
    for (size_t i = 0; i < survey.shared_reads.count; i++) {
        struct shared_read read = survey.shared_reads.items[i];
        const struct root *unknown = survey.roots.items, *own = unknown + root_of(c, read.load);
        if (read.intervals & (own->writing_intervals | unknown->writing_intervals))
            map_remove(&c->roots, read.load);
    }
    emit_roots(&survey);
    array_free(&survey.roots);
    array_free(&survey.shared_reads);
}

uint32_t root_of(const struct checker *c, LLVMValueRef access)
{
    return (uint32_t)(uintptr_t)map_get(&c->roots, access);
}

void guard_unless_quiet(struct checker *c, LLVMValueRef call, uint32_t root)
{
    struct unit *unit = c->unit;
    build_past_declarations(unit, first_instruction(c->function));
    LLVMValueRef flags =
        build_call(unit, primitive_name(PRIMITIVE_CHECK_QUIET), pointer_type(unit), NONE);
    mark_pure(callee_of(flags));
    build_before(unit, call);
    LLVMValueRef flag =
        LLVMBuildLoad2(c->builder, int_type(unit, 8),
                       build_byte_offset(unit, flags, const_int(unit, 64, root)), "");
    guard_add(c, call, call, LLVMBuildIsNull(c->builder, flag, ""));
}
