/* What the files that widen loads and stores share. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_ACCESS_H
#define ROSEHIP_COMPILER_CPU_MEMORY_ACCESS_H

#include "compiler/cpu/memory/address.h"

enum { MOST_FIELDS = 16 };

/* Loads, or stores, that are made together because each lane's are fields of one record, and the
 * lanes' records follow each other. A lone access is a record of no width. */
struct record {
    LLVMValueRef anchor; /* where all are made: the first load or the last store */
    LLVMValueRef members[MOST_FIELDS];
    unsigned fields[MOST_FIELDS]; /* of each member, counted from the lowest */
    unsigned count, width, anchor_field;
};

struct access {
    struct widener *w;
    const struct record *record;
    LLVMValueRef instruction; /* the anchor */
    bool stores;
    int64_t size; /* of one element */
};

/* The results of loads: parts * member + part. */
typedef LLVMValueRef access_results[MOST_FIELDS * MAX_PARTS];

/* records.c */
const struct record *record_of(struct widener *w, LLVMValueRef instruction);
/* One part's stored values in the order of memory, as integers. */
LLVMValueRef record_interleave(const struct access *access, unsigned part);
LLVMValueRef record_extract(const struct access *access, LLVMValueRef whole, unsigned member);
/* An index past the vector's end gives zero. */
LLVMValueRef shuffle_vector(struct widener *w, LLVMValueRef vector, const int64_t *indices,
                            unsigned count);

/* spans.c */
/* Whether lanes with these offsets can do without a gather or scatter. */
bool is_cheap(const struct access *access, const int64_t *offsets);
void access_place(const struct access *access, const struct place *place, LLVMValueRef *results);
/* A part with no active lane may have a wild address, and then reads something harmless. */
LLVMValueRef load_for_part(struct widener *w, LLVMValueRef load, LLVMValueRef pointer,
                           unsigned part);

/* gather.c */
LLVMValueRef access_pointers(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointers,
                             unsigned part);
/* Returns false unless the load is from an object that fits in a few registers. */
bool look_up_in_registers(const struct access *access, const struct address *address,
                          LLVMValueRef *results);

#endif
