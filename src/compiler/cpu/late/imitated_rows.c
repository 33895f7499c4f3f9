/* Masked accesses of elements in a row.
 *
 * A load takes the whole row if that lies within one page and some lane is active, and a store if
 * all lanes are. Otherwise the row passes through spare memory, and a *mover* copies the active
 * lanes' elements. It has no branch: it copies those of the others onto themselves.
 *
 * A CPU that can mask an access of one register has no need of either. */
#include "compiler/cpu/late/imitation.h"

#include "base/invariant.h"
#include "base/pages.h"
#include "base/text.h"
#include "compiler/cpu/target/options.h"
#include "compiler/cpu/target/output.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { NO_LANE = -1 };

/* A row of records has a mask that is spread out from that of the lanes. */
struct row {
    LLVMValueRef mask;
    unsigned length, element_bytes;
    int *lane_of;   /* each element's bit in `mask` */
    bool has_holes; /* some element has none */
};

static bool look_through_shuffle(struct row *row)
{
    LLVMValueRef shuffle = LLVMIsAShuffleVectorInst(row->mask);
    if (!shuffle || !LLVMIsConstant(LLVMGetOperand(shuffle, 1)))
        return false;
    row->mask = LLVMGetOperand(shuffle, 0);
    int lanes = (int)LLVMGetVectorSize(LLVMTypeOf(row->mask));
    if (lanes > MAX_LANES)
        return false;
    unsigned seen = 0;
    for (unsigned i = 0; i < row->length; i++) {
        int source = LLVMGetMaskValue(shuffle, i);
        if (source >= lanes && !is_off(LLVMGetOperand(shuffle, 1), (unsigned)(source - lanes)))
            return false;
        bool has_lane = source >= 0 && source < lanes;
        row->lane_of[i] = has_lane ? source : NO_LANE;
        row->has_holes |= !has_lane;
        seen |= has_lane ? 1U << source : 0;
    }
    return seen == (1U << lanes) - 1;
}

static struct row row_of(const struct masked *access)
{
    struct row row = {.mask = access->mask,
                      .length = LLVMGetVectorSize(access->type),
                      .element_bytes = type_bits(access->unit, scalar_type(access->type)) / 8};
    REQUIRE(row.length * row.element_bytes <= PAGE_SMALLEST);
    row.lane_of = ALLOCATE(int, row.length);
    struct row spread = row;
    if (look_through_shuffle(&spread))
        return spread;
    for (unsigned i = 0; i < row.length; i++)
        row.lane_of[i] = (int)i;
    return row;
}

/* A lane's neighbouring elements move at once. */
static void build_moves(struct unit *unit, const struct row *row, bool stores, LLVMValueRef mover)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef memory = LLVMGetParam(mover, 0), spare = LLVMGetParam(mover, 1);
    LLVMValueRef bits = LLVMGetParam(mover, 2);
    for (unsigned first = 0, end; first < row->length; first = end) {
        int lane = row->lane_of[first];
        for (end = first; end < row->length && row->lane_of[end] == lane;)
            end++;
        if (lane == NO_LANE)
            continue;
        LLVMValueRef own = LLVMBuildShl(builder, int_like(LLVMTypeOf(bits), 1),
                                        int_like(LLVMTypeOf(bits), lane), "");
        LLVMValueRef is_active =
            LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, bits, own, ""), "");
        LLVMValueRef chosen = LLVMBuildSelect(builder, is_active, memory, spare, "");
        set_metadata(unit, chosen, "unpredictable", NONE);
        LLVMValueRef offset = const_int(unit, 64, (int64_t)first * row->element_bytes);
        LLVMBuildMemMove(builder, build_byte_offset(unit, stores ? chosen : spare, offset), 1,
                         build_byte_offset(unit, stores ? spare : chosen, offset), 1,
                         const_int(unit, 64, (int64_t)(end - first) * row->element_bytes));
    }
    LLVMBuildRetVoid(builder);
}

/* void (memory, spare, bits). Its name says all that it depends on. */
static LLVMValueRef find_mover(struct unit *unit, const struct row *row, bool stores)
{
    struct text name = {0};
    text_printf(&name, "masked %s %u:", stores ? "store" : "load", row->element_bytes);
    for (unsigned i = 0; i < row->length; i++)
        text_printf(&name, " %d", row->lane_of[i]);
    LLVMValueRef mover = LLVMGetNamedFunction(unit->module, text_string(&name));
    if (!mover) {
        LLVMTypeRef pointer = pointer_type(unit);
        LLVMTypeRef bits = int_type(unit, LLVMGetVectorSize(LLVMTypeOf(row->mask)));
        mover = build_function(unit, text_string(&name), void_type(unit),
                               TYPES(pointer, pointer, bits));
        LLVMSetFunctionCallConv(mover, options_of(unit)->target.helper_convention);
        target_tune_function(unit, mover);
        build_moves(unit, row, stores, mover);
    }
    text_free(&name);
    return mover;
}

