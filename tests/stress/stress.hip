// Eight threads make random calls on shared streams, events, graphs and pools.
//
//   stress [SEED [SECONDS]]
//
// Each thread drives one value through steps that do not commute, by a different route each time,
// and keeps the same value on the host: work that is lost, repeated or reordered shows at the next
// comparison. With SECONDS it runs for that long and also fails if resident memory grows.
// waves: 32
// flags: -O1
#include "check.h"

#include <hip/hip_runtime.h>

#include <atomic>
#include <pthread.h>
#include <unistd.h>

enum {
    THREADS = 8,
    STREAMS = 6,
    EVENTS = 6,
    POOLS = 2,
    GRAPHS = 3,
    CELLS = 96,
    SHORT_ROUNDS = 300
};

__host__ __device__ static unsigned advanced(unsigned value, unsigned key)
{
    return value * 2654435761U + key;
}

__global__ void advance(unsigned *cells, unsigned key)
{
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    cells[i] = advanced(cells[i], key);
}

__global__ void tally(unsigned *total)
{
    atomicAdd(total, 1);
}

static const size_t bytes = CELLS * sizeof(unsigned);

// Read-locked to use these, and write-locked to replace one or to wait for the whole device.
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static hipStream_t streams[STREAMS]; // the first is the null stream
static hipEvent_t events[EVENTS];
static hipMemPool_t pools[POOLS];
static hipGraphExec_t graphs[GRAPHS]; // graph N has N + 1 independent nodes that each tally once

static unsigned *total;
static std::atomic<unsigned> expected_total;
static std::atomic<bool> stopping;

struct Worker {
    pthread_t thread;
    unsigned seed, model;
    long round_limit;
    std::atomic<long> rounds;
    unsigned *cells, *pinned;
    hipStream_t stream;       // where the latest work on `cells` went
    hipEvent_t latest, fork;  // `latest` follows that work
    hipStream_t recorders[2]; // for capture only
    hipGraphExec_t updated_graph;

    unsigned random(unsigned limit) { return rand_r(&seed) % limit; }

    void launch(unsigned *on, hipStream_t in)
    {
        const unsigned key = rand_r(&seed);
        advance<<<3, CELLS / 3, 0, in>>>(on, key);
        model = advanced(model, key);
    }
};

static void step_in_kernel(Worker &w)
{
    w.launch(w.cells, w.stream);
}

static void step_by_fill(Worker &w)
{
    // Compared first, or the fill would hide an earlier fault.
    unsigned seen[CELLS];
    CHECK_HIP(hipMemcpyAsync(seen, w.cells, bytes, hipMemcpyDeviceToHost, w.stream));
    CHECK_HIP(hipStreamSynchronize(w.stream));
    for (unsigned value : seen)
        REQUIRE(value == w.model);
    w.model = rand_r(&w.seed);
    CHECK_HIP(hipMemsetD32Async(w.cells, w.model, CELLS, w.stream));
}

static void advance_on_host(void *cells)
{
    for (int i = 0; i < CELLS; i++)
        ((unsigned *)cells)[i] = advanced(((unsigned *)cells)[i], 1);
}

static void step_on_host(Worker &w)
{
    CHECK_HIP(hipMemcpyAsync(w.pinned, w.cells, bytes, hipMemcpyDeviceToHost, w.stream));
    CHECK_HIP(hipLaunchHostFunc(w.stream, advance_on_host, w.pinned));
    CHECK_HIP(hipMemcpyAsync(w.cells, w.pinned, bytes, hipMemcpyHostToDevice, w.stream));
    w.model = advanced(w.model, 1);
}

static void step_through(Worker &w, unsigned *scratch, hipStream_t stream)
{
    CHECK_HIP(hipMemcpyAsync(scratch, w.cells, bytes, hipMemcpyDeviceToDevice, stream));
    w.launch(scratch, stream);
    CHECK_HIP(hipMemcpyAsync(w.cells, scratch, bytes, hipMemcpyDeviceToDevice, stream));
}

static void step_in_pool_memory(Worker &w)
{
    unsigned *scratch;
    CHECK_HIP(
        hipMallocFromPoolAsync(&scratch, bytes << w.random(6), pools[w.random(POOLS)], w.stream));
    step_through(w, scratch, w.stream);
    CHECK_HIP(hipFreeAsync(scratch, w.stream));
}

static void step_in_plain_memory(Worker &w)
{
    unsigned *scratch;
    CHECK_HIP(hipMalloc(&scratch, bytes << w.random(6)));
    step_through(w, scratch, w.stream);
    CHECK_HIP(hipFree(scratch));
}

