/* The widener turns one scalar function into code for a whole gang. */
#ifndef ROSEHIP_COMPILER_CPU_WIDEN_WIDEN_H
#define ROSEHIP_COMPILER_CPU_WIDEN_WIDEN_H

#include "compiler/cpu/analysis/analysis.h"
#include "compiler/ir/build.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument names a variable.
#define FOR_PARTS(p, w) for (unsigned p = 0; p < (w)->plan->parts; p++)

/* The lanes that are running. Wherever code is emitted, at least one is. */
struct mask {
    LLVMValueRef part[MAX_PARTS];
    bool full; /* known to hold every lane */
};

/* Memory that carries values between places in the code. LLVM makes most of it registers again. */
struct slot {
    LLVMValueRef memory;
    LLVMTypeRef type; /* a struct of `count` values */
    unsigned count;
    bool per_gang;
};

/* The widened form of a scalar value, by its level: one scalar; a scalar for each part; or a
 * vector for each part. A composite at LEVEL_LANE has those vectors for each leaf in turn. */
struct value {
    LLVMValueRef *items;
    unsigned piece; /* in which `items` may be used; EVERY_PIECE for constants and arguments */
    struct slot *saved;
    LLVMBasicBlockRef block; /* with `last` and `gang`: where it could be saved */
    LLVMValueRef last, gang;
};
enum { NO_PIECE, EVERY_PIECE };

/* A stretch of code between barriers, inside its own loop over the block's gangs. */
struct piece {
    unsigned number;
    bool open;
    LLVMBasicBlockRef before, start, skip; /* ahead of the loop; its head; where idle gangs go */
    struct counted_loop loop;
};

/* What every widened function is handed a pointer to. */
enum environment_field {
    ENV_LAUNCH,
    ENV_THREAD,
    ENV_SHARED,
    ENV_PENDING,
    ENV_BLOCK /* x, y and z */
};

struct widener {
    struct plan *plan;
    struct unit *unit;
    LLVMBuilderRef builder;
    const struct analysis *analysis;
    LLVMValueRef function, environment;
    LLVMBasicBlockRef entry;
    bool loops_over_gangs;
    LLVMValueRef gang; /* i32 */
    struct mask mask;
    unsigned part;     /* the one that build_operation is working on */
    LLVMValueRef lane; /* the one that a lane_function is working on */
    struct piece piece;
    struct map values, storage; /* of scalar values; of allocas */
    struct map dependents;      /* prefetch.c: variable -> the set of values that change with it */
    struct map records;         /* load or store -> struct record */
    struct slot *result;
    const struct widener *caller; /* whose call led to this function being widened */
};

/* control.c */
/* Emits the whole function. `mask` is the caller's, or NULL in a kernel. */
void widen_body(struct widener *w, const struct mask *mask);

/* entry.c */
LLVMValueRef environment_load(struct widener *w, unsigned field);
LLVMValueRef launch_load(struct widener *w, size_t offset, LLVMTypeRef type);
LLVMValueRef kernel_argument(struct widener *w, LLVMValueRef argument);
/* Calls the member at `offset` of struct cpu_services. */
LLVMValueRef call_service(struct widener *w, size_t offset, LLVMTypeRef result,
                          LLVMValueRef *arguments, unsigned count);
/* Starts a function that takes the environment first and stands for `scalar`. */
void widener_start(struct widener *w, struct plan *plan, LLVMValueRef scalar, LLVMTypeRef result,
                   LLVMTypeRef *parameters, unsigned count);

/* values.c */
/* Pointers of every address space become plain ones. */
LLVMTypeRef target_type(const struct widener *w, LLVMTypeRef type);
LLVMTypeRef vector_type(const struct widener *w, LLVMTypeRef type);
static inline struct shape shape(const struct widener *w, LLVMValueRef value)
{
    return shape_of(w->analysis, value);
}
unsigned item_count(const struct widener *w, LLVMTypeRef type, enum level level);
LLVMTypeRef item_type(const struct widener *w, LLVMTypeRef type, enum level level, unsigned item);
/* The value of the first lane of `part`, for a value below LEVEL_LANE. */
LLVMValueRef get_scalar(struct widener *w, LLVMValueRef value, unsigned part);
/* A value at any level as a vector; `item` is a part, plus parts * leaf in a composite. */
LLVMValueRef get_vector(struct widener *w, LLVMValueRef value, unsigned item);
/* Item `item` of a value, as if it had `level`, which is no lower than its own. */
LLVMValueRef get_item(struct widener *w, LLVMValueRef value, enum level level, unsigned item);
/* Copies `items`. */
void set_items(struct widener *w, LLVMValueRef value, const LLVMValueRef *items);
/* The value is to be read from `slot` when it is first needed. */
void set_saved(struct widener *w, LLVMValueRef value, struct slot *slot);
LLVMValueRef const_lanes(const struct widener *w, LLVMTypeRef element, const int64_t *numbers);
LLVMValueRef const_lane_numbers(const struct widener *w, LLVMTypeRef element, int64_t step);
LLVMValueRef splat(struct widener *w, LLVMValueRef scalar);

