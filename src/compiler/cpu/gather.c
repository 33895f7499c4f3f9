/* Masked accesses that the CPU may have no instruction for. LLVM would spell each out as a branch
 * for every lane, which is slow to compile and no faster than one loop that all of them call. */
#include "compiler/cpu/widen.h"

#include "base/text.h"

#include <llvm-c/Target.h>

/* <vector> (<pointers>, mask bits, <vector>): stores its last argument, or loads over it. */
static LLVMValueRef lane_loop_function(struct widener *w, LLVMTypeRef type, bool stores)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef element = LLVMGetElementType(type), pointer = pointer_type(unit),
                word = int_type(unit, 32);
    char *name =
        string_format("%s %s", stores ? "scatter" : "gather", LLVMPrintTypeToString(element));
    require_memory(name != NULL);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (function) {
        free(name);
        return function;
    }
    struct position position = {LLVMGetInsertBlock(builder), LLVMGetCurrentDebugLocation2(builder)};
    function = build_function(unit, name, type, TYPES(vector_type(w, pointer), word, type));
    free(name);
    LLVMValueRef pointers = LLVMBuildAlloca(builder, vector_type(w, pointer), "");
    LLVMValueRef values = LLVMBuildAlloca(builder, type, "");
    LLVMBuildStore(builder, LLVMGetParam(function, 0), pointers);
    LLVMBuildStore(builder, LLVMGetParam(function, 2), values);
    struct choice some =
        choice_begin(w, LLVMBuildIsNotNull(builder, LLVMGetParam(function, 1), ""));
    struct counted_loop loop = build_loop(unit, LLVMGetParam(function, 1));
    LLVMValueRef lane = lowest_bit(w, loop.index);
    LLVMValueRef there = LLVMBuildLoad2(
        builder, pointer, LLVMBuildGEP2(builder, pointer, pointers, &lane, 1, ""), "");
    LLVMValueRef here = LLVMBuildGEP2(builder, element, values, &lane, 1, "");
    LLVMValueRef value = LLVMBuildLoad2(builder, element, stores ? here : there, "");
    LLVMSetAlignment(value, 1);
    LLVMSetAlignment(LLVMBuildStore(builder, value, stores ? there : here), 1);
    end_bit_loop(w, loop);
    choice_end(w, &some, NULL, NULL, 0);
    LLVMBuildRet(builder, stores ? LLVMGetPoison(type) : LLVMBuildLoad2(builder, type, values, ""));
    move_back(w, position);
    return function;
}

static LLVMValueRef call_lane_loop(struct widener *w, LLVMValueRef pointers, LLVMValueRef mask,
                                   LLVMValueRef vector, bool stores)
{
    LLVMValueRef bits = LLVMBuildBitCast(w->builder, mask, int_type(w->unit, w->plan->lanes), "");
    bits = LLVMBuildZExt(w->builder, bits, int_type(w->unit, 32), "");
    return build_call_to(w->unit, lane_loop_function(w, LLVMTypeOf(vector), stores),
                         VALUES(pointers, bits, vector));
}

static uint64_t element_size(const struct widener *w, LLVMTypeRef type)
{
    return LLVMStoreSizeOfType(w->plan->layout, LLVMGetElementType(type));
}

/* Reads the aligned word around each narrow element, which cannot be in another page. */
static LLVMValueRef gather_from_words(struct widener *w, LLVMTypeRef type, LLVMValueRef pointers,
                                      LLVMValueRef mask)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef words = vector_type(w, int_type(w->unit, 32)),
                wide = vector_type(w, int_type(w->unit, 64));
    LLVMValueRef within = LLVMBuildAnd(builder, LLVMBuildPtrToInt(builder, pointers, wide, ""),
                                       int_like(wide, 3), "");
    LLVMValueRef around = build_gather(
        w, words, build_byte_offset(w->unit, pointers, LLVMBuildNeg(builder, within, "")), mask,
        true);
    LLVMValueRef shift =
        LLVMBuildShl(builder, LLVMBuildTrunc(builder, within, words, ""), int_like(words, 3), "");
    LLVMTypeRef narrow = vector_type(w, int_type(w->unit, 8 * (unsigned)element_size(w, type)));
    return LLVMBuildBitCast(
        builder, LLVMBuildTrunc(builder, LLVMBuildLShr(builder, around, shift, ""), narrow, ""),
        type, "");
}

LLVMValueRef build_gather(struct widener *w, LLVMTypeRef type, LLVMValueRef pointers,
                          LLVMValueRef mask, bool aligned)
{
    bool narrow = element_size(w, type) < 4;
    if (narrow && aligned && w->plan->target.avx2)
        return gather_from_words(w, type, pointers, mask);
    if (narrow || !w->plan->target.avx2)
        return call_lane_loop(w, pointers, mask, LLVMConstNull(type), false);
    return build_intrinsic(w->unit, "llvm.masked.gather", TYPES(type, LLVMTypeOf(pointers)),
                           VALUES(pointers, mask, LLVMConstNull(type)));
}

void build_scatter(struct widener *w, LLVMValueRef vector, LLVMValueRef pointers, LLVMValueRef mask)
{
    if (element_size(w, LLVMTypeOf(vector)) < 4 || !w->plan->target.avx512)
        call_lane_loop(w, pointers, mask, vector, true);
    else
        build_intrinsic(w->unit, "llvm.masked.scatter",
                        TYPES(LLVMTypeOf(vector), LLVMTypeOf(pointers)),
                        VALUES(vector, pointers, mask));
}
