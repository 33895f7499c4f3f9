/* For a debugger, the source's variables must stay in memory. widen/debug.c describes them.
 *
 * The checker can follow a pointer or a doubt only where variables have become values. So in
 * checked code only structs and arrays stay where they are. Each other variable gets a copy in
 * memory, which is written for the debugger alone once the checks are in place. */
#include "compiler/cpu/prepare/prepare.h"

#include "base/bundle.h"
#include "base/hash.h"
#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

/* Operands of a function's debug information, and of its compile unit's. */
enum { SUBPROGRAM_UNIT = 5, SUBPROGRAM_RETAINED = 7, UNIT_GLOBALS = 6, UNIT_IMPORTS = 7 };

#define HOLD "rosehip.hold"

struct declaration {
    LLVMValueRef instruction;
    LLVMDbgRecordRef record;
};
typedef ARRAY(struct declaration) declaration_list;

static declaration_list find_records(const struct unit *unit, LLVMDbgRecordKind kind)
{
    declaration_list declarations = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
                 record = LLVMGetNextDbgRecord(record))
                if (LLVMDbgRecordGetKind(record) == kind)
                    PUSH(&declarations, (struct declaration){instruction, record});
    return declarations;
}

bool has_line_info(const struct unit *unit)
{
    return unit->kernel && string_attribute(unit->kernel, BUNDLE_LINE_INFO);
}

/* A unit with only line tables would lose the variable that describes the wave. */
void complete_debug_units(struct unit *unit)
{
    LLVMMetadataRef kernel = LLVMGetSubprogram(unit->kernel);
    if (!kernel)
        return;
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(unit->module);
    LLVMMetadataRef complete = LLVMDIBuilderCreateCompileUnit(
        builder, LLVMDWARFSourceLanguageC_plus_plus_14, LLVMDIScopeGetFile(kernel), "", 0, false,
        "", 0, 0, "", 0, LLVMDWARFEmissionFull, 0, false, false, "", 0, "", 0);
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function) && LLVMGetSubprogram(function))
            LLVMReplaceMDNodeOperandWith(
                LLVMMetadataAsValue(unit->context, LLVMGetSubprogram(function)), SUBPROGRAM_UNIT,
                complete);
}

void find_variables(const struct unit *unit)
{
    struct cpu_options *options = unit->options;
    declaration_list declarations = find_records(unit, LLVMDbgRecordDeclare);
    options->debug = declarations.count > 0 || has_line_info(unit);
    array_free(&declarations);
}

static bool is_users(LLVMDbgRecordRef record)
{
    return !is_library_scope(LLVMDIVariableGetScope(LLVMDbgVariableRecordGetVariable(record)));
}

/* NULL unless it declares one of the user's variables, in a place of fixed size. */
static LLVMValueRef storage_of(struct declaration declaration)
{
    LLVMValueRef storage = LLVMDbgVariableRecordGetValue(declaration.record, 0);
    storage = storage ? LLVMIsAAllocaInst(base_object(storage)) : NULL;
    bool is_kept =
        storage && LLVMIsConstant(LLVMGetOperand(storage, 0)) && is_users(declaration.record);
    return is_kept ? storage : NULL;
}

static void build_at(struct unit *unit, struct declaration declaration)
{
    LLVMPositionBuilderBefore(unit->builder, declaration.instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMDbgRecordGetDebugLoc(declaration.record));
}

static void set_variable(LLVMValueRef instruction, LLVMValueRef variable)
{
    LLVMSetMetadata(instruction, metadata_kind(instruction, METADATA_VARIABLE), variable);
}

static LLVMValueRef variable_of(const struct unit *unit, struct declaration declaration)
{
    return LLVMMetadataAsValue(unit->context, LLVMDbgVariableRecordGetVariable(declaration.record));
}

static void build_marker(struct unit *unit, LLVMValueRef storage, LLVMValueRef variable)
{
    /* The lanes' copies must abut, as an array's elements do. */
    while (LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(storage)) %
           LLVMGetAlignment(storage))
        LLVMSetAlignment(storage, LLVMGetAlignment(storage) / 2);
    set_variable(build_call(unit, primitive_name(PRIMITIVE_DEBUG_VARIABLE), void_type(unit),
                            VALUES(storage)),
                 variable);
}

