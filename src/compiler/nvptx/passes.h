/* The passes between the front end and LLVM's NVPTX back end, in the order of nvptx.c's list. */
#ifndef ROSEHIP_COMPILER_NVPTX_PASSES_H
#define ROSEHIP_COMPILER_NVPTX_PASSES_H

#include "compiler/ir/flow.h"

struct nvptx_plan {
    LLVMTargetMachineRef machine;
    bool flushes_denormals;
};

static inline struct nvptx_plan *nvptx_plan(const struct unit *unit)
{
    return unit->plan;
}

/* Leaves flushing denormals to the instructions, if every kernel asks for it. */
void nvptx_take_flush_mode(struct unit *unit);

/* Whether libdevice or our own nvptx.bc has this function of the device library. */
bool nvptx_provides(const struct unit *unit, const char *name);

/* Gives every function two more parameters: the struct nvidia_launch, and the lanes that make the
 * call. Calls pass the first on, and leave the second to nvptx_keep_lockstep. */
void nvptx_add_hidden_parameters(struct unit *unit);

/* Makes each wave operation name the lanes that an AMD chip would have active there. */
void nvptx_keep_lockstep(struct unit *unit);

/* Moves variables to the data segment, and leaves no pointer to amdgcn's constant space. */
void nvptx_place_variables(struct unit *unit);

/* Makes each kernel an inlined function of one or two entries. */
void nvptx_add_entries(struct unit *unit);

/* Gives the module the triple and the data layout of the plan's machine. */
void nvptx_adopt_target(struct unit *unit);

/* Lets a loop that waits on a clock see what other kernels have stored. */
void nvptx_refresh_after_waits(struct unit *unit);

/* Replaces the primitives that nvptx_keep_lockstep has left with NVIDIA's own. */
void nvptx_lower_primitives(struct unit *unit);

void nvptx_lower_conversions(struct unit *unit);

/* Gives fences and atomic instructions NVPTX's names for their scopes. */
void nvptx_lower_scopes(struct unit *unit);

void nvptx_link_libraries(struct unit *unit);

/* Gives every function the same mode for denormals, and no chip. */
void nvptx_unify_attributes(struct unit *unit);

/* These two follow LLVM's optimiser, which would be blind to what they make. */
void nvptx_choose_shuffles(struct unit *unit);
void nvptx_finish_ordering(struct unit *unit);

/* What the passes share. */

LLVMValueRef launch_parameter(LLVMValueRef function);
LLVMValueRef lanes_parameter(LLVMValueRef function);
/* Reads the field at `offset` of the struct nvidia_launch of the function being built. */
LLVMValueRef build_launch_field(struct unit *unit, size_t offset, LLVMTypeRef type);
/* Reads a 32-bit special register, such as "tid.x". */
LLVMValueRef build_register(struct unit *unit, const char *name);

/* The lanes of `lanes` in which `condition` holds. All of `lanes` must take part. */
LLVMValueRef build_vote(struct unit *unit, LLVMValueRef lanes, LLVMValueRef condition);
/* Waits for `lanes`, and orders their memory accesses. */
void build_warp_sync(struct unit *unit, LLVMValueRef lanes);
/* The `value` of `lane`, which is one of `lanes`. */
LLVMValueRef build_read_lane(struct unit *unit, LLVMValueRef lanes, LLVMValueRef value,
                             LLVMValueRef lane);
/* The results of PRIMITIVE_PULL and PRIMITIVE_PUSH. */
LLVMValueRef build_pull(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);
LLVMValueRef build_push(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);

/* Replaces a call of a primitive. One of EFFECT_LANES needs the `lanes` that are active there. */
void lower_primitive(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);

/* What is known, of each node of a flow tree, about the lanes that ran its parent together. */
struct agreement {
    bool arrives; /* they all come here, or none does */
    bool leaves;  /* of a header: all that enter its loop leave by the same edge at the same time */
};

/* Indexed as the nodes. The function must have simplified loops in LCSSA form. */
struct agreement *find_agreement(const struct flow *flow, LLVMValueRef function);

#endif
