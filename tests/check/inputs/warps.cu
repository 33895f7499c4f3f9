// CUDA's warps: what orders their lanes, and whether their masks are right.
#include "scenario.h"

#include <cooperative_groups.h>

constexpr unsigned all_lanes = 0xffffffff;

enum between { nothing, syncwarp, halves, chain, broken_chain, tile, vote, fence_and_vote, fence };

static __device__ void wait(between how)
{
    const unsigned lane = threadIdx.x % 32;
    if (how == fence || how == fence_and_vote)
        __threadfence_block();
    if (how == syncwarp)
        __syncwarp();
    if (how == halves)
        __syncwarp(lane < 16 ? 0x0000ffff : 0xffff0000);
    if (how == tile)
        cooperative_groups::tiled_partition<16>(cooperative_groups::this_thread_block()).sync();
    if (how == vote || how == fence_and_vote)
        __ballot_sync(all_lanes, true);
    // The upper half's accesses reach the lower half through lane 16, unless that goes there first.
    if (how == chain && lane >= 16)
        __syncwarp(0xffff0000);
    if ((how == chain || how == broken_chain) && lane <= 16)
        __syncwarp(0x0001ffff);
    if ((how == chain || how == broken_chain) && lane >= 16)
        __syncwarp(0xffff0000);
}

// ---- One lane's store, and another's load

template <class T> __global__ void pass(T *memory, int *out, between how, unsigned distance)
{
    __shared__ T staged[64];
    volatile T *cells = memory ? memory + 64 * blockIdx.x : staged;
    cells[threadIdx.x] = T(threadIdx.x); // shared_in_lockstep global_in_lockstep after_vote
    wait(how);
    out[64 * blockIdx.x + threadIdx.x] = int(cells[threadIdx.x ^ distance]); // shared_in_lockstep
}

template <class T = int> static void pass(bool in_global, between how, unsigned distance)
{
    pass<<<2, 64>>>(in_global ? zeroed<T>(128) : nullptr, zeroed<int>(128), how, distance);
}

// clang-format off
SCENARIO(shared_in_lockstep, "race")
{ pass(false, nothing, 1); }
SCENARIO(global_in_lockstep, "race")
{ pass(true, nothing, 16); }
SCENARIO(bytes_in_lockstep, "race")
{ pass<char>(false, nothing, 2); }
SCENARIO(after_vote, "race")
{ pass(false, vote, 1); }
SCENARIO(after_fence, "race")
{ pass(true, fence, 1); }
SCENARIO(across_halves, "race")
{ pass(false, halves, 16); }
SCENARIO(across_tiles, "race")
{ pass(true, tile, 16); }
SCENARIO(across_broken_chain, "race")
{ pass(false, broken_chain, 16); }
SCENARIO(across_warps, "race")
{ pass(false, syncwarp, 32); }
// clang-format on

SCENARIO(ordered, "nothing")
{
    for (int in_global = 0; in_global < 2; in_global++) {
        const struct {
            between how;
            unsigned distance;
        } cases[] = {{nothing, 0}, {syncwarp, 31}, {halves, 15},
                     {tile, 9},    {chain, 17},    {fence_and_vote, 5}};
        for (const auto &each : cases) {
            pass<int>(in_global, each.how, each.distance);
            pass<char>(in_global, each.how, each.distance);
        }
    }
}

// ---- Loads, and then a store

// All threads below `readers` read the cell, and one of the first warp changes it.
__global__ void overwrite(int *cell, int *out, between how, unsigned readers, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        if (threadIdx.x < readers)
            out[64 * blockIdx.x + threadIdx.x] = cell[blockIdx.x]; // store_in_lockstep
        wait(how);
        if (threadIdx.x == 0)
            cell[blockIdx.x] = round + 1; // store_in_lockstep
        __syncwarp();
    }
}

static void overwrite(between how, unsigned readers, int rounds = 1, unsigned blocks = 1)
{
    overwrite<<<blocks, 64>>>(zeroed<int>(blocks), zeroed<int>(64 * blocks), how, readers, rounds);
}

// clang-format off
SCENARIO(store_in_lockstep, "race")
{ overwrite(nothing, 32); }
SCENARIO(reader_in_other_half, "race")
{ overwrite(halves, 32); }
SCENARIO(reader_in_other_warp, "race")
{ overwrite(syncwarp, 33); }
// clang-format on

// The long runs use up each block's first times.
SCENARIO(loads_before_meeting, "nothing")
{
    overwrite(vote, 32);
    overwrite(halves, 16);
    overwrite(syncwarp, 32, 100, 5000);
    overwrite(vote, 32, 100, 5000);
}

// ---- Lanes of one store

struct triple {
    int a, b, c;
};

