/* A debugger sees a wave as one thread, and each variable as an array with an element for each
 * lane. A further variable tells it which wave this is and which lanes are active. */
#include "compiler/cpu/widen/debug.h"

#include "abi/cpu_kernel.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/prepare/prepare.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/source.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define LANES_TYPE "rosehip_lanes"
#define THIS_VARIABLE "__this"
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

/* Operands of a variable's debug information. */
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3 };
enum { DWARF_UNSIGNED = 0x07, DWARF_DEREF = 0x06 };

static struct map widened_variables; /* the debug information of a scalar one -> of its array */
static LLVMDIBuilderRef builder;

static LLVMMetadataRef array_of(LLVMMetadataRef element, uint64_t element_bytes, unsigned count)
{
    LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(builder, 0, count);
    return LLVMDIBuilderCreateArrayType(builder, 8 * element_bytes * count, 0, element, &range, 1);
}

static LLVMMetadataRef type_of(const struct unit *unit, LLVMMetadataRef variable)
{
    return LLVMValueAsMetadata(metadata_operand(unit, variable, VARIABLE_TYPE));
}

/* A local variable with the name and line of `original`; NULL if that has no name. */
static LLVMMetadataRef local_like(const struct unit *unit, LLVMMetadataRef original,
                                  LLVMMetadataRef scope, LLVMMetadataRef type)
{
    unsigned length;
    LLVMValueRef string = metadata_operand(unit, original, VARIABLE_NAME);
    const char *name = string ? LLVMGetMDString(string, &length) : NULL;
    /* gdb searches `this` for every name that is not a local one, and fails if it is an array. */
    if (name && !strcmp(name, "this"))
        length = (unsigned)strlen(name = THIS_VARIABLE);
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
    LLVMValueRef storage = LLVMGetOperand(marker, 0), memory = map_get(&w->storage, storage);
    LLVMValueRef attached = LLVMGetMetadata(marker, metadata_kind(marker, METADATA_VARIABLE));
    if (!memory || !attached || !LLVMGetSubprogram(w->function))
        return;
    LLVMMetadataRef original = LLVMValueAsMetadata(attached);
    LLVMMetadataRef widened = map_get(&widened_variables, original);
    if (!widened) {
        LLVMMetadataRef lanes = array_of(
            type_of(w->unit, original), private_size(w->plan->layout, storage), gang_size(w->plan));
        lanes = LLVMDIBuilderCreateTypedef(builder, lanes, LANES_TYPE, strlen(LANES_TYPE), NULL, 0,
                                           NULL, 0);
        widened = local_like(w->unit, original, LLVMDIVariableGetScope(original), lanes);
        MAP_PUT(&widened_variables, original, widened);
    }
    declare(w, memory, widened, LLVMInstructionGetDebugLoc(marker), false);
}

static void set_wave_element(struct widener *w, unsigned element, LLVMValueRef value)
{
    LLVMTypeRef wide = int_type(w->unit, 64);
    LLVMValueRef address =
        LLVMBuildGEP2(w->builder, wide, w->debug_wave, VALUES(const_int(w->unit, 32, element)), "");
    LLVMBuildStore(w->builder, LLVMBuildZExtOrBitCast(w->builder, value, wide, ""), address);
}

static void describe_wave(struct widener *w, LLVMMetadataRef subprogram)
{
    static const char word_name[] = "unsigned long";
    w->debug_wave = stack_memory(w, LLVMArrayType2(int_type(w->unit, 64), WAVE_END));
    LLVMMetadataRef word =
        LLVMDIBuilderCreateBasicType(builder, word_name, strlen(word_name), 64, DWARF_UNSIGNED, 0);
    declare(w, w->debug_wave,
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

void debug_start_function(struct widener *w, LLVMValueRef scalar)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(scalar);
    if (!subprogram || !w->plan->options->debug)
        return;
    LLVMSetSubprogram(w->function, subprogram);
    LLVMSetCurrentDebugLocation2(
        w->builder, LLVMDIBuilderCreateDebugLocation(w->unit->context, 0, 0, subprogram, NULL));
}

void debug_describe_function(struct widener *w)
{
    LLVMMetadataRef subprogram = LLVMGetSubprogram(w->function);
    if (!subprogram)
        return;
    if (!builder)
        builder = LLVMCreateDIBuilderDisallowUnresolved(w->unit->module);
    describe_wave(w, subprogram);
    FOR_GLOBALS (global, w->unit->module)
        if (LLVMGetFirstUse(global))
            describe_global(w, global, subprogram);
}

void debug_leave_line(struct widener *w)
{
    LLVMMetadataRef location = LLVMGetCurrentDebugLocation2(w->builder);
    if (location && w->plan->options->debug)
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
