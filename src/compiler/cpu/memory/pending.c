/* Merges deferred atomics by address while a thread runs its blocks, so that an address costs one
 * locked instruction and not one for each update.
 *
 * A table is a list of entries and a hashed index into it. An index is believed only if its entry
 * has the address, so a table needs no clearing, and a short run pays for no more than it used.
 * Float sums cannot be merged: see sums.h. */
#include "compiler/cpu/memory/pending.h"

#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/memory/ordering.h"
#include "compiler/cpu/memory/sums.h"
#include "compiler/ir/inspect.h"

enum { MOST_ENTRIES = 1 << 13, INDEX_BITS = 14 };

/* The layouts that the emitted code uses. */
struct entry {
    void *address;
    uint64_t value;
};

struct table {
    _Alignas(CACHE_LINE) uint32_t count;
    uint32_t given_up; /* addresses have turned out not to repeat */
    uint16_t index[1 << INDEX_BITS];
    uint8_t repeated[MOST_ENTRIES];
    _Alignas(CACHE_LINE) struct entry entries[MOST_ENTRIES];
};

_Static_assert(sizeof(struct sums) <= sizeof(struct table), "float sums take a table's place");

#define FIELD(unit, table_memory, name)                                                            \
    build_byte_offset(unit, table_memory, const_int(unit, 64, offsetof(struct table, name)))

struct entry_fields {
    LLVMValueRef address, value, repeated;
};

static struct entry_fields entry_at(struct unit *unit, LLVMValueRef memory, LLVMValueRef number)
{
    LLVMValueRef entry =
        build_element(unit, FIELD(unit, memory, entries), sizeof(struct entry), number);
    return (struct entry_fields){
        entry, build_byte_offset(unit, entry, const_int(unit, 64, offsetof(struct entry, value))),
        build_element(unit, FIELD(unit, memory, repeated), 1, number)};
}

static LLVMValueRef load_word(struct unit *unit, unsigned bits, LLVMValueRef pointer)
{
    LLVMValueRef value = LLVMBuildLoad2(unit->builder, int_type(unit, bits), pointer, "");
    return LLVMBuildZExtOrBitCast(unit->builder, value, int_type(unit, 32), "");
}

static void build_update(struct widener *w, const struct pending_table *table, LLVMValueRef pointer,
                         LLVMValueRef value)
{
    LLVMBuildAtomicRMW(w->builder, table->operation->kind, pointer, value,
                       LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef make_flush(struct widener *w, const struct pending_table *table)
{
    /* With fewer, the CPU cannot guess whether an address has an entry, and that costs more than a
     * lock. */
    enum { ENOUGH_REPEATED = MOST_ENTRIES / 8 * 7 };
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef function =
        build_function(unit, "flush atomics", void_type(unit), TYPES(pointer_type(unit)));
    LLVMValueRef memory = LLVMGetParam(function, 0), zero = const_int(unit, 32, 0);
    LLVMValueRef repeats = LLVMBuildAlloca(builder, int_type(unit, 32), "");
    LLVMBuildStore(builder, zero, repeats);
    LLVMValueRef count = load_word(unit, 32, FIELD(unit, memory, count));
    struct choice some = choice_begin(w, LLVMBuildIsNotNull(builder, count, ""));
    order_deferred(w);
    struct counted_loop loop = build_loop(unit, zero);
    struct entry_fields entry = entry_at(unit, memory, loop.index);
    LLVMValueRef address = LLVMBuildLoad2(builder, pointer_type(unit), entry.address, "");
    build_update(w, table, address, LLVMBuildLoad2(builder, table->type, entry.value, ""));
    LLVMValueRef so_far = load_word(unit, 32, repeats);
    LLVMBuildStore(builder, LLVMBuildAdd(builder, so_far, load_word(unit, 8, entry.repeated), ""),
                   repeats);
    build_loop_end(unit, loop, count);
    choice_end(w, &some, NULL, NULL, 0);

    LLVMValueRef few = LLVMBuildICmp(builder, LLVMIntULT, load_word(unit, 32, repeats),
                                     const_int(unit, 32, ENOUGH_REPEATED), "");
    LLVMBuildStore(builder, LLVMBuildZExt(builder, few, int_type(unit, 32), ""),
                   FIELD(unit, memory, given_up));
    LLVMBuildStore(builder, zero, FIELD(unit, memory, count));
    LLVMBuildRetVoid(builder);
    return function;
}

/* Neighbouring words get neighbouring places, and rows that are a power of two apart do not clash.
 */
static LLVMValueRef index_place(struct unit *unit, LLVMValueRef memory, LLVMValueRef pointer)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef word =
        LLVMBuildLShr(builder, LLVMBuildPtrToInt(builder, pointer, int_type(unit, 64), ""),
                      const_int(unit, 64, 2), "");
    LLVMValueRef hash = LLVMBuildXor(
        builder, word, LLVMBuildLShr(builder, word, const_int(unit, 64, INDEX_BITS), ""), "");
    hash = LLVMBuildAnd(builder, hash, const_int(unit, 64, (1 << INDEX_BITS) - 1), "");
    return build_element(unit, FIELD(unit, memory, index), sizeof(uint16_t), hash);
}

/* Returns from the function if the address has an entry, which takes the value. */
static void merge_and_return(struct widener *w, const struct pending_table *table,
                             LLVMValueRef function, LLVMValueRef place)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef memory = LLVMGetParam(function, 0);
    LLVMBasicBlockRef listed = build_block(unit, "listed"), found = build_block(unit, "found"),
                      absent = build_block(unit, "absent");
    LLVMValueRef number = LLVMBuildFreeze(builder, load_word(unit, 16, place), "");
    LLVMValueRef count = load_word(unit, 32, FIELD(unit, memory, count));
    LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, number, count, ""), listed, absent);

    LLVMPositionBuilderAtEnd(builder, listed);
    struct entry_fields entry = entry_at(unit, memory, number);
    LLVMValueRef address = LLVMBuildLoad2(builder, pointer_type(unit), entry.address, "");
    LLVMBuildCondBr(builder,
                    LLVMBuildICmp(builder, LLVMIntEQ, address, LLVMGetParam(function, 1), ""),
                    found, absent);

    LLVMPositionBuilderAtEnd(builder, found);
    LLVMValueRef old = LLVMBuildLoad2(builder, table->type, entry.value, "");
    LLVMBuildStore(builder, combine_operands(w, table->operation, old, LLVMGetParam(function, 2)),
                   entry.value);
    LLVMBuildStore(builder, const_int(unit, 8, 1), entry.repeated);
    LLVMBuildRetVoid(builder);
    LLVMPositionBuilderAtEnd(builder, absent);
}

