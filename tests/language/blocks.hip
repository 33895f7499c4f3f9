/* Ids, barriers, and waiting among the waves of a block and among blocks. */
#include <hip/hip_cooperative_groups.h>

#include "compare.h"

namespace cg = cooperative_groups;

namespace
{

__global__ void record_ids(u64 *out)
{
    const unsigned t = rank_in(threadIdx, blockDim);
    out[rank_in(blockIdx, gridDim) * volume(blockDim) + t] +=
        all_of(hipThreadIdx_x, threadIdx.y, threadIdx.z, hipBlockIdx_x, blockIdx.y, blockIdx.z,
               __lane_id(), __popcll(__ballot(1)), cg::this_grid().thread_rank(),
               cg::this_grid().group_dim().y);
}

void test_ids(dim3 block)
{
    const dim3 grid(2, 3, 2);
    const unsigned threads = volume(block);
    const Managed<u64> out(size_t(volume(grid)) * threads);
    record_ids<<<grid, block>>>(out);
    finish();
    for (unsigned i = 0; i < volume(grid) * threads; i++) {
        const unsigned t = i % threads, b = i / threads;
        const unsigned in_wave = std::min<unsigned>(warpSize, threads - t / warpSize * warpSize);
        if (!CHECK_EQ(out[i], all_of(t % block.x, t / block.x % block.y, t / block.x / block.y,
                                     b % 2, b / 2 % 3, b / 6, t % warpSize, in_wave, i, grid.y)))
            break;
    }
}

/* The value that the thread `by` places on passed, among the first `size` of the block. */
__device__ __noinline__ unsigned rotate(unsigned value, unsigned by, unsigned size)
{
    HIP_DYNAMIC_SHARED(unsigned, cells)
    const unsigned t = rank_in(threadIdx, blockDim);
    __syncthreads();
    cells[t] = value;
    __syncthreads();
    return cells[(t + by) % size];
}

/* A private array and several values live across barriers in nested loops whose length differs
 * from block to block. The threads from `staying` on return first. */
__global__ void rotate_in_loops(u64 *out, unsigned staying)
{
    const unsigned t = rank_in(threadIdx, blockDim);
    if (t >= staying)
        return;
    unsigned value = t, history[4] = {};
    for (unsigned outer = 0; outer <= blockIdx.x; outer++) {
        for (unsigned inner = 1; inner < 3; inner++)
            value = rotate(value, inner, staying);
        history[(t + outer) % 4] += value;
        if (outer == 1)
            value = rotate(value, 10, staying);
    }
    out[blockIdx.x * staying + t] =
        all_of(value, history[0], history[1], history[2], history[3],
               __syncthreads_count(t % 3 == 0), __syncthreads_and(t < staying),
               __syncthreads_and(t != 0), __syncthreads_or(t == staying - 1));
}

void test_barriers_in_loops(dim3 block, unsigned staying)
{
    const unsigned blocks = 4;
    const Managed<u64> out(size_t(blocks) * staying);
    rotate_in_loops<<<blocks, block, staying * sizeof(unsigned)>>>(out, staying);
    finish();
    for (unsigned i = 0; i < blocks * staying; i++) {
        const unsigned t = i % staying;
        unsigned value = t, history[4] = {};
        for (unsigned outer = 0; outer <= i / staying; outer++) {
            value = (value + 3) % staying;
            history[(t + outer) % 4] += value;
            value = (value + (outer == 1 ? 10 : 0)) % staying;
        }
        if (!CHECK_EQ(out[i], all_of(value, history[0], history[1], history[2], history[3],
                                     (staying + 2) / 3, 1, 0, 1)))
            break;
    }
}

/* The chip's barrier only counts waves, wherever each has stopped. */
void test_barriers_in_different_branches()
{
    compare(
        "producer and consumer waves",
        [] __device__(unsigned i) {
            __shared__ unsigned slots[64];
            unsigned total = 0;
            if (threadIdx.x >= 64) {
                for (unsigned round = 1; round <= 3; round++) {
                    slots[threadIdx.x - 64] = i * round;
                    __syncthreads();
                    __syncthreads();
                }
                return total;
            }
            for (unsigned step = 0; step < 6; step++) {
                __syncthreads();
                total += step % 2 == 0 ? slots[63 - threadIdx.x] : 0;
            }
            return total;
        },
        [](unsigned i) { return i % 128 < 64 ? 6 * (i ^ 127) : 0; }, 256);
}

__device__ __noinline__ unsigned sum_by_halves(unsigned *cells, unsigned count)
{
    __syncthreads();
    if (count == 1)
        return cells[0];
    if (threadIdx.x < count / 2)
        cells[threadIdx.x] += cells[threadIdx.x + count / 2];
    return sum_by_halves(cells, count / 2) * 3 % 1000;
}

void test_barriers_in_recursion()
{
    compare(
        "barriers in recursion, on aligned memory",
        [] __device__(unsigned) {
            __shared__ __align__(1024) unsigned cells[default_block];
            const volatile uintptr_t address = reinterpret_cast<uintptr_t>(cells);
            cells[threadIdx.x] = 1;
            return sum_by_halves(cells, default_block) + address % 1024;
        },
        [](unsigned) { return 128 * 3 * 3 * 3 * 3 * 3 * 3 * 3 % 1000; }, 256);
}

/* The turn passes from the last wave to the first, against the order in which they start. */
void test_wave_waits_for_wave()
{
    constexpr unsigned waves = 256 / warpSize;
    compare(
        "waves take turns",
        [] __device__(unsigned) {
            __shared__ volatile unsigned turn, taken;
            if (threadIdx.x == 0) {
                turn = waves - 1;
                taken = 0;
            }
            __syncthreads();
            const unsigned mine = threadIdx.x / warpSize;
            while (turn != mine) {
            }
            const unsigned before = taken;
            taken = before + 1;
            __threadfence_block();
            turn = mine - 1;
            return before;
        },
        [](unsigned i) { return waves - 1 - i % 256 / warpSize; }, 512, 256);
}

/* A chained scan, over far more blocks than run at once. */
void test_block_waits_for_earlier_block()
{
    const unsigned blocks = 300;
    const Managed<unsigned> totals(blocks);
    unsigned *published = totals;
    compare(
        "blocks look back",
        [=] __device__(unsigned) {
            __shared__ unsigned before;
            if (threadIdx.x == 0) {
                unsigned seen = 0;
                while (blockIdx.x > 0 && seen == 0)
                    seen = atomicAdd(&published[blockIdx.x - 1], 0);
                atomicExch(&published[blockIdx.x], seen + blockIdx.x + 1);
                before = seen;
            }
            __syncthreads();
            return before;
        },
        [](unsigned i) { return i / 64 * (i / 64 + 1) / 2; }, blocks * 64, 64);
}

__global__ void pass_round_grid(unsigned *cells)
{
    const cg::grid_group grid = cg::this_grid();
    const cg::thread_group plain = grid;
    unsigned value = grid.thread_rank();
    for (int round = 0; round < 5 && grid.is_valid(); round++) {
        cells[grid.thread_rank()] = value;
        grid.sync();
        value = cells[(grid.thread_rank() + 77) % grid.size()];
        plain.sync();
    }
    cells[plain.thread_rank()] = value + cg::this_multi_grid().grid_rank();
}

void test_grid_sync()
{
    const int block = 96;
    int per_unit = 0, units = 0;
    CHECK_HIP(hipOccupancyMaxActiveBlocksPerMultiprocessor(&per_unit, pass_round_grid, block, 0));
    CHECK_HIP(hipDeviceGetAttribute(&units, hipDeviceAttributeMultiprocessorCount, 0));
    const unsigned blocks = per_unit * units, count = blocks * block;
    const Managed<unsigned> cells(count);
    unsigned *argument = cells;
    void *arguments[] = {static_cast<void *>(&argument)};
    CHECK_HIP(hipLaunchCooperativeKernel(pass_round_grid, blocks, block, arguments, 0, nullptr));
    finish();
    for (unsigned i = 0; i < count; i++)
        CHECK_EQ(cells[i], (i + 5 * 77) % count);

    pass_round_grid<<<1, block>>>(cells);
    finish();
    CHECK_MSG(cells[5] == 5, "the grid of an ordinary launch is not valid");
}

} // namespace

int main()
{
    for (const dim3 block : {dim3(1), dim3(67), dim3(8, 8, 3), dim3(5, 7, 3), dim3(1, 1024)})
        test_ids(block);
    for (const unsigned staying : {1, 70, 256})
        test_barriers_in_loops(256, staying);
    test_barriers_in_loops(dim3(5, 7, 3), 105);
    test_barriers_in_different_branches();
    test_barriers_in_recursion();
    test_wave_waits_for_wave();
    test_block_waits_for_earlier_block();
    test_grid_sync();
    return check_status();
}
