/* Widens the checker's calls. Each becomes one call of the runtime for the whole gang, with the
 * lanes' operands in a struct check_lanes. A kernel has several for each of its accesses, so the
 * caller only stores its vectors. The rest is done in a *relay*, which all like calls share. */
#include "compiler/cpu/check/check.h"

#include "base/text.h"
#include "compiler/cpu/check/checker.h"
#include "compiler/cpu/check/services.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/cpu/memory/address.h"

/* The arrays of struct check_lanes, in the order of the primitive's operands. */
enum { ADDRESSES, TAINTS = OPERAND_TAINT - OPERAND_ADDRESS, ARRAY_COUNT };
static const size_t array_offsets[] = {
    offsetof(struct check_lanes, addresses), offsetof(struct check_lanes, values),
    offsetof(struct check_lanes, sizes), offsetof(struct check_lanes, taints)};

/* A relay takes a service's four arguments, the service, and then those operands that are the same
 * in all lanes. */
enum { RELAY_THREAD, RELAY_SITE, RELAY_MASK, RELAY_LANES, RELAY_SERVICE, RELAY_FIRST };

struct relay {
    int64_t service;
    LLVMValueRef operands[ARRAY_COUNT]; /* of the scalar call; NULL if the service reads none */
    bool gives_vectors;                 /* it leaves each lane's result among the taints */
    uint32_t size;                      /* of an access */
    /* Each part's addresses follow each other, so the caller gives only the first, among the sizes.
     */
    bool has_rows;
};

static LLVMValueRef lanes_field(struct widener *w, size_t offset)
{
    if (!w->check_lanes)
        w->check_lanes =
            stack_memory(w, LLVMArrayType2(int_type(w->unit, 8), sizeof(struct check_lanes)));
    return build_byte_offset(w->unit, w->check_lanes, const_int(w->unit, 64, (int64_t)offset));
}

#define FIELD(w, name) lanes_field(w, offsetof(struct check_lanes, name))

static LLVMValueRef part_of(struct widener *w, unsigned array, LLVMTypeRef vector, unsigned p)
{
    return LLVMBuildGEP2(w->builder, vector, lanes_field(w, array_offsets[array]),
                         VALUES(const_int(w->unit, 32, p)), "");
}

static void put(struct widener *w, unsigned array, LLVMValueRef vector, unsigned p)
{
    LLVMSetAlignment(LLVMBuildStore(w->builder, vector, part_of(w, array, LLVMTypeOf(vector), p)),
                     sizeof(uint64_t));
}

static LLVMValueRef take(struct widener *w, unsigned array, LLVMTypeRef element, unsigned p)
{
    LLVMTypeRef type = vector_type(w, element);
    LLVMValueRef load = LLVMBuildLoad2(w->builder, type, part_of(w, array, type, p), "");
    LLVMSetAlignment(load, sizeof(uint64_t));
    return load;
}

static bool is_scalar(const struct widener *w, LLVMValueRef operand)
{
    return operand && is_uniform(shape(w, operand));
}

/* ---- Inside a relay ---- */

static void put_bits(struct widener *w, LLVMValueRef field, const struct mask *mask)
{
    LLVMBuildStore(w->builder, mask_bits(w, mask), field);
}

/* Whether the active lanes' addresses lie as they would if each lane's followed its neighbour's. */
static LLVMValueRef build_in_order(struct widener *w, LLVMValueRef mask, LLVMValueRef size)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef wide = LLVMTypeOf(size);
    LLVMValueRef lane = lowest_bit(w, mask);
    LLVMValueRef start = LLVMBuildSub(
        builder, read_lane(w, FIELD(w, addresses), wide, lane),
        LLVMBuildMul(builder, LLVMBuildZExtOrBitCast(builder, lane, wide, ""), size, ""), "");
    struct mask elsewhere = {0};
    FOR_PARTS (p, w) {
        LLVMValueRef lanes = LLVMBuildAdd(builder, const_lane_numbers(w, wide, 1),
                                          splat(w, int_like(wide, p * w->plan->lanes)), "");
        LLVMValueRef wanted = LLVMBuildAdd(builder, splat(w, start),
                                           LLVMBuildMul(builder, lanes, splat(w, size), ""), "");
        LLVMValueRef own = LLVMBuildFreeze(builder, take(w, ADDRESSES, wide, p), "");
        elsewhere.part[p] = LLVMBuildICmp(builder, LLVMIntNE, own, wanted, "");
    }
    return LLVMBuildIsNull(builder, LLVMBuildAnd(builder, mask_bits(w, &elsewhere), mask, ""), "");
}

