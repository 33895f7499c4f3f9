/* The calls that Clang makes of <<<>>>. Configurations nest, because a kernel's arguments are
 * evaluated after its configuration is pushed and may launch kernels themselves. */
#include "runtime/api/configuration.h"

#include "runtime/api/api.h"
#include "runtime/core/module/launch.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ARGS_SIZE = 1 << 20 };

struct configuration {
    _Alignas(16) dim3 grid, block; /* apart, or their stores merge and stall the loads */
    size_t shared;
    hipStream_t stream;
    char *args; /* from hipSetupArgument */
    size_t args_size;
    struct configuration *outer;
    bool present, popped;
};

static FAST_THREAD_LOCAL struct configuration innermost;

static __attribute__((noinline)) hipError_t nest(void)
{
    struct configuration *outer = malloc(sizeof *outer);
    if (!outer)
        return hipErrorOutOfMemory;
    *outer = innermost;
    innermost = (struct configuration){.outer = outer};
    return hipSuccess;
}

static inline hipError_t push(dim3 grid, dim3 block, size_t shared, hipStream_t stream)
{
    if (unlikely(innermost.present))
        TRY(nest());
    innermost.grid = grid;
    innermost.block = block;
    innermost.shared = shared;
    innermost.stream = stream;
    innermost.present = true;
    return hipSuccess;
}

static __attribute__((noinline)) void unnest(void)
{
    struct configuration *outer = innermost.outer;
    free(innermost.args);
    innermost = outer ? *outer : (struct configuration){0};
    free(outer);
}

/* These two are halves of the launch that follows: they need no runtime and are not observed. */

// NOLINTNEXTLINE(bugprone-reserved-identifier)
hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream)
{
    hipError_t result = push(grid, block, sharedBytes, stream);
    return likely(result == hipSuccess) ? hipSuccess : api_keep(result);
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
hipError_t __hipPopCallConfiguration(dim3 *grid, dim3 *block, size_t *sharedBytes,
                                     hipStream_t *stream)
{
    if (unlikely(!innermost.present)) {
        /* The stub goes on to launch, which an empty grid makes fail. */
        *grid = *block = (dim3){0, 0, 0};
        *sharedBytes = 0;
        *stream = NULL;
        return api_keep(hipErrorMissingConfiguration);
    }
    *grid = innermost.grid;
    *block = innermost.block;
    *sharedBytes = innermost.shared;
    *stream = innermost.stream;
    innermost.present = false;
    if (unlikely(innermost.outer || innermost.args))
        unnest();
    innermost.popped = true;
    return hipSuccess;
}

bool configuration_take_popped(void)
{
    bool popped = innermost.popped;
    innermost.popped = false;
    return popped;
}

hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t sharedBytes, hipStream_t stream)
{
    return API(push(grid, block, sharedBytes, stream), grid, block, sharedBytes, stream);
}

static hipError_t reserve_args(size_t size)
{
    if (innermost.args && size <= innermost.args_size)
        return hipSuccess;
    char *grown = realloc(innermost.args, size + 1);
    if (!grown)
        return hipErrorOutOfMemory;
    memset(grown + innermost.args_size, 0, size - innermost.args_size);
    innermost.args = grown;
    innermost.args_size = size;
    return hipSuccess;
}

static hipError_t set_argument(const void *value, size_t size, size_t offset)
{
    if (!innermost.present)
        return hipErrorMissingConfiguration;
    if (!value || size > MAX_ARGS_SIZE || offset > MAX_ARGS_SIZE)
        return hipErrorInvalidValue;
    TRY(reserve_args(offset + size));
    memcpy(innermost.args + offset, value, size);
    return hipSuccess;
}

hipError_t hipSetupArgument(const void *value, size_t size, size_t offset)
{
    return API(set_argument(value, size, offset), value, size, offset);
}

static hipError_t launch_configured(const void *stub)
{
    struct stream *stream;
    struct function *function;
    struct command command;
    TRY(stream_find(innermost.stream, &stream));
    TRY(launch_find_function(stub, stream, &function));
    TRY(launch_describe(function, innermost.grid, innermost.block, innermost.shared, 0, &command));
    TRY(reserve_args(function->kernel->args_size));
    command.kernel.args = innermost.args;
    return launch_submit_packed(stream, &command);
}

static hipError_t launch_and_pop(const void *stub)
{
    if (!innermost.present)
        return hipErrorMissingConfiguration;
    hipError_t result = launch_configured(stub);
    unnest();
    return result;
}

hipError_t hipLaunchByPtr(const void *kernel)
{
    return API(launch_and_pop(kernel), kernel);
}
