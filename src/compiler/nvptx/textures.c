/* Whether the texture units serve an object is known only at run time, from the tags in its address
 * (abi/nvidia_texture.h). Each read tests them, and calls the software sampler in the rare case.
 *
 * A branch at each read would keep a thread from having several in flight. So a kernel tests once
 * the objects that it can know at its start, and runs a copy of its body that trusts them. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "abi/nvidia_texture.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"

#include <stddef.h>

#define SAMPLE "__rosehip_texture_sample"
#define GATHER "__rosehip_texture_gather"
#define FETCH "__rosehip_texture_fetch"

/* Their operands. */
enum { OBJECT = 0, FETCH_CHANNELS = 1, GATHER_CHANNEL = 3 };
enum { SAMPLE_SHAPE = 1, SAMPLE_CHANNELS = 2, SAMPLE_LAYER = 6, SAMPLE_LEVEL = 7 };

enum { ALL_CHANNELS = 4 };

/* A read, the function of nvptx.bc that makes it in the units, and the tags that this needs. */
struct read {
    LLVMValueRef call;
    const char *function;
    uint32_t tags;
};
typedef ARRAY(struct read) read_list;

static bool is_read(LLVMValueRef value)
{
    return calls(value, SAMPLE) || calls(value, GATHER) || calls(value, FETCH);
}

static uint32_t tag_for_channels(LLVMValueRef count, int64_t fewer_than)
{
    int64_t known;
    bool few = integer_constant(count, &known) && known >= 0 && known < fewer_than;
    return few ? 0 : NVIDIA_TEXTURE_FOUR_CHANNELS;
}

static struct read plan_sample(LLVMValueRef call)
{
    int64_t shape;
    if (!integer_constant(LLVMGetOperand(call, SAMPLE_SHAPE), &shape))
        return (struct read){0};
    uint32_t tags = tag_for_channels(LLVMGetOperand(call, SAMPLE_CHANNELS), ALL_CHANNELS);
    if (shape > 2 || !LLVMIsNull(LLVMGetOperand(call, SAMPLE_LAYER)))
        return (struct read){call, "__nvptx_texture_stack", tags | NVIDIA_TEXTURE_STACK};
    tags |= NVIDIA_TEXTURE_PLANES | (shape == 1 ? NVIDIA_TEXTURE_ONE_ROW : 0);
    bool at_first = LLVMIsNull(LLVMGetOperand(call, SAMPLE_LEVEL));
    return (struct read){call, at_first ? "__nvptx_texture_plane" : "__nvptx_texture_levels", tags};
}

/* Gives no call if the read stays as it is. */
static struct read plan_read(LLVMValueRef call)
{
    if (calls(call, SAMPLE))
        return plan_sample(call);
    if (calls(call, GATHER)) {
        uint32_t tags = tag_for_channels(LLVMGetOperand(call, GATHER_CHANNEL), ALL_CHANNELS - 1);
        return (struct read){call, "__nvptx_texture_gather",
                             tags | NVIDIA_TEXTURE_PLANES | NVIDIA_TEXTURE_GATHER};
    }
    if (calls(call, FETCH)) {
        uint32_t tags = tag_for_channels(LLVMGetOperand(call, FETCH_CHANNELS), ALL_CHANNELS);
        return (struct read){call, "__nvptx_texture_fetch", tags | NVIDIA_TEXTURE_LINEAR};
    }
    return (struct read){0};
}

/* Only the host changes a texture reference. */
void nvptx_pin_texture_references(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (call, function) {
            LLVMValueRef load = is_read(call) ? base_object(LLVMGetOperand(call, OBJECT)) : NULL;
            if (!LLVMIsALoadInst(load) || !LLVMIsAGlobalVariable(base_object(address_of(load))))
                continue;
            LLVMTypeRef type = LLVMGlobalGetValueType(base_object(address_of(load)));
            const char *name =
                LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMGetStructName(type) : NULL;
            const char *rest = name ? string_after(name, "struct.texture") : NULL;
            if (rest && (!*rest || *rest == '.'))
                mark_invariant(unit, load);
        }
    }
}

/* Whether every thread can read there: in an argument, a variable, the bank or the data segment. */
static bool always_exists(LLVMValueRef kernel, LLVMValueRef address)
{
    LLVMValueRef base = base_object(address), launch = launch_parameter(kernel);
    if (LLVMIsAArgument(base))
        return base == launch || kernel_arg_byref_type(kernel, parameter_number(base));
    return LLVMIsAGlobalVariable(base) || calls(base, BANK_MARKER) ||
           (LLVMIsALoadInst(base) && base_object(address_of(base)) == launch);
}

