/* Emits a function's control flow by walking its tree (see flow.h).
 *
 * A branch jumps nowhere. It records, in slots of its successors, whether and with which lanes
 * they are to run and what their phis will be. A node runs if its record says so, and its subtree
 * is nested inside it, so definitions still dominate their uses. Where only uniform branches lead
 * to a node its record is a flag and it keeps its parent's mask; LLVM threads those flags back
 * into plain branches. Only nodes that divergent branches lead to have masks of their own (compare
 * Moll and Hack, Partial Control-Flow Linearization, PLDI 2018).
 *
 * Where the code loops over gangs, a barrier ends one such loop and the next piece starts another.
 * The branches and loops around barriers are the same for the whole block, and stay outside. */
#include "compiler/cpu/widen/widen.h"

#include "abi/cpu_kernel.h"
#include "compiler/cpu/widen/debug.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Target.h>

/* A wave in a waiting loop gives way once in this many rounds, a power of two. */
enum { ROUNDS_PER_YIELD = 16 };
/* The most scalar instructions that get a second, unmasked copy. */
enum { MOST_COPIED = 1500 };

struct arrival {
    struct slot *mask, *flag; /* at most one of them */
    struct slot **phis;
};

struct walk {
    struct widener *w;
    struct arrival *arrivals; /* by node index */
    /* The lanes with which a piece starts: all, those of a slot, or else the block's threads. */
    bool piece_is_full;
    const struct slot *piece_mask;
    const struct mask *caller_mask;
    unsigned copy_budget;
};

static const struct course *course_of(const struct walk *walk, const struct node *node)
{
    return &walk->w->analysis->courses[node->index];
}

static bool spans_pieces(const struct walk *walk, const struct node *node)
{
    return walk->w->loops_over_gangs && course_of(walk, node)->barrier_below;
}

static struct mask load_mask(struct widener *w, const struct slot *slot)
{
    struct mask mask = {0};
    FOR_PARTS (p, w)
        mask.part[p] = slot_load(w, slot, p);
    return mask;
}

static LLVMValueRef thread_count(struct widener *w)
{
    LLVMValueRef plane = LLVMBuildMul(w->builder, block_dimension(w, 0), block_dimension(w, 1), "");
    return LLVMBuildMul(w->builder, plane, block_dimension(w, 2), "");
}

static LLVMValueRef gang_count(struct widener *w)
{
    LLVMValueRef size = const_int(w->unit, 32, gang_size(w->plan));
    LLVMValueRef spare = const_int(w->unit, 32, gang_size(w->plan) - 1);
    return LLVMBuildUDiv(w->builder, LLVMBuildAdd(w->builder, thread_count(w), spare, ""), size,
                         "");
}

static struct mask existing_threads(struct widener *w)
{
    struct mask mask = {0};
    LLVMValueRef first =
        LLVMBuildMul(w->builder, w->gang, const_int(w->unit, 32, gang_size(w->plan)), "");
    LLVMValueRef left = splat(w, LLVMBuildSub(w->builder, thread_count(w), first, ""));
    LLVMValueRef lanes = const_lane_numbers(w, int_type(w->unit, 32), 1);
    FOR_PARTS (p, w) {
        LLVMValueRef skipped = int_like(LLVMTypeOf(lanes), (int64_t)p * w->plan->lanes);
        mask.part[p] =
            LLVMBuildICmp(w->builder, LLVMIntSLT, LLVMConstAdd(lanes, skipped), left, "");
    }
    return mask;
}

static void open_piece(struct walk *walk)
{
    struct widener *w = walk->w;
    struct piece *piece = &w->piece;
    if (piece->open)
        return;
    *piece = (struct piece){.number = piece->number + 1, .open = true};
    piece->before = piece->start = LLVMGetInsertBlock(w->builder);
    if (w->loops_over_gangs) {
        piece->loop = build_loop(w->unit, const_int(w->unit, 32, 0));
        piece->start = piece->loop.head;
        w->gang = piece->loop.index;
    }
    w->mask = walk->piece_is_full ? mask_full(w)
              : walk->piece_mask  ? load_mask(w, walk->piece_mask)
              : walk->caller_mask ? *walk->caller_mask
                                  : existing_threads(w);
    LLVMBasicBlockRef body = build_block(w->unit, "piece");
    piece->skip = build_block(w->unit, "piece.end");
    if (!walk->piece_is_full && walk->piece_mask)
        LLVMBuildCondBr(w->builder, mask_any(w, &w->mask), body, piece->skip);
    else
        LLVMBuildBr(w->builder, body);
    LLVMPositionBuilderAtEnd(w->builder, body);
}

