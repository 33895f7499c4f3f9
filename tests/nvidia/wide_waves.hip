// What a wave of 64 can do and two warps cannot. It must hold on every back end.
// waves: 64
#include "check.h"

#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

namespace
{

constexpr unsigned kWave = 64, kHalf = 32, kRoom = 1 << 16;
unsigned *out;

void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

void number(unsigned *cells, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        cells[i] = i;
}

enum Move { kAcross, kDown, kUp, kRotated, kScattered, kPushed, kShifted, kFirstLeft, kMoves };
constexpr int kDppWaveShiftRight = 0x138, kAllRows = 0xf;

__global__ void move_between_halves(unsigned *result, unsigned factor)
{
    const unsigned t = threadIdx.x, own = t + 100;
    unsigned *moved = result + t * kMoves;
    moved[kAcross] = __shfl_xor(own, kHalf + 1);
    moved[kDown] = __shfl_down(own, 20);
    moved[kUp] = __shfl_up(own, 40);
    moved[kRotated] = __shfl(own, (t + 1) % kWave);
    moved[kScattered] = __shfl(own, t * factor % kWave);
    moved[kPushed] = __builtin_amdgcn_ds_permute((t + 40) * 4, own);
    moved[kShifted] =
        __builtin_amdgcn_update_dpp(7U, own, kDppWaveShiftRight, kAllRows, kAllRows, false);
    moved[kFirstLeft] = t > factor * 4 ? __builtin_amdgcn_readfirstlane(own) : 0;
}

void test_values_cross_the_middle()
{
    constexpr unsigned factor = 10;
    move_between_halves<<<1, kWave>>>(out, factor);
    finish();
    for (unsigned t = 0; t < kWave; t++) {
        const unsigned *moved = out + size_t(t) * kMoves;
        CHECK_EQ(moved[kAcross], 100 + (t ^ (kHalf + 1)));
        CHECK_EQ(moved[kDown], 100 + (t + 20 < kWave ? t + 20 : t));
        CHECK_EQ(moved[kUp], 100 + (t >= 40 ? t - 40 : t));
        CHECK_EQ(moved[kRotated], 100 + (t + 1) % kWave);
        CHECK_EQ(moved[kScattered], 100 + t * factor % kWave);
        CHECK_EQ(moved[kPushed], 100 + (t + kWave - 40) % kWave);
        CHECK_EQ(moved[kShifted], t ? 99 + t : 7);
        CHECK_EQ(moved[kFirstLeft], t > factor * 4 ? 101 + factor * 4 : 0);
    }
}

struct Place {
    unsigned lane, lanes, threads;
};

__global__ void find_place(Place *places)
{
    const unsigned size = blockDim.x * blockDim.y * blockDim.z;
    const unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    places[blockIdx.x * size + t] = {__lane_id(), __popcll(__ballot(1)),
                                     unsigned(__syncthreads_count(1))};
}

void test_any_block_shape()
{
    auto *places = reinterpret_cast<Place *>(out);
    for (const dim3 shape : {dim3(1), dim3(33), dim3(65), dim3(1024), dim3(7, 3, 5), dim3(33, 31),
                             dim3(1, 1, 64), dim3(1, 1000), dim3(16, 16, 4)}) {
        const unsigned size = shape.x * shape.y * shape.z;
        memset(places, 0, sizeof *places * 2 * size);
        find_place<<<2, shape>>>(places);
        finish();
        for (unsigned i = 0; i < 2 * size; i++) {
            const unsigned t = i % size, rest = size - t / kWave * kWave;
            CHECK_EQ(places[i].lane, t % kWave);
            CHECK_EQ(places[i].lanes, rest < kWave ? rest : kWave);
            CHECK_EQ(places[i].threads, size);
        }
    }
}

__global__ void reverse(unsigned *to, const unsigned *from)
{
    const unsigned first = blockIdx.x * kWave;
    to[first + threadIdx.x] = from[first + kWave - 1 - threadIdx.x];
}

/* All lanes load before any stores, though only the launch shows that it matters. */
void test_arguments_that_overlap()
{
    constexpr unsigned blocks = 200, count = blocks * kWave;
    unsigned *other;
    CHECK_HIP(hipMallocManaged(&other, count * sizeof *other));
    for (unsigned *to : {other, out, other}) {
        number(out, count);
        reverse<<<blocks, kWave>>>(to, out);
        finish();
        for (unsigned i = 0; i < count; i++)
            CHECK_EQ(to[i], i ^ (kWave - 1));
    }
    CHECK_HIP(hipFree(other));
}

__global__ void take_turns(unsigned *lock, volatile unsigned *count)
{
    for (bool done = false; !done; __builtin_amdgcn_wave_barrier()) {
        if (atomicCAS(lock, 0, 1) == 0) {
            __threadfence();
            *count = *count + 1;
            __threadfence();
            atomicExch(lock, 0);
            done = true;
        }
    }
}

void test_both_halves_take_a_lock()
{
    unsigned *cells, count;
    CHECK_HIP(hipMalloc(&cells, 2 * sizeof count));
    CHECK_HIP(hipMemset(cells, 0, 2 * sizeof count));
    take_turns<<<2, 100>>>(cells, cells + 1);
    CHECK_HIP(hipMemcpy(&count, cells + 1, sizeof count, hipMemcpyDeviceToHost));
    CHECK_EQ(count, 200);
    CHECK_HIP(hipFree(cells));
}

__global__ void swap_arrays(unsigned *result, unsigned rounds)
{
    const unsigned t = threadIdx.x;
    unsigned sum = 0;
    for (unsigned round = 0; round < rounds; round++) {
        unsigned cells[t % 5 + round % 9 + 1];
        for (unsigned i = 0; i < sizeof cells / sizeof *cells; i++)
            cells[i] = t + i;
        sum += __shfl_xor(cells[t % 5], kHalf) + cells[round % 9];
    }
    result[t] = sum;
}

void test_each_lane_has_its_own_array()
{
    constexpr unsigned rounds = 900;
    swap_arrays<<<1, kWave>>>(out, rounds);
    finish();
    for (unsigned t = 0; t < kWave; t++)
        CHECK_EQ(out[t], rounds * ((t ^ kHalf) + (t ^ kHalf) % 5 + t + 4));
}

__device__ __noinline__ unsigned add_up(unsigned value)
{
    for (unsigned step = kHalf; step > 0; step /= 2)
        value += __shfl_xor(value, step);
    return value;
}

__global__ void add_up_grid(unsigned *cells)
{
    const unsigned sum = add_up(threadIdx.x);
    if (threadIdx.x == kWave - 1)
        cells[blockIdx.x] = sum + blockIdx.x;
    cooperative_groups::this_grid().sync();
    if (threadIdx.x == 0)
        cells[gridDim.x + blockIdx.x] = cells[gridDim.x - 1 - blockIdx.x];
}

void test_the_largest_cooperative_grid()
{
    int multiprocessors, each;
    CHECK_HIP(hipDeviceGetAttribute(&multiprocessors, hipDeviceAttributeMultiprocessorCount, 0));
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&each, add_up_grid, 4 * kWave, 0));
    const unsigned blocks = multiprocessors * each;
    REQUIRE(blocks > 0 && 2 * blocks <= kRoom);
    void *arguments[] = {static_cast<void *>(&out)};
    CHECK_HIP(hipLaunchCooperativeKernel(add_up_grid, blocks, 4 * kWave, arguments, 0, nullptr));
    finish();
    for (unsigned b = 0; b < blocks; b++)
        CHECK_EQ(out[blocks + b], kWave * (kWave - 1) / 2 + blocks - 1 - b);
}

} // namespace

int main()
{
    CHECK_HIP(hipMallocManaged(&out, kRoom * sizeof *out));
    test_values_cross_the_middle();
    test_any_block_shape();
    test_arguments_that_overlap();
    test_both_halves_take_a_lock();
    test_each_lane_has_its_own_array();
    test_the_largest_cooperative_grid();
    return check_status();
}
