/* Masked accesses that the CPU may have no instruction for. LLVM would spell each out as a branch
 * for every lane, which is slow to compile and no faster than one loop that all of them call. */
#include "base/invariant.h"
#include "base/text.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/permute.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/access.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

/* Where vectors are split, frames are not realigned, and need not be. */
static void fit_frame(const struct widener *w, LLVMValueRef variable_or_access)
{
    if (w->plan->target->splits_vectors)
        LLVMSetAlignment(variable_or_access, FRAME_ALIGNMENT);
}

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
    struct position position = current_position(w);
    function = build_function(unit, name, type, TYPES(vector_type(w, pointer), word, type));
    free(name);
    LLVMValueRef pointers = LLVMBuildAlloca(builder, vector_type(w, pointer), "");
    LLVMValueRef values = LLVMBuildAlloca(builder, type, "");
    fit_frame(w, pointers);
    fit_frame(w, values);
    fit_frame(w, LLVMBuildStore(builder, LLVMGetParam(function, 0), pointers));
    fit_frame(w, LLVMBuildStore(builder, LLVMGetParam(function, 2), values));
    LLVMSetFunctionCallConv(function, w->plan->target->helper_convention);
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
    end_bit_loop(w, loop, NULL);
    choice_end(w, &some, NULL, NULL, 0);
    LLVMValueRef loaded = LLVMBuildLoad2(builder, type, values, "");
    fit_frame(w, loaded);
    LLVMBuildRet(builder, stores ? LLVMGetPoison(type) : loaded);
    move_back(w, position);
    return function;
}

static LLVMValueRef call_lane_loop(struct widener *w, LLVMValueRef pointers, LLVMValueRef mask,
                                   LLVMValueRef vector, bool stores)
{
    LLVMValueRef bits = LLVMBuildBitCast(w->builder, mask, int_type(w->unit, w->plan->lanes), "");
    bits = LLVMBuildZExt(w->builder, bits, int_type(w->unit, 32), "");
    LLVMValueRef call = build_call_to(w->unit, lane_loop_function(w, LLVMTypeOf(vector), stores),
                                      VALUES(pointers, bits, vector));
    LLVMSetInstructionCallConv(call, w->plan->target->helper_convention);
    return call;
}

static uint64_t element_size(const struct widener *w, LLVMTypeRef type)
{
    return LLVMStoreSizeOfType(w->plan->layout, LLVMGetElementType(type));
}

LLVMValueRef inactive_lanes(const struct widener *w, LLVMTypeRef type)
{
    return w->plan->target->imitates_masks ? LLVMGetUndef(type) : LLVMConstNull(type);
}

static LLVMValueRef gather_natively(struct widener *w, LLVMTypeRef type, LLVMValueRef pointers,
                                    LLVMValueRef mask)
{
    return build_intrinsic(w->unit, "llvm.masked.gather", TYPES(type, LLVMTypeOf(pointers)),
                           VALUES(pointers, mask, inactive_lanes(w, type)));
}

/* Takes out of each word the element that starts `within` bytes into it. */
static LLVMValueRef element_of_word(struct widener *w, LLVMTypeRef type, LLVMValueRef words,
                                    LLVMValueRef within)
{
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef moved = LLVMBuildLShr(
        builder, words, LLVMBuildShl(builder, within, int_like(LLVMTypeOf(words), 3), ""), "");
    LLVMTypeRef narrow = vector_type(w, int_type(w->unit, 8 * (unsigned)element_size(w, type)));
    return LLVMBuildBitCast(builder, LLVMBuildTruncOrBitCast(builder, moved, narrow, ""), type, "");
}

/* Reads the aligned word around each narrow element or, if the element hangs over that word's end,
 * the four bytes that end with it. Neither reaches into a page that the element is not in. */
static LLVMValueRef gather_from_words(struct widener *w, LLVMTypeRef type, LLVMValueRef pointers,
                                      LLVMValueRef mask)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef words = vector_type(w, int_type(w->unit, 32)),
                wide = vector_type(w, int_type(w->unit, 64));
    LLVMValueRef low =
        LLVMBuildTrunc(builder, LLVMBuildPtrToInt(builder, pointers, wide, ""), words, "");
    LLVMValueRef within =
        build_intrinsic(w->unit, "llvm.umin", TYPES(words),
                        VALUES(LLVMBuildAnd(builder, low, int_like(words, 3), ""),
                               int_like(words, 4 - (int64_t)element_size(w, type))));
    LLVMValueRef starts = build_byte_offset(w->unit, pointers, LLVMBuildNeg(builder, within, ""));
    return element_of_word(w, type, gather_natively(w, words, starts, mask), within);
}

static LLVMValueRef build_gather(struct widener *w, LLVMTypeRef type, LLVMValueRef pointers,
                                 LLVMValueRef mask)
{
    if (w->plan->target->imitates_masks)
        return gather_natively(w, type, pointers, mask);
    if (!w->plan->target->gathers)
        return call_lane_loop(w, pointers, mask, LLVMConstNull(type), false);
    if (element_size(w, type) < 4)
        return gather_from_words(w, type, pointers, mask);
    return gather_natively(w, type, pointers, mask);
}

