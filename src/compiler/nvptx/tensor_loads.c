/* A and B mostly come straight from shared memory. Each thread can then load the items that mma
 * wants of it, if it has their addresses. Those move as the items would, but the fragments of a
 * tile share them, up to a constant, and they seldom change in a loop. So the shuffles all but
 * vanish. */
#include "compiler/nvptx/tensor.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"
#include "compiler/nvptx/low_bits.h"

enum { BYTE_BITS = 8, DEEPEST = 8 };

static int64_t size_of(const struct unit *unit, LLVMTypeRef type)
{
    return type_bits(unit, type) / BYTE_BITS;
}

struct loaded_byte trace_byte(const struct unit *unit, LLVMValueRef value, int64_t byte)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (!LLVMIsAInstruction(value) || type_bits(unit, scalar_type(type)) % BYTE_BITS ||
        byte >= size_of(unit, type))
        return (struct loaded_byte){0};
    int64_t size = size_of(unit, scalar_type(type)), number;
    LLVMValueRef first = operand_count(value) ? LLVMGetOperand(value, 0) : NULL;
    switch (opcode_of(value)) {
    case LLVMLoad: return (struct loaded_byte){value, byte};
    case LLVMFreeze:
    case LLVMBitCast: return trace_byte(unit, first, byte);
    case LLVMTrunc:
        if (!is_vector(type))
            return trace_byte(unit, first, byte);
        break;
    case LLVMLShr:
        if (integer_constant(LLVMGetOperand(value, 1), &number) && number % BYTE_BITS == 0)
            return trace_byte(unit, first, byte + number / BYTE_BITS);
        break;
    case LLVMExtractElement:
        if (integer_constant(LLVMGetOperand(value, 1), &number))
            return trace_byte(unit, first, number * size + byte);
        break;
    case LLVMInsertElement:
        if (integer_constant(LLVMGetOperand(value, 2), &number))
            return byte / size == number ? trace_byte(unit, LLVMGetOperand(value, 1), byte % size)
                                         : trace_byte(unit, first, byte);
        break;
    case LLVMShuffleVector:
        if ((number = LLVMGetMaskValue(value, (unsigned)(byte / size))) >= 0) {
            int64_t place = number * size + byte % size, each = size_of(unit, LLVMTypeOf(first));
            return trace_byte(unit, LLVMGetOperand(value, (unsigned)(place / each)), place % each);
        }
        break;
    default: break;
    }
    return (struct loaded_byte){0};
}

static bool is_aligned(struct unit *unit, struct offset_pointer place, int64_t size)
{
    struct low_bits bits = {.layout = LLVMGetModuleDataLayout(unit->module)};
    unsigned zeros = 0;
    while (low_bits_next_round(&bits))
        zeros = zeros_of(&bits, place.base);
    low_bits_restart(&bits);
    return zeros >= zeros_of_number(size) && place.bytes % size == 0;
}

/* A pointer that is trusted to be aligned for its own type need not be for an item. */
static bool has_alignment(LLVMValueRef load, int64_t size)
{
    LLVMValueRef object = base_object(address_of(load));
    if (LLVMIsAGlobalVariable(object) && LLVMGetAlignment(object) >= size)
        return true;
    return LLVMGetAlignment(load) >= size;
}

/* Of `size` bytes of the item. Adds the loads that they need to `loads`. */
static bool find_place(struct unit *unit, LLVMValueRef item, int64_t first, int64_t size,
                       struct offset_pointer *place, struct map *loads)
{
    for (int64_t byte = 0; byte < size; byte++) {
        struct loaded_byte found = trace_byte(unit, item, first + byte);
        if (!found.load || !is_ordinary_access(found.load) ||
            space_of(address_of(found.load)) != SPACE_SHARED)
            return false;
        struct offset_pointer start =
            split_offset(LLVMGetModuleDataLayout(unit->module), address_of(found.load));
        start.bytes += found.place - byte;
        if (byte ? start.base != place->base || start.bytes != place->bytes
                 : !has_alignment(found.load, size))
            return false;
        *place = start;
        MAP_PUT(loads, found.load, found.load);
    }
    return is_aligned(unit, *place, size);
}

static bool may_change_memory(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    LLVMAttributeRef touched = callee
                                   ? LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                                                 attribute_kind("memory"))
                                   : NULL;
    if (touched)
        return (LLVMGetEnumAttributeValue(touched) & ~(uint64_t)INACCESSIBLE_MEMORY_ONLY) != 0;
    return !is_pure(instruction) && !LLVMIsALoadInst(instruction);
}

