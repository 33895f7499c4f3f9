/* What the rewriters of NVIDIA's tensor-core builtins share. Each leaves plain code, shuffles and
 * PRIMITIVE_MATRIX, with the layouts of sm_80. */
#ifndef ROSEHIP_COMPILER_BUILTINS_TENSORS_H
#define ROSEHIP_COMPILER_BUILTINS_TENSORS_H

#include "compiler/builtins/library.h"
#include "compiler/builtins/tensor_names.h"

/* A builtin takes or gives a fragment as *items*: words of numbers, or single larger numbers. */
enum { MOST_FRAGMENT_ITEMS = 8, ITEM_BITS = 32, QUAD_PAIR_ITEMS = 2 };

/* How a warp holds one of a product's three matrices. A quad has one line of each tile, and each
 * of its lanes one run of each *stretch* of that line. The lines of the sums are their rows. */
struct fragment_shape {
    enum fragment_use use;
    unsigned tiles, stretches, run;
};

struct item_place {
    unsigned tile, stretch;
};

/* A product of fewer rows than columns is made as its transpose: B and A change places, and the
 * lines of the sums are their columns. */
bool is_transposed(const struct tensor_instruction *in);
struct fragment_shape shape_of_fragment(const struct tensor_instruction *in, enum fragment_use use);
/* Of a lane's run of that number. wmma's halves go round again where they have run out. */
struct item_place place_of_run(struct fragment_shape shape, unsigned number);

/* Volta's m8n8k4 of halves, which has layouts of its own. */
bool is_of_quad_pairs(const struct tensor_instruction *in);
/* How many of a product's operands are A's, or B's. */
unsigned items_of_factor(const struct tensor_instruction *in, enum fragment_use use);

struct tensor_instruction tensor_instruction_of(LLVMValueRef call);
unsigned result_count(LLVMValueRef call);
LLVMTypeRef result_item_type(LLVMValueRef call);
/* Replaces the call by these items, whose bits it reinterprets. */
void replace_by_items(struct unit *unit, LLVMValueRef call, const LLVMValueRef *items);

void rewrite_tensor_product(struct library *library, LLVMValueRef call);
void rewrite_quad_pair_product(struct library *library, LLVMValueRef call);
void rewrite_fragment_access(struct library *library, LLVMValueRef call);
void rewrite_load_of_rows(struct library *library, LLVMValueRef call);
void rewrite_async_copy(struct library *library, LLVMValueRef call);
void rewrite_async_order(struct library *library, LLVMValueRef call);

/* movmatrix: each lane has two of a square's 8 x 8 numbers of 16 bits. */
typedef LLVMValueRef shuffler(struct unit *unit, LLVMValueRef word, LLVMValueRef lane);
LLVMValueRef build_transposed_square(struct unit *unit, LLVMValueRef word, shuffler *shuffle);

#endif
