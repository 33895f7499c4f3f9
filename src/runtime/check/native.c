/* Checks the regions of memory that a library's call says it will touch. */
#include "runtime/check/check.h"
#include "runtime/check/describe.h"

static uint64_t extent_of(const struct native_region *region)
{
    uint64_t extent;
    bool overflows = __builtin_mul_overflow(region->count - 1, region->pitch, &extent) ||
                     __builtin_add_overflow(extent, region->size, &extent);
    return overflows ? UINT64_MAX : extent;
}

static bool is_in_bounds(struct block *block, const struct native_region *region)
{
    uint64_t address = (uintptr_t)region->address, extent = extent_of(region);
    /* The ranges that hipMemMap has put side by side are one array to the program. */
    for (uint64_t done = 0;;) {
        const struct object *object = object_find(address + done, block->serial);
        bool is_alive = object && object_is_alive(object, block->serial);
        uint64_t room = is_alive ? object->alive.base + object->alive.size - address : 0;
        if (room >= extent)
            return true;
        if (room <= done || object->kind != MEMORY_MAPPED)
            return block_reaches_pageable(block, address, extent);
        done = room;
    }
}

static void check_run(struct block *block, const struct native_region *region, uint64_t address)
{
    bool uses = region->access == NATIVE_READ || region->access == NATIVE_UPDATE;
    bool writes = region->access == NATIVE_WRITE || region->access == NATIVE_UPDATE;
    struct run run = {address, region->size, .element_shift = ONE_THREAD,
                      .action = writes ? ACTION_WRITE : ACTION_READ};
    size_t sound = transfer_check_run(block, &run, region->access != NATIVE_WRITE);
    if (uses && sound < run.size)
        describe_unwritten_region(block, region, address + sound);
}

static bool touch(const struct native_region *given)
{
    struct block *block = this_block;
    struct native_region region = *given;
    if (!region.size || !region.count)
        return true;
    if (region.access == NATIVE_BAD_INDEX) {
        describe_bad_index(block, &region);
        block->operation->is_refused = true;
        return false;
    }
    if ((active_checks & CHECK_MEMORY) && !is_in_bounds(block, &region)) {
        describe_bad_region(block, &region, extent_of(&region));
        block->operation->is_refused = true;
        return false;
    }
    if (region.pitch == region.size) {
        region.size *= region.count;
        region.count = 1;
    }
    if (active_checks & (CHECK_INIT | CHECK_RACE))
        for (size_t i = 0; i < region.count; i++)
            check_run(block, &region, (uintptr_t)region.address + i * region.pitch);
    return true;
}

void check_native(struct operation *operation)
{
    const struct native_call *call = &operation->command.native.call;
    block_enter(operation);
    call->routine->list_regions(call->arguments, touch);
}
