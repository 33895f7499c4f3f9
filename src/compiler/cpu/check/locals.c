#include "compiler/cpu/check/locals.h"

#include "compiler/cpu/check/taint.h"
#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define UNWRITTEN "rosehip.unwritten"

static void build_mark(struct unit *unit, LLVMValueRef variable)
{
    LLVMValueRef unwritten =
        LLVMGetNamedGlobal(unit->module, UNWRITTEN)
            ?: LLVMAddGlobalInAddressSpace(unit->module, int_type(unit, 8), UNWRITTEN, SPACE_FLAT);
    LLVMBuildMemCpy(unit->builder, variable, LLVMGetAlignment(variable), unwritten, 1,
                    const_int(unit, 64, (int64_t)private_size(unit->layout, variable)));
}

static bool holds_parameter(LLVMValueRef pointer)
{
    FOR_USERS (user, pointer)
        if ((LLVMIsAStoreInst(user) && LLVMIsAArgument(LLVMGetOperand(user, 0)) &&
             LLVMGetInstructionParent(user) == LLVMGetEntryBasicBlock(function_of(user))) ||
            (opcode_of(user) == LLVMAddrSpaceCast && holds_parameter(user)))
            return true;
    return false;
}

/* Returns whether the code says when the variable's life starts, as optimised code does. */
static bool mark_lifetimes(struct unit *unit, LLVMValueRef variable)
{
    bool found = false;
    FOR_USERS (user, variable) {
        if (!calls(user, "llvm.lifetime.start"))
            continue;
        build_before(unit, LLVMGetNextInstruction(user));
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(user));
        build_mark(unit, variable);
        found = true;
    }
    return found;
}

/* Where debug information declares a variable. */
struct declaration {
    LLVMValueRef next;
    LLVMMetadataRef location;
};

static void find_declarations(struct map *declarations, LLVMValueRef instruction)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        LLVMValueRef storage = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare
                                   ? LLVMDbgVariableRecordGetValue(record, 0)
                                   : NULL;
        if (!storage || map_get(declarations, base_object(storage)))
            continue;
        struct declaration *found = ALLOCATE(struct declaration, 1);
        *found = (struct declaration){instruction, LLVMDbgRecordGetDebugLoc(record)};
        MAP_PUT(declarations, base_object(storage), found);
    }
}

/* Parameters are declared after they are written, but always in the first block. */
static void mark_declaration(struct unit *unit, LLVMValueRef variable,
                             const struct declaration *declaration)
{
    bool is_inner = declaration && LLVMGetInstructionParent(declaration->next) !=
                                       LLVMGetInstructionParent(variable);
    build_past_declarations(unit, is_inner ? declaration->next : variable);
    LLVMSetCurrentDebugLocation2(unit->builder, declaration ? declaration->location : NULL);
    build_mark(unit, variable);
}

void mark_locals(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        struct map declarations = {0};
        FOR_INSTRUCTIONS (instruction, function)
            find_declarations(&declarations, instruction);
        FOR_INSTRUCTIONS (variable, function)
            if (LLVMIsAAllocaInst(variable) && LLVMIsConstant(LLVMGetOperand(variable, 0)) &&
                !mark_lifetimes(unit, variable) && !holds_parameter(variable))
                mark_declaration(unit, variable, map_get(&declarations, variable));
        map_free(&declarations);
    }
}

bool is_mark(LLVMValueRef instruction)
{
    if (!LLVMIsALoadInst(instruction) && !LLVMIsAMemCpyInst(instruction))
        return false;
    LLVMValueRef source = LLVMGetOperand(instruction, LLVMIsALoadInst(instruction) ? 0 : 1);
    return LLVMIsAConstant(source) && !strcmp(name_of(base_object(source)), UNWRITTEN);
}

LLVMValueRef taint_of_mark(struct checker *c, LLVMValueRef mark, uint32_t bytes)
{
    return taint_from(c, site_add(c, mark, (struct check_site){.action = ACTION_DECLARE}), bytes);
}

void remove_unused_marks(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (load, function)
            if (LLVMIsALoadInst(load) && !LLVMGetFirstUse(load) && is_mark(load))
                LLVMInstructionEraseFromParent(load);
}

void remove_marks(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (mark, function)
            if (is_mark(mark))
                replace_instruction(mark,
                                    LLVMIsALoadInst(mark) ? LLVMConstNull(LLVMTypeOf(mark)) : NULL);
}
