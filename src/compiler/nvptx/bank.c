/* Reads banked variables from NVIDIA's constant bank. Until LLVM has optimised the code, all
 * accesses start from the variables' global address, which passes through a marker. Then each load
 * that bank_choice.c picks gets a twin of its address in the constant space. */
#include "compiler/nvptx/bank.h"

#include "abi/nvidia_kernel.h"
#include "base/invariant.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/nvptx/low_bits.h"

#include <stddef.h>

/* Of BANK_MARKER. */
enum { OPERAND_IS_SMALL = 1, SMALL_VARIABLE = 256 };

struct bank {
    uint64_t start, size; /* in the data segment */
};

/* Bitcode that was packed twice describes two, and gets none. */
static struct bank find_bank(const struct unit *unit)
{
    LLVMValueRef node, numbers[2];
    if (LLVMGetNamedMetadataNumOperands(unit->module, METADATA_BANK) != 1)
        return (struct bank){0};
    LLVMGetNamedMetadataOperands(unit->module, METADATA_BANK, &node);
    REQUIRE(LLVMGetMDNodeNumOperands(node) == COUNT_OF(numbers));
    LLVMGetMDNodeOperands(node, numbers);
    return (struct bank){LLVMConstIntGetZExtValue(numbers[0]),
                         LLVMConstIntGetZExtValue(numbers[1])};
}

LLVMValueRef build_banked_address(struct unit *unit, uint64_t offset, uint64_t size)
{
    struct bank bank = find_bank(unit);
    if (offset - bank.start >= bank.size)
        return NULL;
    LLVMTypeRef type = LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL);
    LLVMValueRef start = build_launch_field(unit, offsetof(struct nvidia_launch, bank), type);
    set_metadata(unit, start, "align", VALUES(const_int(unit, 64, NVIDIA_BANK_STEP)));
    LLVMValueRef is_small = const_int(unit, 1, size <= SMALL_VARIABLE);
    start = build_const_call(unit, BANK_MARKER, type, VALUES(start, is_small));
    add_attribute(callee_of(start), LLVMAttributeFunctionIndex, "speculatable", 0);
    add_attribute(callee_of(start), LLVMAttributeReturnIndex, "align", NVIDIA_BANK_STEP);
    return build_byte_offset(unit, start, const_int(unit, 64, (int64_t)(offset - bank.start)));
}

static bool passes_pointer_on(LLVMValueRef user)
{
    LLVMOpcode opcode = opcode_of(user);
    return is_pointer(LLVMTypeOf(user)) &&
           (opcode == LLVMGetElementPtr || opcode == LLVMAddrSpaceCast || opcode == LLVMPHI ||
            opcode == LLVMSelect || opcode == LLVMFreeze);
}

static void add_derived(struct map *pointers, LLVMValueRef pointer)
{
    MAP_PUT(pointers, pointer, pointer);
    FOR_USERS (user, pointer)
        if (passes_pointer_on(user) && !map_get(pointers, user))
            add_derived(pointers, user);
}

static void remove_derived(struct reader *reader, LLVMValueRef pointer)
{
    if (map_remove(&reader->pointers, pointer))
        FOR_USERS (user, pointer)
            remove_derived(reader, user);
}

static bool has_foreign_source(const struct reader *reader, LLVMValueRef pointer)
{
    for (unsigned i = 0; !LLVMIsACallInst(pointer) && i < operand_count(pointer); i++) {
        LLVMValueRef operand = LLVMGetOperand(pointer, i);
        if (is_pointer(LLVMTypeOf(operand)) && !LLVMIsUndef(operand) &&
            !map_get(&reader->pointers, operand))
            return true;
    }
    return false;
}

static void find_pointers(struct reader *reader)
{
    FOR_USERS (call, reader->marker) {
        add_derived(&reader->pointers, call);
        if (LLVMIsNull(LLVMGetOperand(call, OPERAND_IS_SMALL)))
            add_derived(&reader->in_large, call);
    }
    FOR_FUNCTIONS (function, reader->unit->module)
        FOR_INSTRUCTIONS (pointer, function)
            if (map_get(&reader->pointers, pointer) && has_foreign_source(reader, pointer))
                remove_derived(reader, pointer);
}

bool is_candidate(const struct reader *reader, LLVMValueRef instruction)
{
    return LLVMIsALoadInst(instruction) && is_ordinary_access(instruction) &&
           map_get(&reader->pointers, address_of(instruction));
}

/* What is only trusted of another pointer's low bits proves nothing. */
static bool rests_on_other_pointer(const struct low_bits *bits)
{
    for (const struct map_entry *fact = NULL; (fact = map_next(&bits->facts, fact));)
        if (opcode_of((LLVMValueRef)fact->key) == LLVMPtrToInt)
            return true;
    return false;
}

