/* Without mask registers a mask is a vector of whole lanes, but LLVM packs a vector of i1 into
 * 16-bit elements wherever it leaves a block, and unpacks it again at each use. This last pass does
 * all mask logic in 32-bit lanes, and tests their sign bits next to each use. Where the CPU reads
 * every bit of a lane, late/whole_masks.c saves those tests. */
#include "compiler/cpu/late/late.h"

#include "compiler/cpu/late/whole_masks.h"
#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

struct masks {
    struct unit *unit;
    LLVMTypeRef narrow, wide;
    struct map widened;
};

static bool is_logic(const struct masks *masks, LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if (opcode == LLVMShuffleVector || opcode == LLVMInsertElement)
        return LLVMTypeOf(value) == masks->narrow &&
               LLVMTypeOf(LLVMGetOperand(value, 0)) == masks->narrow;
    return LLVMTypeOf(value) == masks->narrow &&
           (opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMSelect ||
            opcode == LLVMPHI || opcode == LLVMFreeze);
}

static twin_function widen;

/* A lane that the shuffle leaves open gets the first one's value. */
static LLVMValueRef shuffle_sources(const struct masks *masks, LLVMValueRef shuffle)
{
    LLVMValueRef sources[MAX_LANES];
    unsigned lanes = LLVMGetNumMaskElements(shuffle);
    for (unsigned lane = 0; lane < lanes; lane++) {
        int source = LLVMGetMaskValue(shuffle, lane);
        sources[lane] = const_int(masks->unit, 32, source == LLVMGetUndefMaskElem() ? 0 : source);
    }
    return LLVMConstVector(sources, lanes);
}

/* No pass that reasons from poison follows, so a select may become plain logic. */
static LLVMValueRef widen_logic(struct masks *masks, LLVMValueRef mask)
{
    LLVMBuilderRef builder = masks->unit->builder;
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(mask); i++) {
        operands[i] = LLVMGetOperand(mask, i);
        if (LLVMTypeOf(operands[i]) == masks->narrow)
            operands[i] = widen(masks, operands[i]);
    }
    build_before(masks->unit, mask);
    if (LLVMIsAFreezeInst(mask))
        return LLVMBuildFreeze(builder, operands[0], "");
    if (LLVMIsAShuffleVectorInst(mask))
        return LLVMBuildShuffleVector(builder, operands[0], operands[1],
                                      shuffle_sources(masks, mask), "");
    if (LLVMIsAInsertElementInst(mask))
        return LLVMBuildInsertElement(
            builder, operands[0], LLVMBuildSExt(builder, operands[1], scalar_type(masks->wide), ""),
            operands[2], "");
    if (!LLVMIsASelectInst(mask))
        return LLVMBuildBinOp(builder, opcode_of(mask), operands[0], operands[1], "");
    if (LLVMTypeOf(operands[0]) != masks->wide)
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    if (operands[1] == LLVMConstAllOnes(masks->wide))
        return LLVMBuildOr(builder, operands[0], operands[2], "");
    LLVMValueRef chosen = LLVMBuildAnd(builder, operands[0], operands[1], "");
    LLVMValueRef other =
        LLVMBuildAnd(builder, LLVMBuildNot(builder, operands[0], ""), operands[2], "");
    return LLVMBuildOr(builder, chosen, other, "");
}

static LLVMValueRef widen(void *context, LLVMValueRef mask)
{
    struct masks *masks = context;
    LLVMValueRef wide = map_get(&masks->widened, mask);
    if (wide)
        return wide;
    if (LLVMIsAPHINode(mask))
        return build_twin_phi(masks->unit, mask, masks->wide, &masks->widened, widen, masks);
    if (is_logic(masks, mask)) {
        wide = widen_logic(masks, mask);
    } else {
        if (LLVMIsAInstruction(mask))
            build_before(masks->unit, LLVMGetNextInstruction(mask));
        else if (LLVMIsAArgument(mask))
            build_before(masks->unit, first_instruction(LLVMGetParamParent(mask)));
        wide = LLVMBuildSExt(masks->unit->builder, mask, masks->wide, "");
    }
    MAP_PUT(&masks->widened, mask, wide);
    return wide;
}

/* The bit that all lanes of `mask` are copies of, or NULL. */
static LLVMValueRef common_bit(const struct masks *masks, LLVMValueRef mask)
{
    if (!LLVMIsAShuffleVectorInst(mask) || !is_logic(masks, mask) ||
        !LLVMIsNull(shuffle_sources(masks, mask)))
        return NULL;
    LLVMValueRef first = LLVMGetOperand(mask, 0);
    bool is_inserted = LLVMIsAInsertElementInst(first) && LLVMIsNull(LLVMGetOperand(first, 2));
    return is_inserted ? LLVMGetOperand(first, 1) : NULL;
}

static void rewrite_uses(struct masks *masks, LLVMValueRef user)
{
    bool takes_bits = LLVMIsABitCastInst(user) && is_integer(LLVMTypeOf(user));
    LLVMValueRef bit = takes_bits ? common_bit(masks, LLVMGetOperand(user, 0)) : NULL;
    if (bit) {
        build_before(masks->unit, user);
        LLVMReplaceAllUsesWith(user,
                               LLVMBuildSExt(masks->unit->builder, bit, LLVMTypeOf(user), ""));
        return;
    }
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
        LLVMValueRef mask = LLVMGetOperand(user, i);
        if (LLVMTypeOf(mask) != masks->narrow || !LLVMIsAInstruction(mask))
            continue;
        bool is_whole = options_of(masks->unit)->target.reads_whole_masks;
        bool is_at_hand = !is_logic(masks, mask) &&
                          LLVMGetInstructionParent(mask) == LLVMGetInstructionParent(user);
        if (is_at_hand && !(is_whole && LLVMIsACastInst(user)))
            continue;
        LLVMValueRef wide = widen(masks, mask);
        build_before(masks->unit, user);
        if (is_whole && i == 0 && use_whole_mask(masks->unit, user, wide))
            return;
        LLVMSetOperand(
            user, i,
            LLVMBuildICmp(masks->unit->builder, LLVMIntSLT, wide, LLVMConstNull(masks->wide), ""));
    }
}

void widen_masks(struct unit *unit)
{
    unsigned lanes = vector_lanes(options_of(unit));
    struct masks masks = {.unit = unit,
                          .narrow = LLVMVectorType(int_type(unit, 1), lanes),
                          .wide = LLVMVectorType(int_type(unit, 32), lanes)};
    value_list users = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (!is_logic(&masks, instruction))
                PUSH(&users, instruction);
    for (size_t i = 0; i < users.count; i++)
        rewrite_uses(&masks, users.items[i]);
    array_free(&users);
    map_free(&masks.widened);
}
