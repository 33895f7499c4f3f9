/* Arithmetic on short vectors has been scalarized by now; what is left moves leaves. */
#include "compiler/cpu/gang/composite.h"

#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

static unsigned member_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return (unsigned)LLVMGetArrayLength2(type);
    default: return LLVMGetVectorSize(type);
    }
}

static LLVMTypeRef member_type(LLVMTypeRef type, unsigned member)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, member)
                                                       : LLVMGetElementType(type);
}

static unsigned leaves_before(LLVMTypeRef type, unsigned member)
{
    unsigned count = 0;
    for (unsigned i = 0; i < member; i++)
        count += leaf_count(member_type(type, i));
    return count;
}

unsigned leaf_count(LLVMTypeRef type)
{
    return is_composite(type) ? leaves_before(type, member_count(type)) : 1;
}

/* Returns the member that holds `leaf`, and renumbers the leaf within it. */
static unsigned find_member(LLVMTypeRef type, unsigned *leaf)
{
    unsigned member = 0;
    for (unsigned count; *leaf >= (count = leaf_count(member_type(type, member))); member++)
        *leaf -= count;
    return member;
}

LLVMTypeRef leaf_type(LLVMTypeRef type, unsigned leaf)
{
    while (is_composite(type))
        type = member_type(type, find_member(type, &leaf));
    return type;
}

static LLVMValueRef extract_member(struct widener *w, LLVMValueRef whole, unsigned member)
{
    if (is_vector(LLVMTypeOf(whole)))
        return LLVMBuildExtractElement(w->builder, whole, const_int(w->unit, 32, member), "");
    return LLVMBuildExtractValue(w->builder, whole, member, "");
}

LLVMValueRef insert_member(struct widener *w, LLVMValueRef whole, unsigned member,
                           LLVMValueRef value)
{
    if (is_pointer(LLVMTypeOf(value)))
        value = LLVMBuildPointerCast(w->builder, value, member_type(LLVMTypeOf(whole), member), "");
    if (is_vector(LLVMTypeOf(whole)))
        return LLVMBuildInsertElement(w->builder, whole, value, const_int(w->unit, 32, member), "");
    return LLVMBuildInsertValue(w->builder, whole, value, member, "");
}

LLVMValueRef extract_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf)
{
    while (is_composite(LLVMTypeOf(whole)))
        whole = extract_member(w, whole, find_member(LLVMTypeOf(whole), &leaf));
    if (is_pointer(LLVMTypeOf(whole)))
        return LLVMBuildPointerCast(w->builder, whole, pointer_type(w->unit), "");
    return whole;
}

LLVMValueRef insert_leaf(struct widener *w, LLVMValueRef whole, unsigned leaf, LLVMValueRef value)
{
    if (!is_composite(LLVMTypeOf(whole)))
        return value;
    unsigned member = find_member(LLVMTypeOf(whole), &leaf);
    return insert_member(w, whole, member,
                         insert_leaf(w, extract_member(w, whole, member), leaf, value));
}

/* The first leaf that an extractvalue or insertvalue names. */
static unsigned indexed_leaf(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    unsigned leaf = 0;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        leaf += leaves_before(type, LLVMGetIndices(instruction)[i]);
        type = member_type(type, LLVMGetIndices(instruction)[i]);
    }
    return leaf;
}

static LLVMValueRef operand_leaf(struct widener *w, LLVMValueRef instruction, unsigned operand,
                                 unsigned leaf, unsigned part)
{
    return get_vector(w, LLVMGetOperand(instruction, operand), leaf * w->plan->parts + part);
}

static LLVMValueRef index_is(struct widener *w, LLVMValueRef index, unsigned leaf)
{
    return LLVMBuildICmp(w->builder, LLVMIntEQ, index, int_like(LLVMTypeOf(index), leaf), "");
}

