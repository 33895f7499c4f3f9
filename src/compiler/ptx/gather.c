/* nvcc pastes each statement of assembly into the code that is left after inlining, and programs
 * count on that: add.cc and addc each have a small function, or one function declares the registers
 * of another. So a function that borrows from its callers is inlined into them, and so is one that
 * lends what its caller lacks. Each round looks only at the text of each function. */
#include "compiler/builtins/library.h"
#include "compiler/ptx/ptx.h"
#include "compiler/ptx/statement.h"

#include <string.h>

enum { MOST_ROUNDS = 64 };

enum loan { LENDS_CARRY, LENDS_NAMES, LOANS };

struct round {
    struct unit *unit;
    struct map lenders[LOANS]; /* functions, and those that call them */
    struct map setters;        /* the statements that are sure to set the carry */
    bool has_work;
};

/* What a function's own statements lack. */
struct needs {
    LLVMValueRef function;
    value_list carry_readers;
    bool lacks_names;
    bool lacks_caller; /* it exits, or its braces do not match */
};

static void add_lender(struct map *lenders, LLVMValueRef function)
{
    value_list pending = {0};
    PUSH(&pending, function);
    while (pending.count) {
        function = pending.items[--pending.count];
        if (map_get(lenders, function))
            continue;
        MAP_PUT(lenders, function, function);
        FOR_USERS (call, function)
            if (callee_of(call) == function)
                PUSH(&pending, function_of(call));
    }
    array_free(&pending);
}

/* ---- Reading the statements ---- */

static bool is_unknown(const struct round *round, const struct assembly *assembly,
                       const struct scopes *scopes, const struct ptx_operand *operand)
{
    for (unsigned i = 0; i < operand->count; i++)
        if (is_unknown(round, assembly, scopes, &operand->items[i]))
            return true;
    const char *name = operand->name;
    return name && assembly_operand_number(assembly, name) < 0 && !scopes_find(scopes, name) &&
           !is_special_register(name) && !LLVMGetNamedGlobal(round->unit->module, name);
}

static void follow_carry(struct round *round, struct needs *needs, LLVMValueRef call,
                         const struct ptx_line *line)
{
    if (ptx_word_number(PTX_CARRY_READERS, line->name) >= 0 && !map_get(&round->setters, call))
        PUSH(&needs->carry_readers, call);
    if (!ptx_has(line, "cc"))
        return;
    add_lender(&round->lenders[LENDS_CARRY], needs->function);
    if (!line->guard)
        MAP_PUT(&round->setters, call, call);
}

static void follow_statement(struct round *round, struct needs *needs, struct scopes *scopes,
                             LLVMValueRef call)
{
    struct assembly assembly = assembly_read(call, scopes->statement);
    scopes_begin_statement(scopes, &assembly.syntax);
    for (size_t i = 0; i < assembly.syntax.lines.count; i++) {
        const struct ptx_line *line = assembly.syntax.lines.items[i];
        needs->lacks_caller |= scopes_follow(scopes, line) != NULL;
        if (line->kind == PTX_DECLARATION && !scopes->depth)
            add_lender(&round->lenders[LENDS_NAMES], needs->function);
        if (line->kind != PTX_INSTRUCTION)
            continue;
        follow_carry(round, needs, call, line);
        needs->lacks_caller |= !strcmp(line->name, "exit");
        needs->lacks_names |= line->guard && is_unknown(round, &assembly, scopes, line->guard);
        for (unsigned k = 0; k < line->operand_count; k++)
            needs->lacks_names |= is_unknown(round, &assembly, scopes, &line->operands[k]);
    }
}

static struct needs find_needs(struct round *round, LLVMValueRef function)
{
    struct needs needs = {.function = function};
    struct scopes scopes = {0};
    FOR_INSTRUCTIONS (call, function)
        if (is_assembly(call))
            follow_statement(round, &needs, &scopes, call);
    needs.lacks_caller |= scopes.depth != 0;
    scopes_free(&scopes);
    return needs;
}

