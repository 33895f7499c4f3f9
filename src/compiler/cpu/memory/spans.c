/* Accesses whose lanes lie at constant offsets within a few vectors of memory. No form but that
 * of in_place.h touches memory for an inactive lane. None claims alignment: the chip forgives a
 * misaligned pointer too. */
#include "compiler/cpu/memory/access.h"

#include "base/invariant.h"
#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/in_place.h"
#include "compiler/cpu/memory/prefetch.h"
#include "compiler/cpu/memory/streaming.h"
#include "compiler/ir/inspect.h"

/* The fewest lanes in a row, on average, that earn a masked access of their own. */
enum { SHORTEST_RUN = 4 };

/* The elements from the lowest to the highest that a part touches, as whole vectors. */
struct span {
    int64_t start; /* in bytes from the base */
    unsigned length;
    int64_t element_of[MAX_LANES];
    int64_t lane_of[MOST_FIELDS * MAX_LANES]; /* `lanes` where there is none */
    bool in_order;                            /* lane l has element l */
    bool dense;                               /* every element has a lane */
};

static bool all_zero(const struct widener *w, const int64_t *offsets)
{
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        if (offsets[lane])
            return false;
    return true;
}

static bool has_masked_form(const struct access *access)
{
    unsigned smallest = access->w->plan->target->smallest_masked;
    return smallest && access->size >= smallest;
}

static bool span_record(const struct access *access, const int64_t *offsets, struct span *span)
{
    const struct record *record = access->record;
    unsigned lanes = access->w->plan->lanes;
    span->start = -(int64_t)record->anchor_field * access->size;
    span->length = record->width * lanes;
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (offsets[lane] != (int64_t)lane * record->width * access->size)
            return false;
        for (unsigned i = 0; i < record->count; i++)
            span->lane_of[lane * record->width + record->fields[i]] = lane;
    }
    return true;
}

static bool span_lone(const struct access *access, const int64_t *offsets, struct span *span)
{
    unsigned lanes = access->w->plan->lanes;
    uint64_t longest = (uint64_t)access->w->plan->target->costs.longest_span * lanes;
    ASSERT(longest <= COUNT_OF(span->lane_of));
    for (unsigned lane = 0; lane < lanes; lane++)
        span->start = offsets[lane] < span->start ? offsets[lane] : span->start;
    span->in_order = true;
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint64_t distance = (uint64_t)offsets[lane] - (uint64_t)span->start;
        uint64_t element = distance / (uint64_t)access->size;
        if (distance % (uint64_t)access->size || element >= longest)
            return false;
        /* An element's mask bit can follow only one lane. */
        if (span->lane_of[element] != lanes && !access->w->mask.full)
            return false;
        span->element_of[lane] = (int64_t)element;
        span->lane_of[element] = lane;
        span->in_order &= element == lane;
        while (span->length <= element)
            span->length += lanes;
    }
    return true;
}

/* Returns false if a gather or scatter would be better. */
static bool find_span(const struct access *access, const int64_t *offsets, struct span *span)
{
    unsigned lanes = access->w->plan->lanes;
    *span = (struct span){.dense = true};
    for (size_t i = 0; i < COUNT_OF(span->lane_of); i++)
        span->lane_of[i] = lanes;
    if (!(access->record->width ? span_record : span_lone)(access, offsets, span))
        return false;
    for (unsigned i = 0; i < span->length; i++)
        span->dense &= span->lane_of[i] != lanes;
    return span->in_order || has_masked_form(access) || (span->dense && access->w->mask.full);
}

/* Rows that are shorter than a vector: each can be one masked access. */
static bool has_few_runs(const struct access *access, const int64_t *offsets)
{
    unsigned count = 1, lanes = access->w->plan->lanes;
    for (unsigned lane = 1; lane < lanes; lane++)
        count += (uint64_t)offsets[lane] != (uint64_t)offsets[lane - 1] + (uint64_t)access->size;
    return !access->record->width && has_masked_form(access) && count <= lanes / SHORTEST_RUN;
}

static LLVMValueRef build_masked_store(struct widener *w, LLVMValueRef value, LLVMValueRef start,
                                       LLVMValueRef mask)
{
    return build_intrinsic(w->unit, "llvm.masked.store",
                           TYPES(LLVMTypeOf(value), LLVMTypeOf(start)), VALUES(value, start, mask));
}

/* Runs go in the order of their lanes, so that of two stores to one address the later lane's stays.
 */
