/* What the files that widen loads and stores share. */
#ifndef ROSEHIP_COMPILER_CPU_MEMORY_ACCESS_H
#define ROSEHIP_COMPILER_CPU_MEMORY_ACCESS_H

#include "compiler/cpu/analysis/records.h"
#include "compiler/cpu/memory/address.h"

struct access {
    struct widener *w;
    const struct record *record;
    LLVMValueRef instruction; /* the anchor */
    bool stores;
    int64_t size; /* of one element */
};

/* The results of loads: parts * member + part. */
typedef LLVMValueRef access_results[MOST_FIELDS * MAX_PARTS];

/* memory.c: a scalar load or store like `instruction`; `value` is NULL for a load. */
LLVMValueRef build_scalar_access(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointer,
                                 LLVMValueRef value);

/* records.c */

/* One part's stored values in the order of memory, as integers. */
LLVMValueRef record_interleave(const struct access *access, unsigned part);
LLVMValueRef record_extract(const struct access *access, LLVMValueRef whole, unsigned member);
/* A negative index gives poison. */
LLVMValueRef shuffle_pair(struct widener *w, LLVMValueRef a, LLVMValueRef b, const int64_t *indices,
                          unsigned count);
/* An index past the vector's end gives zero. */
LLVMValueRef shuffle_vector(struct widener *w, LLVMValueRef vector, const int64_t *indices,
                            unsigned count);

/* Joins `count` vectors of one length, end to end. */
LLVMValueRef concatenate(struct widener *w, const LLVMValueRef *vectors, unsigned count);

/* windows.c: returns false unless the access is a load that can be made in this way. */
bool load_through_windows(const struct access *access, const struct address *address,
                          LLVMValueRef *results);

/* quads.c: returns false unless the access is a load that METADATA_QUADS marks. */
bool load_by_quads(const struct access *access, const struct address *address,
                   LLVMValueRef *results);

/* spans.c */
/* Whether lanes with these offsets can do without a gather or scatter. */
bool is_cheap(const struct access *access, const int64_t *offsets);
void access_place(const struct access *access, const struct place *place, LLVMValueRef *results);
/* A part with no active lane may have a wild address, and then reads something harmless. */
LLVMValueRef load_for_part(struct widener *w, LLVMValueRef load, LLVMValueRef pointer,
                           unsigned part);

/* clusters.c */
void access_cluster(const struct access *access, const struct address *address,
                    LLVMValueRef *results);

/* scalars.c: one part's access of what lies `bytes` after the address. */
LLVMValueRef pointer_of_lane(struct widener *w, const struct address *address, int64_t bytes,
                             unsigned part, unsigned lane);
bool scalars_pay(const struct access *access, const struct address *address);
LLVMValueRef access_scalars(struct widener *w, LLVMValueRef instruction,
                            const struct address *address, int64_t bytes, unsigned part);

/* gather.c */
/* What a masked load gives them: whatever costs least. */
LLVMValueRef inactive_lanes(const struct widener *w, LLVMTypeRef type);
LLVMValueRef access_pointers(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointers,
                             unsigned part);
/* The same in the least code, however slow. */
LLVMValueRef access_pointers_rarely(struct widener *w, LLVMValueRef instruction,
                                    LLVMValueRef pointers, unsigned part);
/* Returns false unless the load is from an object that fits in a few registers. */
bool look_up_in_registers(const struct access *access, const struct address *address,
                          LLVMValueRef *results);

#endif