__global__ void store_alike(const triple *in, int *out, int spread)
{
    __shared__ volatile int number[2];
    __shared__ bool flag;
    __shared__ triple copy;
    number[threadIdx.x % 2] = int(threadIdx.x) * spread; // lanes_disagree
    flag = true;
    copy = *in;
    out[threadIdx.x] = number[threadIdx.x % 2] + flag + copy.b;
}

SCENARIO(lanes_agree, "nothing")
{
    store_alike<<<1, 64>>>(zeroed<triple>(1), zeroed<int>(64), 0);
}

SCENARIO(lanes_disagree, "race")
{
    store_alike<<<1, 32>>>(zeroed<triple>(1), zeroed<int>(32), 1);
}

// ---- Flags, which one lane sets or polls for its warp

__global__ void hand_over(int *data, int *flag, int *out, between sender, between receiver)
{
    const unsigned lane = threadIdx.x % 32;
    if (threadIdx.x < 32) {
        data[lane] = 1; // flag_before_other_lanes data_before_poll
        __threadfence();
        wait(sender);
        if (lane == 0)
            atomicExch(flag, 1);
    } else {
        while (lane == 0 && !atomicAdd(flag, 0))
            continue;
        wait(receiver);
        out[lane] = data[lane]; // flag_before_other_lanes data_before_poll
    }
}

static void hand_over(between sender, between receiver)
{
    hand_over<<<1, 64>>>(zeroed<int>(32), zeroed<int>(1), zeroed<int>(32), sender, receiver);
}

// clang-format off
SCENARIO(flag_for_the_warp, "nothing")
{ hand_over(syncwarp, syncwarp); hand_over(vote, vote); }
SCENARIO(flag_before_other_lanes, "race")
{ hand_over(nothing, syncwarp); }
SCENARIO(data_before_poll, "race")
{ hand_over(syncwarp, nothing); }
// clang-format on

// ---- Scopes

__global__ void count(int *counts, unsigned spread, unsigned narrow_blocks)
{
    int *own = counts + blockIdx.x * spread + threadIdx.x / 2;
    if (narrow_blocks >> blockIdx.x & 1)
        atomicAdd_block(own, 1); // first_block_is_narrow last_block_is_narrow
    else
        atomicAdd(own, 1); // first_block_is_narrow last_block_is_narrow
}

// clang-format off
SCENARIO(within_scopes, "nothing")
{ count<<<4, 64>>>(zeroed<int>(128), 32, 0x7); }
SCENARIO(first_block_is_narrow, "race")
{ count<<<4, 64>>>(zeroed<int>(32), 0, 0x1); }
SCENARIO(last_block_is_narrow, "race")
{ count<<<4, 64>>>(zeroed<int>(32), 0, 0x8); }
// clang-format on

// ---- Barriers

template <bool aligned> __global__ void two_lines(int *out)
{
    __shared__ int cells[64];
    const unsigned t = threadIdx.x;
    if (t % 2) {
        cells[t] = 1;
        aligned ? __syncthreads() : __barrier_sync(0); // split_at_syncthreads
        out[t] = cells[63 - t];
    } else {
        cells[t] = 2;
        aligned ? __syncthreads() : __barrier_sync(0); // split_at_syncthreads
        out[t] = cells[t + 1];
    }
}

// clang-format off
SCENARIO(split_at_syncthreads, "barrier")
{ two_lines<true><<<1, 64>>>(zeroed<int>(64)); }
SCENARIO(split_at_unaligned_barrier, "nothing")
{ two_lines<false><<<1, 64>>>(zeroed<int>(64)); }
// clang-format on

__global__ void swap_blocks(int *data, bool waits_for_reads)
{
    const auto grid = cooperative_groups::this_grid();
    const unsigned own = blockIdx.x * 64 + threadIdx.x;
    for (int round = 0; round < 3; round++) {
        const int other = data[own ^ 64]; // grid_sync_missing
        if (waits_for_reads || round < 2)
            grid.sync();
        data[own] = other + 1; // grid_sync_missing
        grid.sync();
    }
}

static void swap_blocks_twice(bool waits_for_reads)
{
    int *data = zeroed<int>(256);
    void *arguments[] = {&data, &waits_for_reads};
    for (unsigned blocks = 2; blocks <= 4; blocks += 2)
        OK(cudaLaunchCooperativeKernel(swap_blocks, blocks, 64, arguments, 0, nullptr));
}

// clang-format off
SCENARIO(grid_syncs, "nothing")
{ swap_blocks_twice(true); }
SCENARIO(grid_sync_missing, "race")
{ swap_blocks_twice(false); }
// clang-format on

// Warps 0 and 1 meet, and so do 2 and 3.
__global__ void pairs(int *out, unsigned distance, bool meets_again)
{
    __shared__ int cells[128];
    const unsigned t = threadIdx.x;
    for (int round = 0; round < 3; round++) {
        cells[t] = round; // other_pair next_round
        __nvvm_barrier_sync_cnt(1 + t / 64, 64);
        out[t] = cells[t ^ distance]; // other_pair next_round
        if (meets_again)
            __nvvm_barrier_sync_cnt(1 + t / 64, 64);
    }
}

