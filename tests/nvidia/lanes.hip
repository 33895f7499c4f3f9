// Barriers count waves, and a wave's lanes stay together. It must hold on every back end.
#include "check.h"

#include <hip/hip_runtime.h>

namespace
{

constexpr unsigned kThreads = 128;
unsigned *out, wave;

void finish()
{
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
}

/* Each round, the lanes that are left take over the number of their twin in the next wave. */
__global__ void pass_round(unsigned *result)
{
    __shared__ unsigned cells[kThreads];
    const unsigned t = threadIdx.x;
    cells[t] = t;
    for (unsigned round = 0; round < t % 4; round++) {
        __syncthreads();
        const unsigned next = cells[(t + warpSize) % blockDim.x];
        __syncthreads();
        cells[t] = next;
    }
    __syncthreads();
    result[t] = cells[t ^ 1];
}

void test_lanes_leave_a_loop_of_barriers()
{
    pass_round<<<1, kThreads>>>(out);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], ((t ^ 1) + (t ^ 1) % 4 * wave) % kThreads);
}

__global__ void meet_on_each_side(unsigned *result, unsigned split)
{
    __shared__ unsigned cells[kThreads];
    const unsigned t = threadIdx.x, mirror = blockDim.x - 1 - t;
    unsigned got;
    if (t & split) {
        cells[t] = t + 1000;
        __syncthreads();
        got = cells[mirror ^ split] * 2;
    } else {
        cells[t] = t;
        __syncthreads();
        got = cells[mirror ^ split] + 7;
    }
    result[t] = got;
}

void test_barriers_on_both_sides()
{
    for (const unsigned split : {1U, wave / 2, wave}) {
        meet_on_each_side<<<1, kThreads>>>(out, split);
        finish();
        for (unsigned t = 0; t < kThreads; t++) {
            const unsigned from = (kThreads - 1 - t) ^ split;
            CHECK_EQ(out[t], t & split ? (from + 1000) * 2 : from + 7);
        }
    }
}

__global__ void return_early(unsigned *result, unsigned count)
{
    __shared__ unsigned cells[kThreads];
    const unsigned t = threadIdx.x;
    if (t >= count)
        return;
    cells[t] = t;
    __syncthreads();
    if (t % 3 == 0) {
        result[t] = 5;
        return;
    }
    const unsigned mirrored = cells[count - 1 - t];
    __syncthreads();
    result[t] = mirrored;
}

void test_threads_that_have_returned()
{
    for (const unsigned size : {kThreads, 75U}) {
        return_early<<<1, size>>>(out, 70);
        finish();
        for (unsigned t = 0; t < 70; t++)
            CHECK_EQ(out[t], t % 3 == 0 ? 5 : 69 - t);
    }
}

__global__ void count_some(unsigned *result)
{
    const unsigned t = threadIdx.x;
    unsigned seen = 0;
    for (unsigned round = 0; round < t % 4; round++) {
        seen = seen * 100 + __syncthreads_count(t % 8 < 4);
        seen += __syncthreads_and(t % 4 != 0) + 2 * __syncthreads_or(t % 4 == 1);
    }
    result[t] = seen;
}

void test_counting_barriers()
{
    count_some<<<1, kThreads>>>(out);
    finish();
    const unsigned wanted[] = {0, 51, 5133, 513317};
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], wanted[t % 4]);
}

__device__ unsigned descend(unsigned *cells, unsigned depth)
{
    if (depth == 0)
        return 0;
    const unsigned t = threadIdx.x;
    cells[t] = t + depth;
    __syncthreads();
    const unsigned next = cells[(t + warpSize) % blockDim.x];
    __syncthreads();
    return next ^ descend(cells, depth - 1) * 3;
}

__global__ void meet_in_recursion(unsigned *result)
{
    __shared__ unsigned cells[kThreads];
    result[threadIdx.x] = threadIdx.x % 8 == 7 ? 99 : descend(cells, threadIdx.x % 4);
}

void test_barriers_in_recursion()
{
    meet_in_recursion<<<1, kThreads>>>(out);
    finish();
    for (unsigned t = 0; t < kThreads; t++) {
        unsigned wanted = 0;
        for (unsigned depth = 1; depth <= t % 4; depth++)
            wanted = ((t + wave) % kThreads + depth) ^ wanted * 3;
        CHECK_EQ(out[t], t % 8 == 7 ? 99 : wanted);
    }
}

__global__ void read_lanes(unsigned *result)
{
    const unsigned t = threadIdx.x, own = result[t];
    if (t % 8 >= 2)
        result[t] = __builtin_amdgcn_readlane(own, t % warpSize + 1);
}

void test_the_first_lane_names_the_source()
{
    for (unsigned t = 0; t < kThreads; t++)
        out[t] = 3 * t;
    read_lanes<<<1, kThreads>>>(out);
    finish();
    for (unsigned t = 0; t < kThreads; t++)
        CHECK_EQ(out[t], 3 * (t % 8 >= 2 ? t / wave * wave + 3 : t));
}

/* The same condition twice invites a compiler to keep the lanes apart in between. */
__global__ void reverse_after_branch(unsigned *cells, unsigned rounds)
{
    const unsigned t = threadIdx.x;
    unsigned delay = t;
    if (t % 2)
        for (unsigned i = 0; i < rounds; i++)
            delay = delay * delay + i;
    cells[t] = cells[blockDim.x - 1 - t];
    if (t % 2)
        cells[warpSize + t] = delay;
}

void test_lockstep_through_plain_memory()
{
    for (unsigned t = 0; t < wave; t++)
        out[t] = t;
    reverse_after_branch<<<1, wave>>>(out, 1000);
    finish();
    for (unsigned t = 0; t < wave; t++)
        CHECK_EQ(out[t], wave - 1 - t);
}

} // namespace

int main()
{
    int size;
    CHECK_HIP(hipDeviceGetAttribute(&size, hipDeviceAttributeWarpSize, 0));
    wave = size;
    CHECK_HIP(hipMallocManaged(&out, kThreads * sizeof *out));
    test_lanes_leave_a_loop_of_barriers();
    test_barriers_on_both_sides();
    test_threads_that_have_returned();
    test_counting_barriers();
    test_barriers_in_recursion();
    test_the_first_lane_names_the_source();
    test_lockstep_through_plain_memory();
    return check_status();
}
