/* Masks, shifts and their like keep an integer's bits apart, so taints are followed through them by
 * the bit, with MemorySanitizer's rules. Every result also gets the usual taint by the byte, which
 * is dead code until something else needs it. The bits of what comes of arithmetic are known while
 * compiling, and then constant masks and shifts add no code at all. */
#include "compiler/cpu/check/taint.h"

#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

enum { WORD_BITS = 32, WORD_BYTES = 4 };

struct bits {
    LLVMValueRef source; /* a taint that says where they came from */
    LLVMValueRef mask;   /* a constant one counts only if `source` is not 0 */
    LLVMValueRef used;   /* see taint_when_used() */
};

static bool has_bits(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_integer(type) && LLVMGetIntTypeWidth(type) % 8 == 0 &&
           LLVMGetIntTypeWidth(type) <= 8 * TAINT_MOST_BYTES;
}

static LLVMValueRef resize(struct checker *c, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(c->builder, value, type, false, "");
}

/* Each bit of `bytes` fills a byte. One product moves four of them apart. */
static LLVMValueRef expand(struct checker *c, LLVMValueRef bytes, LLVMTypeRef type)
{
    struct unit *unit = c->unit;
    LLVMValueRef mask = LLVMConstNull(type);
    for (int64_t first = 0; 8 * first < LLVMGetIntTypeWidth(type); first += WORD_BYTES) {
        LLVMValueRef four = build_by(unit, build_by(unit, bytes, LLVMLShr, first), LLVMAnd, 0xf);
        four = build_by(unit, build_by(unit, four, LLVMMul, 0x00204081), LLVMAnd, 0x01010101);
        four = resize(c, build_by(unit, four, LLVMMul, 0xff), type);
        mask = LLVMBuildOr(c->builder, build_by(unit, four, LLVMShl, 8 * first), mask, "");
    }
    return mask;
}

/* A bit for each byte that is not 0. One product gathers four of them. */
static LLVMValueRef compress(struct checker *c, LLVMValueRef mask)
{
    struct unit *unit = c->unit;
    LLVMValueRef bytes = const_int(unit, WORD_BITS, 0);
    for (int64_t first = 0; 8 * first < LLVMGetIntTypeWidth(LLVMTypeOf(mask));
         first += WORD_BYTES) {
        LLVMValueRef word = resize(c, build_by(unit, mask, LLVMLShr, 8 * first), LLVMTypeOf(bytes));
        LLVMValueRef tops =
            build_by(unit, build_by(unit, word, LLVMAnd, 0x7f7f7f7f), LLVMAdd, 0x7f7f7f7f);
        tops = build_by(unit, LLVMBuildOr(c->builder, tops, word, ""), LLVMAnd, 0x80808080);
        tops = build_by(unit, build_by(unit, tops, LLVMMul, 0x00204081), LLVMLShr,
                        WORD_BITS - WORD_BYTES);
        bytes = LLVMBuildOr(c->builder, build_by(unit, tops, LLVMShl, first), bytes, "");
    }
    return bytes;
}

static struct bits bits_of(struct checker *c, LLVMValueRef value)
{
    const struct bits *known = map_get(&c->bit_taints, value);
    if (known)
        return *known;
    LLVMValueRef taint = taint_of(c, value);
    uint32_t bytes = taint_known_bytes(c, taint);
    LLVMValueRef mask =
        expand(c, bytes ? const_int(c->unit, WORD_BITS, bytes) : taint, LLVMTypeOf(value));
    return (struct bits){taint, mask, taint};
}

static bool is_clean(struct bits bits)
{
    return LLVMIsNull(bits.mask);
}

/* A mask that counts whatever the source is. */
static LLVMValueRef exact(struct checker *c, struct bits bits)
{
    if (!LLVMIsConstant(bits.mask) || is_clean(bits))
        return bits.mask;
    return LLVMBuildSelect(c->builder, LLVMBuildIsNull(c->builder, bits.source, ""),
                           LLVMConstNull(LLVMTypeOf(bits.mask)), bits.mask, "");
}

