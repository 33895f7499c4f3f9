/* Faults that are made by spoiling a statement of the kernel. */
#include "additions.h"

/* A random node that suits, or NULL. */
static struct node *choose(struct generator *g, bool (*suits)(const struct program *, ref))
{
    struct node *chosen = NULL;
    for (unsigned i = 1, seen = 0; i < g->program->node_count; i++)
        if (suits(g->program, (ref)i) && !below(g, ++seen))
            chosen = at(g, (ref)i);
    return chosen;
}

static bool is_phase(const struct program *program, ref node)
{
    return program->nodes[node].kind == PHASE;
}

bool drop_barrier(struct planting *p)
{
    struct node *phase = choose(&p->g, is_phase);
    if (phase)
        *(chance(&p->g, 50) ? &phase->lacks_opening : &phase->lacks_closing) = true;
    return phase;
}

/* An address that is only taken, or that the printer's helpers go on from, is left alone. */
static bool is_accessed_element(const struct program *program, ref element)
{
    if (program->nodes[element].kind != ELEMENT)
        return false;
    for (const struct node *node = program->nodes; node < program->nodes + program->node_count;
         node++)
        if ((node->kind == POINT && (node->kids[1] == element || node->kids[2] == element)) ||
            (node->kind == TICKET && node->kids[0] == element))
            return false;
    return true;
}

bool shift_index(struct planting *p)
{
    static const int shifts[] = {1, -1, 32, 64, -64, 256};
    struct node *element = choose(&p->g, is_accessed_element);
    if (element)
        element->shift = shifts[below(&p->g, sizeof shifts / sizeof *shifts)];
    return element;
}

static bool is_atomic(const struct program *program, ref node)
{
    return program->nodes[node].kind == ATOMIC || program->nodes[node].kind == TICKET;
}

/* One lane of each wave takes part, lest a race of lanes be found in place of that of waves. */
bool make_atomic_plain(struct planting *p)
{
    struct generator *g = &p->g;
    struct node *atomic = choose(g, is_atomic);
    if (!atomic)
        return false;
    ref place = atomic->kids[0];
    ref sum = OPERATE(g, ADD, at(g, place)->type & ~1U, place, atomic->kids[1]);
    *atomic = (struct node){
        .kind = IF, .kids = {is_first_lane(g), ASSIGNMENT(g, place, sum)}, .next = atomic->next};
    return true;
}
