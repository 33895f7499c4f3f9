/* Loads, stores, atomics and fences. What only advises the caches is dropped. */
#include "compiler/ptx/instruction.h"

#include <string.h>

#define MOVED "b8 u8 s8 b128 " PTX_SCALARS
#define PRIORITIES                                                                                 \
    "L1::evict_normal L1::evict_unchanged L1::evict_first L1::evict_last L1::no_allocate "         \
    "L2::evict_normal L2::evict_unchanged L2::evict_first L2::evict_last"

enum { MOST_ELEMENTS = 8, LONG_BITS = 64, WIDEST_BITS = 128 };

static unsigned take_scope(struct ptx_instruction *in)
{
    static const char *const names[] = {"workgroup", "agent", "agent", ""};
    int choice = ptx_take_choice(in, "cta gpu gl sys");
    const char *name = choice == PTX_ABSENT ? "agent" : names[choice];
    return LLVMGetSyncScopeID(in->unit->context, name, strlen(name));
}

/* Returns the number of operands that they add. */
static unsigned take_hints(struct ptx_instruction *in)
{
    while (ptx_take(in, PRIORITIES " L2::64B L2::128B L2::256B"))
        continue;
    return ptx_take(in, "L2::cache_hint");
}

/* ---- Loads and stores ---- */

struct access {
    struct ptx_type type;
    unsigned count;
    enum address_space space;
    bool is_volatile;
    LLVMAtomicOrdering order;
    unsigned scope;
    LLVMTypeRef moved;
};

/* Programs pass the first cache in order to see what other blocks write, which here means volatile.
 * They also count on a flag and its value, in one access, staying together. */
static struct access take_access(struct ptx_instruction *in, bool loads)
{
    struct unit *unit = in->unit;
    struct access access = {ptx_take_type(in, MOVED), ptx_take_vector(in),
                            .space = ptx_take_space(in)};
    unsigned bits = access.type.bits * access.count, operands = 2 + take_hints(in);
    if (bits > WIDEST_BITS)
        ptx_refuse(in, "it moves more than %d bits", WIDEST_BITS);
    ptx_expect_operands(in, operands, operands);

    bool is_strong = ptx_take(in, "volatile");
    access.is_volatile = ptx_take(in, loads ? "cg cv mmio" : "cg wt mmio") || is_strong;
    ptx_take(in, "weak");
    ptx_take(in, loads ? "ca cs lu" : "wb cs");
    if (loads && ptx_take(in, "nc"))
        access.is_volatile = false;
    int order = ptx_take_choice(in, loads ? "relaxed acquire" : "relaxed release");
    if (order != PTX_ABSENT) {
        access.order = !order  ? LLVMAtomicOrderingMonotonic
                       : loads ? LLVMAtomicOrderingAcquire
                               : LLVMAtomicOrderingRelease;
        access.scope = take_scope(in);
    } else if (access.is_volatile && bits == WIDEST_BITS && access.space <= SPACE_GLOBAL &&
               (is_strong || access.type.bits >= LONG_BITS)) {
        access.order = LLVMAtomicOrderingMonotonic;
        access.scope = LLVMGetSyncScopeID(unit->context, "", 0);
    }

    if (access.count == 1)
        access.moved = access.type.llvm;
    else if (access.order || (access.is_volatile && bits <= LONG_BITS))
        access.moved = int_type(unit, bits);
    else
        access.moved = LLVMVectorType(access.type.llvm, access.count);
    return access;
}

static void finish_access(const struct access *access, LLVMValueRef instruction)
{
    LLVMSetAlignment(instruction, access->type.bits * access->count / 8);
    LLVMSetVolatile(instruction, access->is_volatile);
    if (access->order) {
        LLVMSetOrdering(instruction, access->order);
        LLVMSetAtomicSyncScopeID(instruction, access->scope);
    }
}