void build_scatter(struct widener *w, LLVMValueRef vector, LLVMValueRef pointers, LLVMValueRef mask)
{
    const struct target *target = w->plan->target;
    if (!target->imitates_masks && (element_size(w, LLVMTypeOf(vector)) < 4 || !target->scatters))
        call_lane_loop(w, pointers, mask, vector, true);
    else
        build_intrinsic(w->unit, "llvm.masked.scatter",
                        TYPES(LLVMTypeOf(vector), LLVMTypeOf(pointers)),
                        VALUES(vector, pointers, mask));
}

LLVMValueRef access_pointers(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointers,
                             unsigned part)
{
    LLVMTypeRef type = vector_type(w, accessed_type(instruction));
    if (LLVMIsALoadInst(instruction))
        return build_gather(w, type, pointers, w->mask.part[part]);
    build_scatter(w, get_vector(w, LLVMGetOperand(instruction, 0), part), pointers,
                  w->mask.part[part]);
    return NULL;
}

LLVMValueRef access_pointers_rarely(struct widener *w, LLVMValueRef instruction,
                                    LLVMValueRef pointers, unsigned part)
{
    if (w->plan->target->gathers && w->plan->target->scatters)
        return access_pointers(w, instruction, pointers, part);
    bool stores = LLVMIsAStoreInst(instruction) != NULL;
    LLVMValueRef vector = stores ? get_vector(w, LLVMGetOperand(instruction, 0), part)
                                 : LLVMConstNull(vector_type(w, LLVMTypeOf(instruction)));
    return call_lane_loop(w, pointers, w->mask.part[part], vector, stores);
}

/* The alignment that a load claims is no proof: the chip forgives a wrong one. */
static bool is_at_multiple(const struct widener *w, LLVMValueRef pointer, int64_t size)
{
    uint64_t bits = 0;
    for (; pointer != base_object(pointer); pointer = LLVMGetOperand(pointer, 0))
        if (opcode_of(pointer) == LLVMGetElementPtr)
            bits |= offset_bits(w->plan->layout, pointer);
    return bits % (uint64_t)size == 0;
}

bool look_up_in_registers(const struct access *access, const struct address *address,
                          LLVMValueRef *results)
{
    struct widener *w = access->w;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef object = base_object(address_of(access->instruction));
    LLVMTypeRef word = int_type(w->unit, 32), words = vector_type(w, word),
                wide = int_type(w->unit, 64);
    const struct target *target = w->plan->target;
    ASSERT(target->costs.largest_table <= MOST_TABLE_VECTORS);
    if (!target->costs.largest_table || access->size > 4 || !LLVMIsAGlobalVariable(object) ||
        LLVMIsDeclaration(object) || LLVMGetAlignment(object) < access->size ||
        address->pointers[0] || !is_at_multiple(w, address_of(access->instruction), access->size))
        return false;
    /* In words. The data segment and shared memory both have room after their last object. */
    uint64_t length = (LLVMABISizeOfType(w->plan->layout, LLVMGlobalGetValueType(object)) + 3) / 4;
    unsigned count = target->permuted, lanes = w->plan->lanes;
    if (length > (uint64_t)target->costs.largest_table * lanes)
        return false;
    while ((uint64_t)count * lanes < length)
        count *= 2;

    LLVMValueRef start = get_scalar(w, object, 0), table[MOST_TABLE_VECTORS];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef left = int_like(words, (int64_t)length - (int64_t)i * lanes);
        LLVMValueRef inside =
            LLVMBuildICmp(builder, LLVMIntSLT, const_lane_numbers(w, word, 1), left, "");
        LLVMValueRef from =
            build_byte_offset(w->unit, start, const_int(w->unit, 64, 4LL * i * lanes));
        table[i] = build_intrinsic(w->unit, "llvm.masked.load", TYPES(words, LLVMTypeOf(start)),
                                   VALUES(from, inside, LLVMConstNull(words)));
        table[i] = LLVMBuildFreeze(builder, table[i], "");
    }
    FOR_PARTS (p, w) {
        LLVMValueRef base =
            LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, address->place.base[p], wide, ""),
                         LLVMBuildPtrToInt(builder, start, wide, ""), "");
        LLVMValueRef bytes =
            LLVMBuildAdd(builder, splat(w, LLVMBuildTrunc(builder, base, word, "")),
                         const_lanes(w, word, address->place.offsets), "");
        if (!address->regular)
            bytes = LLVMBuildAdd(builder, bytes,
                                 LLVMBuildMul(builder,
                                              LLVMBuildTrunc(builder, address->index[p], words, ""),
                                              int_like(words, address->scale), ""),
                                 "");
        results[p] =
            permute(w, table, count, LLVMBuildLShr(builder, bytes, int_like(words, 2), ""));
        results[p] =
            element_of_word(w, vector_type(w, LLVMTypeOf(access->instruction)), results[p],
                            LLVMBuildAnd(builder, bytes, int_like(words, 4 - access->size), ""));
    }
    return true;
}
