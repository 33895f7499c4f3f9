/* Host functions that hold a stream until the test lets it go, and that record the order of work.
 */
#ifndef ROSEHIP_TESTS_RUNTIME_GATE_H
#define ROSEHIP_TESTS_RUNTIME_GATE_H

#include "check.h"

#include <hip/hip_runtime_api.h>
#include <semaphore.h>

static inline void await_gate(void *gate)
{
    while (sem_wait(gate) != 0)
        continue;
}

static inline void close_gate(sem_t *gate, hipStream_t stream)
{
    sem_init(gate, 0, 0);
    CHECK_HIP(hipLaunchHostFunc(stream, await_gate, gate));
}

static inline void open_gate(void *gate)
{
    sem_post(gate);
}

static inline hipStream_t new_stream(unsigned flags)
{
    hipStream_t stream;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, flags));
    return stream;
}

static inline hipEvent_t new_event(unsigned flags)
{
    hipEvent_t event;
    CHECK_HIP(hipEventCreateWithFlags(&event, flags));
    return event;
}

/* Zeroed. */
static inline void *new_pinned(size_t size)
{
    void *memory;
    CHECK_HIP(hipHostMalloc(&memory, size, 0));
    return memset(memory, 0, size);
}

#endif
