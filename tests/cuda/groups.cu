/* Cooperative groups: ranks, exchanges, partitions, folds and the grid's barrier. */
#include "cuda_check.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ int wrong_line;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicExch(&wrong_line, __LINE__))

constexpr unsigned width = 16, height = 8, threads = width * height, blocks = 2;

struct triple {
    short a, b, c;
};

/* As much of cuda::atomic_ref as the groups use. */
struct counter {
    enum order { relaxed };
    unsigned *word;
    __device__ unsigned fetch_add(unsigned value, order) const { return atomicAdd(word, value); }
    __device__ void store(unsigned value, order = relaxed) const { atomicExch(word, value); }
};

__device__ unsigned sum_below(unsigned count)
{
    return count * (count - 1) / 2;
}

/* Each member's value is its rank. */
template <class Group> __device__ void check_folds(const Group &group)
{
    const unsigned rank = group.thread_rank(), size = group.size();
    EXPECT(cg::reduce(group, rank, cg::plus<unsigned>()) == sum_below(size));
    EXPECT(cg::reduce(group, 3.f - rank, cg::less<float>()) == 4.f - size);
    EXPECT(cg::inclusive_scan(group, rank) == sum_below(rank + 1));
    EXPECT(cg::exclusive_scan(group, rank + 5) == sum_below(rank) + 5 * rank);
    EXPECT(cg::exclusive_scan(group, rank + 1.0, cg::greater<double>()) == rank);
    EXPECT(group.shfl(triple{1, 2, short(rank)}, size - 1).c == size - 1);
    EXPECT(group.any(rank == size - 1) && !group.any(0));
    EXPECT(group.all(1) && !group.all(rank != 0));
    EXPECT(cg::invoke_one_broadcast(group, [=](int more) { return rank + more; }, 7) == 7);
}

template <class Group> __device__ void check_lanes(const Group &group)
{
    const unsigned rank = group.thread_rank(), size = group.size(), all = ~0U >> (32 - size);
    check_folds(group);
    EXPECT(group.shfl_up(rank, 2) == (rank >= 2 ? rank - 2 : rank));
    EXPECT(group.shfl_down((long long)rank, 1) == min(rank + 1, size - 1));
    EXPECT(group.ballot(rank % 2) == (0xaaaaaaaa & all));
    EXPECT(group.match_any(rank / 2) == (3U << (rank & ~1) & all));
    int same;
    EXPECT(group.match_all(9, same) == all && same);
}

__device__ __noinline__ void check_any_group(cg::thread_group group, unsigned rank, unsigned size)
{
    group.sync();
    EXPECT(group.thread_rank() == rank && group.size() == size);
}

__global__ void within_warps()
{
    const cg::thread_block block = cg::this_thread_block();
    const unsigned rank = threadIdx.y * width + threadIdx.x, lane = rank % 32;
    EXPECT(block.thread_rank() == rank && cg::group_size(block) == threads);
    check_any_group(block, rank, threads);

    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    EXPECT(warp.meta_group_rank() == rank / 32 && warp.meta_group_size() == threads / 32);
    check_lanes(warp);
    const auto eight = cg::tiled_partition<8>(warp);
    EXPECT(eight.meta_group_rank() == lane / 8 && eight.meta_group_size() == 4);
    EXPECT(eight.shfl_xor(rank, 5) == (rank ^ 5));
    if (eight.meta_group_rank() != 1)
        check_lanes(eight);
    check_any_group(cg::tiled_partition(block, 4), rank % 4, 4);
    check_any_group(cg::this_thread(), 0, 1);

    const cg::coalesced_group third = cg::labeled_partition(warp, 7 - lane % 3);
    EXPECT(third.thread_rank() == lane / 3 && third.size() == (lane % 3 == 2 ? 10 : 11));
    EXPECT(third.meta_group_rank() == lane % 3 && third.meta_group_size() == 3);
    check_lanes(third);
    const cg::coalesced_group four = cg::tiled_partition(third, 4);
    EXPECT(four.thread_rank() == lane / 3 % 4 && four.meta_group_rank() == lane / 12);
    EXPECT(four.size() == (lane < 24 ? 4 : third.size() - 8));
    EXPECT(four.shfl(lane, 1) == lane / 12 * 12 + 3 + lane % 3);

    const cg::coalesced_group side = cg::binary_partition(warp, lane < 5);
    EXPECT(side.size() == (lane < 5 ? 5 : 27) && side.meta_group_rank() == (lane < 5));
    if (lane % 4 == 1) {
        const cg::coalesced_group active = cg::coalesced_threads();
        EXPECT(active.shfl(lane, active.thread_rank()) == lane && active.size() <= 8);
    }
}

__global__ void across_warps(unsigned *totals)
{
    __shared__ cg::block_tile_memory<threads> memory;
    __shared__ unsigned ranks[threads];
    const cg::thread_block block = cg::this_thread_block(memory);
    const auto whole = cg::tiled_partition<threads>(block);
    const cg::thread_block_tile<64> half = cg::tiled_partition<64>(whole);
    const unsigned rank = block.thread_rank();
    EXPECT(half.meta_group_rank() == rank / 64 && half.meta_group_size() == 2);
    if (half.meta_group_rank() == 1) {
        ranks[rank] = rank;
        half.sync();
        EXPECT(ranks[rank ^ 63] == (rank ^ 63));
    }
    check_folds(whole);

    cg::reduce_update_async(half, counter{totals}, rank, cg::plus<unsigned>());
    cg::reduce_store_async(whole, counter{totals + 1}, rank, cg::greater<unsigned>());
    cg::reduce_store_async(whole, totals + 2, rank, cg::bit_or<unsigned>());
    totals[4 + cg::exclusive_scan_update(half, counter{totals + 3}, 1U)] = 1;
}

__global__ void across_blocks(unsigned *ranks)
{
    const cg::grid_group grid = cg::this_grid();
    const unsigned rank = grid.thread_rank(), size = grid.size();
    EXPECT(grid.is_valid() && size == blocks * threads && grid.block_rank() == blockIdx.y);
    EXPECT(grid.thread_index().y == rank / width && grid.dim_threads().y == blocks * height);
    for (unsigned round = 0; round < 3; round++) {
        ranks[rank] = rank + round;
        cg::sync(grid);
        EXPECT(ranks[size - 1 - rank] == size - 1 - rank + round);
        grid.barrier_wait(grid.barrier_arrive());
    }
}

int main()
{
    const dim3 block(width, height);
    unsigned *totals = managed_array<unsigned>(4 + threads);
    unsigned *ranks = managed_array<unsigned>(blocks * threads);
    within_warps<<<1, block>>>();
    across_warps<<<1, block>>>(totals);
    void *arguments[] = {&ranks};
    CHECK_CUDA(
        cudaLaunchCooperativeKernel((void *)across_blocks, dim3(1, blocks), block, arguments));
    CHECK_KERNELS();

    int line;
    CHECK_CUDA(cudaMemcpyFromSymbol(&line, wrong_line, sizeof line));
    CHECK_EQ(line, 0);
    CHECK_EQ(totals[0], threads * (threads - 1) / 2);
    CHECK_EQ(totals[1], threads - 1);
    CHECK_EQ(totals[2], threads - 1);
    for (unsigned i = 0; i < threads; i++)
        CHECK_EQ(totals[4 + i], 1);
    return check_status();
}