void build_early_fault(struct unit *unit, LLVMValueRef pointer)
{
    LLVMSetVolatile(LLVMBuildLoad2(unit->builder, int_type(unit, 8), pointer, ""), true);
}

static LLVMValueRef make_add(struct widener *w, const struct pending_table *table,
                             LLVMValueRef flush)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef function =
        build_function(unit, "defer atomic", void_type(unit),
                       TYPES(pointer_type(unit), pointer_type(unit), table->type));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMValueRef memory = LLVMGetParam(function, 0), pointer = LLVMGetParam(function, 1),
                 value = LLVMGetParam(function, 2);
    struct choice direct = choice_begin(
        w, LLVMBuildIsNotNull(builder, load_word(unit, 32, FIELD(unit, memory, given_up)), ""));
    build_update(w, table, pointer, value);
    choice_else(w, &direct);
    LLVMValueRef place = index_place(unit, memory, pointer);
    merge_and_return(w, table, function, place);

    build_early_fault(unit, pointer);
    LLVMValueRef count = load_word(unit, 32, FIELD(unit, memory, count));
    struct entry_fields entry = entry_at(unit, memory, count);
    LLVMBuildStore(builder, pointer, entry.address);
    LLVMBuildStore(builder, value, entry.value);
    LLVMBuildStore(builder, const_int(unit, 8, 0), entry.repeated);
    LLVMBuildStore(builder, LLVMBuildTrunc(builder, count, int_type(unit, 16), ""), place);
    count = LLVMBuildAdd(builder, count, const_int(unit, 32, 1), "");
    LLVMBuildStore(builder, count, FIELD(unit, memory, count));
    struct choice full = choice_begin(
        w, LLVMBuildICmp(builder, LLVMIntEQ, count, const_int(unit, 32, MOST_ENTRIES), ""));
    choice_expect(w, &full, false);
    build_call_to(unit, flush, VALUES(memory));
    choice_end(w, &full, NULL, NULL, 0);
    choice_end(w, &direct, NULL, NULL, 0);
    LLVMBuildRetVoid(builder);
    return function;
}

static struct table_functions make_functions(struct widener *w, const struct pending_table *table)
{
    LLVMValueRef flush = make_flush(w, table);
    return (struct table_functions){.add = make_add(w, table, flush), .flush = flush};
}

static LLVMValueRef table_at(struct unit *unit, LLVMValueRef memory, size_t number)
{
    return build_element(unit, memory, sizeof(struct table), const_int(unit, 64, (int64_t)number));
}

void build_deferred_atomic(struct widener *w, const struct pending_table *table,
                           LLVMValueRef pointer, LLVMValueRef value)
{
    struct table_functions *functions = map_get(&w->widening->pending, table);
    if (!functions) {
        struct position position = current_position(w);
        functions = ALLOCATE(struct table_functions, 1);
        *functions =
            rounds(table->operation) ? make_sum_functions(w, table) : make_functions(w, table);
        MAP_PUT(&w->widening->pending, table, functions);
        move_back(w, position);
    }
    LLVMValueRef memory = table_at(w->unit, environment_load(w, ENV_PENDING), table->number);
    build_call_to(w->unit, functions->add, VALUES(memory, pointer, value));
}

uint64_t pending_bytes(const struct plan *plan)
{
    return plan->pending.count * sizeof(struct table);
}

LLVMValueRef build_pending_tables(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    LLVMValueRef memory = LLVMBuildAlloca(
        unit->builder, LLVMArrayType2(int_type(unit, 8), pending_bytes(plan)), "pending");
    LLVMSetAlignment(memory, _Alignof(struct table));
    for (size_t i = 0; i < plan->pending.count; i++) {
        LLVMValueRef table = table_at(unit, memory, i);
        size_t head = rounds(plan->pending.items[i]->operation) ? offsetof(struct sums, operands)
                                                                : offsetof(struct table, index);
        LLVMBuildMemSet(unit->builder, table, const_int(unit, 8, 0),
                        const_int(unit, 64, (int64_t)head), _Alignof(struct table));
    }
    return memory;
}

void build_pending_flush(struct unit *unit, const struct widening *widening, LLVMValueRef memory)
{
    const struct plan *plan = unit->plan;
    for (size_t i = 0; i < plan->pending.count; i++) {
        const struct table_functions *functions =
            map_get(&widening->pending, plan->pending.items[i]);
        if (functions)
            build_call_to(unit, functions->flush, VALUES(table_at(unit, memory, i)));
    }
}
