/* Integers that become pointers to shared memory. One that came from a pointer stays what it is.
 * One that the program made up counts from the start of the block's memory, which is address 0 on
 * AMD and need not be on NVIDIA. */
#include "compiler/nvptx/passes.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

/* Far more than any shared address, and half of the window that flat pointers have for them. */
enum { WINDOW_REACH = 1 << 23 };

static bool may_hold_address(LLVMValueRef number, struct map *seen)
{
    if (map_get(seen, number))
        return false;
    MAP_PUT(seen, number, number);
    if (LLVMIsAArgument(number))
        return !is_kernel(LLVMGetParamParent(number));
    if (LLVMIsAConstantInt(number) ||
        (primitive_of(number) && !has_effect(number, EFFECT_LANES) && !mask_of(number)))
        return false;
    LLVMOpcode opcode = opcode_of(number);
    if (opcode == LLVMPtrToInt || opcode == LLVMLoad || opcode == LLVMCall)
        return true;
    /* A multiple of what was loaded is an offset. */
    bool scales = opcode == LLVMMul || opcode == LLVMShl;
    if (opcode == LLVMICmp || (scales && LLVMIsALoadInst(LLVMGetOperand(number, 0))))
        return false;
    for (unsigned i = 0; opcode && i < operand_count(number); i++)
        if (!is_integer(LLVMTypeOf(LLVMGetOperand(number, i))) ||
            may_hold_address(LLVMGetOperand(number, i), seen))
            return true;
    return false;
}

static bool is_shared_pointer(LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value)) && space_of(value) == SPACE_SHARED;
}

static bool is_made_up(LLVMValueRef pointer)
{
    if (!is_shared_pointer(pointer))
        return false;
    if (opcode_of(pointer) != LLVMIntToPtr)
        return LLVMIsNull(pointer);
    struct map seen = {0};
    bool made_up = !may_hold_address(LLVMGetOperand(pointer, 0), &seen);
    map_free(&seen);
    return made_up;
}

/* Which operand is a constant address that the program made up, or NO_OPERAND. */
static int made_up_operand(LLVMValueRef user)
{
    if (!address_of(user) && !LLVMIsAGetElementPtrInst(user))
        return NO_OPERAND;
    int index = LLVMIsAStoreInst(user) ? 1 : 0;
    LLVMValueRef pointer = LLVMGetOperand(user, (unsigned)index);
    return LLVMIsAConstant(pointer) && is_shared_pointer(pointer) &&
                   is_made_up(base_object(pointer))
               ? index
               : NO_OPERAND;
}

static bool makes_up_addresses(LLVMValueRef function)
{
    FOR_INSTRUCTIONS (instruction, function)
        if (is_made_up(instruction) || made_up_operand(instruction) != NO_OPERAND)
            return true;
    return false;
}

static bool calls_one_that_does(LLVMValueRef function, struct map *seen)
{
    FOR_INSTRUCTIONS (instruction, function) {
        LLVMValueRef callee = callee_of(instruction);
        if (!callee || LLVMIsDeclaration(callee) || map_get(seen, callee))
            continue;
        MAP_PUT(seen, callee, callee);
        if (makes_up_addresses(callee) || calls_one_that_does(callee, seen))
            return true;
    }
    return false;
}

static bool origin_is_known(const struct unit *unit, LLVMValueRef kernel)
{
    (void)unit;
    struct map seen = {0};
    LLVMValueRef first;
    bool known = !calls_one_that_does(kernel, &seen) &&
                 (!makes_up_addresses(kernel) || find_shared_variables(kernel, &first) <= 1);
    map_free(&seen);
    return known;
}

/* On AMD the low half of a flat pointer to shared memory is its shared address. On NVIDIA it may
 * also hold the start of the window through which flat pointers see that memory. */
static void leave_shared_window(struct unit *unit, LLVMValueRef cast, LLVMValueRef dynamic)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef word = int_type(unit, 32);
    build_before(unit, cast);
    LLVMValueRef flat = LLVMBuildAddrSpaceCast(builder, dynamic, pointer_type(unit), "");
    LLVMValueRef window = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, flat, word, ""),
                                       LLVMBuildPtrToInt(builder, dynamic, word, ""), "");
    LLVMValueRef number = LLVMBuildIntCast2(builder, LLVMGetOperand(cast, 0), word, false, "");
    LLVMValueRef within = LLVMBuildSub(builder, number, window, "");
    LLVMValueRef distance = LLVMBuildAdd(builder, within, const_int(unit, 32, WINDOW_REACH), "");
    LLVMValueRef is_near =
        LLVMBuildICmp(builder, LLVMIntULT, distance, const_int(unit, 32, 2L * WINDOW_REACH), "");
    LLVMSetOperand(cast, 0, LLVMBuildSelect(builder, is_near, within, number, ""));
}

static void place_numbers(struct unit *unit, LLVMValueRef function, LLVMValueRef dynamic)
{
    LLVMValueRef origin = NULL;
    if (makes_up_addresses(function) && !find_shared_variables(function, &origin))
        origin = dynamic;
    FOR_INSTRUCTIONS (user, function) {
        int index = made_up_operand(user);
        build_before(unit, user);
        if (index != NO_OPERAND) {
            LLVMValueRef offset = LLVMBuildPtrToInt(
                unit->builder, LLVMGetOperand(user, (unsigned)index), int_type(unit, 32), "");
            LLVMSetOperand(user, (unsigned)index, build_byte_offset(unit, origin, offset));
        } else if (is_made_up(user)) {
            replace_instruction(user, build_byte_offset(unit, origin, LLVMGetOperand(user, 0)));
        } else if (LLVMIsAIntToPtrInst(user) && is_shared_pointer(user) && !unit->is_cuda) {
            leave_shared_window(unit, user, dynamic);
        }
    }
}

void place_shared_numbers(struct unit *unit, LLVMValueRef dynamic)
{
    refuse_kernels(unit, origin_is_known,
                   "it makes a shared address from a plain number, in a function that it calls or "
                   "beside several shared variables");
    FOR_FUNCTIONS (function, unit->module)
        place_numbers(unit, function, dynamic);
}
