/* Instructions at which threads wait for each other. A new warp-wide one needs only a row with a
 * `meet`, here or in a table of its own that opcodes.c lists. */
#include "machine.h"
#include "random.h"

enum { BALLOT, ANY, ALL };
enum { UP, DOWN, BUTTERFLY, INDEX };
enum { ALIGNED = 1, ONLY_ARRIVES = 2, COUNTS = 4 };
enum { ADD, MIN, MAX, AND, OR, XOR };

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

static const struct thread *first_of(const struct warp *warp, uint32_t lanes)
{
    return &warp->threads[__builtin_ctz(lanes)];
}

static void try_barrier(struct block *block, struct barrier *barrier)
{
    uint32_t live_warps = 0;
    for (uint32_t i = 0; i < block->warp_count; i++)
        live_warps += block->warps[i].live != 0;
    if (!barrier->arrived || barrier->arrived < (barrier->wanted ?: live_warps))
        return;
    for (struct warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        if (warp->barrier != barrier)
            continue;
        FOR_LANES (lane, warp->at_barrier)
            if (current(&warp->threads[lane])->opcode->variant & COUNTS)
                set(&warp->threads[lane], 0, barrier->votes);
        warp->barrier = NULL;
        release(warp, warp->at_barrier);
    }
    *barrier = (struct barrier){0};
}

/* A warp arrives once all its live lanes have. */
static void try_arrival(struct warp *warp)
{
    if (!warp->live || warp->at_barrier != warp->live || warp->barrier)
        return;
    const struct thread *first = first_of(warp, warp->live);
    const struct instruction *in = current(first);
    unsigned counts = (in->opcode->variant & COUNTS) != 0, number = (uint32_t)get(first, counts);
    uint32_t threads = in->operand_count > 1 + 2 * counts ? get(first, counts + 1) : 0;
    if (number >= BARRIERS || threads % WARP_SIZE)
        fault(first, CUDA_ERROR_ILLEGAL_INSTRUCTION, "barrier %u for %u threads", number, threads);
    struct barrier *barrier = &warp->block->barriers[number];
    barrier->arrived++;
    barrier->wanted = threads / WARP_SIZE;
    FOR_LANES (lane, counts ? warp->live : 0)
        barrier->votes += get(&warp->threads[lane], in->operand_count - 1) & 1;
    if (in->opcode->variant & ONLY_ARRIVES)
        release(warp, warp->live);
    else
        warp->barrier = barrier;
    try_barrier(warp->block, barrier);
}

static void wait_at_barrier(struct thread *thread, const struct instruction *in)
{
    struct warp *warp = thread->warp;
    if (warp->at_barrier && in->opcode->variant & ALIGNED) {
        const struct thread *first = first_of(warp, warp->at_barrier);
        if (first->next != thread->next)
            fault(thread, CUDA_ERROR_ILLEGAL_INSTRUCTION,
                  "the barrier is aligned, but lane %u waits at that of line %u", first->lane,
                  current(first)->line);
    }
    warp->ready &= ~(1U << thread->lane);
    warp->at_barrier |= 1U << thread->lane;
    try_arrival(warp);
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
    try_arrival(warp);
    for (unsigned i = 0; !warp->live && i < BARRIERS; i++)
        try_barrier(warp->block, &warp->block->barriers[i]);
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

static void match(struct warp *warp, uint32_t lanes)
{
    uint32_t alike[WARP_SIZE] = {0};
    FOR_LANES (lane, lanes) {
        const struct thread *thread = &warp->threads[lane];
        FOR_LANES (other, lanes)
            alike[lane] |= (uint32_t)((uint32_t)get(thread, current(thread)->first_count) ==
                                      (uint32_t)get(&warp->threads[other],
                                                    current(&warp->threads[other])->first_count))
                           << other;
    }
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        bool is_same = alike[lane] == lanes;
        set(thread, 0, current(thread)->opcode->variant == ANY || is_same ? alike[lane] : 0);
        if (current(thread)->first_count > 1)
            set(thread, 1, is_same);
    }
}

static int64_t combine(unsigned kind, int64_t a, int64_t b)
{
    switch (kind) {
    case ADD: return a + b;
    case MIN: return a < b ? a : b;
    case MAX: return a > b ? a : b;
    case AND: return a & b;
    case OR: return a | b;
    default: return a ^ b;
    }
}

static void reduce(struct warp *warp, uint32_t lanes)
{
    const struct instruction *in = current(first_of(warp, lanes));
    int64_t total = (int64_t)extend(get(first_of(warp, lanes), 1), in->types[0]);
    FOR_LANES (lane, lanes & (lanes - 1))
        total = combine(in->opcode->variant, total,
                        (int64_t)extend(get(&warp->threads[lane], 1), in->types[0]));
    FOR_LANES (lane, lanes)
        set(&warp->threads[lane], 0, (uint64_t)total);
}

static void name_company(struct thread *thread, const struct instruction *in)
{
    (void)in;
    set(thread, 0, thread->warp->stepping);
}

const struct opcode warp_opcodes[] = {
    {"activemask", .execute = name_company},
    {"bar.sync", .execute = wait_at_barrier, .variant = ALIGNED},
    {"bar.arrive", .execute = wait_at_barrier, .variant = ALIGNED | ONLY_ARRIVES},
    {"bar.red.popc", .execute = wait_at_barrier, .variant = ALIGNED | COUNTS},
    {"barrier.sync", .execute = wait_at_barrier},
    {"barrier.arrive", .execute = wait_at_barrier, .variant = ONLY_ARRIVES},
    {"barrier.red.popc", .execute = wait_at_barrier, .variant = COUNTS},
    {"match.any.sync", .meet = match, .variant = ANY},
    {"match.all.sync", .meet = match, .variant = ALL},
    {"redux.sync.add", .meet = reduce, .variant = ADD},
    {"redux.sync.min", .meet = reduce, .variant = MIN},
    {"redux.sync.max", .meet = reduce, .variant = MAX},
    {"redux.sync.and", .meet = reduce, .variant = AND},
    {"redux.sync.or", .meet = reduce, .variant = OR},
    {"redux.sync.xor", .meet = reduce, .variant = XOR},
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
