/* The lanes of an AMD wave finish one access before any starts the next, so they can pass values
 * through plain memory. A warp does that by itself, but the halves of a wave64 do not. So an access
 * gets a wave barrier if it may meet an earlier one of another lane, with no barrier between: if
 * both reach one object, one of them writes, and their addresses do not show that each lane keeps
 * to itself.
 *
 * Different arguments count as different objects, unless the plan says that they overlap, and the
 * runtime tests that at each launch. A pointer of any other origin may reach any object. */
#include "compiler/nvptx/passes.h"

#include "abi/apart.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/pointer_origins.h"
#include "compiler/nvptx/address_forms.h"

#include <inttypes.h>
#include <llvm-c/Target.h>

enum kind { KIND_READ, KIND_WRITE, KIND_ATOMIC, KIND_COUNT };

/* What is known of a set of accesses. Each level promises less than the one before. */
enum likeness {
    NO_ACCESS,
    SAME_PLACE, /* their addresses differ by constants */
    SAME_LANES, /* by what all lanes share */
    UNRELATED,
};

struct span {
    enum likeness likeness;
    struct address_form form; /* of the first */
    int64_t low, high;        /* the bytes that they cover, beside the form's other terms */
    LLVMBasicBlockRef block;  /* if all are in one */
};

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
    struct span span;
};

struct open_spans {
    struct span of[KIND_COUNT];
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
    unsigned axes;                /* of the thread indices that the function reads */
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
    struct span span = {size < 0 ? SAME_LANES : SAME_PLACE, form, form.constant,
                        (int64_t)((uint64_t)form.constant + (uint64_t)size),
                        LLVMGetInstructionParent(instruction)};
    value_list origins = pointer_origins(address);
    for (size_t i = 0; i < origins.count; i++)
        if (!is_unshared(origins.items[i]))
            add_touch(finder,
                      (struct touch){instruction, object_of(finder, origins.items[i]), kind, span});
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
    struct touch anything = {instruction, {.argument = NO_ARGUMENT}, .span.likeness = UNRELATED};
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

static struct span join(struct span a, struct span b)
{
    if (a.likeness == NO_ACCESS || b.likeness == NO_ACCESS)
        return a.likeness == NO_ACCESS ? b : a;
    enum likeness likeness = a.form.common == b.form.common ? SAME_PLACE : SAME_LANES;
    likeness = a.form.by_lane == b.form.by_lane ? likeness : UNRELATED;
    likeness = b.likeness > likeness ? b.likeness : likeness;
    a.likeness = a.likeness > likeness ? a.likeness : likeness;
    a.low = b.low < a.low ? b.low : a.low;
    a.high = b.high > a.high ? b.high : a.high;
    a.block = a.block == b.block ? a.block : NULL;
    return a;
}

static bool same_span(struct span a, struct span b)
{
    return a.likeness == b.likeness && a.low == b.low && a.high == b.high && a.block == b.block;
}

/* Lanes that write the same pattern twice, shifted, would only undo their own work. */
static bool writes_may_meet(struct span both)
{
    bool is_pattern = both.form.by_lane && !both.form.is_opaque;
    return both.likeness == UNRELATED || !(both.block || is_pattern);
}

static bool may_meet(const struct finder *finder, struct span earlier, struct span later,
                     bool both_write)
{
    struct span both = join(earlier, later);
    struct address_form form = both.form;
    bool is_apart = earlier.high <= later.low || later.high <= earlier.low;
    if (both.likeness == SAME_PLACE && !form.by_lane && !form.creep && is_apart)
        return false;
    if (both_write)
        return writes_may_meet(both);
    if (both.likeness != SAME_PLACE)
        return true;
    if (form.creep && form.by_lane && form.creep < finder->unit->wave_size * form.step)
        return true;
    /* The same lanes at the same address, as in a[i] += x. */
    if (both.block && earlier.low == later.low && earlier.high == later.high)
        return false;
    bool is_own = form.axes && !form.is_opaque && (form.axes & finder->axes) == finder->axes;
    return !is_own || (uint64_t)both.high - (uint64_t)both.low > form.step;
}

static bool meets_any(const struct finder *finder, const struct open_spans *open,
                      const struct touch *touch)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        bool matters = kind != touch->kind || kind == KIND_WRITE;
        if (matters && open->of[kind].likeness != NO_ACCESS &&
            may_meet(finder, open->of[kind], touch->span, kind == touch->kind))
            return true;
    }
    return false;
}

