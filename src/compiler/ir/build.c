#include "compiler/ir/build.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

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

void set_metadata(const struct unit *unit, LLVMValueRef instruction, const char *kind,
                  LLVMValueRef *constants, unsigned count)
{
    LLVMMetadataRef operands[count + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = LLVMValueAsMetadata(constants[i]);
    LLVMMetadataRef node = LLVMMDNodeInContext2(unit->context, operands, count);
    LLVMSetMetadata(instruction, metadata_kind(instruction, kind),
                    LLVMMetadataAsValue(unit->context, node));
}

void mark_invariant(const struct unit *unit, LLVMValueRef load)
{
    set_metadata(unit, load, "invariant.load", NONE);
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

void copy_metadata(LLVMValueRef to, LLVMValueRef from)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalAddMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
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

void copy_attributes(LLVMValueRef to, LLVMValueRef from, LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef attributes[count + 1];
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++)
        LLVMAddAttributeAtIndex(to, index, attributes[i]);
}

LLVMValueRef build_call_to(struct unit *unit, LLVMValueRef function, LLVMValueRef *arguments,
                           unsigned count)
{
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function,
                                       arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

static LLVMTypeRef type_of_call(LLVMTypeRef result, LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef types[count + 1];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    return LLVMFunctionType(result, types, count, false);
}

LLVMValueRef build_indirect_call(struct unit *unit, LLVMValueRef pointer, LLVMTypeRef result,
                                 LLVMValueRef *arguments, unsigned count)
{
    return LLVMBuildCall2(unit->builder, type_of_call(result, arguments, count), pointer, arguments,
                          count, "");
}

LLVMValueRef build_call(struct unit *unit, const char *name, LLVMTypeRef result,
                        LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        function = LLVMAddFunction(unit->module, name, type_of_call(result, arguments, count));
        add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    return build_call_to(unit, function, arguments, count);
}

LLVMValueRef build_const_call(struct unit *unit, const char *name, LLVMTypeRef result,
                              LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = build_call(unit, name, result, arguments, count);
    add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "memory", 0);
    add_attribute(LLVMGetCalledValue(call), LLVMAttributeFunctionIndex, "willreturn", 0);
    return call;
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

LLVMValueRef build_by(struct unit *unit, LLVMValueRef value, LLVMOpcode opcode, int64_t constant)
{
    return LLVMBuildBinOp(unit->builder, opcode, value, int_like(LLVMTypeOf(value), constant), "");
}

LLVMValueRef build_byte_offset(struct unit *unit, LLVMValueRef pointer, LLVMValueRef bytes)
{
    return LLVMBuildGEP2(unit->builder, int_type(unit, 8), pointer, &bytes, 1, "");
}

LLVMValueRef build_element(struct unit *unit, LLVMValueRef array, uint64_t size, LLVMValueRef index)
{
    LLVMTypeRef element = LLVMArrayType2(int_type(unit, 8), size);
    return LLVMBuildGEP2(unit->builder, element, array, &index, 1, "");
}

LLVMValueRef build_fused(struct unit *unit, LLVMValueRef a, LLVMValueRef b, LLVMValueRef c)
{
    return build_intrinsic(unit, "llvm.fma", TYPES(LLVMTypeOf(a)), VALUES(a, b, c));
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

LLVMValueRef build_opaque(struct unit *unit, LLVMValueRef vector)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    LLVMTypeRef floats =
        LLVMVectorType(LLVMFloatTypeInContext(unit->context), type_bits(unit, type) / FENCED_BITS);
    LLVMValueRef same =
        build_intrinsic(unit, "llvm.arithmetic.fence", TYPES(floats),
                        VALUES(LLVMBuildBitCast(unit->builder, vector, floats, "")));
    return LLVMBuildBitCast(unit->builder, same, type, "");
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

LLVMValueRef move_to_type(struct unit *unit, LLVMValueRef old, LLVMTypeRef type)
{
    char *name = string_format("%s", name_of(old));
    require_memory(name != NULL);
    LLVMSetValueName2(old, "", 0);
    LLVMValueRef function = LLVMAddFunction(unit->module, name, type);
    free(name);
    LLVMSetLinkage(function, LLVMGetLinkage(old));
    copy_attributes(function, old, LLVMAttributeFunctionIndex);
    if (is_kernel(old))
        LLVMSetFunctionCallConv(function, LLVMGetFunctionCallConv(old));
    for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(old));) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    return function;
}

void build_before(struct unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(instruction));
}

