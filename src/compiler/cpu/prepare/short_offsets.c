/* Shared and private pointers have 32 bits, and LLVM counts on their arithmetic wrapping: it turns
 * tile[a + b] into (tile + a) + b, however large a and b are. The CPU's pointers do not wrap there.
 * So the terms that may be large are added up as 32-bit integers again. Their sum is small, since
 * the address is good and the other terms are small. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/primitive.h"

/* In bytes. A chain would need a hundred such terms to wrap. */
enum { LARGEST_SMALL_TERM = 1 << 24, DEEPEST = 6 };

#define UNBOUNDED 0x1p32

static double magnitude(LLVMValueRef value, int depth);

static double magnitude_of_operation(LLVMValueRef value, int depth)
{
    int64_t number = 0;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    bool by_natural = integer_constant(right, &number) && number >= 0;
    bool by_count = by_natural && number < SHORT_POINTER_BITS;
    switch (opcode_of(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMOr:
    case LLVMXor: return magnitude(left, depth) + magnitude(right, depth);
    case LLVMMul: return magnitude(left, depth) * magnitude(right, depth);
    case LLVMShl: return by_count ? magnitude(left, depth) * (double)(1U << number) : UNBOUNDED;
    case LLVMLShr:
        if (axis_of(left, PRIMITIVE_THREAD_INDEX) != NO_AXIS)
            return magnitude(left, depth);
        return by_count ? UNBOUNDED / (double)(1U << number) : UNBOUNDED;
    case LLVMAnd:
    case LLVMURem:
    case LLVMSRem: return by_natural ? (double)number : UNBOUNDED;
    default: return UNBOUNDED;
    }
}

/* About how far from 0 a signed integer can be. */
static double magnitude(LLVMValueRef value, int depth)
{
    enum { NARROW_BITS = 16 };
    int64_t number;
    if (integer_constant(value, &number))
        return __builtin_fabs((double)number);
    if (axis_of(value, PRIMITIVE_THREAD_INDEX) != NO_AXIS)
        return DEFAULT_MAX_THREADS;
    if ((LLVMIsAZExtInst(value) || LLVMIsASExtInst(value)) &&
        LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) <= NARROW_BITS)
        return 1 << NARROW_BITS;
    if (LLVMIsABinaryOperator(value) && depth < DEEPEST)
        return magnitude_of_operation(value, depth + 1);
    return UNBOUNDED;
}

/* A root with offsets added. */
struct chain {
    LLVMValueRef root, end;
    ARRAY(struct gep_term) small, large;
    int32_t constant;
    bool wraps;      /* it has a large term or constant */
    bool root_wraps; /* so may the root, which is then far from its object */
};

static struct chain chain_of(const struct unit *unit, LLVMValueRef pointer)
{
    struct chain chain = {.end = pointer};
    for (; opcode_of(pointer) == LLVMGetElementPtr; pointer = LLVMGetOperand(pointer, 0)) {
        struct gep gep = gep_terms(unit->layout, pointer);
        bool stays_inside = LLVMIsInBounds(pointer);
        for (unsigned i = 0; i < gep.count; i++) {
            struct gep_term term = gep.terms[i];
            if (stays_inside || magnitude(term.index, 0) * (double)term.scale <= LARGEST_SMALL_TERM)
                PUSH(&chain.small, term);
            else
                PUSH(&chain.large, term);
        }
        chain.constant = (int32_t)((uint32_t)chain.constant + (uint32_t)gep.constant);
        chain.wraps |= llabs(gep.constant) > LARGEST_SMALL_TERM;
    }
    chain.root = pointer;
    chain.wraps |= chain.large.count > 0;
    return chain;
}

static void chain_free(struct chain *chain)
{
    array_free(&chain->small);
    array_free(&chain->large);
}