/* Gives both one source, and masks that can be combined. */
static void unite(struct checker *c, struct bits *a, struct bits *b)
{
    if (is_clean(*a) || is_clean(*b)) {
        a->source = b->source = is_clean(*a) ? b->source : a->source;
        return;
    }
    bool together =
        taint_implies(c, a->source, b->source) && taint_implies(c, b->source, a->source);
    if (!LLVMIsConstant(a->mask) || !LLVMIsConstant(b->mask) || (!together && a->mask != b->mask)) {
        a->mask = exact(c, *a);
        b->mask = exact(c, *b);
    }
    bool are_computed = taint_known_bytes(c, a->source) && taint_known_bytes(c, b->source);
    a->source = b->source =
        are_computed ? taint_mix(c, a->source, b->source) : taint_larger(c, a->source, b->source);
}

/* Before a value that is not constant has a say in the mask. */
static void prepare_for(struct checker *c, struct bits *bits, LLVMValueRef value)
{
    if (!LLVMIsConstant(value))
        bits->mask = exact(c, *bits);
}

static LLVMValueRef frozen_operand(struct checker *c, LLVMValueRef instruction, unsigned i)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, i);
    return LLVMIsAConstantInt(operand) ? operand : LLVMBuildFreeze(c->builder, operand, "");
}

static LLVMValueRef either(struct checker *c, LLVMValueRef a, LLVMValueRef b)
{
    return LLVMIsNull(a) ? b : LLVMIsNull(b) ? a : LLVMBuildOr(c->builder, a, b, "");
}

/* Records the result's bits, and returns its taint. */
static LLVMValueRef finish(struct checker *c, LLVMValueRef instruction, struct bits bits,
                           bool computes)
{
    struct bits *kept = ALLOCATE(struct bits, 1);
    if (computes)
        bits.source = taint_compute(c, bits.source);
    LLVMValueRef clean = LLVMBuildIsNull(c->builder, bits.mask, "");
    bits.used = taint_with_bytes(c, bits.source, compress(c, bits.mask), clean);
    *kept = bits;
    MAP_PUT(&c->bit_taints, instruction, kept);
    if (opcode_of(instruction) != LLVMOr)
        return bits.used;
    /* Setting a bit-field keeps the other bits of its byte, which then counts as written. */
    LLVMValueRef whole = compress(c, LLVMBuildNot(c->builder, bits.mask, ""));
    whole = build_by(c->unit, LLVMBuildNot(c->builder, whole, ""), LLVMAnd,
                     (1 << LLVMGetIntTypeWidth(LLVMTypeOf(bits.mask)) / 8) - 1);
    return taint_with_bytes(c, bits.source, whole, LLVMBuildIsNull(c->builder, whole, ""));
}

static bool has_user(LLVMValueRef value, LLVMOpcode opcode)
{
    FOR_USERS (user, value)
        if (opcode_of(user) == opcode)
            return true;
    return false;
}

/* The tainted bits of `bits` that the other operand does not decide. */
static LLVMValueRef undecided(struct checker *c, LLVMValueRef instruction, struct bits bits,
                              unsigned other)
{
    if (is_clean(bits))
        return bits.mask;
    LLVMValueRef open = frozen_operand(c, instruction, other);
    if (opcode_of(instruction) == LLVMOr)
        open = LLVMBuildNot(c->builder, open, "");
    return LLVMBuildAnd(c->builder, bits.mask, open, "");
}

/* As `flags |= x` does in a loop, with no field cleared first. */
static bool accumulates(LLVMValueRef instruction)
{
    LLVMValueRef earlier = LLVMGetOperand(instruction, 0);
    FOR_USERS (user, instruction)
        if (user == earlier)
            return true;
    return false;
}

static LLVMValueRef bitwise(struct checker *c, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    struct bits a = bits_of(c, LLVMGetOperand(instruction, 0));
    struct bits b = bits_of(c, LLVMGetOperand(instruction, 1));
    bool are_alike = a.mask == b.mask && taint_implies(c, a.source, b.source) &&
                     taint_implies(c, b.source, a.source);
    bool may_decide = opcode != LLVMXor && !are_alike;
    if (may_decide) {
        prepare_for(c, &a, LLVMGetOperand(instruction, 1));
        prepare_for(c, &b, LLVMGetOperand(instruction, 0));
    }
    unite(c, &a, &b);
    LLVMValueRef mask = either(c, a.mask, b.mask);
    if (may_decide)
        mask = either(c, undecided(c, instruction, a, 1), undecided(c, instruction, b, 0));
    if (may_decide && !is_clean(a) && !is_clean(b))
        mask = either(c, mask, LLVMBuildAnd(c->builder, a.mask, b.mask, ""));
    /* Clearing a field and setting it only moves the rest. */
    bool computes = opcode == LLVMAnd  ? !has_user(instruction, LLVMOr)
                    : opcode == LLVMOr ? accumulates(instruction)
                                       : true;
    return finish(c, instruction, (struct bits){a.source, mask, NULL}, computes);
}

