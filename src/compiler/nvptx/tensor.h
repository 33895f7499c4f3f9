/* Matrix products on the tensor cores. These passes share the work:
 *
 *   promote-fragments (tensor_arrays.c)    takes sums and factors out of local arrays
 *   load-tiles-first (tensor_staging.c)    lets the loads of a tile overlap
 *   choose-tensor-cores (tensor_choice.c)  cuts a product into the steps of enum matrix_step, and
 *                                          sees to it that only whole waves take them
 *   chain-sums (tensor_chains.c)           drops the steps between one product and the next
 *   lower-products (tensor.c)              makes shuffles and mma.sync of those that are left
 *
 * The last follows LLVM's optimiser, when a thread runs all of its one or two lanes. */
#ifndef ROSEHIP_COMPILER_NVPTX_TENSOR_H
#define ROSEHIP_COMPILER_NVPTX_TENSOR_H

#include "compiler/ir/flow.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/matrix.h"
#include "compiler/nvptx/passes.h"

/* tensor.c */

unsigned lanes_of_thread(struct matrix_form form);
/* Which of a step's operands is the first word that one of those lanes has of an input. */
unsigned operand_of_input(struct matrix_form form, enum matrix_input input, unsigned lane);

/* tensor_arrays.c */

bool has_products(LLVMValueRef function);

/* tensor_rows.c */

/* Whether a whole wave agrees on it, if blockDim.x is a multiple of the wave's size. */
bool is_same_in_row(const struct unit *unit, const struct map *varying, LLVMValueRef condition);

/* tensor_choice.c */

/* Marks the nodes whose branches decide, directly or not, whether and how often `node` runs. */
void mark_deciders(const struct flow *flow, const struct node *node, bool *deciding);
/* STEP_ENTER or STEP_LEAVE of the sums of `product`. */
LLVMValueRef build_sums_step(struct unit *unit, struct matrix_form product, enum matrix_step step,
                             LLVMValueRef sums);
bool is_step(LLVMValueRef value, enum matrix_step step);

/* tensor_layouts.c
 *
 * In every layout, AMD's and NVIDIA's, each bit of a thread's number, and each bit of the number of
 * an *item* among that thread's, stands for one bit of the row, the column, the depth or the
 * product. That is its *meaning*. An item is a sum, a double, or a word of smaller numbers. */

enum { THREAD_BITS = 5, MOST_ITEM_BITS = 6, MOST_ITEMS = 1 << MOST_ITEM_BITS };

struct layout {
    unsigned bits, meanings[THREAD_BITS + MOST_ITEM_BITS]; /* the thread's bits come first */
};

struct fragment {
    struct layout layout;
    LLVMValueRef items[MOST_ITEMS]; /* integers; those of a wave's lower lane come first */
};

static inline unsigned item_count(const struct layout *layout)
{
    return 1U << (layout->bits - THREAD_BITS);
}

struct layout wave_layout_of_sums(struct unit *unit, struct matrix_form form);
/* The items go by sum, tile of B, tile of A and product. */
struct layout mma_layout_of_sums(struct matrix_form form);
struct layout wave_layout_of_input(struct matrix_form form, enum matrix_input input);
/* Whether a line has an item for each of the four threads that share it in mma. */
bool fills_quad(struct matrix_form form);

void build_rearranged(struct unit *unit, struct fragment *fragment, struct layout wanted);
/* Rearranges A or B so that the items go by depth, tile and product. Any order of depths serves, if
 * both have the same. A quad of threads gets `neighbours` items of one lane, at most 4. With 1
 * there are the fewest swaps. */
void build_mma_input(struct unit *unit, struct fragment *fragment, unsigned neighbours);
/* Until this is called, the moves of those two are pure functions to LLVM. */
void finish_moves(struct unit *unit);

/* tensor_loads.c */

/* The load that a byte comes from, or NULL, and its place in what that loads. */
struct loaded_byte {
    LLVMValueRef load;
    int64_t place;
};

struct loaded_byte trace_byte(const struct unit *unit, LLVMValueRef value, int64_t byte);
/* The last of `loads`, if all are in this block and see the same memory. */
LLVMValueRef find_last_load(const struct map *loads, LLVMBasicBlockRef block);

enum { MOST_PIECES = 4 };

/* Where the items of a fragment were loaded from, each in the same number of equal pieces. */
struct origin {
    unsigned pieces;
    struct offset_pointer places[MOST_PIECES][MOST_ITEMS];
    LLVMValueRef last_load;
    const struct node *product;
};

/* Whether each piece is an aligned copy of shared memory, loaded in the same loop as `product`. The
 * whole wave is there too, since it comes whole to the product. */
bool find_origin(struct unit *unit, const struct flow *flow, const struct fragment *fragment,
                 LLVMValueRef product, struct origin *origin);
/* As build_mma_input, but moves the addresses and loads the items anew. */
void build_loaded_input(struct unit *unit, const struct flow *flow, struct fragment *fragment,
                        const struct origin *origin, unsigned neighbours);

/* tensor_merges.c */

/* Lets the steps take their words from wide loads of global memory, where they have narrow ones.
 * This adds blocks. */
void merge_factor_loads(struct unit *unit, const struct flow *flow, const value_list *steps);

/* tensor_shapes.c */

/* Whether the chip has an mma that multiplies these numbers exactly. */
bool suits_tensor_cores(const struct unit *unit, struct matrix_form form);
/* Makes the numbers of mma's own type, which may double the items, and flushes them. */
void build_mma_numbers(struct unit *unit, struct matrix_form form, enum number_type type,
                       value_list *items);
/* Adds the products of `a` and `b` to `sums`. All are in mma's layouts. */
void build_mma_products(struct unit *unit, struct matrix_form form, const value_list *a,
                        const value_list *b, LLVMValueRef *sums);

#endif