/* Compares each lane's address with its neighbour's, which is cheapest in vectors. */
static void put_neighbours(struct widener *w, LLVMValueRef size)
{
    LLVMBuilderRef builder = w->builder;
    int64_t previous_lanes[MAX_LANES];
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        previous_lanes[lane] = w->plan->lanes + lane - 1;
    LLVMValueRef order = const_lanes(w, int_type(w->unit, 32), previous_lanes);
    LLVMValueRef sizes = splat(w, size), earlier = LLVMConstNull(LLVMTypeOf(sizes));
    struct mask follows = {0}, repeats = {0};
    FOR_PARTS (p, w) {
        LLVMValueRef own = LLVMBuildFreeze(builder, take(w, ADDRESSES, LLVMTypeOf(size), p), "");
        LLVMValueRef step = LLVMBuildSub(
            builder, own, LLVMBuildShuffleVector(builder, earlier, own, order, ""), "");
        follows.part[p] = LLVMBuildICmp(builder, LLVMIntEQ, step, sizes, "");
        repeats.part[p] = LLVMBuildIsNull(builder, step, "");
        earlier = own;
    }
    put_bits(w, FIELD(w, follows), &follows);
    put_bits(w, FIELD(w, repeats), &repeats);
}

static void put_known_runs(struct widener *w, bool follow)
{
    LLVMBuildStore(w->builder, const_int(w->unit, 64, follow ? -1 : 0), FIELD(w, follows));
    LLVMBuildStore(w->builder, const_int(w->unit, 64, follow ? 0 : -1), FIELD(w, repeats));
}

static void put_runs(struct widener *w, LLVMValueRef address, LLVMValueRef mask, LLVMValueRef size)
{
    bool is_one_address = !address || is_scalar(w, address);
    put_known_runs(w, !is_one_address);
    if (is_one_address)
        return;
    LLVMBasicBlockRef compare = build_block(w->unit, "compare"),
                      done = build_block(w->unit, "done");
    LLVMBuildCondBr(w->builder, build_in_order(w, mask, size), done, compare);
    LLVMPositionBuilderAtEnd(w->builder, compare);
    put_neighbours(w, size);
    LLVMBuildBr(w->builder, done);
    LLVMPositionBuilderAtEnd(w->builder, done);
}

static LLVMValueRef row_start(struct widener *w, unsigned p)
{
    return lanes_field(w, offsetof(struct check_lanes, sizes) + p * sizeof(uint64_t));
}

/* The same for addresses that come in rows, which needs no vectors but to spell them out. */
static void put_rows(struct widener *w, uint32_t size)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef wide = int_type(w->unit, 64);
    LLVMValueRef breaks = int_like(wide, 0), end = NULL;
    FOR_PARTS (p, w) {
        LLVMValueRef start = LLVMBuildLoad2(builder, wide, row_start(w, p), "");
        put(w, ADDRESSES,
            LLVMBuildAdd(builder, splat(w, start), const_lane_numbers(w, wide, size), ""), p);
        if (end) {
            LLVMValueRef jumps = LLVMBuildICmp(builder, LLVMIntNE, start, end, "");
            jumps = LLVMBuildZExt(builder, jumps, wide, "");
            breaks =
                LLVMBuildOr(builder, breaks,
                            build_by(w->unit, jumps, LLVMShl, (int64_t)p * w->plan->lanes), "");
        }
        end = build_by(w->unit, start, LLVMAdd, (int64_t)size * w->plan->lanes);
    }
    LLVMBuildStore(builder, LLVMBuildNot(builder, breaks, ""), FIELD(w, follows));
    LLVMBuildStore(builder, int_like(wide, 0), FIELD(w, repeats));
}

static void put_tainted(struct widener *w, LLVMValueRef taint)
{
    LLVMTypeRef word = int_type(w->unit, 32);
    struct mask tainted = {0};
    FOR_PARTS (p, w) {
        LLVMValueRef taints =
            taint ? take(w, TAINTS, word, p) : LLVMConstNull(vector_type(w, word));
        tainted.part[p] =
            LLVMBuildFreeze(w->builder, LLVMBuildIsNotNull(w->builder, taints, ""), "");
    }
    put_bits(w, FIELD(w, tainted), &tainted);
}

