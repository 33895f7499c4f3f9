/* The addresses that the lanes of a gang access, in the cheapest form that can be found. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_ADDRESS_H
#define ROSEHIP_COMPILER_CPU_MEMORY_ADDRESS_H

#include "compiler/cpu/gang/widener.h"

/* Lane l of part p accesses base[p] + offsets[l]. */
struct place {
    LLVMValueRef base[MAX_PARTS];
    int64_t offsets[MAX_LANES];
};

struct address {
    struct place place;
    /* Unless `regular`, each lane adds its signed index * scale, or has a pointer of its own. */
    bool regular;
    bool uniform_base; /* the place is one address for the whole gang */
    LLVMValueRef index[MAX_PARTS], pointers[MAX_PARTS];
    int64_t scale;
    int64_t stride;     /* the likely step of the index or the pointers */
    LLVMValueRef alone; /* a scalar value below LEVEL_LANE, if the index is only that, widened */
    bool biased;        /* with its top bit flipped */
};

void address_find(struct widener *w, LLVMValueRef pointer, struct address *address);
LLVMValueRef address_pointers(struct widener *w, const struct address *address, unsigned part);
/* The offsets that an irregular address probably has; false if there is no telling. */
bool address_likely_offsets(const struct widener *w, const struct address *address,
                            int64_t *offsets);
/* Fills in the bases that go with those offsets, and returns the i1 that says they are right. */
LLVMValueRef address_check_guess(struct widener *w, const struct address *address,
                                 struct place *guess);

#endif
