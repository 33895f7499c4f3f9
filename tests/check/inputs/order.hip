// Races and inactive lanes.
#include "scenario.h"

#include <hip/hip_cooperative_groups.h>

__global__ void rotate(int *out, bool second_barrier)
{
    __shared__ int tile[128];
    const int t = int(threadIdx.x);
    tile[t] = t;
    __syncthreads();
    const int next = tile[(t + 64) % 128]; // write_after_read
    if (second_barrier)
        __syncthreads();
    tile[t] = next; // write_after_read
    out[t] = next;
}

SCENARIO(write_after_read, "race")
{
    rotate<<<1, 128>>>(zeroed<int>(128), false);
}

SCENARIO(barrier_between, "nothing")
{
    rotate<<<1, 128>>>(zeroed<int>(128), true);
}

// The writer's own read must not hide the other block's, whichever came first.
__global__ void one_writes(int *cell, int *out, unsigned writer)
{
    out[blockIdx.x] = *cell; // first_block_writes last_block_writes
    if (blockIdx.x == writer)
        *cell = 1; // first_block_writes last_block_writes
}

SCENARIO(first_block_writes, "race")
{
    one_writes<<<4, 1>>>(zeroed<int>(1), zeroed<int>(4), 0);
}

SCENARIO(last_block_writes, "race")
{
    one_writes<<<4, 1>>>(zeroed<int>(1), zeroed<int>(4), 3);
}

// An access of 16 bytes in assembly is atomic, and a narrower one is only volatile.
__global__ void store_in_assembly(__int128 *cell, bool wide)
{
    const __int128 value = blockIdx.x;
    if (wide)
        asm volatile("flat_store_dwordx4 %0, %1" ::"v"(cell), "v"(value) : "memory");
    else if (blockIdx.x == 0)
        asm volatile("flat_store_dword %0, %1" ::"v"(cell), "v"(7) : "memory"); // assembly_store
    else
        *reinterpret_cast<int *>(cell) = 1; // assembly_store
}

SCENARIO(assembly_store, "race")
{
    store_in_assembly<<<2, 1>>>(zeroed<__int128>(1), false);
}

SCENARIO(wide_assembly_stores, "nothing")
{
    store_in_assembly<<<2, 1>>>(zeroed<__int128>(1), true);
}

__global__ void set_byte(char *bytes, unsigned period)
{
    bytes[blockIdx.x % period] = char(blockIdx.x); // same_byte
}

SCENARIO(neighbouring_bytes, "nothing")
{
    set_byte<<<64, 1>>>(zeroed<char>(64), 64);
}

SCENARIO(same_byte, "race")
{
    set_byte<<<64, 1>>>(zeroed<char>(64), 63);
}

__global__ void all_agree(int *cell, int *out)
{
    __shared__ int copy;
    copy = *cell = 5;
    if (gridDim.x == 1)
        __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = *static_cast<volatile int *>(&copy) + *cell;
}

SCENARIO(same_value, "nothing")
{
    all_agree<<<256, 128>>>(unwritten<int>(1), unwritten<int>(256 * 128));
}

__global__ void some_agree(int *out)
{
    __shared__ int found;
    if (threadIdx.x < 128)
        found = 1;            // reader_did_not_store
    out[threadIdx.x] = found; // reader_did_not_store
}

SCENARIO(reader_did_not_store, "race")
{
    some_agree<<<1, 192>>>(unwritten<int>(192));
}

__global__ void take_turns(int *out)
{
    __shared__ volatile int turn;
    __shared__ int sum;
    const int wave = int(threadIdx.x) / warpSize;
    turn = sum = 0;
    __syncthreads();
    while (turn != 3 - wave)
        continue;
    sum = sum * 2 + wave;
    __threadfence_block();
    turn = 4 - wave;
    if (wave == 0)
        *out = sum;
}

SCENARIO(waves_take_turns, "nothing")
{
    hipDeviceProp_t device;
    OK(hipGetDeviceProperties(&device, 0));
    take_turns<<<1, 4 * device.warpSize>>>(unwritten<int>(1));
}

__global__ void add_then_read(int *total, int *out)
{
    atomicAdd(total, 1);      // atomic_and_plain
    out[blockIdx.x] = *total; // atomic_and_plain
}

SCENARIO(atomic_and_plain, "race")
{
    add_then_read<<<4, 1>>>(zeroed<int>(1), zeroed<int>(4));
}

__global__ void add_by_swapping(int *total)
{
    int seen = *total, guess;
    do {
        guess = seen;
        seen = atomicCAS(total, guess, guess + 1);
    } while (seen != guess);
}

SCENARIO(compare_and_swap_loop, "nothing")
{
    add_by_swapping<<<8, 64>>>(zeroed<int>(1));
}

