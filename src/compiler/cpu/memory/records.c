/* Arrays of structs, and threads that each take a few neighbouring elements. Field by field these
 * would be gathers; together they are whole vectors and a transposition in registers. */
#include "compiler/cpu/memory/access.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

/* A gather costs about as much as loading and sorting this many vectors. */
enum { VECTORS_PER_GATHER = 8, FURTHEST_APART = 400 };

/* base + extension(index) * scale + constant */
struct linear {
    LLVMValueRef base, index;
    unsigned extension; /* an LLVMOpcode, or 0 */
    int64_t scale, constant;
};

static bool adds_constant(LLVMValueRef value, unsigned extension, int64_t *number)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    if ((opcode != LLVMOr && opcode != LLVMAdd) ||
        !integer_constant(LLVMGetOperand(value, 1), number) || *number < 0 || *number > INT16_MAX)
        return false;
    if (opcode == LLVMOr)
        return LLVMGetIsDisjoint(value);
    return extension == LLVMSExt   ? LLVMGetNSW(value)
           : extension == LLVMZExt ? LLVMGetNUW(value)
                                   : true;
}

static struct linear linear_form(const struct widener *w, LLVMValueRef pointer)
{
    struct linear form = {.base = pointer};
    while (LLVMIsAGetElementPtrInst(form.base)) {
        struct gep gep = gep_terms(w->plan->layout, form.base);
        if (gep.count > (form.index ? 0 : 1))
            break;
        form.constant += gep.constant;
        form.base = LLVMGetOperand(form.base, 0);
        if (!gep.count)
            continue;
        form.index = gep.terms[0].index;
        form.scale = gep.terms[0].scale;
        if (LLVMIsASExtInst(form.index) || LLVMIsAZExtInst(form.index)) {
            form.extension = opcode_of(form.index);
            form.index = LLVMGetOperand(form.index, 0);
        }
        for (int64_t number; adds_constant(form.index, form.extension, &number);) {
            form.constant += number * form.scale;
            form.index = LLVMGetOperand(form.index, 0);
        }
    }
    return form;
}

static int64_t access_size(const struct widener *w, LLVMValueRef access)
{
    return (int64_t)LLVMStoreSizeOfType(w->plan->layout, accessed_type(access));
}

static bool is_plain(const struct widener *w, LLVMValueRef access)
{
    if ((!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access)) || observes_wave(access))
        return false;
    LLVMTypeRef type = accessed_type(access);
    return !is_composite(type) && !is_pointer(type) &&
           (int64_t)LLVMSizeOfTypeInBits(w->plan->layout, type) == 8 * access_size(w, access);
}

static bool may_pass(const struct widener *w, LLVMValueRef access, LLVMValueRef other)
{
    if (is_pure(other))
        return true;
    if (!is_plain(w, other))
        return false;
    unsigned a = space_of(base_object(address_of(access))),
             b = space_of(base_object(address_of(other)));
    return (LLVMIsALoadInst(access) && LLVMIsALoadInst(other)) ||
           (a != SPACE_FLAT && b != SPACE_FLAT &&
            is_block_memory(address_of(access)) != is_block_memory(address_of(other)));
}

/* Where the members found so far lie, in elements from the first of them. */
struct window {
    int64_t at[MOST_FIELDS], lowest, highest;
};

static bool try_to_add(struct widener *w, struct record *record, struct window *window,
                       LLVMValueRef other)
{
    LLVMValueRef first = record->members[0];
    int64_t size = access_size(w, first);
    if (opcode_of(other) != opcode_of(first) || !is_plain(w, other) ||
        access_size(w, other) != size || map_get(&w->records, other) ||
        (LLVMIsALoadInst(other) && shape(w, other).level != LEVEL_LANE))
        return false;
    struct linear a = linear_form(w, address_of(first)), b = linear_form(w, address_of(other));
    int64_t at = (b.constant - a.constant) / size;
    if (a.base != b.base || a.index != b.index || a.scale != b.scale ||
        a.extension != b.extension || (b.constant - a.constant) % size ||
        at - window->lowest >= record->width || window->highest - at >= record->width)
        return false;
    for (unsigned i = 0; i < record->count; i++)
        if (window->at[i] == at)
            return false;
    window->lowest = at < window->lowest ? at : window->lowest;
    window->highest = at > window->highest ? at : window->highest;
    window->at[record->count] = at;
    record->members[record->count++] = other;
    return true;
}

static void find_members(struct widener *w, struct record *record)
{
    struct window window = {0};
    LLVMValueRef first = record->members[0], other = first;
    for (int i = 0; i < FURTHEST_APART && (other = LLVMGetNextInstruction(other)); i++)
        if (!try_to_add(w, record, &window, other) && !may_pass(w, first, other))
            break;
    unsigned anchor = LLVMIsAStoreInst(first) ? record->count - 1 : 0;
    for (unsigned i = 0; i < record->count; i++)
        record->fields[i] = (unsigned)(window.at[i] - window.lowest);
    record->anchor = record->members[anchor];
    record->anchor_field = record->fields[anchor];
}

const struct record *record_of(struct widener *w, LLVMValueRef instruction)
{
    struct record *record = map_get(&w->records, instruction);
    if (record)
        return record;
    const struct record lone = {.anchor = instruction, .members = {instruction}, .count = 1};
    record = ALLOCATE(struct record, 1);
    *record = lone;
    int64_t stride = shape(w, address_of(instruction)).stride, size = access_size(w, instruction);
    if (is_plain(w, instruction) && stride > size && stride <= MOST_FIELDS * size &&
        stride % size == 0) {
        record->width = (unsigned)(stride / size);
        find_members(w, record);
        if (record->width > VECTORS_PER_GATHER * record->count)
            *record = lone;
    }
    for (unsigned i = 0; i < record->count; i++)
        MAP_PUT(&w->records, record->members[i], record);
    return record;
}

static LLVMValueRef shuffle_pair(struct widener *w, LLVMValueRef a, LLVMValueRef b,
                                 const int64_t *indices, unsigned count)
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

/* Halving the record at each step takes n log n shuffles for all n fields, not n squared. */
LLVMValueRef record_extract(const struct access *access, LLVMValueRef whole, unsigned member)
{
    struct widener *w = access->w;
    int64_t indices[MOST_FIELDS * MAX_LANES] = {0};
    unsigned field = access->record->fields[member];
    for (unsigned width = access->record->width, step; width > 1; width /= step, field /= step) {
        step = width % 2 ? width : 2;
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
    return interleave(w, fields, 1, record->width);
}