static void lower_load(struct ptx_instruction *in)
{
    struct access access = take_access(in, true);
    const struct ptx_operand *targets = ptx_list(in, 0, access.count);
    LLVMValueRef loaded =
        LLVMBuildLoad2(in->builder, access.moved, ptx_read_address(in, 1, access.space), "");
    finish_access(&access, loaded);
    if (access.count > 1)
        loaded = as_vector_of(in->unit, loaded, access.type.llvm);
    for (unsigned i = 0; i < access.count; i++) {
        LLVMValueRef element =
            access.count > 1
                ? LLVMBuildExtractElement(in->builder, loaded, const_int(in->unit, 32, i), "")
                : loaded;
        ptx_write_operand(in, &targets[i], element,
                          access.type.class == PTX_SIGNED ? PTX_WIDER_SIGNED : PTX_WIDER);
    }
}

static void lower_store(struct ptx_instruction *in)
{
    struct access access = take_access(in, false);
    if (access.space == SPACE_CONSTANT)
        ptx_refuse(in, "constant memory cannot be written");
    const struct ptx_operand *sources = ptx_list(in, 1, access.count);
    LLVMValueRef stored = LLVMGetPoison(LLVMVectorType(access.type.llvm, access.count));
    for (unsigned i = 0; i < access.count; i++) {
        LLVMValueRef element = ptx_read_operand(in, &sources[i], access.type.llvm, PTX_WIDER);
        stored = access.count > 1 ? LLVMBuildInsertElement(in->builder, stored, element,
                                                           const_int(in->unit, 32, i), "")
                                  : element;
    }
    stored = reinterpret(in->unit, stored, access.moved);
    finish_access(&access,
                  LLVMBuildStore(in->builder, stored, ptx_read_address(in, 0, access.space)));
}

/* ---- Atomics ---- */

enum update { ADD, MIN, MAX, INCREMENT, DECREMENT, AND, OR, XOR, EXCHANGE, COMPARE_AND_SWAP };

static LLVMAtomicRMWBinOp update_operation(enum update update, struct ptx_type type)
{
    bool is_real = type.class == PTX_REAL, is_signed = type.class == PTX_SIGNED;
    switch (update) {
    case ADD: return is_real ? LLVMAtomicRMWBinOpFAdd : LLVMAtomicRMWBinOpAdd;
    case MIN:
        return is_real     ? LLVMAtomicRMWBinOpFMin
               : is_signed ? LLVMAtomicRMWBinOpMin
                           : LLVMAtomicRMWBinOpUMin;
    case MAX:
        return is_real     ? LLVMAtomicRMWBinOpFMax
               : is_signed ? LLVMAtomicRMWBinOpMax
                           : LLVMAtomicRMWBinOpUMax;
    case INCREMENT: return LLVMAtomicRMWBinOpUIncWrap;
    case DECREMENT: return LLVMAtomicRMWBinOpUDecWrap;
    case AND: return LLVMAtomicRMWBinOpAnd;
    case OR: return LLVMAtomicRMWBinOpOr;
    case XOR: return LLVMAtomicRMWBinOpXor;
    default: return LLVMAtomicRMWBinOpXchg;
    }
}

static LLVMAtomicOrdering take_update_order(struct ptx_instruction *in)
{
    static const LLVMAtomicOrdering orders[] = {
        LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingAcquire, LLVMAtomicOrderingRelease,
        LLVMAtomicOrderingAcquireRelease};
    int choice = ptx_take_choice(in, "relaxed acquire release acq_rel");
    return orders[choice == PTX_ABSENT ? 0 : choice];
}

static LLVMValueRef build_swap(struct ptx_instruction *in, LLVMValueRef address,
                               LLVMValueRef expected, LLVMAtomicOrdering order, unsigned scope)
{
    bool acquires = order == LLVMAtomicOrderingAcquire || order == LLVMAtomicOrderingAcquireRelease;
    LLVMValueRef swap = LLVMBuildAtomicCmpXchgSyncScope(
        in->builder, address, expected, ptx_read(in, 3, LLVMTypeOf(expected)), order,
        acquires ? LLVMAtomicOrderingAcquire : LLVMAtomicOrderingMonotonic, scope);
    return LLVMBuildExtractValue(in->builder, swap, 0, "");
}

/* The variant is 1 if the first operand takes the old value. Each element of a vector is atomic by
 * itself. */
