/* The loop in which the parked lanes of a zone take turns:
 *
 *     gathered:  the lanes that have come to a way out leave
 *     dispatch:  the lanes whose partners have all come go on, and the others sit this round out
 *                for each kind of meeting: those of that kind hold it, with the operands they kept
 *                each lane goes to its place in the loose copy, and runs to its next stop
 *     parked:    those at a way out leave, and the others go back to dispatch
 *     leave:     each lane takes its way out
 *
 * So the active lanes at its head are those that could still come to a meeting, and the rest count
 * as exited. */
#include "compiler/cpu/warps/zones.h"

#include "compiler/cpu/warps/warps.h"
#include "compiler/ir/build.h"
#include "compiler/ir/effects.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* ---- What a parked lane need not keep ---- */

static bool is_loaded_first(LLVMValueRef load)
{
    for (LLVMValueRef i = load; (i = LLVMGetPreviousInstruction(i));)
        if (address_of(i) == address_of(load))
            return false;
    return true;
}

static void mark_live(const struct node *node, const bool *stores, bool *live)
{
    if (live[node->index])
        return;
    live[node->index] = true;
    for (size_t p = 0; p < node->predecessors.count; p++)
        if (!stores[node->predecessors.items[p]->index])
            mark_live(node->predecessors.items[p], stores, live);
}

/* Sets `live` for the nodes at whose start it is. `stores` is scratch. */
static void find_life(const struct flow *flow, LLVMValueRef variable, bool *stores, bool *live)
{
    memset(stores, 0, flow->count);
    memset(live, 0, flow->count);
    FOR_USERS (user, variable) {
        const struct node *node = flow_node(flow, LLVMGetInstructionParent(user));
        if (node && LLVMIsAStoreInst(user))
            stores[node->index] = true;
    }
    FOR_USERS (user, variable) {
        const struct node *node = flow_node(flow, LLVMGetInstructionParent(user));
        if (node && LLVMIsALoadInst(user) && (!stores[node->index] || is_loaded_first(user)))
            mark_live(node, stores, live);
    }
}

static bool is_stored_in(const struct zone *zone, LLVMValueRef variable)
{
    FOR_USERS (user, variable)
        if (LLVMIsAStoreInst(user) && map_get(&zone->members, LLVMGetInstructionParent(user)))
            return true;
    return false;
}

/* To LLVM it would seem that a lane may resume at any stop, and needs all that is live at any. */
static void forget_dead_values(struct unit *unit, const struct zone *zone,
                               const struct map *variables)
{
    LLVMValueRef function = LLVMGetBasicBlockParent(zone->entry);
    struct flow flow;
    flow_build(&flow, function);
    bool *stores = ALLOCATE(bool, flow.count), *live = ALLOCATE(bool, flow.count);
    FOR_BLOCK (variable, LLVMGetEntryBasicBlock(function)) {
        if (!map_get(variables, variable) || !is_stored_in(zone, variable))
            continue;
        find_life(&flow, variable, stores, live);
        bool is_kept = false;
        for (size_t i = 0; i < zone->stops.count; i++)
            is_kept |= live[flow_node(&flow, zone->stops.items[i].resume)->index];
        for (size_t i = 0; is_kept && i < zone->stops.count; i++) {
            if (live[flow_node(&flow, zone->stops.items[i].resume)->index])
                continue;
            build_before(unit, LLVMGetBasicBlockTerminator(zone->stops.items[i].park));
            LLVMBuildStore(unit->builder, LLVMGetPoison(LLVMGetAllocatedType(variable)), variable);
        }
    }
}

/* ---- The loose copy ---- */

static LLVMBasicBlockRef copy_of(const struct map *copies, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(map_get(copies, LLVMBasicBlockAsValue(block)));
}

