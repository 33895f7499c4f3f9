/* Fences and atomic instructions. LLVM's NVPTX back end honours the scope and order of all but
 * atomicrmw, which it always makes relaxed and device-wide. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <string.h>

bool orders_lanes(LLVMValueRef instruction)
{
    LLVMValueRef address = address_of(instruction);
    if (address)
        return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
               observes_wave(instruction) && !LLVMIsAAllocaInst(base_object(address));
    if (is_volatile_transfer(instruction))
        return true;
    return LLVMIsAFenceInst(instruction) && observes_wave(instruction);
}

void nvptx_drop_barrier_fences(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsAFenceInst(instruction) && !observes_wave(instruction))
                LLVMInstructionEraseFromParent(instruction);
}

static unsigned scope_id(const struct unit *unit, const char *name)
{
    return LLVMGetSyncScopeID(unit->context, name, strlen(name));
}

static void lower_scope(struct unit *unit, LLVMValueRef instruction)
{
    /* The warp syncs around a fence do all that one of a wave's scope asks. */
    static const struct {
        const char *amd, *access, *fence;
    } scopes[] = {
        {"singlethread", "block", "singlethread"},
        {"wavefront", "block", "singlethread"},
        {"workgroup", "block", "block"},
        {"cluster", "device", "device"},
        {"agent", "device", "device"},
    };
    unsigned was = LLVMGetAtomicSyncScopeID(instruction);
    const char *scope = "";
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        char *one_space = string_format("%s-one-as", scopes[i].amd);
        require_memory(one_space != NULL);
        if (was == scope_id(unit, scopes[i].amd) || was == scope_id(unit, one_space))
            scope = LLVMIsAFenceInst(instruction) ? scopes[i].fence : scopes[i].access;
        free(one_space);
    }
    LLVMSetAtomicSyncScopeID(instruction, scope_id(unit, scope));
}

void nvptx_lower_scopes(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsAtomic(instruction))
                lower_scope(unit, instruction);
}

static bool stores(const struct flow *flow, const struct node *loop)
{
    for (unsigned i = loop->index; i < loop->end; i++)
        FOR_BLOCK (instruction, flow->nodes[i]->block)
            if (address_of(instruction) && !LLVMIsALoadInst(instruction))
                return true;
    return false;
}

/* Code that has waited on a clock expects to see what other kernels stored meanwhile, and the L1
 * cache would hide that. A loop that stores is taken to be timing something, and is left alone. */
static void refresh_after_waits(struct unit *unit, LLVMValueRef function)
{
    struct flow flow = {0};
    FOR_INSTRUCTIONS (instruction, function) {
        if (!reads_clock(instruction))
            continue;
        if (!flow.count)
            flow_build(&flow, function);
        const struct node *node = flow_node(&flow, LLVMGetInstructionParent(instruction));
        if (node && node->loop && !stores(&flow, node->loop)) {
            build_before(unit, LLVMGetNextInstruction(instruction));
            LLVMBuildFenceSyncScope(unit->builder, LLVMAtomicOrderingAcquireRelease,
                                    scope_id(unit, "agent"), "");
        }
    }
}

void nvptx_refresh_after_waits(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        refresh_after_waits(unit, function);
}

/* PTX's name for the operation and its type, or NULL where LLVM makes a loop around cmpxchg. */
static const char *operation_name(const struct unit *unit, LLVMValueRef atomic)
{
    static const struct {
        LLVMAtomicRMWBinOp operation;
        const char *narrow, *wide;
    } operations[] = {
        {LLVMAtomicRMWBinOpXchg, "exch.b32", "exch.b64"},
        {LLVMAtomicRMWBinOpAdd, "add.u32", "add.u64"},
        {LLVMAtomicRMWBinOpSub, "add.u32", "add.u64"},
        {LLVMAtomicRMWBinOpAnd, "and.b32", "and.b64"},
        {LLVMAtomicRMWBinOpOr, "or.b32", "or.b64"},
        {LLVMAtomicRMWBinOpXor, "xor.b32", "xor.b64"},
        {LLVMAtomicRMWBinOpMax, "max.s32", "max.s64"},
        {LLVMAtomicRMWBinOpMin, "min.s32", "min.s64"},
        {LLVMAtomicRMWBinOpUMax, "max.u32", "max.u64"},
        {LLVMAtomicRMWBinOpUMin, "min.u32", "min.u64"},
        {LLVMAtomicRMWBinOpFAdd, "add.f32", "add.f64"},
        {LLVMAtomicRMWBinOpUIncWrap, "inc.u32", NULL},
        {LLVMAtomicRMWBinOpUDecWrap, "dec.u32", NULL},
    };
    unsigned bits = type_bits(unit, LLVMTypeOf(atomic));
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(atomic));
    if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpFAdd && bits == 16)
        return kind == LLVMHalfTypeKind ? "add.noftz.f16" : "add.noftz.bf16";
    if (is_composite(LLVMTypeOf(atomic)) || (bits != 32 && bits != 64))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (operations[i].operation == LLVMGetAtomicRMWBinOp(atomic))
            return bits == 32 ? operations[i].narrow : operations[i].wide;
    return NULL;
}

