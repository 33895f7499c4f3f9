/* Whether two sets of accesses to one object may come from different lanes of a wave to the same
 * bytes, as far as their addresses show. */
#ifndef ROSEHIP_COMPILER_NVPTX_FOOTPRINTS_H
#define ROSEHIP_COMPILER_NVPTX_FOOTPRINTS_H

#include "compiler/nvptx/address_forms.h"

/* What is known of a set of accesses. Each level promises less than the one before. */
enum likeness {
    NO_ACCESS,
    SAME_PLACE, /* their addresses differ by constants */
    SAME_LANES, /* by what all lanes share */
    UNRELATED,
};

struct footprint {
    enum likeness likeness;
    struct address_form form; /* of the first */
    int64_t low, high;        /* the bytes that they cover, beside the form's other terms */
    LLVMBasicBlockRef block;  /* if all are in one */
};

struct footprint_judge {
    const struct address_reader *reader;
    unsigned axes; /* on which the lanes may differ */
};

struct footprint join_footprints(struct footprint a, struct footprint b);
bool same_footprint(struct footprint a, struct footprint b);
/* At least one of them writes. */
bool may_meet(const struct footprint_judge *judge, struct footprint earlier, struct footprint later,
              bool both_write);
/* Whether an atomic's result shows if all lanes have made an earlier one on the same counter. In a
 * loop, which draws from a queue, that is not worth keeping the halves in step for. */
bool counts_after(const struct footprint_judge *judge, struct footprint earlier,
                  struct footprint later, LLVMValueRef atomic);

#endif
