/* The small parts that additions are made of. */
#include "additions.h"

ref element_at(struct generator *g, unsigned array, ref index)
{
    return NODE(g, ELEMENT, .type = g->program->arrays[array].type, .op = array, .kids = {index});
}

ref with_constant(struct generator *g, enum operator op, ref left, unsigned right)
{
    return OPERATE(g, op, U32, left, constant(g, U32, right));
}

ref threads_word(struct generator *g)
{
    return element_at(g, U32 / 2, OPERATE(g, ADD, U32, builtin(g, THREAD), builtin(g, BLOCK)));
}

ref is_first_lane(struct generator *g)
{
    ref lane = OPERATE(g, MODULO, U32, builtin(g, THREAD), builtin(g, WAVE_SIZE));
    return with_constant(g, EQUAL, lane, 0);
}

ref sometimes(struct generator *g)
{
    switch (below(g, 4)) {
    case 0: return with_constant(g, AND, threads_word(g), 3);
    case 1: return with_constant(g, NOT_EQUAL, builtin(g, BLOCK), 0);
    default: {
        enum operator op = PICK(g, LESS, NOT_EQUAL, AND);
        unsigned bound = 1 + below(g, 40);
        return with_constant(g, op, builtin(g, THREAD), bound);
    }
    }
}

bool has_room(const struct generator *g, unsigned variables)
{
    return g->program->functions[g->function].variable_count + variables <= MAX_VARIABLES;
}

ref fresh_variable(struct generator *g, enum type type)
{
    return variable(g, new_variable(g, type, (struct variable){0}));
}

static void insert(struct generator *g, ref *link, ref statements)
{
    append(g, &statements, *link);
    *link = statements;
}

void insert_first(struct generator *g, ref statements)
{
    insert(g, &g->program->functions[g->function].body, statements);
}

/* Each statement, however deep, has the same chance to end up in *chosen. */
static void choose_statement(struct generator *g, ref list, unsigned *seen, ref *chosen)
{
    for (; list && is_statement(at(g, list)); list = at(g, list)->next) {
        if (at(g, list)->kind != CASE && !below(g, ++*seen))
            *chosen = list;
        for (unsigned i = 0; i < MAX_KIDS; i++)
            choose_statement(g, at(g, list)->kids[i], seen, chosen);
    }
}

void insert_anywhere(struct generator *g, ref statements)
{
    unsigned seen = 0;
    ref chosen = 0;
    choose_statement(g, g->program->functions[g->function].body, &seen, &chosen);
    insert(g, &at(g, chosen)->next, statements);
}
