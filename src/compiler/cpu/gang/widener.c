#include "compiler/cpu/gang/widener.h"

#include "compiler/ir/inspect.h"

LLVMTypeRef target_type(const struct widener *w, LLVMTypeRef type)
{
    return is_pointer(type) ? pointer_type(w->unit) : type;
}

LLVMTypeRef vector_type(const struct widener *w, LLVMTypeRef type)
{
    return LLVMVectorType(target_type(w, type), w->plan->lanes);
}

LLVMValueRef const_lanes(const struct widener *w, LLVMTypeRef element, const int64_t *numbers)
{
    LLVMValueRef elements[MAX_LANES];
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        elements[lane] = int_like(element, numbers[lane]);
    return LLVMConstVector(elements, w->plan->lanes);
}

LLVMValueRef const_lane_numbers(const struct widener *w, LLVMTypeRef element, int64_t step)
{
    int64_t numbers[MAX_LANES];
    for (unsigned lane = 0; lane < MAX_LANES; lane++)
        numbers[lane] = lane * step;
    return const_lanes(w, element, numbers);
}

LLVMValueRef splat(struct widener *w, LLVMValueRef scalar)
{
    return build_splat(w->unit, scalar, w->plan->lanes);
}

struct position current_position(const struct widener *w)
{
    return (struct position){LLVMGetInsertBlock(w->builder),
                             LLVMGetCurrentDebugLocation2(w->builder)};
}

struct position move_before(struct widener *w, LLVMValueRef instruction)
{
    struct position position = current_position(w);
    LLVMPositionBuilderBefore(w->builder, instruction);
    return position;
}

struct position move_to_end_of(struct widener *w, LLVMBasicBlockRef finished)
{
    return move_before(w, LLVMGetBasicBlockTerminator(finished));
}

/* Code is only ever added at the end of a block, before the terminator if it has one. */
void move_back(struct widener *w, struct position position)
{
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(position.block);
    if (terminator)
        LLVMPositionBuilderBefore(w->builder, terminator);
    else
        LLVMPositionBuilderAtEnd(w->builder, position.block);
    LLVMSetCurrentDebugLocation2(w->builder, position.location);
}
