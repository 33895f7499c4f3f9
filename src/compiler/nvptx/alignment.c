/* AMD's chips load and store at any address, and NVIDIA's fault unless it is a multiple of the
 * size. A pointer that a kernel is given or has loaded is trusted. Where the offset from it may
 * spoil the alignment that an access claims, the address is tested, and a rare case makes the
 * access in smaller pieces. Indexing by the access's own type never needs that.
 *
 * Most such offsets are multiples of a pitch or a width among the kernel's arguments. The kernel
 * then tests those once, and runs a copy of its body in which they are known to be round. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/nvptx/low_bits.h"

enum { WIDEST = 16, WORD = 4, MOST_INPUTS = 16 };

static unsigned within_widest(unsigned alignment)
{
    return alignment < WIDEST ? alignment : WIDEST;
}

/* One address of an access: a copy has two. */
struct side {
    LLVMValueRef address;
    unsigned claimed; /* its alignment */
};
enum { MOST_SIDES = 2 };

static unsigned parameter_alignment(LLVMValueRef call, unsigned index)
{
    LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, index + 1, attribute_kind("align"));
    return align ? (unsigned)LLVMGetEnumAttributeValue(align) : 1;
}

/* An atomic access must be aligned on AMD too. */
static unsigned find_sides(LLVMValueRef access, struct side *sides)
{
    if (LLVMIsAMemIntrinsic(access)) {
        unsigned count = LLVMIsAMemSetInst(access) ? 1 : MOST_SIDES;
        for (unsigned i = 0; i < count; i++)
            sides[i] = (struct side){LLVMGetOperand(access, i),
                                     within_widest(parameter_alignment(access, i))};
        return count;
    }
    if (!address_of(access) || LLVMIsAtomic(access))
        return 0;
    sides[0] = (struct side){address_of(access), within_widest(LLVMGetAlignment(access))};
    return 1;
}

/* A variable that is accessed as a wider type than its own gets that type's alignment. */
static void align_variable(struct side side)
{
    LLVMValueRef object = base_object(side.address);
    if ((LLVMIsAAllocaInst(object) || LLVMIsAGlobalVariable(object)) && LLVMGetAlignment(object) &&
        LLVMGetAlignment(object) < side.claimed)
        LLVMSetAlignment(object, side.claimed);
}

static bool is_doubtful(struct low_bits *bits, struct side side)
{
    return side.claimed > 1 && zeros_of(bits, side.address) < zeros_of_number(side.claimed);
}

static value_list find_doubtful(struct low_bits *bits, LLVMValueRef function)
{
    value_list doubtful = {0};
    while (low_bits_next_round(bits)) {
        doubtful.count = 0;
        FOR_INSTRUCTIONS (access, function) {
            struct side sides[MOST_SIDES];
            bool any = false;
            for (unsigned i = find_sides(access, sides); i-- > 0;) {
                align_variable(sides[i]);
                any |= is_doubtful(bits, sides[i]);
            }
            if (any)
                PUSH(&doubtful, access);
        }
    }
    return doubtful;
}

/* Leaving out the offsets that keep the alignment lets neighbours and loops share one test. */
static LLVMValueRef build_test(struct unit *unit, struct low_bits *bits, struct side side)
{
    LLVMValueRef address = side.address;
    while (opcode_of(address) == LLVMGetElementPtr &&
           zeros_of_offset(bits, address) >= zeros_of_number(side.claimed))
        address = LLVMGetOperand(address, 0);
    LLVMValueRef low = LLVMBuildPtrToInt(unit->builder, address, int_type(unit, 32), "");
    low = LLVMBuildAnd(unit->builder, low, const_int(unit, 32, side.claimed - 1), "");
    return LLVMBuildIsNotNull(unit->builder, low, "");
}

static void claim(struct unit *unit, LLVMValueRef access, unsigned side, unsigned alignment)
{
    if (LLVMIsACallInst(access))
        LLVMAddCallSiteAttribute(
            access, side + 1,
            LLVMCreateEnumAttribute(unit->context, attribute_kind("align"), alignment));
    else
        LLVMSetAlignment(access, alignment);
}

/* Offsets in whole words show an array of words. Smaller ones may start from any byte. */
static void guard(struct unit *unit, struct low_bits *bits, LLVMValueRef access)
{
    struct side sides[MOST_SIDES];
    LLVMValueRef misaligned = NULL, pieces = LLVMInstructionClone(access);
    build_before(unit, access);
    for (unsigned i = find_sides(access, sides); i-- > 0;) {
        if (!is_doubtful(bits, sides[i]))
            continue;
        LLVMValueRef test = build_test(unit, bits, sides[i]);
        misaligned = misaligned ? LLVMBuildOr(unit->builder, misaligned, test, "") : test;
        bool in_words = zeros_of(bits, sides[i].address) >= zeros_of_number(WORD);
        claim(unit, pieces, i, in_words ? WORD : 1);
    }
    LLVMInsertIntoBuilder(unit->builder, pieces);
    add_rare_case(unit, access, misaligned, pieces);
}

