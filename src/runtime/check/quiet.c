/* Finds the reads that need no checking, because they can neither race nor be of unwritten bytes.
 * In global memory those are a solitary kernel's, of objects that it cannot write. In shared memory
 * they are those that the compiler has found to have barriers between them and every write. */
#include "runtime/check/block.h"

#include "runtime/check/check.h"
#include "runtime/check/solitude.h"

#include <string.h>

static uint64_t root_address(const struct block *block, const struct check_root *root)
{
    uint64_t address = root->kind == ROOT_VARIABLES ? (uintptr_t)block->launch->data : 0;
    if (root->kind == ROOT_ARGUMENT)
        memcpy(&address, (const char *)block->launch->args + root->offset, sizeof address);
    return address;
}

/* The memory that a pointer cannot leave; NULL if that is not sure. Ranges that the program has
 * mapped or registered may lie side by side. */
static struct shadow *root_shadow(struct block *block, const struct check_root *root)
{
    uint64_t address = root_address(block, root);
    struct object *object = address ? object_find(address, block->serial) : NULL;
    bool is_sure =
        object && object_is_alive(object, block->serial) && object->kind < MEMORY_REGISTERED;
    return is_sure ? &object->shadow : NULL;
}

static bool is_all_written(const struct shadow *shadow)
{
    return !shadow->states || shadow->sound == shadow->end - shadow->base;
}

/* Nothing else is running, and this goes on where it stopped the last time. */
static void count_sound_bytes(struct shadow *shadow)
{
    if (shadow->states)
        shadow->sound += count_written(shadow->states + shadow->sound,
                                       shadow->end - shadow->base - shadow->sound);
}

/* Returns whether the kernel writes only to objects that it has marked. */
static bool mark_writes(struct block *block)
{
    const struct check_roots *roots = block->table->roots;
    bool is_complete = true;
    for (const struct check_root *root = roots->items; root < roots->items + roots->count; root++) {
        struct shadow *shadow = root_shadow(block, root);
        if (shadow)
            count_sound_bytes(shadow);
        if (shadow && root->written)
            shadow->latest_writer = block->serial;
        else if (root->written)
            is_complete &= root->kind == ROOT_ARGUMENT && !root_address(block, root);
    }
    return is_complete;
}

/* The first thread to get through decides for all. */
static void plan(struct block *block)
{
    struct operation *operation = block->operation;
    pthread_mutex_lock(&order_lock);
    bool lacks_times = (active_checks & CHECK_RACE) && operation->first_time == operation->end_time;
    bool is_solitary = !operation->is_planned && !lacks_times && solitude_decide(operation);
    if (!operation->is_planned) {
        operation->is_solitary = is_solitary;
        operation->names_all_writes = is_solitary && (!block->table || mark_writes(block));
        operation->is_planned = true;
    }
    pthread_mutex_unlock(&order_lock);
}

void quiet_begin(struct block *block)
{
    struct operation *operation = block->operation;
    if (!operation->is_planned && (active_checks & (CHECK_INIT | CHECK_RACE)))
        plan(block);
    struct view *view = &block->views[IN_GLOBAL];
    if (operation->is_solitary)
        view->dead = view->horizon;
    /* A copy or a library's call is one thread's work, and marks nothing. Nor does a launch that
     * got no times. */
    block->skips_global = operation->names_all_writes || !view->launch_span;
    if (!block->table)
        return;
    const struct check_roots *roots = block->table->roots;
    for (uint32_t i = 0; i < roots->count; i++) {
        const struct shadow *shadow =
            operation->names_all_writes ? root_shadow(block, &roots->items[i]) : NULL;
        block->quiet[i] =
            shadow && shadow->latest_writer != block->serial && is_all_written(shadow);
        block->sound_bytes[i] = 0;
    }
}

void quiet_begin_block(struct block *block)
{
    const struct check_roots *roots = block->table->roots;
    for (uint32_t i = 0; block->has_looked_at_shared && i < roots->count; i++)
        if (roots->items[i].kind == ROOT_SHARED)
            block->sound_bytes[i] = block->quiet[i] = 0;
    block->has_looked_at_shared = false;
    atomic_store_explicit(&block->shared.sound, 0, memory_order_relaxed);
}

static struct check_variable shared_variable_at(const struct block *block, uint64_t offset)
{
    const struct check_table *table = block->table;
    for (uint32_t i = 0; i < table->shared_count; i++)
        if (offset - table->shared[i].offset < table->shared[i].size)
            return table->shared[i];
    uint64_t start = offset < table->static_shared ? 0 : table->static_shared;
    return (struct check_variable){NULL, (uint32_t)start,
                                   (uint32_t)(block->shared.end - block->shared.base - start)};
}

bool quiet_read_shared(struct block *block, const struct check_site *site, uint64_t address)
{
    if (block->table->roots->items[site->root].kind != ROOT_SHARED ||
        block->table->barriers_diverge)
        return false;
    struct check_variable variable = shared_variable_at(block, address - block->shared.base);
    const uint8_t *states = block->shared.states;
    uint32_t *sound = &block->sound_bytes[site->root];
    if (states)
        *sound += count_written(states + variable.offset + *sound, variable.size - *sound);
    block->quiet[site->root] = !states || *sound == variable.size;
    block->has_looked_at_shared = true;
    return true;
}

void quiet_spoil(struct block *block, const struct shadow *shadow, uint64_t address)
{
    if (shadow->is_shared) {
        quiet_begin_block(block);
        return;
    }
    _Atomic uint64_t *sound = &((struct shadow *)shadow)->sound;
    for (uint64_t seen = *sound; seen > address - shadow->base;)
        atomic_compare_exchange_weak(sound, &seen, address - shadow->base);
}

const uint8_t *quiet_roots(void)
{
    return this_block->quiet;
}