// Always of one shape: a step in graph memory, beside a tally.
static hipGraph_t capture_step(Worker &w)
{
    hipStream_t origin = w.recorders[0], side = w.recorders[1];
    unsigned *scratch;
    CHECK_HIP(hipStreamBeginCapture(origin, hipStreamCaptureModeThreadLocal));
    CHECK_HIP(hipEventRecord(w.fork, origin));
    CHECK_HIP(hipStreamWaitEvent(side, w.fork));
    tally<<<1, 1, 0, origin>>>(total);
    expected_total++;
    CHECK_HIP(hipMallocAsync(&scratch, bytes, side));
    step_through(w, scratch, side);
    CHECK_HIP(hipFreeAsync(scratch, side));
    CHECK_HIP(hipEventRecord(w.fork, side));
    CHECK_HIP(hipStreamWaitEvent(origin, w.fork));
    hipGraph_t graph;
    CHECK_HIP(hipStreamEndCapture(origin, &graph));
    return graph;
}

static void step_in_graph(Worker &w)
{
    hipGraph_t graph = capture_step(w);
    hipGraphNode_t culprit;
    hipGraphExecUpdateResult result;
    if (w.updated_graph)
        CHECK_HIP(hipGraphExecUpdate(w.updated_graph, graph, &culprit, &result));
    else
        CHECK_HIP(hipGraphInstantiateWithFlags(&w.updated_graph, graph, 0));
    CHECK_HIP(hipGraphDestroy(graph));
    CHECK_HIP(hipGraphLaunch(w.updated_graph, w.stream));
    if (w.random(3) == 0) {
        CHECK_HIP(hipGraphExecDestroy(w.updated_graph));
        w.updated_graph = nullptr;
    }
}

static void launch_shared_graph(Worker &w)
{
    const unsigned which = w.random(GRAPHS);
    CHECK_HIP(hipGraphLaunch(graphs[which], w.stream));
    expected_total += which + 1;
}

static void use_shared_event(Worker &w)
{
    hipEvent_t event = events[w.random(EVENTS)];
    switch (w.random(6)) {
    case 0: CHECK_HIP(hipEventSynchronize(event)); break;
    case 1: {
        const hipError_t state = w.random(2) ? hipEventQuery(event) : hipStreamQuery(w.stream);
        REQUIRE(state == hipSuccess || state == hipErrorNotReady);
        break;
    }
    case 2:
    case 3: CHECK_HIP(hipStreamWaitEvent(w.stream, event)); break;
    default: CHECK_HIP(hipEventRecord(event, w.stream)); break;
    }
}

static void trim_pool(Worker &w)
{
    CHECK_HIP(hipMemPoolTrimTo(pools[w.random(POOLS)], 0));
}

static void make_stream(unsigned i)
{
    CHECK_HIP(hipStreamCreateWithPriority(&streams[i], i % 2 ? hipStreamNonBlocking : 0,
                                          (int)(i % 3) - 1));
}

static void make_pool(unsigned i)
{
    hipMemPoolProps properties = {};
    properties.allocType = hipMemAllocationTypePinned;
    properties.location.type = hipMemLocationTypeDevice;
    CHECK_HIP(hipMemPoolCreate(&pools[i], &properties));
}

static void make_graph(unsigned i)
{
    hipGraph_t graph;
    hipGraphNode_t node;
    void *arguments[] = {&total};
    const hipKernelNodeParams parameters = {dim3(1), nullptr, (void *)tally, dim3(1), arguments, 0};
    CHECK_HIP(hipGraphCreate(&graph, 0));
    for (unsigned count = 0; count <= i; count++)
        CHECK_HIP(hipGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
    CHECK_HIP(hipGraphInstantiateWithFlags(&graphs[i], graph, 0));
    CHECK_HIP(hipGraphDestroy(graph));
}

static void check_total()
{
    unsigned seen;
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipMemcpy(&seen, total, sizeof seen, hipMemcpyDeviceToHost));
    REQUIRE(seen == expected_total);
}

// What is destroyed here usually still has work in flight.
static void replace_something(Worker &w)
{
    const unsigned stream = 1 + w.random(STREAMS - 1), event = w.random(EVENTS);
    const unsigned pool = w.random(POOLS), graph = w.random(GRAPHS);
    switch (w.random(5)) {
    case 0:
        CHECK_HIP(hipStreamDestroy(streams[stream]));
        make_stream(stream);
        break;
    case 1:
        CHECK_HIP(hipEventDestroy(events[event]));
        CHECK_HIP(hipEventCreate(&events[event]));
        break;
    case 2:
        CHECK_HIP(hipMemPoolDestroy(pools[pool]));
        make_pool(pool);
        break;
    case 3:
        CHECK_HIP(hipGraphExecDestroy(graphs[graph]));
        make_graph(graph);
        break;
    default: check_total(); break;
    }
}

