/* For a debugger, the source's variables must stay in memory. widen/debug.c describes them. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/cpu/target/options.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

/* Operands of a function's debug information, and of its compile unit's. */
enum { SUBPROGRAM_UNIT = 5, SUBPROGRAM_RETAINED = 7, UNIT_GLOBALS = 6, UNIT_IMPORTS = 7 };

struct declaration {
    LLVMValueRef instruction;
    LLVMDbgRecordRef record;
};
typedef ARRAY(struct declaration) declaration_list;

static declaration_list find_declarations(const struct unit *unit)
{
    declaration_list declarations = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
                 record = LLVMGetNextDbgRecord(record))
                if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare)
                    PUSH(&declarations, (struct declaration){instruction, record});
    return declarations;
}

void find_variables(const struct unit *unit)
{
    struct cpu_options *options = unit->options;
    declaration_list declarations = find_declarations(unit);
    options->debug = declarations.count > 0;
    array_free(&declarations);
}

static void mark_variable(struct unit *unit, struct declaration declaration)
{
    LLVMValueRef storage = LLVMDbgVariableRecordGetValue(declaration.record, 0);
    LLVMMetadataRef variable = LLVMDbgVariableRecordGetVariable(declaration.record);
    if (!storage || !LLVMIsAAllocaInst(base_object(storage)) ||
        !LLVMIsConstant(LLVMGetOperand(base_object(storage), 0)) ||
        is_library_scope(LLVMDIVariableGetScope(variable)))
        return;
    /* The lanes' copies must abut, as an array's elements do. */
    storage = base_object(storage);
    while (LLVMABISizeOfType(unit->layout, LLVMGetAllocatedType(storage)) %
           LLVMGetAlignment(storage))
        LLVMSetAlignment(storage, LLVMGetAlignment(storage) / 2);
    LLVMPositionBuilderBefore(unit->builder, declaration.instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMDbgRecordGetDebugLoc(declaration.record));
    LLVMValueRef marker = build_call(unit, primitive_name(PRIMITIVE_DEBUG_VARIABLE),
                                     void_type(unit), VALUES(storage));
    LLVMSetMetadata(marker, metadata_kind(marker, METADATA_VARIABLE),
                    LLVMMetadataAsValue(unit->context, variable));
}

static void clear_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, node), index,
                                 LLVMMDNodeInContext2(unit->context, NULL, 0));
}

void keep_variables(struct unit *unit)
{
    declaration_list declarations = find_declarations(unit);
    for (size_t i = 0; i < declarations.count; i++)
        mark_variable(unit, declarations.items[i]);
    array_free(&declarations);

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
