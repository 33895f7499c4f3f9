/* A kernel's arrays: where they lie, and which thread owns what. */
#include "generator.h"

#include <assert.h>

enum { GLOBAL_ALIGNMENT = 64, SHARED_ALIGNMENT = 16 };

/* Any one-to-one map of a block's threads into 0 .. MAX_THREADS - 1. */
static ref permutation(struct generator *g)
{
    ref thread = builtin(g, THREAD);
    switch (below(g, 9)) {
    case 0: return OPERATE(g, SUBTRACT, S32, constant(g, S32, MAX_THREADS - 1), thread);
    case 1: return OPERATE(g, XOR, U32, thread, constant(g, U32, PICK(g, 1, 3, 8, 16, 21, 32)));
    case 2: return OPERATE(g, MULTIPLY, U8, thread, constant(g, U8, PICK(g, 3, 5, 77)));
    case 3: return OPERATE(g, ADD, U8, thread, builtin(g, LARGE_ARGUMENT));
    default: return thread;
    }
}

static unsigned slot_count(struct generator *g, enum role role)
{
    if (role == MAILBOXES)
        return 2 * MAX_HANDOVERS;
    if (role == OWNED_BYTES)
        return PICK(g, 3, 5, 7, 11, 17, 19);
    return 1 + below(g, role == EXCHANGED || g->scale != FEW_BLOCKS ? 2 : 4);
}

static void give_owners(struct generator *g, struct array *array, enum role role)
{
    array->slots = slot_count(g, role);
    array->length = array->slots * MAX_THREADS;
    array->stride = MAX_THREADS;
    if (role == EXCHANGED || role == MAILBOXES || g->scale == BEYOND_CACHE) {
        array->owner = builtin(g, THREAD);
        /* Lanes may store to each other's places, but within their wave. */
        if (role == EXCHANGED && chance(g, 30))
            array->owner =
                OPERATE(g, XOR, U32, array->owner, constant(g, U32, PICK(g, 1, 8, 16, 31)));
        return;
    }
    array->owner = permutation(g);
    if (role == OWNED_BYTES || chance(g, 40)) {
        array->owner =
            OPERATE(g, MULTIPLY, PICK(g, S32, U32), array->owner, constant(g, U32, array->slots));
        array->stride = 1;
    }
}

/* Returns the offset. */
static unsigned reserve(unsigned *used, unsigned bytes, unsigned alignment)
{
    unsigned offset = *used;
    *used += (bytes + alignment - 1) / alignment * alignment;
    return offset;
}

unsigned add_array(struct generator *g, enum role role, enum space space, enum type type)
{
    struct program *program = g->program;
    struct array array = {.space = space, .type = type, .communal = role != OWNED};
    if (space == PRIVATE) {
        array.length = array.slots = 2 + below(g, MAX_SLOTS - 1);
        array.stride = 1;
    } else if (role == READ_ONLY) {
        array.length = PICK(g, 7, 16, 40, 64, 100);
    } else if (space == GRID_WIDE) {
        array.length = PICK(g, 4, 20, 512);
    } else {
        give_owners(g, &array, role);
    }

    unsigned bytes = array.length * bytes_of(type);
    array.dynamic = space == SHARED && g->with.dynamic_shared && chance(g, 70);
    if (array.dynamic)
        array.offset = reserve(&program->dynamic_bytes, bytes, SHARED_ALIGNMENT);
    if (space < SHARED) { /* a ticket array's second half takes the sums */
        unsigned copies = space == PER_BLOCK ? most_blocks(g->scale) : role == TICKETS ? 2 : 1;
        array.offset = reserve(&program->memory_bytes, copies * bytes, GLOBAL_ALIGNMENT);
    }
    if (space == PRIVATE)
        array.offset = reserve(&program->private_bytes, bytes, 1);
    assert(program->array_count < MAX_ARRAYS && program->private_bytes <= MAX_PRIVATE_BYTES);
    g->roles[program->array_count] = role;
    program->arrays[program->array_count] = array;
    return program->array_count++;
}

static enum space shared_or_global(struct generator *g)
{
    return !g->bare && chance(g, 50) ? SHARED : PER_BLOCK;
}

static void add_exchanged_array(struct generator *g)
{
    enum space space = shared_or_global(g);
    unsigned made = add_array(g, EXCHANGED, space, PICK(g, U8, U16, U32, U32, U32, U64));
    enum ordering ordering =
        g->bare ? PICK(g, ONLY_ONCE, OPAQUE_INDEX, SECOND_POINTER, SECOND_POINTER, COMPILER_FENCE)
                : ONLY_ONCE + below(g, WAVE_BARRIER);
    g->program->arrays[made].ordering =
        space == SHARED && ordering == SECOND_POINTER ? OPAQUE_INDEX : ordering;
    g->program->exchanged = made;
}

void make_arrays(struct generator *g)
{
    struct program *program = g->program;
    for (enum type type = U8; type < TYPE_COUNT; type += 2)
        program->arrays[program->array_count++] =
            (struct array){.space = INPUT, .type = type, .length = INPUT_BYTES / bytes_of(type)};
    add_array(g, OWNED, PER_BLOCK, U32);
    add_array(g, OWNED, PER_BLOCK, random_type(g));
    if (!g->bare && chance(g, 40))
        add_array(g, OWNED, SHARED, g->with.pointers ? U32 : random_type(g));
    if (chance(g, 30))
        add_array(g, MARKS, GRID_WIDE, PICK(g, U8, U32, U64));
    if (g->with.private_arrays)
        add_array(g, OWNED, PRIVATE, g->with.pointers ? U32 : random_type(g));
    for (int left = g->with.barriers ? 1 + (int)below(g, 2) : 0; left; left--) {
        enum space space = PICK(g, SHARED, SHARED, SHARED, PER_BLOCK);
        add_array(g, COMMUNAL, space, random_type(g));
    }
    if (g->with.barriers && chance(g, 30))
        add_array(g, READ_ONLY, SHARED, U32);
    if (g->with.atomics) {
        add_array(g, COUNTERS, GRID_WIDE, PICK(g, U32, S32, U64));
        add_array(g, TICKETS, GRID_WIDE, PICK(g, U32, U64));
    }
    if (g->with.lockstep)
        add_exchanged_array(g);
    if (g->with.handovers) {
        program->mailboxes = add_array(g, MAILBOXES, shared_or_global(g), U32);
        program->arrays[program->mailboxes].behind_fences = true;
    }
    if (g->with.misaligned)
        add_array(g, OWNED_BYTES, shared_or_global(g), U8);
}
