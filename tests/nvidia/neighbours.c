// HIP beside other users of NVIDIA's driver, and the waits that the driver has no form for.
// devices: nvidia
#include "check.h"

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

static void *driver_function(const char *name)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    void *function = library ? dlsym(library, name) : NULL;
    REQUIRE(function);
    return function;
}

static void *current_context(void)
{
    int (*get)(void **);
    void *context;
    *(void **)&get = driver_function("cuCtxGetCurrent");
    REQUIRE(get(&context) == 0);
    return context;
}

static void test_the_current_context_stays(void)
{
    int (*create)(void **, unsigned, int), (*destroy)(void *);
    void *own, *memory;
    *(void **)&create = driver_function("cuCtxCreate_v2");
    *(void **)&destroy = driver_function("cuCtxDestroy_v2");
    CHECK_HIP(hipMalloc(&memory, 1));
    REQUIRE(create(&own, 0, 0) == 0);
    CHECK_HIP(hipMemset(memory, 0, 1));
    CHECK_HIP(hipFree(memory));
    CHECK(current_context() == own);
    CHECK_EQ(destroy(own), 0);
}

static void expect_release(uint32_t wanted, uint32_t too_low, uint32_t enough)
{
    hipStream_t stream;
    _Atomic uint32_t *cell;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipHostMalloc((void **)&cell, sizeof *cell, 0));
    *cell = too_low;
    CHECK_HIP(hipStreamWaitValue32(stream, (void *)cell, wanted, hipStreamWaitValueGte, ~0U));
    for (int i = 0; i < 1000; i++)
        CHECK_ERROR(hipStreamQuery(stream), hipErrorNotReady);
    *cell = enough;
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_HIP(hipHostFree((void *)cell));
    CHECK_HIP(hipStreamDestroy(stream));
}

static void test_at_least_is_unsigned(void)
{
    expect_release(1, 0, UINT32_MAX);
    expect_release(5, 4, UINT32_MAX);
    expect_release(UINT32_MAX - 1, 0, UINT32_MAX);
}

enum { MEETING = 4 };

static void meet(void *arrived)
{
    atomic_fetch_add((atomic_int *)arrived, 1);
    while (atomic_load((atomic_int *)arrived) < MEETING)
        sched_yield();
}

static void test_host_functions_meet(void)
{
    atomic_int arrived = 0;
    hipStream_t streams[MEETING];
    for (int i = 0; i < MEETING; i++) {
        CHECK_HIP(hipStreamCreate(&streams[i]));
        CHECK_HIP(hipLaunchHostFunc(streams[i], meet, &arrived));
    }
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_EQ(arrived, MEETING);
}

static void test_a_reset_is_noticed(void)
{
    int (*reset)(int), (*retain)(void **, int);
    void *memory, *context;
    *(void **)&reset = driver_function("cuDevicePrimaryCtxReset_v2");
    *(void **)&retain = driver_function("cuDevicePrimaryCtxRetain");
    REQUIRE(reset(0) == 0);
    CHECK_ERROR(hipMalloc(&memory, 1), hipErrorContextIsDestroyed);
    REQUIRE(retain(&context, 0) == 0);
    CHECK_ERROR(hipMalloc(&memory, 1), hipErrorContextIsDestroyed);
}

int main(void)
{
    test_the_current_context_stays();
    test_at_least_is_unsigned();
    test_host_functions_meet();
    test_a_reset_is_noticed();
    return check_status();
}
