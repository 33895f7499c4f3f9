/* The order of work in streams, through host functions, copies and values: no kernel is needed. */
// env: ROSEHIP_THREADS=3
#include "gate.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

/* Not atomic, so that ThreadSanitizer checks the order too. */
static long digits;

static void append_digit(void *digit)
{
    digits = 10 * digits + (intptr_t)digit;
}

static void append(hipStream_t stream, intptr_t digit)
{
    CHECK_HIP(hipLaunchHostFunc(stream, append_digit, (void *)digit));
}

static void count(void *counter)
{
    ++*(long *)counter;
}

static void null_stream_orders_blocking_streams_only(void)
{
    hipStream_t first = new_stream(0), second = new_stream(0);
    hipStream_t loose = new_stream(hipStreamNonBlocking);
    sem_t gate;
    digits = 0;
    (void)hipGetLastError();
    close_gate(&gate, first);
    append(first, 2);
    CHECK_ERROR(hipStreamQuery(NULL), hipErrorNotReady);
    CHECK_HIP(hipStreamSynchronize(second)); /* the query above added no dependency */
    append(hipStreamLegacy, 3);
    append(second, 4);
    append(NULL, 5);
    append(hipStreamPerThread, 6);
    append(loose, 1);
    CHECK_HIP(hipStreamSynchronize(loose));
    CHECK_ERROR(hipStreamQuery(second), hipErrorNotReady);
    CHECK_HIP(hipPeekAtLastError());
    open_gate(&gate);
    CHECK_HIP(hipStreamSynchronize(NULL));
    CHECK_EQ(digits, 123456);

    close_gate(&gate, loose);
    CHECK_HIP(hipStreamSynchronize(NULL));
    open_gate(&gate);
    CHECK_HIP(hipDeviceReset());
    CHECK_ERROR(hipStreamQuery(first), hipErrorContextIsDestroyed);
    CHECK_HIP(hipStreamQuery(hipStreamPerThread));
    CHECK_ERROR(hipGetLastError(), hipErrorContextIsDestroyed);
}

static void a_wait_is_for_the_record_before_it(void)
{
    hipStream_t recorder = new_stream(0), waiter = new_stream(0), other = new_stream(0);
    hipEvent_t event = new_event(0), later = new_event(0);
    sem_t gate;
    float ms;
    digits = 0;
    CHECK_HIP(hipStreamWaitEvent(waiter, event, 0)); /* never recorded */
    CHECK_HIP(hipStreamSynchronize(waiter));
    close_gate(&gate, recorder);
    append(recorder, 1);
    CHECK_HIP(hipEventRecord(event, recorder));
    CHECK_HIP(hipStreamWaitEvent(waiter, event, 0));
    append(waiter, 2);
    CHECK_HIP(hipEventRecord(later, waiter));
    CHECK_HIP(hipEventRecord(event, other));
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_ERROR(hipEventElapsedTime(&ms, event, later), hipErrorNotReady);

    /* What is in flight outlives the objects that it came from. */
    CHECK_HIP(hipStreamDestroy(recorder));
    CHECK_HIP(hipStreamDestroy(waiter));
    open_gate(&gate);
    CHECK_HIP(hipEventSynchronize(later));
    CHECK_EQ(digits, 12);
    CHECK_HIP(hipEventElapsedTime(&ms, event, later));
    CHECK(ms > 0);
    CHECK_HIP(hipEventElapsedTime(&ms, later, event));
    CHECK(ms < 0);

    close_gate(&gate, other);
    CHECK_HIP(hipEventRecord(event, other));
    CHECK_HIP(hipEventDestroy(event));
    open_gate(&gate);
    CHECK_HIP(hipEventDestroy(later));
    CHECK_HIP(hipDeviceReset());
}

static void a_long_chain_of_events_unwinds(void)
{
    enum { LINKS = 20000 };
    hipEvent_t event = new_event(hipEventDisableTiming);
    hipStream_t stream = new_stream(0);
    sem_t gate;
    close_gate(&gate, stream);
    for (int i = 0; i < LINKS; i++) {
        CHECK_HIP(hipEventRecord(event, stream));
        CHECK_HIP(hipStreamDestroy(stream));
        stream = new_stream(0);
        CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
    }
    CHECK_ERROR(hipStreamQuery(stream), hipErrorNotReady);
    open_gate(&gate);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_HIP(hipEventDestroy(event));
    CHECK_HIP(hipDeviceReset());
}

