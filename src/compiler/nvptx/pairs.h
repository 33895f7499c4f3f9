/* Wave64 on a warp of 32. A warp is a wave, and thread t runs a pair of lanes: t in the wave's
 * lower half, and t + 32 in its upper. A paired function is written anew from the code of one lane.
 */
#ifndef ROSEHIP_COMPILER_NVPTX_PAIRS_H
#define ROSEHIP_COMPILER_NVPTX_PAIRS_H

#include "compiler/nvptx/passes.h"

enum { LOWER, UPPER, HALVES };

/* Something that each lane of a pair has. */
struct pair {
    LLVMValueRef of[HALVES];
};

struct pairer {
    struct unit *unit;
    const struct map *versions; /* a function that the wave must call as one -> its paired form */
    struct flow flow;           /* of the original */
    struct agreement *agreement;
    struct map varying;
    struct map copies[HALVES]; /* a value of the original -> what it is in that lane */
    bool in_step;              /* nothing has touched memory since the warp last waited */
};

/* In the following, `active` says which lanes of the pair run the code. Where it is NULL for one
 * lane the other runs alone, and the threads of the warp may have parted. Otherwise all 32 are
 * there, whether their lanes are active or not. */

static inline bool runs_alone(struct pair active)
{
    return !active.of[LOWER] || !active.of[UPPER];
}

/* Whether the active lanes of the wave can have different values. If not, every thread of a whole
 * warp computes it, once. */
static inline bool lanes_differ(const struct pairer *pairer, LLVMValueRef value)
{
    return map_get(&pairer->varying, value) != NULL;
}

/* pair_flow.c */

/* Continues the builder's block with the whole function, but for its return. Gives the result. */
struct pair pair_body(struct pairer *pairer, struct pair active);

/* pair_instructions.c */

LLVMValueRef lane_value(const struct pairer *pairer, LLVMValueRef original, int half);
struct pair pair_value(const struct pairer *pairer, LLVMValueRef original);
void set_pair_value(struct pairer *pairer, LLVMValueRef original, struct pair value);
/* `value` in a lane that is `active`, else `otherwise`. */
LLVMValueRef build_if_active(struct unit *unit, LLVMValueRef active, LLVMValueRef value,
                             LLVMValueRef otherwise);
/* Whether an inactive lane may run it too. */
bool is_harmless(LLVMValueRef instruction);
/* Gives each lane its own variables. The builder is in the entry block. */
void pair_variables(struct pairer *pairer);
/* Copies what stands between the block's phis and its end. */
void pair_block(struct pairer *pairer, LLVMBasicBlockRef block, struct pair active);

/* pair_waves.c */

/* Whether the whole warp must run it at once. */
bool is_wave_operation(const struct map *versions, LLVMValueRef instruction);
/* Whether lanes must run it turn for turn, since they may be waiting for each other's sake. */
bool may_poll(LLVMValueRef instruction);
/* Whether it asks where a lane stands in its block, which the driver's registers no longer tell. */
bool asks_position(LLVMValueRef instruction);
LLVMValueRef build_position(struct unit *unit, LLVMValueRef call, int half);
/* Which lanes of the pair the block has threads for. */
struct pair build_present_pair(struct unit *unit);
/* The warp waits, unless it has just done so. */
void bring_in_step(struct pairer *pairer);
/* Of all but accesses and fences. */
void pair_wave_operation(struct pairer *pairer, LLVMValueRef call, struct pair active);

#endif
