#include "compiler/cpu/late/whole_masks.h"

#include "compiler/cpu/target/target.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

static LLVMValueRef resized(struct unit *unit, LLVMValueRef words, unsigned bits)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(words), int_type(unit, bits));
    return LLVMBuildIntCast2(unit->builder, words, type, true, "");
}

static LLVMValueRef as_number(struct unit *unit, LLVMValueRef vector)
{
    LLVMTypeRef type = int_type(unit, type_bits(unit, LLVMTypeOf(vector)));
    return LLVMBuildBitCast(unit->builder, vector, type, "");
}

/* Not zero if any lane is active: the upper halves of the sums of two lanes, in one instruction. */
static LLVMValueRef build_summary(struct unit *unit, LLVMValueRef words)
{
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(words)) / 2;
    LLVMValueRef halves[2], sources[MAX_LANES];
    for (unsigned half = 0; half < COUNT_OF(halves); half++) {
        for (unsigned i = 0; i < count; i++)
            sources[i] = const_int(unit, 32, half * count + i);
        halves[half] = LLVMBuildShuffleVector(unit->builder, words, words,
                                              LLVMConstVector(sources, count), "");
    }
    LLVMValueRef sums = LLVMBuildAdd(unit->builder, halves[0], halves[1], "");
    return as_number(unit, resized(unit, build_by(unit, sums, LLVMLShr, 16), 16));
}

static LLVMValueRef build_bits(struct unit *unit, LLVMValueRef words, LLVMTypeRef type)
{
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(words));
    LLVMValueRef own[MAX_LANES];
    for (unsigned lane = 0; lane < lanes; lane++)
        own[lane] = const_int(unit, 16, 1 << lane);
    LLVMValueRef bits =
        LLVMBuildAnd(unit->builder, resized(unit, words, 16), LLVMConstVector(own, lanes), "");
    bits = build_intrinsic(unit, "llvm.vector.reduce.add", TYPES(LLVMTypeOf(bits)), VALUES(bits));
    return LLVMBuildTruncOrBitCast(unit->builder, bits, type, "");
}

/* Whether it asks if no lane is active, or if all are. */
static bool is_test(LLVMValueRef user)
{
    if (!LLVMIsAICmpInst(user))
        return false;
    LLVMValueRef wanted = LLVMGetOperand(user, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(user);
    return (predicate == LLVMIntEQ || predicate == LLVMIntNE) && LLVMIsAConstantInt(wanted) &&
           (LLVMIsNull(wanted) || wanted == LLVMConstAllOnes(LLVMTypeOf(wanted)));
}

/* Tests take a byte for each lane, which is quicker to make than a bit. Each other user gets the
 * bits for itself, since it is mostly on a rare path. */
static void rewrite_bits(struct unit *unit, LLVMValueRef bits, LLVMValueRef words)
{
    value_list users = {0};
    bool asks_for_all = false;
    FOR_USERS (user, bits) {
        PUSH(&users, user);
        asks_for_all |= is_test(user) && !LLVMIsNull(LLVMGetOperand(user, 1));
    }
    LLVMValueRef summary =
        asks_for_all ? as_number(unit, resized(unit, words, 8)) : build_summary(unit, words);
    for (size_t i = 0; i < users.count; i++) {
        LLVMValueRef user = users.items[i];
        build_before(unit, LLVMIsAPHINode(user) ? bits : user);
        if (is_test(user)) {
            LLVMValueRef wanted =
                int_like(LLVMTypeOf(summary), LLVMIsNull(LLVMGetOperand(user, 1)) ? 0 : -1);
            LLVMReplaceAllUsesWith(user, LLVMBuildICmp(unit->builder, LLVMGetICmpPredicate(user),
                                                       summary, wanted, ""));
        } else {
            replace_operand(user, bits, build_bits(unit, words, LLVMTypeOf(bits)));
        }
    }
    array_free(&users);
}

/* What is not chosen may be poison, which logic would let through. */
static LLVMValueRef build_choice(struct unit *unit, LLVMValueRef select, LLVMValueRef words)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(select);
    bool has_pointers = is_pointer(scalar_type(type));
    LLVMValueRef mask = resized(unit, words, type_bits(unit, scalar_type(type))), arms[2];
    for (unsigned i = 0; i < COUNT_OF(arms); i++) {
        LLVMValueRef arm = LLVMBuildFreeze(builder, LLVMGetOperand(select, 1 + i), "");
        arm = LLVMBuildCast(builder, has_pointers ? LLVMPtrToInt : LLVMBitCast, arm,
                            LLVMTypeOf(mask), "");
        arms[i] = LLVMBuildAnd(builder, arm, i ? LLVMBuildNot(builder, mask, "") : mask, "");
    }
    return LLVMBuildCast(builder, has_pointers ? LLVMIntToPtr : LLVMBitCast,
                         LLVMBuildOr(builder, arms[0], arms[1], ""), type, "");
}

bool use_whole_mask(struct unit *unit, LLVMValueRef user, LLVMValueRef words)
{
    LLVMOpcode opcode = opcode_of(user);
    LLVMTypeRef type = LLVMTypeOf(user);
    if (opcode == LLVMBitCast && is_integer(type)) {
        rewrite_bits(unit, user, words);
    } else if (opcode == LLVMSelect) {
        LLVMReplaceAllUsesWith(user, build_choice(unit, user, words));
    } else if (opcode == LLVMSExt || opcode == LLVMZExt) {
        LLVMValueRef ones = resized(unit, words, LLVMGetIntTypeWidth(scalar_type(type)));
        LLVMReplaceAllUsesWith(user, opcode == LLVMSExt ? ones : build_by(unit, ones, LLVMAnd, 1));
    } else if (opcode == LLVMSIToFP || opcode == LLVMUIToFP) {
        LLVMValueRef ones = resized(unit, words, type_bits(unit, scalar_type(type)));
        LLVMValueRef one =
            LLVMConstBitCast(real_like(type, opcode == LLVMUIToFP ? 1 : -1), LLVMTypeOf(ones));
        LLVMReplaceAllUsesWith(
            user,
            LLVMBuildBitCast(unit->builder, LLVMBuildAnd(unit->builder, ones, one, ""), type, ""));
    } else {
        return false;
    }
    return true;
}
