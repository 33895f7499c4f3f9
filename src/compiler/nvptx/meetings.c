/* The lanes of an AMD wave finish one access before any starts the next, so they can pass values
 * through plain memory. A warp does that by itself, but the halves of a wave64 do not. So an access
 * gets a wave barrier if it may meet an earlier one of another lane, with no barrier between: if
 * both reach one object, one of them writes, and their addresses do not show that each lane keeps
 * to itself.
 *
 * Unless the plan says that they overlap, different arguments count as different objects, and a
 * block as flat on the axes that the kernel never asks about. The runtime tests both at each
 * launch. A pointer of any other origin may reach any object. */
#include "compiler/nvptx/passes.h"

#include "abi/apart.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/pointer_origins.h"
#include "compiler/nvptx/footprints.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

enum kind { KIND_READ, KIND_WRITE, KIND_ATOMIC, KIND_COUNT };

/* One with neither a variable nor an argument is any object of its space. */
struct object {
    LLVMValueRef variable;
    int64_t argument; /* where its pointer lies among the arguments' bytes, or NO_ARGUMENT */
    unsigned space;   /* shared, global or, if either, flat */
    bool is_written;
};

/* An instruction may have several. One that only waits has none, and no object. */
struct touch {
    LLVMValueRef instruction;
    struct object object;
    enum kind kind;
    struct footprint footprint;
};

struct open_footprints {
    struct footprint of[KIND_COUNT];
};

/* Functions, with their callers. Only memory that lanes share counts. */
struct users {
    struct map reading, writing;
    struct map cooperating; /* these ask for the state of a cooperative launch */
};

struct finder {
    struct unit *unit;
    const struct users *users;
    LLVMValueRef function;
    struct bundle_arg *arguments; /* their layout, in a kernel */
    bool arguments_overlap;
    LLVMValueRef dynamic_shared; /* stands for all extern shared arrays */
    struct flow flow;
    struct address_reader reader;
    unsigned axes;                /* on which its lanes may differ */
    ARRAY(struct touch) touches;  /* node by node */
    size_t *first_touch;          /* of each node, and past the last */
    ARRAY(struct object) objects; /* each once */
    struct map waiting;           /* the instructions before which the wave waits, or is to */
};

static bool waits_already(LLVMValueRef instruction)
{
    return is_barrier(instruction) || orders_lanes(instruction) ||
           calls_primitive(instruction, PRIMITIVE_WAVE_BARRIER);
}

static bool is_unshared(LLVMValueRef origin)
{
    return space_of(origin) == SPACE_PRIVATE || space_of(origin) == SPACE_CONSTANT ||
           (LLVMIsAGlobalVariable(origin) && LLVMIsGlobalConstant(origin));
}

static struct object object_of(struct finder *finder, LLVMValueRef origin)
{
    struct object object = {.argument = NO_ARGUMENT, .space = space_of(origin)};
    if (LLVMIsAGlobalVariable(origin)) {
        bool is_dynamic = object.space == SPACE_SHARED && LLVMIsDeclaration(origin);
        if (is_dynamic && !finder->dynamic_shared)
            finder->dynamic_shared = origin;
        object.variable = is_dynamic ? finder->dynamic_shared : origin;
    } else if (is_kernel(finder->function)) {
        int64_t place = kernel_arg_place(finder->unit, finder->function, finder->arguments, origin);
        object.space = place == NO_ARGUMENT ? object.space : SPACE_GLOBAL;
        object.argument = finder->arguments_overlap ? NO_ARGUMENT : place;
    }
    return object;
}

static bool is_named(struct object object)
{
    return object.variable || object.argument != NO_ARGUMENT;
}

static bool is_same(struct object a, struct object b)
{
    return a.variable == b.variable && a.argument == b.argument && a.space == b.space;
}

static void add_touch(struct finder *finder, struct touch touch)
{
    PUSH(&finder->touches, touch);
    size_t i = 0;
    while (i < finder->objects.count && !is_same(finder->objects.items[i], touch.object))
        i++;
    if (i == finder->objects.count)
        PUSH(&finder->objects, touch.object);
    finder->objects.items[i].is_written |= touch.kind != KIND_READ;
}

/* `size` is negative if it is not known. */
static void add_access(struct finder *finder, LLVMValueRef instruction, enum kind kind,
                       LLVMValueRef address, int64_t size)
{
    struct address_form form = read_address(&finder->reader, address);
    struct footprint footprint = {size < 0 ? SAME_LANES : SAME_PLACE, form, form.constant,
                                  (int64_t)((uint64_t)form.constant + (uint64_t)size),
                                  LLVMGetInstructionParent(instruction)};
    value_list origins = pointer_origins(address);
    for (size_t i = 0; i < origins.count; i++)
        if (!is_unshared(origins.items[i]))
            add_touch(finder, (struct touch){instruction, object_of(finder, origins.items[i]), kind,
                                             footprint});
    array_free(&origins);
}

