/* What the parts of loosen-lanes share.
 *
 * Lockstep gives CUDA's results as long as no lane waits for one that is held back: at a join, or
 * in an arm that has yet to run. A lane can wait at a meeting, at a barrier, or in a *spin*, which
 * is a loop that may not end until another thread writes. So:
 *
 * - parting.c finds the branches after which one lane may wait for another that is held back.
 * - zones.c finds the code from there to where lanes have nothing more to offer each other: a
 * *zone*.
 * - stops.c lets the lanes in a zone *park* wherever they find that they wait in vain. A parked
 * lane is out of the way, as if it had returned, so lockstep goes on with the others.
 * - dispatcher.c resumes the parked lanes in a *loose* copy of the zone, where they park at every
 *   stop. It holds the meetings, among lanes that come from any stops.
 *
 * Code outside the zones does not change, and a warp that never parks runs in lockstep. */
#ifndef ROSEHIP_COMPILER_CPU_WARPS_ZONES_H
#define ROSEHIP_COMPILER_CPU_WARPS_ZONES_H

#include "compiler/ir/flow.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/source.h"

/* Lanes can meet at two calls of the same kind. It is NO_KIND for what is no meeting or barrier. */
enum { NO_KIND };
unsigned kind_of(LLVMValueRef instruction);

/* Whether it may be what a spin waits for. */
bool may_signal(LLVMValueRef instruction);

struct parting {
    value_list branches;
    bool at_barrier, in_spin; /* lanes may wait there for others that are held back */
};

struct parting find_parting(const struct unit *unit, LLVMValueRef function);

/* Sets the marks, which are by node, of all that lead to a marked node and do not `block`. */
void spread_backwards(const struct flow *flow, bool *marks, const bool *block);

/* Where a lane may park: a meeting, a barrier, or the way back to the head of a loop. It always
 * does on a way out of the zone, so that lockstep runs all that precedes those before it goes round
 * the dispatcher again. */
struct stop {
    LLVMValueRef test;        /* the branch whose first way parks; NULL on a way out */
    LLVMBasicBlockRef park;   /* which leads to `resume` until there is a dispatcher */
    LLVMBasicBlockRef resume; /* which nothing else leads to */
    unsigned place;           /* its number */
};

/* The first places of barriers, and of ways out. Where lanes are stuck, those at the lowest place
 * go on, so a barrier is the last to give way. */
enum { BARRIER_PLACES = 1 << 24, LEAVING_PLACES = 2 * BARRIER_PLACES };

enum { MOST_CARRIED = 3 }; /* the operands of a meeting or barrier that a parked lane keeps */

struct zone_loop {
    LLVMBasicBlockRef before, latch;
    bool spins, polls_one_address;
};
typedef ARRAY(struct zone_loop) loop_list;

/* Control enters a zone only by the branch that ends `entry`, which is no part of it. */
struct zone {
    LLVMBasicBlockRef entry;
    struct source_line line; /* of a branch that parts its lanes */
    ARRAY(LLVMBasicBlockRef) blocks;
    struct map members; /* of `blocks` */
    value_list calls;   /* its meetings and barriers, in order */
    loop_list loops;    /* that spin, or hold a stop */
    bool waits;         /* one of those may wait for another warp */

    /* stops.c. The variables say where a parked lane is and what it waits for. */
    ARRAY(struct stop) stops;
    LLVMValueRef place, kind, mask, operands[MOST_CARRIED], result;
    LLVMValueRef met; /* what PRIMITIVE_WARP_MET reads; NULL if the function has none */
};
typedef ARRAY(struct zone) zone_list;

/* Also splits blocks, and leaves no critical edge. */
zone_list find_zones(struct unit *unit, LLVMValueRef function, const struct parting *parting);
void add_to_zone(struct zone *zone, LLVMBasicBlockRef block);

/* The first and last of a call and the fences that belong to it. */
LLVMValueRef start_of_stop(LLVMValueRef call);
LLVMValueRef end_of_stop(LLVMValueRef call);
/* The operands of a meeting or barrier that are no mask or constant, and matter on the CPU. */
unsigned carried_count(LLVMValueRef call);

/* Leaves the function's meaning as it was. */
void add_stops(struct unit *unit, struct zone *zone);

/* Needs every value that crosses blocks to be in one of the `variables`. */
void add_dispatcher(struct unit *unit, struct zone *zone, const struct map *variables);

/* A local variable, for mem2reg. Moves the builder. */
LLVMValueRef add_variable(struct unit *unit, LLVMValueRef function, const char *name);

#endif