static void copy_zone(struct unit *unit, const struct zone *zone, struct map *copies)
{
    for (size_t i = 0; i < zone->blocks.count; i++) {
        LLVMBasicBlockRef copy = LLVMAppendBasicBlockInContext(
            unit->context, LLVMGetBasicBlockParent(zone->entry), "loose");
        MAP_PUT(copies, LLVMBasicBlockAsValue(zone->blocks.items[i]), LLVMBasicBlockAsValue(copy));
    }
    for (size_t i = 0; i < zone->blocks.count; i++) {
        LLVMPositionBuilderAtEnd(unit->builder, copy_of(copies, zone->blocks.items[i]));
        FOR_BLOCK (original, zone->blocks.items[i]) {
            if (calls_primitive(original, PRIMITIVE_DEBUG_VARIABLE))
                continue;
            LLVMValueRef copy = LLVMInstructionClone(original);
            for (unsigned o = 0; o < (unsigned)LLVMGetNumOperands(copy); o++)
                LLVMSetOperand(copy, o,
                               map_get(copies, LLVMGetOperand(copy, o)) ?: LLVMGetOperand(copy, o));
            LLVMSetCurrentDebugLocation2(unit->builder, LLVMInstructionGetDebugLoc(original));
            LLVMInsertIntoBuilder(unit->builder, copy);
            MAP_PUT(copies, original, copy);
        }
    }
}

/* Replaces the branch by a plain one. */
static void take_way(struct unit *unit, LLVMValueRef branch, unsigned successor)
{
    build_before(unit, branch);
    LLVMBuildBr(unit->builder, LLVMGetSuccessor(branch, successor));
    LLVMInstructionEraseFromParent(branch);
}

/* ---- The loop ---- */

static LLVMValueRef load(struct unit *unit, LLVMValueRef variable)
{
    return LLVMBuildLoad2(unit->builder, int_type(unit, 32), variable, "");
}

/* A call like `model`, with what the lanes have kept. */
static void build_meeting(struct unit *unit, const struct zone *zone, LLVMValueRef model)
{
    LLVMValueRef operands[SHUFFLED_LIMITS + 2];
    unsigned count = operand_count(model);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef like = LLVMGetOperand(model, i);
        LLVMTypeRef type = LLVMTypeOf(like);
        operands[i] =
            i < carried_count(model)
                ? LLVMBuildTruncOrBitCast(unit->builder, load(unit, zone->operands[i]), type, "")
            : LLVMIsConstant(like) ? like
                                   : LLVMGetPoison(type);
    }
    if (mask_of(model))
        operands[count - 1] = load(unit, zone->mask);
    else
        build_barrier_fence(unit, LLVMAtomicOrderingRelease);
    LLVMValueRef result = build_call_to(unit, callee_of(model), operands, count);
    if (!mask_of(model))
        build_barrier_fence(unit, LLVMAtomicOrderingAcquire);
    if (!is_void(LLVMTypeOf(result)))
        LLVMBuildStore(unit->builder, result, zone->result);
    if (zone->met && mask_of(model))
        LLVMBuildStore(unit->builder, build_ballot(unit, const_int(unit, 1, 1)), zone->met);
}

static void build_meetings(struct unit *unit, const struct zone *zone)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMBasicBlockRef held = build_block(unit, "held");
    for (size_t i = 0; i < zone->calls.count; i++) {
        unsigned kind = kind_of(zone->calls.items[i]);
        size_t first = 0;
        while (kind_of(zone->calls.items[first]) != kind)
            first++;
        if (first < i)
            continue;
        LLVMBasicBlockRef meeting = build_block(unit, "meeting"), next = build_block(unit, "other");
        LLVMValueRef is_kind = LLVMBuildICmp(builder, LLVMIntEQ, load(unit, zone->kind),
                                             const_int(unit, 32, kind), "");
        LLVMBuildCondBr(builder, is_kind, meeting, next);
        LLVMPositionBuilderAtEnd(builder, meeting);
        build_meeting(unit, zone, zone->calls.items[i]);
        LLVMBuildBr(builder, held);
        LLVMPositionBuilderAtEnd(builder, next);
    }
    LLVMBuildBr(builder, held);
    LLVMPositionBuilderAtEnd(builder, held);
}

