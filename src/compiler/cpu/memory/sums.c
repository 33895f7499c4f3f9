#include "compiler/cpu/memory/sums.h"

#include "compiler/cpu/gang/choice.h"
#include "compiler/ir/inspect.h"

/* Where a batch's parts lie. */
struct batch {
    LLVMValueRef address, length, operands;
};

#define MEMBER(unit, sums, name, number)                                                           \
    build_element(unit,                                                                            \
                  build_byte_offset(unit, sums, const_int(unit, 64, offsetof(struct sums, name))), \
                  sizeof(((struct sums *)NULL)->name) / BATCH_COUNT, number)

static struct batch batch_at(struct unit *unit, LLVMValueRef sums, LLVMValueRef number)
{
    return (struct batch){MEMBER(unit, sums, addresses, number),
                          MEMBER(unit, sums, lengths, number),
                          MEMBER(unit, sums, operands, number)};
}

static LLVMValueRef length_of(struct unit *unit, struct batch batch)
{
    return LLVMBuildLoad2(unit->builder, int_type(unit, 32), batch.length, "");
}

static LLVMValueRef operand_at(struct unit *unit, struct batch batch, LLVMValueRef index)
{
    return build_element(unit, batch.operands, sizeof(uint64_t), index);
}

/* `start` with the batch's operands added in turn. The batch is not empty. */
static LLVMValueRef add_in_turn(struct unit *unit, const struct pending_table *table,
                                struct batch batch, LLVMValueRef start)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef length = length_of(unit, batch);
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder);
    struct counted_loop loop = build_loop(unit, const_int(unit, 32, 0));
    LLVMValueRef so_far = LLVMBuildPhi(builder, table->type, "");
    LLVMValueRef operand =
        LLVMBuildLoad2(builder, table->type, operand_at(unit, batch, loop.index), "");
    LLVMValueRef sum = LLVMBuildBinOp(builder, table->operation->apply, so_far, operand, "");
    LLVMAddIncoming(so_far, (LLVMValueRef[]){start, sum}, (LLVMBasicBlockRef[]){before, loop.head},
                    2);
    build_loop_end(unit, loop, length);
    return sum;
}

/* void (sums, the batch's number) */
static LLVMValueRef make_apply(struct widener *w, const struct pending_table *table)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef bits = int_type(unit, type_bits(unit, table->type));
    LLVMValueRef function = build_function(unit, "apply batch", void_type(unit),
                                           TYPES(pointer_type(unit), int_type(unit, 32)));
    struct batch batch = batch_at(unit, LLVMGetParam(function, 0), LLVMGetParam(function, 1));
    LLVMValueRef address = LLVMBuildLoad2(builder, pointer_type(unit), batch.address, "");
    LLVMBasicBlockRef attempt = build_block(unit, "attempt"), done = build_block(unit, "done");
    LLVMBuildBr(builder, attempt);

    LLVMPositionBuilderAtEnd(builder, attempt);
    LLVMValueRef seen = LLVMBuildLoad2(builder, bits, address, "");
    LLVMSetOrdering(seen, LLVMAtomicOrderingMonotonic);
    LLVMValueRef sum =
        add_in_turn(unit, table, batch, LLVMBuildBitCast(builder, seen, table->type, ""));
    LLVMValueRef swap =
        LLVMBuildAtomicCmpXchg(builder, address, seen, LLVMBuildBitCast(builder, sum, bits, ""),
                               LLVMAtomicOrderingMonotonic, LLVMAtomicOrderingMonotonic, false);
    LLVMBuildCondBr(builder, LLVMBuildExtractValue(builder, swap, 1, ""), done, attempt);

    LLVMPositionBuilderAtEnd(builder, done);
    LLVMBuildStore(builder, const_int(unit, 32, 0), batch.length);
    LLVMBuildRetVoid(builder);
    return function;
}

static void apply_unless_empty(struct widener *w, LLVMValueRef apply, LLVMValueRef sums,
                               LLVMValueRef number)
{
    LLVMValueRef length = length_of(w->unit, batch_at(w->unit, sums, number));
    struct choice some = choice_begin(w, LLVMBuildIsNotNull(w->builder, length, ""));
    build_call_to(w->unit, apply, VALUES(sums, number));
    choice_end(w, &some, NULL, NULL, 0);
}

static LLVMValueRef make_flush(struct widener *w, LLVMValueRef apply)
{
    struct unit *unit = w->unit;
    LLVMValueRef function =
        build_function(unit, "flush sums", void_type(unit), TYPES(pointer_type(unit)));
    struct counted_loop loop = build_loop(unit, const_int(unit, 32, 0));
    apply_unless_empty(w, apply, LLVMGetParam(function, 0), loop.index);
    keep_rolled(unit, build_loop_end(unit, loop, const_int(unit, 32, BATCH_COUNT)));
    LLVMBuildRetVoid(w->builder);
    return function;
}

/* Neighbouring sums get different batches, and so do those of different arrays, mostly. */
static LLVMValueRef batch_number(struct unit *unit, LLVMValueRef pointer)
{
    const uint32_t golden_ratio = 0x9e3779b9;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef word =
        LLVMBuildLShr(builder, LLVMBuildPtrToInt(builder, pointer, int_type(unit, 32), ""),
                      const_int(unit, 32, 2), "");
    LLVMValueRef hash = LLVMBuildMul(builder, word, const_int(unit, 32, (int32_t)golden_ratio), "");
    return LLVMBuildLShr(builder, hash, const_int(unit, 32, 32 - __builtin_ctz(BATCH_COUNT)), "");
}

static LLVMValueRef make_add(struct widener *w, const struct pending_table *table,
                             LLVMValueRef apply)
{
    struct unit *unit = w->unit;
    LLVMBuilderRef builder = w->builder;
    LLVMValueRef function =
        build_function(unit, "defer sum", void_type(unit),
                       TYPES(pointer_type(unit), pointer_type(unit), table->type));
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMValueRef sums = LLVMGetParam(function, 0), pointer = LLVMGetParam(function, 1);
    LLVMValueRef number = batch_number(unit, pointer);
    struct batch batch = batch_at(unit, sums, number);
    LLVMValueRef held = LLVMBuildLoad2(builder, pointer_type(unit), batch.address, "");
    LLVMValueRef is_full = LLVMBuildICmp(builder, LLVMIntEQ, length_of(unit, batch),
                                         const_int(unit, 32, BATCH_LENGTH), "");
    struct choice anew = choice_begin(
        w, LLVMBuildOr(builder, is_full, LLVMBuildICmp(builder, LLVMIntNE, held, pointer, ""), ""));
    choice_expect(w, &anew, false);
    apply_unless_empty(w, apply, sums, number);
    build_early_fault(unit, pointer);
    LLVMBuildStore(builder, pointer, batch.address);
    choice_end(w, &anew, NULL, NULL, 0);

    LLVMValueRef length = length_of(unit, batch);
    LLVMBuildStore(builder, LLVMGetParam(function, 2), operand_at(unit, batch, length));
    LLVMBuildStore(builder, LLVMBuildAdd(builder, length, const_int(unit, 32, 1), ""),
                   batch.length);
    LLVMBuildRetVoid(builder);
    return function;
}

struct table_functions make_sum_functions(struct widener *w, const struct pending_table *table)
{
    LLVMValueRef apply = make_apply(w, table);
    return (struct table_functions){.add = make_add(w, table, apply),
                                    .flush = make_flush(w, apply)};
}
