/* The passes between the front end and LLVM's NVPTX back end, in the order of nvptx.c's list. */
#ifndef ROSEHIP_COMPILER_NVPTX_PASSES_H
#define ROSEHIP_COMPILER_NVPTX_PASSES_H

#include "compiler/ir/flow.h"

struct nvptx_plan {
    LLVMTargetMachineRef machine;
    unsigned chip; /* 90 for sm_90 */
    bool flushes_denormals;
    bool arguments_overlap; /* see NVIDIA_APART_MARK */
    bool whole_waves;       /* see NVIDIA_RAGGED_SUFFIX */
};

static inline struct nvptx_plan *nvptx_plan(const struct unit *unit)
{
    return unit->plan;
}

/* Leaves flushing denormals to the instructions, if every kernel asks for it. */
void nvptx_take_flush_mode(struct unit *unit);

/* Whether libdevice or our own nvptx.bc has this function of the device library. */
bool nvptx_provides(const struct unit *unit, const char *name);

/* Turns the local arrays of functions with matrix products into values, where unrolling can. */
void nvptx_promote_fragments(struct unit *unit);

/* Stops LLVM from unrolling CUDA's loops over tiles, unless the source asks for that. */
void nvptx_keep_tile_loops(struct unit *unit);

/* In functions with matrix products, lets stores to shared memory wait for the loads of global
 * memory after them.
 */
void nvptx_load_tiles_first(struct unit *unit);

/* Makes in steps the matrix products that the tensor cores can take, wherever a wave is whole. A
 * kernel that counts on NVIDIA_WHOLE_ROWS gets the attribute. */
#define WHOLE_ROWS_ATTRIBUTE "rosehip-whole-rows"
void nvptx_choose_tensor_cores(struct unit *unit);

/* Drops the steps that would move sums out of the tensor cores' layout and back. */
void nvptx_chain_sums(struct unit *unit);

/* Lets LLVM merge the calls of those that compute math, and move them out of loops. */
void nvptx_free_math(struct unit *unit);

/* Replaces small branches and switches by selections. */
void nvptx_flatten_branches(struct unit *unit);

/* Gives every function two more parameters: the struct nvidia_launch, and the lanes that make the
 * call. Calls pass the first on, and leave the second to nvptx_keep_lockstep. */
void nvptx_add_hidden_parameters(struct unit *unit);

/* Gives the module NVIDIA_WAIT_MARK if it has such a loop. */
void nvptx_note_waits(struct unit *unit);

/* Adds a wave barrier to the joins at which plain loads and stores could tell lanes apart. */
void nvptx_rejoin_lanes(struct unit *unit);

/* CUDA: lets the lanes of a warp come to __syncthreads in both arms of a branch. */
void nvptx_unalign_barriers(struct unit *unit);

/* Wave64: adds a wave barrier between accesses that could tell the halves of a wave apart. A kernel
 * that counts on a kind of launch gets the numbers of NVIDIA_APART_MARK as an attribute.
 */
#define APART_ATTRIBUTE "rosehip-apart"
void nvptx_separate_meetings(struct unit *unit);

/* NVIDIA's barrier orders the block's memory itself. */
void nvptx_drop_barrier_fences(struct unit *unit);

/* Wave64: has each thread run two lanes, in the kernels that could tell a wave from two warps. */
void nvptx_pair_lanes(struct unit *unit);

/* Makes each wave operation name the lanes that an AMD chip would have active there. */
void nvptx_keep_lockstep(struct unit *unit);

/* Marks the loads of the objects that texture references hold as invariant. */
void nvptx_pin_texture_references(struct unit *unit);

/* Marks the functions to be inlined so that a kernel's shared variables can move. */
bool nvptx_inline_shared_users(struct unit *unit);

/* Moves variables to the data segment, and leaves no pointer to amdgcn's constant space. */
void nvptx_place_variables(struct unit *unit);

/* Gives each read of a texture a way through the texture units, for the objects that they serve. */
void nvptx_use_texture_units(struct unit *unit);
/* A comment at the start and the ends of the body that it leaves for the other objects. */
#define CAREFUL_MARK "// careful body"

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

/* Keeps the denormals that NVIDIA's atomic addition of floats would flush. */
void nvptx_keep_atomic_denormals(struct unit *unit);

/* Chooses quicker forms for some calls and divisions, and for some pairs of them. */
void nvptx_combine_math(struct unit *unit);

void nvptx_link_libraries(struct unit *unit);

/* Takes the card's own mbarrier, if it has that. */
void nvptx_use_memory_barriers(struct unit *unit);

/* A stand-in for inline PTX that the chip has loses its body, and is named so, with a number. */
#define PTX_INSTRUCTION_NAME "__nvptx_instruction"
void nvptx_drop_stand_ins(struct unit *unit);
/* Calls of those become the instructions. */
void nvptx_restore_instructions(struct unit *unit);
/* One that follows the instruction whose carry it takes finds that in the chip's flag. */
void nvptx_chain_carries(struct unit *unit);

/* Gives every function the same mode for denormals, and no chip. */
void nvptx_unify_attributes(struct unit *unit);

