/* Checks copies and fills, by kernels and by the host. */
#include "runtime/check/block.h"

#include "base/machine/sharing.h"
#include "runtime/check/check.h"
#include "runtime/check/flags.h"
#include "runtime/cpu/task.h"
#include "runtime/cpu/transfer.h"

#include <string.h>

/* Cuts the run short at the end of its object, and returns that object's shadow. */
static const struct shadow *check_side(struct block *block, struct run *run)
{
    const struct shadow *shadow = run->size ? block_find_shadow(block, run->address) : NULL;
    if (shadow && run->size > shadow->end - run->address)
        run->size = shadow->end - run->address;
    if (shadow && race_matters(block, shadow))
        race_check(block, shadow, run);
    return shadow;
}

static uint8_t *states_at(const struct shadow *shadow, uint64_t address)
{
    return shadow && shadow->states ? shadow->states + (address - shadow->base) : NULL;
}

/* How many of the run's bytes come before the first that nobody has written. */
static size_t prepare_read(struct block *block, const struct shadow *shadow, const struct run *run)
{
    const uint8_t *states = states_at(shadow, run->address);
    if (!states || count_written(states, run->size) == run->size)
        return run->size;
    unwritten_prepare_read(block, shadow, run);
    return count_written(states, run->size);
}

size_t transfer_check_run(struct block *block, struct run *run, bool reads)
{
    const struct shadow *shadow = check_side(block, run);
    size_t sound = reads ? prepare_read(block, shadow, run) : run->size;
    uint8_t *states = states_at(shadow, run->address);
    if (states && !is_read(run->action))
        memset(states, BYTE_WRITTEN, run->size);
    machine_keep_order(); /* the states before the bytes: see pattern.c */
    return sound;
}

/* The two may overlap. */
static void copy_states(uint8_t *to, const uint8_t *from, size_t size, enum byte_state unwritten)
{
    memmove(to, from, size);
    for (size_t i = 0; i < size; i++)
        to[i] = to[i] == BYTE_WRITTEN ? BYTE_WRITTEN : unwritten;
}

/* The write's site is `run`'s, and the read's the next. */
static void check_copy(struct block *block, struct run to, uint64_t source)
{
    struct run from = to;
    from.address = source;
    from.site++;
    from.action = ACTION_READ;
    bool overlaps = to.address - source < to.size || source - to.address < to.size;
    to.bytes = overlaps ? NULL : (const char *)(uintptr_t)source;
    const struct shadow *from_shadow = check_side(block, &from);
    bool is_sound = prepare_read(block, from_shadow, &from) == from.size;
    const struct shadow *shadow = check_side(block, &to);
    uint8_t *states = states_at(shadow, to.address);
    if (!states)
        return;
    size_t copied = is_sound ? 0 : from.size < to.size ? from.size : to.size;
    if (copied) {
        quiet_spoil(block, shadow, to.address);
        copy_states(states, states_at(from_shadow, source), copied,
                    shadow->taints ? BYTE_UNWRITTEN
                                   : pattern_spoil(block, shadow, to.address, copied));
    }
    memset(states + copied, BYTE_WRITTEN, to.size - copied);
    machine_keep_order();
}

static void check_fill(struct block *block, struct run whole, uint32_t pattern, uint32_t width)
{
    char bytes[LINE_WORDS * WORD_BYTES];
    for (size_t i = 0; i < sizeof bytes && i < whole.size; i++)
        bytes[i] = (char)(pattern >> 8 * (i % width));
    for (uint64_t done = 0; done < whole.size; done += sizeof bytes) {
        struct run run = whole;
        run.address += done;
        run.size = whole.size - done < sizeof bytes ? whole.size - done : sizeof bytes;
        run.bytes = bytes;
        transfer_check_run(block, &run, false);
    }
}

static struct run write_of(uint64_t address, uint64_t size, uint32_t thread, uint32_t site)
{
    return (struct run){address, size, thread, ONE_THREAD, site, ACTION_WRITE, NULL, 0};
}

