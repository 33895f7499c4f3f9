/* Finding what a kernel's pointers point into, and judging the accesses that leave it. */
#include "base/pages.h"
#include "runtime/check/block.h"
#include "runtime/check/describe.h"
#include "runtime/core/chip.h"
#include "runtime/cpu/executor.h"

#include <sys/mman.h>

enum { PAGE_SHIFT = 12, REGION_SHIFT = 21 };

static const struct check_bounds nowhere = {.kind = BOUNDS_NOWHERE};

static struct object *find_object(struct block *block, uint64_t address)
{
    /* Small objects are told apart by their page, and large ones by their region. */
    struct object **slots[] = {
        &block->cached[(address >> REGION_SHIFT) % (CACHED_OBJECTS / 2)],
        &block->cached[CACHED_OBJECTS / 2 + (address >> PAGE_SHIFT) % (CACHED_OBJECTS / 2)]};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        if (*slots[i] && address - (*slots[i])->alive.base < (*slots[i])->alive.size)
            return *slots[i];
    struct object *object = object_find(address, block->serial);
    if (object && object_is_alive(object, block->serial))
        *slots[0] = *slots[1] = object;
    return object;
}

static bool reaches(const struct check_bounds *bounds, uint64_t address)
{
    return bounds->size && address - bounds->base <= bounds->size;
}

static const struct check_bounds *find_stack(struct block *block, uint64_t address)
{
    const struct executor *executor = this_executor;
    for (size_t i = 0; i < COUNT_OF(block->stacks); i++) {
        const struct stack *stack = i ? &executor->wave_stacks[i - 1] : &executor->stack;
        struct check_bounds bounds = {(uintptr_t)stack->top - stack->size, stack->size,
                                      BOUNDS_STACK, NULL};
        /* The first fiber mostly needs no stack of its own, though later ones have theirs. */
        if (reaches(&bounds, address)) {
            block->stacks[i] = bounds;
            return &block->stacks[i];
        }
    }
    return NULL;
}

static bool is_near_stack_pointer(uint64_t address)
{
    enum { NEAR = 1 << 16 };
    return address - (uintptr_t)__builtin_frame_address(0) < NEAR;
}

const struct check_bounds *block_find_bounds(struct block *block, uint64_t address)
{
    const struct check_bounds *own[] = {&block->all_shared, &block->arguments, &block->grid_state};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (reaches(own[i], address))
            return own[i];
    const struct check_bounds *stack = NULL;
    if (is_near_stack_pointer(address) && (stack = find_stack(block, address)))
        return stack;
    const struct object *object = address ? find_object(block, address) : NULL;
    if (!object)
        return find_stack(block, address) ?: &nowhere;
    if (!object_is_alive(object, block->serial))
        return &object->dead;
    return address == object->alive.base ? &object->alive : &object->inner;
}

struct shadow *block_find_shadow(struct block *block, uint64_t address)
{
    if (shadow_holds(&block->shared, address))
        return &block->shared;
    if (!address || (block->launch && is_near_stack_pointer(address) && find_stack(block, address)))
        return NULL;
    struct object *object = find_object(block, address);
    bool inside = object && object_is_alive(object, block->serial) && address < object->shadow.end;
    return inside ? &object->shadow : NULL;
}

const struct check_bounds *bounds_find(uint64_t address)
{
    return block_find_bounds(this_block, address);
}

const struct check_bounds *bounds_of_dynamic_shared(void)
{
    return &this_block->dynamic_shared;
}

GANG_SERVICE(serve_find)
{
    (void)thread, (void)site;
    const struct check_bounds *bounds = &nowhere;
    FOR_LANES (lane, mask) {
        if (lanes->addresses[lane] - bounds->base >= bounds->size)
            bounds = bounds_find(lanes->addresses[lane]);
        lanes->addresses[lane] = (uintptr_t)bounds;
    }
    return 0;
}

static bool fits(const struct check_bounds *bounds, uint64_t offset, uint64_t size)
{
    return offset <= bounds->size && size <= bounds->size - offset;
}

