/* Instructions at which threads wait for each other. A new warp-wide one needs only a row with a
 * `meet`, here or in a table of its own that opcodes.c lists. */
#include "machine.h"
#include "random.h"

enum { BALLOT, ANY, ALL };
enum { UP, DOWN, BUTTERFLY, INDEX };

static void release(struct warp *warp, uint32_t lanes)
{
    warp->meeting &= ~lanes;
    warp->at_barrier &= ~lanes;
    warp->ready |= lanes;
}

/* From sm_70 on, lanes may meet at different instructions of one kind. */
static void try_meeting(struct thread *thread)
{
    struct warp *warp = thread->warp;
    const struct opcode *opcode = current(thread)->opcode;
    uint32_t lanes = thread->members & warp->live;
    if (lanes & ~warp->meeting)
        return;
    FOR_LANES (lane, lanes) {
        const struct thread *other = &warp->threads[lane];
        if (other->members != thread->members || current(other)->opcode != opcode)
            return;
        if (opcode->whole_warp && (other->next != thread->next || lanes != UINT32_MAX))
            fault(thread, CUDA_ERROR_ILLEGAL_INSTRUCTION, "not all of the warp is here");
    }
    opcode->meet(warp, lanes);
    release(warp, lanes);
}

void arrive(struct thread *thread)
{
    const struct instruction *in = current(thread);
    uint32_t self = 1U << thread->lane;
    thread->members = in->opcode->whole_warp ? UINT32_MAX : get(thread, in->operand_count - 1);
    if (!(thread->members & self))
        fault(thread, CUDA_ERROR_ILLEGAL_INSTRUCTION, "lane %u is not in its own mask %08x",
              thread->lane, thread->members);
    thread->warp->ready &= ~self;
    thread->warp->meeting |= self;
    try_meeting(thread);
}

static void try_barrier(struct block *block)
{
    if (block->at_barrier < block->live)
        return;
    block->at_barrier = 0;
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++)
        release(warp, warp->at_barrier);
}

static void wait_at_barrier(struct thread *thread, const struct instruction *in)
{
    struct warp *warp = thread->warp;
    if (in->operand_count != 1 || (uint32_t)get(thread, 0) != 0)
        fault(thread, CUDA_ERROR_ILLEGAL_INSTRUCTION, "only barrier 0 of all threads is simulated");
    if (warp->at_barrier) {
        const struct thread *first = &warp->threads[__builtin_ctz(warp->at_barrier)];
        if (first->next != thread->next)
            fault(thread, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                  "the barrier is aligned, but lane %u waits at that of line %u", first->lane,
                  current(first)->line);
    }
    warp->ready &= ~(1U << thread->lane);
    warp->at_barrier |= 1U << thread->lane;
    warp->block->at_barrier++;
    try_barrier(warp->block);
}

void exit_thread(struct thread *thread)
{
    struct warp *warp = thread->warp;
    warp->live &= ~(1U << thread->lane);
    warp->ready &= warp->live;
    warp->block->live--;
    FOR_LANES (lane, warp->meeting)
        if (warp->meeting >> lane & 1)
            try_meeting(&warp->threads[lane]);
    try_barrier(warp->block);
}

static void synchronize(struct warp *warp, uint32_t lanes)
{
    (void)warp, (void)lanes;
}

static void vote(struct warp *warp, uint32_t lanes)
{
    uint32_t ayes = 0;
    FOR_LANES (lane, lanes)
        ayes |= (get(&warp->threads[lane], 1) & 1) << lane;
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        unsigned kind = current(thread)->opcode->variant;
        set(thread, 0, kind == BALLOT ? ayes : kind == ANY ? ayes != 0 : ayes == lanes);
    }
}

/* Returns -1 if it is beyond the lane's segment. */
static int source_lane(const struct thread *thread)
{
    const struct instruction *in = current(thread);
    int lane = (int)thread->lane, amount = get(thread, in->first_count + 1) % WARP_SIZE;
    uint32_t bounds = get(thread, in->first_count + 2);
    int segment = (bounds >> 8) % WARP_SIZE, first = lane & segment;
    int last = first | (int)(bounds % WARP_SIZE & ~segment), source;
    switch (in->opcode->variant) {
    case UP: return lane - amount >= last ? lane - amount : -1;
    case DOWN: source = lane + amount; break;
    case BUTTERFLY: source = lane ^ amount; break;
    default: source = first | (amount & ~segment);
    }
    return source <= last ? source : -1;
}

static void shuffle(struct warp *warp, uint32_t lanes)
{
    uint64_t offered[WARP_SIZE] = {0};
    FOR_LANES (lane, lanes)
        offered[lane] = get(&warp->threads[lane], current(&warp->threads[lane])->first_count);
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        int wanted = source_lane(thread), source = wanted < 0 ? (int)lane : wanted;
        set(thread, 0,
            lanes >> source & 1 ? offered[source] : random_next(&thread->launch->random));
        if (current(thread)->first_count > 1)
            set(thread, 1, wanted >= 0);
    }
}

/* PTX promises no company. */
static void name_own_lane(struct thread *thread, const struct instruction *in)
{
    (void)in;
    set(thread, 0, UINT32_C(1) << thread->lane);
}

const struct opcode warp_opcodes[] = {
    {"activemask", .execute = name_own_lane},
    {"bar.sync", .execute = wait_at_barrier},
    {"bar.warp.sync", .meet = synchronize},
    {"vote.sync.ballot", .meet = vote, .variant = BALLOT},
    {"vote.sync.any", .meet = vote, .variant = ANY},
    {"vote.sync.all", .meet = vote, .variant = ALL},
    {"shfl.sync.up", .meet = shuffle, .variant = UP},
    {"shfl.sync.down", .meet = shuffle, .variant = DOWN},
    {"shfl.sync.bfly", .meet = shuffle, .variant = BUTTERFLY},
    {"shfl.sync.idx", .meet = shuffle, .variant = INDEX},
    {0},
};