/* A field that is accessed alone needs only its own alignment. */
static void claim_only_size(const struct low_bits *bits, LLVMValueRef access)
{
    while (address_of(access) && LLVMGetAlignment(access) > 1 &&
           LLVMGetAlignment(access) > LLVMStoreSizeOfType(bits->layout, accessed_type(access)))
        LLVMSetAlignment(access, LLVMGetAlignment(access) / 2);
}

/* An integer among a kernel's arguments, and the low zero bits to hope for in it. */
struct hope {
    LLVMValueRef input;
    unsigned zeros;
};
typedef ARRAY(struct hope) hope_list;

static size_t count_doubtful(struct low_bits *bits, LLVMValueRef function, const hope_list *hopes)
{
    low_bits_restart(bits);
    for (size_t i = 0; i < hopes->count; i++)
        low_bits_assume(bits, hopes->items[i].input, hopes->items[i].zeros);
    value_list doubtful = find_doubtful(bits, function);
    size_t count = doubtful.count;
    array_free(&doubtful);
    return count;
}

static bool loads_argument(LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load))
        return false;
    LLVMValueRef address = address_of(load);
    if (opcode_of(address) == LLVMGetElementPtr && LLVMGetNumOperands(address) == 2 &&
        LLVMIsAConstantInt(LLVMGetOperand(address, 1)))
        address = LLVMGetOperand(address, 0);
    return is_parameter_with(address, "byval");
}

static void add_hope(const struct low_bits *bits, LLVMValueRef input, hope_list *hopes)
{
    LLVMTypeRef type = LLVMTypeOf(input);
    if (is_integer(type) && LLVMGetIntTypeWidth(type) > 1 && map_get(&bits->facts, input) &&
        hopes->count < MOST_INPUTS)
        PUSH(hopes, (struct hope){input, zeros_of_number(WIDEST)});
}

/* The weakest hopes that settle as many accesses as any can. None if that is no access. */
static hope_list find_hopes(struct low_bits *bits, LLVMValueRef kernel)
{
    hope_list hopes = {0};
    size_t most = count_doubtful(bits, kernel, &hopes);
    for (LLVMValueRef p = LLVMGetFirstParam(kernel); p; p = LLVMGetNextParam(p))
        add_hope(bits, p, &hopes);
    FOR_INSTRUCTIONS (instruction, kernel)
        if (loads_argument(instruction))
            add_hope(bits, instruction, &hopes);
    size_t fewest = count_doubtful(bits, kernel, &hopes);
    if (fewest == most)
        hopes.count = 0;
    for (size_t i = hopes.count; i-- > 0;) {
        hopes.items[i].zeros = 0;
        while (count_doubtful(bits, kernel, &hopes) > fewest)
            hopes.items[i].zeros++;
        if (!hopes.items[i].zeros)
            array_swap_remove(&hopes, i);
    }
    return hopes;
}

static void add_hopeful_body(struct unit *unit, LLVMValueRef kernel, const hope_list *hopes)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef careful = open_entry(unit, kernel);
    LLVMValueRef holds = const_int(unit, 1, 1);
    struct map copies = {0};
    for (size_t i = 0; i < hopes->count; i++) {
        LLVMValueRef input = build_chain_copy(unit, hopes->items[i].input);
        LLVMValueRef high_bits = int_like(LLVMTypeOf(input), -(1L << hopes->items[i].zeros));
        LLVMValueRef round = LLVMBuildAnd(builder, input, high_bits, "");
        MAP_PUT(&copies, hopes->items[i].input, round);
        holds =
            LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntEQ, round, input, ""), holds, "");
    }
    LLVMValueRef branch = LLVMBuildCondBr(builder, holds, careful, careful);
    LLVMSetSuccessor(branch, 0, copy_body(unit, kernel, &copies));
    map_free(&copies);
}

static void guard_function(struct unit *unit, struct low_bits *bits, LLVMValueRef function)
{
    hope_list hopes = {0};
    if (!count_doubtful(bits, function, &hopes))
        return;
    /* A struct's fields are still apart, and could not be merged across the tests. */
    unit_run_llvm_on(unit, function, "load-store-vectorizer");
    FOR_INSTRUCTIONS (access, function)
        claim_only_size(bits, access);
    if (LLVMGetFunctionCallConv(function) == LLVMPTXKernelCallConv &&
        instruction_count(function) <= LARGEST_COPIED)
        hopes = find_hopes(bits, function);
    if (hopes.count)
        add_hopeful_body(unit, function, &hopes);
    low_bits_restart(bits);
    value_list doubtful = find_doubtful(bits, function);
    for (size_t i = 0; i < doubtful.count; i++)
        guard(unit, bits, doubtful.items[i]);
    unit_run_llvm_on(unit, function, "early-cse,loop-mssa(licm)");
    array_free(&doubtful);
    array_free(&hopes);
}

void nvptx_guard_alignment(struct unit *unit)
{
    struct low_bits bits = {.layout = LLVMGetModuleDataLayout(unit->module)};
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            guard_function(unit, &bits, function);
    low_bits_restart(&bits);
}
