/* Shared by the memory tests. */
#ifndef ROSEHIP_TESTS_MEMORY_SUPPORT_H
#define ROSEHIP_TESTS_MEMORY_SUPPORT_H

#include "check.h"
#include "random.h"

#include <hip/hip_runtime_api.h>
#include <sched.h>
#include <stdint.h>

#define MIB ((size_t)1 << 20)

/* A seeded number below `limit`. */
static inline size_t pick(size_t limit)
{
    static __thread uint64_t state = 1;
    return random_below(&state, limit);
}

static inline void *device_bytes(size_t size)
{
    void *memory;
    CHECK_HIP(hipMalloc(&memory, size));
    return memory;
}

static inline int read_word(const void *device)
{
    int word;
    CHECK_HIP(hipMemcpy(&word, device, sizeof word, hipMemcpyDeviceToHost));
    return word;
}

static inline hipPointerAttribute_t attributes_of(const void *pointer)
{
    hipPointerAttribute_t attributes;
    CHECK_HIP(hipPointerGetAttributes(&attributes, pointer));
    return attributes;
}

static inline void wait_at_gate(void *gate)
{
    while (!__atomic_load_n((int *)gate, __ATOMIC_ACQUIRE))
        sched_yield();
}

/* Holds the stream until open_gate. */
static inline void close_gate(int *gate, hipStream_t stream)
{
    *gate = 0;
    CHECK_HIP(hipLaunchHostFunc(stream, wait_at_gate, gate));
}

static inline void open_gate(void *gate)
{
    __atomic_store_n((int *)gate, 1, __ATOMIC_RELEASE);
}

#endif
