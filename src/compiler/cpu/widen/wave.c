#include "compiler/cpu/widen/wave.h"

#include "abi/cpu_kernel.h"
#include "abi/primitives.h"
#include "base/invariant.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/permute.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/memory.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

static void get_parts(struct widener *w, LLVMValueRef value, LLVMValueRef *vectors)
{
    FOR_PARTS (p, w)
        vectors[p] = get_vector(w, value, p);
}

static LLVMValueRef pick_lane(struct widener *w, const LLVMValueRef *vectors, LLVMValueRef lane)
{
    lane = LLVMBuildAnd(w->builder, lane, int_like(LLVMTypeOf(lane), gang_size(w->plan) - 1), "");
    LLVMTypeRef type = scalar_type(LLVMTypeOf(vectors[0]));
    return LLVMBuildFreeze(w->builder, read_lane(w, spill_parts(w, vectors), type, lane), "");
}

void widen_ballot(struct widener *w, LLVMValueRef call)
{
    struct mask voters = mask_where(w, &w->mask, LLVMGetOperand(call, 0), true);
    LLVMValueRef bits =
        LLVMBuildTruncOrBitCast(w->builder, mask_bits(w, &voters), LLVMTypeOf(call), "");
    set_items(w, call, &bits);
}

void widen_read_lane(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef lane = source_lane(call); /* NULL for the first active one */
    LLVMValueRef value = LLVMGetOperand(call, 0), vectors[MAX_PARTS] = {0}, result;
    if (is_composite(LLVMTypeOf(value)))
        fail_at(call, "reading another lane's vector is not supported");
    LLVMValueRef index = lowest_bit(w, mask_bits(w, &w->mask));
    if (lane && is_uniform(shape(w, lane))) {
        index = get_scalar(w, lane, 0);
    } else if (lane) {
        get_parts(w, lane, vectors);
        index = pick_lane(w, vectors, index);
    }
    get_parts(w, value, vectors);
    result = is_uniform(shape(w, value)) ? get_scalar(w, value, 0) : pick_lane(w, vectors, index);
    set_items(w, call, &result);
}

static LLVMValueRef of_first_lane(struct widener *w, LLVMValueRef value)
{
    LLVMValueRef vectors[MAX_PARTS] = {0};
    if (is_uniform(shape(w, value)))
        return get_scalar(w, value, 0);
    get_parts(w, value, vectors);
    return pick_lane(w, vectors, lowest_bit(w, mask_bits(w, &w->mask)));
}

void widen_named_barrier(struct widener *w, LLVMValueRef call)
{
    ASSERT(w->plan->coroutines);
    LLVMTypeRef word = LLVMTypeOf(call);
    struct mask voters = mask_where(w, &w->mask, LLVMGetOperand(call, NAMED_VOTE), true);
    LLVMValueRef bits = LLVMBuildTruncOrBitCast(w->builder, mask_bits(w, &voters), word, "");
    LLVMValueRef votes =
        call_service(w, offsetof(struct cpu_services, named_barrier), word,
                     VALUES(environment_load(w, ENV_THREAD),
                            of_first_lane(w, LLVMGetOperand(call, NAMED_NUMBER)),
                            of_first_lane(w, LLVMGetOperand(call, NAMED_THREADS)),
                            build_intrinsic(w->unit, "llvm.ctpop", TYPES(word), VALUES(bits)),
                            int_like(word, (barrier_flags(call) & BARRIER_WAITS) != 0)));
    set_items(w, call, &votes);
}

static LLVMValueRef lane_of_address(struct widener *w, LLVMValueRef address)
{
    return LLVMBuildLShr(w->builder, address, int_like(LLVMTypeOf(address), 2), "");
}

void widen_pull(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef address = LLVMGetOperand(call, 0), table[MAX_PARTS] = {0}, results[MAX_PARTS];
    get_parts(w, LLVMGetOperand(call, 1), table);
    FOR_PARTS (p, w)
        table[p] = blend(w, p, table[p], LLVMConstNull(LLVMTypeOf(table[p])));
    if (is_uniform(shape(w, call)))
        results[0] = pick_lane(w, table, lane_of_address(w, get_scalar(w, address, 0)));
    else
        FOR_PARTS (p, w)
            results[p] =
                permute(w, table, w->plan->parts, lane_of_address(w, get_vector(w, address, p)));
    set_items(w, call, results);
}

void widen_push(struct widener *w, LLVMValueRef call)
{
    LLVMTypeRef type = vector_type(w, LLVMTypeOf(call));
    LLVMValueRef vectors[MAX_PARTS] = {0};
    FOR_PARTS (p, w)
        vectors[p] = LLVMConstNull(type);
    LLVMValueRef table = spill_parts(w, vectors);
    FOR_PARTS (p, w) {
        LLVMValueRef lanes =
            LLVMBuildAnd(w->builder, lane_of_address(w, get_vector(w, LLVMGetOperand(call, 0), p)),
                         int_like(type, gang_size(w->plan) - 1), "");
        LLVMValueRef pointers = LLVMBuildGEP2(w->builder, LLVMTypeOf(call), table, &lanes, 1, "");
        build_scatter(w, get_vector(w, LLVMGetOperand(call, 1), p), pointers, w->mask.part[p]);
    }
    FOR_PARTS (p, w)
        vectors[p] = LLVMBuildLoad2(
            w->builder, type,
            LLVMBuildGEP2(w->builder, type, table, VALUES(const_int(w->unit, 32, p)), ""), "");
    set_items(w, call, vectors);
}