static void close_piece(struct widener *w)
{
    if (!w->piece.open)
        return;
    w->piece.open = false;
    LLVMBuildBr(w->builder, w->piece.skip);
    LLVMPositionBuilderAtEnd(w->builder, w->piece.skip);
    if (w->loops_over_gangs)
        build_loop_end(w->unit, w->piece.loop, gang_count(w));
}

/* Gives the children of `node` empty records. */
static void await_children(struct walk *walk, const struct node *node)
{
    struct widener *w = walk->w;
    LLVMTypeRef bit = int_type(w->unit, 1);
    bool after_barrier = false;
    for (unsigned i = node->index + 1; i < node->end; i = w->analysis->flow.nodes[i]->end) {
        const struct node *child = w->analysis->flow.nodes[i];
        enum level guard = course_of(walk, child)->guard;
        guard = node_is_header(child) ? wider(guard, LEVEL_BLOCK) : guard;
        bool crosses = after_barrier || (guard != LEVEL_NONE && spans_pieces(walk, child));
        after_barrier |= spans_pieces(walk, child);

        struct arrival *arrival = &walk->arrivals[i];
        *arrival = (struct arrival){0};
        if (guard == LEVEL_LANE) {
            arrival->mask = slot_create(w, bit, guard, crosses);
            /* Even a gang that sits this piece out must have no lanes in the child. */
            struct position position = {0};
            if (crosses)
                position = move_to_end_of(w, w->piece.start);
            slot_fill(w, arrival->mask, LLVMConstNull);
            if (crosses)
                move_back(w, position);
        } else if (guard != LEVEL_NONE) {
            arrival->flag = slot_create(w, bit, guard, crosses);
            slot_fill(w, arrival->flag, LLVMConstNull);
        }

        unsigned count = 0;
        FOR_PHIS (phi, child->block)
            count++;
        arrival->phis = ALLOCATE(struct slot *, count);
        count = 0;
        FOR_PHIS (phi, child->block) {
            struct slot *slot = slot_create(w, LLVMTypeOf(phi), shape(w, phi).level, crosses);
            arrival->phis[count++] = slot;
            if (!crosses)
                slot_fill(w, slot, LLVMGetPoison); /* or the last round's value would stay alive */
        }
    }
}

static LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

/* Lanes that do not take the edge write too: if they come at all, it is by a later edge. */
static void send_phis(struct walk *walk, const struct node *from, const struct node *to)
{
    struct widener *w = walk->w;
    bool mixed = course_of(walk, to)->join == LEVEL_LANE;
    struct slot **slot = walk->arrivals[to->index].phis;
    FOR_PHIS (phi, to->block) {
        LLVMValueRef value = incoming_value(phi, from->block);
        for (unsigned item = 0; item < (*slot)->count && !LLVMIsPoison(value); item++) {
            LLVMValueRef next = get_item(w, value, shape(w, phi).level, item);
            if (mixed)
                next = blend(w, item % w->plan->parts, next, slot_load(w, *slot, item));
            slot_store(w, *slot, item, next);
        }
        slot++;
    }
}

static void add_to_slot(struct widener *w, const struct slot *slot, unsigned item,
                        LLVMValueRef bits)
{
    slot_store(w, slot, item, LLVMBuildOr(w->builder, bits, slot_load(w, slot, item), ""));
}

static void send_edge(struct walk *walk, const struct node *from, unsigned successor)
{
    struct widener *w = walk->w;
    const struct node *to = from->successors.items[successor];
    const struct arrival *arrival = &walk->arrivals[to->index];
    struct mask lanes = w->mask;
    /* Lanes that part on the way to a node with a flag all get there in the end. */
    LLVMValueRef taken = const_int(w->unit, 1, 1);
    if (from->successors.count > 1) {
        LLVMValueRef condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from->block));
        lanes = mask_where(w, &w->mask, condition, successor == 0);
        if (is_uniform(shape(w, condition))) {
            taken = get_scalar(w, condition, 0);
            taken = successor == 0 ? taken : LLVMBuildNot(w->builder, taken, "");
        }
    }
    send_phis(walk, from, to);
    if (arrival->flag)
        add_to_slot(w, arrival->flag, 0, taken);
    else if (arrival->mask)
        FOR_PARTS (p, w)
            add_to_slot(w, arrival->mask, p, lanes.part[p]);
}

static void send_result(struct widener *w, LLVMValueRef value)
{
    for (unsigned item = 0; item < w->result->count; item++)
        slot_store(w, w->result, item,
                   blend(w, item % w->plan->parts, get_vector(w, value, item),
                         slot_load(w, w->result, item)));
}

