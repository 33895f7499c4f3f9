/* What the generator's files share.
 *
 * C leaves open the order in which arguments are evaluated. So that a seed means the same kernel
 * under every compiler, kids are made inside braces, which GCC and Clang evaluate in order. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_GENERATOR_H
#define ROSEHIP_TESTS_DIFFERENTIAL_GENERATOR_H

#include "generate.h"

enum role {
    READ_ONLY,
    OWNED,    /* each thread keeps to its own slots */
    COMMUNAL, /* written only inside a PHASE, and read freely outside it */
    COUNTERS, /* only ever changed by one kind of atomic operation */
    TICKETS,
    MARKS,       /* only ever set to 1 */
    EXCHANGED,   /* a thread writes its own slots, and reads any of its wave's */
    MAILBOXES,   /* slots in pairs: a message, and a flag */
    OWNED_BYTES, /* each thread keeps to its own record, whose size is odd */
};

enum scale {
    FEW_BLOCKS,
    MANY_BLOCKS,  /* several threads take shares, and merge their atomics */
    BEYOND_CACHE, /* stores bypass the cache */
};

enum { MAX_HANDOVERS = 2 };

struct variable {
    bool assignable;
    bool uniform;   /* the same throughout the block */
    unsigned bound; /* it stays below this, if that is not 0 */
};

struct generator {
    struct program *program;
    uint64_t random;
    struct features with;
    bool bare;        /* no shared memory or wave operation, so a gang need not be a wave */
    bool stores_once; /* and only its result, so threads may be grouped in any way */
    enum scale scale;
    enum role roles[MAX_ARRAYS];
    unsigned function;
    struct variable variables[MAX_VARIABLES];
    unsigned phase_array; /* the array that the current PHASE writes, or 0 */
};

/* ---- expressions.c ---- */

unsigned below(struct generator *g, unsigned limit);
bool chance(struct generator *g, unsigned percent);

#define PICK(g, ...)                                                                               \
    ((const unsigned[]){                                                                           \
        __VA_ARGS__}[below(g, sizeof((unsigned[]){__VA_ARGS__}) / sizeof(unsigned))])

ref add_node(struct generator *g, struct node node);
#define NODE(g, ...) add_node(g, (struct node){.kind = __VA_ARGS__})
#define OPERATE(g, operator, in_type, left, right)                                                 \
    NODE(g, BINARY, .type = (in_type), .op = (operator), .kids = {left, right})

static inline struct node *at(struct generator *g, ref node)
{
    return &g->program->nodes[node];
}

ref constant(struct generator *g, enum type type, uint64_t value);
ref builtin(struct generator *g, enum builtin which);
ref variable(struct generator *g, unsigned which);
enum type random_type(struct generator *g);

/* A random array of that role, or 0 if there is none. */
unsigned find_array(struct generator *g, enum role role);
ref own_element(struct generator *g, unsigned array);
ref any_element(struct generator *g, unsigned array, bool uniform);

/* With `uniform`, the value is the same throughout the block. */
ref expression(struct generator *g, unsigned depth, bool uniform);
ref condition(struct generator *g, bool uniform);
/* Something that a widener is likely to find a shape for. */
ref probe(struct generator *g);
ref index_below(struct generator *g, unsigned limit, bool uniform);

/* ---- statements.c ---- */

void make_functions(struct generator *g);
void append(struct generator *g, ref *list, ref statement);
unsigned new_variable(struct generator *g, enum type type, struct variable traits);
ref assignable(struct generator *g, bool uniform);
/* Folds a value into the function's result, where no later statement can hide it. */
ref observe(struct generator *g, ref value);

/* ---- exchanges.c: what threads pass each other with no barrier ---- */

ref exchange(struct generator *g);
/* `number` counts the kernel's handovers. Every thread of the grid must get to each. */
ref handover(struct generator *g, unsigned number);

/* ---- misaligned.c ---- */

ref misaligned_accesses(struct generator *g);

/* ---- arrays.c and launches.c ---- */

unsigned most_blocks(enum scale scale);
unsigned add_array(struct generator *g, enum role role, enum space space, enum type type);
void make_arrays(struct generator *g);
void make_launches(struct generator *g);

#endif
