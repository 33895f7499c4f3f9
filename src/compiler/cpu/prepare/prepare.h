/* The passes that take scalar IR and leave it in the form that the analyses and the widener need.
 */
#ifndef ROSEHIP_COMPILER_CPU_PREPARE_PREPARE_H
#define ROSEHIP_COMPILER_CPU_PREPARE_PREPARE_H

#include "compiler/ir/primitive.h"

/* Settles unit->runs_in_flush_mode, for a kernel that was built to flush float denormals. */
void choose_flush_mode(struct unit *unit);

/* Clears the option `debug` if the code was not built with -g. */
void find_variables(const struct unit *unit);
/* A kernel that was built with -lineinfo has no variables, and can be debugged all the same. */
bool has_line_info(const struct unit *unit);
void complete_debug_units(struct unit *unit);
/* Keeps the source's variables in memory, by passing each to PRIMITIVE_DEBUG_VARIABLE. */
void keep_variables(struct unit *unit);

/* Before the checker makes values of the variables: keeps the structs and arrays among them. */
void hold_variables(struct unit *unit);
/* After it: lets go of those, and notes the values of the others for keep_variables. */
void note_values(struct unit *unit);
/* On such a call: the variable's debug information. */
#define METADATA_VARIABLE "rosehip.variable"

/* Settles the option `usual_block`: a block with as many dimensions as the kernel asks about. */
void guess_block(const struct unit *unit);
/* Puts in what is known of the block's shape. */
void specialize_block(struct unit *unit);

/* Drops the intrinsics that only advise LLVM. */
void remove_hints(struct unit *unit);

/* Makes an offset of each llvm.ptrmask, whose mask may be narrower than the CPU's pointers. */
void spell_out_pointer_masks(struct unit *unit);
/* Leaves only local arrays of constant size, in the entry block. */
bool place_dynamic_arrays(struct unit *unit);
/* Makes every matrix product update a local array in place. */
void place_matrix_sums(struct unit *unit);
/* Gives it vectors to follow, where loops carry sums one by one. */
void join_matrix_sums(struct unit *unit);
/* Leaves fptrunc as the only way to round to bfloat16. */
void compute_bfloats_as_floats(struct unit *unit);
/* Turns short copies and fills, and those of local arrays, into loads and stores. */
bool expand_memory_calls(struct unit *unit);
/* Finds dot products and short vectors in code that takes words apart and puts them together. */
bool find_packed_idioms(struct unit *unit);
/* Computes with short vectors of bytes, shorts and halves as words: see analysis/packed.h. */
bool pack_short_vectors(struct unit *unit);
/* Fuses products with sums, and leaves LLVM no say in any floating-point result. Needs scalars. */
void settle_floats(struct unit *unit);
/* Makes one access of a word out of neighbouring ones of its bytes or shorts. */
bool merge_narrow_accesses(struct unit *unit);
/* Leaves no shared or private address that is right only if its arithmetic wraps at 32 bits. LLVM's
 * instcombine would undo it. */
bool wrap_short_offsets(struct unit *unit);
/* Spells 64-bit numbers that are cut to 32 bits and widened again as conversions, and compares each
 * index with its bound apart. */
bool restore_indices(struct unit *unit);
/* Loads and stores shared and private pointers as their 32-bit numbers. */
void store_short_pointers(struct unit *unit);
/* Gives every loop one way in. Needs code with no switch and no unreachable block. */
void make_loops_reducible(struct unit *unit);

/* No pass of LLVM's may run between these two and the widener. */
void interleave_private_arrays(struct unit *unit);
void put_exits_first(struct unit *unit);

/* Calls for threadIdx or blockIdx along `axis`. */
LLVMValueRef build_index(struct unit *unit, enum primitive_id id, unsigned axis);
/* Lets x and the axis that the plan wants change places, in the block and in the grid. */
void swap_axes(struct unit *unit);
/* Makes the block a strip of one row of the grid, as the plan wants. */
void cut_into_strips(struct unit *unit);
/* Lets the loops that analysis/walks.h finds make several rounds at a time. */
void unroll_walks(struct unit *unit);

#endif