static void call_mover(const struct masked *access, const struct row *row, LLVMValueRef mover)
{
    LLVMValueRef bits = build_bits(access->unit, row->mask);
    LLVMValueRef call =
        build_call_to(access->unit, mover, VALUES(access->address, access->spare, bits));
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(mover));
}

static LLVMValueRef load_row(const struct masked *access, const struct row *row, LLVMValueRef mover)
{
    struct unit *unit = access->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef start =
        LLVMBuildSelect(builder, build_any(unit, row->mask), access->address, access->spare, "");
    LLVMValueRef number = LLVMBuildPtrToInt(builder, access->address, int_type(unit, 64), "");
    number = LLVMBuildFreeze(builder, number, ""); /* it may be poison if no lane is active */
    LLVMValueRef crosses =
        LLVMBuildICmp(builder, LLVMIntUGT, build_by(unit, number, LLVMAnd, PAGE_SMALLEST - 1),
                      const_int(unit, 64, PAGE_SMALLEST - row->length * row->element_bytes), "");
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(access->call);
    LLVMBasicBlockRef head = split_block_before(unit, access->call);
    LLVMBasicBlockRef across = LLVMInsertBasicBlockInContext(unit->context, rest, "across");
    expect_branch(unit, LLVMBuildCondBr(builder, crosses, across, rest), false);
    LLVMPositionBuilderAtEnd(builder, across);
    call_mover(access, row, mover);
    LLVMBuildBr(builder, rest);

    build_before(unit, access->call);
    LLVMValueRef source = LLVMBuildPhi(builder, pointer_type(unit), "");
    LLVMAddIncoming(source, (LLVMValueRef[]){start, access->spare},
                    (LLVMBasicBlockRef[]){head, across}, 2);
    return build_unaligned_load(unit, access->type, source);
}

static void store_row(const struct masked *access, const struct row *row, LLVMValueRef mover)
{
    struct unit *unit = access->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef rest = LLVMGetInstructionParent(access->call);
    LLVMValueRef bits = build_bits(unit, row->mask);
    LLVMPositionBuilderAtEnd(builder, split_block_before(unit, access->call));
    if (!row->has_holes) {
        LLVMBasicBlockRef full = LLVMInsertBasicBlockInContext(unit->context, rest, "full");
        LLVMBasicBlockRef gaps = LLVMInsertBasicBlockInContext(unit->context, rest, "gaps");
        LLVMValueRef all = LLVMConstAllOnes(LLVMTypeOf(bits));
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntEQ, bits, all, ""), full, gaps);
        LLVMPositionBuilderAtEnd(builder, full);
        build_unaligned_store(unit, access->vector, access->address);
        LLVMBuildBr(builder, rest);
        LLVMPositionBuilderAtEnd(builder, gaps);
    }
    LLVMBasicBlockRef some = LLVMInsertBasicBlockInContext(unit->context, rest, "some");
    LLVMBuildCondBr(builder, LLVMBuildIsNotNull(builder, bits, ""), some, rest);
    LLVMPositionBuilderAtEnd(builder, some);
    build_unaligned_store(unit, access->vector, access->spare);
    call_mover(access, row, mover);
    LLVMBuildBr(builder, rest);
}

/* `length` elements of `vector`, of which the first is that at `first`; poison where it has none.
 */
static LLVMValueRef build_slice(struct unit *unit, LLVMValueRef vector, int first, unsigned length)
{
    LLVMValueRef sources[length];
    for (int i = 0; i < (int)length; i++) {
        bool exists = first + i >= 0 && first + i < (int)LLVMGetVectorSize(LLVMTypeOf(vector));
        sources[i] = exists ? const_int(unit, 32, first + i) : LLVMGetPoison(int_type(unit, 32));
    }
    return LLVMBuildShuffleVector(unit->builder, vector, LLVMGetPoison(LLVMTypeOf(vector)),
                                  LLVMConstVector(sources, length), "");
}

static LLVMValueRef element_address(const struct masked *access, unsigned element)
{
    LLVMValueRef index = const_int(access->unit, 64, element);
    return LLVMBuildGEP2(access->unit->builder, scalar_type(access->type), access->address, &index,
                         1, "");
}

