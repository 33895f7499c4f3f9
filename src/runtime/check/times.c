#include "runtime/check/times.h"

#include "runtime/check/findings.h"
#include "runtime/check/stamp.h"

enum {
    /* A launch shares this many times among its blocks, within the two limits. */
    LAUNCH_TICK_BITS = 18,
    FEWEST_TICK_BITS = 6,
    MOST_TICK_BITS = 14,
    /* It takes no more than one part in so many of what is left. The parts shrink with each
     * operation, so that a program that never lets the device go idle can go on for long. */
    FIRST_PARTS = 256,
    PARTS_PER_OPERATION = 4,
    EXTENSION_GROWTH = 4,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t next_time = 1, parts = FIRST_PARTS;
static ARRAY(struct extension) extensions; /* by time */

void times_start(void)
{
    hold_across_fork(&lock, RANK_CHECK);
}

/* Returns the start of `count` stretches in a row, each at a multiple of its length; or 0. */
static uint64_t take_stretches(uint64_t count, uint64_t length)
{
    uint64_t first = (next_time + length - 1) / length * length;
    if (first >= TIME_END || count >= (TIME_END - first) / length)
        return 0;
    next_time = first + count * length;
    return first;
}

static void give_up(void)
{
    finding_give_up("races in global memory: too many blocks and barriers since the last wait");
}

static unsigned tick_bits_for(uint64_t blocks)
{
    unsigned bits = MOST_TICK_BITS;
    while (bits > FEWEST_TICK_BITS && blocks > 1U << (LAUNCH_TICK_BITS - bits))
        bits--;
    while (bits > 0 && blocks > (TIME_END - next_time) / parts >> bits)
        bits--;
    return bits;
}

void times_allot(struct operation *operation)
{
    bool is_kernel = operation->command.kind == COMMAND_KERNEL;
    uint64_t blocks = is_kernel ? block_count(&operation->command.kernel) : 1;
    pthread_mutex_lock(&lock);
    operation->tick_bits = is_kernel ? tick_bits_for(blocks) : 0;
    uint64_t first = take_stretches(blocks, UINT64_C(1) << operation->tick_bits);
    operation->first_time = first ?: next_time;
    operation->end_time = next_time;
    parts += PARTS_PER_OPERATION;
    pthread_mutex_unlock(&lock);
    if (!first)
        give_up();
}

struct extension times_extend(const struct operation *operation, uint64_t block, uint64_t used)
{
    uint64_t length = used * EXTENSION_GROWTH;
    pthread_mutex_lock(&lock);
    uint64_t first = take_stretches(1, length);
    struct extension extension = {first, first ? first + length : 0, operation->serial, block};
    if (first)
        check_need(array_push(&extensions, extension));
    pthread_mutex_unlock(&lock);
    if (!first)
        give_up();
    return extension;
}

struct extension times_extension_at(uint64_t time)
{
    pthread_mutex_lock(&lock);
    size_t low = 0, high = extensions.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (extensions.items[middle].end_time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < extensions.count && extensions.items[low].first_time <= time;
    struct extension extension = found ? extensions.items[low] : (struct extension){0};
    pthread_mutex_unlock(&lock);
    return extension;
}

uint64_t operation_block_at(const struct operation *operation, uint64_t time)
{
    return time < operation->end_time ? (time - operation->first_time) >> operation->tick_bits
                                      : times_extension_at(time).block;
}

bool times_restart(void)
{
    pthread_mutex_lock(&lock);
    bool restarts = next_time > TIME_END / 4;
    if (restarts)
        next_time = 1;
    parts = FIRST_PARTS;
    extensions.count = 0;
    pthread_mutex_unlock(&lock);
    return restarts;
}
