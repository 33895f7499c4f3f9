// Where a thread is: in a grid whose last blocks are partial, and on which compute unit.
// flags: -Og
#include "check.h"

#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

extern "C" {
__device__ size_t __ockl_get_global_id(unsigned), __ockl_get_global_size(unsigned);
__device__ size_t __ockl_get_local_size(unsigned), __ockl_get_enqueued_local_size(unsigned);
__device__ size_t __ockl_get_num_groups(unsigned), __ockl_get_global_linear_id();
}

constexpr unsigned kThreads[] = {21, 8, 5}, kBlock[] = {8, 4, 2};
constexpr unsigned kAllThreads = kThreads[0] * kThreads[1] * kThreads[2];

struct Place {
    unsigned id, threads, size, whole_size, blocks, packet_size, packet_threads, whole_blocks, rest;
};

struct Packet {
    unsigned short header, setup, size[3], reserved;
    unsigned threads[3];
};

struct HiddenArguments {
    unsigned whole_blocks[3];
    unsigned short size[3], rest[3];
};

template <int Axis> __device__ Place place()
{
    auto *packet = (const Packet *)__builtin_amdgcn_dispatch_ptr();
    auto *hidden = (const HiddenArguments *)__builtin_amdgcn_implicitarg_ptr();
    return {unsigned(__ockl_get_global_id(Axis)),
            unsigned(__ockl_get_global_size(Axis)),
            unsigned(__ockl_get_local_size(Axis)),
            unsigned(__ockl_get_enqueued_local_size(Axis)),
            unsigned(__ockl_get_num_groups(Axis)),
            packet->size[Axis],
            packet->threads[Axis],
            hidden->whole_blocks[Axis],
            hidden->rest[Axis]};
}

__global__ void describe(Place (*places)[3])
{
    Place *own = places[__ockl_get_global_linear_id()];
    own[0] = place<0>();
    own[1] = place<1>();
    own[2] = place<2>();
    if (__builtin_amdgcn_grid_size_x() != kThreads[0] ||
        __builtin_amdgcn_grid_size_z() != kThreads[2])
        own[0].threads = 0;
}

static void test_partial_blocks_know_the_grid()
{
    Place(*places)[3];
    hipFunction_t function;
    void *arguments[] = {&places};
    CHECK_HIP(hipMallocManaged(&places, kAllThreads * sizeof *places));
    CHECK_HIP(hipMemset(places, 0, kAllThreads * sizeof *places));
    CHECK_HIP(hipGetFuncBySymbol(&function, (void *)describe));
    CHECK_HIP(hipExtModuleLaunchKernel(function, kThreads[0], kThreads[1], kThreads[2], kBlock[0],
                                       kBlock[1], kBlock[2], 0, nullptr, arguments, nullptr));
    CHECK_HIP(hipDeviceSynchronize());
    int wrong = 0;
    for (unsigned thread = 0; thread < kAllThreads; thread++) {
        for (unsigned axis = 0, above = thread; axis < 3; above /= kThreads[axis++]) {
            unsigned threads = kThreads[axis], block = kBlock[axis], id = above % threads;
            unsigned whole = threads / block, rest = threads % block;
            Place wanted = {id,
                            threads,
                            id < whole * block ? block : rest,
                            block,
                            whole + (rest != 0),
                            block,
                            threads,
                            whole,
                            rest};
            wrong += memcmp(&places[thread][axis], &wanted, sizeof wanted) != 0;
        }
    }
    CHECK_EQ(wrong, 0);
    CHECK_HIP(hipFree(places));
}

// With all of a unit's shared memory, a block has the unit to itself, and needs no atomics.
__global__ void count_by_unit(volatile unsigned *counts, unsigned units, int rounds)
{
    unsigned unit = __smid();
    for (int i = 0; i < rounds; i++)
        counts[unit < units ? unit : units] = counts[unit < units ? unit : units] + 1;
}

static void test_running_blocks_have_units_of_their_own()
{
    const int blocks = 256, rounds = 20000, all_shared = 65536;
    int units;
    unsigned *counts, total = 0;
    CHECK_HIP(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
    CHECK_HIP(hipMallocManaged(&counts, (units + 1) * sizeof *counts));
    CHECK_HIP(hipMemset(counts, 0, (units + 1) * sizeof *counts));
    count_by_unit<<<on_nvidia() ? 1 : blocks, 1, all_shared>>>(counts, units, rounds);
    CHECK_HIP(hipDeviceSynchronize());
    for (int unit = 0; unit < units; unit++)
        total += counts[unit];
    CHECK_EQ(total, (on_nvidia() ? 1 : blocks) * rounds);
    CHECK_EQ(counts[units], 0);
    CHECK_HIP(hipFree(counts));
}

int main()
{
    test_partial_blocks_know_the_grid();
    test_running_blocks_have_units_of_their_own();
    return check_status();
}
