#include "runtime/check/host_race.h"

#include "base/pages.h"
#include "runtime/check/flags.h"
#include "runtime/check/host_pages.h"
#include "runtime/check/solitude.h"
#include "runtime/cpu/lock.h"
#include "runtime/cpu/scheduler.h"

atomic_uint running_host_functions;

bool host_is_behind(void)
{
    pthread_mutex_lock(&order_lock);
    bool is_behind = host_clock.horizon < next_serial && operation_with_serial(next_serial - 1);
    pthread_mutex_unlock(&order_lock);
    return is_behind;
}

/* ---- Letting work finish ---- */

/* Of the unfinished work, by how likely some of it is to be waiting for the host. */
enum outlook { WILL_END, MAY_WAIT, WAITS, HAS_ENDED };

/* Each is halved when it runs out, so a program that keeps its work waiting loses twice this. */
static _Atomic uint64_t patience_ns[HAS_ENDED] = {
    [WILL_END] = UINT64_C(10) * NS_PER_SECOND,
    [MAY_WAIT] = NS_PER_SECOND,
    [WAITS] = NS_PER_SECOND / 32,
};

/* The operations below this serial have had their time. */
static _Atomic uint64_t awaited_end;

bool host_ran_out_of_patience(const struct operation *unfinished)
{
    return unfinished->serial < awaited_end;
}

static enum outlook outlook_of(const struct operation *operation)
{
    const struct command *command = &operation->command;
    if (command->kind == COMMAND_WAIT_VALUE || operation->polls_host)
        return WAITS;
    bool exchanges =
        command->kind == COMMAND_NATIVE && (command->native.call.flags & NATIVE_MAY_WAIT);
    return operation->polls || exchanges ? MAY_WAIT : WILL_END;
}

/* For the operations below `end`. Any other may hold them up too. */
static enum outlook survey(uint64_t end)
{
    enum outlook outlook = running_host_functions ? MAY_WAIT : WILL_END;
    bool has_ended = true;
    pthread_mutex_lock(&order_lock);
    solitude_poll();
    for (uint64_t serial = operations_first_unfinished(); serial < next_serial; serial++) {
        const struct operation *operation = operation_with_serial(serial);
        if (operation->done)
            continue;
        has_ended &= serial >= end || operation_precedes_host(operation);
        if (outlook < outlook_of(operation))
            outlook = outlook_of(operation);
    }
    pthread_mutex_unlock(&order_lock);
    return has_ended ? HAS_ENDED : outlook;
}

void host_await_work(void)
{
    enum { FIRST_NAP_NS = 10000, LONGEST_NAP_NS = 2000000 };
    uint64_t end = next_serial, start_ns = now_ns(), nap_ns = FIRST_NAP_NS;
    for (enum outlook outlook; awaited_end < end && (outlook = survey(end)) != HAS_ENDED;) {
        if (now_ns() - start_ns >= patience_ns[outlook]) {
            patience_ns[outlook] /= 2;
            break;
        }
        lock();
        scheduler_give_all_cores();
        unlock();
        sleep_ns(nap_ns);
        nap_ns += nap_ns < LONGEST_NAP_NS ? nap_ns / 2 : 0;
    }
    awaited_end = end;
}

/* ---- Stamps ---- */

/* Under order_lock. Neighbouring words mostly have stamps of one operation. */
struct search {
    const struct host_access *access;
    uint64_t horizon_time;          /* the host has waited for all before it */
    const struct operation *latest; /* that was looked up */
    bool latest_is_awaited;
    bool races;
    struct replaced_bytes *out_replaced;
    struct host_race *out_race;
    enum guard needed;
};

static struct search begin_search(const struct host_access *access)
{
    const struct operation *first = operation_with_serial(host_clock.horizon);
    return (struct search){access, .horizon_time = first ? first->first_time : 0};
}

