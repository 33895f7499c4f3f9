#include "compiler/ir/inspect.h"

#include "base/text.h"

#include <llvm-c/Target.h>
#include <string.h>

void require_memory(bool obtained)
{
    if (!obtained)
        fail_at(NULL, "out of memory");
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    require_memory(memory != NULL);
    return memory;
}

LLVMValueRef first_instruction(LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetFirstBasicBlock(function);
    return entry ? LLVMGetFirstInstruction(entry) : NULL;
}

LLVMValueRef next_instruction(LLVMValueRef instruction)
{
    if (!instruction)
        return NULL;
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    if (next)
        return next;
    LLVMBasicBlockRef block = LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction));
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

const char *name_of(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

LLVMValueRef function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMOpcode opcode_of(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : LLVMGetInstructionOpcode(value);
}

LLVMValueRef callee_of(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool calls(LLVMValueRef value, const char *name)
{
    LLVMValueRef callee = callee_of(value);
    const char *rest = callee ? string_after(name_of(callee), name) : NULL;
    return rest && (!*rest || *rest == '.');
}

LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

unsigned parameter_number(LLVMValueRef parameter)
{
    unsigned number = 0;
    while (LLVMGetParam(LLVMGetParamParent(parameter), number) != parameter)
        number++;
    return number;
}

bool is_division(LLVMValueRef value)
{
    LLVMOpcode opcode = opcode_of(value);
    return opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMURem || opcode == LLVMSRem;
}

bool is_kernel(LLVMValueRef function)
{
    unsigned convention = LLVMGetFunctionCallConv(function);
    return convention == LLVMAMDGPUKERNELCallConv ||
           (convention == LLVMPTXKernelCallConv && awaits_import(LLVMGetGlobalParent(function)));
}

bool is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

bool is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool is_composite(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind;
}

LLVMValueRef address_of(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(instruction, 0);
    case LLVMStore: return LLVMGetOperand(instruction, 1);
    default: return NULL;
    }
}

LLVMTypeRef accessed_type(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction))
        return LLVMTypeOf(instruction);
    return LLVMTypeOf(LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) ? 0 : 1));
}

bool passes_caches(LLVMValueRef access)
{
    return LLVMGetMetadata(access, metadata_kind(access, "nontemporal")) != NULL;
}

bool is_ordinary_access(LLVMValueRef instruction)
{
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) &&
           !LLVMGetVolatile(instruction) && !LLVMIsAtomic(instruction) &&
           !passes_caches(instruction);
}

bool is_volatile_transfer(LLVMValueRef instruction)
{
    enum { OPERAND_VOLATILE = 3 };
    return LLVMIsAMemIntrinsic(instruction) &&
           !LLVMIsNull(LLVMGetOperand(instruction, OPERAND_VOLATILE));
}

uint32_t operand_alignment(LLVMValueRef call, unsigned operand)
{
    LLVMAttributeRef align =
        LLVMGetCallSiteEnumAttribute(call, operand + 1, attribute_kind("align"));
    return align ? (uint32_t)LLVMGetEnumAttributeValue(align) : 1;
}

unsigned space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

LLVMValueRef base_object(LLVMValueRef pointer)
{
    while (opcode_of(pointer) == LLVMGetElementPtr || opcode_of(pointer) == LLVMAddrSpaceCast)
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

bool integer_constant(LLVMValueRef value, int64_t *out)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAConstantInt(value) || !is_integer(type) || LLVMGetIntTypeWidth(type) > 64)
        return false;
    *out = LLVMConstIntGetSExtValue(value);
    return true;
}

unsigned metadata_kind(LLVMValueRef value, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), name,
                                    (unsigned)strlen(name));
}

bool global_number(LLVMValueRef global, const char *kind, uint64_t *out)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    unsigned wanted = metadata_kind(global, kind);
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef number = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == wanted)
            LLVMGetMDNodeOperands(
                LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i)),
                &number);
    LLVMDisposeValueMetadataEntries(entries);
    if (number)
        *out = LLVMConstIntGetZExtValue(number);
    return number != NULL;
}

bool is_block_scoped(LLVMValueRef instruction)
{
    static const char *const scopes[] = {"workgroup",    "workgroup-one-as",
                                         "wavefront",    "wavefront-one-as",
                                         "singlethread", "singlethread-one-as"};
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    unsigned scope = LLVMGetAtomicSyncScopeID(instruction);
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (scope == LLVMGetSyncScopeID(context, scopes[i], strlen(scopes[i])))
            return true;
    return false;
}