/* Also those with no name: a lambda's closure is mostly a temporary. */
void hold_variables(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (!LLVMGetSubprogram(function) || is_library_scope(LLVMGetSubprogram(function)))
            continue;
        FOR_INSTRUCTIONS (storage, function) {
            if (!LLVMIsAAllocaInst(storage) || !is_composite(LLVMGetAllocatedType(storage)))
                continue;
            build_past_declarations(unit, storage);
            build_call(unit, HOLD, void_type(unit), VALUES(storage));
        }
    }
}

/* Clang's expression for all of a variable, which only names the address space that it had.
 * CUDA's had none. */
static LLVMMetadataRef whole_variable(const struct unit *unit)
{
    enum { DWARF_CONSTU = 0x10, DWARF_SWAP = 0x16, DWARF_XDEREF = 0x18, DWARF_PRIVATE_SPACE = 1 };
    uint64_t steps[] = {DWARF_CONSTU, DWARF_PRIVATE_SPACE, DWARF_SWAP, DWARF_XDEREF};
    LLVMDIBuilderRef builder = LLVMCreateDIBuilderDisallowUnresolved(unit->module);
    LLVMMetadataRef expression =
        LLVMDIBuilderCreateExpression(builder, steps, unit->is_cuda ? 0 : COUNT_OF(steps));
    LLVMDisposeDIBuilder(builder);
    return expression;
}

/* A note is a freeze that nothing uses: the checks pass over it, and keep its operand valid. */
void note_values(struct unit *unit)
{
    LLVMMetadataRef whole = whole_variable(unit);
    declaration_list values = find_records(unit, LLVMDbgRecordValue);
    for (const struct declaration *at = values.items; at < values.items + values.count; at++) {
        LLVMValueRef value = LLVMDbgVariableRecordGetValue(at->record, 0);
        if (!value || LLVMIsUndef(value) || !is_users(at->record) ||
            LLVMDbgVariableRecordGetExpression(at->record) != whole)
            continue;
        build_at(unit, *at);
        set_variable(LLVMBuildFreeze(unit->builder, value, ""), variable_of(unit, *at));
    }
    array_free(&values);
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (hold, function)
            if (calls(hold, HOLD))
                LLVMInstructionEraseFromParent(hold);
}

/* Each inlined call has its own copy of a variable. */
static void store_noted_value(struct unit *unit, struct map *copies, LLVMValueRef note,
                              LLVMValueRef variable)
{
    const void *owners[] = {variable, LLVMDILocationGetInlinedAt(LLVMInstructionGetDebugLoc(note)),
                            function_of(note)};
    const void *key = hash_as_key(hash_of((const void *)owners, sizeof owners));
    LLVMValueRef copy = map_get(copies, key);
    if (!copy) {
        build_before(unit, first_instruction(function_of(note)));
        MAP_PUT(copies, key, copy = LLVMBuildAlloca(unit->builder, LLVMTypeOf(note), ""));
        build_before(unit, note);
        build_marker(unit, copy, variable);
    }
    build_before(unit, note);
    if (LLVMTypeOf(note) == LLVMGetAllocatedType(copy))
        LLVMBuildStore(unit->builder, LLVMGetOperand(note, 0), copy);
}

static void store_noted_values(struct unit *unit)
{
    struct map copies = {0};
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (note, function) {
            LLVMValueRef variable =
                opcode_of(note) == LLVMFreeze
                    ? LLVMGetMetadata(note, metadata_kind(note, METADATA_VARIABLE))
                    : NULL;
            if (variable)
                store_noted_value(unit, &copies, note, variable);
        }
    }
    map_free(&copies);
}

static void clear_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, node), index,
                                 LLVMMDNodeInContext2(unit->context, NULL, 0));
}

void keep_variables(struct unit *unit)
{
    declaration_list declarations = find_records(unit, LLVMDbgRecordDeclare);
    for (size_t i = 0; i < declarations.count; i++) {
        LLVMValueRef storage = storage_of(declarations.items[i]);
        if (!storage)
            continue;
        build_at(unit, declarations.items[i]);
        build_marker(unit, storage, variable_of(unit, declarations.items[i]));
    }
    array_free(&declarations);
    store_noted_values(unit);

    /* The scalar variables would show beside the widened ones, as optimised out. */
    FOR_FUNCTIONS (function, unit->module) {
        LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
        if (!subprogram || LLVMIsDeclaration(function))
            continue;
        LLVMMetadataRef owner =
            LLVMValueAsMetadata(metadata_operand(unit, subprogram, SUBPROGRAM_UNIT));
        clear_operand(unit, subprogram, SUBPROGRAM_RETAINED);
        clear_operand(unit, owner, UNIT_GLOBALS);
        clear_operand(unit, owner, UNIT_IMPORTS);
    }
}
