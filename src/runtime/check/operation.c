#include "runtime/check/operation.h"

#include "base/invariant.h"
#include "runtime/check/block.h"
#include "runtime/check/check.h"
#include "runtime/check/solitude.h"
#include "runtime/check/times.h"

#include <string.h>

pthread_mutex_t order_lock = PTHREAD_MUTEX_INITIALIZER;
struct clock host_clock;
static uint64_t latest_exchanges[MAX_DEVICES];
_Atomic uint64_t next_serial = 1;

/* By serial. The first `gone` items have been freed, and items[0] has the serial `base`. */
static ARRAY(struct operation *) operations;
static size_t gone;
static uint64_t base = 1, first_unfinished = 1;

void check_need(bool obtained)
{
    if (obtained)
        return;
    report("the checker has run out of memory");
    abort();
}

struct operation *operation_with_serial(uint64_t serial)
{
    return serial >= base + gone && serial < next_serial ? operations.items[serial - base] : NULL;
}

static bool clock_holds(const struct clock *clock, const struct operation *operation)
{
    for (size_t i = 0; i < clock->entries.count; i++)
        if (clock->entries.items[i].stream == operation->stream &&
            clock->entries.items[i].serial >= operation->serial)
            return true;
    return operation->serial < clock->horizon;
}

/* Keeps a clock short, by letting the horizon stand for all that it can. */
static void clock_settle(struct clock *clock)
{
    if (clock->horizon < base + gone)
        clock->horizon = base + gone;
    while (clock->horizon < next_serial &&
           clock_holds(clock, operation_with_serial(clock->horizon)))
        clock->horizon++;
    for (size_t i = clock->entries.count; i-- > 0;)
        if (clock->entries.items[i].serial < clock->horizon)
            array_swap_remove(&clock->entries, i);
}

static void clock_raise(struct clock *clock, struct clock_entry entry)
{
    for (size_t i = 0; i < clock->entries.count; i++) {
        struct clock_entry *own = &clock->entries.items[i];
        if (own->stream == entry.stream) {
            own->serial = own->serial > entry.serial ? own->serial : entry.serial;
            return;
        }
    }
    check_need(array_push(&clock->entries, entry));
}

void clock_join(struct clock *clock, const struct clock *other)
{
    if (clock->horizon < other->horizon)
        clock->horizon = other->horizon;
    if (clock->value_wait < other->value_wait)
        clock->value_wait = other->value_wait;
    clock->has_exchange |= other->has_exchange;
    for (size_t i = 0; i < other->entries.count; i++)
        if (other->entries.items[i].serial >= clock->horizon)
            clock_raise(clock, other->entries.items[i]);
    clock_settle(clock);
}

static bool is_exchange(const struct command *command)
{
    return command->kind == COMMAND_NATIVE && (command->native.call.flags & NATIVE_MAY_WAIT);
}

void clock_add(struct clock *clock, const struct operation *operation)
{
    clock_raise(clock, (struct clock_entry){operation->stream, operation->serial});
    if (operation->command.kind == COMMAND_WAIT_VALUE)
        clock->value_wait = operation->serial;
    clock->has_exchange |= is_exchange(&operation->command);
    clock_join(clock, &operation->before);
}

void clock_free(struct clock *clock)
{
    array_free(&clock->entries);
}

struct operation *operation_create(const struct stream *stream, const struct command *command,
                                   const struct clock *before)
{
    struct operation *operation = calloc(1, sizeof *operation);
    check_need(operation && array_push(&operations, operation));
    operation->services = &check_services;
    operation->serial = next_serial++;
    operation->stream = stream->id;
    operation->legacy_device = stream->flags & hipStreamNonBlocking ? NULL : stream->device;
    operation->in_null_stream = stream->is_null;
    operation->device = stream->device->ordinal;
    operation->command = *command;
    if (is_exchange(command))
        latest_exchanges[operation->device] = operation->serial;
    clock_join(&operation->before, before);
    const struct operation *wait = operation_with_serial(before->value_wait);
    operation->blind = wait && !wait->done;
    if (active_checks & CHECK_RACE)
        times_allot(operation);
    const struct operation *first_unordered = operation_with_serial(operation->before.horizon);
    operation->horizon_time = (operation->blind ? operation : first_unordered)->first_time;
    operation->dead_time = operations.items[gone]->first_time;
    solitude_note(operation);
    return operation;
}

struct operation *operation_at_time(uint64_t time)
{
    size_t low = gone, high = operations.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (operations.items[middle]->end_time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < operations.count && operations.items[low]->first_time <= time;
    return found ? operations.items[low] : operation_with_serial(times_extension_at(time).serial);
}

/* `earlier` has touched memory already. If two threads submitted the two at once, it may have the
 * higher serial, though a stream or the null stream's rules keep them apart. */
bool operation_precedes(const struct operation *earlier, const struct operation *later)
{
    if (later->blind || earlier->stream == later->stream || clock_holds(&later->before, earlier))
        return true;
    /* The host may have waited for it, and then set a flag. */
    bool may_be_told = later->polls_host || (later->polls && earlier->serial > later->serial);
    if (clock_holds(&later->heard, earlier) || (may_be_told && clock_holds(&host_clock, earlier)))
        return true;
    /* There is no telling which exchanges of two devices met, so any may have. */
    if (later->before.has_exchange && earlier->device != later->device &&
        earlier->serial <= latest_exchanges[earlier->device])
        return true;
    bool share_null_stream =
        earlier->legacy_device && earlier->legacy_device == later->legacy_device;
    return share_null_stream && (earlier->in_null_stream || later->in_null_stream);
}

bool operation_precedes_host(const struct operation *operation)
{
    bool may_have_met = host_clock.has_exchange && device_count > 1 &&
                        operation->serial <= latest_exchanges[operation->device];
    return may_have_met || clock_holds(&host_clock, operation);
}

uint64_t operations_first_unfinished(void)
{
    return first_unfinished;
}

void operations_learn_finished(void)
{
    for (size_t i = gone; i < operations.count; i++)
        if (operations.items[i]->done)
            clock_add(&host_clock, operations.items[i]);
}

/* The serial below which no operation can be asked about again. */
static uint64_t oldest_needed(void)
{
    if (!(active_checks & CHECK_RACE))
        return first_unfinished;
    uint64_t oldest = host_clock.horizon < first_unfinished ? host_clock.horizon : first_unfinished;
    for (uint64_t serial = first_unfinished; serial < next_serial && oldest > base + gone;
         serial++) {
        const struct operation *operation = operation_with_serial(serial);
        if (!operation->done && operation->before.horizon < oldest)
            oldest = operation->before.horizon;
    }
    return oldest;
}

bool operations_collect(void)
{
    while (first_unfinished < next_serial && operation_with_serial(first_unfinished)->done)
        first_unfinished++;
    for (uint64_t oldest = oldest_needed(); base + gone < oldest; gone++) {
        ASSERT(operations.items[gone]->done);
        signals_free(operations.items[gone]);
        clock_free(&operations.items[gone]->before);
        clock_free(&operations.items[gone]->heard);
        free(operations.items[gone]);
    }
    if (gone > operations.count / 2) {
        operations.count -= gone;
        memmove((void *)operations.items, (void *)(operations.items + gone),
                operations.count * sizeof *operations.items);
        base += gone;
        gone = 0;
    }
    objects_collect(first_unfinished);
    if (!operations.count)
        signals_forget();
    if (!operations.count && times_restart())
        objects_forget_accesses();
    return first_unfinished == next_serial;
}
