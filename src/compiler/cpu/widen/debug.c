/* A debugger sees a wave as one thread, and each variable as an array with an element for each
 * lane. A further variable tells it which wave this is and which lanes are active. */
#include "compiler/cpu/widen/debug.h"

#include "abi/cpu_kernel.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>
#include <string.h>

#define LANES_TYPE "rosehip_lanes"
#define WAVE_VARIABLE "__rosehip_wave"

/* Its elements. */
enum {
    WAVE_MASK,
    WAVE_SIZE,
    WAVE_FIRST_THREAD,
    WAVE_BLOCK_INDEX,
    WAVE_BLOCK = 6,
    WAVE_GRID = 9,
    WAVE_END = 12
};

/* The C API reaches these parts of LLVM's debug information only by their operand numbers. */
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, SUBPROGRAM_UNIT = 5, SUBPROGRAM_RETAINED = 7 };
enum { UNIT_GLOBALS = 6, UNIT_IMPORTS = 7, MOST_OPERANDS = 32 };
enum { DWARF_UNSIGNED = 0x07, DWARF_DEREF = 0x06 };

struct variable {
    LLVMMetadataRef original, widened;
};

static ARRAY(struct variable) variables;
static LLVMDIBuilderRef builder;

static LLVMValueRef operand_of(const struct unit *unit, LLVMMetadataRef node, unsigned index)
{
    LLVMValueRef operands[MOST_OPERANDS] = {0};
    LLVMGetMDNodeOperands(LLVMMetadataAsValue(unit->context, node), operands);
    return operands[index];
}

static void clear_operand(const struct unit *unit, LLVMMetadataRef node, unsigned index)
{
    LLVMReplaceMDNodeOperandWith(LLVMMetadataAsValue(unit->context, node), index,
                                 LLVMMDNodeInContext2(unit->context, NULL, 0));
}

static void mark_variable(struct plan *plan, LLVMValueRef instruction, LLVMDbgRecordRef record)
{
    struct unit *unit = plan->unit;
    LLVMValueRef storage = LLVMDbgVariableRecordGetValue(record, 0);
    LLVMMetadataRef variable = LLVMDbgVariableRecordGetVariable(record);
    if (!storage || !LLVMIsAAllocaInst(base_object(storage)) ||
        is_library_scope(LLVMDIVariableGetScope(variable)))
        return;
    /* The lanes' copies must abut, as an array's elements do. */
    storage = base_object(storage);
    while (LLVMABISizeOfType(plan->layout, LLVMGetAllocatedType(storage)) %
           LLVMGetAlignment(storage))
        LLVMSetAlignment(storage, LLVMGetAlignment(storage) / 2);
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMDbgRecordGetDebugLoc(record));
    build_call(unit, primitive_name(PRIMITIVE_DEBUG_VARIABLE), void_type(unit),
               VALUES(storage, const_int(unit, 32, (int64_t)variables.count)));
    PUSH(&variables, (struct variable){variable, NULL});
}

typedef ARRAY(struct declaration {
    LLVMValueRef instruction;
    LLVMDbgRecordRef record;
}) declaration_list;

void debug_keep_variables(struct plan *plan)
{
    struct unit *unit = plan->unit;
    declaration_list declarations = {0};
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
                 record = LLVMGetNextDbgRecord(record))
                if (LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare)
                    PUSH(&declarations, (struct declaration){instruction, record});
    for (size_t i = 0; i < declarations.count; i++)
        mark_variable(plan, declarations.items[i].instruction, declarations.items[i].record);
    plan->coroutines = plan->debug = declarations.count > 0;
    array_free(&declarations);

    /* The scalar variables would show beside the widened ones, as optimised out. */
    FOR_FUNCTIONS (function, unit->module) {
        LLVMMetadataRef subprogram = plan->debug ? LLVMGetSubprogram(function) : NULL;
        if (!subprogram || LLVMIsDeclaration(function))
            continue;
        LLVMMetadataRef owner = LLVMValueAsMetadata(operand_of(unit, subprogram, SUBPROGRAM_UNIT));
        clear_operand(unit, subprogram, SUBPROGRAM_RETAINED);
        clear_operand(unit, owner, UNIT_GLOBALS);
        clear_operand(unit, owner, UNIT_IMPORTS);
    }
    builder = LLVMCreateDIBuilderDisallowUnresolved(unit->module);
}

static LLVMMetadataRef array_of(LLVMMetadataRef element, uint64_t element_bytes, unsigned count)
{
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
    return LLVMDIBuilderCreateArrayType(builder, 8 * element_bytes * count, 0, element, &range, 1);
}

static LLVMMetadataRef type_of(const struct unit *unit, LLVMMetadataRef variable)
{
    return LLVMValueAsMetadata(operand_of(unit, variable, VARIABLE_TYPE));
}

/* A local variable with the name and line of `original`; NULL if that has no name. */
static LLVMMetadataRef local_like(const struct unit *unit, LLVMMetadataRef original,
                                  LLVMMetadataRef scope, LLVMMetadataRef type)
{
    unsigned length;
    LLVMValueRef string = operand_of(unit, original, VARIABLE_NAME);
    const char *name = string ? LLVMGetMDString(string, &length) : NULL;
    return name
               ? LLVMDIBuilderCreateAutoVariable(builder, scope, name, length,
                                                 LLVMDIVariableGetFile(original),
                                                 LLVMDIVariableGetLine(original), type, false, 0, 0)
               : NULL;
}

