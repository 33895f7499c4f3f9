/* A memcpy or memset would run lane by lane, and would keep a local array from being interleaved.
 */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/target/target.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

enum { MOST_UNROLLED = 32 };

/* Members of mixed sizes rule interleaving out, and the widest makes the fewest gathers. */
static unsigned widest_member(const struct unit *unit, LLVMTypeRef type)
{
    if (!is_composite(type)) {
        uint64_t size = LLVMABISizeOfType(unit->layout, type);
        return size > 8 ? 8 : (unsigned)size;
    }
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return widest_member(unit, LLVMGetElementType(type));
    unsigned widest = 1;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        unsigned size = widest_member(unit, LLVMStructGetTypeAtIndex(type, i));
        widest = size > widest ? size : widest;
    }
    return widest;
}

static unsigned element_size(const struct unit *unit, LLVMValueRef pointer)
{
    LLVMValueRef object = base_object(pointer);
    return LLVMIsAAllocaInst(object) ? widest_member(unit, LLVMGetAllocatedType(object)) : 0;
}

/* A memset, memcpy or memmove as `count` elements. */
struct transfer {
    LLVMValueRef to, from; /* `from` is a byte in a memset */
    LLVMTypeRef element;
    unsigned size, align;
    bool is_volatile;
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
    LLVMSetAlignment(load, transfer->align);
    LLVMSetVolatile(load, transfer->is_volatile);
    return load;
}

static void write_element(struct unit *unit, const struct transfer *transfer, LLVMValueRef index,
                          LLVMValueRef value)
{
    LLVMValueRef address = element_address(unit, transfer, transfer->to, index);
    LLVMValueRef store = LLVMBuildStore(unit->builder, value, address);
    LLVMSetAlignment(store, transfer->align);
    LLVMSetVolatile(store, transfer->is_volatile);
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

/* The chip moves an aligned int4 at once, and a volatile one may hold a flag beside its data. */
static bool moves_whole(LLVMValueRef call, int64_t bytes)
{
    return bytes == WIDEST_ACCESS && is_volatile_transfer(call) && !LLVMIsAMemSetInst(call) &&
           operand_alignment(call, 0) >= bytes && operand_alignment(call, 1) >= bytes;
}

static bool expand(struct unit *unit, LLVMValueRef call)
{
    bool moves = calls(call, "llvm.memmove"), copies = moves || calls(call, "llvm.memcpy");
    int64_t bytes;
    if ((!copies && !calls(call, "llvm.memset")) ||
        !integer_constant(LLVMGetOperand(call, 2), &bytes))
        return false;
    struct transfer transfer = {.to = LLVMGetOperand(call, 0),
                                .from = LLVMGetOperand(call, 1),
                                .align = 1,
                                .is_volatile = is_volatile_transfer(call)};
    transfer.size = element_size(unit, transfer.to);
    if (!transfer.size && copies)
        transfer.size = element_size(unit, transfer.from);
    bool local = transfer.size != 0;
    transfer.size = local ? transfer.size : 4;
    while (bytes % transfer.size)
        transfer.size /= 2;
    if (moves_whole(call, bytes))
        transfer.size = transfer.align = WIDEST_ACCESS;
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

bool expand_memory_calls(struct unit *unit)
{
    bool any = false;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            any |= expand(unit, instruction);
    return any;
}
