/* Atomics whose result is unused. The CPU defers some, which no program may notice. */
#include <vector>

#include "compare.h"

namespace
{

constexpr unsigned blocks = 2000, threads = 100, count = blocks * threads;

__device__ unsigned rank()
{
    return blockIdx.x * threads + threadIdx.x;
}

/* With `run` threads in a row on one bin, a table fills and is kept; with 1, it is given up. */
BOTH unsigned bin_of(unsigned i, unsigned bins, unsigned run)
{
    return noise(i / run) % bins;
}

__global__ void scatter(unsigned *__restrict__ sums, long long *__restrict__ most,
                        u64 *__restrict__ differences, double *__restrict__ total, unsigned bins,
                        unsigned run)
{
    const unsigned i = rank(), bin = bin_of(i, bins, run);
    atomicAdd(&sums[bin], i);
    atomicMax(&most[bin], static_cast<long long>(noise(i, 1)));
    if (i % 3 == 0)
        atomicSub(&differences[bin], noise(i, 2));
    atomicAdd(total, double(i));
}

void test_scatter(unsigned bins, unsigned run)
{
    const Managed<unsigned> sums(bins);
    const Managed<long long> most(bins);
    const Managed<u64> differences(bins);
    const Managed<double> total(1);
    scatter<<<blocks, threads>>>(sums, most, differences, total, bins, run);
    finish();
    std::vector<long long> wanted_most(bins);
    for (unsigned i = 0; i < count; i++) {
        const unsigned bin = bin_of(i, bins, run);
        sums[bin] -= i;
        wanted_most[bin] = std::max(wanted_most[bin], static_cast<long long>(noise(i, 1)));
        differences[bin] += i % 3 == 0 ? noise(i, 2) : 0;
    }
    for (unsigned bin = 0; bin < bins; bin++)
        if (!CHECK_MSG(sums[bin] == 0 && differences[bin] == 0 && most[bin] == wanted_most[bin],
                       "bin %u of %u is wrong", bin, bins))
            break;
    CHECK(*total == count * (count - 1.0) / 2);
}

/* In each of these, `same` is `cells`, and every thread's cell ends as 7. */
using Kernel = void (*)(unsigned *cells, unsigned *same);

__global__ void then_read(unsigned *cells, unsigned *same)
{
    atomicAdd(&cells[rank()], 3);
    __syncthreads();
    same[blockIdx.x * threads + (threadIdx.x + 1) % threads] *= 2;
    __syncthreads();
    atomicAdd(&cells[rank()], 1);
}

__global__ void then_store(unsigned *cells, unsigned *same)
{
    atomicAdd(&cells[rank()], 3);
    same[rank()] = 7;
}

__global__ void then_another_operation(unsigned *cells, unsigned *same)
{
    atomicOr(&cells[rank()], 2);
    atomicAdd(&same[rank()], 2);
    atomicOr(&cells[rank()], 3);
}

__global__ void read_in_the_next_round(unsigned *cells, unsigned *same)
{
#pragma nounroll
    for (unsigned round = 0; round < 3; round++)
        atomicAdd(&cells[rank()], same[rank()] + 1);
}

__global__ void maybe_shared(unsigned *cells, unsigned *same)
{
    __shared__ unsigned own[threads];
    own[threadIdx.x] = 7;
    __syncthreads();
    atomicAdd(cells == same ? &own[threadIdx.x] : cells, 5);
    __syncthreads();
    if (own[threadIdx.x] == 12)
        atomicAdd(&same[rank()], 7);
}

void test_later_accesses()
{
    int number = 0;
    for (const Kernel kernel :
         {then_read, then_store, then_another_operation, read_in_the_next_round, maybe_shared}) {
        const Managed<unsigned> cells(count);
        kernel<<<blocks, threads>>>(cells, cells);
        finish();
        CHECK_MSG(std::count(&cells[0], &cells[count], 7) == count, "kernel %d is wrong", number);
        number++;
    }
}

/* Each wave adds 1 in all, to sums of which every other one is too large to take that. */
template <class T> __global__ void add_ones(T *sums, unsigned sum_count, T *then_written)
{
    atomicAdd(&sums[blockIdx.x % sum_count], T(1) / T(int(warpSize)));
    if (then_written)
        *then_written = 0;
}

template <class T> __global__ void add_ones_last(T *sums, unsigned sum_count)
{
    atomicAdd(&sums[blockIdx.x % sum_count], T(1) / T(int(warpSize)));
}

template <class T> void test_rounding(T large)
{
    constexpr unsigned block = 256;
    int lanes;
    CHECK_HIP(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
    for (const unsigned sum_count : {2, 200}) {
        const Managed<T> sums(sum_count);
        for (unsigned i = 0; i < sum_count; i++)
            sums[i] = i % 2 ? large : 0;
        add_ones_last<T><<<blocks, block>>>(sums, sum_count);
        add_ones<T><<<blocks, block>>>(sums, sum_count, nullptr);
        finish();
        const unsigned waves = 2 * blocks / sum_count * block / lanes;
        for (unsigned i = 0; i < sum_count; i++)
            CHECK_NEAR(sums[i], i % 2 ? large : waves, 0);
    }
}

} // namespace

int main()
{
    for (const unsigned bins : {1, 300, 20000, 500000})
        for (const unsigned run : {1, 2})
            test_scatter(bins, run);
    test_later_accesses();
    test_rounding(0x1p24F);
    test_rounding(0x1p53);
    return check_status();
}