/* A place in the code to come back to, after adding to an earlier block. */
struct position {
    LLVMBasicBlockRef block;
    LLVMMetadataRef location;
};
struct position move_to_end_of(struct widener *w, LLVMBasicBlockRef finished);
void move_back(struct widener *w, struct position position);

/* slots.c */
LLVMValueRef stack_memory(struct widener *w, LLVMTypeRef type);
struct slot *slot_create(struct widener *w, LLVMTypeRef type, enum level level,
                         bool crosses_pieces);
LLVMValueRef slot_load(struct widener *w, const struct slot *slot, unsigned item);
void slot_store(struct widener *w, const struct slot *slot, unsigned item, LLVMValueRef value);
void slot_fill(struct widener *w, const struct slot *slot, LLVMValueRef (*make)(LLVMTypeRef));

/* mask.c */
struct mask mask_full(const struct widener *w);
/* The lanes of `mask` in which `condition`, a scalar i1 value, is `wanted`. */
struct mask mask_where(struct widener *w, const struct mask *mask, LLVMValueRef condition,
                       bool wanted);
LLVMValueRef mask_any(struct widener *w, const struct mask *mask);
LLVMValueRef mask_all(struct widener *w, const struct mask *mask);
/* As an i64, lane 0 in the lowest bit. */
LLVMValueRef mask_bits(struct widener *w, const struct mask *mask);
struct mask mask_from_bits(struct widener *w, LLVMValueRef bits);
LLVMValueRef vector_any(struct widener *w, LLVMValueRef conditions);
/* Whether conditions[p] holds in every active lane. */
LLVMValueRef holds_in_active_lanes(struct widener *w, const LLVMValueRef *conditions);
/* `active` where the mask is set, else `otherwise`. */
LLVMValueRef blend(struct widener *w, unsigned part, LLVMValueRef active, LLVMValueRef otherwise);

/* if (condition) { ... } [else { ... }], with the values that the arms leave. */
struct choice {
    LLVMValueRef branch;
    LLVMBasicBlockRef other, first_end;
};
struct choice choice_begin(struct widener *w, LLVMValueRef condition);
void choice_expect(struct widener *w, const struct choice *choice, bool likely);
void choice_else(struct widener *w, struct choice *choice);
/* Replaces each of `first` by its merger with the same of `second`. */
void choice_end(struct widener *w, struct choice *choice, LLVMValueRef *first,
                const LLVMValueRef *second, unsigned count);

/* instruction.c */
void widen_instruction(struct widener *w, LLVMValueRef instruction);

/* explain.c: says that `instruction` became slow code, and why. */
void explain(const struct widener *w, LLVMValueRef instruction, const char *what, const char *why);

/* operation.c */
/* Builds `instruction` again on new operands, scalars or vectors; `type` is that of the result.
 * Returns NULL if it has no vector form. */
LLVMValueRef build_operation(struct widener *w, LLVMValueRef instruction, LLVMValueRef *operands,
                             LLVMTypeRef type);

typedef LLVMValueRef operation_builder(struct widener *w, LLVMValueRef instruction,
                                       LLVMValueRef *operands, LLVMTypeRef type);
bool widen_elementwise(struct widener *w, LLVMValueRef instruction, operation_builder *build);

/* division.c */
LLVMValueRef build_division(struct widener *w, LLVMValueRef division, LLVMValueRef a,
                            LLVMValueRef b);

/* numeric.c */
/* Rounding to odd first keeps a second, coarser rounding right. The first takes a float that was
 * rounded to nearest, with whether that made it larger in size and whether it changed it. */
LLVMValueRef build_odd(struct unit *unit, LLVMValueRef nearest, LLVMValueRef grew,
                       LLVMValueRef inexact);
