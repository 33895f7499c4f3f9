// What launches cost, as objects pile up, when idle, and when processes compete for the cores.
//
//   build/bin/hipcc bench/runtime.hip -o runtime && ./runtime
#include "../tests/support/check.h"
#include "timing.h"

#include <hip/hip_runtime.h>

#include <ctime>
#include <sys/wait.h>
#include <unistd.h>

constexpr int kCalls = 100000, kBlock = 256, kMostBlocks = 4096;

__global__ void tick(unsigned *cells)
{
    cells[threadIdx.x] += 1;
}

__global__ void iterate(unsigned *cells, int steps)
{
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x, value = cells[i];
    for (int step = 0; step < steps; step++)
        value = value * value + unsigned(step);
    cells[i] = value;
}

static unsigned *new_cells()
{
    unsigned *cells;
    CHECK_HIP(hipMalloc(&cells, sizeof *cells * kBlock * kMostBlocks));
    return cells;
}

template <class Call> static double per_call(int calls, Call call)
{
    return best_time([&] {
               for (int i = 0; i < calls; i++)
                   call();
               CHECK_HIP(hipDeviceSynchronize());
           }) /
           calls;
}

static void iterate_and_wait(unsigned *cells, int blocks, int steps)
{
    iterate<<<blocks, kBlock>>>(cells, steps);
    CHECK_HIP(hipDeviceSynchronize());
}

// Each process makes `launches` launches and waits for each.
static double run_processes(int at_once, int launches, int steps)
{
    const int all = 4;
    return best_time([&] {
        for (int started = 0; started < all; started += at_once) {
            for (int i = 0; i < at_once; i++) {
                if (fork() != 0)
                    continue;
                unsigned *cells = new_cells();
                for (int launch = 0; launch < launches; launch++)
                    iterate_and_wait(cells, kBlock, steps);
                _exit(0);
            }
            for (int status; wait(&status) > 0;)
                CHECK_EQ(status, 0);
        }
    });
}

static void competing_processes()
{
    for (int steps : {16, 256, 4096}) {
        int launches = 40000 / steps;
        double in_turn = run_processes(1, launches, steps),
               at_once = run_processes(4, launches, steps);
        printf("4 processes, kernels of %.0f us: %.0f ms in turn, %.0f ms at once (%.2f)\n",
               in_turn / 4e3 / launches, in_turn / 1e6, at_once / 1e6, at_once / in_turn);
    }
}

// Adds `count` allocations, a tenth as many events and a hundredth as many streams, all used once.
static void calls_among_more(unsigned *cells, int count)
{
    static int live;
    void *memory;
    hipStream_t stream = nullptr;
    for (int i = 0; i < count; i++, live++) {
        CHECK_HIP(hipMalloc(&memory, 64));
        if (i % 100 == 0) {
            CHECK_HIP(hipStreamCreate(&stream));
            iterate<<<1, kBlock, 0, stream>>>(cells, 1);
        }
        if (i % 10 == 0) {
            hipEvent_t event;
            CHECK_HIP(hipEventCreate(&event));
            CHECK_HIP(hipEventRecord(event, stream));
            CHECK_HIP(hipEventSynchronize(event));
        }
    }
    double launch = per_call(kCalls, [&] { tick<<<1, 64>>>(cells); });
    double trip = per_call(kCalls, [&] {
        tick<<<1, 64, 0, stream>>>(cells);
        CHECK_HIP(hipDeviceSynchronize());
    });
    double copy = per_call(
        kCalls, [&] { CHECK_HIP(hipMemcpy(cells, &count, sizeof count, hipMemcpyHostToDevice)); });
    double allocation = per_call(kCalls, [&] {
        CHECK_HIP(hipMalloc(&memory, 1000));
        CHECK_HIP(hipFree(memory));
    });
    printf("%6d allocations: launch %.0f ns, with a wait %.0f ns, 4-byte copy %.0f ns, malloc and "
           "free %.0f ns\n",
           live, launch, trip, copy, allocation);
}

static void growing_grids(unsigned *cells)
{
    for (int blocks = 1; blocks <= kMostBlocks; blocks *= 8)
        printf("%4d blocks with a loop, and a wait: %.2f us\n", blocks,
               per_call(kCalls / (blocks + 8), [&] { iterate_and_wait(cells, blocks, 8); }) / 1e3);
}

static void idling()
{
    usleep(100000);
    std::clock_t before = std::clock();
    sleep(1);
    printf("CPU time in an idle second: %.3f ms\n",
           1e3 * double(std::clock() - before) / CLOCKS_PER_SEC);
}

int main()
{
    competing_processes(); // before this process starts the runtime
    unsigned *cells = new_cells();
    calls_among_more(cells, 10000);
    calls_among_more(cells, 90000);
    growing_grids(cells);
    idling();
    return check_status();
}
