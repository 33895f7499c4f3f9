/* A scalar access for each lane, in a straight line. That beats a loop over the lanes, which is all
 * that a CPU without scatters has. At constant steps it needs no indices, and beats a gather too.
 */
#include "compiler/cpu/memory/access.h"

#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"

/* The scalar instructions of a function that can afford this beside the loop, under a mask. */
enum { LONGEST_FOR_BOTH = 500 };

static LLVMValueRef element_in(struct widener *w, LLVMValueRef vector, unsigned lane)
{
    return LLVMBuildExtractElement(w->builder, vector, const_int(w->unit, 32, lane), "");
}

LLVMValueRef pointer_of_lane(struct widener *w, const struct address *address, int64_t bytes,
                             unsigned part, unsigned lane)
{
    LLVMValueRef pointer = address->place.base[part];
    if (address->pointers[part]) {
        pointer = element_in(w, address->pointers[part], lane);
    } else {
        bytes = (int64_t)((uint64_t)bytes + (uint64_t)address->place.offsets[lane]);
        if (!address->regular)
            pointer = build_element(w->unit, pointer, (uint64_t)address->scale,
                                    element_in(w, address->index[part], lane));
    }
    return build_byte_offset(w->unit, pointer, const_int(w->unit, 64, bytes));
}

/* Stores go in the order of the lanes, so that the last one's stays. */
static LLVMValueRef access_all_lanes(struct widener *w, LLVMValueRef instruction,
                                     const struct address *address, int64_t bytes, unsigned part)
{
    LLVMTypeRef type = vector_type(w, accessed_type(instruction));
    bool stores = LLVMIsAStoreInst(instruction) != NULL;
    LLVMValueRef vector =
        stores ? get_vector(w, LLVMGetOperand(instruction, 0), part) : LLVMGetPoison(type);
    for (unsigned lane = 0; lane < w->plan->lanes; lane++) {
        LLVMValueRef pointer = pointer_of_lane(w, address, bytes, part, lane);
        LLVMValueRef access = stores
                                  ? LLVMBuildStore(w->builder, element_in(w, vector, lane), pointer)
                                  : LLVMBuildLoad2(w->builder, scalar_type(type), pointer, "");
        LLVMSetAlignment(access, 1);
        if (!stores)
            vector = LLVMBuildInsertElement(w->builder, vector, access,
                                            const_int(w->unit, 32, lane), "");
    }
    return stores ? NULL : vector;
}

/* Stops counting early, since every access asks. */
static bool is_short(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_INSTRUCTIONS (instruction, function)
        if (++count > LONGEST_FOR_BOTH)
            return false;
    return true;
}

bool scalars_pay(const struct access *access, const struct address *address)
{
    const struct widener *w = access->w;
    const struct target *target = w->plan->target;
    const struct costs *costs = &target->costs;
    double by_vector = access->stores ? costs->scattered_lane : costs->gathered_lane;
    bool is_narrow = access->size < (int64_t)sizeof(int32_t);
    bool lacks_instruction = is_narrow || !(access->stores ? target->scatters : target->gathers);
    if (w->plan->options->lean)
        return false;
    if (address->regular ? !lacks_instruction && by_vector <= costs->fixed_lane
                         : !lacks_instruction || !access->stores)
        return false;
    if (!address->regular && !address->pointers[0] && address->scale <= 0)
        return false;
    return w->mask.full || is_short(w->analysis->function);
}

LLVMValueRef access_scalars(struct widener *w, LLVMValueRef instruction,
                            const struct address *address, int64_t bytes, unsigned part)
{
    if (w->mask.full)
        return access_all_lanes(w, instruction, address, bytes, part);
    LLVMValueRef gaps = vector_any(w, LLVMBuildNot(w->builder, w->mask.part[part], ""));
    struct choice some = choice_begin(w, gaps);
    LLVMValueRef pointers = build_byte_offset(w->unit, address_pointers(w, address, part),
                                              const_int(w->unit, 64, bytes));
    LLVMValueRef masked = access_pointers(w, instruction, pointers, part);
    choice_else(w, &some);
    LLVMValueRef whole = access_all_lanes(w, instruction, address, bytes, part);
    choice_end(w, &some, &masked, &whole, whole != NULL);
    return masked;
}