/* `bits` are the lanes with a result other than 0: their taint after an access, else 1. */
static void put_results(struct widener *w, LLVMValueRef bits, bool taints)
{
    LLVMTypeRef word = int_type(w->unit, 32), words = vector_type(w, word);
    LLVMBasicBlockRef none = build_block(w->unit, "none"), some = build_block(w->unit, "some");
    LLVMBuildCondBr(w->builder, LLVMBuildIsNull(w->builder, bits, ""), none, some);
    LLVMPositionBuilderAtEnd(w->builder, none);
    FOR_PARTS (p, w)
        put(w, TAINTS, int_like(words, 0), p);
    LLVMBuildRet(w->builder, bits);

    LLVMPositionBuilderAtEnd(w->builder, some);
    struct mask lanes = mask_from_bits(w, bits);
    FOR_PARTS (p, w) {
        LLVMValueRef value = taints ? take(w, TAINTS, word, p) : int_like(words, 1);
        put(w, TAINTS, LLVMBuildSelect(w->builder, lanes.part[p], value, int_like(words, 0), ""),
            p);
    }
}

static void build_relay_body(struct widener *w, const struct relay *relay, LLVMValueRef *parameters)
{
    unsigned next = RELAY_FIRST;
    for (unsigned array = 0; array < ARRAY_COUNT; array++) {
        if (!is_scalar(w, relay->operands[array]))
            continue;
        LLVMValueRef vector = splat(w, parameters[next++]);
        FOR_PARTS (p, w)
            put(w, array, vector, p);
    }
    if (relay->has_rows)
        put_rows(w, relay->size);
    else if (relay->service == CHECK_ACCESS)
        put_runs(w, relay->operands[ADDRESSES], parameters[RELAY_MASK],
                 const_int(w->unit, 64, relay->size));
    if (relay->service == CHECK_ACCESS)
        put_tainted(w, relay->operands[TAINTS]);
    if (relay->service >= CHECK_BARRIER)
        LLVMBuildStore(w->builder, const_int(w->unit, 64, is_scalar(w, relay->operands[TAINTS])),
                       FIELD(w, repeats));
    LLVMValueRef bits = build_indirect_call(w->unit, parameters[RELAY_SERVICE],
                                            int_type(w->unit, 64), parameters, RELAY_SERVICE);
    if (relay->gives_vectors)
        put_results(w, bits, relay->service == CHECK_ACCESS);
    LLVMBuildRet(w->builder, bits);
}

/* ---- Calling one ---- */

/* It spells out all that the relay's code depends on. */
static struct text relay_name(const struct widener *w, const struct relay *relay)
{
    struct text name = {0};
    text_printf(&name, "check.relay%d.%u%s", (int)relay->service, relay->size,
                relay->has_rows ? ".rows" : "");
    for (unsigned array = 0; array < ARRAY_COUNT; array++) {
        LLVMValueRef operand = relay->operands[array];
        if (is_scalar(w, operand))
            text_printf(&name, ".i%u", type_bits(w->unit, LLVMTypeOf(operand)));
        else
            text_printf(&name, operand ? ".lanes" : ".none");
    }
    text_printf(&name, relay->gives_vectors ? ".lanes" : ".bits");
    return name;
}

static LLVMValueRef relay_function(struct widener *w, const struct relay *relay,
                                   const LLVMValueRef *arguments, unsigned count)
{
    struct text name = relay_name(w, relay);
    LLVMValueRef function = LLVMGetNamedFunction(w->unit->module, text_string(&name));
    if (!function) {
        struct position position = current_position(w);
        LLVMTypeRef types[RELAY_FIRST + ARRAY_COUNT];
        for (unsigned i = 0; i < count; i++)
            types[i] = LLVMTypeOf(arguments[i]);
        function = build_function(w->unit, text_string(&name), int_type(w->unit, 64), types, count);
        if (relay->service == CHECK_FAULT || relay->service == CHECK_USE)
            add_attribute(function, LLVMAttributeFunctionIndex, "cold", 0);
        LLVMValueRef parameters[RELAY_FIRST + ARRAY_COUNT];
        LLVMGetParams(function, parameters);
        struct widener inside = *w;
        inside.check_lanes = parameters[RELAY_LANES];
        build_relay_body(&inside, relay, parameters);
        move_back(w, position);
    }
    text_free(&name);
    return function;
}