/* Whether a lane's copy is as large as that of lane `first`, and starts where `run` ends. */
static bool continues(const struct check_lanes *lanes, uint64_t first, uint64_t lane,
                      const struct run *run)
{
    uint64_t to = run->address ? run->address + run->size : 0;
    return lanes->sizes[lane] == lanes->sizes[first] && lanes->addresses[lane] == to &&
           lanes->values[lane] == lanes->values[first] + run->size;
}

GANG_SERVICE(serve_copy)
{
    FOR_LANES (lane, async_is_pending(this_block) ? mask : 0)
        async_check_read(this_block, thread + (uint32_t)lane, site + 1, lanes->values[lane],
                         lanes->sizes[lane]);
    FOR_LANES (lane, race_find_twins(this_block, thread, mask, lanes, true))
        lanes->addresses[lane] = 0; /* it only reads */
    while (mask) {
        uint64_t first = (uint64_t)__builtin_ctzll(mask), size = lanes->sizes[first];
        struct run run = write_of(lanes->addresses[first], size, thread + (uint32_t)first, site);
        mask &= ~lane_bit(first);
        bool is_power_of_two = size && !(size & (size - 1));
        for (uint64_t lane = first + 1; is_power_of_two && lane < CHECK_MOST_LANES; lane++) {
            if (!(mask & lane_bit(lane)) || !continues(lanes, first, lane, &run))
                break;
            run.element_shift = (unsigned)__builtin_ctzll(size);
            run.size += size;
            mask &= ~lane_bit(lane);
        }
        check_copy(this_block, run, lanes->values[first]);
    }
    return 0;
}

GANG_SERVICE(serve_fill)
{
    FOR_LANES (lane, mask & ~race_find_twins(this_block, thread, mask, lanes, false))
        check_fill(
            this_block,
            write_of(lanes->addresses[lane], lanes->sizes[lane], thread + (uint32_t)lane, site),
            (uint32_t)lanes->values[lane], 1);
    return 0;
}

static uint64_t row_address(const struct copy_side *side, size_t row, size_t height)
{
    return (uintptr_t)side->address + row / height * side->slice_pitch + row % height * side->pitch;
}

static void run_copy(struct block *block, const struct copy_command *copy)
{
    size_t rows = copy->height * copy->depth;
    for (size_t row = 0; row < rows; row++)
        check_copy(block, write_of(row_address(&copy->to, row, copy->height), copy->width, 0, 0),
                   row_address(&copy->from, row, copy->height));
    if (rows && copy->width)
        cpu_copy_part(copy, 0, rows * copy->width);
}

static void run_fill(struct block *block, const struct fill_command *fill)
{
    size_t rows = fill->height * fill->depth;
    for (size_t row = 0; row < rows; row++)
        check_fill(block, write_of(row_address(&fill->to, row, fill->height), fill->width, 0, 0),
                   fill->pattern, fill->element_size);
    if (rows && fill->width)
        cpu_fill_part(fill, 0, rows * fill->width);
}

static void run_free(struct block *block, const struct fill_command *block_freed)
{
    struct run run = write_of((uintptr_t)block_freed->to.address, block_freed->width, 0, 0);
    const struct shadow *shadow = check_side(block, &run);
    if (shadow && object_of(shadow)->pattern.stage == PATTERN_KEPT)
        pattern_fill(block_freed->to.address, block_freed->width, false);
}

static void run_write_value(struct block *block, const struct command *command)
{
    struct run run = write_of((uintptr_t)command->value.address, command->value.size, 0, 0);
    run.action = ACTION_VOLATILE_WRITE;
    transfer_check_run(block, &run, false);
    value_command_try(command);
}

void transfer_run(struct operation *operation)
{
    struct block *block = block_enter(operation);
    const struct command *command = &operation->command;
    if (active_checks & CHECK_RACE)
        flags_note_transfer(block);
    if (command->kind == COMMAND_COPY)
        run_copy(block, &command->copy);
    else if (command->kind == COMMAND_WRITE_VALUE)
        run_write_value(block, command);
    else if (command->fill.element_size)
        run_fill(block, &command->fill);
    else
        run_free(block, &command->fill);
}
