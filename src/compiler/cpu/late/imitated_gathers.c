/* Gathers and scatters, as an access for each lane with no branch between them. An inactive lane
 * reads what an active one does, or else is sent to spare memory. */
#include "compiler/cpu/late/imitation.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

enum { INDEX_BITS = 32 };

/* base + bytes + scale * indices[lane]. Two such indices leave a vector in one move. */
struct indexed {
    LLVMValueRef base, indices;
    int64_t bytes, scale;
    bool is_signed;
};

static bool is_splat_constant(LLVMValueRef value, int64_t *out)
{
    if (!is_vector(LLVMTypeOf(value)))
        return integer_constant(value, out);
    LLVMValueRef first = LLVMIsConstant(value) ? LLVMGetAggregateElement(value, 0) : NULL;
    return first && value == const_splat(first, LLVMGetVectorSize(LLVMTypeOf(value))) &&
           integer_constant(first, out);
}

static int64_t wrapped_product(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a * (uint64_t)b);
}

static bool take_indices(struct indexed *form, LLVMValueRef indices, int64_t scale)
{
    int64_t shift;
    if (form->indices || !is_vector(LLVMTypeOf(indices)))
        return false;
    if (opcode_of(indices) == LLVMShl && is_splat_constant(LLVMGetOperand(indices, 1), &shift) &&
        LLVMGetIntTypeWidth(scalar_type(LLVMTypeOf(indices))) == 64)
        return take_indices(form, LLVMGetOperand(indices, 0),
                            wrapped_product(scale, (int64_t)(1ULL << (shift & 63))));
    form->is_signed = opcode_of(indices) != LLVMZExt;
    bool is_extended = opcode_of(indices) == LLVMSExt || opcode_of(indices) == LLVMZExt;
    form->indices = is_extended ? LLVMGetOperand(indices, 0) : indices;
    form->scale = scale;
    return LLVMGetIntTypeWidth(scalar_type(LLVMTypeOf(form->indices))) <= INDEX_BITS;
}

static bool find_indexed(const struct masked *access, struct indexed *form)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(access->unit->module);
    LLVMValueRef pointers = access->address;
    for (; is_vector(LLVMTypeOf(pointers)); pointers = LLVMGetOperand(pointers, 0)) {
        if (!LLVMIsAGetElementPtrInst(pointers) || LLVMGetNumOperands(pointers) != 2)
            return false;
        int64_t size = (int64_t)LLVMABISizeOfType(layout, LLVMGetGEPSourceElementType(pointers));
        int64_t steps;
        if (is_splat_constant(LLVMGetOperand(pointers, 1), &steps))
            form->bytes = (int64_t)((uint64_t)form->bytes + (uint64_t)wrapped_product(steps, size));
        else if (!take_indices(form, LLVMGetOperand(pointers, 1), size))
            return false;
    }
    form->base = pointers;
    return form->indices && LLVMGetVectorSize(access->type) % 2 == 0;
}

/* Inactive lanes get the greatest index of the active ones, or 0 into spare memory if none is. */
static void redirect_inactive_lanes(const struct masked *access, struct indexed *form)
{
    struct unit *unit = access->unit;
    LLVMTypeRef type = LLVMTypeOf(form->indices);
    LLVMValueRef active =
        LLVMBuildSelect(unit->builder, access->mask, form->indices, LLVMConstNull(type), "");
    LLVMValueRef greatest =
        build_intrinsic(unit, "llvm.vector.reduce.umax", TYPES(type), VALUES(active));
    form->indices = LLVMBuildSelect(unit->builder, access->mask, form->indices,
                                    build_splat(unit, greatest, LLVMGetVectorSize(type)), "");
    form->base = LLVMBuildSelect(unit->builder, build_any(unit, access->mask), form->base,
                                 access->spare, "");
}

static LLVMValueRef element_of(struct unit *unit, LLVMValueRef vector, unsigned lane)
{
    return LLVMBuildExtractElement(unit->builder, vector, const_int(unit, 32, lane), "");
}

static void point_by_indices(const struct masked *access, struct indexed form,
                             LLVMValueRef *pointers)
{
    struct unit *unit = access->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, INDEX_BITS), wide = int_type(unit, 64);
    form.base = build_byte_offset(unit, form.base, const_int(unit, 64, form.bytes));
    form.indices =
        LLVMBuildIntCast2(builder, form.indices, type_like(access->type, word), form.is_signed, "");
    if (!LLVMIsConstant(access->mask))
        redirect_inactive_lanes(access, &form);
    LLVMValueRef pairs = as_vector_of(unit, LLVMBuildFreeze(builder, form.indices, ""), wide);
    for (unsigned lane = 0; lane < LLVMGetVectorSize(access->type); lane++) {
        LLVMValueRef index = element_of(unit, pairs, lane / 2);
        if (lane % 2)
            index = build_by(unit, index, form.is_signed ? LLVMAShr : LLVMLShr, INDEX_BITS);
        else
            index = LLVMBuildIntCast2(builder, LLVMBuildTrunc(builder, index, word, ""), wide,
                                      form.is_signed, "");
        pointers[lane] =
            build_byte_offset(unit, form.base, build_by(unit, index, LLVMMul, form.scale));
    }
}

static void point_by_vector(const struct masked *access, LLVMValueRef *pointers)
{
    struct unit *unit = access->unit;
    unsigned lanes = LLVMGetVectorSize(access->type);
    LLVMValueRef vector = access->address;
    if (!LLVMIsConstant(access->mask))
        vector = LLVMBuildSelect(unit->builder, access->mask, vector,
                                 build_splat(unit, access->spare, lanes), "");
    for (unsigned lane = 0; lane < lanes; lane++)
        pointers[lane] = element_of(unit, vector, lane);
}

/* Leaves the builder in a block that runs only if some lane is active. */
static void skip_if_idle(const struct masked *access)
{
    struct unit *unit = access->unit;
    LLVMValueRef any = build_any(unit, access->mask);
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(access->call);
    LLVMPositionBuilderAtEnd(unit->builder, split_block_before(unit, access->call));
    LLVMBasicBlockRef some = LLVMInsertBasicBlockInContext(unit->context, rest, "some");
    LLVMBuildCondBr(unit->builder, any, some, rest);
    LLVMPositionBuilderAtEnd(unit->builder, some);
    build_before(unit, LLVMBuildBr(unit->builder, rest));
}

/* Stores go in the order of the lanes, so that the last one's stays. */
LLVMValueRef imitate_scattered(const struct masked *access)
{
    struct unit *unit = access->unit;
    unsigned lanes = LLVMGetVectorSize(access->type);
    bool is_known = LLVMIsConstant(access->mask);
    if (access->stores && !is_known)
        skip_if_idle(access);
    struct indexed form = {0};
    LLVMValueRef pointers[lanes], loaded = LLVMGetUndef(access->type);
    if ((is_known || !access->stores) && find_indexed(access, &form))
        point_by_indices(access, form, pointers);
    else
        point_by_vector(access, pointers);
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (is_known && is_off(access->mask, lane))
            continue;
        if (access->stores)
            build_unaligned_store(unit, element_of(unit, access->vector, lane), pointers[lane]);
        else
            loaded = LLVMBuildInsertElement(
                unit->builder, loaded,
                build_unaligned_load(unit, scalar_type(access->type), pointers[lane]),
                const_int(unit, 32, lane), "");
    }
    return loaded;
}
