/* Loads and stores. From best to worst: one scalar; one vector; a few vectors or windows, and
 * shuffles; one of those behind a check of the addresses; a gather or scatter; lane by lane. */
#include "compiler/cpu/memory/memory.h"

#include "base/invariant.h"
#include "abi/check_list.h"
#include "compiler/cpu/analysis/fast_paths.h"
#include "compiler/ir/primitive.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/explain.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/access.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

static bool is_atomic(LLVMValueRef access)
{
    return LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

/* Whether another CPU thread may be watching. */
static bool is_signal(LLVMValueRef access)
{
    return (LLVMGetVolatile(access) || is_atomic(access)) && !is_block_memory(address_of(access));
}

static LLVMValueRef move_wide(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointer,
                              LLVMValueRef value, bool as_vector)
{
    LLVMTypeRef type =
        as_vector ? LLVMVectorType(int_type(w->unit, 64), 2) : int_type(w->unit, 8 * WIDEST_ACCESS);
    LLVMValueRef access =
        value ? LLVMBuildStore(w->builder, LLVMBuildBitCast(w->builder, value, type, ""), pointer)
              : LLVMBuildLoad2(w->builder, type, pointer, "");
    LLVMSetVolatile(access, true);
    LLVMSetAlignment(access, as_vector ? 1 : WIDEST_ACCESS);
    if (!as_vector)
        LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
    return value ? access : LLVMBuildBitCast(w->builder, access, LLVMTypeOf(instruction), "");
}

/* As a plain number, 16 bytes would move as two halves, and another thread could see one without
 * the other. A vector's move bears an address that is not aligned, as the chip's does. */
static LLVMValueRef build_wide_signal(struct widener *w, LLVMValueRef instruction,
                                      LLVMValueRef pointer, LLVMValueRef value)
{
    if (w->plan->target->moves_vectors_whole)
        return move_wide(w, instruction, pointer, value, true);
    LLVMValueRef address = LLVMBuildPtrToInt(w->builder, pointer, int_type(w->unit, 64), "");
    LLVMValueRef excess =
        LLVMBuildAnd(w->builder, address, const_int(w->unit, 64, WIDEST_ACCESS - 1), "");
    struct choice aligned = choice_begin(w, LLVMBuildIsNull(w->builder, excess, ""));
    choice_expect(w, &aligned, true);
    LLVMValueRef whole = move_wide(w, instruction, pointer, value, false);
    choice_else(w, &aligned);
    LLVMValueRef in_halves = move_wide(w, instruction, pointer, value, true);
    choice_end(w, &aligned, &whole, &in_halves, value ? 0 : 1);
    return whole;
}

static bool is_wide_signal(const struct widener *w, LLVMValueRef access)
{
    LLVMTypeRef type = accessed_type(access), element = scalar_type(type);
    return is_signal(access) && !is_composite(element) && !is_pointer(element) &&
           LLVMSizeOfTypeInBits(w->plan->layout, type) == 8ULL * WIDEST_ACCESS &&
           LLVMGetAlignment(access) >= WIDEST_ACCESS &&
           LLVMGetOrdering(access) <= LLVMAtomicOrderingMonotonic;
}

LLVMValueRef build_scalar_access(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointer,
                                 LLVMValueRef value)
{
    if (is_wide_signal(w, instruction))
        return build_wide_signal(w, instruction, pointer, value);
    LLVMValueRef access =
        value ? LLVMBuildStore(w->builder, value, pointer)
              : LLVMBuildLoad2(w->builder, target_type(w, LLVMTypeOf(instruction)), pointer, "");
    LLVMSetAlignment(access, 1);
    if (finds_bounds(w->plan, instruction))
        mark_invariant(w->unit, access);
    if (is_signal(instruction)) {
        LLVMSetVolatile(access, true);
        LLVMSetOrdering(access, LLVMGetOrdering(instruction));
        if (is_atomic(instruction))
            LLVMSetAlignment(access, LLVMGetAlignment(instruction));
    }
    return access;
}

static void access_scattered(const struct access *access, const struct address *address, bool rare,
                             LLVMValueRef *results)
{
    struct widener *w = access->w;
    const struct record *record = access->record;
    bool by_scalars = !rare && scalars_pay(access, address);
    for (unsigned i = 0; i < record->count; i++) {
        int64_t bytes = ((int64_t)record->fields[i] - record->anchor_field) * access->size;
        FOR_PARTS (p, w) {
            if (by_scalars) {
                results[i * w->plan->parts + p] =
                    access_scalars(w, record->members[i], address, bytes, p);
                continue;
            }
            LLVMValueRef pointers = build_byte_offset(w->unit, address_pointers(w, address, p),
                                                      const_int(w->unit, 64, bytes));
            results[i * w->plan->parts + p] = (rare ? access_pointers_rarely : access_pointers)(
                w, record->members[i], pointers, p);
        }
    }
}

/* Whether each part has one element, or one vector of them. */
static bool is_in_order(const struct access *access, const struct address *address)
{
    const int64_t *offsets = address->place.offsets;
    bool in_order = address->regular && !access->record->width &&
                    (offsets[1] == 0 || offsets[1] == access->size);
    for (unsigned lane = 2; in_order && lane < access->w->plan->lanes; lane++)
        in_order = offsets[lane] == offsets[1] * lane;
    return in_order;
}

/* Whether it is the copy of an access that runs when the checker has excused a failed bounds test.
 */
static bool is_excused(const struct widener *w, LLVMValueRef access)
{
    if (w->plan->options->checks != CHECK_MEMORY)
        return false;
    const struct node *node = flow_node(&w->analysis->flow, LLVMGetInstructionParent(access));
    if (node->predecessors.count != 1)
        return false;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(node->predecessors.items[0]->block);
    LLVMValueRef test =
        LLVMIsConditional(branch) ? LLVMIsAICmpInst(LLVMGetCondition(branch)) : NULL;
    return test && calls_primitive(LLVMGetOperand(test, 0), PRIMITIVE_CHECK_GANG);
}

static void access_vectors(const struct access *access)
{
    struct widener *w = access->w;
    struct address address;
    address_find(w, address_of(access->instruction), &address);
    access_results results, scattered;
    unsigned loads = access->stores ? 0 : access->record->count;
    const char *slow = access->stores ? "scatter" : "gather";
    struct place guess = {0};
    if (is_excused(w, access->instruction) && !is_in_order(access, &address)) {
        access_scattered(access, &address, true, results);
    } else if (w->plan->options->lean && !is_in_order(access, &address)) {
        access_scattered(access, &address, access->size < (int64_t)sizeof(int32_t), results);
    } else if (load_by_quads(access, &address, results) ||
               load_through_windows(access, &address, results)) {
        /* A few plain loads, and nothing to explain. */
    } else if (access->record->is_cluster) {
        explain(w, access->instruction, slow, "each lane moves its neighbouring fields at once");
        access_cluster(access, &address, results);
    } else if (address.regular && is_cheap(access, address.place.offsets)) {
        access_place(access, &address.place, results);
    } else if (!address.regular && address_likely_offsets(w, &address, guess.offsets) &&
               is_cheap(access, guess.offsets)) {
        if (!address.alone)
            explain(w, access->instruction, slow,
                    "only when a check at run time finds the lanes' addresses out of order");
        struct choice right = choice_begin(w, address_check_guess(w, &address, &guess));
        choice_expect(w, &right, true);
        access_place(access, &guess, results);
        choice_else(w, &right);
        /* An index that is known to be in order fails the check only where it wraps round. */
        access_scattered(access, &address, address.alone != NULL, scattered);
        choice_end(w, &right, results, scattered, loads * w->plan->parts);
    } else if (loads != 1 || !look_up_in_registers(access, &address, results)) {
        explain(w, access->instruction, slow,
                address.regular ? "neighbouring lanes' addresses are a constant step apart, but "
                                  "too far to share vectors"
                                : "the address does not follow threadIdx.x by a constant step");
        access_scattered(access, &address, false, results);
    }
    for (unsigned i = 0; i < loads; i++)
        set_items(w, access->record->members[i], results + (size_t)i * w->plan->parts);
}

static LLVMValueRef access_one_lane(struct widener *w, LLVMValueRef instruction,
                                    LLVMValueRef *operands, void *unused)
{
    (void)unused;
    if (LLVMIsALoadInst(instruction))
        return build_scalar_access(w, instruction, operands[0], NULL);
    return build_scalar_access(w, instruction, operands[1], operands[0]);
}

static void access_lane_by_lane(struct widener *w, LLVMValueRef instruction, const char *why)
{
    explain(w, instruction, "lane by lane", why);
    each_lane(w, instruction, access_one_lane, NULL);
}

static void access_record(struct widener *w, LLVMValueRef instruction, int64_t size)
{
    const struct record lone = {.anchor = instruction, .members = {instruction}, .count = 1};
    const struct record *record = map_get(&w->plan->records, instruction) ?: &lone;
    if (record->anchor != instruction)
        return;
    struct access access = {.w = w,
                            .record = record,
                            .instruction = instruction,
                            .stores = LLVMIsAStoreInst(instruction) != NULL,
                            .size = size};
    if (is_signal(instruction))
        build_compiler_fence(w->unit);
    access_vectors(&access);
    if (is_signal(instruction))
        build_compiler_fence(w->unit);
}

static void access_lanes(struct widener *w, LLVMValueRef instruction)
{
    LLVMTypeRef type = accessed_type(instruction);
    uint64_t bits = LLVMSizeOfTypeInBits(w->plan->layout, type);
    ASSERT(!is_short_pointer(type));
    if (!fits_vector(w->plan, type))
        access_lane_by_lane(w, instruction, "vectors cannot hold this type");
    else if (is_signal(instruction) && is_atomic(instruction))
        access_lane_by_lane(w, instruction, "the access is atomic");
    else
        access_record(w, instruction, (int64_t)bits / 8);
}

void widen_load(struct widener *w, LLVMValueRef load)
{
    enum level level = shape(w, load).level;
    LLVMValueRef pointer = LLVMGetOperand(load, 0), results[MAX_PARTS];
    if (level == LEVEL_LANE) {
        access_lanes(w, load);
        return;
    }
    if (level == LEVEL_PART)
        FOR_PARTS (p, w)
            results[p] = load_for_part(w, load, get_scalar(w, pointer, p), p);
    else
        results[0] = build_scalar_access(w, load, get_scalar(w, pointer, 0), NULL);
    set_items(w, load, results);
}

void widen_store(struct widener *w, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), pointer = LLVMGetOperand(store, 1);
    bool is_alone = is_one_thread(w) || !map_get(&w->plan->records, store);
    if (is_alone && is_uniform(shape(w, value)) && is_uniform(shape(w, pointer)))
        build_scalar_access(w, store, get_scalar(w, pointer, 0), get_scalar(w, value, 0));
    else
        access_lanes(w, store);
}
