#include "compiler/ir/ir.h"

#include "base/text.h"

#include <llvm-c/DebugInfo.h>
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

bool is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMAMDGPUKERNELCallConv;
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

bool global_number(LLVMValueRef global, const char *kind, uint64_t *out)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    unsigned wanted = LLVMGetMDKindIDInContext(context, kind, (unsigned)strlen(kind));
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

LLVMTypeRef int_type(const struct unit *unit, unsigned bits)
{
    return LLVMIntTypeInContext(unit->context, bits);
}

LLVMTypeRef pointer_type(const struct unit *unit)
{
    return LLVMPointerTypeInContext(unit->context, SPACE_FLAT);
}

LLVMTypeRef void_type(const struct unit *unit)
{
    return LLVMVoidTypeInContext(unit->context);
}

LLVMValueRef const_int(const struct unit *unit, unsigned bits, int64_t value)
{
    return int_like(int_type(unit, bits), value);
}

LLVMValueRef const_splat(LLVMValueRef element, unsigned count)
{
    LLVMValueRef elements[count];
    for (unsigned i = 0; i < count; i++)
        elements[i] = element;
    return LLVMConstVector(elements, count);
}

bool is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

LLVMValueRef int_like(LLVMTypeRef type, int64_t value)
{
    if (is_vector(type))
        return const_splat(int_like(LLVMGetElementType(type), value), LLVMGetVectorSize(type));
    unsigned bits = LLVMGetIntTypeWidth(type);
    if (bits >= 64)
        return LLVMConstInt(type, (uint64_t)value, true);
    return LLVMConstInt(type, (uint64_t)value & ((1ULL << bits) - 1), false);
}

LLVMValueRef real_like(LLVMTypeRef type, double value)
{
    LLVMValueRef element = LLVMConstReal(scalar_type(type), value);
    return is_vector(type) ? const_splat(element, LLVMGetVectorSize(type)) : element;
}

LLVMTypeRef type_like(LLVMTypeRef like, LLVMTypeRef element)
{
    return is_vector(like) ? LLVMVectorType(element, LLVMGetVectorSize(like)) : element;
}

LLVMTypeRef scalar_type(LLVMTypeRef type)
{
    return is_vector(type) ? LLVMGetElementType(type) : type;
}

void mark_invariant(const struct unit *unit, LLVMValueRef load)
{
    static const char kind[] = "invariant.load";
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(unit->context, kind, sizeof kind - 1),
                    LLVMMetadataAsValue(unit->context, LLVMMDNodeInContext2(unit->context, NONE)));
}

static unsigned attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                   uint64_t value)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
    LLVMAttributeRef attribute = LLVMCreateEnumAttribute(context, attribute_kind(name), value);
    if (LLVMIsACallInst(function))
        LLVMAddCallSiteAttribute(function, index, attribute);
    else
        LLVMAddAttributeAtIndex(function, index, attribute);
}

void remove_attribute(LLVMValueRef function, const char *name)
{
    unsigned kind = attribute_kind(name);
    if (LLVMIsACallInst(function))
        LLVMRemoveCallSiteEnumAttribute(function, LLVMAttributeFunctionIndex, kind);
    else if (kind)
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, kind);
    else
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name,
                                         (unsigned)strlen(name));
}

bool has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       attribute_kind(name)) != NULL;
}

LLVMValueRef build_call_to(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count)
{
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function,
                                       arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

LLVMValueRef build_call(struct unit *unit, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        LLVMTypeRef types[count + 1];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = LLVMAddFunction(unit->module, name, LLVMFunctionType(result, types, count, 0));
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    return build_call_to(unit, function, arguments, count);
}

LLVMValueRef build_intrinsic(struct unit *unit, const char *name, LLVMTypeRef *overloads,
                             unsigned overload_count, LLVMValueRef *arguments, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    if (!id)
        fail_at(NULL, "internal: this LLVM has no %s", name);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(unit->module, id, overloads, overload_count);
    return build_call_to(unit, function, arguments, count);
}

LLVMValueRef build_byte_offset(struct unit *unit, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(unit->builder, int_type(unit, 8), pointer, &bytes, 1, "");
}

LLVMValueRef build_splat(struct unit *unit, LLVMValueRef element, unsigned count)
{
    if (LLVMIsConstant(element))
        return const_splat(element, count);
    LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(element), count));
    LLVMValueRef zero = const_int(unit, 32, 0);
    LLVMValueRef first = LLVMBuildInsertElement(unit->builder, empty, element, zero, "");
    return LLVMBuildShuffleVector(unit->builder, first, empty, const_splat(zero, count), "");
}

LLVMBasicBlockRef build_block(struct unit *unit, const char *name)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(unit->builder));
    return LLVMAppendBasicBlockInContext(unit->context, function, name);
}

LLVMValueRef build_function(struct unit *unit, const char *name, LLVMTypeRef result,
                            LLVMTypeRef *parameters, unsigned count)
{
    LLVMValueRef function =
        LLVMAddFunction(unit->module, name, LLVMFunctionType(result, parameters, count, 0));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    LLVMPositionBuilderAtEnd(unit->builder,
                             LLVMAppendBasicBlockInContext(unit->context, function, "entry"));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return function;
}

void build_before(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

struct counted_loop build_loop(struct unit *unit, LLVMValueRef first)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(unit->builder);
    struct counted_loop loop = {.head = build_block(unit, "each")};
    LLVMBuildBr(unit->builder, loop.head);
    LLVMPositionBuilderAtEnd(unit->builder, loop.head);
    loop.index = LLVMBuildPhi(unit->builder, LLVMTypeOf(first), "index");
    LLVMAddIncoming(loop.index, &first, &before, 1);
    return loop;
}

LLVMValueRef build_loop_end(struct unit *unit, struct counted_loop loop, LLVMValueRef end)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = build_block(unit, "after");
    LLVMValueRef next = LLVMBuildNUWAdd(builder, loop.index, int_like(LLVMTypeOf(end), 1), "");
    LLVMAddIncoming(loop.index, &next, &latch, 1);
    LLVMValueRef branch = LLVMBuildCondBr(
        builder, LLVMBuildICmp(builder, LLVMIntULT, next, end, ""), loop.head, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return branch;
}

void keep_rolled(struct unit *unit, LLVMValueRef branch)
{
    static const char hint[] = "llvm.loop.unroll.disable";
    LLVMContextRef context = unit->context;
    LLVMMetadataRef text = LLVMMDStringInContext2(context, hint, sizeof hint - 1);
    LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef operands[] = {self, LLVMMDNodeInContext2(context, &text, 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, operands, 2);
    LLVMMetadataReplaceAllUsesWith(self, loop);
    LLVMSetMetadata(branch, LLVMGetMDKindIDInContext(context, "llvm.loop", 9),
                    LLVMMetadataAsValue(context, loop));
}
