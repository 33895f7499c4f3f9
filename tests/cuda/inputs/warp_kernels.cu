/* The kernels named together_* keep their lanes together, and the compiler must see that. In those
 * named apart_*, a lane may wait for one that is held back. */
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;
constexpr unsigned ALL = 0xffffffff;
#define KERNEL(name) extern "C" __global__ void name(int *a, int *b, int n)

__device__ int warp_sum(int x)
{
    for (int by = warpSize / 2; by; by /= 2)
        x += __shfl_down_sync(ALL, x, by);
    return x;
}

__device__ int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

KERNEL(together_block_sums)
{
    __shared__ int sums[32];
    for (int row = blockIdx.x; row < n; row += gridDim.x) {
        int x = 0;
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            x += a[row * n + i];
        x = warp_sum(x);
        if (threadIdx.x % 32 == 0)
            sums[threadIdx.x / 32] = x;
        __syncthreads();
        if (threadIdx.x < 32)
            x = warp_sum(threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0);
        b[row] += warp_sum(x);
        __syncthreads();
    }
}

KERNEL(together_row_for_each_warp)
{
    const int t = threadIdx.y * blockDim.x + threadIdx.x;
    for (int row = (blockIdx.x * blockDim.x * blockDim.y + t) / warpSize; row < n; row += 64) {
        if (a[row] == 0)
            continue;
        int x = 0;
        for (int i = a[row] + t % 32; i < a[row + 1]; i += 32)
            x += b[i];
        b[row] = warp_sum(x);
    }
}

KERNEL(together_after_returns)
{
    int x = thread_number();
    if (x >= n)
        return;
    if (a[x] > 0) {
        if (b[x] == 7)
            return;
        b[x] = 1;
    }
    for (int i = 0; i < n; i++)
        x = warp_sum(x);
    a[x] = 1;
}

KERNEL(together_active_lanes)
{
    for (int i = thread_number(); i < n; i += 4096) {
        if (a[i] <= 0)
            continue;
        const unsigned lanes = __activemask(), leader = __ffs(lanes) - 1;
        int first;
        if (threadIdx.x % 32 == leader)
            first = atomicAdd(b, __popc(lanes));
        b[__shfl_sync(lanes, first, leader)] = i;
    }
}

KERNEL(together_ballot)
{
    for (int first = 0; first < n; first += blockDim.x) {
        const int i = first + threadIdx.x;
        const unsigned lanes = __ballot_sync(ALL, a[i] > 0);
        if (a[i] > 0)
            b[i] = __reduce_add_sync(lanes, i) + __ballot_sync(lanes, i % 3);
    }
}

KERNEL(together_tiles)
{
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    for (int row = thread_number() / 8; row < n; row += 512) {
        int x = cg::reduce(tile, a[row * 8 + tile.thread_rank()], cg::plus<int>());
        while (tile.any(x > 100))
            x = tile.shfl_xor(x, 1) / 2;
        b[row] = tile.shfl(x, 0);
        tile.sync();
    }
}

KERNEL(together_coalesced)
{
    for (int i = thread_number(); a[i]; i += 4096) {
        const auto group = cg::coalesced_threads();
        b[i] = group.shfl(i, 0) + cg::labeled_partition(group, a[i]).ballot(i > n);
    }
}

KERNEL(together_work_queue)
{
    for (;;) {
        int item;
        if (threadIdx.x % 32 == 0)
            item = atomicAdd(b, n);
        item = __shfl_sync(ALL, item, 0);
        if (item >= 1000)
            return;
        a[item] = warp_sum(a[item + threadIdx.x]);
    }
}

KERNEL(together_updates)
{
    int seen = *a, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(a, assumed, __float_as_int(fmaxf(__int_as_float(assumed), n)));
    } while (seen != assumed);
    for (seen = *b; seen < n && (assumed = atomicCAS(b, seen, n)) != seen;)
        seen = assumed;
    b[thread_number()] = seen;
}

KERNEL(together_search)
{
    const volatile int *states = b;
    int i = thread_number();
    while (i < n && states[a[i]] < n)
        i++;
    b[thread_number()] = i;
}

KERNEL(together_grid_barriers)
{
    for (int i = 0; i < n; i++) {
        b[thread_number()] += a[i];
        cg::this_grid().sync();
    }
}

KERNEL(together_one_lane_waits)
{
    if (threadIdx.x % 32 == 0)
        while (*(volatile int *)a < n) {
        }
    __syncwarp();
    b[thread_number()] = 1;
}

KERNEL(apart_rounds)
{
    for (int i = 0; i < n; i++)
        if (a[i + threadIdx.x])
            b[i] = warp_sum(i);
}

KERNEL(apart_tiles)
{
    const auto tile = cg::tiled_partition<16>(cg::this_thread_block());
    for (int row = thread_number() / 8; row < n; row += 512)
        b[row] = tile.shfl(row, 0);
    a[thread_number()] = tile.shfl(n * threadIdx.x, 1);
}

KERNEL(apart_lock_bit)
{
    int seen = *a, open;
    do {
        open = seen & ~1;
        seen = atomicCAS(a, open, open | 1);
    } while (seen != open);
    atomicExch(a, seen + 2 * n);
}

int main() {}
