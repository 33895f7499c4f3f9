#include "compiler/builtins/tensors.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

bool is_transposed(const struct tensor_instruction *in)
{
    return in->rows < in->columns;
}

struct fragment_shape shape_of_fragment(const struct tensor_instruction *in, enum fragment_use use)
{
    unsigned down = in->rows / TILE_LINES, across = in->columns / TILE_LINES;
    if (use == USE_SUMS)
        return is_transposed(in) ? (struct fragment_shape){use, across, down, TILE_SUMS}
                                 : (struct fragment_shape){use, down, across, TILE_SUMS};
    unsigned bits = number_bits(in->types[0]), run = bits < ITEM_BITS ? ITEM_BITS / bits : 1;
    return (struct fragment_shape){(use == USE_A) != is_transposed(in) ? USE_A : USE_B,
                                   use == USE_A ? down : across, in->depth / run / QUAD, run};
}

/* They come as the operands of successive mma.sync would, whose A and sums have two tiles. */
struct item_place place_of_run(struct fragment_shape shape, unsigned number)
{
    unsigned together = shape.use == USE_B || shape.tiles == 1 ? 1 : 2;
    unsigned step = number % (shape.tiles * shape.stretches) / together;
    return (struct item_place){step / shape.stretches * together + number % together,
                               step % shape.stretches};
}

bool is_of_quad_pairs(const struct tensor_instruction *in)
{
    return in->types[0] == NUMBER_F16 && in->depth == QUAD;
}

unsigned items_of_factor(const struct tensor_instruction *in, enum fragment_use use)
{
    struct fragment_shape shape = shape_of_fragment(in, use);
    return is_of_quad_pairs(in)                        ? QUAD_PAIR_ITEMS
           : in->is_wmma && in->types[0] == NUMBER_F16 ? MOST_FRAGMENT_ITEMS
                                                       : shape.tiles * shape.stretches;
}

struct tensor_instruction tensor_instruction_of(LLVMValueRef call)
{
    struct tensor_instruction in = {0};
    parse_tensor_name(name_of(callee_of(call)), &in);
    return in;
}

static bool gives_struct(LLVMValueRef call)
{
    return LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMStructTypeKind;
}

unsigned result_count(LLVMValueRef call)
{
    return gives_struct(call) ? LLVMCountStructElementTypes(LLVMTypeOf(call)) : 1;
}

LLVMTypeRef result_item_type(LLVMValueRef call)
{
    return gives_struct(call) ? LLVMStructGetTypeAtIndex(LLVMTypeOf(call), 0) : LLVMTypeOf(call);
}

/* The checker follows no value through a structure, so users get their item itself. */
void replace_by_items(struct unit *unit, LLVMValueRef call, const LLVMValueRef *items)
{
    LLVMValueRef typed[MOST_FRAGMENT_ITEMS] = {0}, whole = LLVMGetPoison(LLVMTypeOf(call));
    for (unsigned i = 0; i < result_count(call); i++)
        typed[i] = reinterpret(unit, items[i], result_item_type(call));
    if (!gives_struct(call)) {
        replace_instruction(call, typed[0]);
        return;
    }
    bool is_used_whole = false;
    FOR_USERS (user, call) {
        if (LLVMIsAExtractValueInst(user))
            LLVMReplaceAllUsesWith(user, typed[LLVMGetIndices(user)[0]]);
        else
            is_used_whole = true;
    }
    for (unsigned i = 0; is_used_whole && i < result_count(call); i++)
        whole = LLVMBuildInsertValue(unit->builder, whole, typed[i], i, "");
    replace_instruction(call, whole);
}

rewriter *tensor_rewriter(LLVMValueRef instruction)
{
    struct tensor_instruction in;
    if (!callee_of(instruction) || !parse_tensor_name(name_of(callee_of(instruction)), &in))
        return NULL;
    switch (in.operation) {
    case TENSOR_PRODUCT:
        return is_of_quad_pairs(&in) ? rewrite_quad_pair_product : rewrite_tensor_product;
    case TENSOR_LOAD:
    case TENSOR_STORE: return rewrite_fragment_access;
    case TENSOR_LOAD_ROWS: return rewrite_load_of_rows;
    case TENSOR_COPY: return rewrite_async_copy;
    case TENSOR_COMMIT:
    case TENSOR_WAIT: break;
    }
    return rewrite_async_order;
}