static LLVMValueRef call_relay(struct widener *w, const struct relay *relay, LLVMValueRef site)
{
    size_t service =
        offsetof(struct check_services, gang) + (size_t)relay->service * sizeof(void *);
    LLVMValueRef arguments[RELAY_FIRST + ARRAY_COUNT] = {[RELAY_SITE] = site};
    unsigned count = RELAY_FIRST;
    for (unsigned array = 0; array < ARRAY_COUNT; array++) {
        LLVMValueRef operand = relay->operands[array];
        if (is_scalar(w, operand))
            arguments[count++] = get_scalar(w, operand, 0);
        else if (operand && !(array == ADDRESSES && relay->has_rows))
            FOR_PARTS (p, w)
                put(w, array, get_vector(w, operand, p), p);
    }
    arguments[RELAY_THREAD] =
        LLVMBuildMul(w->builder, w->gang, const_int(w->unit, 32, gang_size(w->plan)), "");
    arguments[RELAY_MASK] = mask_bits(w, &w->mask);
    arguments[RELAY_LANES] = lanes_field(w, 0);
    arguments[RELAY_SERVICE] = service_at(w, service);
    return build_call_to(w->unit, relay_function(w, relay, arguments, count), arguments, count);
}

static void take_results(struct widener *w, LLVMValueRef call, unsigned array)
{
    LLVMValueRef results[MAX_PARTS];
    FOR_PARTS (p, w)
        results[p] = take(w, array, LLVMTypeOf(call), p);
    set_items(w, call, results);
}

void find_for_gang(struct widener *w, LLVMValueRef call)
{
    struct relay relay = {CHECK_FIND, .operands[ADDRESSES] = LLVMGetOperand(call, 0)};
    call_relay(w, &relay, const_int(w->unit, 32, 0));
    take_results(w, call, ADDRESSES);
}

/* The same as put_results, where the first lane stands for all. */
static void set_uniform_result(struct widener *w, LLVMValueRef call, LLVMValueRef bits, bool taints)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef any = LLVMBuildIsNotNull(w->builder, bits, "");
    LLVMValueRef lane = lowest_bit(w, mask_bits(w, &w->mask));
    LLVMValueRef value = taints ? read_lane(w, FIELD(w, taints), type, lane) : int_like(type, 1);
    value = LLVMBuildSelect(w->builder, any, value, int_like(type, 0), "");
    set_items(w, call, &value);
}

static uint32_t size_at_site(const struct widener *w, int64_t site)
{
    enum { SIZE_FIELD = 5 };
    LLVMValueRef sites = LLVMGetInitializer(LLVMGetNamedGlobal(w->unit->module, CHECK_SITES));
    return (uint32_t)LLVMConstIntGetZExtValue(
        LLVMGetAggregateElement(LLVMGetAggregateElement(sites, (unsigned)site), SIZE_FIELD));
}

/* Returns false, and stores nothing, unless the addresses are known to come in rows. */
static bool give_rows(struct widener *w, LLVMValueRef pointer, uint32_t size)
{
    if (!pointer || is_scalar(w, pointer))
        return false;
    struct address address;
    address_find(w, pointer, &address);
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        if (!address.regular || address.place.offsets[lane] != (int64_t)lane * size)
            return false;
    FOR_PARTS (p, w)
        LLVMBuildStore(w->builder, LLVMBuildFreeze(w->builder, address.place.base[p], ""),
                       row_start(w, p));
    return true;
}

void widen_check_gang(struct widener *w, LLVMValueRef call)
{
    struct relay relay = {.gives_vectors = LLVMGetFirstUse(call) && !is_scalar(w, call)};
    int64_t site;
    if (!integer_constant(LLVMGetOperand(call, OPERAND_SERVICE), &relay.service) ||
        !integer_constant(LLVMGetOperand(call, OPERAND_SITE), &site))
        fail_at(call, "internal: two checks were merged");
    for (unsigned array = 0; array < ARRAY_COUNT; array++) {
        LLVMValueRef operand = LLVMGetOperand(call, OPERAND_ADDRESS + array);
        relay.operands[array] = LLVMIsPoison(operand) ? NULL : operand;
    }
    bool accesses = relay.service == CHECK_ACCESS;
    if (relay.service < CHECK_USE && LLVMIsNull(LLVMGetOperand(call, OPERAND_TAINT)))
        relay.operands[TAINTS] = NULL;
    if (accesses) {
        relay.size = size_at_site(w, site);
        relay.has_rows = give_rows(w, relay.operands[ADDRESSES], relay.size);
    }
    LLVMValueRef bits = call_relay(w, &relay, LLVMGetOperand(call, OPERAND_SITE));
    if (relay.gives_vectors)
        take_results(w, call, TAINTS);
    else if (LLVMGetFirstUse(call))
        set_uniform_result(w, call, bits, accesses);
}
