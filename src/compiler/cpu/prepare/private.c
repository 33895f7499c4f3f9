/* Local arrays. By default each lane's copy lies whole, after the previous lane's, which suits any
 * use of its address but makes every access a gather. An array that is only indexed, in elements
 * of one size, is interleaved instead: element i of all lanes of a part is one vector. */
#include "compiler/cpu/analysis/plan.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

enum { MOST_UNROLLED = 32 };

/* Members of mixed sizes rule interleaving out, and the widest makes the fewest gathers. */
static unsigned widest_member(const struct plan *plan, LLVMTypeRef type)
{
    if (!is_composite(type)) {
        uint64_t size = LLVMABISizeOfType(plan->layout, type);
        return size > 8 ? 8 : (unsigned)size;
    }
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return widest_member(plan, LLVMGetElementType(type));
    unsigned widest = 1;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        unsigned size = widest_member(plan, LLVMStructGetTypeAtIndex(type, i));
        widest = size > widest ? size : widest;
    }
    return widest;
}

static unsigned element_size(const struct plan *plan, LLVMValueRef pointer)
{
    LLVMValueRef object = base_object(pointer);
    return LLVMIsAAllocaInst(object) ? widest_member(plan, LLVMGetAllocatedType(object)) : 0;
}

/* A memset, memcpy or memmove as `count` elements. */
struct transfer {
    LLVMValueRef to, from; /* `from` is a byte in a memset */
    LLVMTypeRef element;
    unsigned size;
};

static LLVMValueRef element_address(struct unit *unit, const struct transfer *transfer,
                                    LLVMValueRef pointer, LLVMValueRef index)
{
    return LLVMBuildGEP2(unit->builder, transfer->element, pointer, &index, 1, "");
}

static LLVMValueRef read_element(struct unit *unit, const struct transfer *transfer,
                                 LLVMValueRef index)
{
    LLVMBuilderRef builder = unit->builder;
    if (!is_pointer(LLVMTypeOf(transfer->from)))
        return LLVMBuildMul(builder, LLVMBuildZExt(builder, transfer->from, transfer->element, ""),
                            int_like(transfer->element, 0x0101010101010101), "");
    LLVMValueRef load = LLVMBuildLoad2(builder, transfer->element,
                                       element_address(unit, transfer, transfer->from, index), "");
    LLVMSetAlignment(load, 1);
    return load;
}

static void write_element(struct unit *unit, const struct transfer *transfer, LLVMValueRef index,
                          LLVMValueRef value)
{
    LLVMValueRef address = element_address(unit, transfer, transfer->to, index);
    LLVMSetAlignment(LLVMBuildStore(unit->builder, value, address), 1);
}

/* The C API cannot split a block, so the loop is made in a function and inlined. */
static LLVMValueRef build_transfer_loop(struct unit *unit, struct transfer transfer, int64_t count)
{
    LLVMValueRef function =
        build_function(unit, "transfer", void_type(unit),
                       TYPES(LLVMTypeOf(transfer.to), LLVMTypeOf(transfer.from)));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    transfer.to = LLVMGetParam(function, 0);
    transfer.from = LLVMGetParam(function, 1);
    struct counted_loop loop = build_loop(unit, const_int(unit, 32, 0));
    write_element(unit, &transfer, loop.index, read_element(unit, &transfer, loop.index));
    build_loop_end(unit, loop, const_int(unit, 32, count));
    LLVMBuildRetVoid(unit->builder);
    return function;
}

static bool expand(struct plan *plan, LLVMValueRef call)
{
    struct unit *unit = plan->unit;
    bool moves = calls(call, "llvm.memmove"), copies = moves || calls(call, "llvm.memcpy");
    int64_t bytes;
    if ((!copies && !calls(call, "llvm.memset")) ||
        !integer_constant(LLVMGetOperand(call, 2), &bytes))
        return false;
    struct transfer transfer = {.to = LLVMGetOperand(call, 0), .from = LLVMGetOperand(call, 1)};
    transfer.size = element_size(plan, transfer.to);
    if (!transfer.size && copies)
        transfer.size = element_size(plan, transfer.from);
    bool local = transfer.size != 0;
    transfer.size = local ? transfer.size : 4;
    while (bytes % transfer.size)
        transfer.size /= 2;
    transfer.element = int_type(unit, 8 * transfer.size);
    int64_t count = bytes / transfer.size;
    if (count > MOST_UNROLLED) {
        if (!local || moves)
            return false;
        LLVMValueRef loop = build_transfer_loop(unit, transfer, count);
        build_before(unit, call);
        build_call_to(unit, loop, VALUES(transfer.to, transfer.from));
    } else {
        LLVMValueRef values[MOST_UNROLLED];
        build_before(unit, call);
        for (int64_t i = 0; i < count; i++)
            values[i] = read_element(unit, &transfer, const_int(unit, 32, i));
        for (int64_t i = 0; i < count; i++)
            write_element(unit, &transfer, const_int(unit, 32, i), values[i]);
    }
    LLVMInstructionEraseFromParent(call);
    return true;
}