LLVMValueRef build_odd_float(struct unit *unit, LLVMValueRef real);
LLVMValueRef build_bfloat(struct unit *unit, LLVMValueRef real, LLVMTypeRef type);
LLVMValueRef build_saturating_conversion(struct widener *w, LLVMValueRef real, LLVMTypeRef type,
                                         bool is_signed);
LLVMValueRef build_reciprocal_root(struct widener *w, LLVMValueRef x);
LLVMValueRef build_scale(struct widener *w, LLVMValueRef x, LLVMValueRef n);

/* composite.c */
unsigned leaf_count(LLVMTypeRef type);
LLVMTypeRef leaf_type(LLVMTypeRef type, unsigned leaf);
LLVMValueRef extract_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf);
LLVMValueRef insert_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf, LLVMValueRef value);
LLVMValueRef insert_member(struct widener *w, LLVMValueRef whole, unsigned member,
                           LLVMValueRef value);
/* Returns false if the instruction has to run lane by lane. */
bool widen_composite(struct widener *w, LLVMValueRef instruction);

/* lanes.c */
LLVMValueRef lowest_bit(struct widener *w, LLVMValueRef bits);
/* Closes a loop whose index is the set of lanes still to do. `done` is some of them, or NULL for
 * the lowest. */
void end_bit_loop(struct widener *w, struct counted_loop loop, LLVMValueRef done);
typedef LLVMValueRef lane_function(struct widener *w, LLVMValueRef instruction,
                                   LLVMValueRef *operands, void *context);
/* Emits `body` for each active lane in turn, and gathers its results as the instruction's. */
void each_lane(struct widener *w, LLVMValueRef instruction, lane_function *body, void *context);
void widen_lane_by_lane(struct widener *w, LLVMValueRef instruction, const char *why);
/* Returns memory that holds one vector after the other. */
LLVMValueRef spill_parts(struct widener *w, const LLVMValueRef *vectors);
LLVMValueRef read_lane(struct widener *w, LLVMValueRef array, LLVMTypeRef type, LLVMValueRef lane);

/* memory.c */
void widen_load(struct widener *w, LLVMValueRef load);
void widen_store(struct widener *w, LLVMValueRef store);
/* A scalar load or store like `instruction`; `value` is NULL for a load. */
LLVMValueRef build_scalar_access(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointer,
                                 LLVMValueRef value);

/* gather.c */
void build_scatter(struct widener *w, LLVMValueRef vector, LLVMValueRef pointers,
                   LLVMValueRef mask);

/* prefetch.c */
/* How many bytes ahead to fetch for an access whose parts each touch a stretch of `part_bytes`; an
 * i64, or NULL for not at all. */
LLVMValueRef prefetch_distance(struct widener *w, LLVMValueRef access, int64_t part_bytes);
void prefetch_part(struct widener *w, LLVMValueRef base, LLVMValueRef distance, int64_t part_bytes,
                   unsigned part);

/* streaming.c */
/* For `count` parts from `first` on that each store `bytes` in one stretch: an i1, or NULL for
 * never. */
LLVMValueRef should_bypass_cache(struct widener *w, LLVMValueRef store,
                                 const LLVMValueRef *pointers, int64_t bytes, unsigned first,
                                 unsigned count);
void build_bypassing_store(struct widener *w, LLVMValueRef pointer, LLVMValueRef vector);
/* Which of `count` neighbouring blocks to run as number `index`. */
LLVMValueRef interleave_blocks(const struct plan *plan, LLVMValueRef index, LLVMValueRef count);

/* atomics.c */
void widen_atomic(struct widener *w, LLVMValueRef instruction);
void widen_fence(struct widener *w, LLVMValueRef fence);

/* wave.c */
void widen_ballot(struct widener *w, LLVMValueRef call);
void widen_read_lane(struct widener *w, LLVMValueRef call);
void widen_pull(struct widener *w, LLVMValueRef call);
void widen_push(struct widener *w, LLVMValueRef call);

/* Looks 32-bit `indices` up in `count` vectors of i32, a power of two; high bits are ignored. */
LLVMValueRef permute(struct widener *w, const LLVMValueRef *table, unsigned count,
                     LLVMValueRef indices);

/* primitives.c */
void widen_primitive(struct widener *w, LLVMValueRef call);
LLVMValueRef block_dimension(struct widener *w, unsigned axis);
LLVMValueRef grid_dimension(struct widener *w, unsigned axis);

/* calls.c */
void widen_call(struct widener *w, LLVMValueRef call);

#endif