LLVMValueRef find_last_load(const struct map *loads, LLVMBasicBlockRef block)
{
    size_t met = 0;
    FOR_BLOCK (instruction, block) {
        if (map_get(loads, instruction) && ++met == loads->count)
            return instruction;
        if (met && may_change_memory(instruction))
            break;
    }
    return NULL;
}

static bool find_pieces(struct unit *unit, const struct fragment *fragment, struct origin *origin)
{
    int64_t size = size_of(unit, LLVMTypeOf(fragment->items[0])) / origin->pieces;
    struct map loads = {0};
    bool found = true;
    for (unsigned piece = 0; piece < origin->pieces; piece++)
        for (unsigned i = 0; found && i < item_count(&fragment->layout); i++)
            found = find_place(unit, fragment->items[i], piece * size, size,
                               &origin->places[piece][i], &loads);
    LLVMValueRef one = trace_byte(unit, fragment->items[0], 0).load;
    origin->last_load = found ? find_last_load(&loads, LLVMGetInstructionParent(one)) : NULL;
    map_free(&loads);
    return origin->last_load != NULL;
}

bool find_origin(struct unit *unit, const struct flow *flow, const struct fragment *fragment,
                 LLVMValueRef product, struct origin *origin)
{
    origin->product = flow_node(flow, LLVMGetInstructionParent(product));
    for (origin->pieces = 1; origin->pieces <= MOST_PIECES; origin->pieces *= 2)
        if (find_pieces(unit, fragment, origin))
            return flow_node(flow, LLVMGetInstructionParent(origin->last_load))->loop ==
                   origin->product->loop;
    return false;
}

/* An address as a sum. Only what is a thread's `own` has to move. */
struct parts {
    struct unit *unit;
    const struct flow *flow;
    const struct node *product;
    LLVMValueRef own, common;
    int64_t constant;
};

/* Whether the block heads a loop that makes the product on every turn, so that all threads have
 * taken as many turns. */
static bool counts_alike(const struct parts *parts, LLVMBasicBlockRef block)
{
    const struct node *header = flow_node(parts->flow, block);
    if (!node_is_header(header) || !subtree_holds(header, parts->product))
        return false;
    for (size_t i = 0; i < header->predecessors.count; i++) {
        const struct node *from = header->predecessors.items[i];
        if (subtree_holds(header, from) && !node_dominates(parts->product, from))
            return false;
    }
    return true;
}

/* The values that wait for an answer. A phi that comes round to itself is as common as its start.
 */
struct asker {
    LLVMValueRef value;
    const struct asker *outer;
};

static bool is_common(const struct parts *parts, LLVMValueRef value, const struct asker *outer)
{
    if (LLVMIsAArgument(value))
        return LLVMGetFunctionCallConv(LLVMGetParamParent(value)) == LLVMPTXKernelCallConv;
    if (!LLVMIsAInstruction(value))
        return true;
    unsigned depth = 0;
    for (const struct asker *asker = outer; asker; asker = asker->outer, depth++)
        if (asker->value == value)
            return true;
    bool follows_operands = LLVMIsAPHINode(value)
                                ? counts_alike(parts, LLVMGetInstructionParent(value))
                                : LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                                      LLVMIsAICmpInst(value) || LLVMIsASelectInst(value) ||
                                      LLVMIsAGetElementPtrInst(value);
    if (!follows_operands || depth == DEEPEST)
        return false;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (!is_common(parts, LLVMGetOperand(value, i), &(struct asker){value, outer}))
            return false;
    return true;
}

static void add_term(struct parts *parts, LLVMValueRef value, int64_t scale)
{
    struct unit *unit = parts->unit;
    LLVMTypeRef type = int_type(unit, SHORT_POINTER_BITS);
    LLVMValueRef *sum = is_common(parts, value, NULL) ? &parts->common : &parts->own;
    value = is_pointer(LLVMTypeOf(value)) ? LLVMBuildPtrToInt(unit->builder, value, type, "")
                                          : LLVMBuildIntCast2(unit->builder, value, type, true, "");
    *sum = LLVMBuildAdd(unit->builder, *sum, build_by(unit, value, LLVMMul, scale), "");
}

static bool is_wide(const struct parts *parts, LLVMValueRef value)
{
    return is_pointer(LLVMTypeOf(value)) ||
           type_bits(parts->unit, LLVMTypeOf(value)) >= SHORT_POINTER_BITS;
}

/* Only the low SHORT_POINTER_BITS of any number count. */
static int64_t times(int64_t a, int64_t b)
{
    return (int32_t)((uint32_t)a * (uint32_t)b);
}

