#include "shrink.h"

#include <stdlib.h>

struct shrinker {
    struct program *program, *accepted;
    bool (*still_fails)(const struct program *, void *);
    void *context;
    bool progress, expressions, visited[MAX_FUNCTIONS];
};

/* Keeps the edits made since the last call, or undoes them. */
static bool settle(struct shrinker *s)
{
    bool kept = s->still_fails(s->program, s->context);
    if (kept)
        *s->accepted = *s->program;
    else
        *s->program = *s->accepted;
    s->progress |= kept;
    return kept;
}

static bool jumps_to(const struct program *program, ref list, ref target)
{
    for (; list; list = program->nodes[list].next) {
        const struct node *node = &program->nodes[list];
        if (node->kind == JUMP && node->op == target)
            return true;
        for (unsigned i = 0; i < MAX_KIDS; i++)
            if (jumps_to(program, node->kids[i], target))
                return true;
    }
    return false;
}

/* Puts one of a statement's bodies in its place. */
static bool unwrap(struct shrinker *s, ref *link)
{
    struct node *nodes = s->program->nodes, *node = &nodes[*link];
    if (node->kind == PHASE || node->kind == CASE || jumps_to(s->program, *link, *link))
        return false;
    for (unsigned i = 0; i < MAX_KIDS; i++) {
        ref inner = node->kids[i];
        if (nodes[inner].kind == CASE)
            inner = nodes[inner].kids[0];
        if (!is_statement(&nodes[inner]))
            continue;
        ref last = inner;
        while (nodes[last].next)
            last = nodes[last].next;
        nodes[last].next = node->next;
        *link = inner;
        if (settle(s))
            return true;
    }
    return false;
}

/* With `fixed`, the node is a place that is written, and only its index may change. */
static void shrink_expression(struct shrinker *s, ref *link, bool fixed)
{
    struct program *program = s->program;
    struct node *node = &program->nodes[*link];
    if (!node->kids[0])
        return;
    if (!fixed && program->node_count < MAX_NODES) {
        program->nodes[program->node_count] =
            (struct node){.kind = CONSTANT, .type = S32, .value = 1};
        *link = (ref)program->node_count++;
        if (settle(s))
            return;
    }
    for (unsigned i = 0; !fixed && i < MAX_KIDS && node->kids[i]; i++) {
        if (program->nodes[node->kids[i]].kind == CONSTANT)
            continue;
        *link = node->kids[i];
        if (settle(s)) {
            shrink_expression(s, link, false);
            return;
        }
    }
    if (node->wrap) {
        node->wrap = 0;
        settle(s);
    }
    for (unsigned i = 0; i < MAX_KIDS; i++)
        shrink_expression(s, &node->kids[i], false);
}

static bool is_place(const struct node *statement, unsigned kid)
{
    if (statement->kind == POINT)
        return kid > 0;
    return statement->kind == EXCHANGE ? kid % 2 == 0 : statement->kind <= TICKET && kid == 0;
}

static void shrink_function(struct shrinker *s, unsigned function);

static void shrink_list(struct shrinker *s, ref *link)
{
    struct node *nodes = s->program->nodes;
    while (*link) {
        struct node *node = &nodes[*link];
        if (!s->expressions) {
            *link = node->next;
            if (settle(s) || unwrap(s, link))
                continue;
        }
        for (unsigned i = 0; i < MAX_KIDS; i++)
            if (is_statement(&nodes[node->kids[i]]))
                shrink_list(s, &node->kids[i]);
            else if (s->expressions)
                shrink_expression(s, &node->kids[i], is_place(node, i));
        if (node->kind == CALL) {
            shrink_function(s, node->op);
            shrink_function(s, node->kids[3] ? (unsigned)node->value : node->op);
        }
        link = &node->next;
    }
}

static void shrink_function(struct shrinker *s, unsigned function)
{
    if (!s->visited[function]) {
        s->visited[function] = true;
        shrink_list(s, &s->program->functions[function].body);
    }
}

static void shrink_launches(struct shrinker *s)
{
    struct program *program = s->program;
    for (unsigned i = 0; program->launch_count > 1 && i < program->launch_count; i++) {
        program->launches[0] = program->launches[i];
        program->launch_count = 1;
        settle(s);
    }
    unsigned *grid = program->launches[0].grid;
    if (grid[0] * grid[1] > 1) {
        grid[0] = grid[1] = 1;
        settle(s);
    }
}

void shrink(struct program *program, bool (*still_fails)(const struct program *, void *),
            void *context)
{
    struct shrinker s = {program, malloc(sizeof *program), still_fails, context, false, false, {0}};
    if (!s.accepted)
        abort();
    *s.accepted = *program;
    shrink_launches(&s);
    /* Statements, then expressions, then the statements that those no longer need. */
    for (int pass = 0; pass < 3 && (pass < 2 || s.progress); pass++) {
        s = (struct shrinker){program, s.accepted, still_fails, context, false, pass == 1, {0}};
        shrink_function(&s, KERNEL);
    }
    free(s.accepted);
}
