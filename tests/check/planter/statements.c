/* Statements that may stand anywhere in any function, each in a faulty and a correct form. */
#include "additions.h"

enum { MOST_BINS = 32 }; /* of a wave; so a block's bins fit in an array of MAX_THREADS */

static void choose_function(struct generator *g)
{
    g->function = below(g, g->program->function_count);
}

/* ---- Lanes that store to one address ---- */

static ref clashing_value(struct generator *g, ref bin)
{
    enum type type = at(g, bin)->type & ~1U;
    switch (below(g, 6)) {
    case 0: return threads_word(g);
    case 1: return OPERATE(g, PICK(g, ADD, XOR, OR, GREATEST), type, bin, threads_word(g));
    case 2: return OPERATE(g, SUBTRACT, type, bin, builtin(g, SMALL_ARGUMENT));
    default: return OPERATE(g, ADD, type, bin, constant(g, type, 1));
    }
}

/* The result is the same however many lanes store it, and whether they do so together or not. */
static ref agreed_value(struct generator *g, ref bin)
{
    enum type type = at(g, bin)->type & ~1U;
    ref small = builtin(g, SMALL_ARGUMENT);
    switch (below(g, 4)) {
    case 0: return OPERATE(g, ADD, U32, small, builtin(g, WAVE_INDEX));
    case 1: return OPERATE(g, ADD, type, bin, with_constant(g, SHIFT_RIGHT, small, 16)); /* 0 */
    default: return OPERATE(g, PICK(g, OR, AND, GREATEST), type, bin, small);
    }
}

/* Each wave has bins of its own, so nothing but its lanes can race. */
bool let_lanes_meet(struct planting *p)
{
    struct generator *g = &p->g;
    choose_function(g);
    enum space space = PICK(g, SHARED, PER_BLOCK);
    unsigned bins = add_array(g, COMMUNAL, space, PICK(g, U8, U16, U32, U32, S32, U64));
    unsigned count = PICK(g, 1, 2, 4, 7, 31, MOST_BINS);
    ref key = chance(g, 50) ? threads_word(g) : builtin(g, THREAD);
    if (chance(g, 25))
        key = with_constant(g, DIVIDE, key, 2);
    ref bin = element_at(g, bins,
                         OPERATE(g, ADD, U32,
                                 with_constant(g, MULTIPLY, builtin(g, WAVE_INDEX), MOST_BINS),
                                 with_constant(g, MODULO, key, count)));
    insert_anywhere(g,
                    ASSIGNMENT(g, bin, p->faulty ? clashing_value(g, bin) : agreed_value(g, bin)));
    return true;
}

/* ---- Locals that are never written ---- */

/* One kind of use and no other, so that the report of one cannot stand in for another's. Each ends
 * in a store, since a use that has no effect need not be reported. */
static ref use(struct generator *g, ref value)
{
    ref own = element_at(g, add_array(g, OWNED, PER_BLOCK, U32), builtin(g, THREAD));
    switch (below(g, 3)) {
    case 0:
        return NODE(g, IF,
                    .kids = {with_constant(g, AND, value, 1), ASSIGNMENT(g, own, threads_word(g))});
    case 1: return ASSIGNMENT(g, own, element_at(g, U32 / 2, with_constant(g, MODULO, value, 100)));
    default: return ASSIGNMENT(g, own, with_constant(g, ADD, value, 1));
    }
}

/* The correct form computes with garbage too, but then drops it by a branch or a choice. */
static void write_sometimes_and_use(struct planting *p, ref local)
{
    struct generator *g = &p->g;
    ref written = sometimes(g), value = local;
    ref list = NODE(g, IF, .kids = {written, ASSIGNMENT(g, local, threads_word(g))});
    if (chance(g, 50)) {
        value = fresh_variable(g, U32);
        append(g, &list, ASSIGNMENT(g, value, with_constant(g, MULTIPLY, local, 3)));
    }
    if (p->faulty)
        append(g, &list, use(g, value));
    else if (chance(g, 50))
        append(g, &list, NODE(g, IF, .kids = {written, use(g, value)}));
    else
        append(g, &list,
               use(g, NODE(g, CHOICE, .type = U32, .kids = {written, value, builtin(g, THREAD)})));
    insert_anywhere(g, list);
}

/* A function starts by assigning to variables of its own. */
static void skip_first_assignment(struct generator *g)
{
    struct function *function = &g->program->functions[g->function];
    struct node *first = at(g, function->body);
    function->unwritten |= 1U << at(g, first->kids[0])->op;
    *first = (struct node){.kind = IF,
                           .kids = {sometimes(g), ASSIGNMENT(g, first->kids[0], first->kids[1])},
                           .next = first->next};
}

bool leave_variable_unwritten(struct planting *p)
{
    struct generator *g = &p->g;
    choose_function(g);
    struct function *function = &g->program->functions[g->function];
    if (p->faulty && chance(g, 15)) {
        function->unwritten |= 1U << RESULT;
        insert_first(g, observe(g, threads_word(g))); /* an early return would only copy it */
    } else if (p->faulty && chance(g, 35)) {
        skip_first_assignment(g);
    } else if (has_room(g, 2)) {
        ref local = fresh_variable(g, random_type(g));
        function->unwritten |= 1U << at(g, local)->op;
        write_sometimes_and_use(p, local);
    } else {
        return false;
    }
    return true;
}

/* One element, or all. */
static unsigned some_elements(struct generator *g, const struct array *array)
{
    return chance(g, 60) ? 1U << below(g, array->length) : ~0U;
}

bool leave_element_unwritten(struct planting *p)
{
    struct generator *g = &p->g;
    struct array *arrays = g->program->arrays;
    for (unsigned i = 0; p->faulty && i < g->program->array_count; i++) {
        if (arrays[i].space == PRIVATE) {
            arrays[i].unwritten = some_elements(g, &arrays[i]);
            return true;
        }
    }
    choose_function(g);
    if (!has_room(g, 1))
        return false;
    unsigned made = add_array(g, OWNED, PRIVATE, random_type(g)), length = arrays[made].length;
    arrays[made].unwritten = some_elements(g, &arrays[made]);
    ref index = chance(g, 40) ? constant(g, U32, below(g, length))
                              : with_constant(g, MODULO, threads_word(g), length);
    write_sometimes_and_use(p, element_at(g, made, index));
    return true;
}