static enum kind kind_of(LLVMValueRef access)
{
    if (LLVMIsALoadInst(access))
        return KIND_READ;
    return LLVMIsAStoreInst(access) ? KIND_WRITE : KIND_ATOMIC;
}

static void add_touches(struct finder *finder, LLVMValueRef instruction)
{
    struct touch anything = {
        instruction, {.argument = NO_ARGUMENT}, .footprint.likeness = UNRELATED};
    if (waits_already(instruction)) {
        MAP_PUT(&finder->waiting, instruction, instruction);
        PUSH(&finder->touches, (struct touch){.instruction = instruction});
    } else if (address_of(instruction)) {
        add_access(finder, instruction, kind_of(instruction), address_of(instruction),
                   (int64_t)LLVMStoreSizeOfType(finder->unit->layout, accessed_type(instruction)));
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        int64_t size = -1;
        integer_constant(LLVMGetOperand(instruction, 2), &size);
        if (is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, 1))))
            add_access(finder, instruction, KIND_READ, LLVMGetOperand(instruction, 1), size);
        add_access(finder, instruction, KIND_WRITE, LLVMGetOperand(instruction, 0), size);
    } else if (map_get(&finder->users->writing, callee_of(instruction))) {
        anything.kind = KIND_WRITE;
        add_touch(finder, anything);
    } else if (map_get(&finder->users->reading, callee_of(instruction))) {
        add_touch(finder, anything);
    }
}

static bool meets_any(const struct finder *finder, const struct open_footprints *open,
                      const struct touch *touch)
{
    const struct footprint_judge judge = {&finder->reader, finder->axes};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        bool matters = kind != touch->kind || kind == KIND_WRITE;
        if (matters && open->of[kind].likeness != NO_ACCESS &&
            may_meet(&judge, open->of[kind], touch->footprint, kind == touch->kind))
            return true;
    }
    struct footprint atomics = open->of[KIND_ATOMIC];
    return touch->kind == KIND_ATOMIC && atomics.likeness != NO_ACCESS &&
           counts_after(&judge, atomics, touch->footprint, touch->instruction);
}

static bool may_reach(struct object touched, struct object object)
{
    if (is_named(touched))
        return is_same(touched, object);
    return touched.space == SPACE_FLAT || touched.space == object.space;
}

static void add_footprint(struct open_footprints *open, enum kind kind, struct footprint footprint)
{
    open->of[kind] = join_footprints(open->of[kind], footprint);
}

/* Returns the first touch of the next instruction. */
static const struct touch *pass_instruction(struct finder *finder, const struct touch *touch,
                                            const struct touch *end, struct object object,
                                            struct open_footprints *open)
{
    LLVMValueRef instruction = touch->instruction;
    struct open_footprints own = {0};
    for (; touch < end && touch->instruction == instruction; touch++) {
        if (touch->footprint.likeness == NO_ACCESS || !may_reach(touch->object, object))
            continue;
        if (meets_any(finder, open, touch))
            MAP_PUT(&finder->waiting, instruction, instruction);
        add_footprint(&own, touch->kind, touch->footprint);
    }
    if (map_get(&finder->waiting, instruction))
        *open = (struct open_footprints){0};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        add_footprint(open, kind, own.of[kind]);
    return touch;
}

static struct open_footprints pass_through(struct finder *finder, const struct node *node,
                                           struct object object, struct open_footprints open)
{
    const struct touch *touch = finder->touches.items + finder->first_touch[node->index];
    const struct touch *end = finder->touches.items + finder->first_touch[node->index + 1];
    while (touch < end)
        touch = pass_instruction(finder, touch, end, object, &open);
    return open;
}

static void find_meetings_in(struct finder *finder, struct object object)
{
    struct open_footprints *at_start = ALLOCATE(struct open_footprints, finder->flow.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < finder->flow.count; i++) {
            const struct node *node = finder->flow.nodes[i];
            struct open_footprints at_end = pass_through(finder, node, object, at_start[i]);
            for (size_t s = 0; s < node->successors.count; s++) {
                unsigned next = node->successors.items[s]->index;
                for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
                    struct footprint was = at_start[next].of[kind];
                    add_footprint(&at_start[next], kind, at_end.of[kind]);
                    changed |= next <= i && !same_footprint(was, at_start[next].of[kind]);
                }
            }
        }
    }
    free(at_start);
}