void build_past_declarations(struct unit *unit, LLVMValueRef instruction)
{
    while (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    build_before(unit, instruction);
}

LLVMValueRef build_twin_phi(struct unit *unit, LLVMValueRef phi, LLVMTypeRef type,
                            struct map *twins, twin_function *twin_of, void *context)
{
    build_before(unit, phi);
    LLVMValueRef twin = LLVMBuildPhi(unit->builder, type, "");
    MAP_PUT(twins, phi, twin);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = twin_of(context, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(twin, &value, &from, 1);
    }
    return twin;
}

void replace_operand(LLVMValueRef user, LLVMValueRef value, LLVMValueRef replacement)
{
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
        if (LLVMGetOperand(user, i) == value)
            LLVMSetOperand(user, i, replacement);
}

void replace_instruction(LLVMValueRef instruction, LLVMValueRef replacement)
{
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
}

/* Every terminator that leads to `from` leads to `to` instead. */
static void redirect(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    for (LLVMUseRef use; (use = LLVMGetFirstUse(LLVMBasicBlockAsValue(from)));) {
        LLVMValueRef terminator = LLVMGetUser(use);
        for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
            if (LLVMGetSuccessor(terminator, i) == from)
                LLVMSetSuccessor(terminator, i, to);
    }
}

/* The old block keeps its end, so the phis of its successors stay right. */
LLVMBasicBlockRef split_block_before(struct unit *unit, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction);
    LLVMBasicBlockRef head = LLVMInsertBasicBlockInContext(unit->context, tail, "");
    redirect(tail, head);
    LLVMPositionBuilderAtEnd(unit->builder, head);
    for (LLVMValueRef moved; (moved = LLVMGetFirstInstruction(tail)) != instruction;) {
        LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(moved));
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilderWithName(unit->builder, moved, name_of(moved));
    }
    return head;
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

void expect_branch(struct unit *unit, LLVMValueRef branch, bool likely)
{
    LLVMContextRef context = unit->context;
    LLVMMetadataRef weights[] = {LLVMMDStringInContext2(context, "branch_weights", 14),
                                 LLVMValueAsMetadata(const_int(unit, 32, likely ? 100 : 1)),
                                 LLVMValueAsMetadata(const_int(unit, 32, likely ? 1 : 100))};
    LLVMSetMetadata(branch, metadata_kind(branch, "prof"),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, weights, 3)));
}

/* `setting` may be NULL. */
static void hint_loop(struct unit *unit, LLVMValueRef branch, const char *name,
                      LLVMValueRef setting)
{
    LLVMContextRef context = unit->context;
    LLVMMetadataRef hint[] = {LLVMMDStringInContext2(context, name, strlen(name)),
                              setting ? LLVMValueAsMetadata(setting) : NULL};
    LLVMMetadataRef self = LLVMTemporaryMDNode(context, NULL, 0);
    LLVMMetadataRef operands[] = {self, LLVMMDNodeInContext2(context, hint, setting ? 2 : 1)};
    LLVMMetadataRef loop = LLVMMDNodeInContext2(context, operands, 2);
    LLVMMetadataReplaceAllUsesWith(self, loop);
    LLVMSetMetadata(branch, metadata_kind(branch, "llvm.loop"), LLVMMetadataAsValue(context, loop));
}

void keep_rolled(struct unit *unit, LLVMValueRef branch)
{
    hint_loop(unit, branch, "llvm.loop.unroll.disable", NULL);
}

void ask_for_unrolling(struct unit *unit, LLVMValueRef branch)
{
    hint_loop(unit, branch, "llvm.loop.unroll.full", NULL);
}

void forbid_hoisting(struct unit *unit, LLVMValueRef branch)
{
    hint_loop(unit, branch, "llvm.licm.disable", NULL);
}

void ask_for_vectors(struct unit *unit, LLVMValueRef branch)
{
    hint_loop(unit, branch, "llvm.loop.vectorize.enable", const_int(unit, 1, 1));
}

LLVMValueRef reinterpret(struct unit *unit, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type)
        return value;
    LLVMTypeRef source = int_type(unit, type_bits(unit, from));
    LLVMTypeRef target = int_type(unit, type_bits(unit, type));
    bool from_pointer = is_pointer(from), to_pointer = is_pointer(type);
    if (from_pointer && to_pointer)
        return LLVMBuildAddrSpaceCast(builder, value, type, "");
    value = LLVMBuildCast(builder, from_pointer ? LLVMPtrToInt : LLVMBitCast, value, source, "");
    value = LLVMBuildIntCast2(builder, value, target, false, "");
    return LLVMBuildCast(builder, to_pointer ? LLVMIntToPtr : LLVMBitCast, value, type, "");
}

LLVMValueRef as_vector_of(struct unit *unit, LLVMValueRef value, LLVMTypeRef element)
{
    unsigned count = type_bits(unit, LLVMTypeOf(value)) / type_bits(unit, element);
    return LLVMBuildBitCast(unit->builder, value, LLVMVectorType(element, count), "");
}

void build_compiler_fence(struct unit *unit)
{
    LLVMBuildFence(unit->builder, LLVMAtomicOrderingSequentiallyConsistent, true, "");
}
