/* Where things lie in memory. NVPTX numbers its address spaces as amdgcn does, but its constant
 * space is a small bank that only nvptx_read_bank uses, and its variables start out in flat space.
 */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <stddef.h>

struct placer {
    struct unit *unit;
    LLVMValueRef function;
    LLVMValueRef start;   /* of the function as it was: addresses are computed before this */
    struct map addresses; /* a constant -> what stands for it in this function */
    struct map twins;     /* a pointer into the constant space -> the same as a flat one */
};

LLVMValueRef rebuild_gep(struct unit *unit, LLVMValueRef gep, LLVMValueRef pointer)
{
    unsigned count = (unsigned)LLVMGetNumOperands(gep) - 1;
    LLVMValueRef indices[count + 1];
    for (unsigned i = 0; i < count; i++)
        indices[i] = LLVMGetOperand(gep, i + 1);
    return LLVMBuildGEPWithNoWrapFlags(unit->builder, LLVMGetGEPSourceElementType(gep), pointer,
                                       indices, count, "", LLVMGEPGetNoWrapFlags(gep));
}

static LLVMValueRef build_segment_address(struct unit *unit, LLVMValueRef global)
{
    uint64_t offset;
    if (!global_number(global, METADATA_OFFSET, &offset))
        return global;
    uint64_t size = LLVMABISizeOfType(unit->layout, LLVMGlobalGetValueType(global));
    LLVMValueRef address = build_banked_address(unit, offset, size);
    if (!address) {
        LLVMTypeRef type = LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL);
        LLVMValueRef data = build_launch_field(unit, offsetof(struct nvidia_launch, data), type);
        address = build_byte_offset(unit, data, const_int(unit, 64, (int64_t)offset));
    }
    return LLVMBuildPointerCast(unit->builder, address, LLVMTypeOf(global), "");
}

static LLVMValueRef place(struct placer *placer, LLVMValueRef constant);

static LLVMValueRef place_expression(struct placer *placer, LLVMValueRef expression)
{
    LLVMBuilderRef builder = placer->unit->builder;
    LLVMOpcode opcode = opcode_of(expression);
    LLVMValueRef left = place(placer, LLVMGetOperand(expression, 0));
    bool changed = left != LLVMGetOperand(expression, 0);
    if (opcode == LLVMGetElementPtr)
        return changed ? rebuild_gep(placer->unit, expression, left) : expression;
    if (LLVMGetNumOperands(expression) == 1)
        return changed ? LLVMBuildCast(builder, opcode, left, LLVMTypeOf(expression), "")
                       : expression;
    return LLVMBuildBinOp(builder, opcode, left, place(placer, LLVMGetOperand(expression, 1)), "");
}

static LLVMValueRef place_aggregate(struct placer *placer, LLVMValueRef aggregate)
{
    struct unit *unit = placer->unit;
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(aggregate));
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(aggregate); i++) {
        LLVMValueRef element = place(placer, LLVMGetOperand(aggregate, i));
        result =
            LLVMIsAConstantVector(aggregate)
                ? LLVMBuildInsertElement(unit->builder, result, element, const_int(unit, 32, i), "")
                : LLVMBuildInsertValue(unit->builder, result, element, i, "");
    }
    return result;
}

/* Returns `constant`, or instructions that compute it if it depends on a variable that has moved.
 */
static LLVMValueRef place(struct placer *placer, LLVMValueRef constant)
{
    LLVMValueRef placed = map_get(&placer->addresses, constant);
    if (placed)
        return placed;
    if (LLVMIsAGlobalVariable(constant))
        placed = build_segment_address(placer->unit, constant);
    else if (LLVMIsAConstantExpr(constant))
        placed = place_expression(placer, constant);
    else if (LLVMIsAConstantVector(constant) || LLVMIsAConstantStruct(constant) ||
             LLVMIsAConstantArray(constant))
        placed = place_aggregate(placer, constant);
    else
        return constant;
    MAP_PUT(&placer->addresses, constant, placed);
    return placed;
}

static bool in_constant_space(LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value)) && space_of(value) == SPACE_CONSTANT;
}

static twin_function flat_twin;

