/* What the planter adds to a generated kernel. Most additions have a faulty form and a correct one
 * that looks much the same. Whether a fault takes effect is for the oracle to say. */
#ifndef ROSEHIP_TESTS_CHECK_ADDITIONS_H
#define ROSEHIP_TESTS_CHECK_ADDITIONS_H

#include "../../differential/tester/generator.h"

/* Its generator knows nothing of the kernel's arrays and variables, so it can make no random
 * expressions. An addition may count on the grid of the first launch. */
struct planting {
    struct generator g;
    unsigned wave_size;
    bool faulty;
};

/* Returns false if the kernel has no place for it, and is then as it was. */
typedef bool addition(struct planting *p);

/* ---- mistakes.c: changes to what the kernel does already, which are always faulty ---- */

addition drop_barrier, shift_index, make_atomic_plain;

/* ---- statements.c: faulty or correct ---- */

addition let_lanes_meet, leave_variable_unwritten, leave_element_unwritten;

/* ---- idioms.c: always correct ---- */

addition pass_some_barriers, pass_many_barriers, count_last_block, take_lock;
/* No array in global memory may be added after this. */
addition mask_partial_words;

/* ---- settings.c ---- */

addition enlarge_grid, bias_pointer;
/* Faulty or correct. Nothing may be added to the kernel after these. */
addition load_on_host, store_on_host;

/* ---- pieces.c ---- */

#define ASSIGNMENT(g, place, value) NODE(g, ASSIGN, .kids = {place, value})

ref element_at(struct generator *g, unsigned array, ref index);
/* `left` and a constant, in 32 bits. */
ref with_constant(struct generator *g, enum operator op, ref left, unsigned right);
/* A word of the input, which differs from thread to thread. */
ref threads_word(struct generator *g);
ref is_first_lane(struct generator *g);
/* Holds in some threads, or in some blocks. */
ref sometimes(struct generator *g);

/* Whether so many more variables fit in the generator's function. */
bool has_room(const struct generator *g, unsigned variables);
ref fresh_variable(struct generator *g, enum type type);

/* These put statements into the generator's function. */
void insert_first(struct generator *g, ref statements);
void insert_anywhere(struct generator *g, ref statements);

#endif