// clang-format off
SCENARIO(own_pair, "nothing")
{ pairs<<<1, 128>>>(zeroed<int>(128), 33, true); }
SCENARIO(other_pair, "race")
{ pairs<<<1, 128>>>(zeroed<int>(128), 64, true); }
SCENARIO(next_round, "race")
{ pairs<<<1, 128>>>(zeroed<int>(128), 32, false); }
// clang-format on

// ---- Masks

// The lanes below `callers` shuffle, the lower half with the first mask.
__global__ void shuffle(int *out, unsigned callers, unsigned low, unsigned high, int source,
                        bool others_return)
{
    const unsigned lane = threadIdx.x, mask = lane < 16 ? low : high;
    int value = int(lane);
    if (lane >= callers && others_return)
        return;
    if (lane < callers)
        value = __shfl_sync(mask, value, source); // own_lane_missing masks_differ lane_never_comes
    __syncthreads();                              // lane_never_comes
    out[lane] = value;                            // source_outside_mask source_has_returned
}

// clang-format off
SCENARIO(own_lane_missing, "warp-mask")
{ shuffle<<<1, 32>>>(zeroed<int>(32), 16, 0x7fff, 0, 0, true); }
SCENARIO(masks_differ, "warp-mask")
{ shuffle<<<1, 32>>>(zeroed<int>(32), 32, 0xffff, all_lanes, 0, true); }
SCENARIO(lane_never_comes, "warp-mask")
{ shuffle<<<1, 32>>>(zeroed<int>(32), 16, all_lanes, 0, 0, false); }
SCENARIO(source_outside_mask, "inactive-lane")
{ shuffle<<<1, 32>>>(zeroed<int>(32), 32, 0xffff, 0xffff0000, 3, true); }
SCENARIO(source_has_returned, "inactive-lane")
{ shuffle<<<1, 32>>>(zeroed<int>(32), 16, all_lanes, 0, 20, true); }
// clang-format on

SCENARIO(right_masks, "nothing")
{
    shuffle<<<1, 32>>>(zeroed<int>(32), 16, 0xffff, 0, 3, false);
    shuffle<<<1, 32>>>(zeroed<int>(32), 20, all_lanes, all_lanes, 19, true);
    shuffle<<<1, 20>>>(zeroed<int>(32), 32, all_lanes, all_lanes, 19, false);
}

// Each lane goes round as often as its number says, and so skips others' meetings.
__global__ void uneven(int *out)
{
    for (unsigned round = 0; round < threadIdx.x; round++)
        out[threadIdx.x] += __any_sync(all_lanes, round == 3); // lanes_leave_loop
    __syncwarp();                                              // lanes_leave_loop
}

SCENARIO(lanes_leave_loop, "warp-mask")
{
    uneven<<<1, 32>>>(zeroed<int>(32));
}

// ---- Unwritten values

struct record {
    double weight;
    float parts[5];
};

// CUDA returns it as one value.
static __device__ record make_record(int written)
{
    record made;
    made.weight = 1;
    if (written > 1)
        made.parts[1] = 2;
    return made;
}

__global__ void use_values(int *out, int written, unsigned setters, unsigned mask)
{
    int own;
    if (threadIdx.x < setters)
        own = 1;
    const record got = make_record(written);
    int sum = int(got.weight + got.parts[1]);
    if (mask >> threadIdx.x & 1)
        sum += __reduce_add_sync(mask, own);
    if (threadIdx.x == 0)
        *out = sum; // returned_unwritten reduced_unwritten
}

// clang-format off
SCENARIO(all_written, "nothing")
{ use_values<<<1, 32>>>(zeroed<int>(1), 2, 8, 0xff); }
SCENARIO(returned_unwritten, "uninitialized")
{ use_values<<<1, 32>>>(zeroed<int>(1), 1, 8, 0xff); }
SCENARIO(reduced_unwritten, "uninitialized")
{ use_values<<<1, 32>>>(zeroed<int>(1), 2, 8, 0x1ff); }
// clang-format on

// ---- Alignment: no instruction needs more than 16 bytes

struct __align__(32) Wide {
    int first;
};

__global__ void set_first(Wide *wide)
{
    wide->first = 1; // short_of_widest_access
}

SCENARIO(short_of_declared_alignment, "nothing")
{
    set_first<<<1, 1>>>(reinterpret_cast<Wide *>(zeroed<int>(16) + 4));
}

SCENARIO(short_of_widest_access, "misaligned")
{
    set_first<<<1, 1>>>(reinterpret_cast<Wide *>(zeroed<int>(16) + 2));
}
