/* An address as a sum, whose terms are sorted by whether the lanes of a wave share them. */
#ifndef ROSEHIP_COMPILER_NVPTX_ADDRESS_FORMS_H
#define ROSEHIP_COMPILER_NVPTX_ADDRESS_FORMS_H

#include "compiler/ir/flow.h"
#include "compiler/ir/primitive.h"

enum { ALL_AXES = (1 << AXIS_COUNT) - 1 };

struct address_form {
    /* Fingerprints of the two kinds of term: equal sums have equal ones, and no term gives 0. */
    uint64_t by_lane, common;
    int64_t constant;
    uint64_t step;  /* divides the distance between any two lanes' addresses */
    uint64_t creep; /* the least constant that a loop adds to it each time round, or 0 */
    unsigned axes;  /* a bit for each thread index that is a term */
    bool is_scaled; /* by a factor that is not constant, so lanes may be further apart */
    bool is_opaque; /* some other term differs between lanes */
};

struct address_reader {
    const struct unit *unit;
    const struct flow *flow;
    const struct map *varying; /* from find_agreement */
    struct map known;
};

struct address_form read_address(struct address_reader *reader, LLVMValueRef address);

#endif