static const char *constraints_for(unsigned bits)
{
    switch (bits) {
    case 16: return "=h,l,h,~{memory}";
    case 32: return "=r,l,r,~{memory}";
    default: return "=l,l,l,~{memory}";
    }
}

static void widen_to_system(struct unit *unit, LLVMValueRef atomic)
{
    const char *operation = operation_name(unit, atomic);
    LLVMValueRef address = LLVMGetOperand(atomic, 0), value = LLVMGetOperand(atomic, 1);
    if (!operation || space_of(address) > SPACE_GLOBAL)
        return;
    build_before(unit, atomic);
    if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
        value = LLVMBuildNeg(unit->builder, value, "");
    LLVMTypeRef word = int_type(unit, type_bits(unit, LLVMTypeOf(value)));
    LLVMTypeRef type = LLVMFunctionType(word, TYPES(LLVMTypeOf(address), word), false);
    const char *constraints = constraints_for(LLVMGetIntTypeWidth(word));
    char *text = string_format("atom.relaxed.sys%s.%s $0, [$1], $2;",
                               space_of(address) == SPACE_GLOBAL ? ".global" : "", operation);
    require_memory(text != NULL);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text, strlen(text), constraints,
                                             strlen(constraints), true, false, 0, false);
    free(text);
    LLVMValueRef result = LLVMBuildCall2(unit->builder, type, assembly,
                                         VALUES(address, reinterpret(unit, value, word)), "");
    replace_instruction(atomic, reinterpret(unit, result, LLVMTypeOf(atomic)));
}

void order_by_fences(struct unit *unit, LLVMValueRef atomic)
{
    LLVMAtomicOrdering order = LLVMGetOrdering(atomic);
    unsigned scope = LLVMGetAtomicSyncScopeID(atomic);
    if (order <= LLVMAtomicOrderingMonotonic)
        return;
    if (order != LLVMAtomicOrderingAcquire) {
        build_before(unit, atomic);
        LLVMBuildFenceSyncScope(unit->builder, order, scope, "");
    }
    if (order != LLVMAtomicOrderingRelease && !LLVMIsAStoreInst(atomic)) {
        build_before(unit, LLVMGetNextInstruction(atomic));
        LLVMBuildFenceSyncScope(unit->builder, LLVMAtomicOrderingAcquire, scope, "");
    }
    LLVMSetOrdering(atomic, LLVMAtomicOrderingMonotonic);
}

static bool is_whole_wide_access(const struct unit *unit, LLVMValueRef access)
{
    enum { WIDE_BYTES = 16 };
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        return false;
    return observes_wave(access) && accessed_type(access) == int_type(unit, 8 * WIDE_BYTES) &&
           LLVMGetAlignment(access) >= WIDE_BYTES;
}

/* LLVM would split or refuse it. The chips move an aligned vector in one step, and PTX's volatile
 * is as strong as its relaxed for the whole system. */
static void keep_whole(struct unit *unit, LLVMValueRef access)
{
    LLVMTypeRef pair = LLVMVectorType(int_type(unit, 64), 2);
    order_by_fences(unit, access);
    build_before(unit, access);
    LLVMValueRef whole, loaded = NULL;
    if (LLVMIsALoadInst(access)) {
        whole = LLVMBuildLoad2(unit->builder, pair, address_of(access), "");
        loaded = reinterpret(unit, whole, LLVMTypeOf(access));
    } else {
        whole = LLVMBuildStore(unit->builder, reinterpret(unit, LLVMGetOperand(access, 0), pair),
                               address_of(access));
    }
    LLVMSetVolatile(whole, true);
    replace_instruction(access, loaded);
}

/* LLVM turns an update that PTX lacks into others, which must get their scope too. */
void nvptx_expand_atomics(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        bool updates_system = false;
        FOR_INSTRUCTIONS (instruction, function) {
            if (is_whole_wide_access(unit, instruction)) {
                keep_whole(unit, instruction);
            } else if (LLVMIsAAtomicRMWInst(instruction)) {
                order_by_fences(unit, instruction);
                updates_system |= LLVMGetAtomicSyncScopeID(instruction) == scope_id(unit, "");
            }
        }
        if (updates_system)
            unit_run_llvm_on(unit, function, "atomic-expand");
    }
}

void nvptx_finish_ordering(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (LLVMIsAFenceInst(instruction) && LLVMIsAtomicSingleThread(instruction)) {
                LLVMInstructionEraseFromParent(instruction);
            } else if (LLVMIsAAtomicRMWInst(instruction)) {
                order_by_fences(unit, instruction);
                if (LLVMGetAtomicSyncScopeID(instruction) == scope_id(unit, ""))
                    widen_to_system(unit, instruction);
            }
        }
    }
}