static bool may_reach(struct object touched, struct object object)
{
    if (is_named(touched))
        return is_same(touched, object);
    return touched.space == SPACE_FLAT || touched.space == object.space;
}

static void add_span(struct open_spans *open, enum kind kind, struct span span)
{
    open->of[kind] = join(open->of[kind], span);
}

/* Returns the first touch of the next instruction. */
static const struct touch *pass_instruction(struct finder *finder, const struct touch *touch,
                                            const struct touch *end, struct object object,
                                            struct open_spans *open)
{
    LLVMValueRef instruction = touch->instruction;
    struct open_spans own = {0};
    for (; touch < end && touch->instruction == instruction; touch++) {
        if (touch->span.likeness == NO_ACCESS || !may_reach(touch->object, object))
            continue;
        if (meets_any(finder, open, touch))
            MAP_PUT(&finder->waiting, instruction, instruction);
        add_span(&own, touch->kind, touch->span);
    }
    if (map_get(&finder->waiting, instruction))
        *open = (struct open_spans){0};
    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        add_span(open, kind, own.of[kind]);
    return touch;
}

static struct open_spans pass_through(struct finder *finder, const struct node *node,
                                      struct object object, struct open_spans open)
{
    const struct touch *touch = finder->touches.items + finder->first_touch[node->index];
    const struct touch *end = finder->touches.items + finder->first_touch[node->index + 1];
    while (touch < end)
        touch = pass_instruction(finder, touch, end, object, &open);
    return open;
}

static void find_meetings_in(struct finder *finder, struct object object)
{
    struct open_spans *at_start = ALLOCATE(struct open_spans, finder->flow.count);
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = 0; i < finder->flow.count; i++) {
            const struct node *node = finder->flow.nodes[i];
            struct open_spans at_end = pass_through(finder, node, object, at_start[i]);
            for (size_t s = 0; s < node->successors.count; s++) {
                unsigned next = node->successors.items[s]->index;
                for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
                    struct span was = at_start[next].of[kind];
                    add_span(&at_start[next], kind, at_end.of[kind]);
                    changed |= next <= i && !same_span(was, at_start[next].of[kind]);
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

/* Leaves the runtime a list of the arguments that must be apart. Fails if that is too long. */
static bool note_apart(const struct finder *finder)
{
    struct text list = {0};
    unsigned globals = 0, arguments = 0;
    bool any_written = false;
    for (size_t i = 0; i < finder->objects.count; i++) {
        struct object object = finder->objects.items[i];
        if (!is_named(object) || object.space == SPACE_SHARED)
            continue;
        globals++;
        any_written |= object.is_written;
        if (object.argument != NO_ARGUMENT) {
            arguments++;
            text_printf(&list, " %" PRId64 " %d", object.argument, object.is_written);
        }
    }
    if (any_written && globals > 1 && arguments > 0 && arguments <= MAX_APART)
        LLVMAddTargetDependentFunctionAttr(finder->function, APART_ATTRIBUTE, text_string(&list));
    text_free(&list);
    return arguments <= MAX_APART;
}

static void separate_meetings(struct unit *unit, LLVMValueRef function, const struct users *users)
{
    struct bundle_arg arguments[LLVMCountParams(function) + 1];
    struct finder finder = {unit, users, function, .arguments = arguments};
    struct map varying = {0};
    unsigned alignment;
    if (is_kernel(function))
        kernel_arg_layout(unit->module, function, arguments, &alignment);
    /* A cooperative grid is sized for the code that the program has asked about. */
    finder.arguments_overlap =
        nvptx_plan(unit)->arguments_overlap || map_get(&users->cooperating, function);
    build_plain_flow(unit, function, &finder.flow);
    free(find_agreement(&finder.flow, function, &varying));
    finder.reader = (struct address_reader){unit, &finder.flow, .varying = &varying};
    finder.first_touch = ALLOCATE(size_t, finder.flow.count + 1);
    list_touches(&finder);
    if (!note_apart(&finder)) {
        finder.arguments_overlap = true;
        list_touches(&finder);
    }
    for (size_t i = 0; i < finder.objects.count; i++)
        find_meetings_in(&finder, finder.objects.items[i]);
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
