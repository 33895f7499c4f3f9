#include "compiler/cpu/prepare/fusions.h"

#include "base/hash.h"
#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>

/* The two modules have locations of their own. Returns false if the instruction has none. */
static bool add_place(struct hash *hash, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    bool has_line = location && LLVMDILocationGetLine(location);
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        unsigned place[] = {LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)};
        hash_add(hash, place, sizeof place);
    }
    return has_line;
}

static uintptr_t bits_at(const struct map *fusions, struct hash place)
{
    return (uintptr_t)map_get(fusions, hash_as_key(place));
}

static void add_bit(struct map *fusions, struct hash place, enum fusion bit)
{
    MAP_PUT(fusions, hash_as_key(place), (void *)(bits_at(fusions, place) | bit));
}

/* The sum's own entry only says that it has been seen. */
void fusion_note(struct map *fusions, LLVMValueRef sum, LLVMValueRef product, bool is_made)
{
    struct hash place = {0};
    if (!add_place(&place, sum))
        return;
    add_bit(fusions, place, FUSION_NOT_MADE);
    if (product && add_place(&place, product))
        add_bit(fusions, place, is_made ? FUSION_MADE : FUSION_NOT_MADE);
}

enum fusion fusion_recall(const struct map *fusions, LLVMValueRef sum, LLVMValueRef product)
{
    struct hash place = {0};
    if (!add_place(&place, sum) || !bits_at(fusions, place) || !add_place(&place, product))
        return FUSION_UNKNOWN;
    uintptr_t bits = bits_at(fusions, place);
    if (bits == (FUSION_MADE | FUSION_NOT_MADE))
        return FUSION_UNKNOWN;
    /* A product that has left its loop there has lost its place. */
    return bits == FUSION_MADE ? FUSION_MADE : FUSION_NOT_MADE;
}

/* The phi chooses between `product` and constants, for which the second factor is 1. */
static void multiply_after(struct unit *unit, LLVMValueRef phi, LLVMValueRef product)
{
    LLVMValueRef factors[2];
    build_before(unit, phi);
    for (unsigned f = 0; f < COUNT_OF(factors); f++) {
        factors[f] = LLVMBuildPhi(unit->builder, LLVMTypeOf(phi), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef value = LLVMGetIncomingValue(phi, i);
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            if (value == product)
                value = LLVMGetOperand(product, f);
            else if (f)
                value = real_like(LLVMTypeOf(phi), 1);
            LLVMAddIncoming(factors[f], &value, &from, 1);
        }
    }
    build_past_declarations(unit, phi);
    LLVMValueRef moved = LLVMBuildFMul(unit->builder, factors[0], factors[1], "");
    LLVMSetFastMathFlags(moved, LLVMGetFastMathFlags(product));
    LLVMInstructionSetDebugLoc(moved, LLVMInstructionGetDebugLoc(product));
    replace_instruction(phi, moved);
}

/* Of a phi's only input that is no constant, if that is a product with one. */
static LLVMValueRef folded_product(LLVMValueRef phi)
{
    LLVMValueRef product = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = LLVMGetIncomingValue(phi, i);
        if (LLVMIsAConstantFP(value))
            continue;
        if (product || opcode_of(value) != LLVMFMul || !LLVMIsConstant(LLVMGetOperand(value, 1)))
            return NULL;
        product = value;
    }
    return product;
}

void fusions_expose_products(struct unit *unit, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (LLVMIsAPHINode(instruction) && folded_product(instruction))
            multiply_after(unit, instruction, folded_product(instruction));
}