/* Marks the __restrict__ arguments that are only read, where LLVM has not. */
void nvptx_mark_read_only(struct unit *unit);

/* Computes a correctly rounded square root only where it is selected. */
void nvptx_branch_around_roots(struct unit *unit);
bool is_exact_root(LLVMValueRef value);

/* Keeps elements of local arrays in registers through loops that have barriers. */
void nvptx_promote_locals(struct unit *unit);

/* Gives independent float divisions and roots one branch for their slow cases. Follows unrolling.
 */
bool nvptx_batch_divisions(struct unit *unit);

/* Lets one instruction compute both halves of a __half2 or a __hip_bfloat162. */
bool nvptx_vectorize_halves(struct unit *unit);

/* Moves local variables to flat space. Before LLVM's optimiser, the casts back would hide from it
 * that an array's elements are apart. */
void nvptx_adopt_locals(struct unit *unit);

/* Keeps a null pointer null where LLVM has passed it through shared or private space. */
void nvptx_keep_nulls(struct unit *unit);

/* These follow LLVM's optimiser, which would be blind to what they make. */
void nvptx_choose_shuffles(struct unit *unit);
bool nvptx_widen_copies(struct unit *unit);
void nvptx_lower_products(struct unit *unit);
void nvptx_refine_tensor_calls(struct unit *unit);
void nvptx_guard_alignment(struct unit *unit);
void nvptx_keep_nan_bits(struct unit *unit);
void nvptx_define_remainders(struct unit *unit);
void nvptx_pin_stack_addresses(struct unit *unit);
void nvptx_expand_atomics(struct unit *unit);
void nvptx_finish_ordering(struct unit *unit);

/* Reads banked variables from the constant bank, where that is the faster way. */
bool nvptx_read_bank(struct unit *unit);

/* Keeps the software sampler from raising the registers of a kernel that calls it. */
void nvptx_limit_registers(struct unit *unit);

/* What the passes share. */

enum { HIDDEN_PARAMETERS = 2 };
LLVMValueRef launch_parameter(LLVMValueRef function);
LLVMValueRef lanes_parameter(LLVMValueRef function);
/* Fails if the one kernel that was asked for cannot run. From a whole module, drops such kernels
 * with a warning, so that the others still can. */
void refuse_kernels(struct unit *unit, bool (*can_run)(const struct unit *, LLVMValueRef kernel),
                    const char *reason);
/* Adds `function` and all that lead to it. */
void add_with_callers(struct map *functions, LLVMValueRef function);
/* The number of this thread in the driver's block, counted along x first. */
LLVMValueRef build_thread_rank(struct unit *unit);
/* The lanes of this thread's warp that the block has threads for. */
LLVMValueRef build_present_lanes(struct unit *unit);
/* Reads the field at `offset` of the struct nvidia_launch of the function being built. */
LLVMValueRef build_launch_field(struct unit *unit, size_t offset, LLVMTypeRef type);
/* The same offsets from another pointer. */
LLVMValueRef rebuild_gep(struct unit *unit, LLVMValueRef gep, LLVMValueRef pointer);
/* The global address of the variable at `offset` in the data segment if it is banked, else NULL. */
LLVMValueRef build_banked_address(struct unit *unit, uint64_t offset, uint64_t size);
/* What such an address passes through. It returns its first argument, and the second says whether
 * that leads to a small variable. */
#define BANK_MARKER "rosehip.bank.address"
/* Puts a comment for the runtime into the PTX. */
void build_mark(struct unit *unit, const char *mark, const char *numbers);
/* Reads a 32-bit special register, such as "tid.x". */
LLVMValueRef build_register(struct unit *unit, const char *name);

/* Whether lanes may use this access or fence to pass values to each other. */
bool orders_lanes(LLVMValueRef instruction);

LLVMValueRef all_lanes(const struct unit *unit);
/* Calls a function that the lanes of a warp run together, and that touches no memory. */
LLVMValueRef build_warp_call(struct unit *unit, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count);
/* The lanes of `lanes` in which `condition` holds. All of `lanes` must take part. */
LLVMValueRef build_vote(struct unit *unit, LLVMValueRef lanes, LLVMValueRef condition);
bool is_vote(LLVMValueRef instruction);
/* Waits for `lanes`, and orders their memory accesses. */
void build_warp_sync(struct unit *unit, LLVMValueRef lanes);
/* PTX's shuffle in one of the modes of abi/primitives.h. */
LLVMValueRef build_native_shuffle(struct unit *unit, unsigned mode, LLVMValueRef lanes,
                                  LLVMValueRef value, LLVMValueRef selector, LLVMValueRef limits);
/* The `value` of `lane`, which is one of `lanes`. */
LLVMValueRef build_read_lane(struct unit *unit, LLVMValueRef lanes, LLVMValueRef value,
                             LLVMValueRef lane);
/* The results of PRIMITIVE_PULL and PRIMITIVE_PUSH. */
LLVMValueRef build_pull(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);
LLVMValueRef build_push(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);
/* The word that lane `source` of a wave64 holds, where each thread of the whole warp holds two. */
LLVMValueRef build_paired_pull(struct unit *unit, LLVMValueRef source, LLVMValueRef lower,
                               LLVMValueRef upper);

