/* Runs some lanes of a warp for a random stretch. SIMULATOR_LANES says which go together. */
#include "machine.h"
#include "random.h"

#include <fenv.h>
#include <stdio.h>
#include <string.h>

enum { SHORT_STRETCH = 32, LONG_STRETCH = 1 << 14, ONE_SHORT_IN = 4 };

static enum manner {
    REJOINING, /* as on a card: lanes that part at a branch meet again at its join */
    PARTING,   /* lanes at one instruction step together, but nothing brings them there */
    ALONE,     /* all that PTX promises */
} manner;

__attribute__((constructor)) static void read_manner(void)
{
    static const char *const names[] = {"rejoining", "parting", "alone"};
    const char *name = getenv("SIMULATOR_LANES");
    while (name && strcmp(name, names[manner]) != 0) {
        if (++manner > ALONE) {
            fputs("simulator: SIMULATOR_LANES must be rejoining, parting or alone\n", stderr);
            exit(EXIT_FAILURE);
        }
    }
}

static void compute(struct thread *thread, const struct instruction *in)
{
    const struct operand *sources = in->operands + in->first_count;
    uint64_t a = value_of(thread, sources[0]), b = value_of(thread, sources[1]);
    uint64_t c = value_of(thread, sources[2]), d = value_of(thread, sources[3]);
    uint64_t result = in->opcode->compute(in, a, b, c, d);
    if (in->types[0].is_pair) {
        unsigned bits = in->types[0].bits;
        uint64_t high = in->opcode->compute(in, a >> bits, b >> bits, c >> bits, d >> bits);
        if (in->first_count > 1)
            set(thread, 1, high);
        result = high << bits | low_bits(result, bits);
    }
    set(thread, 0, result);
}

static void step(struct warp *warp, uint32_t lanes, const struct instruction *in)
{
    const struct opcode *opcode = in->opcode;
    if (in->rounding != FE_TONEAREST)
        fesetround(in->rounding);
    warp->stepping = lanes;
    FOR_LANES (lane, lanes) {
        struct thread *thread = &warp->threads[lane];
        thread->next = in + 1;
        if (!(value_of(thread, in->guard) & 1))
            continue;
        if (opcode->compute)
            compute(thread, in);
        else if (opcode->execute)
            opcode->execute(thread, in);
        else
            arrive(thread);
    }
    if (in->rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);
}

/* Those of `lanes` that go with `leader`. */
static uint32_t companions(const struct warp *warp, uint32_t lanes, const struct thread *leader)
{
    if (manner == ALONE)
        return 1U << leader->lane;
    uint32_t found = 0;
    FOR_LANES (lane, lanes)
        found |=
            (uint32_t)(warp->threads[lane].next == leader->next &&
                       warp->threads[lane].register_stack.count == leader->register_stack.count)
            << lane;
    return found;
}

static const struct thread *any_ready(struct launch *launch, const struct warp *warp)
{
    uint32_t lanes = warp->ready;
    for (uint64_t skipped = random_below(&launch->random, __builtin_popcount(lanes)); skipped--;)
        lanes &= lanes - 1;
    return &warp->threads[__builtin_ctz(lanes)];
}

/* Whatever a lane has yet to pass is nearer to the end than it is. So the lane that is deepest in
 * calls and furthest from the end is at no other lane's join. */
static const struct thread *hindmost(const struct warp *warp, const struct thread *last)
{
    FOR_LANES (lane, warp->ready) {
        const struct thread *other = &warp->threads[lane];
        size_t depth = other->register_stack.count;
        if (depth > last->register_stack.count ||
            (depth == last->register_stack.count && other->next->distance > last->next->distance))
            last = other;
    }
    return last;
}

/* Most stretches end only where the lanes wait, which gives them the greatest lead. */
void run_stretch(struct launch *launch, struct warp *warp)
{
    const struct thread *leader = any_ready(launch, warp);
    uint32_t lanes = companions(warp, warp->ready, leader);
    bool rejoins = manner == REJOINING;
    if (warp->polls >= MOST_POLLS) {
        rejoins &= lanes == warp->ready; /* the hindmost may be waiting for the others */
        warp->polls = 0;
    }
    uint64_t left = random_below(&launch->random, ONE_SHORT_IN)
                        ? LONG_STRETCH
                        : 1 + random_below(&launch->random, SHORT_STRETCH);
    while (left-- && warp->ready >> leader->lane & 1 && warp->polls < MOST_POLLS) {
        if (rejoins && lanes != warp->ready) {
            leader = hindmost(warp, leader);
            lanes = companions(warp, warp->ready, leader);
        }
        const struct instruction *in = leader->next;
        uint32_t others = warp->ready & ~lanes;
        step(warp, lanes, in);
        if (!in->opcode->compute) /* some may have left, and some been released */
            lanes = companions(warp, warp->ready & ~others, leader);
    }
}