struct gep gep_terms(LLVMTargetDataRef layout, LLVMValueRef gep)
{
    unsigned operands = (unsigned)LLVMGetNumOperands(gep);
    struct gep sum = {.terms = ALLOCATE(struct gep_term, operands)};
    LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
    for (unsigned i = 1; i < operands; i++) {
        LLVMValueRef index = LLVMGetOperand(gep, i);
        int64_t number = 0;
        bool constant = integer_constant(index, &number);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            sum.constant += (int64_t)LLVMOffsetOfElement(layout, type, (unsigned)number);
            type = LLVMStructGetTypeAtIndex(type, (unsigned)number);
            continue;
        }
        if (i > 1)
            type = LLVMGetElementType(type);
        uint64_t scale = LLVMABISizeOfType(layout, type);
        if (constant)
            sum.constant = (int64_t)((uint64_t)sum.constant + (uint64_t)number * scale);
        else
            sum.terms[sum.count++] = (struct gep_term){index, (int64_t)scale};
    }
    return sum;
}

/* A byte offset may have been scaled before it reaches the getelementptr. */
static uint64_t known_factor(LLVMValueRef index)
{
    int64_t number;
    LLVMOpcode opcode = opcode_of(index);
    if ((opcode != LLVMShl && opcode != LLVMMul && opcode != LLVMAnd) ||
        !integer_constant(LLVMGetOperand(index, 1), &number))
        return 1;
    return opcode == LLVMShl ? 1ULL << (number & 31) : (uint64_t)number;
}

struct offset_pointer split_offset(LLVMTargetDataRef layout, LLVMValueRef pointer)
{
    struct offset_pointer split = {pointer, 0};
    while (LLVMIsAGetElementPtrInst(split.base)) {
        struct gep gep = gep_terms(layout, split.base);
        if (gep.count || gep.constant < -INT32_MAX || gep.constant > INT32_MAX)
            break;
        split = (struct offset_pointer){LLVMGetOperand(split.base, 0), split.bytes + gep.constant};
    }
    return split;
}

uint64_t offset_bits(LLVMTargetDataRef layout, LLVMValueRef gep)
{
    struct gep sum = gep_terms(layout, gep);
    uint64_t bits = (uint64_t)sum.constant;
    for (unsigned i = 0; i < sum.count; i++)
        bits |= (uint64_t)sum.terms[i].scale * known_factor(sum.terms[i].index);
    return bits;
}

bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMTypeRef scalar_type(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind(name)) != NULL;
}

bool is_parameter_with(LLVMValueRef value, const char *attribute)
{
    return LLVMIsAArgument(value) &&
           LLVMGetEnumAttributeAtIndex(LLVMGetParamParent(value), parameter_number(value) + 1,
                                       attribute_kind(attribute));
}

const char *string_attribute(LLVMValueRef function, const char *key)
{
    unsigned length;
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                                               key, (unsigned)strlen(key));
    return attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
}

bool is_fixed_variable(LLVMValueRef value)
{
    return LLVMIsAAllocaInst(value) && LLVMIsAConstantInt(LLVMGetOperand(value, 0)) &&
           LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(function_of(value));
}

bool is_void(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVoidTypeKind;
}

unsigned type_bits(const struct unit *unit, LLVMTypeRef type)
{
    return (unsigned)LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(unit->module), type);
}

unsigned operand_count(LLVMValueRef instruction)
{
    return (unsigned)LLVMGetNumOperands(instruction) - (LLVMIsACallInst(instruction) ? 1 : 0);
}

bool is_short_pointer(LLVMTypeRef type)
{
    return is_pointer(type) && (LLVMGetPointerAddressSpace(type) == SPACE_SHARED ||
                                LLVMGetPointerAddressSpace(type) == SPACE_PRIVATE);
}

bool is_block_memory(LLVMValueRef pointer)
{
    return is_short_pointer(LLVMTypeOf(base_object(pointer)));
}

uint64_t private_size(LLVMTargetDataRef layout, LLVMValueRef alloca)
{
    int64_t count;
    if (!integer_constant(LLVMGetOperand(alloca, 0), &count))
        fail_at(alloca, "internal: a local array of run-time size has not been placed");
    uint64_t align = LLVMGetAlignment(alloca);
    uint64_t size = LLVMABISizeOfType(layout, LLVMGetAllocatedType(alloca)) * (uint64_t)count;
    return (size + align - 1) / align * align;
}

unsigned instruction_count(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_INSTRUCTIONS (instruction, function)
        count++;
    return count;
}
