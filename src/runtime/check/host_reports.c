#include "runtime/check/host_reports.h"

#include "runtime/check/describe.h"
#include "runtime/check/flags.h"

#include <string.h>

struct doubt {
    struct host_race race;
    const void *latest_instruction;
    struct doubt *next;
};

static FAST_THREAD_LOCAL struct doubt *doubts;
/* While the thread steps, its size is not 0 if this has changed places with what is in memory. */
static FAST_THREAD_LOCAL struct replaced_bytes shown;

static struct doubt **doubt_at(uint64_t address)
{
    struct doubt **link = &doubts;
    while (*link && (*link)->race.access.address != address)
        link = &(*link)->next;
    return link;
}

static void swap_shown(void)
{
    uint64_t present = 0;
    memcpy(&present, shown.address, shown.size);
    memcpy(shown.address, &shown.value, shown.size);
    shown.value = present;
}

static void take_for_flag(struct doubt *doubt)
{
    flags_tell_host(doubt->race.other.serial);
    doubt->latest_instruction = NULL;
}

bool host_reports_before_step(const struct host_access *access)
{
    struct doubt *doubt = *doubt_at(access->address);
    if (doubt && doubt->latest_instruction == access->instruction)
        take_for_flag(doubt);
    struct replaced_bytes replaced;
    if (!host_find_race(access, &replaced, NULL))
        return false;
    if (!access->kind.writes && replaced.size &&
        memcmp(replaced.address, &replaced.value, replaced.size) != 0) {
        shown = replaced;
        swap_shown();
    }
    return true;
}

/* The stack from the access on. Like the others, the first is an address past its instruction. */
static struct origin origin_of(const struct host_access *access, const void *next_instruction)
{
    struct origin whole = origin_capture(),
                  origin = {.callers = {(const char *)access->instruction + 1}};
    size_t own = 0;
    while (own < ORIGIN_FRAMES && whole.callers[own] != next_instruction)
        own++;
    for (size_t i = 1; own + i < ORIGIN_FRAMES; i++)
        origin.callers[i] = whole.callers[own + i];
    return origin;
}

void host_reports_after_step(const struct host_access *access, const void *next_instruction)
{
    bool is_doubtful = shown.size;
    if (is_doubtful)
        swap_shown();
    shown.size = 0;
    struct doubt **link = doubt_at(access->address);
    if (is_doubtful && *link && (*link)->latest_instruction) {
        (*link)->latest_instruction = access->instruction;
        return;
    }
    struct host_race race;
    if (!host_find_race(access, NULL, &race))
        return;
    race.origin = origin_of(access, next_instruction);
    if (!is_doubtful) {
        describe_host_race(&race);
        return;
    }
    struct doubt *doubt = malloc(sizeof *doubt);
    check_need(doubt != NULL);
    *doubt = (struct doubt){race, access->instruction, doubts};
    doubts = doubt;
}

static void settle_doubts(bool are_races)
{
    for (struct doubt *doubt; (doubt = doubts); free(doubt)) {
        doubts = doubt->next;
        if (doubt->latest_instruction && are_races)
            describe_host_race(&doubt->race);
        else if (doubt->latest_instruction)
            take_for_flag(doubt);
    }
}

void host_reports_flush(void)
{
    settle_doubts(true);
}

void host_reports_drop_doubtful(void)
{
    settle_doubts(false);
}
