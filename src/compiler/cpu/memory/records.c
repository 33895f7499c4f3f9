/* Turns whole vectors of records into a vector for each field, and back. */
#include "compiler/cpu/memory/access.h"

#include "compiler/cpu/gang/values.h"

LLVMValueRef shuffle_pair(struct widener *w, LLVMValueRef a, LLVMValueRef b, const int64_t *indices,
                          unsigned count)
{
    LLVMValueRef numbers[count];
    for (unsigned i = 0; i < count; i++)
        numbers[i] = indices[i] < 0 ? LLVMGetPoison(int_type(w->unit, 32))
                                    : const_int(w->unit, 32, indices[i]);
    return LLVMBuildShuffleVector(w->builder, a, b, LLVMConstVector(numbers, count), "");
}

LLVMValueRef shuffle_vector(struct widener *w, LLVMValueRef vector, const int64_t *indices,
                            unsigned count)
{
    return shuffle_pair(w, vector, LLVMConstNull(LLVMTypeOf(vector)), indices, count);
}

/* Without a permute of two vectors, shuffles are cheap only within *quads* of four words. LLVM does
 * not find this way by itself: vector i takes a quad from each of lanes i and i + 4, and four such
 * vectors are transposed quad by quad. */
enum { QUAD = 4 };

static bool moves_by_quads(const struct access *access)
{
    const struct plan *plan = access->w->plan;
    return (plan->target->permuted == 1 || plan->target->sorted_fields) &&
           access->size == sizeof(int32_t) && access->record->width % QUAD == 0;
}

/* In each quad, interleaves the lower or upper halves of `a` and `b`, `run` elements at a time. */
static LLVMValueRef zip_quads(struct widener *w, LLVMValueRef a, LLVMValueRef b, unsigned run,
                              bool upper)
{
    int64_t indices[MAX_LANES] = {0};
    unsigned lanes = w->plan->lanes;
    for (unsigned i = 0; i < lanes; i++) {
        unsigned within = i % QUAD, first = i - within + (upper ? QUAD / 2 : 0);
        indices[i] = first + within / (2 * run) + within % run + (within / run % 2 ? lanes : 0);
    }
    return shuffle_pair(w, a, b, indices, lanes);
}

/* LLVM would merge the shuffles of quads with those within them, and then need three times as many.
 */
static LLVMValueRef fenced(struct widener *w, LLVMValueRef words)
{
    return build_opaque(w->unit, words);
}

static LLVMValueRef transposed_row(struct widener *w, const LLVMValueRef *rows, unsigned row)
{
    LLVMValueRef first = zip_quads(w, rows[0], rows[1], 1, row >= QUAD / 2);
    return zip_quads(w, first, zip_quads(w, rows[2], rows[3], 1, row >= QUAD / 2), 2, row % 2);
}

static LLVMValueRef extract_by_quads(const struct access *access, LLVMValueRef whole,
                                     unsigned field)
{
    struct widener *w = access->w;
    LLVMValueRef rows[QUAD];
    for (unsigned row = 0; row < QUAD; row++) {
        int64_t indices[MAX_LANES] = {0};
        for (unsigned i = 0; i < w->plan->lanes; i++)
            indices[i] =
                (i - i % QUAD + row) * access->record->width + field - field % QUAD + i % QUAD;
        rows[row] = fenced(w, shuffle_vector(w, whole, indices, w->plan->lanes));
    }
    return transposed_row(w, rows, field % QUAD);
}

LLVMValueRef concatenate(struct widener *w, const LLVMValueRef *vectors, unsigned count)
{
    int64_t indices[MOST_FIELDS * MAX_LANES] = {0};
    unsigned length = count * LLVMGetVectorSize(LLVMTypeOf(vectors[0]));
    if (count == 1)
        return vectors[0];
    for (unsigned i = 0; i < length; i++)
        indices[i] = i;
    LLVMValueRef first = concatenate(w, vectors, count / 2);
    return shuffle_pair(w, first, concatenate(w, vectors + count / 2, count / 2), indices, length);
}

