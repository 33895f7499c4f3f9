/* Lays out the data segment and turns initializers into its bytes and relocations. Variables that
 * start as zeros come last, so the bundle need not store them. The banked ones of both kinds meet
 * in the middle. */
#include "compiler/pack/pack.h"

#include "abi/nvidia_kernel.h"
#include "base/bundle_format.h"
#include "base/invariant.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/pack/reach.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Target.h>
#include <string.h>

/* A pointer to a member function uses the lowest bit to mean "virtual". */
enum { FUNCTION_NUMBER_STEP = 16, LEAST_SEGMENT_ALIGN = 16 };

struct segment {
    struct unit *unit;
    LLVMTargetDataRef layout;
    struct map values; /* global -> its offset or number, as a constant */
    struct map banked;
    ARRAY(struct bundle_variable) variables;
    ARRAY(struct bundle_relocation) relocations;
    uint64_t size, align;
    char *bytes;
    LLVMValueRef current; /* the variable being written, for errors */
};

/* `number`, plus the segment's address `bases` times. */
struct address {
    uint64_t number;
    int bases;
};

static void assign(struct segment *segment, LLVMValueRef global, const char *kind, uint64_t value)
{
    LLVMContextRef context = segment->unit->context;
    LLVMValueRef constant = LLVMConstInt(LLVMInt64TypeInContext(context), value, false);
    LLVMMetadataRef operand = LLVMValueAsMetadata(constant);
    LLVMGlobalSetMetadata(global, metadata_kind(global, kind),
                          LLVMMDNodeInContext2(context, &operand, 1));
    require_memory(map_put(&segment->values, global, constant));
}

/* A pointer may come from another module, and must then match nothing here. So each module's
 * numbers start at a place that a hash of its code picks, among what looks like addresses. */
static uint64_t numbers_start(LLVMModuleRef module)
{
    enum { INDEX_BITS = 16, TOP_BIT = 46 };
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
    struct hash hash = hash_of(LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
    uint64_t bits, top = UINT64_C(1) << TOP_BIT;
    memcpy(&bits, &hash, sizeof bits);
    return top | (bits << INDEX_BITS) % top;
}

static void number_functions(struct segment *segment)
{
    uint64_t number = 0;
    FOR_FUNCTIONS (f, segment->unit->module) {
        if (!pack_is_address_taken(f))
            continue;
        number = number ? number + FUNCTION_NUMBER_STEP : numbers_start(segment->unit->module);
        assign(segment, f, METADATA_NUMBER, number);
    }
}

static bool is_blank(LLVMValueRef constant)
{
    return LLVMIsNull(constant) || LLVMIsUndef(constant);
}

static void place_variables(struct segment *segment, bool blank, bool banked)
{
    FOR_GLOBALS (g, segment->unit->module) {
        if (space_of(g) == SPACE_SHARED || LLVMIsDeclaration(g) ||
            (map_get(&segment->banked, g) != NULL) != banked ||
            is_blank(LLVMGetInitializer(g)) != blank)
            continue;
        uint64_t align = LLVMPreferredAlignmentOfGlobal(segment->layout, g);
        uint64_t size = LLVMABISizeOfType(segment->layout, LLVMGlobalGetValueType(g));
        if (banked && size >= NVIDIA_BANK_STEP && align < NVIDIA_BANK_STEP)
            align = NVIDIA_BANK_STEP; /* for wide loads */
        bool constant = space_of(g) == SPACE_CONSTANT;
        struct bundle_variable variable = {
            .name = name_of(g),
            .offset = (segment->size + align - 1) / align * align,
            .size = size,
            .flags =
                (constant ? BUNDLE_VARIABLE_CONSTANT : 0) | (banked ? BUNDLE_VARIABLE_BANKED : 0),
        };
        require_memory(array_push(&segment->variables, variable));
        assign(segment, g, METADATA_OFFSET, variable.offset);
        segment->size = variable.offset + (variable.size ? variable.size : 1);
        if (align > segment->align)
            segment->align = align;
        if (segment->size > (blank ? BUNDLE_MAX_DATA_SIZE : BUNDLE_MAX_SIZE))
            fail_at(NULL, "the device variable '%s' is too large", variable.name);
    }
}

static void record_bank(const struct unit *unit, uint64_t start, uint64_t size)
{
    REQUIRE(size <= NVIDIA_BANK_SIZE);
    LLVMMetadataRef numbers[] = {LLVMValueAsMetadata(const_int(unit, 64, (int64_t)start)),
                                 LLVMValueAsMetadata(const_int(unit, 64, (int64_t)size))};
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, numbers, COUNT_OF(numbers));
    LLVMAddNamedMetadataOperand(unit->module, METADATA_BANK,
                                LLVMMetadataAsValue(unit->context, node));
}

/* Returns where the variables that start as zeros begin. */
static uint64_t place_all_variables(struct segment *segment)
{
    uint64_t bank_align = pack_choose_banked(segment->unit, &segment->banked);
    place_variables(segment, false, false);
    uint64_t initialized = segment->size;
    if (segment->banked.count)
        segment->size += -segment->size % bank_align;
    uint64_t bank_start = segment->size;
    place_variables(segment, false, true);
    if (segment->size > bank_start)
        initialized = segment->size;
    place_variables(segment, true, true);
    if (segment->banked.count)
        record_bank(segment->unit, bank_start, segment->size - bank_start);
    place_variables(segment, true, false);
    map_free(&segment->banked);
    return initialized;
}