// The guess is read field by field, or word by word through a local array.
__global__ void add_pairs_by_swapping(float2 *total, int words)
{
    union pair {
        float2 parts;
        float words[2];
        unsigned long long whole;
    } guess, copy;
    auto add_one = [total](pair seen) {
        for (unsigned long long expected = ~seen.whole; seen.whole != expected;) {
            expected = seen.whole;
            const pair sum = {{seen.parts.x + 1, seen.parts.y + 1}};
            seen.whole = atomicCAS(&reinterpret_cast<pair *>(total)->whole, expected, sum.whole);
        }
    };
    guess.words[0] = total->x;
    guess.words[1] = total->y;
    add_one(guess);
    for (int i = 0; i < words; i++)
        copy.words[i] = reinterpret_cast<float *>(total)[i];
    add_one(copy);
}

SCENARIO(guess_in_parts, "nothing")
{
    add_pairs_by_swapping<<<4, 128>>>(zeroed<float2>(1), 2);
}

__global__ void add_under_lock(int *locks, int *total, unsigned lock_count, int fence)
{
    int *lock = &locks[blockIdx.x % lock_count];
    while (atomicCAS(lock, 0, 1) != 0)
        continue;
    *total += 1; // two_locks no_fence fence_of_block
    if (fence == 2)
        __threadfence();
    if (fence == 1)
        __threadfence_block();
    atomicExch(lock, 0);
}

SCENARIO(lock, "nothing")
{
    add_under_lock<<<64, 1>>>(zeroed<int>(2), zeroed<int>(1), 1, 2);
}

SCENARIO(two_locks, "race")
{
    add_under_lock<<<64, 1>>>(zeroed<int>(2), zeroed<int>(1), 2, 2);
}

SCENARIO(no_fence, "race")
{
    add_under_lock<<<64, 1>>>(zeroed<int>(2), zeroed<int>(1), 1, 0);
}

SCENARIO(fence_of_block, "race")
{
    add_under_lock<<<64, 1>>>(zeroed<int>(2), zeroed<int>(1), 1, 1);
}

// Each block waits for the one before, and reads what the first one wrote.
__global__ void chain(volatile int *flags, int *data)
{
    const unsigned t = threadIdx.x, b = blockIdx.x;
    while (t == 0 && b > 0 && !flags[b - 1])
        continue;
    __syncthreads();
    data[b * 128 + t] = b > 0 ? data[127 - t] + 1 : 0;
    __threadfence();
    __syncthreads();
    if (t == 0)
        flags[b] = 1;
}

SCENARIO(volatile_flags, "nothing")
{
    chain<<<16, 128>>>(zeroed<int>(16), unwritten<int>(16 * 128));
}

__global__ void swap_halves(int *data, int rounds, bool both)
{
    const unsigned own = blockIdx.x * 64 + threadIdx.x;
    for (int round = 0; round < rounds; round++) {
        const int other = data[own ^ 64]; // grid_barrier_missing
        if (both || round < rounds - 1)
            cooperative_groups::this_grid().sync();
        data[own] = other + 1; // grid_barrier_missing
        cooperative_groups::this_grid().sync();
    }
}

static void launch_swaps(bool both)
{
    int *data = zeroed<int>(128), rounds = 5;
    void *arguments[] = {&data, &rounds, &both};
    OK(hipLaunchCooperativeKernel(swap_halves, 2, 64, arguments, 0, nullptr));
}

SCENARIO(grid_barrier, "nothing")
{
    launch_swaps(true);
}

SCENARIO(grid_barrier_missing, "race")
{
    launch_swaps(false);
}

__global__ void increment(int *data)
{
    data[threadIdx.x] += 1; // two_streams copy_too_early free_too_early non_blocking
}

SCENARIO(two_streams, "race")
{
    int *data = zeroed<int>(64), *other = zeroed<int>(1), host = 0;
    hipStream_t second = new_stream(0);
    increment<<<1, 64, 0, new_stream(0)>>>(data);
    OK(hipMemcpyAsync(other, &host, sizeof host, hipMemcpyHostToDevice, second));
    increment<<<1, 64, 0, second>>>(data);
}

SCENARIO(null_stream_between, "nothing")
{
    int *data = zeroed<int>(64);
    increment<<<1, 64, 0, new_stream(0)>>>(data);
    increment<<<1, 64>>>(data);
    increment<<<1, 64, 0, new_stream(0)>>>(data);
}

SCENARIO(non_blocking, "race")
{
    int *data = zeroed<int>(64);
    increment<<<1, 64>>>(data);
    increment<<<1, 64, 0, new_stream()>>>(data);
}

SCENARIO(copy_too_early, "race")
{
    int *data = zeroed<int>(64);
    increment<<<1, 64, 0, new_stream()>>>(data);
    fetch(data);
}