/* Lets the code generator merge the loads of an unrolled loop. */
static void raise_alignments(const struct reader *reader, LLVMValueRef function)
{
    unsigned most = zeros_of_number(NVIDIA_BANK_STEP);
    struct low_bits bits = {.layout = LLVMGetModuleDataLayout(reader->unit->module)};
    FOR_INSTRUCTIONS (instruction, function)
        if (callee_of(instruction) == reader->marker)
            low_bits_assume(&bits, instruction, most);
    while (low_bits_next_round(&bits))
        FOR_INSTRUCTIONS (load, function)
            if (is_candidate(reader, load))
                zeros_of(&bits, address_of(load));
    bool is_proven = !rests_on_other_pointer(&bits);
    FOR_INSTRUCTIONS (load, function) {
        if (!is_proven || !is_candidate(reader, load))
            continue;
        unsigned zeros = zeros_of(&bits, address_of(load));
        unsigned alignment = 1U << (zeros < most ? zeros : most);
        if (LLVMGetAlignment(load) < alignment)
            LLVMSetAlignment(load, alignment);
    }
    low_bits_restart(&bits);
}

static LLVMValueRef twin_in_bank(void *context, LLVMValueRef pointer)
{
    struct reader *reader = context;
    struct unit *unit = reader->unit;
    LLVMValueRef twin = map_get(&reader->twins, pointer);
    if (twin)
        return twin;
    if (LLVMIsUndef(pointer) || LLVMIsACallInst(pointer))
        return reader->array;
    if (LLVMIsAPHINode(pointer))
        return build_twin_phi(unit, pointer, LLVMTypeOf(reader->array), &reader->twins,
                              twin_in_bank, reader);
    if (LLVMIsASelectInst(pointer)) {
        LLVMValueRef first = twin_in_bank(reader, LLVMGetOperand(pointer, 1));
        LLVMValueRef second = twin_in_bank(reader, LLVMGetOperand(pointer, 2));
        build_before(unit, pointer);
        twin = LLVMBuildSelect(unit->builder, LLVMGetOperand(pointer, 0), first, second, "");
    } else {
        twin = twin_in_bank(reader, LLVMGetOperand(pointer, 0));
        build_before(unit, pointer);
        if (LLVMIsAGetElementPtrInst(pointer))
            twin = rebuild_gep(unit, pointer, twin);
        else if (LLVMIsAFreezeInst(pointer))
            twin = LLVMBuildFreeze(unit->builder, twin, "");
    }
    MAP_PUT(&reader->twins, pointer, twin);
    return twin;
}

static LLVMValueRef declare_array(const struct unit *unit)
{
    uint64_t size = find_bank(unit).size;
    LLVMTypeRef type = LLVMArrayType2(int_type(unit, 8), size + -size % NVIDIA_BANK_STEP);
    LLVMValueRef array =
        LLVMAddGlobalInAddressSpace(unit->module, type, NVIDIA_BANK_NAME, SPACE_CONSTANT);
    LLVMSetInitializer(array, LLVMConstNull(type));
    LLVMSetExternallyInitialized(array, true);
    LLVMSetAlignment(array, NVIDIA_BANK_ALIGN);
    return array;
}

/* The runtime loads the whole module's usual code first, and no other can have the variables. */
static bool may_have_bank(const struct unit *unit)
{
    FOR_GLOBALS (global, unit->module)
        if (space_of(global) == SPACE_CONSTANT && LLVMGetFirstUse(global))
            return false; /* a library's, which would break the promise about ld.const */
    return !unit->kernel_name && !nvptx_plan(unit)->arguments_overlap;
}

static void forget_pointers(struct reader *reader)
{
    map_free(&reader->pointers);
    map_free(&reader->in_large);
}

bool nvptx_read_bank(struct unit *unit)
{
    struct reader reader = {unit, .marker = LLVMGetNamedFunction(unit->module, BANK_MARKER)};
    if (!reader.marker)
        return false;
    find_pointers(&reader);
    if (may_have_bank(unit) && unroll_dense_loops(&reader)) {
        forget_pointers(&reader);
        find_pointers(&reader);
    }
    FOR_FUNCTIONS (function, unit->module)
        raise_alignments(&reader, function);
    value_list loads = may_have_bank(unit) ? choose_bank_loads(&reader) : (value_list){0};
    if (loads.count)
        reader.array = declare_array(unit);
    for (size_t i = 0; i < loads.count; i++)
        LLVMSetOperand(loads.items[i], 0, twin_in_bank(&reader, address_of(loads.items[i])));
    for (LLVMUseRef use; (use = LLVMGetFirstUse(reader.marker));)
        replace_instruction(LLVMGetUser(use), LLVMGetOperand(LLVMGetUser(use), 0));
    LLVMDeleteFunction(reader.marker);
    array_free(&loads);
    forget_pointers(&reader);
    map_free(&reader.twins);
    return true;
}