static LLVMValueRef bitcast_leaf(struct widener *w, LLVMValueRef cast, unsigned leaf, unsigned part)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef to = scalar_type(LLVMTypeOf(cast));
    unsigned to_bits = (unsigned)LLVMSizeOfTypeInBits(w->plan->layout, to);
    unsigned from_bits = (unsigned)LLVMSizeOfTypeInBits(
        w->plan->layout, scalar_type(LLVMTypeOf(LLVMGetOperand(cast, 0))));
    LLVMTypeRef bits = vector_type(w, int_type(w->unit, to_bits));
    LLVMValueRef result = NULL;
    unsigned start = leaf * to_bits;
    for (unsigned source = start / from_bits; source * from_bits < start + to_bits; source++) {
        LLVMValueRef slice = LLVMBuildBitCast(builder, operand_leaf(w, cast, 0, source, part),
                                              vector_type(w, int_type(w->unit, from_bits)), "");
        int64_t shift = (int64_t)source * from_bits - start;
        slice = LLVMBuildFreeze(builder, slice, "");
        if (shift < 0)
            slice = LLVMBuildLShr(builder, slice, int_like(LLVMTypeOf(slice), -shift), "");
        slice = LLVMBuildIntCast2(builder, slice, bits, false, "");
        if (shift > 0)
            slice = LLVMBuildShl(builder, slice, int_like(bits, shift), "");
        result = result ? LLVMBuildOr(builder, result, slice, "") : slice;
    }
    return LLVMBuildBitCast(builder, result, vector_type(w, to), "");
}

static LLVMValueRef overflow_leaf(struct widener *w, LLVMValueRef call, unsigned leaf,
                                  unsigned part)
{
    static const char *const names[] = {"llvm.sadd.with.overflow", "llvm.uadd.with.overflow",
                                        "llvm.ssub.with.overflow", "llvm.usub.with.overflow",
                                        "llvm.smul.with.overflow", "llvm.umul.with.overflow"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!calls(call, names[i]))
            continue;
        LLVMValueRef a = operand_leaf(w, call, 0, 0, part), b = operand_leaf(w, call, 1, 0, part);
        return LLVMBuildExtractValue(
            w->builder, build_intrinsic(w->unit, names[i], TYPES(LLVMTypeOf(a)), VALUES(a, b)),
            leaf, "");
    }
    return NULL;
}

static LLVMValueRef build_leaf(struct widener *w, LLVMValueRef instruction, unsigned leaf,
                               unsigned part)
{
    LLVMTypeRef first = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    switch (opcode_of(instruction)) {
    case LLVMExtractValue:
        return operand_leaf(w, instruction, 0, indexed_leaf(instruction) + leaf, part);
    case LLVMInsertValue: {
        unsigned inner = leaf - indexed_leaf(instruction);
        bool inserted = inner < leaf_count(LLVMTypeOf(LLVMGetOperand(instruction, 1)));
        return operand_leaf(w, instruction, inserted, inserted ? inner : leaf, part);
    }
    case LLVMExtractElement: {
        LLVMValueRef index = operand_leaf(w, instruction, 1, 0, part);
        LLVMValueRef result = operand_leaf(w, instruction, 0, 0, part);
        for (unsigned i = 1; i < leaf_count(first); i++)
            result = LLVMBuildSelect(w->builder, index_is(w, index, i),
                                     operand_leaf(w, instruction, 0, i, part), result, "");
        return result;
    }
    case LLVMInsertElement: {
        LLVMValueRef here = index_is(w, operand_leaf(w, instruction, 2, 0, part), leaf);
        LLVMValueRef element = operand_leaf(w, instruction, 1, 0, part);
        return LLVMBuildSelect(w->builder, here, element,
                               operand_leaf(w, instruction, 0, leaf, part), "");
    }
    case LLVMSelect: {
        LLVMValueRef condition = operand_leaf(w, instruction, 0, is_vector(first) ? leaf : 0, part);
        LLVMValueRef chosen = operand_leaf(w, instruction, 1, leaf, part);
        return LLVMBuildSelect(w->builder, condition, chosen,
                               operand_leaf(w, instruction, 2, leaf, part), "");
    }
    case LLVMFreeze:
        return LLVMBuildFreeze(w->builder, operand_leaf(w, instruction, 0, leaf, part), "");
    case LLVMBitCast: return bitcast_leaf(w, instruction, leaf, part);
    default: return overflow_leaf(w, instruction, leaf, part);
    }
}

bool widen_composite(struct widener *w, LLVMValueRef instruction)
{
    unsigned count = item_count(w, LLVMTypeOf(instruction), LEVEL_LANE), parts = w->plan->parts;
    LLVMValueRef items[count + 1];
    for (unsigned item = 0; item < count; item++) {
        items[item] = build_leaf(w, instruction, item / parts, item % parts);
        if (!items[item])
            return false;
    }
    set_items(w, instruction, items);
    return true;
}
