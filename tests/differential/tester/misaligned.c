/* Loads and stores of 2 to 16 bytes at any byte address. */
#include "generator.h"

enum { MOST_FIELDS = 3 };

static enum type type_within(struct generator *g, unsigned bytes)
{
    enum type type = PICK(g, U16, U16, S16, U32, U32, U64, U128, U128);
    while (bytes_of(type) > bytes)
        type -= 2;
    return type;
}

/* The chip loads from an address that all lanes share with a scalar instruction, which drops its
 * low bits. So only a varying one may claim an alignment that it lacks. */
static ref element(struct generator *g, struct node node, bool varies)
{
    node.kind = ELEMENT;
    node.alignment = !varies || chance(g, 30)             ? PACKED
                     : node.type == U128 && chance(g, 60) ? AS_VECTOR
                                                          : CLAIMS_ALIGNMENT;
    return add_node(g, node);
}

static ref observe_whole(struct generator *g, ref place)
{
    enum type type = at(g, place)->type;
    ref value = NODE(g, CAST, .type = type, .kids = {place});
    if (type == U128)
        value =
            OPERATE(g, ADD, U64, value, OPERATE(g, SHIFT_RIGHT, U128, value, constant(g, U32, 64)));
    if (type >= U64)
        value =
            OPERATE(g, XOR, U32, value, OPERATE(g, SHIFT_RIGHT, U64, value, constant(g, U32, 32)));
    return observe(g, value);
}

/* A byte offset below `limit` that differs between lanes: a stride, or a gather. */
static ref varying_offset(struct generator *g, unsigned limit)
{
    unsigned stride = PICK(g, 1, 2, 3, 3, 5, 6, 7, 9, 12, 17);
    ref offset = OPERATE(g, MULTIPLY, U32, builtin(g, THREAD), constant(g, U32, stride));
    if (limit <= stride * MAX_THREADS)
        return OPERATE(g, MODULO, U32, OPERATE(g, ADD, U32, offset, builtin(g, SMALL_ARGUMENT)),
                       constant(g, U32, limit));
    return OPERATE(g, ADD, PICK(g, U32, S32, U64), offset,
                   index_below(g, limit - stride * MAX_THREADS, chance(g, 50)));
}

/* One field or several neighbours, from an array that nothing is writing. */
static ref read_fields(struct generator *g)
{
    unsigned which = find_array(g, PICK(g, COMMUNAL, READ_ONLY));
    if (!which || which == g->phase_array)
        which = U8 / 2; /* the input */
    const struct array *array = &g->program->arrays[which];
    unsigned bytes = array->length * bytes_of(array->type);
    unsigned fields = chance(g, 70) ? 1 : 2 + below(g, MOST_FIELDS - 1);
    enum type type = type_within(g, bytes / fields);
    unsigned limit = bytes - fields * bytes_of(type) + 1;
    bool varies = chance(g, 80) && limit > 1;
    ref first = varies ? varying_offset(g, limit) : index_below(g, limit, false), list = 0;
    for (unsigned i = 0; i < fields; i++) {
        ref index =
            OPERATE(g, ADD, at(g, first)->type, first, constant(g, U32, i * bytes_of(type)));
        struct node field = {.type = type, .op = which, .kids = {index}};
        append(g, &list, observe_whole(g, element(g, field, varies)));
    }
    return list;
}

static ref own_field(struct generator *g, unsigned which)
{
    unsigned bytes = g->program->arrays[which].slots;
    enum type type = type_within(g, bytes);
    unsigned limit = bytes - bytes_of(type) + 1;
    ref offset = chance(g, 60) ? constant(g, S32, below(g, limit)) : index_below(g, limit, false);
    return element(g, (struct node){.type = type, .op = which, .value = true, .kids = {offset}},
                   true);
}

static ref write_field(struct generator *g)
{
    unsigned which = find_array(g, OWNED_BYTES);
    ref place = own_field(g, which);
    /* The factor spreads the value over every byte. */
    ref value = OPERATE(g, MULTIPLY, at(g, place)->type & ~1U, expression(g, 1, false),
                        constant(g, S64, 0x9e3779b97f4a7c15));
    ref list = NODE(g, ASSIGN, .kids = {place, value});
    if (g->program->arrays[which].space == SHARED || (g->with.reloads && chance(g, 50)))
        append(g, &list, observe_whole(g, own_field(g, which)));
    return list;
}

ref misaligned_accesses(struct generator *g)
{
    return chance(g, 60) ? read_fields(g) : write_field(g);
}