static void list_touches(struct finder *finder)
{
    finder->touches.count = finder->objects.count = 0;
    for (unsigned i = 0; i < finder->flow.count; i++) {
        FOR_BLOCK (instruction, finder->flow.nodes[i]->block) {
            int axis = axis_of(instruction, PRIMITIVE_THREAD_INDEX);
            finder->axes |= axis == NO_AXIS ? 0 : 1U << axis;
            add_touches(finder, instruction);
        }
        finder->first_touch[i + 1] = finder->touches.count;
    }
}

/* Returns how often the wave must wait. The axes that the function reads are added to `axes`. */
static size_t find_meetings(struct finder *finder, bool arguments_overlap, unsigned axes)
{
    finder->arguments_overlap = arguments_overlap;
    finder->axes = axes;
    map_free(&finder->waiting);
    list_touches(finder);
    for (size_t i = 0; i < finder->objects.count; i++)
        find_meetings_in(finder, finder->objects.items[i]);
    return finder->waiting.count;
}

/* Leaves the runtime a list of what the code counts on. Fails if that is too long. */
static bool note_apart(const struct finder *finder)
{
    struct text list = {0};
    unsigned arguments = 0;
    text_printf(&list, " %u", finder->axes);
    for (size_t i = 0; i < finder->objects.count; i++) {
        struct object object = finder->objects.items[i];
        if (object.argument != NO_ARGUMENT) {
            arguments++;
            text_printf(&list, " %" PRId64 " %d", object.argument, object.is_written);
        }
    }
    if (arguments <= MAX_APART)
        LLVMAddTargetDependentFunctionAttr(finder->function, APART_ATTRIBUTE, text_string(&list));
    text_free(&list);
    return arguments <= MAX_APART;
}

/* Lets the kernel count on its launch, as far as that spares it any. */
static void find_fewest_meetings(struct finder *finder)
{
    size_t fewest = find_meetings(finder, false, 0);
    if (find_meetings(finder, true, ALL_AXES) <= fewest)
        return;
    if (find_meetings(finder, false, ALL_AXES) > fewest)
        find_meetings(finder, false, 0);
    if (!note_apart(finder))
        find_meetings(finder, true, ALL_AXES);
}

static void separate_meetings(struct unit *unit, LLVMValueRef function, const struct users *users)
{
    struct bundle_arg arguments[LLVMCountParams(function) + 1];
    struct finder finder = {unit, users, function, .arguments = arguments};
    struct map varying = {0};
    unsigned alignment;
    if (is_kernel(function))
        kernel_arg_layout(unit->module, function, arguments, &alignment);
    build_plain_flow(unit, function, &finder.flow);
    free(find_agreement(&finder.flow, function, &varying));
    finder.reader = (struct address_reader){unit, &finder.flow, .varying = &varying};
    finder.first_touch = ALLOCATE(size_t, finder.flow.count + 1);
    /* A cooperative grid is sized for the code that the program has asked about. */
    bool may_choose = is_kernel(function) && !nvptx_plan(unit)->arguments_overlap &&
                      !map_get(&users->cooperating, function);
    if (may_choose)
        find_fewest_meetings(&finder);
    else
        find_meetings(&finder, true, ALL_AXES);
    FOR_INSTRUCTIONS (instruction, function) {
        if (map_get(&finder.waiting, instruction) && !waits_already(instruction)) {
            build_before(unit, instruction);
            build_intrinsic(unit, primitive_name(PRIMITIVE_WAVE_BARRIER), NONE, NONE);
        }
    }
    free(finder.first_touch);
    array_free(&finder.touches);
    array_free(&finder.objects);
    map_free(&finder.waiting);
    map_free(&finder.reader.known);
    map_free(&varying);
}

static bool reaches_shared_object(LLVMValueRef address)
{
    value_list origins = pointer_origins(address);
    bool reaches = false;
    for (size_t i = 0; i < origins.count; i++)
        reaches |= !is_unshared(origins.items[i]);
    array_free(&origins);
    return reaches;
}

static void note_use(struct users *users, LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction), function = function_of(instruction);
    if (calls_primitive(instruction, PRIMITIVE_GRID_STATE))
        add_with_callers(&users->cooperating, function);
    if (address && reaches_shared_object(address))
        add_with_callers(LLVMIsALoadInst(instruction) ? &users->reading : &users->writing,
                         function);
    for (unsigned i = 0; LLVMIsAMemIntrinsic(instruction) && i < 2; i++) {
        address = LLVMGetOperand(instruction, i);
        if (is_pointer(LLVMTypeOf(address)) && reaches_shared_object(address))
            add_with_callers(i == 0 ? &users->writing : &users->reading, function);
    }
}

void nvptx_separate_meetings(struct unit *unit)
{
    struct users users = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            note_use(&users, instruction);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            separate_meetings(unit, function, &users);
    map_free(&users.reading);
    map_free(&users.writing);
    map_free(&users.cooperating);
}