/* All from the first active element to the last lies on their two pages. */
static LLVMValueRef load_between_ends(const struct masked *access)
{
    unsigned length = LLVMGetVectorSize(access->type), first = 0, end = length;
    while (first < end && is_off(access->mask, first))
        first++;
    while (first < end && is_off(access->mask, end - 1))
        end--;
    if (first == end)
        return access->vector;
    LLVMTypeRef type = LLVMVectorType(scalar_type(access->type), end - first);
    LLVMValueRef between = build_unaligned_load(access->unit, type, element_address(access, first));
    return build_slice(access->unit, between, -(int)first, length);
}

static void store_runs(const struct masked *access)
{
    unsigned length = LLVMGetVectorSize(access->type);
    for (unsigned first = 0, end; first < length; first = end + 1) {
        for (end = first; end < length && !is_off(access->mask, end);)
            end++;
        if (end > first)
            build_unaligned_store(
                access->unit, build_slice(access->unit, access->vector, (int)first, end - first),
                element_address(access, first));
    }
}

/* The mask of `count` elements from `first` on, made from whole lanes of the elements' size. */
static LLVMValueRef mask_of_piece(struct unit *unit, const struct row *row, unsigned first,
                                  unsigned count)
{
    LLVMTypeRef type = type_like(LLVMTypeOf(row->mask), int_type(unit, 8 * row->element_bytes));
    LLVMValueRef sources[count];
    for (unsigned i = 0; i < count; i++) {
        int lane = first + i < row->length ? row->lane_of[first + i] : NO_LANE;
        sources[i] = const_int(unit, 32, lane == NO_LANE ? (int)LLVMGetVectorSize(type) : lane);
    }
    LLVMValueRef lanes = LLVMBuildSExt(unit->builder, row->mask, type, "");
    lanes = LLVMBuildShuffleVector(unit->builder, lanes, LLVMConstNull(type),
                                   LLVMConstVector(sources, count), "");
    return LLVMBuildIsNotNull(unit->builder, lanes, "");
}

/* `whole`, with the elements from `first` on replaced by those of `piece`. */
static LLVMValueRef insert_piece(struct unit *unit, LLVMValueRef whole, LLVMValueRef piece,
                                 unsigned first)
{
    unsigned length = LLVMGetVectorSize(LLVMTypeOf(whole));
    LLVMValueRef sources[length];
    for (unsigned i = 0; i < length; i++)
        sources[i] = const_int(unit, 32, i < first ? i : length + i);
    return LLVMBuildShuffleVector(unit->builder, whole,
                                  build_slice(unit, piece, -(int)first, length),
                                  LLVMConstVector(sources, length), "");
}

static LLVMValueRef access_by_registers(const struct masked *access, const struct row *row,
                                        unsigned register_bytes)
{
    struct unit *unit = access->unit;
    unsigned count = register_bytes / row->element_bytes;
    LLVMTypeRef type = LLVMVectorType(int_type(unit, 8 * row->element_bytes), count);
    LLVMTypeRef numbers = type_like(access->type, scalar_type(type));
    bool has_pointers = is_pointer(scalar_type(access->type));
    LLVMValueRef whole = LLVMBuildCast(unit->builder, has_pointers ? LLVMPtrToInt : LLVMBitCast,
                                       access->vector, numbers, "");
    for (unsigned first = 0; first < row->length; first += count) {
        LLVMValueRef mask = mask_of_piece(unit, row, first, count);
        LLVMValueRef start = element_address(access, first);
        if (access->stores) {
            build_intrinsic(unit, "llvm.masked.store", TYPES(type, LLVMTypeOf(start)),
                            VALUES(build_slice(unit, whole, (int)first, count), start, mask));
            continue;
        }
        LLVMValueRef piece =
            build_intrinsic(unit, "llvm.masked.load", TYPES(type, LLVMTypeOf(start)),
                            VALUES(start, mask, LLVMGetPoison(type)));
        whole = insert_piece(unit, whole, piece, first);
    }
    return LLVMBuildCast(unit->builder, has_pointers ? LLVMIntToPtr : LLVMBitCast, whole,
                         access->type, "");
}

LLVMValueRef imitate_row(const struct masked *access)
{
    struct row row = row_of(access);
    unsigned masked_bytes = options_of(access->unit)->target.masked_register;
    LLVMValueRef loaded = NULL;
    if (LLVMIsConstant(access->mask) && access->stores) {
        store_runs(access);
    } else if (LLVMIsConstant(access->mask)) {
        loaded = load_between_ends(access);
    } else if (masked_bytes) {
        loaded = access_by_registers(access, &row, masked_bytes);
    } else {
        LLVMValueRef mover = find_mover(access->unit, &row, access->stores);
        build_before(access->unit, access->call);
        if (access->stores)
            store_row(access, &row, mover);
        else
            loaded = load_row(access, &row, mover);
    }
    free(row.lane_of);
    return loaded;
}