static void receive_phis(struct walk *walk, const struct node *node)
{
    struct widener *w = walk->w;
    const struct arrival *arrival = &walk->arrivals[node->index];
    struct slot **slot = arrival->phis;
    bool starts_piece = spans_pieces(walk, node) && (arrival->mask || arrival->flag);
    FOR_PHIS (phi, node->block) {
        if (starts_piece) {
            set_saved(w, phi, *slot++);
            continue;
        }
        LLVMValueRef items[(*slot)->count + 1];
        for (unsigned item = 0; item < (*slot)->count; item++)
            items[item] = slot_load(w, *slot, item);
        set_items(w, phi, items);
        slot++;
    }
}

static void emit_node(struct walk *walk, const struct node *node);

static void emit_subtree(struct walk *walk, const struct node *node)
{
    struct widener *w = walk->w;
    open_piece(walk);
    receive_phis(walk, node);
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(node->block);
    FOR_BLOCK (instruction, node->block) {
        if (w->plan->debug)
            debug_locate(w, instruction);
        if (is_barrier(instruction) && w->loops_over_gangs) {
            close_piece(w);
            open_piece(walk);
        } else if (instruction != terminator && !LLVMIsAPHINode(instruction)) {
            widen_instruction(w, instruction);
        }
    }
    await_children(walk, node);
    for (unsigned s = 0; s < node->successors.count; s++)
        send_edge(walk, node, s);
    if (LLVMIsAReturnInst(terminator) && LLVMGetNumOperands(terminator))
        send_result(w, LLVMGetOperand(terminator, 0));
    debug_leave_line(w);
    for (unsigned i = node->index + 1; i < node->end; i = w->analysis->flow.nodes[i]->end)
        emit_node(walk, w->analysis->flow.nodes[i]);
}

static bool is_plain_access(const struct widener *w, LLVMValueRef access)
{
    struct shape address = shape(w, address_of(access));
    int64_t size = (int64_t)LLVMStoreSizeOfType(w->plan->layout, accessed_type(access));
    return (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access)) &&
           (is_uniform(address) || (w->plan->target.avx512 && address.stride == size));
}

/* Whether to emit the subtree a second time, for when no lane is missing. */
static bool deserves_full_copy(struct walk *walk, const struct node *node, bool full_so_far)
{
    unsigned size = 0;
    bool gains = false;
    for (unsigned i = node->index; full_so_far && i < node->end; i++) {
        const struct node *inner = walk->w->analysis->flow.nodes[i];
        FOR_BLOCK (instruction, inner->block) {
            size++;
            gains |= is_barrier(instruction) ||
                     (address_of(instruction) && !is_plain_access(walk->w, instruction));
        }
    }
    if (!gains || size > walk->copy_budget || walk->w->plan->debug)
        return false;
    walk->copy_budget -= size;
    return true;
}

static void give_way(struct widener *w)
{
    LLVMValueRef counter = stack_memory(w, int_type(w->unit, 32));
    struct position position = move_to_end_of(w, w->entry);
    LLVMBuildStore(w->builder, const_int(w->unit, 32, 0), counter);
    move_back(w, position);
    LLVMValueRef rounds = LLVMBuildLoad2(w->builder, int_type(w->unit, 32), counter, "");
    rounds = LLVMBuildAdd(w->builder, rounds, const_int(w->unit, 32, 1), "");
    rounds = LLVMBuildAnd(w->builder, rounds, const_int(w->unit, 32, ROUNDS_PER_YIELD - 1), "");
    LLVMBuildStore(w->builder, rounds, counter);
    struct choice due = choice_begin(w, LLVMBuildIsNull(w->builder, rounds, ""));
    call_service(w, offsetof(struct cpu_services, yield), void_type(w->unit),
                 VALUES(environment_load(w, ENV_THREAD)));
    choice_end(w, &due, NULL, NULL, 0);
}

/* do { ... } while (the header's record says so; with `full`, for every lane). */
static void emit_loop(struct walk *walk, const struct node *header, bool full)
{
    struct widener *w = walk->w;
    const struct arrival *arrival = &walk->arrivals[header->index];
    bool outside = spans_pieces(walk, header);
    LLVMBasicBlockRef head = build_block(w->unit, "loop");
    LLVMBuildBr(w->builder, head);
    LLVMPositionBuilderAtEnd(w->builder, head);
    if (arrival->mask)
        w->mask = full ? mask_full(w) : load_mask(w, arrival->mask);
    slot_fill(w, arrival->mask ? arrival->mask : arrival->flag, LLVMConstNull);
    if (course_of(walk, header)->waits)
        give_way(w);
    emit_subtree(walk, header);
    if (outside)
        close_piece(w);
    LLVMValueRef again;
    if (arrival->mask) {
        struct mask next = load_mask(w, arrival->mask);
        again = full ? mask_all(w, &next) : mask_any(w, &next);
    } else {
        again = slot_load(w, arrival->flag, 0);
    }
    LLVMBasicBlockRef after = build_block(w->unit, "loop.end");
    LLVMBuildCondBr(w->builder, again, head, after);
    LLVMPositionBuilderAtEnd(w->builder, after);
}

