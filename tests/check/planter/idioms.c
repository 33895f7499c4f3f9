/* Correct code that a checker easily takes for faulty. It stands at the start of the kernel, where
 * all threads are still there. */
#include "additions.h"

static ref first_element(struct generator *g, unsigned array)
{
    return element_at(g, array, constant(g, U32, 0));
}

/* ---- Barriers ---- */

/* In each round another thread passes a word on, through global and shared memory. */
static bool pass_barriers(struct generator *g, unsigned count)
{
    if (!has_room(g, 1))
        return false;
    unsigned rounds = count / 2;
    ref round = fresh_variable(g, U32);
    ref global = first_element(g, add_array(g, COMMUNAL, PER_BLOCK, U32));
    ref shared = first_element(g, add_array(g, COMMUNAL, SHARED, U32));
    ref work = ASSIGNMENT(g, shared, OPERATE(g, ADD, U32, global, round));
    append(g, &work, ASSIGNMENT(g, global, with_constant(g, MULTIPLY, shared, 3)));
    ref worker =
        OPERATE(g, MODULO, U32, with_constant(g, MULTIPLY, round, 37), builtin(g, THREADS));
    insert_first(g, NODE(g, LOOP, .op = at(g, round)->op, .value = 1,
                         .kids = {constant(g, U32, 0), constant(g, U32, rounds),
                                  NODE(g, PHASE, .kids = {work, worker})}));
    g->program->setting.long_loop = rounds;
    return true;
}

bool pass_some_barriers(struct planting *p)
{
    return pass_barriers(&p->g, 2 + below(&p->g, 200));
}

bool pass_many_barriers(struct planting *p)
{
    struct generator *g = &p->g;
    return pass_barriers(g, chance(g, 10) ? 20000 + below(g, 50000) : 200 + below(g, 800));
}

/* ---- Order that comes from fences ---- */

static unsigned add_fenced_array(struct generator *g)
{
    unsigned made = add_array(g, COUNTERS, GRID_WIDE, U32);
    g->program->arrays[made].behind_fences = true;
    return made;
}

static uint32_t initial_word(const struct generator *g, unsigned array)
{
    uint32_t word = 0;
    for (unsigned i = 0; i < sizeof word; i++)
        word |= (uint32_t)initial_byte(g->program->arrays[array].offset + i) << 8 * i;
    return word;
}

/* The block that draws the last ticket resets the counter, and reads what the others left. Either
 * the thread that drew does so, or after a barrier the whole block. */
bool count_last_block(struct planting *p)
{
    struct generator *g = &p->g;
    if (!has_room(g, 2))
        return false;
    const unsigned *grid = g->program->launches[0].grid;
    unsigned counters = add_fenced_array(g), parts = add_fenced_array(g);
    unsigned start = initial_word(g, counters), blocks = grid[0] * grid[1];
    ref counter = first_element(g, counters), total = element_at(g, counters, constant(g, U32, 1));
    ref ticket = fresh_variable(g, U32), is_last = fresh_variable(g, U32);

    ref draw = ASSIGNMENT(g, element_at(g, parts, builtin(g, BLOCK)), threads_word(g));
    append(g, &draw, NODE(g, IDLE, .op = FENCE));
    append(g, &draw,
           NODE(g, ATOMIC, .op = ATOMIC_ADD, .kids = {counter, constant(g, U32, 1), ticket}));
    append(g, &draw, ASSIGNMENT(g, is_last, with_constant(g, EQUAL, ticket, start + blocks - 1)));

    ref finish = ASSIGNMENT(g, counter, constant(g, U32, start));
    for (unsigned block = 0; block < blocks; block++) {
        ref part = element_at(g, parts, constant(g, U32, block));
        append(g, &finish, NODE(g, ATOMIC, .op = ATOMIC_ADD, .kids = {total, part}));
    }

    ref list = NODE(g, IF, .kids = {with_constant(g, EQUAL, builtin(g, THREAD), 0), draw});
    if (chance(g, 50))
        append(g, &list, NODE(g, BARRIER, .kids = {is_last, is_last}));
    append(g, &list, NODE(g, IF, .kids = {is_last, finish}));
    insert_first(g, list);
    return true;
}

/* One lane of each wave adds to a word under a lock, which a fence and a plain store release. */
bool take_lock(struct planting *p)
{
    struct generator *g = &p->g;
    unsigned words = add_fenced_array(g);
    ref lock = first_element(g, words), open = constant(g, U32, initial_word(g, words));
    ref total = element_at(g, words, constant(g, U32, 1));
    ref list = NODE(g, IDLE, .op = TAKE_LOCK, .kids = {lock, open});
    append(g, &list, NODE(g, IDLE, .op = FENCE));
    append(g, &list, ASSIGNMENT(g, total, OPERATE(g, ADD, U32, total, threads_word(g))));
    append(g, &list, NODE(g, IDLE, .op = FENCE));
    append(g, &list, ASSIGNMENT(g, lock, open));
    insert_first(g, NODE(g, IF, .kids = {is_first_lane(g), list}));
    return true;
}

/* ---- Words that are partly written ---- */

static ref low_bytes(struct generator *g, ref word, ref count)
{
    ref bits = with_constant(g, MULTIPLY, count, 8);
    if (chance(g, 30))
        return OPERATE(g, SHIFT_LEFT, U32, word,
                       OPERATE(g, SUBTRACT, U32, constant(g, U32, 32), bits));
    ref above = OPERATE(g, SHIFT_LEFT, U32, constant(g, U32, 1), bits);
    return OPERATE(g, AND, U32, word, with_constant(g, SUBTRACT, above, 1));
}

bool mask_partial_words(struct planting *p)
{
    enum { MOST_WRITTEN = 3 };
    struct generator *g = &p->g;
    struct program *program = g->program;
    enum space space = PICK(g, PER_BLOCK, SHARED, PRIVATE);
    unsigned filled = program->memory_bytes, words = add_array(g, OWNED, space, U32);
    program->arrays[words].unwritten = ~0U;
    program->setting.unwritten_bytes = program->memory_bytes - filled;

    ref index = builtin(g, THREAD), list = 0;
    if (space == PRIVATE)
        index = with_constant(g, MODULO, index, program->arrays[words].length);
    ref last = chance(g, 50) ? constant(g, U32, below(g, MOST_WRITTEN))
                             : with_constant(g, MODULO, threads_word(g), MOST_WRITTEN);
    ref count = with_constant(g, ADD, last, 1);
    for (unsigned i = 0; i < MOST_WRITTEN; i++) {
        ref offset = with_constant(g, ADD, with_constant(g, MULTIPLY, index, sizeof(uint32_t)), i);
        ref byte = NODE(g, ELEMENT, .type = U8, .op = words, .alignment = PACKED, .kids = {offset});
        append(g, &list,
               NODE(g, IF,
                    .kids = {OPERATE(g, LESS, U32, constant(g, U32, i), count),
                             ASSIGNMENT(g, byte, threads_word(g))}));
    }
    append(g, &list, observe(g, low_bytes(g, element_at(g, words, index), count)));
    insert_first(g, list);
    return true;
}
