/* A shared pointer's number is its offset in the block's memory. A private one's is the low half of
 * its address, and the stack that the wave runs on supplies the other half. */
#include "compiler/cpu/gang/short_pointers.h"

#include "compiler/cpu/gang/environment.h"
#include "compiler/ir/inspect.h"

enum { NULL_NUMBER = -1 };

static LLVMValueRef low_half(struct widener *w, LLVMValueRef pointer)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(pointer), int_type(w->unit, SHORT_POINTER_BITS));
    return LLVMBuildPtrToInt(w->builder, pointer, type, "");
}

static LLVMValueRef subtract_address(struct widener *w, LLVMValueRef number, LLVMValueRef pointer)
{
    LLVMValueRef low = low_half(w, pointer);
    return LLVMBuildSub(w->builder, number, is_vector(LLVMTypeOf(number)) ? splat(w, low) : low,
                        "");
}

LLVMValueRef number_of_short_pointer(struct widener *w, LLVMValueRef pointer, unsigned space)
{
    LLVMValueRef number = low_half(w, pointer);
    if (space == SPACE_SHARED)
        number = subtract_address(w, number, environment_load(w, ENV_SHARED));
    return LLVMBuildSelect(w->builder, LLVMBuildIsNull(w->builder, pointer, ""),
                           int_like(LLVMTypeOf(number), NULL_NUMBER), number, "");
}

static LLVMValueRef shared_pointer(struct widener *w, LLVMValueRef number)
{
    LLVMValueRef spare = int_like(LLVMTypeOf(number), SHORT_POINTER_BITS - SHARED_WINDOW_BITS);
    LLVMValueRef offset =
        LLVMBuildAShr(w->builder, LLVMBuildShl(w->builder, number, spare, ""), spare, "");
    return build_byte_offset(w->unit, environment_load(w, ENV_SHARED), offset);
}

/* By way of an integer, so that LLVM lets it point into any local array. */
static LLVMValueRef private_pointer(struct widener *w, LLVMValueRef number)
{
    struct unit *unit = w->unit;
    LLVMValueRef stack = build_intrinsic(unit, "llvm.stacksave", TYPES(pointer_type(unit)), NONE);
    LLVMValueRef near = build_byte_offset(unit, stack, subtract_address(w, number, stack));
    LLVMTypeRef whole = type_like(LLVMTypeOf(number), int_type(unit, 64));
    return LLVMBuildIntToPtr(w->builder, LLVMBuildPtrToInt(w->builder, near, whole, ""),
                             LLVMTypeOf(near), "");
}

LLVMValueRef short_pointer_from_number(struct widener *w, LLVMValueRef number, unsigned space)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(number), int_type(w->unit, SHORT_POINTER_BITS));
    number = LLVMBuildIntCast2(w->builder, number, type, false, "");
    LLVMValueRef pointer =
        space == SPACE_SHARED ? shared_pointer(w, number) : private_pointer(w, number);
    LLVMValueRef is_null =
        LLVMBuildICmp(w->builder, LLVMIntEQ, number, int_like(type, NULL_NUMBER), "");
    return LLVMBuildSelect(w->builder, is_null, LLVMConstNull(LLVMTypeOf(pointer)), pointer, "");
}
