/* A stand-in for NVIDIA's driver. Its memory is the host's, its work is done at once, and it prints
 * the calls that a test may want to see. MOCK_* variables make it old, empty or faulty. */
#include "abi/nvidia_kernel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef MOCK_SILENT /* as part of the simulator, where stdout is the program's */
#define printf(...) ((void)snprintf(NULL, 0, __VA_ARGS__))
#endif

enum { PITCH = 256, REGISTER_OPTION_COUNT = 3, MOST_FUNCTIONS = 64, MOST_THREADS = 1024 };
enum { INVALID_PTX = 218, NOT_SUPPORTED = 801 };

static struct function {
    char name[PITCH];
    int lean;
} functions[MOST_FUNCTIONS];
static int function_count;
static _Thread_local void *current;
static _Thread_local int in_host_function;
static uint64_t resets;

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
    enum { MAJOR = 75, MINOR = 76, CONCURRENT_MANAGED = 89, MOST_SHARED = 97, POOLS = 115 };
    enum { USUAL_CHIP = 90, TURING_SHARED = 65536 };
    int chip = device == 0 ? setting("MOCK_CHIP", USUAL_CHIP) : USUAL_CHIP;
    switch (attribute) {
    case MAJOR: *value = chip / 10; break;
    case MINOR: *value = chip % 10; break;
    case CONCURRENT_MANAGED: *value = setting("MOCK_CONCURRENT", 1); break;
    case MOST_SHARED: *value = TURING_SHARED; break;
    case POOLS: *value = setting("MOCK_POOLS", 1); break;
    default: *value = MOST_THREADS;
    }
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

int cuCtxSetLimit(int limit, size_t value)
{
    if (setting("MOCK_SHOW_LIMITS", 0))
        printf("limit %d is %zu\n", limit, value);
    return 0;
}

int cuCtxGetId(void *context, uint64_t *id)
{
    (void)context;
    *id = resets;
    return 0;
}

int cuDevicePrimaryCtxReset_v2(void)
{
    resets++;
    return 0;
}

/* A batch is a write and a wait. Each has a thread, as if it had a stream to itself. */
struct step {
    unsigned operation;
    _Atomic uint32_t *address;
    uint64_t value, rest[3];
};
static atomic_int batches;

static void *run_batch(void *data)
{
    struct step *steps = data;
    *steps[0].address = (uint32_t)steps[0].value;
    while (*steps[1].address < steps[1].value)
        sched_yield();
    free(steps);
    batches--;
    return NULL;
}

int cuStreamBatchMemOp_v2(void *stream, unsigned count, const struct step *steps)
{
    (void)stream;
    pthread_t thread;
    void *copy = calloc(count, sizeof *steps);
    if (!copy)
        abort();
    batches++;
    return pthread_create(&thread, NULL, run_batch, memcpy(copy, steps, count * sizeof *steps));
}

int cuStreamWaitValue32_v2(void *stream, void *address, uint32_t value, unsigned test)
{
    (void)stream, (void)address;
    printf("wait for %x by test %u\n", value, test);
    return 0;
}

int cuMemHostGetDevicePointer_v2(void **mapped, void *address)
{
    *mapped = address;
    return 0;
}

int cuMemPoolSetAccess(void *pool, const int *access)
{
    (void)pool;
    printf("pool access %d for %d\n", access[2], access[1]);
    return 0;
}

int cuCtxSynchronize(void)
{
    while (batches)
        sched_yield();
    return setting("MOCK_FAULT", 0);
}

struct host_call {
    void (*function)(void *);
    void *data;
};

static void *run_host_call(void *data)
{
    const struct host_call *call = data;
    in_host_function = 1;
    call->function(call->data);
    return NULL;
}

int cuLaunchHostFunc(void *stream, void (*function)(void *), void *data)
{
    (void)stream;
    pthread_t thread;
    struct host_call call = {function, data};
    return pthread_create(&thread, NULL, run_host_call, &call) || pthread_join(thread, NULL);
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
    return setting("MOCK_POOLS", 1) ? cuMemAlloc_v2(address, size) : NOT_SUPPORTED;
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
    const char *target = strstr(ptx, ".target "), *rejected = getenv("MOCK_REJECT");
    if (rejected && strstr(ptx, rejected))
        return INVALID_PTX;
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

int cuFuncSetAttribute(const struct function *function, int attribute, int value)
{
    enum { CARVEOUT = 9 };
    if (attribute == CARVEOUT)
        printf("carveout %d for %s\n", value, function->name);
    return 0;
}

/* Every kernel of the clients has one parameter. */
int cuLaunchKernel(const struct function *function, unsigned grid_x, unsigned grid_y,
                   unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared,
                   void *stream, void **parameters)
{
    (void)stream;
    if (!strcmp(function->name, "wait"))
        return puts("wait in a kernel") < 0;
    const struct nvidia_launch *launch = parameters[1];
    printf("launch %s %u,%u,%u of %u,%u,%u from %u,%u shared %u\n", function->name, grid_x, grid_y,
           grid_z, x, y, z, launch->first_block[0], launch->first_block[1], shared);
    return 0;
}
