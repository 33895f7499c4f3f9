/* LLVM takes a kernel for the code of one thread. That is safe for convergent calls, which it
 * neither copies nor moves, but not for lockstep code: threading a jump through a join makes the
 * lanes that met there run apart. So the list below has no jump threading or unswitching, and in a
 * function where lanes can tell, every join holds a convergent marker while the list runs. In
 * any other, those do whose accesses to memory would be copied to each side of the next branch. */
#include "compiler/front/front.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/inspect.h"

#define JOIN_MARKER "rosehip.join"

static LLVMValueRef declare_marker(struct unit *unit)
{
    LLVMValueRef marker =
        LLVMAddFunction(unit->module, JOIN_MARKER, LLVMFunctionType(void_type(unit), NONE, 0));
    add_attribute(marker, LLVMAttributeFunctionIndex, "convergent", 0);
    add_attribute(marker, LLVMAttributeFunctionIndex, "nounwind", 0);
    add_attribute(marker, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(marker, LLVMAttributeFunctionIndex, "memory", INACCESSIBLE_MEMORY_ONLY);
    return marker;
}

static bool accesses_before_branching(const struct node *join)
{
    bool accesses = false;
    for (const struct node *node = join;; node = node->successors.items[0]) {
        FOR_BLOCK (instruction, node->block) {
            LLVMValueRef address = address_of(instruction);
            accesses |= address && !LLVMIsAAllocaInst(base_object(address));
        }
        if (node->successors.count != 1 || node->successors.items[0]->predecessors.count != 1)
            return accesses && node->successors.count > 1;
    }
}

static void mark_joins_of(struct unit *unit, LLVMValueRef function, LLVMValueRef marker, bool all)
{
    struct flow flow;
    flow_build(&flow, function);
    for (unsigned i = 0; i < flow.count; i++) {
        const struct node *node = flow.nodes[i];
        if (node->predecessors.count < 2 ||
            (!all && (node_is_header(node) || !accesses_before_branching(node))))
            continue;
        LLVMValueRef first = LLVMGetFirstInstruction(node->block);
        while (LLVMIsAPHINode(first))
            first = LLVMGetNextInstruction(first);
        build_before(unit, first);
        build_call_to(unit, marker, NONE);
    }
}

static void mark_joins(struct unit *unit)
{
    bool all = any_observes_wave(unit);
    LLVMValueRef marker = declare_marker(unit);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            mark_joins_of(unit, function, marker, all);
}

static void unmark_joins(struct unit *unit)
{
    LLVMValueRef marker = LLVMGetNamedFunction(unit->module, JOIN_MARKER);
    if (!marker)
        return;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(marker));)
        LLVMInstructionEraseFromParent(LLVMGetUser(use));
    LLVMDeleteFunction(marker);
}

/* Clang passes pointers that it knows to be global through integers, which blinds alias analysis.
 */
static void undo_integer_round_trip(struct unit *unit, LLVMValueRef instruction)
{
    if (opcode_of(instruction) != LLVMIntToPtr)
        return;
    LLVMValueRef number = LLVMGetOperand(instruction, 0);
    if (opcode_of(number) != LLVMPtrToInt || LLVMTypeOf(number) != int_type(unit, 64) ||
        !LLVMIsAArgument(LLVMGetOperand(number, 0)) ||
        space_of(LLVMGetOperand(number, 0)) != SPACE_GLOBAL || space_of(instruction) != SPACE_FLAT)
        return;
    build_before(unit, instruction);
    replace_instruction(instruction,
                        LLVMBuildAddrSpaceCast(unit->builder, LLVMGetOperand(number, 0),
                                               LLVMTypeOf(instruction), ""));
}

static void undo_integer_round_trips(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            undo_integer_round_trip(unit, instruction);
}

/* Code that has waited on a clock expects to see what others stored meanwhile. */
static void fence_clocks(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (!reads_clock(instruction))
                continue;
            build_before(unit, LLVMGetNextInstruction(instruction));
            build_compiler_fence(unit);
        }
    }
}

static void fix_wave_size(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (calls_primitive(instruction, PRIMITIVE_WAVE_SIZE))
                replace_instruction(instruction, const_int(unit, 32, unit->wave_size));
}

static bool calls_itself(LLVMValueRef function)
{
    FOR_USERS (user, function)
        if (callee_of(user) == function && function_of(user) == function)
            return true;
    return false;
}

void front_loop_tail_calls(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (calls_itself(function))
            unit_run_llvm_on(unit, function, "simplifycfg,tailcallelim");
}

const struct pass front_simplifying[] = {
    {"fence-clocks", .change = fence_clocks},
    {"fix-wave-size", .change = fix_wave_size},
    {"undo-round-trips", .change = undo_integer_round_trips},
    {"fold-constants", .llvm = "function(sccp,instsimplify,adce)"},
    {"loop-tail-calls", .change = front_loop_tail_calls},
    {"mark-joins", .change = mark_joins},
    {"simplify", .llvm = "function(infer-address-spaces,simplifycfg," COMBINE ",sroa,"
                         "early-cse<memssa>,simplifycfg,loop-mssa(loop-rotate,licm),"
                         "loop(loop-unroll-full),sroa,infer-address-spaces,gvn<no-pre>,sccp,"
                         "correlated-propagation," COMBINE ",dse,loop-mssa(licm),adce,"
                         "simplifycfg," COMBINE "),globaldce"},
    {"unmark-joins", .change = unmark_joins},
    END_OF_PASSES,
};