/* ---- Choosing the calls ---- */

/* Returns whether it will be inlined. One that is marked already was found to be recursive. Where
 * nothing is optimized, Clang says noinline of every function. */
static bool mark_call(struct round *round, LLVMValueRef call)
{
    static const char mark[] = "rosehip-gathered";
    LLVMValueRef callee = callee_of(call);
    if (is_kernel(callee) || callee == function_of(call) ||
        (has_attribute(callee, "noinline") && !has_attribute(callee, "optnone")) ||
        LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, mark, sizeof mark - 1))
        return false;
    LLVMAddCallSiteAttribute(
        call, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(round->unit->context, mark, sizeof mark - 1, "", 0));
    remove_attribute(call, "noinline");
    add_attribute(call, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    round->has_work = true;
    return true;
}

static bool lends(const struct round *round, enum loan loan, LLVMValueRef instruction)
{
    return map_get(&round->lenders[loan], callee_of(instruction)) != NULL;
}

/* Walks back from each reader to whatever sets its carry. Returns whether that is a call. */
static bool mark_carry_lenders(struct round *round, struct needs *needs)
{
    bool marked = false;
    struct map seen = {0};
    value_list *pending = &needs->carry_readers;
    while (pending->count) {
        LLVMValueRef at = pending->items[--pending->count];
        if (map_get(&seen, at))
            continue;
        MAP_PUT(&seen, at, at);
        LLVMValueRef before = LLVMGetPreviousInstruction(at);
        if (!before) {
            needs->lacks_caller |= at == first_instruction(needs->function);
            FOR_USERS (branch, LLVMBasicBlockAsValue(LLVMGetInstructionParent(at)))
                if (LLVMIsAInstruction(branch))
                    PUSH(pending, branch);
        } else if (lends(round, LENDS_CARRY, before)) {
            marked |= mark_call(round, before);
        } else if (!map_get(&round->setters, before)) {
            PUSH(pending, before);
        }
    }
    map_free(&seen);
    array_free(pending);
    return marked;
}

/* Its callers are asked only once its callees have nothing more to give. */
static void mark_calls(struct round *round, struct needs *needs)
{
    bool marked = mark_carry_lenders(round, needs);
    FOR_INSTRUCTIONS (call, needs->function)
        if (needs->lacks_names && lends(round, LENDS_NAMES, call))
            marked |= mark_call(round, call);
    if (marked || !(needs->lacks_names || needs->lacks_caller))
        return;
    FOR_USERS (call, needs->function)
        if (callee_of(call) == needs->function)
            mark_call(round, call);
}

static bool mark_all_calls(struct unit *unit)
{
    struct round round = {.unit = unit};
    ARRAY(struct needs) all = {0};
    FOR_FUNCTIONS (function, unit->module) {
        struct needs needs = find_needs(&round, function);
        if (needs.carry_readers.count || needs.lacks_names || needs.lacks_caller)
            PUSH(&all, needs);
    }
    for (size_t i = 0; i < all.count; i++)
        mark_calls(&round, &all.items[i]);
    array_free(&all);
    map_free(&round.setters);
    for (int loan = 0; loan < LOANS; loan++)
        map_free(&round.lenders[loan]);
    return round.has_work;
}

void ptx_gather(struct unit *unit)
{
    for (int rounds = 0; mark_all_calls(unit); rounds++) {
        if (rounds == MOST_ROUNDS)
            fail_at(NULL, "inline PTX uses a carry or a register from more than %d calls away",
                    MOST_ROUNDS);
        /* The back ends choose for themselves what else to inline. LLVM is set up for AMD's chips,
         * and would complain of NVIDIA's. */
        FOR_FUNCTIONS (function, unit->module) {
            remove_attribute(function, "alwaysinline");
            remove_attribute(function, "target-cpu");
            remove_attribute(function, "target-features");
        }
        unit_run_llvm(unit, "always-inline,globaldce");
    }
}
