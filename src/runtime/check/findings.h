/* What becomes of a finding: it is folded with its repeats, perhaps suppressed, printed and kept
 * for the SARIF file. Any that was printed makes the status 66: see outcome.h. */
#ifndef ROSEHIP_RUNTIME_CHECK_FINDINGS_H
#define ROSEHIP_RUNTIME_CHECK_FINDINGS_H

#include "base/text.h"
#include "runtime/check/frames.h"
#include "runtime/core/runtime.h"

enum finding_kind {
    FINDING_OUT_OF_BOUNDS,
    FINDING_USE_AFTER_FREE,
    FINDING_MISALIGNED,
    FINDING_UNINITIALIZED,
    FINDING_RACE,
    FINDING_BARRIER,
    FINDING_INACTIVE_LANE,
    FINDING_WARP_MASK,
    FINDING_LEAK,
    FINDING_LAUNCH,
    FINDING_UNCHECKED,
    FINDING_KIND_COUNT,
};

extern const struct finding_rule {
    const char *name, *summary;
} finding_rules[FINDING_KIND_COUNT];

/* One of the places that a finding speaks of: see sides.h. */
struct side {
    struct text what;
    frame_list frames;
    /* It may differ between repeats of the finding, as the allocation does. */
    bool is_incidental;
};

enum { MOST_SIDES = 5, NO_THREAD = -1 };

struct finding {
    enum finding_kind kind;
    uint64_t key;
    const void *scope;
    struct text title;
    const char *subject; /* what tells it from others with the same stacks, such as an operand */
    int thread;          /* the one at fault in the block that is running, for a debugger */
    struct side sides[MOST_SIDES];
    unsigned side_count;
    _Atomic uint64_t count;
    atomic_bool is_suppressed;
    _Atomic(struct finding *) folded_into; /* an earlier one that turned out to read the same */
    _Atomic(struct finding *) next_alike;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_SIDES(side, finding)                                                                   \
    for (const struct side *side = (finding)->sides;                                               \
         side < (finding)->sides + (finding)->side_count; side++)

hipError_t findings_configure(void);

/* Returns NULL for a repeat: one of the same kind at the same two places, in either order. */
struct finding *finding_open(enum finding_kind kind, uint64_t place, uint64_t other_place);
/* The same in a kernel, which `scope` stands for. That a finding was suppressed in one kernel says
 * nothing of another. */
struct finding *finding_open_in(const void *scope, enum finding_kind kind, uint64_t place,
                                uint64_t other_place);
void finding_publish(struct finding *finding);

/* Reports, once for each text, that the checker could not look at something. `what` follows the
 * word "unchecked", and is what suppressions match. The caller may hold order_lock. */
void finding_give_up(const char *what);

/* At the end of the process: brings the SARIF file up to date, and prints the total. */
void findings_sum_up(void);

/* print.c */
void finding_print(const struct finding *finding);

#endif