static void more_streams_block_than_there_are_cores(void)
{
    enum { STREAMS = 50 };
    sem_t gates[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        hipStream_t stream = new_stream(0);
        close_gate(&gates[i], stream);
        if (i > 0)
            CHECK_HIP(hipLaunchHostFunc(stream, open_gate, &gates[i - 1]));
    }
    open_gate(&gates[STREAMS - 1]);
    CHECK_HIP(hipDeviceReset());
}

struct producer {
    hipStream_t stream;
    atomic_long submitted;
    long done;
};

enum { FLOOD = 60000, ROCM_QUEUE = 16384 };

static void *flood(void *data)
{
    struct producer *producer = data;
    for (; producer->submitted < FLOOD; producer->submitted++)
        CHECK_HIP(hipLaunchHostFunc(producer->stream, count, &producer->done));
    return NULL;
}

static void a_producer_is_held_back(void)
{
    struct producer producer = {.stream = new_stream(0)};
    sem_t gate;
    pthread_t thread;
    close_gate(&gate, producer.stream);
    pthread_create(&thread, NULL, flood, &producer);
    for (long seen = 0; seen <= ROCM_QUEUE || seen != producer.submitted; usleep(20000))
        seen = producer.submitted;
    CHECK(producer.submitted < FLOOD);
    open_gate(&gate);
    pthread_join(thread, NULL);
    CHECK_HIP(hipDeviceReset());
    CHECK_EQ(producer.done, FLOOD);
}

static void values_release_streams(void)
{
    static const struct {
        unsigned condition;
        uint32_t value, mask, holds, releases;
    } cases[] = {
        {hipStreamWaitValueGte, 0x10, 0xff, 0x10f, 0x10},
        {hipStreamWaitValueEq, 0x34, 0xff, 0x35, 0x1234},
        {hipStreamWaitValueAnd, 0x06, 0x03, 0x05, 0x02},
        {hipStreamWaitValueNor, 0xf0, 0xff, 0x0f, 0x0e},
    };
    uint32_t *cells = new_pinned(sizeof(uint64_t));
    hipStream_t waiter = new_stream(0), writer = new_stream(0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        cells[0] = cases[i].holds;
        CHECK_HIP(
            hipStreamWaitValue32(waiter, cells, cases[i].value, cases[i].condition, cases[i].mask));
        CHECK_ERROR(hipStreamQuery(waiter), hipErrorNotReady);
        CHECK_HIP(hipStreamWriteValue32(writer, cells, cases[i].releases, 0));
        CHECK_HIP(hipStreamSynchronize(waiter));
        CHECK_EQ(cells[1], 0);
    }
    uint64_t wide = UINT64_C(7) << 32;
    CHECK_HIP(hipStreamWaitValue64(waiter, cells, wide, hipStreamWaitValueGte, UINT64_MAX));
    CHECK_ERROR(hipStreamQuery(waiter), hipErrorNotReady);
    CHECK_HIP(hipStreamWriteValue64(writer, cells, wide, 0));
    CHECK_HIP(hipStreamSynchronize(waiter));
    CHECK_EQ(cells[1], 7);
    CHECK_ERROR(hipStreamWriteValue64(writer, &wide, 0, 0), hipErrorInvalidValue);
    CHECK_HIP(hipDeviceReset());
}

static void bad_handles_are_refused(void)
{
    hipStream_t stale = new_stream(0);
    hipEvent_t event = new_event(0), made;
    CHECK_HIP(hipStreamDestroy(stale));
    for (int i = 0; i < 1000; i++) { /* its slot is reused meanwhile */
        hipStream_t stream = new_stream(0);
        CHECK_ERROR(hipStreamQuery(stale), hipErrorContextIsDestroyed);
        CHECK_HIP(hipStreamDestroy(stream));
    }
    CHECK_ERROR(hipStreamDestroy(stale), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamDestroy(NULL), hipErrorInvalidHandle);
    CHECK_ERROR(hipStreamQuery((hipStream_t)event), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamQuery((hipStream_t)&event), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipEventQuery((hipEvent_t)UINTPTR_MAX), hipErrorInvalidHandle);
    CHECK_ERROR(hipEventRecord(event, stale), hipErrorContextIsDestroyed);
    CHECK_ERROR(hipStreamWaitEvent(NULL, event, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipStreamCreateWithFlags(&stale, 2), hipErrorInvalidValue);
    CHECK_ERROR(hipEventCreateWithFlags(&made, hipEventInterprocess), hipErrorInvalidValue);
    CHECK_HIP(hipEventDestroy(event));
    CHECK_ERROR(hipEventSynchronize(event), hipErrorInvalidHandle);
}

enum { THREADS = 6, ROUNDS = 300, WORDS = 50000 };

static void *use_shared_stream(void *counter)
{
    unsigned *words = new_pinned(2 * WORDS * sizeof *words);
    hipEvent_t event = new_event(0);
    for (unsigned round = 1; round <= ROUNDS; round++) {
        CHECK_HIP(hipMemsetD32Async(words, (int)round, WORDS, hipStreamPerThread));
        CHECK_HIP(hipLaunchHostFunc(NULL, count, counter));
        CHECK_HIP(
            hipMemcpyAsync(words + WORDS, words, WORDS * sizeof *words, hipMemcpyDefault, NULL));
        CHECK_HIP(hipEventRecord(event, hipStreamPerThread));
        CHECK_HIP(round % 2 ? hipEventSynchronize(event) : hipDeviceSynchronize());
        CHECK_EQ(words[WORDS] + words[2 * WORDS - 1], 2 * round);
    }
    CHECK_HIP(hipEventDestroy(event));
    return NULL;
}

static void threads_share_the_null_stream(void)
{
    pthread_t threads[THREADS];
    long counter = 0;
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, use_shared_stream, &counter);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK_EQ(counter, THREADS * ROUNDS);
    CHECK_HIP(hipDeviceReset());
}

