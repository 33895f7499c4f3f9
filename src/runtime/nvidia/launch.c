/* The one place where a kernel command becomes the driver's launches, for streams and graphs. */
#include "abi/nvidia_texture.h"
#include "abi/primitives.h"
#include "runtime/nvidia/operation.h"

#include <string.h>

/* NVIDIA's largest grid. AMD's is larger, and goes in subgrids. */
static const uint32_t grid_limits[3] = {INT32_MAX, UINT16_MAX, UINT16_MAX};

struct subgrid {
    const struct kernel_command *kernel;
    const struct sink *sink;
    void **parameters;
    bool cooperative;
    struct nvidia_launch launch;
    uint32_t grid[3], block[3];
};

/* The AMD chip has room, but alignment or a smaller GPU can leave too little. */
static hipError_t refuse_shared(const struct function *function, uint32_t excess)
{
    static _Atomic(const struct function *) latest;
    int limit = gpu_of(function->module->device)->shared_limit;
    if (atomic_exchange(&latest, function) != function)
        report("kernel %s needs %u bytes of shared memory, and this NVIDIA GPU gives a block %d. "
               "Set ROSEHIP_DEVICE=cpu to run it",
               function->kernel->name, (unsigned)limit + excess, limit);
    return hipErrorLaunchOutOfResources;
}

static hipError_t put_cooperatively(struct subgrid *subgrid, const struct driver_launch *launch)
{
    const struct kernel_command *kernel = subgrid->kernel;
    struct device_grid alone = {.grid_count = 1,
                                .threads_in_all = block_count(kernel) * block_size_of(kernel)};
    struct cooperative_launch cooperative = {
        *launch, kernel->grid_start ? kernel->grid_start : &alone, &subgrid->launch.grid_state};
    return subgrid->sink->take(subgrid->sink, (struct operation){OPERATION_COOPERATIVE_LAUNCH,
                                                                 .cooperative = &cooperative});
}

/* The driver gets a warp for each wave, and the kernel works out the block's real shape. */
static void pair_block(uint32_t *block, struct nvidia_launch *launch)
{
    memcpy(launch->block, block, sizeof launch->block);
    launch->per_step[0] = nvidia_per_step(block[0]);
    launch->per_step[1] = nvidia_per_step(block[0] * block[1]);
    block[0] = nvidia_paired_threads(block[0] * block[1] * block[2]);
    block[1] = block[2] = 1;
}

static hipError_t launch_subgrid(struct subgrid *subgrid)
{
    const uint32_t *grid = subgrid->grid, *block = subgrid->block;
    const struct entry *entry;
    TRY(code_find(subgrid->kernel, block[0] * block[1] * block[2], &entry));
    subgrid->launch.bank = subgrid->kernel->function->module->bank; /* is in its place by now */
    const struct mailbox *mailbox = gpu_of(subgrid->kernel->function->module->device)->mailbox;
    if (mailbox)
        mailbox_address(mailbox, &subgrid->launch);
    unsigned shared = (unsigned)entry_dynamic_shared(entry, subgrid->kernel->dynamic_shared);
    if (unlikely(shared > entry->shared_room))
        return refuse_shared(subgrid->kernel->function, shared - entry->shared_room);
    struct driver_launch launch = {.function = entry->function,
                                   .grid = {grid[0], grid[1], grid[2]},
                                   .block = {block[0], block[1], block[2]},
                                   .shared = shared,
                                   .parameters = subgrid->parameters};
    if (entry->is_paired)
        pair_block(launch.block, &subgrid->launch);
    if (unlikely(subgrid->cooperative))
        return put_cooperatively(subgrid, &launch);
    return subgrid->sink->take(subgrid->sink,
                               (struct operation){OPERATION_LAUNCH, .launch = &launch});
}

/* Cuts the first `axes` axes of the grid wherever the driver's limit or a partial block demands. */
static hipError_t launch_subgrids(struct subgrid *subgrid, int axes)
{
    if (axes == 0)
        return launch_subgrid(subgrid);
    const struct kernel_command *kernel = subgrid->kernel;
    int axis = axes - 1;
    uint32_t whole = kernel->grid[axis] - (kernel->partial[axis] != 0);
    for (uint32_t first = 0; first < kernel->grid[axis]; first += subgrid->grid[axis]) {
        uint32_t left = first < whole ? whole - first : 1;
        subgrid->launch.first_block[axis] = first;
        subgrid->grid[axis] = left < grid_limits[axis] ? left : grid_limits[axis];
        subgrid->block[axis] = first < whole ? kernel->block[axis] : kernel->partial[axis];
        TRY(launch_subgrids(subgrid, axis));
    }
    return hipSuccess;
}

hipError_t put_kernel(const struct sink *sink, const struct command *command)
{
    const struct kernel_command *kernel = &command->kernel;
    const struct bundle_kernel *layout = kernel->function->kernel;
    const struct module *module = kernel->function->module;
    if (unlikely(kernel->block[2] > (uint32_t)module->device->properties.maxThreadsDim[2]))
        return hipErrorInvalidConfiguration;

    void *parameters[layout->arg_count + 1];
    struct subgrid subgrid = {
        kernel, sink, parameters, command->flags & COMMAND_COOPERATIVE,
        .launch = {.data = module->data, .dynamic_shared = kernel->dynamic_shared}};
    memcpy(subgrid.launch.grid, kernel->grid, sizeof kernel->grid);
    for (int axis = 0; axis < 3; axis++)
        subgrid.launch.grid_threads[axis] = grid_threads_of(kernel, axis);
    subgrid.launch.multiprocessors = (uint32_t)module->device->properties.multiProcessorCount;
    subgrid.launch.texture_owner = nvidia_texture_owner(module->device->ordinal);
    for (uint32_t i = 0; i < layout->arg_count; i++)
        parameters[i] = (char *)kernel->args + layout->args[i].offset;
    parameters[layout->arg_count] = &subgrid.launch;
    return launch_subgrids(&subgrid, 3);
}