static struct host_page *host_page_of(struct block *block, uint64_t address)
{
    return &block->host_pages[(address >> PAGE_SHIFT) % CACHED_PAGES];
}

static bool is_in_known_host_page(struct block *block, uint64_t address, uint64_t size)
{
    const struct host_page *page = host_page_of(block, address);
    return page->number && page->serial == block->serial &&
           fits(&(struct check_bounds){.size = 1 << PAGE_SHIFT},
                address - (page->number << PAGE_SHIFT), size);
}

bool block_reaches_pageable(struct block *block, uint64_t address, uint64_t size)
{
    char *start = (char *)(uintptr_t)address;
    if (!chip_reaches_pageable_memory() || size > PTRDIFF_MAX || heap_is_spread_over(start))
        return false;
    const struct object *object = object_find(address, block->serial);
    if (object && object->kind != MEMORY_REGISTERED)
        return false;
    size_t lead = address % page_size();
    if (msync(start - lead, lead + size, MS_ASYNC) != 0) /* some page is not mapped */
        return false;
    *host_page_of(block, address) = (struct host_page){block->serial, address >> PAGE_SHIFT};
    return true;
}

/* The program may have put mappings or registered ranges side by side. */
static bool is_joinable(const struct check_bounds *bounds)
{
    const struct object *object = bounds->kind == BOUNDS_ALLOCATION ? bounds->about : NULL;
    return object && (object->kind == MEMORY_MAPPED || object->kind == MEMORY_REGISTERED);
}

/* Returns the bounds of the last byte, or NULL unless the program may use all. */
static const struct check_bounds *find_landing(struct block *block, uint64_t address, uint64_t size)
{
    for (;;) {
        const struct check_bounds *actual = block_find_bounds(block, address);
        uint64_t offset = address - actual->base;
        if (fits(actual, offset, size))
            return actual;
        if (offset >= actual->size || !is_joinable(actual))
            return NULL;
        size -= actual->size - offset;
        address = actual->base + actual->size;
    }
}

/* A pointer may have been shifted out of its object before it was looked up, as for indices that
 * start at 1. What lies where it points is then there by chance, and only the address that is used
 * counts. That cannot be so if the compiler knows the object, and is taken not to be if the pointer
 * is just the start of one. */
static bool may_be_shifted(const struct check_bounds *bounds)
{
    if (bounds->kind == BOUNDS_ALLOCATION)
        return bounds != &((const struct object *)bounds->about)->alive || is_joinable(bounds);
    return bounds->kind == BOUNDS_NOWHERE || bounds->base;
}

/* `landing` is where an earlier lane's access was excused, or `nowhere`. */
static bool is_excused(struct block *block, const struct check_bounds *bounds, uint64_t address,
                       uint64_t size, const struct check_bounds **landing)
{
    if (!may_be_shifted(bounds))
        return false;
    if (is_in_known_host_page(block, address, size))
        return true;
    if (!fits(*landing, address - (*landing)->base, size))
        *landing = find_landing(block, address, size) ?: &nowhere;
    if (*landing == &nowhere)
        return block_reaches_pageable(block, address, size);
    /* Shared memory lies on the stack, between wide margins. */
    return bounds->kind != BOUNDS_ALL_SHARED || (*landing)->kind != BOUNDS_STACK;
}

GANG_SERVICE(serve_fault)
{
    struct block *block = this_block;
    const struct check_bounds *landing = &nowhere;
    uint64_t allowed = 0;
    FOR_LANES (lane, mask) {
        const struct check_bounds *bounds = (void *)(uintptr_t)lanes->addresses[lane];
        uint64_t offset = lanes->values[lane], size = lanes->sizes[lane];
        uint64_t address = bounds->base + offset;
        struct fault fault = {site, thread + (uint32_t)lane, bounds, offset, size};
        if (size && !fits(bounds, offset, size) &&
            !is_excused(block, bounds, address, size, &landing)) {
            describe_bad_address(block, &fault);
            continue;
        }
        /* The chip carries it out. */
        if (size && address % block->table->sites[site].align)
            describe_misaligned(block, &fault);
        allowed |= lane_bit(lane);
    }
    return allowed;
}