static LLVMValueRef access_runs(const struct access *access, const struct place *place,
                                unsigned part)
{
    struct widener *w = access->w;
    LLVMTypeRef type = vector_type(w, accessed_type(access->instruction)),
                pointer = pointer_type(w->unit);
    LLVMValueRef value = access->stores
                             ? get_vector(w, LLVMGetOperand(access->instruction, 0), part)
                             : LLVMConstNull(type);
    for (unsigned first = 0, end; first < w->plan->lanes; first = end) {
        int64_t members[MAX_LANES] = {0};
        for (end = first;
             end < w->plan->lanes &&
             place->offsets[end] == place->offsets[first] + (end - first) * access->size;
             end++)
            members[end] = 1;
        LLVMValueRef mask = const_lanes(w, int_type(w->unit, 1), members);
        mask = blend(w, part, mask, LLVMConstNull(LLVMTypeOf(mask)));
        LLVMValueRef start =
            build_byte_offset(w->unit, place->base[part],
                              const_int(w->unit, 64, place->offsets[first] - first * access->size));
        if (access->stores)
            build_masked_store(w, value, start, mask);
        else
            value = build_intrinsic(w->unit, "llvm.masked.load", TYPES(type, pointer),
                                    VALUES(start, mask, value));
    }
    return value;
}

bool is_cheap(const struct access *access, const int64_t *offsets)
{
    struct span span;
    return (!access->record->width && all_zero(access->w, offsets)) ||
           find_span(access, offsets, &span) || has_few_runs(access, offsets);
}

static LLVMValueRef stored_span(const struct access *access, const struct span *span, unsigned part)
{
    if (access->record->width)
        return record_interleave(access, part);
    LLVMValueRef value = get_vector(access->w, LLVMGetOperand(access->instruction, 0), part);
    return span->in_order ? value : shuffle_vector(access->w, value, span->lane_of, span->length);
}

/* A kernel that walks along rows loses lanes at their ends, so most of its parts are full or empty.
 * Without mask registers, a masked store costs more than finding that out. */
static bool masks_mark_edges(const struct plan *plan)
{
    return !plan->target->has_mask_registers && !plan->target->imitates_masks &&
           (runs_in_strips(plan->options) || plan->gangs_in_turn);
}

static LLVMValueRef store_at_edge(struct widener *w, LLVMValueRef value, LLVMValueRef start,
                                  LLVMValueRef mask)
{
    struct choice gaps = choice_begin(w, vector_any(w, LLVMBuildNot(w->builder, mask, "")));
    struct choice some = choice_begin(w, vector_any(w, mask));
    build_masked_store(w, value, start, mask);
    choice_end(w, &some, NULL, NULL, 0);
    choice_else(w, &gaps);
    LLVMValueRef plain = LLVMBuildStore(w->builder, value, start);
    LLVMSetAlignment(plain, 1);
    choice_end(w, &gaps, NULL, NULL, 0);
    return plain;
}

static LLVMValueRef access_span(const struct access *access, LLVMValueRef start,
                                const struct span *span, unsigned part)
{
    struct widener *w = access->w;
    bool in_place =
        blends_in_place(w, access->instruction) && span->length * access->size <= SHARED_MARGIN;
    if (!w->mask.full && !has_masked_form(access) && !in_place) {
        LLVMValueRef steps = const_lane_numbers(w, int_type(w->unit, 64), access->size);
        return access_pointers(w, access->instruction, build_byte_offset(w->unit, start, steps),
                               part);
    }
    LLVMValueRef value = access->stores ? stored_span(access, span, part) : NULL;
    LLVMTypeRef element = access->record->width
                              ? int_type(w->unit, 8 * (unsigned)access->size)
                              : target_type(w, accessed_type(access->instruction));
    LLVMTypeRef type = LLVMVectorType(element, span->length), pointer = LLVMTypeOf(start);
    if (span->dense && w->mask.full) {
        LLVMValueRef plain = value ? LLVMBuildStore(w->builder, value, start)
                                   : LLVMBuildLoad2(w->builder, type, start, "");
        LLVMSetAlignment(plain, 1);
        return plain;
    }
    LLVMValueRef mask = w->mask.part[part];
    mask = span->in_order ? mask : shuffle_vector(w, mask, span->lane_of, span->length);
    if (in_place)
        return access_in_place(w, access->instruction, type, value, start, mask);
    if (value && span->in_order && masks_mark_edges(w->plan))
        return store_at_edge(w, value, start, mask);
    if (value)
        return build_masked_store(w, value, start, mask);
    return build_intrinsic(w->unit, "llvm.masked.load", TYPES(type, pointer),
                           VALUES(start, mask, inactive_lanes(w, type)));
}