/* It belongs to no line of the source. */
static void leave_source(struct unit *unit, LLVMValueRef function)
{
    LLVMMetadataRef scope = LLVMGetSubprogram(function);
    LLVMSetCurrentDebugLocation2(
        unit->builder,
        scope ? LLVMDIBuilderCreateDebugLocation(unit->context, 0, 0, scope, NULL) : NULL);
}

/* Sends each lane to where it resumes: with `copies` in the loose copy, and else outside. */
static void build_resuming(struct unit *unit, const struct zone *zone, const struct map *copies)
{
    LLVMValueRef place = load(unit, zone->place), choice = NULL;
    for (size_t i = 0; i < zone->stops.count; i++) {
        const struct stop *stop = &zone->stops.items[i];
        if (!stop->test != !copies)
            continue;
        LLVMBasicBlockRef resume = copies ? copy_of(copies, stop->resume) : stop->resume;
        if (choice)
            LLVMAddCase(choice, const_int(unit, 32, stop->place), resume);
        else
            choice = LLVMBuildSwitch(unit->builder, place, resume, 0);
    }
    if (!choice)
        LLVMBuildUnreachable(unit->builder);
}

static LLVMBasicBlockRef add_sorting(struct unit *unit, const struct zone *zone, const char *name,
                                     LLVMBasicBlockRef leave, LLVMBasicBlockRef dispatch)
{
    LLVMBasicBlockRef block = build_block(unit, name);
    LLVMPositionBuilderAtEnd(unit->builder, block);
    LLVMValueRef leaves = LLVMBuildICmp(unit->builder, LLVMIntUGE, load(unit, zone->place),
                                        const_int(unit, 32, LEAVING_PLACES), "");
    LLVMBuildCondBr(unit->builder, leaves, leave, dispatch);
    return block;
}

static void build_dispatch(struct unit *unit, const struct zone *zone, const struct map *copies,
                           LLVMBasicBlockRef parked)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef place = load(unit, zone->place);
    if (zone->waits)
        build_intrinsic(unit, primitive_name(PRIMITIVE_SLEEP), NONE,
                        VALUES(const_int(unit, 32, 1)));
    LLVMValueRef goes = build_call(unit, "__devlib_warp_goes_on", int_type(unit, 1),
                                   VALUES(load(unit, zone->kind), load(unit, zone->mask), place));
    mark_lane_call(goes);
    LLVMBasicBlockRef go = build_block(unit, "go");
    LLVMBuildCondBr(builder, goes, go, parked);
    LLVMPositionBuilderAtEnd(builder, go);
    build_meetings(unit, zone);
    build_resuming(unit, zone, copies);
}

void add_dispatcher(struct unit *unit, struct zone *zone, const struct map *variables)
{
    forget_dead_values(unit, zone, variables);
    struct map copies = {0};
    copy_zone(unit, zone, &copies);

    LLVMBasicBlockRef dispatch = build_block(unit, "dispatch"), leave = build_block(unit, "leave");
    leave_source(unit, LLVMGetBasicBlockParent(dispatch));
    LLVMBasicBlockRef gathered = add_sorting(unit, zone, "gathered", leave, dispatch);
    /* With several ways back, loop-simplify would make nested loops of this one. */
    LLVMBasicBlockRef parked = add_sorting(unit, zone, "parked", leave, dispatch);
    LLVMPositionBuilderAtEnd(unit->builder, leave);
    build_resuming(unit, zone, NULL);
    LLVMPositionBuilderAtEnd(unit->builder, dispatch);
    build_dispatch(unit, zone, &copies, parked);

    for (const struct stop *stop = zone->stops.items; stop < zone->stops.items + zone->stops.count;
         stop++) {
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(stop->park), 0, gathered);
        LLVMSetSuccessor(LLVMGetBasicBlockTerminator(copy_of(&copies, stop->park)), 0, parked);
        if (!stop->test)
            continue;
        take_way(unit, map_get(&copies, stop->test), 0);
        if (LLVMIsConstant(LLVMGetCondition(stop->test)))
            take_way(unit, stop->test, 1);
    }
    map_free(&copies);
}
