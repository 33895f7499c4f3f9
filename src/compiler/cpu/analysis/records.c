/* Finds arrays of structs, and threads that each take a few neighbouring elements. Field by field
 * these would be gathers; together they are whole vectors and a transposition in registers. */
#include "compiler/cpu/analysis/records.h"

#include "compiler/cpu/analysis/fast_paths.h"
#include "compiler/cpu/analysis/linear.h"
#include "compiler/cpu/analysis/windows.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

/* In instructions. */
enum { FURTHEST_APART = 400 };

static int64_t access_size(const struct analysis *analysis, LLVMValueRef access)
{
    return (int64_t)LLVMStoreSizeOfType(analysis->plan->layout, accessed_type(access));
}

static bool is_plain(const struct analysis *analysis, LLVMValueRef access)
{
    if ((!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) || observes_wave(access))
        return false;
    LLVMTypeRef type = accessed_type(access);
    return !is_composite(type) && !is_pointer(type) &&
           (int64_t)LLVMSizeOfTypeInBits(analysis->plan->layout, type) ==
               8 * access_size(analysis, access);
}

static bool may_pass(const struct analysis *analysis, LLVMValueRef access, LLVMValueRef other)
{
    if (is_pure(other))
        return true;
    if (!is_plain(analysis, other))
        return false;
    unsigned a = space_of(base_object(address_of(access))),
             b = space_of(base_object(address_of(other)));
    return (LLVMIsALoadInst(access) && LLVMIsALoadInst(other)) ||
           (a != SPACE_FLAT && b != SPACE_FLAT &&
            is_block_memory(address_of(access)) != is_block_memory(address_of(other)));
}

/* Where the members found so far lie, in elements from the first of them. */
struct places {
    int64_t at[MOST_FIELDS], lowest, highest;
    struct expansion first;
};

/* The linear form also finds sums of many terms, and the expansion those that LLVM has reshaped. */
static bool lies_near(const struct analysis *analysis, LLVMValueRef first,
                      const struct places *places, LLVMValueRef other, int64_t *out_bytes)
{
    if (base_object(address_of(first)) != base_object(address_of(other)))
        return false;
    struct linear a = linear_form(analysis, address_of(first)),
                  b = linear_form(analysis, address_of(other));
    *out_bytes = b.constant - a.constant;
    if (differ_by_constant(a, b))
        return true;
    struct expansion expanded = expand_address(analysis->plan->layout, address_of(other));
    return find_distance(&places->first, &expanded, out_bytes) && *out_bytes > -SMALL_OFFSET &&
           *out_bytes < SMALL_OFFSET;
}

static bool try_to_add(const struct analysis *analysis, struct record *record,
                       struct places *places, LLVMValueRef other)
{
    LLVMValueRef first = record->members[0];
    int64_t size = access_size(analysis, first);
    if (opcode_of(other) != opcode_of(first) || !is_plain(analysis, other) ||
        access_size(analysis, other) != size || map_get(&analysis->plan->records, other) ||
        (LLVMIsALoadInst(other) && shape_of(analysis, other).level != LEVEL_LANE))
        return false;
    int64_t bytes;
    if (!lies_near(analysis, first, places, other, &bytes) || bytes % size)
        return false;
    int64_t at = bytes / size;
    if (at - places->lowest >= record->width || places->highest - at >= record->width)
        return false;
    for (unsigned i = 0; i < record->count; i++)
        if (places->at[i] == at)
            return false;
    places->lowest = at < places->lowest ? at : places->lowest;
    places->highest = at > places->highest ? at : places->highest;
    places->at[record->count] = at;
    record->members[record->count++] = other;
    return true;
}

