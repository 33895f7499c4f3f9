/* Runs code that has been through keep-lockstep on a model of a warp of eight lanes, each of which
 * runs on its own until it must wait for others: warp FUNCTION...
 *
 * Prints each function's name, and then a line for each barrier and each call of warp_show. Fails
 * if a lane names lanes without itself, or waits for one that never comes to the same place. */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

enum { LANES = 8, ALL = (1 << LANES) - 1, STACK_SIZE = 1 << 18, MOST_MEETINGS = 100000 };

unsigned warp_vote(unsigned named, unsigned condition);
unsigned warp_lane(void);
void warp_barrier(void);
void warp_show(unsigned place, unsigned named);

static struct lane {
    ucontext_t context;
    const void *waits_at;
    unsigned named, votes;
    bool condition;
    char stack[STACK_SIZE];
} lanes[LANES];

static ucontext_t scheduler;
static unsigned current, ready, finished;
static void (*function)(unsigned lane, void *launch, unsigned named);

_Noreturn static void fail(const char *fault)
{
    fprintf(stderr, "warp: %s\n", fault);
    exit(1);
}

/* Waits until all that are named have come. Returns true in the last of them. */
static bool meet(const void *place, unsigned named, bool condition)
{
    static unsigned meetings;
    struct lane *own = &lanes[current];
    if (++meetings > MOST_MEETINGS)
        fail("a loop does not end");
    if (!(named >> current & 1))
        fail("a lane does not name itself");
    own->waits_at = place;
    own->named = named;
    own->condition = condition;
    unsigned present = 0, votes = 0;
    for (unsigned i = 0; i < LANES; i++) {
        if (lanes[i].waits_at == place && lanes[i].named == named) {
            present |= 1U << i;
            votes |= (unsigned)lanes[i].condition << i;
        }
    }
    if (present != named) {
        ready &= ~(1U << current);
        swapcontext(&own->context, &scheduler);
        return false;
    }
    for (unsigned i = 0; i < LANES; i++) {
        if (named >> i & 1) {
            lanes[i].waits_at = NULL;
            lanes[i].votes = votes;
        }
    }
    ready |= named;
    return true;
}

/* Only the lowest bit of an i1 means anything. */
unsigned warp_vote(unsigned named, unsigned condition)
{
    meet(__builtin_return_address(0), named, condition & 1);
    return lanes[current].votes;
}

unsigned warp_lane(void)
{
    return current;
}

void warp_barrier(void)
{
    if (meet(__builtin_return_address(0), ALL, false))
        puts("barrier");
}

void warp_show(unsigned place, unsigned named)
{
    if (!meet(__builtin_return_address(0), named, false))
        return;
    printf("at %u: ", place);
    for (unsigned i = 0; i < LANES; i++)
        putchar(named >> i & 1 ? '0' + (int)i : '.');
    putchar('\n');
}

static void run_lane(void)
{
    function(current, NULL, ALL);
    ready &= ~(1U << current);
    finished |= 1U << current;
}

static void run_warp(void)
{
    for (struct lane *lane = lanes; lane < lanes + LANES; lane++) {
        getcontext(&lane->context);
        lane->context.uc_stack = (stack_t){.ss_sp = lane->stack, .ss_size = STACK_SIZE};
        lane->context.uc_link = &scheduler;
        makecontext(&lane->context, run_lane, 0);
    }
    for (ready = ALL, finished = 0; ready;) {
        current = (unsigned)__builtin_ctz(ready);
        swapcontext(&scheduler, &lanes[current].context);
    }
    if (finished != ALL)
        fail("some lanes wait for ever");
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    void *program = dlopen(NULL, RTLD_NOW);
    for (int i = 1; i < argc; i++) {
        printf("%s:\n", argv[i]);
        *(void **)&function = dlsym(program, argv[i]);
        if (!function)
            fail("there is no such function");
        run_warp();
    }
    return 0;
}