static LLVMValueRef interleave_by_quads(struct widener *w, const LLVMValueRef *fields,
                                        unsigned width)
{
    unsigned lanes = w->plan->lanes;
    LLVMValueRef rows[MOST_FIELDS] = {0};
    int64_t indices[MOST_FIELDS * MAX_LANES] = {0};
    for (unsigned field = 0; field < width; field++)
        rows[field] = fenced(w, transposed_row(w, fields + (field - field % QUAD), field % QUAD));
    for (unsigned i = 0; i < width * lanes; i++) {
        unsigned lane = i / width, field = i % width;
        unsigned row = field - field % QUAD + lane % QUAD;
        indices[i] = row * lanes + lane - lane % QUAD + field % QUAD;
    }
    return shuffle_vector(w, concatenate(w, rows, width), indices, width * lanes);
}

/* Halving the record at each step takes n log n shuffles for all n fields, not n squared. */
LLVMValueRef record_extract(const struct access *access, LLVMValueRef whole, unsigned member)
{
    struct widener *w = access->w;
    int64_t indices[MOST_FIELDS * MAX_LANES] = {0};
    unsigned field = access->record->fields[member];
    unsigned width = access->record->width;
    bool is_sorted = width <= w->plan->target->sorted_fields;
    if (!is_sorted && moves_by_quads(access)) {
        whole = extract_by_quads(access, whole, field);
        width = 1;
    }
    for (unsigned step; width > 1; width /= step, field /= step) {
        step = width % 2 || is_sorted ? width : 2;
        unsigned count = width / step * w->plan->lanes;
        for (unsigned i = 0; i < count; i++)
            indices[i] = i * step + field % step;
        whole = shuffle_pair(w, whole, LLVMGetPoison(LLVMTypeOf(whole)), indices, count);
    }
    return LLVMBuildBitCast(w->builder, whole,
                            vector_type(w, LLVMTypeOf(access->record->members[member])), "");
}

/* Interleaves `count` of `fields`, each `step` after the one before. */
static LLVMValueRef interleave(struct widener *w, const LLVMValueRef *fields, unsigned step,
                               unsigned count)
{
    int64_t indices[MOST_FIELDS * MAX_LANES] = {0};
    unsigned length = count * w->plan->lanes;
    if (count % 2 == 0) {
        for (unsigned i = 0; i < length; i++)
            indices[i] = i / 2 + i % 2 * (length / 2);
        LLVMValueRef even = interleave(w, fields, 2 * step, count / 2);
        return shuffle_pair(w, even, interleave(w, fields + step, 2 * step, count / 2), indices,
                            length);
    }
    if (count > 1 && count < w->plan->target->sorted_fields) { /* in the form that LLVM looks for */
        LLVMValueRef padded[] = {fields[0], fields[step], fields[2 * (size_t)step],
                                 LLVMGetPoison(LLVMTypeOf(fields[0]))};
        for (unsigned i = 0; i < length; i++)
            indices[i] = i % count * w->plan->lanes + i / count;
        LLVMValueRef first = concatenate(w, padded, 2);
        return shuffle_pair(w, first, concatenate(w, padded + 2, 2), indices, length);
    }
    LLVMValueRef whole = NULL;
    for (unsigned field = 0; field < count; field++) {
        for (unsigned i = 0; i < length; i++)
            indices[i] = i % count == field ? (int64_t)(i / count) : -1;
        LLVMValueRef spread = shuffle_vector(w, fields[(size_t)field * step], indices, length);
        for (unsigned i = 0; i < length; i++)
            indices[i] = i % count == field ? length + i : i;
        whole = whole ? shuffle_pair(w, whole, spread, indices, length) : spread;
    }
    return whole;
}

LLVMValueRef record_interleave(const struct access *access, unsigned part)
{
    struct widener *w = access->w;
    const struct record *record = access->record;
    LLVMTypeRef type = vector_type(w, int_type(w->unit, 8 * (unsigned)access->size));
    LLVMValueRef fields[MOST_FIELDS];
    for (unsigned field = 0; field < MOST_FIELDS; field++)
        fields[field] = LLVMGetPoison(type);
    for (unsigned i = 0; i < record->count; i++)
        fields[record->fields[i]] = LLVMBuildBitCast(
            w->builder, get_vector(w, LLVMGetOperand(record->members[i], 0), part), type, "");
    if (moves_by_quads(access) && !(record->width & (record->width - 1)))
        return interleave_by_quads(w, fields, record->width);
    return interleave(w, fields, 1, record->width);
}