/* All of it is tainted if `control`, the taint of a count or a selector, is not 0. */
static struct bits under_control(struct checker *c, struct bits bits, LLVMValueRef control)
{
    if (LLVMIsNull(control))
        return bits;
    struct bits all = {control, LLVMConstAllOnes(LLVMTypeOf(bits.mask)), NULL};
    all.source = taint_mix(c, control, const_int(c->unit, WORD_BITS, 0));
    unite(c, &bits, &all);
    bits.mask = either(c, bits.mask, all.mask);
    return bits;
}

static LLVMValueRef shifted(struct checker *c, LLVMValueRef shift)
{
    struct bits bits = bits_of(c, LLVMGetOperand(shift, 0));
    LLVMValueRef count = frozen_operand(c, shift, 1);
    int64_t number;
    bool is_known = integer_constant(count, &number);
    if (is_known && (uint64_t)number >= LLVMGetIntTypeWidth(LLVMTypeOf(shift)))
        return const_int(c->unit, WORD_BITS, 0);
    prepare_for(c, &bits, count);
    if (!is_clean(bits))
        bits.mask = LLVMBuildBinOp(c->builder, opcode_of(shift), bits.mask, count, "");
    bits = under_control(c, bits, taint_when_used(c, LLVMGetOperand(shift, 1)));
    return finish(c, shift, bits, !LLVMIsConstant(count) || (is_known && number % 8));
}

static LLVMValueRef cast(struct checker *c, LLVMValueRef instruction)
{
    LLVMValueRef operand = LLVMGetOperand(instruction, 0);
    bool extends_sign = opcode_of(instruction) == LLVMSExt;
    if (!extends_sign && !map_get(&c->bit_taints, operand))
        return NULL;
    struct bits bits = bits_of(c, operand);
    bits.mask = LLVMBuildIntCast2(c->builder, bits.mask, LLVMTypeOf(instruction), extends_sign, "");
    LLVMValueRef taint = finish(c, instruction, bits, extends_sign);
    /* A byte that has come to count as written stays so. */
    return taint_of(c, operand) == bits.used || extends_sign ? taint : NULL;
}

/* A carry only goes up. */
static LLVMValueRef summed(struct checker *c, LLVMValueRef sum)
{
    if (!has_user(sum, LLVMAnd) && !has_user(sum, LLVMTrunc))
        return NULL;
    struct bits a = bits_of(c, LLVMGetOperand(sum, 0)), b = bits_of(c, LLVMGetOperand(sum, 1));
    if (a.mask == LLVMConstAllOnes(LLVMTypeOf(sum)) || b.mask == LLVMConstAllOnes(LLVMTypeOf(sum)))
        return NULL;
    unite(c, &a, &b);
    a.mask = either(c, a.mask, b.mask);
    a.mask = either(c, a.mask, LLVMBuildNeg(c->builder, a.mask, ""));
    return finish(c, sum, a, true);
}

/* One sound bit that differs settles whether two values are equal. */
static LLVMValueRef compared(struct checker *c, LLVMValueRef comparison)
{
    LLVMValueRef left = LLVMGetOperand(comparison, 0), right = LLVMGetOperand(comparison, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(comparison);
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) ||
        (!map_get(&c->bit_taints, left) && !map_get(&c->bit_taints, right)))
        return NULL;
    struct bits a = bits_of(c, left), b = bits_of(c, right);
    LLVMValueRef sound = LLVMBuildNot(c->builder, either(c, a.mask, b.mask), "");
    LLVMValueRef differing = LLVMBuildXor(c->builder, frozen_operand(c, comparison, 0),
                                          frozen_operand(c, comparison, 1), "");
    LLVMValueRef settled =
        LLVMBuildIsNotNull(c->builder, LLVMBuildAnd(c->builder, differing, sound, ""), "");
    return taint_unless(c, settled, taint_mix(c, a.used, b.used));
}

