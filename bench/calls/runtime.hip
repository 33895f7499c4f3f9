// What calls cost, as objects pile up, when idle, and when processes compete for the cores.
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
    CHECK_CALL(hipMalloc(&cells, sizeof *cells * kBlock * kMostBlocks));
    return cells;
}

template <class Call> static double per_call(int calls, Call call)
{
    calls = repeats(calls);
    return best_time([&] {
               for (int i = 0; i < calls; i++)
                   call();
               CHECK_CALL(hipDeviceSynchronize());
           }) /
           calls;
}

static void iterate_and_wait(unsigned *cells, int blocks, int steps)
{
    iterate<<<blocks, kBlock>>>(cells, steps);
    CHECK_CALL(hipDeviceSynchronize());
}

// Each process makes `launches` launches and waits for each.
static double run_processes(int at_once, int launches, int steps)
{
    const int all = 4;
    fflush(stdout); // or a child that fails would print it again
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
                CHECK(status == 0);
        }
    });
}

static void competing_processes()
{
    puts("| Four processes with kernels of | Time at once, over time in turn |\n|--:|--:|");
    for (const int steps : {16, 256, 4096}) {
        const int launches = repeats(40000 / steps);
        const double in_turn = run_processes(1, launches, steps);
        printf("| %.0f µs | %.2f |\n", in_turn / 4e3 / launches,
               run_processes(4, launches, steps) / in_turn);
    }
}

// Adds `count` allocations, a tenth as many events and a hundredth as many streams, all used once.
// Returns the last stream.
static hipStream_t add_objects(unsigned *cells, int count)
{
    void *memory;
    hipStream_t stream = nullptr;
    for (int i = 0; i < repeats(count); i++) {
        CHECK_CALL(hipMalloc(&memory, 64));
        if (i % 100 == 0) {
            CHECK_CALL(hipStreamCreate(&stream));
            iterate<<<1, kBlock, 0, stream>>>(cells, 1);
        }
        if (i % 10 == 0) {
            hipEvent_t event;
            CHECK_CALL(hipEventCreate(&event));
            CHECK_CALL(hipEventRecord(event, stream));
            CHECK_CALL(hipEventSynchronize(event));
        }
    }
    return stream;
}

struct Costs {
    double copy, allocation, ordered_allocation, launch, round_trip;
};

static Costs time_calls(unsigned *cells, hipStream_t stream)
{
    Costs costs;
    void *memory;
    unsigned ticks = 0, counted;
    costs.copy = per_call(
        kCalls, [&] { CHECK_CALL(hipMemcpy(cells, &ticks, sizeof ticks, hipMemcpyHostToDevice)); });
    costs.allocation = per_call(kCalls, [&] {
        CHECK_CALL(hipMalloc(&memory, 1000));
        CHECK_CALL(hipFree(memory));
    });
    costs.ordered_allocation = per_call(kCalls, [&] {
        CHECK_CALL(hipMallocAsync(&memory, 1000, nullptr));
        CHECK_CALL(hipFreeAsync(memory, nullptr));
    });
    costs.launch = per_call(kCalls, [&] {
        tick<<<1, 64>>>(cells);
        ticks++;
    });
    costs.round_trip = per_call(kCalls, [&] {
        tick<<<1, 64, 0, stream>>>(cells);
        ticks++;
        CHECK_CALL(hipDeviceSynchronize());
    });
    CHECK_CALL(hipMemcpy(&counted, cells, sizeof counted, hipMemcpyDeviceToHost));
    CHECK(counted == ticks);
    return costs;
}

// The workloads `launch` and `roundtrip` give the times that are left out here.
static void growing_numbers(unsigned *cells)
{
    const Costs few = time_calls(cells, add_objects(cells, 10000));
    const Costs many = time_calls(cells, add_objects(cells, 90000));
    puts("\n| Call | Among 10,000 allocations, 1,000 events and 100 streams "
         "| Time among ten times as many, over that |\n|---|--:|--:|");
    const auto row = [&](const char *call, double Costs::*cost) {
        printf("| %s | %.0f ns | %.2f |\n", call, few.*cost, many.*cost / few.*cost);
    };
    row("`hipMemcpy`, 4 bytes", &Costs::copy);
    row("`hipMalloc` and `hipFree`", &Costs::allocation);
    row("`hipMallocAsync` and `hipFreeAsync`", &Costs::ordered_allocation);
    printf("| a launch | | %.2f |\n", many.launch / few.launch);
    printf("| a launch and a wait | | %.2f |\n", many.round_trip / few.round_trip);
}

static void growing_grids(unsigned *cells)
{
    puts("\n| Blocks of a kernel with a loop | A launch and a wait |\n|--:|--:|");
    for (int blocks = 1; blocks <= kMostBlocks; blocks *= 8)
        printf("| %d | %.2f µs |\n", blocks,
               per_call(kCalls / (blocks + 8), [&] { iterate_and_wait(cells, blocks, 8); }) / 1e3);
}

static void idling()
{
    usleep(repeats(100000)); // for the workers to fall asleep
    const std::clock_t before = std::clock();
    usleep(repeats(1000000));
    printf("\nAn idle second costs %.2f ms of CPU time.\n",
           1e3 * double(std::clock() - before) / CLOCKS_PER_SEC);
}

int main()
{
    competing_processes(); // before this process starts the runtime
    unsigned *cells = new_cells();
    growing_numbers(cells);
    growing_grids(cells);
    idling();
}