/* Such a value is the same for all threads, and each instruction has one operand that can vary. */
static bool is_known_at_start(LLVMValueRef kernel, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value))
        return value != lanes_parameter(kernel);
    if (LLVMIsALoadInst(value)) {
        if (!LLVMGetMetadata(value, metadata_kind(value, "invariant.load")) ||
            !always_exists(kernel, address_of(value)))
            return false;
    } else if (!LLVMIsACastInst(value) && !LLVMIsAExtractValueInst(value) &&
               !LLVMIsAGetElementPtrInst(value) && !calls(value, BANK_MARKER)) {
        return false;
    }
    for (unsigned i = 1; i < operand_count(value); i++)
        if (!LLVMIsAConstant(LLVMGetOperand(value, i)))
            return false;
    return is_known_at_start(kernel, LLVMGetOperand(value, 0));
}

static LLVMValueRef build_is_served(struct unit *unit, LLVMValueRef object, uint32_t tags)
{
    LLVMTypeRef word = int_type(unit, 32);
    LLVMValueRef owner =
        build_launch_field(unit, offsetof(struct nvidia_launch, texture_owner), word);
    LLVMValueRef low = LLVMBuildPtrToInt(unit->builder, object, word, "");
    return LLVMBuildICmp(unit->builder, LLVMIntEQ,
                         build_by(unit, low, LLVMAnd, tags | NVIDIA_TEXTURE_OWNER),
                         build_by(unit, owner, LLVMOr, tags), "");
}

static void call_units(struct unit *unit, struct read read)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, read.function);
    if (!function)
        function =
            LLVMAddFunction(unit->module, read.function, LLVMGetCalledFunctionType(read.call));
    LLVMSetOperand(read.call, operand_count(read.call), function);
}

/* LLVM must take the comment to do something. */
static void put_obstacle(struct unit *unit, LLVMValueRef before)
{
    build_before(unit, before);
    build_mark(unit, CAREFUL_MARK, "");
}

/* LLVM would merge the starts and the ends of the two bodies. A value that they shared would be
 * live across calls of the sampler, and spilled in both. */
static void keep_apart(struct unit *unit, LLVMBasicBlockRef careful, LLVMBasicBlockRef trusting)
{
    put_obstacle(unit, LLVMGetFirstInstruction(careful));
    for (LLVMBasicBlockRef block = careful; block != trusting; block = LLVMGetNextBasicBlock(block))
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            put_obstacle(unit, LLVMGetBasicBlockTerminator(block));
}

static void add_trusting_body(struct unit *unit, LLVMValueRef kernel, const read_list *known)
{
    LLVMBasicBlockRef careful = open_entry(unit, kernel);
    LLVMValueRef served = const_int(unit, 1, 1);
    struct map copies = {0};
    for (size_t i = 0; i < known->count; i++) {
        LLVMValueRef object = build_chain_copy(unit, LLVMGetOperand(known->items[i].call, OBJECT));
        object = LLVMBuildFreeze(unit->builder, object, ""); /* one that is not read may be unset */
        served = LLVMBuildAnd(unit->builder, build_is_served(unit, object, known->items[i].tags),
                              served, "");
    }
    LLVMValueRef branch = LLVMBuildCondBr(unit->builder, served, careful, careful);
    LLVMSetSuccessor(branch, 0, copy_body(unit, kernel, &copies));
    keep_apart(unit, careful, LLVMGetSuccessor(branch, 0));
    for (size_t i = 0; i < known->count; i++) {
        struct read copy = known->items[i];
        copy.call = map_get(&copies, copy.call);
        call_units(unit, copy);
    }
    map_free(&copies);
}

static void test_tags(struct unit *unit, struct read read)
{
    build_before(unit, read.call);
    LLVMValueRef served = build_is_served(unit, LLVMGetOperand(read.call, OBJECT), read.tags);
    LLVMValueRef unserved = LLVMBuildNot(unit->builder, served, "");
    LLVMValueRef software = LLVMInstructionClone(read.call);
    LLVMInsertIntoBuilder(unit->builder, software);
    call_units(unit, read);
    add_rare_case(unit, read.call, unserved, software);
}

static read_list find_reads(LLVMValueRef function)
{
    read_list reads = {0};
    FOR_INSTRUCTIONS (instruction, function) {
        struct read read = plan_read(instruction);
        if (read.call)
            PUSH(&reads, read);
    }
    return reads;
}

static void test_at_start(struct unit *unit, LLVMValueRef kernel)
{
    read_list reads = find_reads(kernel);
    for (size_t i = reads.count; i-- > 0;)
        if (!is_known_at_start(kernel, LLVMGetOperand(reads.items[i].call, OBJECT)))
            array_swap_remove(&reads, i);
    if (reads.count && instruction_count(kernel) <= LARGEST_COPIED)
        add_trusting_body(unit, kernel, &reads);
    array_free(&reads);
}

void nvptx_use_texture_units(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (is_kernel(function))
            test_at_start(unit, function);
        read_list reads = find_reads(function);
        for (size_t i = 0; i < reads.count; i++)
            test_tags(unit, reads.items[i]);
        array_free(&reads);
    }
}
