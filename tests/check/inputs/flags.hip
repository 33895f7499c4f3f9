// Tickets, locks and flags as frameworks write them, lanes that meet at one address, and long runs.
#include "scenario.h"

enum class Ticket { compared, through_shared, after_fence, ignored };

template <Ticket How> __global__ void reset_tickets(unsigned long long *tickets)
{
    __shared__ unsigned long long drawn;
    bool is_last = blockIdx.x == gridDim.x - 1;
    if (threadIdx.x == 0) {
        if (How == Ticket::after_fence)
            __threadfence();
        const unsigned long long ticket = atomicAdd(tickets, 1ULL); // reset_without_ticket
        drawn = How == Ticket::after_fence ? ticket % gridDim.x : ticket;
        if (How == Ticket::compared)
            drawn = ticket + 1 == gridDim.x ? gridDim.x - 1 : 0;
    }
    __syncthreads();
    if (How != Ticket::ignored)
        is_last = drawn >= gridDim.x - 1;
    if (is_last && threadIdx.x == blockDim.x - 1)
        *tickets = 0; // reset_without_ticket
}

SCENARIO(reset_by_last_block, "nothing")
{
    auto *tickets = zeroed<unsigned long long>(1);
    reset_tickets<Ticket::compared><<<40, 128>>>(tickets);
    reset_tickets<Ticket::through_shared><<<40, 128>>>(tickets);
    reset_tickets<Ticket::after_fence><<<40, 128>>>(tickets);
}

SCENARIO(reset_without_ticket, "race")
{
    reset_tickets<Ticket::ignored><<<40, 128>>>(zeroed<unsigned long long>(1));
}

__global__ void reset_by_ticket(unsigned *tickets, unsigned chosen)
{
    __threadfence();
    if (atomicAdd(tickets, 1) == chosen) // reset_too_early
        *tickets = 1000;                 // reset_too_early
}

SCENARIO(reset_too_early, "race")
{
    reset_by_ticket<<<20, 1>>>(zeroed<unsigned>(1), 0);
}

__global__ void serve_in_turn(unsigned *drawn, unsigned *turn, unsigned *total)
{
    const unsigned own = atomicAdd(drawn, 1);
    while (*static_cast<volatile unsigned *>(turn) != own)
        continue;
    *total += own;
    __threadfence();
    *turn += 1;
}

SCENARIO(turn_is_passed_on, "nothing")
{
    serve_in_turn<<<50, 1>>>(zeroed<unsigned>(1), zeroed<unsigned>(1), zeroed<unsigned>(1));
}

// Each lane has a lock of its own. The stores between the fence and the release do not hide it.
__global__ void use_pool(int *locks, int *states, int *log, bool fences)
{
    const unsigned slot = threadIdx.x, own = blockIdx.x * blockDim.x + slot;
    for (bool done = false; !done;) {
        done = atomicCAS(&locks[slot], 0, 1) == 0;
        if (!done)
            continue;
        states[slot] = states[slot] * 3 + 1; // unlock_without_fence
        if (fences)
            __threadfence();
        for (unsigned i = 0; i < 5; i++)
            log[5 * own + i] = 1;
        locks[slot] = 0;
    }
}

SCENARIO(unlock_by_store, "nothing")
{
    use_pool<<<24, 8>>>(zeroed<int>(8), zeroed<int>(8), unwritten<int>(5 * 24 * 8), true);
}

SCENARIO(unlock_without_fence, "race")
{
    use_pool<<<24, 8>>>(zeroed<int>(8), zeroed<int>(8), unwritten<int>(5 * 24 * 8), false);
}

__global__ void pass_on(int *flags, int *data)
{
    const unsigned b = blockIdx.x;
    while (b > 0 && atomicOr(&flags[b - 1], 0) == 0)
        continue;
    data[b] = b > 0 ? data[b - 1] + flags[b - 1] : 0;
    __threadfence();
    flags[b] = 2;
}

