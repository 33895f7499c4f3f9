/* What becomes of a finding: it is folded with its repeats, perhaps suppressed, printed and kept
 * for the SARIF file. At exit, any that was printed makes the status 66. */
#ifndef ROSEHIP_RUNTIME_CHECK_FINDINGS_H
#define ROSEHIP_RUNTIME_CHECK_FINDINGS_H

#include "base/text.h"
#include "runtime/core/runtime.h"

enum finding_kind {
    FINDING_OUT_OF_BOUNDS,
    FINDING_USE_AFTER_FREE,
    FINDING_MISALIGNED,
    FINDING_UNINITIALIZED,
    FINDING_RACE,
    FINDING_BARRIER,
    FINDING_INACTIVE_LANE,
    FINDING_LEAK,
    FINDING_UNCHECKED,
    FINDING_KIND_COUNT,
};

extern const struct finding_rule {
    const char *name, *summary;
} finding_rules[FINDING_KIND_COUNT];

/* One of the places that a finding speaks of. */
struct side {
    struct text what;
    struct text function; /* the kernel or the host's function, for suppressions */
    struct text path;     /* of the source file; empty if not known */
    unsigned line;
};

enum { MOST_SIDES = 5 };

struct finding {
    enum finding_kind kind;
    uint64_t key;
    struct text title;
    struct side sides[MOST_SIDES];
    unsigned side_count;
    _Atomic uint64_t count;
    _Atomic(struct finding *) next_alike;
};

hipError_t findings_configure(void);

/* Returns NULL for a repeat: one of the same kind at the same two places, in either order. */
struct finding *finding_open(enum finding_kind kind, uint64_t place, uint64_t other_place);
void finding_publish(struct finding *finding);

/* Reports, once for each text, that the checker could not look at something. `what` follows the
 * word "unchecked", and is what suppressions match. The caller may hold order_lock. */
void finding_give_up(const char *what);

/* sarif.c */
void sarif_format(struct text *out, struct finding *const *findings, size_t count);

#endif
