#include "compiler/nvptx/footprints.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

struct footprint join_footprints(struct footprint a, struct footprint b)
{
    if (a.likeness == NO_ACCESS || b.likeness == NO_ACCESS)
        return a.likeness == NO_ACCESS ? b : a;
    enum likeness likeness = a.form.common == b.form.common ? SAME_PLACE : SAME_LANES;
    likeness = a.form.by_lane == b.form.by_lane ? likeness : UNRELATED;
    likeness = b.likeness > likeness ? b.likeness : likeness;
    a.likeness = a.likeness > likeness ? a.likeness : likeness;
    a.low = b.low < a.low ? b.low : a.low;
    a.high = b.high > a.high ? b.high : a.high;
    a.block = a.block == b.block ? a.block : NULL;
    return a;
}

bool same_footprint(struct footprint a, struct footprint b)
{
    return a.likeness == b.likeness && a.low == b.low && a.high == b.high && a.block == b.block;
}

static bool creeps_within_wave(const struct footprint_judge *judge, struct address_form form)
{
    return form.creep && form.by_lane && form.creep < judge->reader->unit->wave_size * form.step;
}

/* Lanes that write the same pattern twice, shifted, would only undo their own work. That is taken
 * to be meant only where a loop plainly moves each lane on to another's cell. */
static bool writes_may_meet(const struct footprint_judge *judge, struct footprint both)
{
    struct address_form form = both.form;
    bool is_pattern = form.by_lane && !form.is_opaque;
    if (is_pattern && !form.is_scaled && form.creep >= form.step && creeps_within_wave(judge, form))
        return true;
    return both.likeness == UNRELATED || !(both.block || is_pattern);
}

bool counts_after(const struct footprint_judge *judge, struct footprint earlier,
                  struct footprint later, LLVMValueRef atomic)
{
    struct footprint both = join_footprints(earlier, later);
    return both.likeness == SAME_PLACE && !both.form.by_lane && earlier.low < later.high &&
           later.low < earlier.high && LLVMGetFirstUse(atomic) &&
           !flow_node(judge->reader->flow, later.block)->loop;
}

static bool picks_lanes(const struct footprint_judge *judge, LLVMValueRef condition, bool holds)
{
    if (LLVMIsAICmpInst(condition))
        return LLVMGetICmpPredicate(condition) == (holds ? LLVMIntEQ : LLVMIntNE) &&
               map_get(judge->reader->varying, condition);
    /* One side of a conjunction is enough. */
    bool is_choice = LLVMIsASelectInst(condition) && LLVMGetOperand(condition, holds ? 2 : 1) ==
                                                         const_int(judge->reader->unit, 1, !holds);
    if (!is_choice && opcode_of(condition) != (holds ? LLVMAnd : LLVMOr))
        return false;
    return picks_lanes(judge, LLVMGetOperand(condition, 0), holds) ||
           picks_lanes(judge, LLVMGetOperand(condition, is_choice && !holds ? 2 : 1), holds);
}

/* Whether it stands under a test such as `threadIdx.x == 0`. */
static bool singles_out(const struct footprint_judge *judge, LLVMBasicBlockRef block)
{
    for (const struct node *node = flow_node(judge->reader->flow, block); node;
         node = node->dominator) {
        if (node->predecessors.count != 1)
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->predecessors.items[0]->block);
        if (LLVMIsConditional(branch) && picks_lanes(judge, LLVMGetCondition(branch),
                                                     LLVMGetSuccessor(branch, 0) == node->block))
            return true;
    }
    return false;
}

bool may_meet(const struct footprint_judge *judge, struct footprint earlier, struct footprint later,
              bool both_write)
{
    struct footprint both = join_footprints(earlier, later);
    struct address_form form = both.form;
    bool is_apart = earlier.high <= later.low || later.high <= earlier.low;
    if (both.likeness == SAME_PLACE && !form.by_lane && !form.creep && is_apart)
        return false;
    if (both_write)
        return writes_may_meet(judge, both);
    if (both.likeness != SAME_PLACE)
        return true;
    if (creeps_within_wave(judge, form))
        return true;
    /* As in a[i] += x. Lanes that came to one cell by a computed index would lose their updates. */
    bool is_update = both.block && earlier.low == later.low && earlier.high == later.high;
    if (is_update && (form.is_opaque || singles_out(judge, both.block)))
        return false;
    bool is_own = form.axes && !form.is_opaque && (form.axes & judge->axes) == judge->axes;
    return !is_own || (uint64_t)both.high - (uint64_t)both.low > form.step;
}
