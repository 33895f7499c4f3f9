/* Quick code, which a large kernel runs on until its good code is ready. It is the same vector code
 * with few of LLVM's passes and the code generator's lowest level. That takes from a third to a
 * thirtieth of the time to make, and up to about twice as long to run.
 *
 * Lean code is quick code for a program that has many kernels to compile. It follows the same plan,
 * but the widener leaves out all that only makes it faster. */
#include "compiler/cpu/late/late.h"

#include "base/invariant.h"
#include "compiler/cpu/target/options.h"
#include "compiler/cpu/target/output.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* Good code for this many instructions takes about two seconds to make. */
enum {
    LARGE_KERNEL = 22000,
    SPELLED_OUT_INSTRUCTIONS = 40,
    MOST_OPERANDS = 3,
    LEAST_GATHERED_BITS = 32
};

/* Scalar instructions. Good code for so few takes little longer than the compiler does to start. */
enum { SMALL_KERNEL = 100 };

/* The code generator makes a branch for each lane of these, which can be most of its work. */
static bool is_spelled_out(const struct unit *unit, LLVMValueRef call)
{
    const struct target *target = &options_of(unit)->target;
    if (calls(call, "llvm.masked.gather"))
        return !target->gathers ||
               type_bits(unit, scalar_type(LLVMTypeOf(call))) < LEAST_GATHERED_BITS;
    if (calls(call, "llvm.masked.scatter"))
        return !target->scatters;
    bool stores = calls(call, "llvm.masked.store");
    if (!stores && !calls(call, "llvm.masked.load"))
        return false;
    LLVMTypeRef element = scalar_type(LLVMTypeOf(stores ? LLVMGetOperand(call, 0) : call));
    return target->imitates_masks || !target->smallest_masked ||
           type_bits(unit, element) < 8 * target->smallest_masked;
}

static bool is_large(const struct unit *unit)
{
    uint64_t size = 0, each = options_of(unit)->target.splits_vectors ? 2 : 1;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            size += is_spelled_out(unit, instruction) ? SPELLED_OUT_INSTRUCTIONS : each;
    return size > LARGE_KERNEL || is_forced(options_of(unit), STRATEGY_TIERS);
}

/* `entered` has the functions that are being searched, and `left` those that have been. */
static bool leads_to_cycle(LLVMValueRef function, struct map *entered, struct map *left)
{
    if (map_get(entered, function))
        return !map_get(left, function);
    MAP_PUT(entered, function, function);
    FOR_INSTRUCTIONS (instruction, function)
        if (callee_of(instruction) && leads_to_cycle(callee_of(instruction), entered, left))
            return true;
    MAP_PUT(left, function, function);
    return false;
}

/* Quick code has far larger frames, so it could run out of stack where good code does not. */
static bool recurses(const struct unit *unit)
{
    struct map entered = {0}, left = {0};
    bool found = false;
    FOR_FUNCTIONS (function, unit->module)
        found = found || leads_to_cycle(function, &entered, &left);
    map_free(&entered);
    map_free(&left);
    return found;
}

static bool is_small(const struct unit *unit)
{
    unsigned size = 0;
    FOR_FUNCTIONS (function, unit->module)
        size += instruction_count(function);
    return size <= SMALL_KERNEL && !is_forced(options_of(unit), STRATEGY_TIERS);
}

void choose_lean(const struct unit *unit)
{
    struct cpu_options *options = unit->options;
    bool is_wanted = is_forced(options, STRATEGY_LEAN) || (options->may_be_lean && !is_small(unit));
    options->lean = is_wanted && !recurses(unit);
}

void print_lean(const struct unit *unit, FILE *out)
{
    fprintf(out, "lean: %s\n", options_of(unit)->lean ? "yes" : "no");
}

void choose_tier(const struct unit *unit)
{
    struct cpu_options *options = unit->options;
    bool is_wanted =
        options->lean || stays_quick(options) || (options->may_be_quick && is_large(unit));
    options->quick = is_wanted && !recurses(unit);
}

void print_tier(const struct unit *unit, FILE *out)
{
    fputs(options_of(unit)->quick ? "quick\n" : "good\n", out);
}

void explain_tier(const struct unit *unit)
{
    if (options_of(unit)->quick && stays_quick(options_of(unit)))
        puts("  quick code only: that is forced");
    else if (options_of(unit)->quick)
        puts("  starts on quick code, while better code is made: it is large");
    else if (is_large(unit))
        puts("  does not start on quick code, though it is large: it recurses");
}

static LLVMValueRef build_wrapper(struct unit *unit, LLVMValueRef intrinsic)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(intrinsic), result = LLVMGetReturnType(type);
    LLVMTypeRef types[MOST_OPERANDS];
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count = LLVMCountParamTypes(type);
    REQUIRE(count <= MOST_OPERANDS);
    LLVMGetParamTypes(type, types);
    LLVMValueRef wrapper = build_function(unit, "masked_access", result, types, count);
    LLVMGetParams(wrapper, operands);
    LLVMValueRef access = build_call_to(unit, intrinsic, operands, count);
    LLVMBuildRet(unit->builder, is_void(result) ? NULL : access);
    return wrapper;
}

void share_masked_accesses(struct unit *unit)
{
    value_list accesses = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (is_spelled_out(unit, instruction))
                PUSH(&accesses, instruction);
    struct map wrappers = {0};
    for (size_t i = 0; i < accesses.count; i++) {
        LLVMValueRef call = accesses.items[i], intrinsic = callee_of(call);
        if (!map_get(&wrappers, intrinsic))
            MAP_PUT(&wrappers, intrinsic, build_wrapper(unit, intrinsic));
        LLVMSetOperand(call, operand_count(call), map_get(&wrappers, intrinsic));
    }
    target_tune_functions(unit);
    map_free(&wrappers);
    array_free(&accesses);
}

/* A variable outside the first block would be allocated at run time. */
static LLVMValueRef past_variables(LLVMValueRef function)
{
    LLVMValueRef past = first_instruction(function);
    if (past)
        FOR_BLOCK (instruction, LLVMGetEntryBasicBlock(function))
            if (LLVMIsAAllocaInst(instruction))
                past = LLVMGetNextInstruction(instruction);
    return past;
}

void cut_long_blocks(struct unit *unit)
{
    unsigned longest = options_of(unit)->target.longest_quick_block;
    FOR_FUNCTIONS (function, unit->module) {
        unsigned length = 0;
        for (LLVMValueRef instruction = past_variables(function); instruction;
             instruction = next_instruction(instruction)) {
            if (LLVMIsATerminatorInst(instruction)) {
                length = 0;
            } else if (!LLVMIsAPHINode(instruction) && ++length > longest) {
                split_block_before(unit, instruction);
                LLVMBuildBr(unit->builder, LLVMGetInstructionParent(instruction));
                length = 1;
            }
        }
    }
}