static void add_parts(struct parts *parts, LLVMValueRef value, int64_t scale, unsigned depth)
{
    int64_t number;
    if (integer_constant(value, &number)) {
        parts->constant += times(number, scale);
        return;
    }
    LLVMOpcode opcode = depth < DEEPEST && is_wide(parts, value) ? opcode_of(value) : 0;
    LLVMValueRef first = opcode && operand_count(value) ? LLVMGetOperand(value, 0) : NULL;
    if (opcode == LLVMGetElementPtr) {
        struct gep gep = gep_terms(LLVMGetModuleDataLayout(parts->unit->module), value);
        parts->constant += times(gep.constant, scale);
        add_parts(parts, first, scale, depth + 1);
        for (unsigned i = 0; i < gep.count; i++)
            add_parts(parts, gep.terms[i].index, times(gep.terms[i].scale, scale), depth + 1);
        free(gep.terms);
    } else if (opcode == LLVMAdd || (opcode == LLVMOr && LLVMGetIsDisjoint(value))) {
        add_parts(parts, first, scale, depth + 1);
        add_parts(parts, LLVMGetOperand(value, 1), scale, depth + 1);
    } else if (opcode == LLVMMul && integer_constant(LLVMGetOperand(value, 1), &number)) {
        add_parts(parts, first, times(number, scale), depth + 1);
    } else if (opcode == LLVMShl && integer_constant(LLVMGetOperand(value, 1), &number) &&
               (uint64_t)number < SHORT_POINTER_BITS) {
        add_parts(parts, first, times(INT64_C(1) << number, scale), depth + 1);
    } else if ((opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMTrunc) &&
               is_wide(parts, first)) {
        add_parts(parts, first, scale, depth + 1);
    } else {
        add_term(parts, value, scale);
    }
}

/* Gives `fragment` the pieces that lie at `places`. `none` is the sum of no parts. */
static void load_pieces(struct parts none, struct fragment *fragment,
                        const struct offset_pointer *places, LLVMTypeRef type, unsigned neighbours)
{
    struct unit *unit = none.unit;
    LLVMBuilderRef builder = unit->builder;
    int64_t size = size_of(unit, type), offset = 0;
    LLVMValueRef common = NULL;
    for (unsigned i = 0; i < item_count(&fragment->layout); i++) {
        struct parts parts = none;
        parts.constant = places[i].bytes;
        add_parts(&parts, places[i].base, 1, 0);
        if (i == 0) {
            common = parts.common;
            offset = parts.constant & -size;
        }
        /* LLVM mostly finds that this is 0. */
        LLVMValueRef rest = LLVMBuildSub(builder, parts.common, common, "");
        fragment->items[i] = build_by(unit, LLVMBuildAdd(builder, parts.own, rest, ""), LLVMAdd,
                                      parts.constant - offset);
    }
    build_mma_input(unit, fragment, neighbours);
    for (unsigned i = 0; i < item_count(&fragment->layout); i++) {
        /* The mask changes nothing, but shows nvptx_guard_alignment that no test is needed. */
        LLVMValueRef address =
            build_by(unit, LLVMBuildAdd(builder, fragment->items[i], common, ""), LLVMAnd, -size);
        address = LLVMBuildIntToPtr(builder, address, LLVMTypeOf(places[0].base), "");
        address = build_byte_offset(unit, address, const_int(unit, SHORT_POINTER_BITS, offset));
        fragment->items[i] = LLVMBuildLoad2(builder, type, address, "");
    }
}

void build_loaded_input(struct unit *unit, const struct flow *flow, struct fragment *fragment,
                        const struct origin *origin, unsigned neighbours)
{
    LLVMTypeRef type = LLVMTypeOf(fragment->items[0]);
    LLVMTypeRef piece_type = int_type(unit, type_bits(unit, type) / origin->pieces);
    LLVMValueRef zero = const_int(unit, SHORT_POINTER_BITS, 0);
    build_before(unit, LLVMGetNextInstruction(origin->last_load));
    struct fragment pieces[MOST_PIECES] = {0};
    for (unsigned piece = 0; piece < origin->pieces; piece++) {
        pieces[piece] = *fragment;
        load_pieces((struct parts){unit, flow, origin->product, zero, zero, 0}, &pieces[piece],
                    origin->places[piece], piece_type, neighbours);
    }
    fragment->layout = pieces[0].layout;
    for (unsigned i = 0; i < item_count(&fragment->layout); i++) {
        LLVMValueRef item = LLVMGetPoison(LLVMVectorType(piece_type, origin->pieces));
        for (unsigned piece = 0; piece < origin->pieces; piece++)
            item = LLVMBuildInsertElement(unit->builder, item, pieces[piece].items[i],
                                          const_int(unit, 32, piece), "");
        fragment->items[i] = origin->pieces == 1 ? pieces[0].items[i]
                                                 : LLVMBuildBitCast(unit->builder, item, type, "");
    }
}