static void lower_atomic(struct ptx_instruction *in)
{
    static const char *const types[] = {[ADD] = "s32 u32 s64 u64 " PTX_REALS,
                                        [MIN] = "s32 u32 s64 u64 " PTX_HALVES,
                                        [MAX] = "s32 u32 s64 u64 " PTX_HALVES,
                                        [INCREMENT] = "u32",
                                        [DECREMENT] = "u32",
                                        [AND] = "b32 b64",
                                        [OR] = "b32 b64",
                                        [XOR] = "b32 b64",
                                        [EXCHANGE] = "b32 b64",
                                        [COMPARE_AND_SWAP] = PTX_WORDS};
    unsigned results = (unsigned)in->variant, count = ptx_take_vector(in), scope = take_scope(in);
    enum update update = ptx_need_choice(in, results ? "add min max inc dec and or xor exch cas"
                                                     : "add min max inc dec and or xor");
    struct ptx_type type = ptx_take_type(in, types[update]);
    LLVMAtomicOrdering order = take_update_order(in);
    enum address_space space = ptx_has(in->line, "const local") ? SPACE_FLAT : ptx_take_space(in);
    ptx_take(in, "noftz");
    unsigned operands = results + 2 + (update == COMPARE_AND_SWAP) + take_hints(in);
    ptx_expect_operands(in, operands, operands);

    LLVMValueRef values[MOST_ELEMENTS], address = ptx_read_address(in, results, space);
    ptx_read_list(in, results + 1, type.llvm, values, count);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef element =
            i ? build_element(in->unit, address, type.bits / 8, const_int(in->unit, 32, i))
              : address;
        values[i] = update == COMPARE_AND_SWAP
                        ? build_swap(in, element, values[i], order, scope)
                        : LLVMBuildAtomicRMWSyncScope(in->builder, update_operation(update, type),
                                                      element, values[i], order, scope);
    }
    if (results)
        ptx_write_list(in, 0, values, count);
}

/* The variant is whether it is sequentially consistent without saying so. Only Hopper has proxies
 * that see memory otherwise, and the fence between aliases is as any other. */
static void lower_fence(struct ptx_instruction *in)
{
    bool is_consistent = in->variant || ptx_take(in, "sc");
    ptx_take(in, "acq_rel acquire release");
    if (ptx_take(in, "proxy"))
        ptx_need_choice(in, "alias");
    ptx_expect_operands(in, 0, 0);
    LLVMBuildFenceSyncScope(in->builder,
                            is_consistent ? LLVMAtomicOrderingSequentiallyConsistent
                                          : LLVMAtomicOrderingAcquireRelease,
                            take_scope(in), "");
}

/* ---- Advice ---- */

static void lower_advice(struct ptx_instruction *in)
{
    enum address_space space = ptx_take_space(in);
    ptx_need_choice(in, "L1 L2 " PRIORITIES);
    ptx_expect_operands(in, 1, 2);
    ptx_read_address(in, 0, space);
}

static void lower_policy(struct ptx_instruction *in)
{
    ptx_need_choice(in, "fractional range cvt");
    while (ptx_take(in, "global L2 " PRIORITIES))
        continue;
    ptx_write(in, 0, LLVMConstNull(ptx_take_type(in, "b64").llvm));
}

const struct ptx_opcode ptx_accesses[] = {
    {"ld", lower_load, .effect = PTX_ACTS},
    {"ldu", lower_load, .effect = PTX_ACTS},
    {"st", lower_store, .effect = PTX_ACTS},
    {"atom", lower_atomic, PTX_ACTS, .variant = 1},
    {"red", lower_atomic, PTX_ACTS, .variant = 0},
    {"membar", lower_fence, PTX_ACTS, .variant = true},
    {"fence", lower_fence, PTX_ACTS, .variant = false},
    {"prefetch", .lower = lower_advice},
    {"prefetchu", .lower = lower_advice},
    {"applypriority", .lower = lower_advice},
    {"discard", .lower = lower_advice},
    {"createpolicy", .lower = lower_policy},
    {0},
};
