/* Gives a program its own instructions back: see ir/stand_ins.h. They are assembly with no side
 * effects while LLVM optimizes. The carry is then a predicate, which each takes in and hands out.
 */
#include "compiler/ir/stand_ins.h"

#include "base/text.h"
#include "compiler/builtins/library.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/nvptx/passes.h"

#include <string.h>

#define OPEN_CARRY "{ .reg .b32 carry; "
#define SET_CARRY "selp.b32 carry, -1, 0, $%u; add.cc.u32 carry, carry, 1; "
#define GET_CARRY " addc.u32 carry, 0, 0; setp.ne.u32 $1, carry, 0;"

static void declare_pure(LLVMValueRef function_or_call)
{
    add_attribute(function_or_call, LLVMAttributeFunctionIndex, "memory", 0);
    add_attribute(function_or_call, LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(function_or_call, LLVMAttributeFunctionIndex, "nounwind", 0);
}

void nvptx_drop_stand_ins(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        const char *chip = string_attribute(function, STAND_IN_CHIP);
        if (!chip || strtoul(chip, NULL, 10) > nvptx_plan(unit)->chip)
            continue;
        LLVMValueRef declared =
            LLVMAddFunction(unit->module, PTX_INSTRUCTION_NAME, LLVMGlobalGetValueType(function));
        LLVMAddTargetDependentFunctionAttr(declared, STAND_IN_TEXT,
                                           string_attribute(function, STAND_IN_TEXT));
        declare_pure(declared);
        LLVMReplaceAllUsesWith(function, declared);
    }
}

static void add_constraint(struct text *constraints, const char *kind, LLVMTypeRef type)
{
    unsigned bits = LLVMGetIntTypeWidth(type);
    text_printf(constraints, "%s%s%s", constraints->size ? "," : "", kind,
                bits == 1    ? "b"
                : bits == 16 ? "h"
                : bits == 32 ? "r"
                             : "l");
}

static bool writes_carry(LLVMValueRef call)
{
    return is_composite(LLVMTypeOf(call));
}

/* The operand, or NULL. */
static LLVMValueRef carry_of(LLVMValueRef call)
{
    LLVMValueRef last = operand_count(call) ? LLVMGetOperand(call, operand_count(call) - 1) : NULL;
    return last && LLVMGetIntTypeWidth(LLVMTypeOf(last)) == 1 ? last : NULL;
}

static void restore(struct unit *unit, LLVMValueRef call, const char *instruction)
{
    struct text text = {0}, constraints = {0};
    LLVMTypeRef result = LLVMTypeOf(call), type = LLVMGetCalledFunctionType(call);
    unsigned results = 1 + writes_carry(call), count = operand_count(call);
    LLVMValueRef arguments[MAX_OPERANDS];
    for (unsigned i = 0; i < results; i++)
        add_constraint(&constraints, "=",
                       results > 1 ? LLVMStructGetTypeAtIndex(result, i) : result);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = LLVMGetOperand(call, i);
        add_constraint(&constraints, "", LLVMTypeOf(arguments[i]));
    }
    bool uses_carry = carry_of(call) || writes_carry(call);
    text_add(&text, uses_carry ? OPEN_CARRY : "");
    if (carry_of(call))
        text_printf(&text, SET_CARRY, results + count - 1);
    text_printf(&text, "%s;%s%s", instruction, writes_carry(call) ? GET_CARRY : "",
                uses_carry ? " }" : "");
    require_memory(!text.failed && !constraints.failed);
    LLVMValueRef assembly = LLVMGetInlineAsm(type, text.data, text.size, constraints.data,
                                             constraints.size, false, false, 0, false);
    build_before(unit, call);
    LLVMValueRef restored = LLVMBuildCall2(unit->builder, type, assembly, arguments, count, "");
    declare_pure(restored);
    replace_instruction(call, restored);
    text_free(&text);
    text_free(&constraints);
}

void nvptx_restore_instructions(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (call, function)
            if (callee_of(call) && string_after(name_of(callee_of(call)), PTX_INSTRUCTION_NAME))
                restore(unit, call, string_attribute(callee_of(call), STAND_IN_TEXT));
}

/* ---- Chains ---- */

/* What follows OPEN_CARRY, or NULL. */
static const char *link_text(LLVMValueRef instruction)
{
    size_t length;
    return is_assembly(instruction)
               ? string_after(LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length),
                              OPEN_CARRY)
               : NULL;
}

/* LLVM uses the flag for long integers, and places such code wherever it likes in the block. */
static bool has_own_chains(LLVMBasicBlockRef block)
{
    FOR_BLOCK (instruction, block) {
        LLVMTypeRef type = scalar_type(LLVMTypeOf(instruction));
        if ((is_integer(type) && LLVMGetIntTypeWidth(type) > 64) ||
            (callee_of(instruction) && is_composite(LLVMTypeOf(instruction)) &&
             strstr(name_of(callee_of(instruction)), "overflow")))
            return true;
    }
    return false;
}

/* With a side effect, it keeps its place among the other links. */
static void pin_link(LLVMValueRef call, const char *rest)
{
    size_t length;
    const char *constraints = LLVMGetInlineAsmConstraintString(LLVMGetCalledValue(call), &length);
    char *text = string_format(OPEN_CARRY "%s", rest);
    require_memory(text != NULL);
    LLVMSetOperand(call, operand_count(call),
                   LLVMGetInlineAsm(LLVMGetCalledFunctionType(call), text, strlen(text),
                                    constraints, length, true, false, 0, false));
    remove_attribute(call, "memory");
    free(text);
}

static void chain_block(LLVMBasicBlockRef block)
{
    static const char end_of_setting[] = "carry, 1; ";
    LLVMValueRef holder = NULL; /* the link whose carry the flag has */
    FOR_BLOCK (call, block) {
        const char *rest = link_text(call);
        if (!rest) {
            if (LLVMIsACallInst(call) && !is_assembly(call) && !LLVMIsAIntrinsicInst(call))
                holder = NULL;
            continue;
        }
        LLVMValueRef carry = carry_of(call);
        if (carry && LLVMIsAExtractValueInst(carry) && LLVMGetOperand(carry, 0) == holder)
            rest = strstr(rest, end_of_setting) + strlen(end_of_setting);
        pin_link(call, rest);
        holder = writes_carry(call) ? call : NULL;
    }
}

void nvptx_chain_carries(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
             block = LLVMGetNextBasicBlock(block))
            if (!has_own_chains(block))
                chain_block(block);
}
