/* Gives each stop of a zone two ways, which join again:
 *
 *     before:  branch to park if it waits in vain, else to go
 *     park:    store the place, the mask and the operands
 *     resume:
 *     go:      the meeting or barrier itself; store its result
 *     after:   load the result
 *
 * All the lanes that are at a stop park, or none does, so the test is a plain branch. */
#include "compiler/cpu/warps/zones.h"

#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

/* A spin that has gone round so often is taken to be waiting, and lanes pay that once in a zone.
 * One whose addresses change is more likely a search, which should stay in lockstep. */
enum { ROUNDS_AT_ONE_ADDRESS = 64, ROUNDS_OF_SEARCH = 1024 };

struct maker {
    struct unit *unit;
    struct zone *zone;
    LLVMValueRef present; /* the lanes that entered the zone */
};

LLVMValueRef add_variable(struct unit *unit, LLVMValueRef function, const char *name)
{
    build_before(unit, first_instruction(function));
    return LLVMBuildAlloca(unit->builder, int_type(unit, 32), name);
}

unsigned carried_count(LLVMValueRef call)
{
    switch (primitive_of(call)->id) {
    case PRIMITIVE_BARRIER:
    case PRIMITIVE_WARP_SYNC: return 0;
    case PRIMITIVE_WARP_SHUFFLE: return SHUFFLED_MODE;
    case PRIMITIVE_NAMED_BARRIER: return NAMED_FLAGS;
    default: return 1;
    }
}

static void store(struct unit *unit, LLVMValueRef value, LLVMValueRef variable)
{
    LLVMTypeRef word = int_type(unit, 32);
    value = value ? LLVMBuildZExtOrBitCast(unit->builder, value, word, "") : LLVMGetPoison(word);
    LLVMBuildStore(unit->builder, value, variable);
}

static LLVMValueRef build_active(struct unit *unit)
{
    return build_ballot(unit, const_int(unit, 1, 1));
}

/* Whether the mask of some active lane names one that is in the zone, but not here. */
static LLVMValueRef build_lacks_lanes(const struct maker *maker, LLVMValueRef mask)
{
    struct unit *unit = maker->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef away =
        LLVMBuildAnd(builder, maker->present, LLVMBuildNot(builder, build_active(unit), ""), "");
    LLVMValueRef lacks = LLVMBuildIsNotNull(builder, LLVMBuildAnd(builder, away, mask, ""), "");
    return LLVMIsConstant(mask) ? lacks
                                : LLVMBuildIsNotNull(builder, build_ballot(unit, lacks), "");
}

static LLVMBasicBlockRef add_block(const struct maker *maker, const char *name)
{
    LLVMBasicBlockRef block = build_block(maker->unit, name);
    add_to_zone(maker->zone, block);
    return block;
}

/* `call` and `mask` may be NULL. */
static void build_parking(struct unit *unit, const struct zone *zone, unsigned place,
                          LLVMValueRef call, LLVMValueRef mask)
{
    store(unit, const_int(unit, 32, place), zone->place);
    store(unit, mask ? const_int(unit, 32, call ? kind_of(call) : NO_KIND) : NULL, zone->kind);
    store(unit, mask, zone->mask);
    for (unsigned i = 0; i < MOST_CARRIED; i++)
        store(unit, call && i < carried_count(call) ? LLVMGetOperand(call, i) : NULL,
              zone->operands[i]);
    store(unit, NULL, zone->result);
}

/* Ends the builder's block. `call` is NULL in a loop. */
static void add_stop(const struct maker *maker, LLVMValueRef call, LLVMValueRef mask,
                     LLVMValueRef parks, LLVMBasicBlockRef go, LLVMBasicBlockRef after)
{
    struct unit *unit = maker->unit;
    struct zone *zone = maker->zone;
    struct stop stop = {.park = add_block(maker, "park"),
                        .resume = add_block(maker, "resume"),
                        .place = (unsigned)zone->stops.count};
    stop.place += call && is_barrier(call) ? BARRIER_PLACES : 0;
    stop.test = LLVMBuildCondBr(unit->builder, parks, stop.park, go);
    LLVMPositionBuilderAtEnd(unit->builder, stop.park);
    build_parking(unit, zone, stop.place, call, mask);
    LLVMBuildBr(unit->builder, stop.resume);
    LLVMPositionBuilderAtEnd(unit->builder, stop.resume);
    LLVMBuildBr(unit->builder, after);
    PUSH(&zone->stops, stop);
}

/* `tested` is the mask of the stop before, if that is in the same block. Returns this one's. */
static LLVMValueRef add_stop_at_call(const struct maker *maker, LLVMValueRef call,
                                     LLVMValueRef tested)
{
    struct unit *unit = maker->unit;
    struct zone *zone = maker->zone;
    LLVMValueRef mask = mask_of(call) ?: const_int(unit, 32, -1);
    LLVMBasicBlockRef after = LLVMGetInstructionParent(call);
    LLVMValueRef rest = LLVMGetNextInstruction(end_of_stop(call));
    LLVMBasicBlockRef before = split_block_before(unit, start_of_stop(call));
    LLVMBasicBlockRef go = split_block_before(unit, rest);
    add_to_zone(zone, before);
    add_to_zone(zone, go);
    LLVMValueRef end = LLVMBuildBr(unit->builder, after);
    if (!is_void(LLVMTypeOf(call))) {
        build_before(unit, rest);
        LLVMReplaceAllUsesWith(call,
                               LLVMBuildLoad2(unit->builder, LLVMTypeOf(call), zone->result, ""));
        build_before(unit, end);
        store(unit, call, zone->result);
    }
    build_before(unit, call);
    LLVMPositionBuilderAtEnd(unit->builder, before);
    LLVMValueRef parks = mask == tested ? const_int(unit, 1, 0) : build_lacks_lanes(maker, mask);
    add_stop(maker, call, mask, parks, go, after);
    return mask;
}