/* Those that pick the result's bits from their first one or two operands. */
static unsigned picked_operands(LLVMValueRef call)
{
    static const struct {
        const char *name;
        unsigned count;
    } pickers[] = {{"llvm.bswap", 1},          {"llvm.bitreverse", 1},
                   {"llvm.amdgcn.ubfe", 1},    {"llvm.amdgcn.sbfe", 1},
                   {"llvm.fshl", 2},           {"llvm.fshr", 2},
                   {"llvm.amdgcn.perm", 2},    {"llvm.amdgcn.alignbyte", 2},
                   {"llvm.amdgcn.alignbit", 2}};
    for (size_t i = 0; i < COUNT_OF(pickers); i++)
        if (calls(call, pickers[i].name))
            return pickers[i].count;
    return 0;
}

/* Makes the same call with the masks. What it gives for zeros is no taint. */
static LLVMValueRef picked(struct checker *c, LLVMValueRef call)
{
    unsigned inputs = picked_operands(call), count = operand_count(call);
    if (!inputs)
        return NULL;
    struct bits a = bits_of(c, LLVMGetOperand(call, 0));
    struct bits b = inputs > 1 ? bits_of(c, LLVMGetOperand(call, 1)) : a;
    LLVMValueRef all_ones = LLVMConstAllOnes(LLVMTypeOf(call));
    bool rotates = LLVMGetOperand(call, 0) == LLVMGetOperand(call, inputs - 1) &&
                   (calls(call, "llvm.fshl") || calls(call, "llvm.fshr"));
    if (rotates && a.mask == all_ones)
        return NULL;
    LLVMValueRef masks[count], zeros[count], control = const_int(c->unit, WORD_BITS, 0);
    for (unsigned i = 0; i < count; i++) {
        masks[i] = i < inputs ? exact(c, i ? b : a) : frozen_operand(c, call, i);
        zeros[i] = i < inputs ? LLVMConstNull(LLVMTypeOf(call)) : masks[i];
        if (i >= inputs)
            control = taint_mix(c, control, taint_when_used(c, LLVMGetOperand(call, i)));
    }
    if (inputs > 1)
        unite(c, &a, &b);
    a.mask = build_call_to(c->unit, callee_of(call), masks, count);
    a.mask =
        LLVMBuildXor(c->builder, a.mask, build_call_to(c->unit, callee_of(call), zeros, count), "");
    return finish(c, call, under_control(c, a, control), true);
}

LLVMValueRef taint_by_bits(struct checker *c, LLVMValueRef instruction)
{
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMICmp)
        return compared(c, instruction);
    if (!has_bits(instruction))
        return NULL;
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return bitwise(c, instruction);
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr: return shifted(c, instruction);
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt: return has_bits(LLVMGetOperand(instruction, 0)) ? cast(c, instruction) : NULL;
    case LLVMAdd:
    case LLVMSub: return summed(c, instruction);
    case LLVMCall: return picked(c, instruction);
    default: return NULL;
    }
}

LLVMValueRef taint_of_vote(struct checker *c, LLVMValueRef ballot)
{
    struct unit *unit = c->unit;
    LLVMValueRef taint = taint_when_used(c, LLVMGetOperand(ballot, 0));
    if (LLVMIsNull(taint))
        return taint;
    LLVMValueRef lanes = build_ballot(unit, LLVMBuildIsNotNull(c->builder, taint, ""));
    if (mask_of(ballot))
        lanes = LLVMBuildAnd(c->builder, lanes, mask_of(ballot), "");
    LLVMValueRef first = build_intrinsic(unit, "llvm.cttz", TYPES(LLVMTypeOf(lanes)),
                                         VALUES(lanes, const_int(unit, 1, 0)));
    LLVMValueRef source = build_from_lane(unit, taint, resize(c, first, LLVMTypeOf(taint)));
    return finish(c, ballot, (struct bits){source, resize(c, lanes, LLVMTypeOf(ballot)), NULL},
                  true);
}

LLVMValueRef taint_when_used(const struct checker *c, LLVMValueRef value)
{
    const struct bits *bits = map_get(&c->bit_taints, value);
    return bits ? bits->used : taint_of(c, value);
}