SCENARIO(plain_flag_after_fence, "nothing")
{
    pass_on<<<16, 1>>>(zeroed<int>(16), unwritten<int>(16));
}

__global__ void store_after_fence(int *cell)
{
    __threadfence();
    *cell = int(blockIdx.x); // stores_after_fences
}

SCENARIO(stores_after_fences, "race")
{
    store_after_fence<<<2, 1>>>(zeroed<int>(1));
}

template <class T> __global__ void count_in_bins(T *bins, unsigned count, T step)
{
    const unsigned bin = threadIdx.x * 7 % count;
    bins[bin] = step + bins[bin] + step; // lanes_count lanes_count_bytes lanes_count_in_one
}

SCENARIO(lanes_count, "race")
{
    count_in_bins<<<1, 32>>>(zeroed<float>(31), 31, 1.0F);
}

SCENARIO(lanes_count_bytes, "race")
{
    count_in_bins<<<1, 32>>>(zeroed<char>(5), 5, char(1));
}

SCENARIO(lanes_count_in_one, "race")
{
    count_in_bins<<<1, 2>>>(zeroed<long>(1), 1, 1L);
}

SCENARIO(lanes_count_apart, "nothing")
{
    count_in_bins<<<1, 32>>>(zeroed<int>(32), 32, 1);
    count_in_bins<<<1, 32>>>(zeroed<int>(3), 3, 0);
}

__global__ void keep_largest(int *out, int spread)
{
    __shared__ int largest;
    largest = 0;
    const int own = 1 + int(threadIdx.x) * spread;
    if (own > largest)
        largest = own; // lanes_disagree
    *out = largest;
}

SCENARIO(lanes_disagree, "race")
{
    keep_largest<<<1, 32>>>(zeroed<int>(1), 1);
}

SCENARIO(lanes_agree, "nothing")
{
    keep_largest<<<1, 32>>>(zeroed<int>(1), 0);
}

// Lanes tag what they store, and each tries until its own tag has won.
__global__ void count_by_tags(unsigned *out)
{
    __shared__ volatile unsigned bin;
    bin = 0;
    unsigned tagged;
    do {
        tagged = threadIdx.x << 16 | ((bin & 0xffff) + 1);
        bin = tagged;
    } while (bin != tagged);
    out[threadIdx.x] = tagged;
}

SCENARIO(lanes_elect_a_winner, "nothing")
{
    count_by_tags<<<1, 32>>>(zeroed<unsigned>(32));
}

// Two blocks work, for more barriers than either has times to begin with.
__global__ void exchange(int *data, int rounds, int faulty_round, bool crosses)
{
    if (blockIdx.x % (gridDim.x - 1) != 0)
        return;
    const unsigned t = threadIdx.x;
    int *own = data + (blockIdx.x ? 256 : 0);
    own[128 + t] = 1;
    for (int round = 0; round < rounds; round++) {
        own[t] = round + int(t); // after_many_barriers in_a_large_grid blocks_after_barriers
        if (round != faulty_round)
            __syncthreads();
        const int other = own[t ^ 64]; // after_many_barriers in_a_large_grid
        __syncthreads();
        if (round == rounds - 1)
            own[128 + (t ^ 64)] += other;
    }
    if (crosses && blockIdx.x)
        own[t] = data[t]; // blocks_after_barriers
}

SCENARIO(many_barriers, "nothing")
{
    int *data = zeroed<int>(512);
    exchange<<<2, 128>>>(data, 20000, -1, false);
    exchange<<<50000, 128>>>(data, 700, -1, false);
}

SCENARIO(after_many_barriers, "race")
{
    exchange<<<2, 128>>>(zeroed<int>(512), 20000, 19990, false);
}

SCENARIO(in_a_large_grid, "race")
{
    exchange<<<50000, 128>>>(zeroed<int>(512), 700, 650, false);
}

SCENARIO(blocks_after_barriers, "race")
{
    exchange<<<50000, 128>>>(zeroed<int>(512), 700, -1, true);
}