static LLVMValueRef build_waits_long(const struct maker *maker, LLVMValueRef rounds, int most)
{
    struct unit *unit = maker->unit;
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef count = LLVMBuildLoad2(builder, int_type(unit, 32), rounds, "");
    store(unit, build_by(unit, count, LLVMAdd, 1), rounds);
    return LLVMBuildAnd(builder,
                        LLVMBuildICmp(builder, LLVMIntUGE, count, const_int(unit, 32, most), ""),
                        build_lacks_lanes(maker, const_int(unit, 32, -1)), "");
}

/* Only a spin parks in lockstep. The others have a stop so that the loose copy has no loop which a
 * lane could enter in the middle. */
static void add_stop_in_loop(const struct maker *maker, struct zone_loop loop)
{
    struct unit *unit = maker->unit;
    LLVMValueRef rounds = NULL, back = LLVMGetBasicBlockTerminator(loop.latch);
    if (loop.spins) {
        rounds = add_variable(unit, function_of(back), "rounds");
        build_before(unit, LLVMGetBasicBlockTerminator(loop.before));
        store(unit, const_int(unit, 32, 0), rounds);
    }
    LLVMBasicBlockRef before = split_block_before(unit, back), go = add_block(maker, "go");
    add_to_zone(maker->zone, before);
    build_before(unit, back);
    LLVMPositionBuilderAtEnd(unit->builder, go);
    LLVMBuildBr(unit->builder, loop.latch);
    LLVMPositionBuilderAtEnd(unit->builder, before);
    int most = loop.polls_one_address ? ROUNDS_AT_ONE_ADDRESS : ROUNDS_OF_SEARCH;
    LLVMValueRef parks = rounds ? build_waits_long(maker, rounds, most) : const_int(unit, 1, 0);
    add_stop(maker, NULL, const_int(unit, 32, 0), parks, go, loop.latch);
}

/* What precedes `first` in its block becomes the zone's, and the rest is outside. */
static void add_way_out(struct unit *unit, struct zone *zone, LLVMValueRef first)
{
    struct stop stop = {.resume = LLVMGetInstructionParent(first),
                        .place = LEAVING_PLACES + (unsigned)zone->stops.count};
    stop.park = split_block_before(unit, first);
    build_parking(unit, zone, stop.place, NULL, NULL);
    LLVMBuildBr(unit->builder, stop.resume);
    add_to_zone(zone, stop.park);
    PUSH(&zone->stops, stop);
}

static void add_ways_out(struct unit *unit, struct zone *zone)
{
    value_list ways = {0};
    for (size_t i = zone->blocks.count; i-- > 0;) {
        LLVMValueRef end = LLVMGetBasicBlockTerminator(zone->blocks.items[i]);
        unsigned count = LLVMGetNumSuccessors(end);
        if (!count || (count == 1 && !map_get(&zone->members, LLVMGetSuccessor(end, 0))))
            PUSH(&ways, end);
        for (unsigned s = 0; count > 1 && s < count; s++) {
            LLVMValueRef first = LLVMGetFirstInstruction(LLVMGetSuccessor(end, s));
            while (LLVMIsAPHINode(first))
                first = LLVMGetNextInstruction(first);
            if (!map_get(&zone->members, LLVMGetSuccessor(end, s)))
                PUSH(&ways, first);
        }
    }
    for (size_t i = 0; i < ways.count; i++) {
        map_remove(&zone->members, LLVMGetInstructionParent(ways.items[i]));
        add_way_out(unit, zone, ways.items[i]);
    }
    for (size_t i = zone->blocks.count; i-- > 0;)
        if (!map_get(&zone->members, zone->blocks.items[i]))
            array_swap_remove(&zone->blocks, i);
    array_free(&ways);
}

void add_stops(struct unit *unit, struct zone *zone)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(zone->entry);
    zone->place = add_variable(unit, function, "place");
    zone->kind = add_variable(unit, function, "kind");
    zone->mask = add_variable(unit, function, "mask");
    zone->result = add_variable(unit, function, "result");
    for (unsigned i = 0; i < MOST_CARRIED; i++)
        zone->operands[i] = add_variable(unit, function, "operand");
    build_before(unit, LLVMGetBasicBlockTerminator(zone->entry));
    const struct maker maker = {unit, zone, build_active(unit)};

    LLVMBasicBlockRef block = NULL;
    LLVMValueRef tested = NULL;
    for (size_t i = 0; i < zone->calls.count; i++) {
        LLVMValueRef call = zone->calls.items[i];
        tested = LLVMGetInstructionParent(call) == block ? tested : NULL;
        block = LLVMGetInstructionParent(call);
        tested = add_stop_at_call(&maker, call, tested);
    }
    for (size_t i = 0; i < zone->loops.count; i++)
        add_stop_in_loop(&maker, zone->loops.items[i]);
    add_ways_out(unit, zone);
}
