#include "libraries/sparse/team.h"

#include "base/machine/machine.h"
#include "base/pages.h"

#include <sched.h>
#include <time.h>

enum {
    PART_COST = 16384, /* some 10 microseconds, beside which drawing it is cheap */
    /* A large job's operands come from memory, where finding a part's start and getting the
     * prefetcher going take microseconds. So further parts are this many times as large. */
    ENOUGH_PARTS = 64,
    LARGE_PART = 16,
    SPINS = 1000,
    YIELDS = 2000,
    NAP_NS = 50000,
};

static void wait_until_done(const struct team *team, int64_t count)
{
    for (int64_t turn = 0; team->done < count; turn++) {
        if (turn < SPINS)
            machine_relax();
        else if (turn < SPINS + YIELDS)
            sched_yield();
        else
            nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
    }
}

struct member team_join(struct team *team)
{
    return (struct member){team, .number = team->drawn++};
}

bool team_next(struct member *member, int64_t count, int64_t *out_item)
{
    if (member->is_working) {
        member->team->done++;
        member->number = member->team->drawn++;
    }
    *out_item = member->number - member->phase_start;
    member->is_working = *out_item < count;
    if (!member->is_working) {
        member->phase_start += count;
        wait_until_done(member->team, member->phase_start);
    }
    return member->is_working;
}

bool team_once(struct member *member)
{
    int64_t item;
    return team_next(member, 1, &item);
}

bool team_next_range(struct member *member, struct range whole, int64_t cost, struct range *out)
{
    int64_t length = whole.end - whole.first, part;
    int64_t parts = least_of(count_parts(length, cost), length);
    if (!team_next(member, parts, &part))
        return false;
    *out = part_of(whole, part, parts);
    return true;
}

/* Fresh small pages would cost more in faults than copying an operand into them does. */
static void *allocate_in_huge_pages(size_t count, size_t size)
{
    char *memory = library_scratch(count, size);
    size_t skipped = -(uintptr_t)memory % PAGE_HUGE;
    if (count * size >= skipped + PAGE_HUGE)
        pages_prefer_huge(memory + skipped, (count * size - skipped) / PAGE_HUGE * PAGE_HUGE);
    return memory;
}

void *team_scratch(struct member *member, int64_t count, size_t size)
{
    REQUIRE(member->scratch_count < TEAM_MOST_SCRATCHES);
    int slot = member->scratch_count++;
    while (team_once(member))
        member->team->scratches[slot] = allocate_in_huge_pages((size_t)count, size);
    return member->team->scratches[slot];
}

void team_free(struct member *member)
{
    if (member->scratch_count == 0)
        return;
    while (team_once(member))
        for (int slot = 0; slot < member->scratch_count; slot++)
            free(member->team->scratches[slot]);
    member->scratch_count = 0;
}

int64_t count_parts(int64_t elements, int64_t cost)
{
    int64_t each = most_of(PART_COST / most_of(cost, 1), 1);
    int64_t parts = elements / each;
    if (parts > ENOUGH_PARTS)
        parts = ENOUGH_PARTS + (parts - ENOUGH_PARTS) / LARGE_PART;
    return most_of(least_of(parts, TEAM_MOST_PARTS), 1);
}

struct range part_of(struct range whole, int64_t part, int64_t parts)
{
    int64_t length = whole.end - whole.first, each = length / parts, longer = length % parts;
    int64_t first = whole.first + part * each + least_of(part, longer);
    return (struct range){first, first + each + (part < longer)};
}
