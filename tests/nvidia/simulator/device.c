/* The driver's functions for the device and its events. Every command has run by the time that its
 * call returns, so a stream needs no state. */
#include "machine.h"

#include <time.h>

/* A small sm_90. Without concurrent access, host functions come through cuLaunchHostFunc. */
int cuDeviceGetAttribute(int *value, int attribute)
{
    static const int values[] = {
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = MULTIPROCESSORS,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = BLOCKS_PER_MULTIPROCESSOR,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = 2 * MOST_THREADS,
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
        [CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK] = 64 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR] = 64 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = 228 << 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 227 << 10,
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1000000, /* kHz: the clocks count nanoseconds */
        [CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY] = 1,
        [CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM] = 1,
        [CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH] = 1,
        [CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED] = 1,
    };
    *value = (size_t)attribute < COUNT_OF(values) ? values[attribute] : 0;
    return CUDA_SUCCESS;
}

int cuEventCreate(struct timespec **event)
{
    *event = allocate(sizeof **event);
    return CUDA_SUCCESS;
}

int cuEventDestroy_v2(struct timespec *event)
{
    free(event);
    return CUDA_SUCCESS;
}

int cuEventRecord(struct timespec *event)
{
    return clock_gettime(CLOCK_MONOTONIC, event);
}

int cuEventElapsedTime(float *ms, const struct timespec *start, const struct timespec *stop)
{
    *ms = 1e3F * (stop->tv_sec - start->tv_sec) + 1e-6F * (stop->tv_nsec - start->tv_nsec);
    return CUDA_SUCCESS;
}
