/* Where things lie in memory. NVPTX numbers its address spaces as amdgcn does, but its constant
 * space is a small bank that holds none of our data, and its variables start out in flat space. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <stddef.h>

enum { DYNAMIC_SHARED_ALIGN = 16, MAX_SHARED_ALIGN = 128 };

struct placer {
    struct unit *unit;
    LLVMValueRef function;
    LLVMValueRef start;   /* of the function as it was: addresses are computed before this */
    struct map addresses; /* a constant -> what stands for it in this function */
    struct map twins;     /* a pointer into the constant space -> the same as a flat one */
};

static LLVMValueRef rebuild_gep(struct unit *unit, LLVMValueRef gep, LLVMValueRef pointer)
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
    LLVMValueRef data = build_launch_field(unit, offsetof(struct nvidia_launch, data),
                                           LLVMPointerTypeInContext(unit->context, SPACE_GLOBAL));
    LLVMValueRef address = build_byte_offset(unit, data, const_int(unit, 64, (int64_t)offset));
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

static void collect_shared(LLVMValueRef constant, struct map *seen, value_list *variables)
{
    if (!LLVMIsAConstant(constant) || map_get(seen, constant))
        return;
    MAP_PUT(seen, constant, constant);
    if (LLVMIsAConstantExpr(constant))
        collect_shared(LLVMGetOperand(constant, 0), seen, variables);
    else if (LLVMIsAGlobalVariable(constant) && space_of(constant) == SPACE_SHARED &&
             !LLVMIsDeclaration(constant))
        PUSH(variables, constant);
}

static bool only_kernels_use(LLVMValueRef constant)
{
    FOR_USERS (user, constant)
        if (LLVMIsAInstruction(user) ? !is_kernel(function_of(user)) : !only_kernels_use(user))
            return false;
    return true;
}

static uint64_t size_of_variable(const struct unit *unit, LLVMValueRef global)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), LLVMGlobalGetValueType(global));
}

/* See NVIDIA_STATIC_SHARED_LIMIT. Variables that called functions use stay where they are. */
static void move_large_shared(struct placer *placer, LLVMValueRef dynamic)
{
    struct unit *unit = placer->unit;
    struct map seen = {0};
    value_list variables = {0};
    FOR_INSTRUCTIONS (instruction, placer->function)
        for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
            collect_shared(LLVMGetOperand(instruction, i), &seen, &variables);
    uint64_t total = 0, end = 0, padding = MAX_SHARED_ALIGN;
    for (size_t i = 0; i < variables.count; i++)
        total += size_of_variable(unit, variables.items[i]);

    for (size_t i = 0; total > NVIDIA_STATIC_SHARED_LIMIT && i < variables.count; i++) {
        LLVMValueRef variable = variables.items[i];
        uint64_t align =
            LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(unit->module), variable);
        uint64_t gap = -end % align;
        if (align > MAX_SHARED_ALIGN || padding + gap > NVIDIA_SHARED_PADDING ||
            !only_kernels_use(variable))
            continue;
        if (align > LLVMGetAlignment(dynamic))
            LLVMSetAlignment(dynamic, (unsigned)align);
        LLVMValueRef at = build_launch_field(unit, offsetof(struct nvidia_launch, dynamic_shared),
                                             int_type(unit, 32));
        at = LLVMBuildAdd(unit->builder, at, const_int(unit, 32, MAX_SHARED_ALIGN - 1), "");
        at = LLVMBuildAnd(unit->builder, at, const_int(unit, 32, -MAX_SHARED_ALIGN), "");
        at = LLVMBuildAdd(unit->builder, at, const_int(unit, 32, (int64_t)(end + gap)), "");
        MAP_PUT(&placer->addresses, variable, build_byte_offset(unit, dynamic, at));
        padding += gap;
        end += gap + size_of_variable(unit, variable);
    }
    map_free(&seen);
    array_free(&variables);
}

/* Every extern shared array starts at the same address, which LLVM must know. */
static LLVMValueRef merge_dynamic_shared(struct unit *unit)
{
    LLVMValueRef dynamic = LLVMAddGlobalInAddressSpace(
        unit->module, LLVMArrayType2(int_type(unit, 8), 0), "dynamic$shared", SPACE_SHARED);
    LLVMSetAlignment(dynamic, DYNAMIC_SHARED_ALIGN);
    for (LLVMValueRef g = LLVMGetFirstGlobal(unit->module); g != dynamic;
         g = LLVMGetNextGlobal(g)) {
        if (space_of(g) != SPACE_SHARED || !LLVMIsDeclaration(g))
            continue;
        if (LLVMGetAlignment(g) > LLVMGetAlignment(dynamic))
            LLVMSetAlignment(dynamic, LLVMGetAlignment(g));
        LLVMReplaceAllUsesWith(g, dynamic);
    }
    return dynamic;
}

static bool in_constant_space(LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value)) && space_of(value) == SPACE_CONSTANT;
}

static LLVMValueRef flat_twin(struct placer *placer, LLVMValueRef pointer);

static LLVMValueRef twin_of_phi(struct placer *placer, LLVMValueRef phi)
{
    build_before(placer->unit, phi);
    LLVMValueRef twin = LLVMBuildPhi(placer->unit->builder, pointer_type(placer->unit), "");
    MAP_PUT(&placer->twins, phi, twin);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef value = flat_twin(placer, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(twin, &value, &block, 1);
    }
    return twin;
}

static LLVMValueRef flat_twin(struct placer *placer, LLVMValueRef pointer)
{
    struct unit *unit = placer->unit;
    LLVMValueRef twin = map_get(&placer->twins, pointer);
    if (twin)
        return twin;
    if (LLVMIsUndef(pointer) || LLVMIsNull(pointer))
        return LLVMConstNull(pointer_type(unit));
    if (LLVMIsAPHINode(pointer))
        return twin_of_phi(placer, pointer);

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
        move_large_shared(&placer, dynamic);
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
    LLVMValueRef dynamic = merge_dynamic_shared(unit);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            place_in_function(unit, function, dynamic);
}
