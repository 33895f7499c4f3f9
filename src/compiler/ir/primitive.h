/* What every pass knows of the primitives: the rows of abi/primitives.def. */
#ifndef ROSEHIP_COMPILER_IR_PRIMITIVE_H
#define ROSEHIP_COMPILER_IR_PRIMITIVE_H

#include "compiler/ir/unit.h"

enum primitive_id {
#define PRIMITIVE(id, ...) PRIMITIVE_##id,
#include "abi/primitives.def"
#undef PRIMITIVE
};

/* Who may call it. */
enum primitive_origin {
    ORIGIN_STORED,   /* users' bitcode and the device library */
    ORIGIN_LIBRARY,  /* the device library, which also defines it for a target that lacks it */
    ORIGIN_COMPILER, /* only code that the compiler adds */
};

/* What it does besides giving a result. */
enum primitive_effect {
    EFFECT_NONE,    /* it may be dropped, moved or computed again */
    EFFECT_LANES,   /* the active lanes of a wave take part together, and can tell which they are */
    EFFECT_MEETING, /* waits for the lanes that its last operand names, wherever they are */
    EFFECT_BARRIER, /* waits for the block */
    EFFECT_SLEEP,   /* says that its loop waits for someone else */
    EFFECT_CLOCK,   /* gives another result each time, so that a loop can wait on it */
    EFFECT_SERVICE, /* calls the runtime, which may read and write any memory */
    EFFECT_TRAP,    /* ends the launch */
    EFFECT_TOOL, /* talks to the checker or the debugger, and changes nothing that code can see */
};

/* Which lanes get the same result. */
enum primitive_result {
    RESULT_NONE,
    RESULT_BLOCK,        /* all of a block */
    RESULT_WAVE,         /* all of a wave, which must agree on the source lane if it names one */
    RESULT_GANG,         /* all that run together, and all of a block if they have one operand */
    RESULT_CLOCK,        /* those that really run at the same moment */
    RESULT_SOURCE,       /* those that name the same source lane */
    RESULT_MASK,         /* those that meet under the same mask */
    RESULT_OPERANDS,     /* those with the same operands */
    RESULT_THREAD_INDEX, /* as the block's shape has it */
    RESULT_LANE_NUMBER,  /* none: it counts up from 0 */
    RESULT_LANE,         /* none that is known */
};

/* What the checker does about an operand that was never written. */
enum primitive_taint {
    OPERANDS_CLEAN,    /* nothing */
    OPERANDS_COMPUTED, /* taints the whole result */
    OPERANDS_VOTED,    /* taints its lane's bit of the result */
    OPERANDS_POOLED,   /* taints the result of all lanes in the mask */
    OPERANDS_MOVED,    /* moves its taint to the lane that gets the value */
    OPERANDS_MATRICES, /* taints the sums that its row or column goes into */
};

enum { NO_OPERAND = -1 };

/* Of a primitive that hands each lane the operand of another. */
struct primitive_source {
    int value;       /* the operand that moves */
    int lane;        /* the operand that says from which lane, or NO_OPERAND */
    bool by_address; /* it says so as four times the lane's number */
};

struct primitive {
    enum primitive_id id;
    const char *name;
    enum primitive_origin origin;
    enum primitive_effect effect;
    enum primitive_result result;
    enum primitive_taint taint;
    struct primitive_source source;
};

const char *primitive_name(enum primitive_id id);
/* Each returns NULL for what is no primitive, or no call of one. */
const struct primitive *primitive_named(const char *function);
const struct primitive *primitive_of(LLVMValueRef instruction);

bool calls_primitive(LLVMValueRef instruction, enum primitive_id id);
/* Whether it calls a primitive with this effect. */
bool has_effect(LLVMValueRef instruction, enum primitive_effect effect);
/* The operand of a call that names the lane to read from, or NULL. */
LLVMValueRef source_lane(LLVMValueRef instruction);
/* The lanes that a call with EFFECT_MEETING waits for; NULL for any other instruction. */
LLVMValueRef mask_of(LLVMValueRef instruction);

/* The operands of WARP_SHUFFLE, WARP_REDUCE and NAMED_BARRIER. */
enum { SHUFFLED_VALUE, SHUFFLED_SOURCE, SHUFFLED_MODE, SHUFFLED_SELECTOR, SHUFFLED_LIMITS };
enum { REDUCED_VALUE, REDUCED_KIND };
enum { NAMED_NUMBER, NAMED_THREADS, NAMED_VOTE, NAMED_FLAGS };
/* The value of an operand that must be a constant below `end`. Reports one that is not. */
unsigned required_constant(LLVMValueRef call, unsigned operand, unsigned end);
/* The flags of a call of NAMED_BARRIER. */
unsigned barrier_flags(LLVMValueRef call);

/* Tells LLVM that lanes make the call together, and that it touches no memory of the program's. */
void mark_lane_call(LLVMValueRef call);
LLVMValueRef build_lanes_met(struct unit *unit);

/* Calls of LANE_NUMBER, of BALLOT for a whole wave, and of PULL with the number of a lane. */
LLVMValueRef build_lane_number(struct unit *unit);
LLVMValueRef build_ballot(struct unit *unit, LLVMValueRef condition);
LLVMValueRef build_from_lane(struct unit *unit, LLVMValueRef word, LLVMValueRef lane);

enum { NO_AXIS = -1, AXIS_COUNT = 3 };

/* The axis that a call of the index or size `id` asks about; NO_AXIS for any other instruction, or
 * if the axis is not a constant. */
int axis_of(LLVMValueRef instruction, enum primitive_id id);
/* The same for a call that is known to be one. Reports an axis that is not a constant. */
unsigned required_axis(LLVMValueRef call);

/* Whether it is "i32", "v2f16" or "p1", as in the name of an overloaded intrinsic. */
bool is_type_name(const char *part);

#endif