static void await_child(pid_t child)
{
    int status = -1;
    waitpid(child, &status, 0);
    CHECK_EQ(status, 0);
}

static void a_child_works_or_is_refused(void)
{
    pid_t child = fork();
    if (child == 0) {
        digits = 0;
        append(NULL, 7);
        CHECK_HIP(hipDeviceSynchronize());
        _exit(digits != 7);
    }
    await_child(child);

    sem_t gate;
    close_gate(&gate, NULL);
    child = fork();
    if (child == 0)
        _exit(hipDeviceSynchronize() != hipErrorNotInitialized);
    await_child(child);
    open_gate(&gate);
    CHECK_HIP(hipDeviceSynchronize());
}

static void an_event_crosses_processes(void)
{
    hipEvent_t event = new_event(hipEventInterprocess | hipEventDisableTiming), opened;
    hipIpcEventHandle_t handle;
    int to_child[2], to_parent[2];
    char byte = 0;
    CHECK_HIP(hipIpcGetEventHandle(&handle, event));
    CHECK_ERROR(hipIpcOpenEventHandle(&opened, handle), hipErrorInvalidContext);
    CHECK_ERROR(hipIpcOpenEventHandle(&opened, (hipIpcEventHandle_t){{1}}), hipErrorInvalidValue);
    REQUIRE(pipe(to_child) == 0 && pipe(to_parent) == 0);
    pid_t child = fork();
    if (child == 0) {
        REQUIRE(read(to_child[0], &byte, 1) == 1);
        CHECK_HIP(hipIpcOpenEventHandle(&opened, handle));
        CHECK_ERROR(hipEventQuery(opened), hipErrorNotReady);
        CHECK_HIP(hipStreamWaitEvent(NULL, opened, 0));
        CHECK_ERROR(hipStreamQuery(NULL), hipErrorNotReady);
        REQUIRE(write(to_parent[1], &byte, 1) == 1);
        CHECK_HIP(hipStreamSynchronize(NULL));
        CHECK_HIP(hipEventQuery(opened));
        _exit(check_status());
    }
    close(to_parent[1]);
    sem_t gate;
    close_gate(&gate, NULL);
    CHECK_HIP(hipEventRecord(event, NULL));
    REQUIRE(write(to_child[1], &byte, 1) == 1 && read(to_parent[0], &byte, 1) == 1);
    open_gate(&gate);
    await_child(child);
    CHECK_HIP(hipEventSynchronize(event));
    CHECK_HIP(hipEventDestroy(event));
}

int main(void)
{
    a_wait_is_for_the_record_before_it();
    values_release_streams();
    bad_handles_are_refused();
    threads_share_the_null_stream();
    if (on_nvidia()) /* whose driver runs one host function at a time, and none after a fork */
        return check_status();
    null_stream_orders_blocking_streams_only();
    a_long_chain_of_events_unwinds();
    more_streams_block_than_there_are_cores();
    a_producer_is_held_back();
#ifndef __SANITIZE_THREAD__ /* which cannot start threads in the child of a threaded process */
    a_child_works_or_is_refused();
    an_event_crosses_processes();
#else
    (void)a_child_works_or_is_refused, (void)an_event_crosses_processes;
#endif
    return check_status();
}