static void sort_loaded(const struct access *access, const struct span *span, LLVMValueRef whole,
                        LLVMValueRef *results)
{
    struct widener *w = access->w;
    if (!access->record->width)
        results[0] =
            span->in_order ? whole : shuffle_vector(w, whole, span->element_of, w->plan->lanes);
    else
        for (unsigned i = 0; i < access->record->count; i++)
            results[(size_t)i * w->plan->parts] = record_extract(access, whole, i);
}

static void access_spans(const struct access *access, const struct place *place,
                         const struct span *span, LLVMValueRef *results)
{
    struct widener *w = access->w;
    int64_t bytes = span->length * access->size;
    LLVMValueRef starts[MAX_PARTS] = {0};
    FOR_PARTS (p, w)
        starts[p] = build_byte_offset(w->unit, place->base[p], const_int(w->unit, 64, span->start));
    LLVMValueRef distance = prefetch_distance(w, access->record->members[0], bytes);
    /* The next block goes on where this one ends, rather than in other rows. */
    bool streams = access->stores && span->dense && distance && LLVMIsConstant(distance);
    /* Parts of one row are aligned alike. One branch for them keeps their code interleaved. */
    unsigned together = parts_in_row(w->plan);
    for (unsigned first = 0; first < w->plan->parts; first += together) {
        LLVMValueRef bypass =
            streams ? should_bypass_cache(w, access->instruction, starts, bytes, first, together)
                    : NULL;
        struct choice choice = {0};
        if (bypass) {
            choice = choice_begin(w, bypass);
            for (unsigned p = first; p < first + together; p++)
                build_bypassing_store(w, starts[p], stored_span(access, span, p));
            choice_else(w, &choice);
        }
        for (unsigned p = first; p < first + together; p++) {
            prefetch_part(w, starts[p], distance, bytes, p);
            LLVMValueRef whole = access_span(access, starts[p], span, p);
            if (!access->stores)
                sort_loaded(access, span, whole, results + p);
        }
        if (bypass)
            choice_end(w, &choice, NULL, NULL, 0);
    }
}

LLVMValueRef load_for_part(struct widener *w, LLVMValueRef load, LLVMValueRef pointer,
                           unsigned part)
{
    if (!w->mask.full && w->plan->parts > 1)
        pointer = LLVMBuildSelect(w->builder, vector_any(w, w->mask.part[part]), pointer,
                                  environment_load(w, ENV_LAUNCH), "");
    return build_scalar_access(w, load, pointer, NULL);
}

/* Of the lanes that store to one address, the last wins. */
static void store_for_part(struct widener *w, LLVMValueRef store, LLVMValueRef pointer,
                           unsigned part)
{
    struct choice some = choice_begin(w, vector_any(w, w->mask.part[part]));
    LLVMValueRef value = LLVMGetOperand(store, 0);
    if (shape(w, value).level < LEVEL_LANE && !shape(w, value).offsets) {
        value = get_scalar(w, value, part);
    } else {
        LLVMTypeRef type = int_type(w->unit, w->plan->lanes);
        LLVMValueRef bits = LLVMBuildBitCast(w->builder, w->mask.part[part], type, "");
        LLVMValueRef after = build_intrinsic(w->unit, "llvm.ctlz", TYPES(type),
                                             VALUES(bits, const_int(w->unit, 1, 1)));
        value = LLVMBuildExtractElement(
            w->builder, get_vector(w, value, part),
            LLVMBuildSub(w->builder, int_like(type, w->plan->lanes - 1), after, ""), "");
    }
    build_scalar_access(w, store, pointer, value);
    choice_end(w, &some, NULL, NULL, 0);
}

void access_place(const struct access *access, const struct place *place, LLVMValueRef *results)
{
    struct widener *w = access->w;
    struct span span;
    if (!all_zero(w, place->offsets) && find_span(access, place->offsets, &span)) {
        access_spans(access, place, &span, results);
        return;
    }
    FOR_PARTS (p, w) {
        if (!all_zero(w, place->offsets))
            results[p] = access_runs(access, place, p);
        else if (access->stores)
            store_for_part(w, access->instruction, place->base[p], p);
        else
            results[p] = splat(w, load_for_part(w, access->instruction, place->base[p], p));
    }
}