static void find_members(const struct analysis *analysis, struct record *record)
{
    LLVMValueRef first = record->members[0], other = first;
    struct places places = {.first = expand_address(analysis->plan->layout, address_of(first))};
    for (int i = 0; i < FURTHEST_APART && (other = LLVMGetNextInstruction(other)); i++)
        if (!try_to_add(analysis, record, &places, other) && !may_pass(analysis, first, other))
            break;
    unsigned anchor = LLVMIsAStoreInst(first) ? record->count - 1 : 0;
    for (unsigned i = 0; i < record->count; i++)
        record->fields[i] = (unsigned)(places.at[i] - places.lowest);
    record->anchor = record->members[anchor];
    record->anchor_field = record->fields[anchor];
}

bool fits_vector(const struct plan *plan, LLVMTypeRef type)
{
    uint64_t bits = LLVMSizeOfTypeInBits(plan->layout, type);
    return !is_composite(type) && (bits == 8 || bits == 16 || bits == 32 || bits == 64);
}

static bool may_be_member(const struct analysis *analysis, LLVMValueRef access)
{
    return is_plain(analysis, access) && fits_vector(analysis->plan, accessed_type(access)) &&
           (!LLVMIsALoadInst(access) || shape_of(analysis, access).level == LEVEL_LANE);
}

/* The fields of the record that an access could start, or 0. */
static unsigned width_from(const struct analysis *analysis, LLVMValueRef access)
{
    if (!may_be_member(analysis, access))
        return 0;
    int64_t stride = shape_of(analysis, address_of(access)).stride;
    int64_t size = access_size(analysis, access);
    bool is_record = stride > size && stride <= MOST_FIELDS * size && stride % size == 0;
    return is_record ? (unsigned)(stride / size) : 0;
}

/* Lanes that store whole clusters in turn leave what they would leave field by field, provided
 * that any two have the same bytes or none in common. In CUDA, whose lanes keep no order, any other
 * two would race. */
static bool never_overlaps_partly(const struct analysis *analysis, LLVMValueRef store, int64_t span)
{
    if (analysis->plan->unit->is_cuda)
        return true;
    struct linear place = linear_form(analysis, address_of(store));
    if (!place.index || !is_uniform(shape_of(analysis, place.base)))
        return false;
    int64_t number, factor = 1;
    bool shifts = opcode_of(place.index) == LLVMShl;
    if ((shifts || opcode_of(place.index) == LLVMMul) &&
        integer_constant(LLVMGetOperand(place.index, 1), &number) && number > 0) {
        bool is_exact = LLVMGetNSW(place.index) || LLVMGetNUW(place.index);
        if (shifts && number < MOST_FIELDS)
            factor = 1LL << number;
        else if (!shifts && is_exact && number <= SMALL_OFFSET)
            factor = number;
    }
    return place.scale <= SMALL_OFFSET && place.scale * factor >= span;
}

/* Narrows the record to its members, if each lane can move those at once. */
static bool make_cluster(const struct analysis *analysis, struct record *record)
{
    unsigned width = 0;
    for (unsigned i = 0; i < record->count; i++)
        width = record->fields[i] < width ? width : record->fields[i] + 1;
    int64_t span = width * access_size(analysis, record->anchor);
    if (record->count < 2 || span > CLUSTER_BYTES || span % (int64_t)sizeof(uint32_t))
        return false;
    if (LLVMIsAStoreInst(record->anchor) &&
        (record->count < width || !never_overlaps_partly(analysis, record->anchor, span)))
        return false;
    record->width = width;
    record->is_cluster = true;
    return true;
}

static void keep_record(struct plan *plan, struct record record)
{
    struct record *kept = ALLOCATE(struct record, 1);
    *kept = record;
    for (unsigned i = 0; i < record.count; i++)
        MAP_PUT(&plan->records, record.members[i], kept);
}

static void start_record(struct plan *plan, const struct analysis *analysis, LLVMValueRef first)
{
    struct record record = {.members = {first}, .count = 1, .width = width_from(analysis, first)};
    if (!record.width)
        return;
    find_members(analysis, &record);
    bool is_sparse = record.width * access_size(analysis, first) > 2LL * CLUSTER_BYTES;
    if ((is_sparse && make_cluster(analysis, &record)) ||
        record.width <= plan->target->costs.gather * record.count)
        keep_record(plan, record);
}