SCENARIO(free_too_early, "race")
{
    int *data;
    hipStream_t owner = new_stream();
    OK(hipMallocAsync(&data, 256, owner));
    OK(hipMemsetAsync(data, 0, 256, owner));
    OK(hipStreamSynchronize(owner));
    increment<<<1, 64, 0, new_stream()>>>(data);
    OK(hipFreeAsync(data, owner));
}

SCENARIO(host_waits_between, "nothing")
{
    int *data = zeroed<int>(64);
    hipStream_t first = new_stream(), second = new_stream();
    increment<<<1, 64, 0, first>>>(data);
    OK(hipStreamSynchronize(first));
    increment<<<1, 64, 0, second>>>(data);
    while (hipStreamQuery(second) == hipErrorNotReady)
        continue;
    increment<<<1, 64, 0, first>>>(data);
}

SCENARIO(event_between, "nothing")
{
    int *data = zeroed<int>(64);
    hipStream_t streams[] = {new_stream(), new_stream()};
    hipEvent_t event;
    OK(hipEventCreate(&event));
    increment<<<1, 64, 0, new_stream()>>>(zeroed<int>(64));
    for (int i = 0; i < 50; i++) {
        increment<<<1, 64, 0, streams[i % 2]>>>(data);
        OK(hipEventRecord(event, streams[i % 2]));
        OK(hipStreamWaitEvent(streams[1 - i % 2], event, 0));
    }
}

// So many that the checker's clock starts again.
SCENARIO(many_launches, "nothing")
{
    int *data = zeroed<int>(1);
    hipStream_t streams[] = {new_stream(), new_stream()};
    for (int turn = 0; turn < 300; turn++) {
        for (int i = 0; i < 1000; i++)
            increment<<<1, 1, 0, streams[turn % 2]>>>(data);
        OK(hipStreamSynchronize(streams[turn % 2]));
    }
    puts(fetch(data) == 300000 ? "" : "failed: wrong count");
}

SCENARIO(value_between, "nothing")
{
    int *data = zeroed<int>(64), *flag = zeroed<int>(1);
    hipStream_t waiter = new_stream(), writer = new_stream();
    OK(hipStreamWaitValue32(waiter, flag, 1, hipStreamWaitValueEq));
    increment<<<1, 64, 0, waiter>>>(data);
    increment<<<1, 64, 0, writer>>>(data);
    OK(hipStreamWriteValue32(writer, flag, 1, 0));
}

__global__ void sum_some(double *out, int count, bool careful)
{
    const int t = int(threadIdx.x);
    if (t >= count)
        return;
    double sum = t;
    for (int step = 16; step > 0; step /= 2) {
        const double other = __shfl_down(sum, step); // sum_with_inactive
        if (!careful || t + step < count)
            sum += other;
    }
    if (t == 0)
        *out = sum; // sum_with_inactive
}

SCENARIO(sum_with_inactive, "inactive-lane")
{
    sum_some<<<1, 64>>>(zeroed<double>(1), 20, false);
}

SCENARIO(inactive_ignored, "nothing")
{
    sum_some<<<1, 64>>>(zeroed<double>(1), 20, true);
}

// A long loop that lanes leave at different times runs one thread at a time, so there lockstep
// orders nothing. Each lane reads the cell `shift` from its own.
__device__ uint64_t scramble(uint64_t x, int depth) // stays a call, and so is compiled once
{
    if (depth)
        x += scramble(x * x, depth - 1);
#pragma unroll
    for (int i = 1; i <= 40; i++)
        x = x * x + (x >> i);
    return x;
}

template <int... Depths> __global__ void hand_on(int *const *arrays, int shift)
{
    int *cells = arrays[0], own = threadIdx.x, seen = 0;
    for (int round = 0; round < own % 3 + 1; round++) {
        cells[own] = int((scramble(seen + round, Depths) + ...) % 100) + own;
        seen += cells[(own + shift) % 32];
    }
    arrays[1][own] = seen;
}

template <int... Depths> static void launch_hand_on(int shift)
{
    int *arrays[] = {zeroed<int>(32), zeroed<int>(32)};
    int **table = unwritten<int *>(2);
    OK(hipMemcpy(table, arrays, sizeof arrays, hipMemcpyHostToDevice));
    hand_on<Depths...><<<1, 32>>>(table, shift);
}

SCENARIO(lanes_meet_in_a_long_loop, "race")
{
    launch_hand_on<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>(1);
}

SCENARIO(lanes_keep_apart_in_a_long_loop, "nothing")
{
    launch_hand_on<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15>(0);
}

SCENARIO(lanes_meet_in_a_short_loop, "nothing")
{
    launch_hand_on<1>(1);
}
