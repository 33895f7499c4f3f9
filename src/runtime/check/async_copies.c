/* cp.async has copied at once here, but the chip may take until the thread waits for it. So a read
 * of the target before that is a race, and the wait counts as the write once more: other threads
 * need a barrier after it. */
#include "runtime/check/async_copies.h"

#include "runtime/check/check.h"
#include "runtime/check/describe.h"
#include "runtime/check/sides.h"

static bool is_in_shared(const struct block *block, uint64_t address, uint64_t size)
{
    return shadow_holds(&block->shared, address) && size <= block->shared.end - address;
}

static uint32_t word_of(const struct block *block, uint64_t address)
{
    return (uint32_t)((address - block->shared.base) / WORD_BYTES);
}

GANG_SERVICE(serve_async_start)
{
    struct block *block = this_block;
    if (!block->async)
        block->async = calloc(1, sizeof *block->async + SHARED_SHADOW_SIZE / WORD_BYTES *
                                                            sizeof *block->async->claims);
    struct async_copies *async = block->async;
    check_need(async != NULL);
    uint32_t size = block->table->sites[site].size;
    FOR_LANES (lane, mask) {
        if (!is_in_shared(block, lanes->addresses[lane], size))
            continue;
        uint32_t own = thread + (uint32_t)lane, word = word_of(block, lanes->addresses[lane]);
        check_need(array_push(&async->by_warp[own / WARP_LANES],
                              (struct async_copy){word, site, own, async->groups[own]}));
        async->count++;
        for (struct async_claim *c = &async->claims[word];
             c < &async->claims[word + size / WORD_BYTES]; c++)
            *c = (struct async_claim){site, (uint16_t)own, true, c->is_pending};
    }
    return 0;
}

GANG_SERVICE(serve_async_commit)
{
    (void)site, (void)lanes;
    FOR_LANES (lane, this_block->async ? mask : 0)
        this_block->async->groups[thread + lane]++;
    return 0;
}

static void finish(struct block *block, const struct async_copy *copy)
{
    uint32_t size = block->table->sites[copy->site].size;
    bool is_alone = true;
    for (uint32_t i = 0; i < size / WORD_BYTES; i++) {
        struct async_claim *claim = &block->async->claims[copy->word + i];
        is_alone &= claim->is_pending && claim->thread == copy->thread && !claim->is_shared;
        claim->is_pending = false;
    }
    uint64_t address = block->shared.base + (uint64_t)copy->word * WORD_BYTES;
    if (is_alone)
        race_check(block, &block->shared,
                   &(struct run){address, size, copy->thread, ONE_THREAD, copy->site, ACTION_WRITE,
                                 (const char *)(uintptr_t)address, 0});
    block->async->count--;
}

GANG_SERVICE(serve_async_wait)
{
    (void)lanes;
    struct async_copies *async = this_block->async;
    if (!async)
        return 0;
    __auto_type copies = &async->by_warp[thread / WARP_LANES];
    size_t kept = 0;
    for (size_t i = 0; i < copies->count; i++) {
        struct async_copy copy = copies->items[i];
        if (mask & lane_bit(copy.thread - thread) && async->groups[copy.thread] - copy.group > site)
            finish(this_block, &copy);
        else
            copies->items[kept++] = copy;
    }
    copies->count = kept;
    return 0;
}

static void describe_early_read(struct block *block, uint32_t thread, uint32_t site,
                                uint64_t address, struct async_claim claim)
{
    const struct check_site *read = &block->table->sites[site];
    const struct check_site *copy = &block->table->sites[claim.site];
    struct finding *finding = open_in_kernel(block, FINDING_RACE, read->place, copy->place);
    if (!finding)
        return;
    finding->thread = (int)thread;
    struct side *side = add_site(finding, block->table, read);
    add_own_thread(&side->what, block, thread);
    text_add(&side->what, " reads the target of an asynchronous copy");
    side = add_site(finding, block->table, copy);
    text_add(&side->what, "which ");
    add_own_thread(&side->what, block, claim.thread);
    text_add(&side->what, " has started here, and not waited for");
    add_address(finding, block, address);
    finding_publish(finding);
}

void async_check_read(struct block *block, uint32_t thread, uint32_t site, uint64_t address,
                      uint64_t size)
{
    if (!size || !is_in_shared(block, address, size))
        return;
    for (uint32_t word = word_of(block, address); word <= word_of(block, address + size - 1);
         word++) {
        if (block->async->claims[word].is_pending) {
            describe_early_read(block, thread, site, address, block->async->claims[word]);
            return;
        }
    }
}

void async_forget(struct block *block)
{
    enum { MOST_WORDS = 4 };
    struct async_copies *async = block->async;
    for (size_t warp = 0; async_is_pending(block) && warp < COUNT_OF(async->by_warp); warp++) {
        for (size_t i = 0; i < async->by_warp[warp].count; i++) {
            uint32_t first = async->by_warp[warp].items[i].word;
            for (uint32_t word = first;
                 word < first + MOST_WORDS && word < SHARED_SHADOW_SIZE / WORD_BYTES; word++)
                async->claims[word].is_pending = false;
        }
        async->count -= async->by_warp[warp].count;
        async->by_warp[warp].count = 0;
    }
}

void async_free(struct block *block)
{
    for (size_t warp = 0; block->async && warp < COUNT_OF(block->async->by_warp); warp++)
        array_free(&block->async->by_warp[warp]);
    free(block->async);
}