void plan_records(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (instruction, function)
            if (!map_get(&plan->records, instruction))
                start_record(plan, map_get(&plan->analyses, function), instruction);
}

static bool is_small_table(const struct plan *plan, LLVMValueRef object)
{
    uint64_t largest = (uint64_t)plan->target->costs.largest_table * plan->lanes * sizeof(uint32_t);
    return LLVMIsAGlobalVariable(object) && !LLVMIsDeclaration(object) &&
           LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(object)) <= largest;
}

bool is_dense(const struct analysis *analysis, LLVMValueRef access)
{
    const struct plan *plan = analysis->plan;
    struct shape address = shape_of(analysis, address_of(access));
    if (address.stride != NO_STRIDE)
        return llabs(address.stride) <=
               access_size(analysis, access) * plan->target->costs.longest_span;
    return address.level < LEVEL_LANE ||
           (LLVMIsALoadInst(access) && is_small_table(plan, base_object(address_of(access))));
}

/* Whether the lanes lie at known offsets that are uneven and far apart, as in a tile's rows. */
static bool is_spread(const struct analysis *analysis, LLVMValueRef access)
{
    const struct plan *plan = analysis->plan;
    const int64_t *offsets = shape_of(analysis, address_of(access)).offsets;
    int64_t reach = access_size(analysis, access) * plan->target->costs.longest_span * plan->lanes;
    bool is_far = false;
    for (unsigned lane = 1; offsets && lane < plan->lanes; lane++) {
        if (llabs(offsets[lane] - offsets[lane - 1]) <= access_size(analysis, access))
            return false;
        is_far |= llabs(offsets[lane]) > reach;
    }
    return is_far;
}

static bool find_cluster(const struct analysis *analysis, LLVMValueRef first, unsigned bytes,
                         struct record *record)
{
    unsigned room = bytes / (unsigned)access_size(analysis, first);
    *record = (struct record){.members = {first}, .count = 1, .width = room};
    find_members(analysis, record);
    return make_cluster(analysis, record);
}

static bool has_windows(const struct analysis *analysis, LLVMValueRef load, unsigned fields)
{
    struct windows windows;
    return LLVMIsALoadInst(load) &&
           find_windows(analysis->plan, shape_of(analysis, address_of(load)).offsets,
                        access_size(analysis, load), fields, &windows);
}

/* A load that has windows alone takes in only as many neighbours as can share such. */
static void start_cluster(struct plan *plan, const struct analysis *analysis, LLVMValueRef first)
{
    struct record record;
    if (!may_be_member(analysis, first))
        return;
    if (has_windows(analysis, first, 1)) {
        for (unsigned bytes = CLUSTER_BYTES; bytes > access_size(analysis, first); bytes /= 2) {
            if (find_cluster(analysis, first, bytes, &record) &&
                has_windows(analysis, first, record.width)) {
                keep_record(plan, record);
                return;
            }
        }
    } else if ((!is_dense(analysis, first) || is_spread(analysis, first)) &&
               find_cluster(analysis, first, CLUSTER_BYTES, &record)) {
        keep_record(plan, record);
    }
}

/* Comes after the fast paths, in which many accesses turn out dense. */
void plan_clusters(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    FOR_FUNCTIONS (function, unit->module) {
        const struct analysis *analysis = map_get(&plan->analyses, function);
        if (!analysis || plan->options->debug)
            continue;
        const struct analysis **likely = likely_analyses(analysis);
        for (unsigned i = 0; i < analysis->flow.count; i++)
            FOR_BLOCK (instruction, analysis->flow.nodes[i]->block)
                if (!map_get(&plan->records, instruction))
                    start_cluster(plan, likely[i], instruction);
    }
}