static _Noreturn void refuse(const struct segment *segment, LLVMValueRef constant)
{
    fail_at(NULL, "the initializer of the device variable '%s' is not supported: %s",
            name_of(segment->current), LLVMPrintValueToString(constant));
}

static uint64_t offset_of_element(const struct segment *segment, LLVMValueRef constant)
{
    struct gep gep = gep_terms(segment->layout, constant);
    if (gep.count)
        refuse(segment, constant);
    return (uint64_t)gep.constant;
}

static struct address evaluate(const struct segment *segment, LLVMValueRef constant)
{
    LLVMValueRef assigned = map_get(&segment->values, constant);
    if (assigned)
        return (struct address){LLVMConstIntGetZExtValue(assigned), !LLVMIsAFunction(constant)};
    if (is_blank(constant))
        return (struct address){0, 0};
    if (LLVMIsAConstantInt(constant))
        return (struct address){LLVMConstIntGetZExtValue(constant), 0};
    if (!LLVMIsAConstantExpr(constant))
        refuse(segment, constant);

    struct address left = evaluate(segment, LLVMGetOperand(constant, 0)), right;
    switch (LLVMGetConstOpcode(constant)) {
    case LLVMAddrSpaceCast:
        /* Null is all ones in the 32-bit address spaces. */
        if (LLVMStoreSizeOfType(segment->layout, LLVMTypeOf(constant)) == 4 &&
            LLVMIsNull(LLVMGetOperand(constant, 0)))
            left.number = UINT32_MAX;
        return left;
    case LLVMBitCast:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMTrunc: return left;
    case LLVMGetElementPtr: left.number += offset_of_element(segment, constant); return left;
    case LLVMAdd:
        right = evaluate(segment, LLVMGetOperand(constant, 1));
        return (struct address){left.number + right.number, left.bases + right.bases};
    case LLVMSub:
        right = evaluate(segment, LLVMGetOperand(constant, 1));
        return (struct address){left.number - right.number, left.bases - right.bases};
    default: refuse(segment, constant);
    }
}

static void write_address(struct segment *segment, LLVMValueRef constant, uint64_t at)
{
    uint64_t size = LLVMStoreSizeOfType(segment->layout, LLVMTypeOf(constant));
    struct address address = evaluate(segment, constant);
    if (address.bases == 1 && size == sizeof address.number)
        require_memory(
            array_push(&segment->relocations, (struct bundle_relocation){at, address.number}));
    else if (address.bases == 0 && size <= sizeof address.number)
        memcpy(segment->bytes + at, &address.number, size);
    else
        refuse(segment, constant);
}

/* The builder folds constants, which reaches the upper words of a wide integer. */
static void write_number(struct segment *segment, LLVMValueRef constant, uint64_t at)
{
    struct unit *unit = segment->unit;
    uint64_t bits = LLVMSizeOfTypeInBits(segment->layout, LLVMTypeOf(constant));
    LLVMTypeRef type = LLVMIntTypeInContext(unit->context, (unsigned)bits);
    LLVMValueRef whole = LLVMConstBitCast(constant, type);
    for (uint64_t bit = 0; bit < bits; bit += 8) {
        LLVMValueRef rest = LLVMBuildLShr(unit->builder, whole, LLVMConstInt(type, bit, false), "");
        LLVMValueRef byte =
            LLVMBuildIntCast2(unit->builder, rest, LLVMInt8TypeInContext(unit->context), false, "");
        segment->bytes[at + bit / 8] = (char)LLVMConstIntGetZExtValue(byte);
    }
}

static void write_constant(struct segment *segment, LLVMValueRef constant, uint64_t at)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (is_blank(constant))
        return;
    if (LLVMIsAConstantDataSequential(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        memcpy(segment->bytes + at, bytes, size);
    } else if (kind == LLVMStructTypeKind) {
        for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
            write_constant(segment, LLVMGetAggregateElement(constant, i),
                           at + LLVMOffsetOfElement(segment->layout, type, i));
    } else if (kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
        uint64_t stride = LLVMABISizeOfType(segment->layout, LLVMGetElementType(type));
        LLVMValueRef element;
        for (unsigned i = 0; (element = LLVMGetAggregateElement(constant, i)); i++)
            write_constant(segment, element, at + i * stride);
    } else if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        write_number(segment, constant, at);
    } else {
        write_address(segment, constant, at);
    }
}

void pack_data(struct unit *unit, struct bundle_image *image)
{
    struct segment segment = {.unit = unit, .align = LEAST_SEGMENT_ALIGN};
    segment.layout = LLVMGetModuleDataLayout(unit->module);
    number_functions(&segment);
    image->data_initialized = place_all_variables(&segment);

    segment.bytes = calloc(image->data_initialized + 1, 1);
    require_memory(segment.bytes);
    FOR_GLOBALS (g, unit->module) {
        LLVMValueRef offset = map_get(&segment.values, g);
        segment.current = g;
        if (offset)
            write_constant(&segment, LLVMGetInitializer(g), LLVMConstIntGetZExtValue(offset));
    }
    map_free(&segment.values);

    image->data = segment.bytes;
    image->data_size = segment.size;
    image->data_align = segment.align;
    image->variables = segment.variables.items;
    image->variable_count = (uint32_t)segment.variables.count;
    image->relocations = segment.relocations.items;
    image->relocation_count = (uint32_t)segment.relocations.count;
}