void expand_memory_calls(struct plan *plan)
{
    bool any = false;
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            any |= expand(plan, instruction);
    if (any)
        unit_run_llvm(plan->unit, "always-inline,function(sroa<preserve-cfg>)");
}

struct uses {
    uint64_t size;    /* of every access */
    uint64_t offsets; /* all constants and scales, or-ed together */
    value_list geps;
};

/* A byte offset may have been scaled before it reaches the getelementptr. */
static uint64_t known_factor(LLVMValueRef index)
{
    int64_t number;
    LLVMOpcode opcode = opcode_of(index);
    if ((opcode != LLVMShl && opcode != LLVMMul && opcode != LLVMAnd) ||
        !integer_constant(LLVMGetOperand(index, 1), &number))
        return 1;
    return opcode == LLVMShl ? 1ULL << (number & 31) : (uint64_t)number;
}

static bool only_indexed(const struct plan *plan, LLVMValueRef pointer, struct uses *uses)
{
    FOR_USERS (user, pointer) {
        if (LLVMIsAGetElementPtrInst(user)) {
            struct gep gep = gep_terms(plan->layout, user);
            uses->offsets |= (uint64_t)gep.constant;
            for (unsigned i = 0; i < gep.count; i++)
                uses->offsets |= (uint64_t)gep.terms[i].scale * known_factor(gep.terms[i].index);
            PUSH(&uses->geps, user);
            if (!only_indexed(plan, user, uses))
                return false;
            continue;
        }
        bool stored_to = LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer;
        if (!stored_to && !LLVMIsALoadInst(user))
            return false;
        uint64_t size = LLVMStoreSizeOfType(plan->layout, accessed_type(user));
        if ((size & (size - 1)) || (uses->size && uses->size != size))
            return false;
        uses->size = size;
    }
    return true;
}

static void scale_gep(struct plan *plan, LLVMValueRef gep)
{
    struct unit *unit = plan->unit;
    struct gep terms = gep_terms(plan->layout, gep);
    build_before(unit, gep);
    LLVMValueRef pointer = LLVMGetOperand(gep, 0);
    for (unsigned i = 0; i < terms.count; i++) {
        LLVMTypeRef step =
            LLVMArrayType2(int_type(unit, 8), (uint64_t)terms.terms[i].scale * plan->lanes);
        pointer = LLVMBuildGEP2(unit->builder, step, pointer, &terms.terms[i].index, 1, "");
    }
    replace_instruction(
        gep, build_byte_offset(unit, pointer, const_int(unit, 32, terms.constant * plan->lanes)));
}

static void interleave(struct plan *plan, LLVMValueRef alloca)
{
    struct uses uses = {0};
    if (only_indexed(plan, alloca, &uses) && uses.size &&
        (uses.offsets | private_size(plan->layout, alloca)) % uses.size == 0) {
        for (size_t i = 0; i < uses.geps.count; i++)
            scale_gep(plan, uses.geps.items[i]);
        uint64_t *granule = ALLOCATE(uint64_t, 1);
        *granule = uses.size;
        MAP_PUT(&plan->granules, alloca, granule);
    }
    array_free(&uses.geps);
}

void interleave_private_arrays(struct plan *plan)
{
    value_list allocas = {0};
    FOR_FUNCTIONS (function, plan->unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (LLVMIsAAllocaInst(instruction))
                PUSH(&allocas, instruction);
    for (size_t i = 0; i < allocas.count; i++)
        interleave(plan, allocas.items[i]);
    array_free(&allocas);
}
