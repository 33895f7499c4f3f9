/* The driver's functions for modules and launches. A module is never unloaded. */
#include "machine.h"

#include <stdio.h>
#include <string.h>

enum { REGISTERS = 32, HUNGRY_THREADS = 256 };

/* As on a card, a kernel's fault is reported by every later wait and launch. */
static _Atomic int first_fault;

int cuModuleLoadDataEx(struct module **module, const char *ptx, unsigned count, const int *options,
                       void **values)
{
    struct text error = {0};
    *module = parse_module(ptx, &error);
    char *log = NULL;
    size_t log_size = 0;
    bool is_hungry = getenv("SIMULATOR_HUNGRY");
    for (unsigned i = 0; i < count; i++) {
        is_hungry &= options[i] != CU_JIT_MAX_REGISTERS;
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER)
            log = values[i];
        if (options[i] == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES)
            log_size = (uintptr_t)values[i];
    }
    snprintf(log, log_size, "%s", text_string(&error));
    text_free(&error);
    if (*module)
        (*module)->is_hungry = is_hungry;
    return *module ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

int cuModuleGetGlobal_v2(void **address, size_t *size, const struct module *module,
                         const char *name)
{
    const struct symbol *symbol = find_symbol(&module->symbols, name, strlen(name));
    const struct variable *variable = symbol ? symbol->variable : NULL;
    if (!variable || variable->space == SPACE_SHARED)
        return CUDA_ERROR_NOT_FOUND;
    if (address)
        *address = variable->space == SPACE_CONSTANT ? module->constants + variable->address
                                                     : (void *)(uintptr_t)variable->address;
    if (size)
        *size = variable->size;
    return CUDA_SUCCESS;
}

/* Gives an address to each shared variable that `function` can reach. */
static void lay_out(struct kernel *kernel, const struct function *function, struct map *seen,
                    uint32_t *dynamic_alignment)
{
    if (map_get(seen, function))
        return;
    MUST(map_put(seen, function, kernel));
    for (size_t i = 0; i < function->bindings.count; i++) {
        const struct variable *variable = function->bindings.items[i].variable;
        if (!variable || map_get(&kernel->shared_addresses, variable))
            continue;
        if (variable->size) {
            uintptr_t address =
                round_up(FIRST_ADDRESS + kernel->static_shared, variable->alignment);
            MUST(map_put(&kernel->shared_addresses, variable, (void *)address));
            kernel->static_shared = address + variable->size - FIRST_ADDRESS;
        } else if (*dynamic_alignment < variable->alignment) {
            *dynamic_alignment = variable->alignment;
        }
    }
    for (size_t i = 0; i < function->callees.count; i++)
        lay_out(kernel, function->callees.items[i], seen, dynamic_alignment);
}

int cuModuleGetFunction(struct kernel **out, const struct module *module, const char *name)
{
    const struct symbol *symbol = find_symbol(&module->symbols, name, strlen(name));
    if (!symbol || !symbol->function)
        return CUDA_ERROR_NOT_FOUND;
    struct kernel *kernel = *out = allocate(sizeof *kernel);
    struct map seen = {0};
    uint32_t dynamic_alignment = 1;
    if (module->is_hungry && symbol->function->most_threads > HUNGRY_THREADS)
        symbol->function->most_threads = HUNGRY_THREADS;
    kernel->function = symbol->function;
    lay_out(kernel, kernel->function, &seen, &dynamic_alignment);
    kernel->dynamic_start = round_up(FIRST_ADDRESS + kernel->static_shared, dynamic_alignment);
    map_free(&seen);
    return CUDA_SUCCESS;
}

int cuFuncGetAttribute(uint32_t *value, int attribute, const struct kernel *kernel)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK: *value = kernel->function->most_threads; break;
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES: *value = kernel->static_shared; break;
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES: *value = kernel->function->frame_size; break;
    case CU_FUNC_ATTRIBUTE_NUM_REGS: *value = REGISTERS; break;
    default: *value = 0;
    }
    return CUDA_SUCCESS;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const struct kernel *kernel, int size)
{
    int fitting = 2 * MOST_THREADS / size;
    *blocks = fitting < BLOCKS_PER_MULTIPROCESSOR ? fitting : BLOCKS_PER_MULTIPROCESSOR;
    if ((uint32_t)size > kernel->function->most_threads)
        *blocks = 0;
    return CUDA_SUCCESS;
}

int cuLaunchKernel(const struct kernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned x, unsigned y, unsigned z, unsigned shared, void *stream,
                   void **parameters)
{
    (void)stream;
    struct launch launch = {
        kernel, {grid_x, grid_y, grid_z}, {x, y, z}, shared, .parameters = parameters};
    if (first_fault)
        return first_fault;
    if (!grid_x || !grid_y || !grid_z || (uint64_t)x * y * z - 1 >= kernel->function->most_threads)
        return CUDA_ERROR_INVALID_VALUE;
    int result = run_launch(&launch);
    if (result != CUDA_SUCCESS)
        first_fault = result;
    return CUDA_SUCCESS;
}

int cuLaunchCooperativeKernel(const struct kernel *kernel, unsigned grid_x, unsigned grid_y,
                              unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared,
                              void *stream, void **parameters)
{
    if ((uint64_t)grid_x * grid_y * grid_z > MULTIPROCESSORS * BLOCKS_PER_MULTIPROCESSOR)
        return CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE;
    return cuLaunchKernel(kernel, grid_x, grid_y, grid_z, x, y, z, shared, stream, parameters);
}

int cuCtxSynchronize(void)
{
    return first_fault;
}

int cuStreamSynchronize(void) __attribute__((alias("cuCtxSynchronize")));
int cuEventSynchronize(void) __attribute__((alias("cuCtxSynchronize")));
int cuEventQuery(void) __attribute__((alias("cuCtxSynchronize")));
