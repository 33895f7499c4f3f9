/* What threads pass each other with no barrier: lanes by lockstep, and waves behind a flag.
 *
 * A compiler sees one thread, and may move or reuse a load wherever that thread cannot tell. So a
 * load of another lane's slot stands only in an exchange, where a store that needs its value
 * follows at once. That keeps the load from sinking into a later branch, and the array's `ordering`
 * keeps it between the stores before and after it. */
#include "generator.h"

/* The block's thread that has this lane in the same wave. */
static ref in_own_wave(struct generator *g, ref lane)
{
    ref first = OPERATE(g, MULTIPLY, U32, builtin(g, WAVE_INDEX), builtin(g, WAVE_SIZE));
    return OPERATE(g, ADD, U32, first, OPERATE(g, MODULO, U32, lane, builtin(g, WAVE_SIZE)));
}

/* Lanes are counted from the thread's index, since __lane_id() would itself ask for lockstep. */
static ref other_lane(struct generator *g)
{
    ref thread = builtin(g, THREAD);
    ref distance = constant(g, U32, PICK(g, 1, 1, 2, 5, 8, 16, 17, 31));
    switch (below(g, 7)) {
    case 0: return OPERATE(g, XOR, U32, thread, distance);
    case 1:
    case 2: /* reversed */
        return in_own_wave(g, OPERATE(g, SUBTRACT, U32, constant(g, U32, MAX_THREADS - 1), thread));
    case 3: return in_own_wave(g, OPERATE(g, PICK(g, ADD, SUBTRACT), U32, thread, distance));
    case 4: /* shifted, as in a scan */
        return NODE(
            g, CHOICE, .type = U32,
            .kids = {OPERATE(g, LESS, U32, OPERATE(g, MODULO, U32, thread, builtin(g, WAVE_SIZE)),
                             distance),
                     thread, OPERATE(g, SUBTRACT, U32, thread, distance)});
    case 5: return in_own_wave(g, distance);
    default: return in_own_wave(g, index_below(g, 64, false));
    }
}

static ref own_slot(struct generator *g, unsigned slot)
{
    unsigned array = g->program->exchanged;
    return NODE(g, ELEMENT, .type = g->program->arrays[array].type, .op = array, .value = true,
                .kids = {constant(g, S32, slot)});
}

static ref changed_value_of_other_lane(struct generator *g)
{
    const struct array *array = &g->program->arrays[g->program->exchanged];
    ref index = OPERATE(g, ADD, PICK(g, U32, S32), other_lane(g),
                        constant(g, U32, below(g, array->slots) * array->stride));
    ref loaded =
        NODE(g, ELEMENT, .type = array->type, .op = g->program->exchanged, .kids = {index});
    if (chance(g, 30))
        return loaded;
    return OPERATE(g, PICK(g, ADD, XOR), array->type, loaded, expression(g, below(g, 2), false));
}

ref exchange(struct generator *g)
{
    const struct array *array = &g->program->arrays[g->program->exchanged];
    bool only_once = array->ordering == ONLY_ONCE;
    unsigned slot = below(g, array->slots);
    ref list = 0;
    if (!only_once && chance(g, 35))
        list = NODE(g, ASSIGN, .kids = {own_slot(g, slot), expression(g, 1, false)});
    ref made = NODE(g, EXCHANGE, .kids = {own_slot(g, slot), changed_value_of_other_lane(g)});
    if (!only_once && array->slots > 1 && chance(g, 35)) {
        ref place = own_slot(g, 1 - slot), value = changed_value_of_other_lane(g);
        at(g, made)->kids[2] = place;
        at(g, made)->kids[3] = value;
    }
    append(g, &list, made);
    /* What shared memory holds is not compared. */
    if (array->space == SHARED)
        append(g, &list, observe(g, own_slot(g, slot)));
    return list;
}

ref handover(struct generator *g, unsigned number)
{
    bool is_global = g->program->arrays[g->program->mailboxes].space != SHARED;
    enum sender sender =
        is_global && chance(g, 50) ? PREVIOUS_BLOCK : PICK(g, PREVIOUS_WAVE, NEXT_WAVE, NEXT_WAVE);
    return NODE(g, HANDOVER, .op = sender, .value = 2ULL * number,
                .kids = {assignable(g, false), expression(g, 1, false)},
                .poll = below(g, POLL_COUNT), .one_lane_polls = chance(g, 50),
                .relays = chance(g, 50));
}