/* LLVM can move the last offset of two chains past the phi or select that merges them. */
static bool merges_wrapping_chain(const struct unit *unit, LLVMValueRef root, struct map *seen)
{
    if ((!LLVMIsAPHINode(root) && !LLVMIsASelectInst(root)) || map_get(seen, root))
        return false;
    MAP_PUT(seen, root, root);
    bool found = false;
    for (unsigned i = 0; !found && i < operand_count(root); i++) {
        struct chain chain = chain_of(unit, LLVMGetOperand(root, i));
        found = chain.wraps || merges_wrapping_chain(unit, chain.root, seen);
        chain_free(&chain);
    }
    return found;
}

/* The last step shows the factor that all terms share, which later passes look for. */
static LLVMValueRef build_wrapped_sum(struct unit *unit, const struct chain *chain,
                                      int32_t constant)
{
    LLVMTypeRef type = int_type(unit, SHORT_POINTER_BITS);
    uint32_t bits = (uint32_t)constant | 1U << (SHORT_POINTER_BITS - 1);
    for (size_t i = 0; i < chain->large.count; i++)
        bits |= (uint32_t)chain->large.items[i].scale;
    int64_t factor = bits & -bits;
    LLVMValueRef sum = int_like(type, constant / factor);
    for (size_t i = 0; i < chain->large.count; i++) {
        struct gep_term term = chain->large.items[i];
        LLVMValueRef index = LLVMBuildIntCast2(unit->builder, term.index, type, true, "");
        if (term.scale != factor)
            index = LLVMBuildMul(unit->builder, index, int_like(type, term.scale / factor), "");
        sum = LLVMIsNull(sum) ? index : LLVMBuildAdd(unit->builder, sum, index, "");
    }
    return LLVMBuildMul(unit->builder, sum, int_like(type, factor), "");
}

static LLVMValueRef rebuild(struct unit *unit, const struct chain *chain)
{
    LLVMBuilderRef builder = unit->builder;
    int32_t wrapped = llabs(chain->constant) > LARGEST_SMALL_TERM ? chain->constant : 0;
    LLVMValueRef sum = build_wrapped_sum(unit, chain, wrapped), pointer;
    if (chain->root_wraps) {
        LLVMValueRef root = LLVMBuildPtrToInt(builder, chain->root, LLVMTypeOf(sum), "");
        pointer = LLVMBuildIntToPtr(builder, LLVMBuildAdd(builder, root, sum, ""),
                                    LLVMTypeOf(chain->root), "");
    } else {
        pointer = build_byte_offset(unit, chain->root, sum);
    }
    for (size_t i = chain->small.count; i-- > 0;) {
        struct gep_term term = chain->small.items[i];
        pointer = build_element(unit, pointer, (uint64_t)term.scale, term.index);
    }
    return build_byte_offset(unit, pointer, int_like(LLVMTypeOf(sum), chain->constant - wrapped));
}

static bool ends_chain(LLVMValueRef instruction)
{
    if (!LLVMIsAGetElementPtrInst(instruction) || !is_short_pointer(LLVMTypeOf(instruction)))
        return false;
    FOR_USERS (user, instruction)
        if (!LLVMIsAGetElementPtrInst(user))
            return true;
    return false;
}

bool wrap_short_offsets(struct unit *unit)
{
    ARRAY(struct chain) chains = {0};
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (!ends_chain(instruction))
                continue;
            struct chain chain = chain_of(unit, instruction);
            struct map seen = {0};
            chain.root_wraps = chain.wraps && merges_wrapping_chain(unit, chain.root, &seen);
            map_free(&seen);
            PUSH(&chains, chain);
        }
    }
    bool any = false;
    for (size_t i = 0; i < chains.count; i++) {
        struct chain *chain = &chains.items[i];
        if (chain->wraps) {
            build_before(unit, chain->end);
            replace_instruction(chain->end, rebuild(unit, chain));
            any = true;
        }
        chain_free(chain);
    }
    array_free(&chains);
    return any;
}