static void declare(struct widener *w, LLVMValueRef storage, LLVMMetadataRef variable,
                    LLVMMetadataRef location, bool indirect)
{
    uint64_t deref = DWARF_DEREF;
    if (variable)
        LLVMDIBuilderInsertDeclareRecordBefore(
            builder, storage, variable, LLVMDIBuilderCreateExpression(builder, &deref, indirect),
            location, LLVMGetBasicBlockTerminator(w->entry));
}

void debug_describe_variable(struct widener *w, LLVMValueRef marker)
{
    LLVMValueRef storage = LLVMGetOperand(marker, 0);
    struct variable *variable =
        &variables.items[LLVMConstIntGetZExtValue(LLVMGetOperand(marker, 1))];
    if (!variable->widened) {
        LLVMMetadataRef lanes =
            array_of(type_of(w->unit, variable->original), private_size(w->plan->layout, storage),
                     gang_size(w->plan));
        lanes = LLVMDIBuilderCreateTypedef(builder, lanes, LANES_TYPE, strlen(LANES_TYPE), NULL, 0,
                                           NULL, 0);
        variable->widened = local_like(w->unit, variable->original,
                                       LLVMDIVariableGetScope(variable->original), lanes);
    }
    if (map_get(&w->storage, storage))
        declare(w, map_get(&w->storage, storage), variable->widened,
                LLVMInstructionGetDebugLoc(marker), false);
}

static void set_wave_element(struct widener *w, unsigned element, LLVMValueRef value)
{
    LLVMTypeRef wide = int_type(w->unit, 64);
    LLVMValueRef address = LLVMBuildGEP2(w->builder, wide, map_get(&w->storage, w->environment),
                                         VALUES(const_int(w->unit, 32, element)), "");
    LLVMBuildStore(w->builder, LLVMBuildZExtOrBitCast(w->builder, value, wide, ""), address);
}

static void describe_wave(struct widener *w, LLVMMetadataRef subprogram)
{
    static const char word_name[] = "unsigned long";
    LLVMValueRef storage = stack_memory(w, LLVMArrayType2(int_type(w->unit, 64), WAVE_END));
    MAP_PUT(&w->storage, w->environment, storage);
    LLVMMetadataRef word =
        LLVMDIBuilderCreateBasicType(builder, word_name, strlen(word_name), 64, DWARF_UNSIGNED, 0);
    declare(w, storage,
            LLVMDIBuilderCreateAutoVariable(
                builder, subprogram, WAVE_VARIABLE, strlen(WAVE_VARIABLE), NULL, 0,
                array_of(word, sizeof(uint64_t), WAVE_END), false, LLVMDIFlagArtificial, 0),
            LLVMGetCurrentDebugLocation2(w->builder), false);
    LLVMValueRef size = const_int(w->unit, 32, gang_size(w->plan));
    set_wave_element(w, WAVE_MASK, const_int(w->unit, 64, 0));
    set_wave_element(w, WAVE_SIZE, size);
    set_wave_element(w, WAVE_FIRST_THREAD, LLVMBuildMul(w->builder, w->gang, size, ""));
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t grid = offsetof(struct cpu_launch, grid) + axis * sizeof(uint32_t);
        set_wave_element(w, WAVE_BLOCK_INDEX + axis, environment_load(w, ENV_BLOCK + axis));
        set_wave_element(w, WAVE_BLOCK + axis, block_dimension(w, axis));
        set_wave_element(w, WAVE_GRID + axis, launch_load(w, grid, int_type(w->unit, 32)));
    }
}

/* A __shared__ or __device__ variable has no fixed address, so it shows as a local one. */
static void describe_global(struct widener *w, LLVMValueRef global, LLVMMetadataRef subprogram)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    for (unsigned i = 0; i < count; i++) {
        LLVMMetadataRef attached = LLVMValueMetadataEntriesGetMetadata(entries, i);
        if (LLVMGetMetadataKind(attached) != LLVMDIGlobalVariableExpressionMetadataKind)
            continue;
        LLVMMetadataRef original = LLVMDIGlobalVariableExpressionGetVariable(attached);
        if (is_library_scope(LLVMDIVariableGetFile(original) ?: subprogram))
            continue;
        LLVMValueRef slot = stack_memory(w, pointer_type(w->unit));
        LLVMBuildStore(w->builder, get_scalar(w, global, 0), slot);
        declare(w, slot, local_like(w->unit, original, subprogram, type_of(w->unit, original)),
                LLVMGetCurrentDebugLocation2(w->builder), true);
    }
    LLVMDisposeValueMetadataEntries(entries);
}

void debug_describe_function(struct widener *w)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(w->function);
    if (!subprogram)
        return;
    describe_wave(w, subprogram);
    for (LLVMValueRef global = LLVMGetFirstGlobal(w->unit->module); global;
         global = LLVMGetNextGlobal(global))
        if (LLVMGetFirstUse(global))
            describe_global(w, global, subprogram);
}

void debug_leave_line(struct widener *w)
{
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(w->builder);
    if (location && w->plan->debug)
        LLVMSetCurrentDebugLocation2(
            w->builder, LLVMDIBuilderCreateDebugLocation(w->unit->context, 0, 0,
                                                         LLVMDILocationGetScope(location),
                                                         LLVMDILocationGetInlinedAt(location)));
}

void debug_locate(struct widener *w, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location || !LLVMGetSubprogram(w->function) ||
        calls_primitive(instruction, PRIMITIVE_DEBUG_VARIABLE))
        return;
    /* The mask must be in place by the line's first instruction, where a breakpoint goes. */
    LLVMMetadataRef current = LLVMGetCurrentDebugLocation2(w->builder);
    if (!current || !LLVMDILocationGetLine(current))
        set_wave_element(w, WAVE_MASK, mask_bits(w, &w->mask));
    LLVMSetCurrentDebugLocation2(w->builder, user_location(location));
}
