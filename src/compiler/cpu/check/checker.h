/* What the instrumenting passes share. They add straight-line code only, and note which stretches
 * of it are conditional; the blocks are split when all have finished. */
#ifndef ROSEHIP_COMPILER_CPU_CHECK_CHECKER_H
#define ROSEHIP_COMPILER_CPU_CHECK_CHECKER_H

#include "abi/cpu_check.h"
#include "compiler/cpu/target/options.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/guard.h"
#include "compiler/ir/inspect.h"

#define CHECK_SITES "rosehip_check_sites"
#define CHECK_ROOTS "rosehip_check_roots"

/* Of PRIMITIVE_CHECK_GANG. */
enum { OPERAND_SERVICE, OPERAND_SITE, OPERAND_ADDRESS, OPERAND_VALUE, OPERAND_SIZE, OPERAND_TAINT };

struct taint_array;

struct checker {
    struct unit *unit;
    LLVMBuilderRef builder;
    ARRAY(struct check_site) sites;
    struct map site_indices, callers; /* by hash; a caller also by its debug location */
    struct map constants;             /* string or caller -> its global */
    struct map static_bounds;
    struct map roots;       /* load -> its place in the kernel's check_roots, if that is not 0 */
    struct map take_taints; /* the functions that do */
    bool shuffles, counts_barriers;

    /* Of the function in hand. */
    LLVMValueRef function;
    struct flow flow;
    guard_list guards;
    struct map guard_ends;   /* access -> the last instruction of its guard */
    struct map provenances;  /* pointer -> struct provenance */
    struct map taints;       /* value -> its taint, if that may not be 0 */
    struct map doubtful;     /* the instructions that may meet a taint */
    struct map bit_taints;   /* integer -> struct bits */
    struct map branches;     /* node -> struct branch */
    struct map slot_taints;  /* matrix product -> the taint of each of its sums */
    struct map origins;      /* taint -> struct origin */
    struct map taint_arrays; /* alloca, or choice within one -> struct taint_array */
    ARRAY(const struct taint_array *) mixed_arrays; /* that share a pointer with something else */
    struct map polls;        /* the loads that count as atomic, and the updates that wait */
    struct map rereads;      /* the plain loads that may be waiting for the host */
    bool releases_to_device; /* somewhere in the function */
    LLVMValueRef barrier_count;
};

static inline bool wants(const struct checker *c, unsigned checks)
{
    return options_of(c->unit)->checks & checks;
}

/* sites.c */
/* Fills in where `instruction` stands in the user's source, and returns the site's index. */
uint32_t site_add(struct checker *c, LLVMValueRef instruction, struct check_site site);
/* The same, but for two sites in a row. */
uint32_t site_add_pair(struct checker *c, LLVMValueRef instruction, struct check_site first,
                       struct check_site second);
LLVMValueRef site_constant(struct checker *c, uint32_t site);
void sites_emit(struct checker *c);
LLVMValueRef constant_global(struct unit *unit, const char *name, LLVMValueRef contents);
LLVMValueRef constant_string(struct unit *unit, const char *text);

/* guards.c */
struct operands {
    LLVMValueRef address, value, size, taint; /* each may be NULL */
};
/* Calls a service of enum check_service, and returns the lane's result as an i32. */
LLVMValueRef build_service(struct checker *c, enum check_service service, uint32_t site,
                           struct operands operands);
LLVMValueRef build_flat(struct checker *c, LLVMValueRef pointer);
void build_after(struct checker *c, LLVMValueRef value);
/* Promises that a function or call depends on its arguments alone. */
void mark_pure(LLVMValueRef function);
void guard_add(struct checker *c, LLVMValueRef first, LLVMValueRef last, LLVMValueRef condition);

/* bounds.c */
/* Promises that a function may be called anywhere, and gives bounds or something larger. */
void mark_lookup(LLVMValueRef function);
/* Whether it points into a surface, whose bounds the device library has tested. */
bool is_texel(LLVMValueRef pointer);
/* Builds the test before `access`. Returns whether the access may go ahead, or NULL if it is sure
 * to. With `is_alone`, nothing else may be built beside the access. */
LLVMValueRef build_bounds_test(struct checker *c, LLVMValueRef access, uint32_t site,
                               LLVMValueRef pointer, LLVMValueRef size, bool is_alone);
/* The distance in bytes from the start of the object that it came from. Moves the builder. */
LLVMValueRef offset_in_object(struct checker *c, LLVMValueRef pointer);

/* taint.c */
LLVMValueRef taint_of(const struct checker *c, LLVMValueRef value);
/* Builds the taint that a store leaves in shared or global memory. */
LLVMValueRef taint_stored(struct checker *c, LLVMValueRef store);
/* Gives a load the taint that it has found there. */
void taint_loaded(struct checker *c, LLVMValueRef load, LLVMValueRef taint);
void taint_begin(struct checker *c, const value_list *instructions);
/* Builds the taint of its result, unless shared or global memory gives that, and tests its uses. */
void taint_instruction(struct checker *c, LLVMValueRef instruction);
/* Fills in the phis of taints. */
void taint_end(struct checker *c, const value_list *instructions);

/* taint_calls.c: gives the functions their parameters for taints. */
void taint_prepare_calls(struct checker *c);

/* taint_arrays.c */
/* For a load, store, memset or memcpy of a local array; goes inside the access's guard. */
void taint_private_access(struct checker *c, LLVMValueRef access, LLVMValueRef pointer);

/* matrices.c: both build before a matrix product. */
void check_whole_wave(struct checker *c, LLVMValueRef call);
void taint_matrix(struct checker *c, LLVMValueRef call);

/* async_copies.c: for the calls of ir/async_marks.h. */
void instrument_async_mark(struct checker *c, LLVMValueRef mark);
void remove_async_marks(struct unit *unit);

/* roots.c */
/* Surveys all functions before they are changed, and emits the table. */
void find_roots(struct checker *c);
uint32_t root_of(const struct checker *c, LLVMValueRef access);
/* Makes `call`, which checks a read through that root, depend on the root's flag. */
void guard_unless_quiet(struct checker *c, LLVMValueRef call, uint32_t root);

/* order.c */
void find_polls(struct checker *c);
/* Whether an access may be looking for a flag. */
bool polls_its_address(const struct checker *c, LLVMValueRef access);
/* Whether an access is an atomic of the system's scope. */
bool is_atomic_with_host(LLVMValueRef access);
/* Whether an atomic read is there to learn what others have done, and not just to draw a number. */
bool watches_its_address(LLVMValueRef access);
/* Whether an access is the store of `*p += x`, however that is spelt, or such an atomic. */
bool adds_to_its_address(LLVMValueRef access);
/* Before a fence, or an atomic instruction that releases. */
void build_release(struct checker *c, LLVMValueRef instruction);

/* barriers.c */
void instrument_barriers(struct checker *c);
/* Moves the builder past it and its fence. */
void build_after_barrier(struct checker *c, LLVMValueRef barrier);

/* meetings.c */
/* Does nothing unless it is an operation with a mask, or a named barrier. */
void instrument_meeting(struct checker *c, LLVMValueRef instruction);
bool is_barrier_of_all(LLVMValueRef instruction);
/* Whether it is the fence that __syncwarp starts with, which releases nothing through a flag. */
bool is_fence_of_meeting(LLVMValueRef instruction);

#endif