static LLVMValueRef flat_twin(void *context, LLVMValueRef pointer)
{
    struct placer *placer = context;
    struct unit *unit = placer->unit;
    LLVMValueRef twin = map_get(&placer->twins, pointer);
    if (twin)
        return twin;
    if (LLVMIsUndef(pointer) || LLVMIsNull(pointer))
        return LLVMConstNull(pointer_type(unit));
    if (LLVMIsAPHINode(pointer))
        return build_twin_phi(placer->unit, pointer, pointer_type(placer->unit), &placer->twins,
                              flat_twin, placer);

    LLVMOpcode opcode = opcode_of(pointer);
    if (opcode != LLVMAddrSpaceCast && opcode != LLVMIntToPtr && opcode != LLVMGetElementPtr &&
        opcode != LLVMSelect && opcode != LLVMFreeze)
        fail_at(NULL, "this use of address space 4 is not supported on NVIDIA (in %s)",
                name_of(placer->function));
    LLVMValueRef operands[3] = {0};
    for (unsigned i = 0; i < (opcode == LLVMSelect ? 3 : 1); i++) {
        operands[i] = LLVMGetOperand(pointer, i);
        if (in_constant_space(operands[i]))
            operands[i] = flat_twin(placer, operands[i]);
    }
    build_before(unit, LLVMIsAInstruction(pointer) ? pointer : placer->start);
    if (opcode == LLVMGetElementPtr)
        twin = rebuild_gep(unit, pointer, operands[0]);
    else if (opcode == LLVMSelect)
        twin = LLVMBuildSelect(unit->builder, operands[0], operands[1], operands[2], "");
    else if (opcode == LLVMIntToPtr)
        twin = LLVMBuildIntToPtr(unit->builder, operands[0], pointer_type(unit), "");
    else
        twin = LLVMBuildPointerCast(unit->builder, operands[0], pointer_type(unit), "");
    MAP_PUT(&placer->twins, pointer, twin);
    return twin;
}

/* An intrinsic's name holds the address spaces of its pointers. */
static void redeclare_copy(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef copy = LLVMGetIntrinsicDeclaration(
        unit->module, LLVMGetIntrinsicID(callee_of(call)),
        TYPES(LLVMTypeOf(LLVMGetOperand(call, 0)), LLVMTypeOf(LLVMGetOperand(call, 1)),
              LLVMTypeOf(LLVMGetOperand(call, 2))));
    build_before(unit, call);
    LLVMValueRef redone = build_call_to(unit, copy,
                                        VALUES(LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                                               LLVMGetOperand(call, 2), LLVMGetOperand(call, 3)));
    for (unsigned i = 1; i <= 2; i++) {
        LLVMAttributeRef align = LLVMGetCallSiteEnumAttribute(call, i, attribute_kind("align"));
        if (align)
            LLVMAddCallSiteAttribute(redone, i, align);
    }
    LLVMInstructionEraseFromParent(call);
}

/* What computes a pointer into the constant space is left dead, once no user of it remains. */
static void leave_constant_space(struct placer *placer, LLVMValueRef user)
{
    struct unit *unit = placer->unit;
    bool changed = false, copies = calls(user, "llvm.memcpy") || calls(user, "llvm.memmove");
    if (in_constant_space(user))
        return;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!in_constant_space(operand))
            continue;
        if ((LLVMIsACallInst(user) && !copies) || LLVMIsAReturnInst(user))
            fail_at(NULL, "passing a pointer to address space 4 is not supported on NVIDIA (in %s)",
                    name_of(placer->function));
        LLVMSetOperand(user, i, flat_twin(placer, operand));
        changed = true;
    }
    if (changed && copies)
        redeclare_copy(unit, user);
    else if (changed && LLVMIsALoadInst(user) && !LLVMGetVolatile(user))
        mark_invariant(unit, user);
    else if (changed && LLVMIsAAddrSpaceCastInst(user) && space_of(user) == SPACE_FLAT)
        LLVMReplaceAllUsesWith(user, LLVMGetOperand(user, 0));
}

static void place_in_function(struct unit *unit, LLVMValueRef function, LLVMValueRef dynamic)
{
    struct placer placer = {.unit = unit, .function = function};
    value_list instructions = {0};
    FOR_INSTRUCTIONS (instruction, function)
        PUSH(&instructions, instruction);
    placer.start = first_instruction(function);
    build_before(unit, placer.start);
    if (is_kernel(function))
        move_large_shared(unit, function, dynamic, &placer.addresses);
    for (size_t n = 0; n < instructions.count; n++) {
        LLVMValueRef user = instructions.items[n];
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++)
            if (LLVMIsAConstant(LLVMGetOperand(user, i)))
                LLVMSetOperand(user, i, place(&placer, LLVMGetOperand(user, i)));
    }
    placer.start = first_instruction(function);
    FOR_INSTRUCTIONS (instruction, function)
        leave_constant_space(&placer, instruction);
    array_free(&instructions);
    map_free(&placer.addresses);
    map_free(&placer.twins);
}

void nvptx_place_variables(struct unit *unit)
{
    refuse_kernels(unit, shared_can_be_placed,
                   "a recursive function has over 47 KiB of shared variables, or aligns one to "
                   "over 1,024 bytes");
    LLVMValueRef dynamic = merge_dynamic_shared(unit);
    place_shared_numbers(unit, dynamic);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            place_in_function(unit, function, dynamic);
}