/* The operation that made a stamp, unless the host has waited for it. */
static const struct operation *rival_of(struct search *search, uint64_t stamp)
{
    uint64_t time = time_of(stamp);
    if (!stamp || time < search->horizon_time)
        return NULL;
    if (!search->latest || time < search->latest->first_time || time >= search->latest->end_time) {
        search->latest = operation_at_time(time);
        search->latest_is_awaited = !search->latest || operation_precedes_host(search->latest);
    }
    return search->latest_is_awaited ? NULL : search->latest;
}

static bool conflicts(const struct host_access *access, const struct operation *other,
                      uint64_t stamp)
{
    if (!(stamp & STAMP_BYTES & 1U << access->address % WORD_BYTES) || flags_is_poll(other, stamp))
        return false;
    if (!is_atomic(kind_of(stamp)))
        return access->kind.writes || !is_read(kind_of(stamp));
    const struct check_table *table = other->table;
    bool may_be_flag = kind_of(stamp) == ACTION_ATOMIC_WRITE;
    return !may_be_flag && !access->kind.is_atomic_update &&
           !table->sites[site_of(stamp)].reaches_host &&
           (access->kind.writes || !is_read(kind_of(stamp)));
}

static void judge_byte(const struct object *object, uint64_t address, uint64_t end, void *data)
{
    (void)end;
    struct search *search = data;
    uint64_t stamps[CELLS];
    shadow_stamps(&object->shadow, address, stamps);
    for (const uint64_t *stamp = stamps; stamp < stamps + CELLS && !search->races; stamp++) {
        const struct operation *other = rival_of(search, *stamp);
        search->races = other && conflicts(search->access, other, *stamp);
        if (search->races && search->out_replaced)
            *search->out_replaced = other->done ? other->replaced : (struct replaced_bytes){0};
        if (!search->races || !search->out_race)
            continue;
        search->out_race->access = *search->access;
        search->out_race->other = *other;
        search->out_race->stamp = *stamp;
        search->out_race->object = *object;
    }
}

bool host_find_race(const struct host_access *access, struct replaced_bytes *out_replaced,
                    struct host_race *out_race)
{
    pthread_mutex_lock(&order_lock);
    struct search search = begin_search(access);
    search.out_replaced = out_replaced;
    search.out_race = out_race;
    host_pages_visit(access->address, access->address + 1, judge_byte, &search);
    pthread_mutex_unlock(&order_lock);
    return search.races;
}

static bool lets_access_pass(const struct search *search)
{
    return search->needed < (search->access->kind.writes ? GUARD_WRITES : GUARD_ALL);
}

static void find_needed_guard(const struct object *object, uint64_t address, uint64_t end,
                              void *data)
{
    struct search *search = data;
    for (address -= address % WORD_BYTES; address < end && lets_access_pass(search);
         address += WORD_BYTES) {
        uint64_t stamps[CELLS];
        shadow_stamps(&object->shadow, address, stamps);
        for (const uint64_t *stamp = stamps; stamp < stamps + CELLS; stamp++) {
            enum guard guard = is_read(kind_of(*stamp)) ? GUARD_WRITES : GUARD_ALL;
            if (search->needed < guard && rival_of(search, *stamp))
                search->needed = guard;
        }
    }
}

size_t host_clear_pages(const struct host_access *access, size_t most_pages)
{
    uint64_t page = page_size(), start = access->address / page * page;
    size_t count = 0;
    enum guard needed = GUARD_NONE;
    pthread_mutex_lock(&order_lock);
    for (struct search search = begin_search(access); count < most_pages; count++) {
        uint64_t next = start + count * page;
        host_pages_visit(next, next + page, find_needed_guard, &search);
        if (!lets_access_pass(&search))
            break;
        needed = search.needed;
    }
    if (count)
        host_pages_lower(access->address, start, start + count * page, needed);
    pthread_mutex_unlock(&order_lock);
    return count;
}
