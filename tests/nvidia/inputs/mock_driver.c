/* A stand-in for NVIDIA's driver. Its memory is the host's, its work is done at once, and it prints
 * the calls that a test may want to see. MOCK_* variables make it old, empty or faulty. */
#include "abi/nvidia_kernel.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PITCH = 256, REGISTER_OPTION_COUNT = 3, MOST_FUNCTIONS = 64, MOST_THREADS = 1024 };

static struct function {
    char name[PITCH];
    int lean;
} functions[MOST_FUNCTIONS];
static int function_count;
static _Thread_local void *current;
static _Thread_local int in_host_function;

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int cuDriverGetVersion(int *version)
{
    *version = setting("MOCK_VERSION", 13000);
    return 0;
}

int cuInit(void)
{
    return setting("MOCK_INIT", 0);
}

int cuGetErrorString(int result, const char **text)
{
    *text = result ? "a mock error" : "no error";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = setting("MOCK_COUNT", 1);
    return 0;
}

int cuDeviceGet(int *device, int ordinal)
{
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
    return snprintf(name, (size_t)size, "Mock GPU %d", device) < 0;
}

/* Device 0 is MOCK_CHIP, and the others are sm_90. */
int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    enum { MAJOR = 75, MINOR = 76, USUAL_CHIP = 90 };
    int chip = device == 0 ? setting("MOCK_CHIP", USUAL_CHIP) : USUAL_CHIP;
    *value = attribute == MAJOR ? chip / 10 : attribute == MINOR ? chip % 10 : MOST_THREADS;
    return 0;
}

int cuMemGetInfo_v2(size_t *available, size_t *total)
{
    *available = *total = (size_t)1 << 24;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device)
{
    *context = &functions[device];
    return 0;
}

int cuCtxGetCurrent(void **context)
{
    if (in_host_function)
        abort();
    *context = current;
    return 0;
}

int cuCtxSetCurrent(void *context)
{
    current = context;
    return 0;
}

int cuCtxSynchronize(void)
{
    return setting("MOCK_FAULT", 0);
}

int cuLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    (void)stream;
    in_host_function = 1;
    function(data);
    in_host_function = 0;
    return 0;
}

int cuMemAlloc_v2(void **address, size_t size)
{
    return current ? posix_memalign(address, PITCH, size) : 1;
}

int cuMemHostAlloc(void **address, size_t size)
{
    return cuMemAlloc_v2(address, size);
}

int cuMemAllocAsync(void **address, size_t size)
{
    return cuMemAlloc_v2(address, size);
}

int cuMemAllocManaged(void **address, size_t size)
{
    printf("managed %zu MiB\n", size >> 20);
    return cuMemAlloc_v2(address, size);
}

int cuMemFree_v2(void *address)
{
    free(address);
    return 0;
}

int cuMemcpyAsync(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
    return 0;
}

/* A module is its PTX, after a byte that says whether its registers were limited. */
int cuModuleLoadDataEx(void **module, const char *ptx, unsigned count)
{
    const char *target = strstr(ptx, ".target ");
    printf("load %.5s%s\n", target + strlen(".target "),
           count == REGISTER_OPTION_COUNT ? " lean" : "");
    return asprintf((char **)module, "%d%s", count == REGISTER_OPTION_COUNT, ptx) < 0;
}

int cuModuleGetFunction(void **out, const char *module, const char *name)
{
    enum { NOT_FOUND = 500 };
    char entry[2 * PITCH];
    struct function *function = &functions[function_count];
    if (snprintf(entry, sizeof entry, ".entry %s(", name) < 0 || !strstr(module, entry))
        return NOT_FOUND;
    function->lean = module[0] == '1';
    *out = function;
    return ++function_count == MOST_FUNCTIONS || snprintf(function->name, PITCH, "%s", name) < 0;
}

int cuFuncGetAttribute(int *value, int attribute, const struct function *function)
{
    *value = attribute != 0 ? 0 : function->lean ? MOST_THREADS : MOST_THREADS / 4;
    return 0;
}

/* Every kernel of the client has one parameter. */
int cuLaunchKernel(const struct function *function, unsigned grid_x, unsigned grid_y,
                   unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared,
                   void *stream, void **parameters)
{
    (void)stream;
    const struct nvidia_launch *launch = parameters[1];
    printf("launch %s %u,%u,%u of %u,%u,%u from %u,%u shared %u\n", function->name, grid_x, grid_y,
           grid_z, x, y, z, launch->first_block[0], launch->first_block[1], shared);
    return 0;
}
