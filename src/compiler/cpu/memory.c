/* Loads and stores. From best to worst: one scalar; one vector; a few vectors and a shuffle; a
 * gather or scatter. No form touches memory for an inactive lane. Vector accesses claim no
 * alignment, since the chip forgives a misaligned pointer too. */
#include "compiler/cpu/address.h"

#include <llvm-c/Target.h>

/* The most vectors that a shuffled access covers. */
enum { LONGEST_SPAN = 4 };

struct access {
    struct widener *w;
    LLVMValueRef instruction;
    LLVMValueRef stored; /* the scalar value; NULL in a load */
    LLVMTypeRef element;
    int64_t size;
};

/* The elements from the lowest to the highest that a part touches. */
struct span {
    int64_t start; /* in bytes from the base */
    unsigned length;
    int64_t element_of[MAX_LANES];
    int64_t lane_of[LONGEST_SPAN * MAX_LANES]; /* `lanes` where there is none */
    bool contiguous, shared_elements;
};

bool is_block_memory(LLVMValueRef pointer)
{
    unsigned space = space_of(base_object(pointer));
    return space == SPACE_SHARED || space == SPACE_PRIVATE;
}

static bool is_atomic(LLVMValueRef access)
{
    return LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

/* Whether another CPU thread may be watching. */
static bool is_signal(LLVMValueRef access)
{
    return (LLVMGetVolatile(access) || is_atomic(access)) && !is_block_memory(address_of(access));
}

LLVMValueRef build_scalar_access(struct widener *w, LLVMValueRef instruction, LLVMValueRef pointer,
                                 LLVMValueRef value)
{
    LLVMValueRef access =
        value ? LLVMBuildStore(w->builder, value, pointer)
              : LLVMBuildLoad2(w->builder, target_type(w, LLVMTypeOf(instruction)), pointer, "");
    LLVMSetAlignment(access, 1);
    if (is_signal(instruction)) {
        LLVMSetVolatile(access, true);
        LLVMSetOrdering(access, LLVMGetOrdering(instruction));
        if (is_atomic(instruction))
            LLVMSetAlignment(access, LLVMGetAlignment(instruction));
    }
    return access;
}

static bool all_zero(const struct widener *w, const int64_t *offsets)
{
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        if (offsets[lane])
            return false;
    return true;
}

static bool has_masked_form(const struct access *access)
{
    const struct target *target = &access->w->plan->target;
    return target->avx512 || (target->avx2 && access->size >= 4);
}

/* Returns false if a gather or scatter would be better. */
static bool find_span(const struct access *access, const int64_t *offsets, struct span *span)
{
    unsigned lanes = access->w->plan->lanes;
    int64_t lowest = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        lowest = offsets[lane] < lowest ? offsets[lane] : lowest;
    *span = (struct span){.start = lowest, .contiguous = true};
    for (size_t i = 0; i < COUNT_OF(span->lane_of); i++)
        span->lane_of[i] = lanes;
    for (unsigned lane = 0; lane < lanes; lane++) {
        uint64_t distance = (uint64_t)offsets[lane] - (uint64_t)lowest;
        uint64_t element = distance / (uint64_t)access->size;
        if (distance % (uint64_t)access->size || element >= (uint64_t)LONGEST_SPAN * lanes)
            return false;
        span->element_of[lane] = (int64_t)element;
        span->shared_elements |= span->lane_of[element] != lanes;
        span->lane_of[element] = lane;
        span->contiguous &= element == lane;
        while (span->length <= element)
            span->length += lanes;
    }
    return span->contiguous ||
           (has_masked_form(access) && (access->w->mask.full || !span->shared_elements));
}

static LLVMValueRef shuffle(struct widener *w, LLVMValueRef vector, const int64_t *indices,
                            unsigned count)
{
    LLVMValueRef numbers[count];
    for (unsigned i = 0; i < count; i++)
        numbers[i] = const_int(w->unit, 32, indices[i]);
    return LLVMBuildShuffleVector(w->builder, vector, LLVMConstNull(LLVMTypeOf(vector)),
                                  LLVMConstVector(numbers, count), "");
}

static LLVMValueRef access_pointers(const struct access *access, LLVMValueRef pointers,
                                    unsigned part)
{
    struct widener *w = access->w;
    if (!access->stored)
        return build_gather(w, vector_type(w, access->element), pointers, w->mask.part[part],
                            LLVMGetAlignment(access->instruction) >= access->size);
    build_scatter(w, get_vector(w, access->stored, part), pointers, w->mask.part[part]);
    return NULL;
}

static LLVMValueRef access_span(const struct access *access, LLVMValueRef base,
                                const struct span *span, unsigned part)
{
    struct widener *w = access->w;
    LLVMValueRef mask = w->mask.part[part];
    LLVMValueRef value = access->stored ? get_vector(w, access->stored, part) : NULL;
    LLVMTypeRef type = LLVMVectorType(access->element, span->length), pointer = LLVMTypeOf(base);
    if (!span->contiguous) {
        base = build_byte_offset(w->unit, base, const_int(w->unit, 64, span->start));
        mask = shuffle(w, mask, span->lane_of, span->length);
        value = value ? shuffle(w, value, span->lane_of, span->length) : NULL;
    }
    LLVMValueRef result;
    if (span->contiguous && w->mask.full) {
        result = value ? LLVMBuildStore(w->builder, value, base)
                       : LLVMBuildLoad2(w->builder, type, base, "");
        LLVMSetAlignment(result, 1);
    } else if (!has_masked_form(access)) {
        LLVMValueRef steps = const_lane_numbers(w, int_type(w->unit, 64), access->size);
        result = access_pointers(access, build_byte_offset(w->unit, base, steps), part);
    } else if (value) {
        result = build_intrinsic(w->unit, "llvm.masked.store", TYPES(type, pointer),
                                 VALUES(value, base, mask));
    } else {
        result = build_intrinsic(w->unit, "llvm.masked.load", TYPES(type, pointer),
                                 VALUES(base, mask, LLVMConstNull(type)));
    }
    return value || span->contiguous ? result
                                     : shuffle(w, result, span->element_of, w->plan->lanes);
}

/* A part with no active lane may have a wild address, and reads the launch record instead. */
static LLVMValueRef load_for_part(struct widener *w, LLVMValueRef load, LLVMValueRef pointer,
                                  unsigned part)
{
    if (!w->mask.full && w->plan->parts > 1)
        pointer = LLVMBuildSelect(w->builder, vector_any(w, w->mask.part[part]), pointer,
                                  environment_load(w, ENV_LAUNCH), "");
    return build_scalar_access(w, load, pointer, NULL);
}

/* Of the lanes that store to one address, the last wins. */
static void store_for_part(const struct access *access, LLVMValueRef pointer, unsigned part)
{
    struct widener *w = access->w;
    struct choice some = choice_begin(w, vector_any(w, w->mask.part[part]));
    struct shape form = shape(w, access->stored);
    LLVMValueRef value;
    if (form.level < LEVEL_LANE && !form.offsets) {
        value = get_scalar(w, access->stored, part);
    } else {
        LLVMTypeRef type = int_type(w->unit, w->plan->lanes);
        LLVMValueRef bits = LLVMBuildBitCast(w->builder, w->mask.part[part], type, "");
        LLVMValueRef after = build_intrinsic(w->unit, "llvm.ctlz", TYPES(type),
                                             VALUES(bits, const_int(w->unit, 1, 1)));
        value = LLVMBuildExtractElement(
            w->builder, get_vector(w, access->stored, part),
            LLVMBuildSub(w->builder, int_like(type, w->plan->lanes - 1), after, ""), "");
    }
    build_scalar_access(w, access->instruction, pointer, value);
    choice_end(w, &some, NULL, NULL, 0);
}

static bool is_cheap(const struct access *access, const int64_t *offsets)
{
    struct span span;
    return all_zero(access->w, offsets) || find_span(access, offsets, &span);
}

static void access_spans(const struct access *access, const struct place *place,
                         const struct span *span, LLVMValueRef *results)
{
    struct widener *w = access->w;
    int64_t bytes = span->length * access->size;
    LLVMValueRef distance = prefetch_distance(w, access->instruction, bytes);
    /* The next block goes on where this one ends, rather than in other rows. */
    bool onwards = distance && LLVMIsConstant(distance);
    /* Parts of one row are aligned alike. One branch for them keeps their code interleaved. */
    unsigned together = parts_in_row(w->plan);
    for (unsigned first = 0; first < w->plan->parts; first += together) {
        LLVMValueRef bypass =
            access->stored && span->contiguous && onwards
                ? should_bypass_cache(w, access->instruction, place->base, first, together)
                : NULL;
        struct choice choice = {0};
        if (bypass) {
            choice = choice_begin(w, bypass);
            for (unsigned p = first; p < first + together; p++)
                build_bypassing_store(w, place->base[p], get_vector(w, access->stored, p));
            choice_else(w, &choice);
        }
        for (unsigned p = first; p < first + together; p++) {
            prefetch_part(w, place->base[p], distance, bytes, p);
            results[p] = access_span(access, place->base[p], span, p);
        }
        if (bypass)
            choice_end(w, &choice, NULL, NULL, 0);
    }
}

static void access_place(const struct access *access, const struct place *place,
                         LLVMValueRef *results)
{
    struct widener *w = access->w;
    struct span span;
    if (!all_zero(w, place->offsets) && find_span(access, place->offsets, &span)) {
        access_spans(access, place, &span, results);
        return;
    }
    FOR_PARTS (p, w) {
        if (access->stored)
            store_for_part(access, place->base[p], p);
        else
            results[p] = splat(w, load_for_part(w, access->instruction, place->base[p], p));
    }
}

static void access_scattered(const struct access *access, const struct address *address,
                             LLVMValueRef *results)
{
    FOR_PARTS (p, access->w)
        results[p] = access_pointers(access, address_pointers(access->w, address, p), p);
}

static void access_vectors(const struct access *access)
{
    struct widener *w = access->w;
    struct address address;
    address_find(w, address_of(access->instruction), &address);
    LLVMValueRef results[MAX_PARTS], scattered[MAX_PARTS];
    const char *slow = access->stored ? "scatter" : "gather";
    struct place guess = {0};
    if (address.regular && is_cheap(access, address.place.offsets)) {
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
        access_scattered(access, &address, scattered);
        choice_end(w, &right, results, scattered, access->stored ? 0 : w->plan->parts);
    } else {
        explain(w, access->instruction, slow,
                address.regular ? "neighbouring lanes' addresses are a constant step apart, but "
                                  "not next to each other"
                                : "the address does not follow threadIdx.x by a constant step");
        access_scattered(access, &address, results);
    }
    if (!access->stored)
        set_items(w, access->instruction, results);
}

static void access_lanes(struct widener *w, LLVMValueRef instruction, LLVMValueRef stored)
{
    LLVMTypeRef type = accessed_type(instruction);
    uint64_t bits = LLVMSizeOfTypeInBits(w->plan->layout, type);
    if (is_pointer(type) && bits != 64)
        fail_at(instruction, "keeping a 32-bit pointer in memory is not supported");
    if (is_composite(type) || bits < 8 || bits > 64 || (bits & (bits - 1))) {
        widen_lane_by_lane(w, instruction, "vectors cannot hold this type");
    } else if (is_signal(instruction) && is_atomic(instruction)) {
        widen_lane_by_lane(w, instruction, "the access is atomic");
    } else {
        struct access access = {w, instruction, stored, target_type(w, type), (int64_t)bits / 8};
        if (is_signal(instruction))
            build_compiler_barrier(w);
        access_vectors(&access);
        if (is_signal(instruction))
            build_compiler_barrier(w);
    }
}

void widen_load(struct widener *w, LLVMValueRef load)
{
    enum level level = shape(w, load).level;
    LLVMValueRef pointer = LLVMGetOperand(load, 0), results[MAX_PARTS];
    if (level == LEVEL_LANE) {
        access_lanes(w, load, NULL);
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
    if (is_uniform(shape(w, value)) && is_uniform(shape(w, pointer)))
        build_scalar_access(w, store, get_scalar(w, pointer, 0), get_scalar(w, value, 0));
    else
        access_lanes(w, store, value);
}