static void emit_divergent_loop(struct walk *walk, const struct node *header)
{
    struct widener *w = walk->w;
    if (!deserves_full_copy(walk, header, w->mask.full)) {
        emit_loop(walk, header, false);
        return;
    }
    emit_loop(walk, header, true);
    struct mask rest = load_mask(w, walk->arrivals[header->index].mask);
    struct choice some = choice_begin(w, mask_any(w, &rest));
    emit_loop(walk, header, false);
    choice_end(w, &some, NULL, NULL, 0);
}

/* Asks `test` of a mask slot in every gang, and folds the answers with `opcode`. */
static LLVMValueRef ask_gangs(struct widener *w, const struct slot *slot,
                              LLVMValueRef (*test)(struct widener *, const struct mask *),
                              LLVMOpcode opcode)
{
    struct slot *answer = slot_create(w, int_type(w->unit, 1), LEVEL_BLOCK, false);
    slot_fill(w, answer, opcode == LLVMAnd ? LLVMConstAllOnes : LLVMConstNull);
    struct counted_loop loop = build_loop(w->unit, const_int(w->unit, 32, 0));
    w->gang = loop.index;
    struct mask mask = load_mask(w, slot);
    slot_store(w, answer, 0,
               LLVMBuildBinOp(w->builder, opcode, test(w, &mask), slot_load(w, answer, 0), ""));
    build_loop_end(w->unit, loop, gang_count(w));
    return slot_load(w, answer, 0);
}

/* Runs the subtree under `mask`, or with all lanes if that is NULL. */
static void emit_under(struct walk *walk, const struct node *node, const struct mask *mask)
{
    struct widener *w = walk->w;
    if (!spans_pieces(walk, node)) {
        w->mask = mask ? *mask : mask_full(w);
        emit_subtree(walk, node);
        return;
    }
    const struct walk outer = *walk;
    walk->piece_is_full = !mask;
    walk->piece_mask = walk->arrivals[node->index].mask;
    emit_subtree(walk, node);
    close_piece(w);
    walk->piece_is_full = outer.piece_is_full;
    walk->piece_mask = outer.piece_mask;
}

static void emit_masked(struct walk *walk, const struct node *node)
{
    struct widener *w = walk->w;
    const struct slot *slot = walk->arrivals[node->index].mask;
    bool outside = spans_pieces(walk, node);
    struct mask mask = outside ? (struct mask){0} : load_mask(w, slot);
    bool copied = deserves_full_copy(walk, node, outside ? walk->piece_is_full : w->mask.full);
    struct choice all = {0};
    if (copied) {
        all = choice_begin(w, outside ? ask_gangs(w, slot, mask_all, LLVMAnd) : mask_all(w, &mask));
        emit_under(walk, node, NULL);
        choice_else(w, &all);
    }
    struct choice some =
        choice_begin(w, outside ? ask_gangs(w, slot, mask_any, LLVMOr) : mask_any(w, &mask));
    emit_under(walk, node, &mask);
    choice_end(w, &some, NULL, NULL, 0);
    if (copied)
        choice_end(w, &all, NULL, NULL, 0);
}

static void emit_node(struct walk *walk, const struct node *node)
{
    struct widener *w = walk->w;
    const struct arrival *arrival = &walk->arrivals[node->index];
    bool outside = spans_pieces(walk, node);
    if (!arrival->mask && !arrival->flag) {
        emit_subtree(walk, node);
        return;
    }
    if (outside)
        close_piece(w);
    else
        open_piece(walk);
    struct mask outer = w->mask;
    if (node_is_header(node) && arrival->mask) {
        emit_divergent_loop(walk, node);
    } else if (node_is_header(node)) {
        emit_loop(walk, node, false);
    } else if (arrival->mask) {
        emit_masked(walk, node);
    } else {
        struct choice reached = choice_begin(w, slot_load(w, arrival->flag, 0));
        emit_subtree(walk, node);
        if (outside)
            close_piece(w);
        choice_end(w, &reached, NULL, NULL, 0);
    }
    w->mask = outer;
}

void widen_body(struct widener *w, const struct mask *mask)
{
    unsigned threads = block_threads(w->plan);
    struct walk walk = {
        .w = w,
        .arrivals = ALLOCATE(struct arrival, w->analysis->flow.count),
        .piece_is_full = !mask && threads && threads % gang_size(w->plan) == 0,
        .caller_mask = mask,
        .copy_budget = MOST_COPIED,
    };
    w->piece.number = EVERY_PIECE;
    emit_node(&walk, w->analysis->flow.nodes[0]);
    close_piece(w);
}