static void do_round(Worker &w)
{
    static const struct {
        unsigned weight;
        void (*call)(Worker &);
    } choices[] = {{30, step_in_kernel},      {4, step_by_fill},         {10, step_on_host},
                   {15, step_in_pool_memory}, {1, step_in_plain_memory}, {10, step_in_graph},
                   {10, launch_shared_graph}, {18, use_shared_event},    {2, trim_pool}};

    w.stream = w.random(8) ? streams[w.random(STREAMS)] : hipStreamPerThread;
    CHECK_HIP(hipStreamWaitEvent(w.stream, w.latest));
    for (unsigned calls = 1 + w.random(8); calls > 0; calls--) {
        const auto *choice = choices;
        for (unsigned percent = w.random(100); percent >= choice->weight; choice++)
            percent -= choice->weight;
        choice->call(w);
    }
    CHECK_HIP(hipEventRecord(w.latest, w.stream));
    CHECK_HIP(hipGetLastError());
}

static void *work(void *worker)
{
    Worker &w = *(Worker *)worker;
    for (; w.rounds < w.round_limit && !stopping; w.rounds++) {
        const bool replacing = w.random(40) == 0;
        REQUIRE((replacing ? pthread_rwlock_wrlock(&lock) : pthread_rwlock_rdlock(&lock)) == 0);
        (replacing ? replace_something : do_round)(w);
        pthread_rwlock_unlock(&lock);
    }
    w.stream = hipStreamPerThread;
    CHECK_HIP(hipEventSynchronize(w.latest));
    step_by_fill(w);
    CHECK_HIP(hipStreamSynchronize(w.stream));
    return nullptr;
}

static void set_up(Worker &w, unsigned seed, long round_limit)
{
    w.seed = seed;
    w.round_limit = round_limit;
    CHECK_HIP(hipMalloc(&w.cells, bytes));
    CHECK_HIP(hipMemset(w.cells, 0, bytes));
    CHECK_HIP(hipHostMalloc(&w.pinned, bytes));
    CHECK_HIP(hipEventCreate(&w.latest));
    CHECK_HIP(hipEventCreateWithFlags(&w.fork, hipEventDisableTiming));
    for (hipStream_t &recorder : w.recorders)
        CHECK_HIP(hipStreamCreateWithFlags(&recorder, hipStreamNonBlocking));
}

static long resident_kib()
{
    char line[100];
    FILE *file = fopen("/proc/self/statm", "r");
    REQUIRE(file && fgets(line, sizeof line, file));
    fclose(file);
    return strtol(strchr(line, ' '), nullptr, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

// Queues and caches have reached their sizes after the first three tenths.
static void watch(const Worker *workers, long seconds)
{
    const long allowed_growth_kib = 2048;
    long settled_kib = 0, before[THREADS] = {};
    for (int tenth = 1; tenth <= 10; tenth++) {
        usleep(seconds % 10 * 100000);
        sleep(seconds / 10);
        long rounds = 0;
        for (int i = 0; i < THREADS; i++) {
            // A busy machine, or a first compile, may hold a thread up for a whole tenth.
            for (int waited = 0; waited < 600 && workers[i].rounds == before[i]; waited++)
                usleep(100000);
            if (!CHECK_MSG(workers[i].rounds > before[i], "thread %d hangs", i))
                abort();
            before[i] = workers[i].rounds;
            rounds += before[i];
        }
        const long kib = resident_kib();
        printf("%ld s: %ld rounds, %ld KiB resident\n", seconds * tenth / 10, rounds, kib);
        fflush(stdout);
        if (tenth <= 3)
            settled_kib = kib > settled_kib ? kib : settled_kib;
        CHECK_MSG(kib <= settled_kib + allowed_growth_kib, "memory grew from %ld KiB", settled_kib);
    }
    stopping = true;
}

int main(int argc, char **argv)
{
    const unsigned seed = argc > 1 ? strtoul(argv[1], nullptr, 10) : 1;
    const long seconds = argc > 2 ? strtol(argv[2], nullptr, 10) : 0;
    CHECK_HIP(hipMalloc(&total, sizeof *total));
    CHECK_HIP(hipMemset(total, 0, sizeof *total));
    for (unsigned i = 1; i < STREAMS; i++)
        make_stream(i);
    for (hipEvent_t &event : events)
        CHECK_HIP(hipEventCreate(&event));
    for (unsigned i = 0; i < POOLS; i++)
        make_pool(i);
    for (unsigned i = 0; i < GRAPHS; i++)
        make_graph(i);

    static Worker workers[THREADS];
    for (unsigned i = 0; i < THREADS; i++)
        set_up(workers[i], seed * THREADS + i, seconds > 0 ? LONG_MAX : SHORT_ROUNDS);
    check_total();
    for (Worker &w : workers)
        REQUIRE(pthread_create(&w.thread, nullptr, work, &w) == 0);
    if (seconds > 0)
        watch(workers, seconds);
    for (Worker &w : workers)
        pthread_join(w.thread, nullptr);
    check_total();
    return check_status();
}
