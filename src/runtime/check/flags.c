#include "runtime/check/flags.h"

#include "runtime/check/host_race.h"
#include "runtime/check/host_watch.h"
#include "runtime/cpu/task.h"

#include <string.h>

/* A larger transfer moves data. The host may poll a few flags with one copy. */
enum { LARGEST_FLAG = 8, LARGEST_POLL = 256 };

static size_t size_of_transfer(const struct operation *operation)
{
    const struct command *command = &operation->command;
    if (command->kind == COMMAND_WRITE_VALUE)
        return command->value.size;
    bool moves = command->kind == COMMAND_COPY ||
                 (command->kind == COMMAND_FILL && command->fill.element_size);
    return moves ? transfer_size(command) : SIZE_MAX;
}

static bool is_transfer(const struct operation *operation)
{
    return size_of_transfer(operation) != SIZE_MAX;
}

/* A fill with zeros prepares a counter or a flag, rather than setting one. */
static bool is_flag_transfer(const struct operation *operation)
{
    const struct command *command = &operation->command;
    return size_of_transfer(operation) <= LARGEST_FLAG &&
           (command->kind == COMMAND_WRITE_VALUE ||
            (command->kind == COMMAND_FILL && command->fill.pattern));
}

static bool is_flag_write(uint64_t action, const struct check_site *site)
{
    return action == ACTION_ATOMIC_UPDATE
               ? site->is_fenced
               : action >= ACTION_ATOMIC_WRITE && action <= ACTION_FENCED_WRITE;
}

void flags_tell_host(uint64_t serial)
{
    pthread_mutex_lock(&order_lock);
    const struct operation *operation = operation_with_serial(serial);
    if (operation)
        clock_add(&host_clock, operation);
    pthread_mutex_unlock(&order_lock);
}

static void tell_host(struct operation *operation)
{
    if (operation->has_told_host)
        return;
    flags_tell_host(operation->serial);
    operation->has_told_host = true;
}

/* An atomic store with no fence shows only that the kernel has had its turn. */
static void tell_host_of_start(struct operation *operation)
{
    if (operation->has_shown_start)
        return;
    pthread_mutex_lock(&order_lock);
    clock_join(&host_clock, &operation->before);
    pthread_mutex_unlock(&order_lock);
    operation->has_shown_start = true;
}

void flags_note_access(struct block *block, const struct shadow *shadow, const struct run *run)
{
    struct operation *operation = block->operation;
    const struct check_site *site = &block->table->sites[run->site];
    bool is_on_host = object_is_on_host(object_of(shadow));
    if (site->polls && !operation->polls)
        operation->polls = true;
    if (site->polls)
        block->latest_poll = run->address;
    if (!is_on_host)
        return;
    if (site->polls && !operation->polls_host)
        operation->polls_host = true;
    bool is_fenced = site->is_fenced || wave_of(block, run->thread)->has_fenced;
    if (run->action == ACTION_ATOMIC_WRITE && !is_fenced)
        tell_host_of_start(operation);
    else if (is_flag_write(run->action, site))
        tell_host(operation);
}

/* NULL if the transfer has several rows. */
static void *linear_target(const struct command *command)
{
    if (command->kind == COMMAND_WRITE_VALUE)
        return command->value.address;
    if (command->kind == COMMAND_FILL)
        return command->fill.width == transfer_size(command) ? command->fill.to.address : NULL;
    return command->copy.width == transfer_size(command) ? command->copy.to.address : NULL;
}

void flags_note_transfer(struct block *block)
{
    struct operation *operation = block->operation;
    const struct command *command = &operation->command;
    size_t size = size_of_transfer(operation);
    void *to = size <= LARGEST_FLAG ? linear_target(command) : NULL;
    const struct shadow *shadow = to ? block_find_shadow(block, (uintptr_t)to) : NULL;
    if (!shadow || !object_is_on_host(object_of(shadow)))
        return;
    /* Only a host that is watched, and held until now, can be seen to poll. */
    if (is_flag_transfer(operation) || !host_watch_works() || host_ran_out_of_patience(operation)) {
        tell_host(operation);
        return;
    }
    operation->replaced = (struct replaced_bytes){to, size, 0};
    memcpy(&operation->replaced.value, to, size);
}

/* Whoever wrote the flag had its turn after all that precedes it in its stream. */
static void hear(struct block *block, uint64_t stamp)
{
    pthread_mutex_lock(&order_lock);
    const struct operation *writer = operation_at_time(time_of(stamp));
    if (writer && is_transfer(writer))
        clock_add(&block->operation->heard, writer);
    else if (writer && writer != block->operation)
        clock_join(&block->operation->heard, &writer->before);
    pthread_mutex_unlock(&order_lock);
    block->heard_time = time_of(stamp);
}

static void hear_writers(struct block *block, uint64_t address)
{
    const struct view *view = &block->views[IN_GLOBAL];
    const struct shadow *shadow = block_find_shadow(block, address);
    if (!shadow || space_of(shadow) == IN_SHARED)
        return;
    uint64_t stamps[CELLS];
    shadow_stamps(shadow, address, stamps);
    for (const uint64_t *stamp = stamps; stamp < stamps + CELLS; stamp++)
        if (!is_expired(view, *stamp) && !is_of_launch(view, *stamp) && !is_read(kind_of(*stamp)) &&
            time_of(*stamp) != block->heard_time)
            hear(block, *stamp);
}

void flags_acquire(struct block *block, uint64_t mask, const struct check_lanes *lanes)
{
    uint64_t latest = 0;
    FOR_LANES (lane, block->operation->polls ? mask : 0) {
        if (lanes->addresses[lane] != latest)
            hear_writers(block, lanes->addresses[lane]);
        latest = lanes->addresses[lane];
    }
}

void flags_catch_up(struct block *block)
{
    if (!block->operation->polls)
        return;
    if (block->latest_poll)
        hear_writers(block, block->latest_poll);
    block->unordered.span = 0; /* this block or another may have heard of more */
}

bool flags_is_poll(const struct operation *operation, uint64_t stamp)
{
    const struct check_table *table = operation->table;
    return table && table->sites[site_of(stamp)].polls;
}

static bool sets_flag(const struct operation *operation, uint64_t stamp)
{
    const struct check_table *table = operation->table;
    return table ? is_flag_write(kind_of(stamp), &table->sites[site_of(stamp)])
                 : is_flag_transfer(operation);
}

static bool excuses_transfer(const struct operation *transfer, uint64_t stamp,
                             struct operation *other, uint64_t other_stamp)
{
    if (!is_transfer(transfer))
        return false;
    if (!is_read(kind_of(stamp)))
        return flags_is_poll(other, other_stamp);
    if (size_of_transfer(transfer) > LARGEST_POLL || !sets_flag(other, other_stamp))
        return false;
    tell_host(other);
    return true;
}

bool flags_excuse(struct operation *one, uint64_t one_stamp, struct operation *other,
                  uint64_t other_stamp)
{
    return excuses_transfer(one, one_stamp, other, other_stamp) ||
           excuses_transfer(other, other_stamp, one, one_stamp);
}