/* nvptx_widen_copies, for one function. */
bool widen_copies_in(struct unit *unit, LLVMValueRef function);

/* The same PTX, with no store that takes a part of a float's register. */
const char *mend_narrow_stores(const char *ptx, size_t size);

/* short_signs.c: returns the text without neg.s16 and abs.s16. */
const char *mend_short_signs(const char *ptx);

/* Whether it names a builtin of builtins/tensor_names.h, and the card can run that itself. */
bool has_tensor_instruction(const struct unit *unit, const char *name);
bool has_tensor_calls(const struct unit *unit);
/* The version of PTX that the module's calls of those need, as a feature; NULL if any serves. */
const char *ptx_for_tensor_calls(const struct unit *unit);

/* What stands for PRIMITIVE_MATRIX in a wave of 32, until nvptx_lower_products. */
LLVMValueRef build_warp_product(struct unit *unit, LLVMValueRef call);

/* The results of the primitives of CUDA's warps and barriers. */
LLVMValueRef build_masked_vote(struct unit *unit, LLVMValueRef call);
LLVMValueRef build_masked_shuffle(struct unit *unit, LLVMValueRef call);
LLVMValueRef build_masked_match(struct unit *unit, LLVMValueRef call);
LLVMValueRef build_masked_reduction(struct unit *unit, LLVMValueRef call);
LLVMValueRef build_named_barrier(struct unit *unit, LLVMValueRef call);

/* Whether it calls a primitive for the lanes that an AMD chip would have active there. */
bool counts_on_lockstep(LLVMValueRef instruction);
/* Replaces a call of a primitive. One that counts on lockstep needs those `lanes`. */
void lower_primitive(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes);

/* Makes all extern shared arrays one, which it returns: LLVM must know that they overlap. */
LLVMValueRef merge_dynamic_shared(struct unit *unit);
bool shared_can_be_placed(const struct unit *unit, LLVMValueRef kernel);
/* If PTX cannot declare the kernel's shared variables, builds an address for each. */
void move_large_shared(struct unit *unit, LLVMValueRef kernel, LLVMValueRef dynamic,
                       struct map *addresses);
/* How many the function and its callees use. */
size_t find_shared_variables(LLVMValueRef function, LLVMValueRef *out_first);
/* Gives each integer that becomes a shared pointer the meaning that it has on AMD. */
void place_shared_numbers(struct unit *unit, LLVMValueRef dynamic);

/* Gives an atomic instruction's order to fences around it, and leaves it relaxed. */
void order_by_fences(struct unit *unit, LLVMValueRef atomic);

/* As split_block_before, and the new block leads into the old one. */
LLVMBasicBlockRef split_before(struct unit *unit, LLVMValueRef instruction);
/* Moves `instruction` to where the builder is. */
void build_moved(struct unit *unit, LLVMValueRef instruction);
/* Gives the function a new entry with only its variables, and leaves the builder at the open end of
 * that. Returns the old one. */
LLVMBasicBlockRef open_entry(struct unit *unit, LLVMValueRef function);
/* Computes `value` again where the builder is. Of each instruction that leads to it, all operands
 * but the first are constants. */
LLVMValueRef build_chain_copy(struct unit *unit, LLVMValueRef value);
/* The most instructions of a kernel that is worth a second body. */
enum { LARGEST_COPIED = 20000 };
/* Appends a copy of every block but the entry, and returns the first. `copies` may hold values that
 * are to stand for others there. */
LLVMBasicBlockRef copy_body(struct unit *unit, LLVMValueRef function, struct map *copies);
void mark_second_likely(const struct unit *unit, LLVMValueRef branch);
/* Runs the instruction `rare`, which stands before `usual`, in its place if `condition` holds. */
void add_rare_case(struct unit *unit, LLVMValueRef usual, LLVMValueRef condition,
                   LLVMValueRef rare);
/* Leaves two-way branches, one return and simplified loops in LCSSA form, and builds their tree. */
void build_plain_flow(struct unit *unit, LLVMValueRef function, struct flow *flow);

/* What is known, of each node of a flow tree, about the lanes that ran its parent together. */
struct agreement {
    bool arrives; /* they all come here, or none does */
    bool leaves;  /* of a header: all that enter its loop leave by the same edge at the same time */
    bool others_return;   /* those that do not come here have nothing left to do but return */
    bool follows_parting; /* they may have parted on the way here */
    bool source_varies;   /* it starts with a readlane, for which they may name different lanes */
};

/* Indexed as the nodes. The flow is from build_plain_flow. Unless it is NULL, `out_varying` gets
 * the values in which active lanes may differ, and the branches on those. */
struct agreement *find_agreement(const struct flow *flow, LLVMValueRef function,
                                 struct map *out_varying);
/* Adds to `varying` the values that follow from those it holds, or from branches on them. */
void spread_varying(const struct flow *flow, struct map *varying);

#endif
