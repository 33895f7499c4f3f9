/* Lanes of one warp that wait for each other. warp_programs.sh has the random cases. */
#include "cuda_check.h"

enum { THREADS = 64, WARP = 32, ITEMS = 100, BLOCKS = 3 };
constexpr unsigned ALL = 0xffffffff;

struct Shared {
    int lock, total, slots[2];
    unsigned out[THREADS];
};

/* Each half fills memory for the other, in its own arm. */
__global__ void swap_in_arms(Shared *all)
{
    __shared__ unsigned cells[THREADS];
    const unsigned t = threadIdx.x;
    unsigned *out = all[blockIdx.x].out;
    if (t % WARP < 16) {
        cells[t] = 3 * t;
        __syncwarp();
        out[t] = cells[t + 16];
    } else {
        cells[t] = t * t;
        __syncwarp();
        out[t] = cells[t - 16] + 1;
    }
}

__global__ void barrier_in_arms(Shared *all)
{
    __shared__ unsigned cells[THREADS];
    const unsigned t = threadIdx.x;
    unsigned *out = all[blockIdx.x].out;
    if (t % 2) {
        cells[t] = 3 * t;
        __syncthreads();
        out[t] = cells[THREADS - 1 - t];
    } else {
        cells[t] = t * t;
        __syncthreads();
        out[t] = cells[THREADS - 1 - t] + 1;
    }
}

/* Each lane comes to the sum in a round of its own, and every fifth never does. */
__global__ void sum_in_rounds(Shared *all, unsigned rounds)
{
    const unsigned t = threadIdx.x;
    for (unsigned round = 0; round < rounds; round++) {
        if (t % 5 == 0)
            break;
        if (round != t % rounds)
            continue;
        all[blockIdx.x].out[t] = __reduce_add_sync(ALL, t);
    }
}

/* The consumer's arm comes first, and each lane waits for the other in turn. */
__global__ void produce_and_consume(Shared *all)
{
    volatile int *slot = &all[blockIdx.x].slots[threadIdx.x / WARP];
    if (threadIdx.x % WARP == 3) {
        unsigned sum = 0;
        for (int i = 0; i < ITEMS; i++) {
            while (*slot == 0) {
            }
            sum += *slot;
            *slot = 0;
        }
        all[blockIdx.x].out[threadIdx.x] = sum;
    } else if (threadIdx.x % WARP == 20) {
        for (int i = 1; i <= ITEMS; i++) {
            *slot = i;
            while (*slot != 0)
                __nanosleep(20);
        }
    }
}

__device__ __noinline__ void acquire(int *lock)
{
    while (atomicExch(lock, 1))
        __nanosleep(20);
    __threadfence();
}

/* All blocks share the lock, and the warp is whole again for the shuffle. */
__global__ void lock_then_shuffle(Shared *all)
{
    acquire(&all->lock);
    volatile int *total = &all->total;
    for (unsigned i = 0; i < threadIdx.x % 3; i++)
        *total = *total + 1;
    __threadfence();
    atomicExch(&all->lock, 0);
    all[blockIdx.x].out[threadIdx.x] = __shfl_xor_sync(ALL, threadIdx.x, 1);
}

/* Whoever comes first gets one of two slots, and gives it back. */
__global__ void share_slots(Shared *all)
{
    int *slots = all[blockIdx.x].slots, slot = threadIdx.x % 2;
    while (atomicCAS(&slots[slot], 0, 1) != 0)
        slot ^= 1;
    atomicAdd(&all[blockIdx.x].total, 1);
    atomicExch(&slots[slot], 0);
}

/* The reduction of the old tutorials, which counts on a warp that nothing has parted. */
__global__ void sum_by_volatile(Shared *all)
{
    __shared__ volatile unsigned cells[THREADS];
    const unsigned t = threadIdx.x;
    cells[t] = t;
    __syncthreads();
    for (unsigned half = WARP; half && t < WARP; half /= 2)
        cells[t] = cells[t] + cells[t + half];
    if (t == 0)
        all[blockIdx.x].total = cells[0];
}

template <class Check, class... Arguments>
static void run(void (*kernel)(Shared *, Arguments...), Check check, Arguments... arguments)
{
    Shared *all = managed_array<Shared>(BLOCKS);
    kernel<<<BLOCKS, THREADS>>>(all, arguments...);
    CHECK_KERNELS();
    for (unsigned block = 0; block < BLOCKS; block++)
        for (unsigned t = 0; t < THREADS; t++)
            check(all, all[block], t);
    CHECK_CUDA(cudaFree(all));
}

#define EACH_THREAD [](const Shared *all, const Shared &own, unsigned t)

int main()
{
    run(
        swap_in_arms, EACH_THREAD {
            CHECK_EQ(own.out[t], t % WARP < 16 ? (t + 16) * (t + 16) : 3 * (t - 16) + 1);
        });
    run(
        barrier_in_arms, EACH_THREAD {
            const unsigned other = THREADS - 1 - t;
            CHECK_EQ(own.out[t], t % 2 ? other * other : 3 * other + 1);
        });
    const auto check_sum = EACH_THREAD
    {
        unsigned sum = 0;
        for (unsigned other = t - t % WARP; t % 5 && other / WARP == t / WARP; other++)
            sum += other % 5 ? other : 0;
        CHECK_EQ(own.out[t], sum);
    };
    run(sum_in_rounds, check_sum, 7u);
    run(
        produce_and_consume,
        EACH_THREAD { CHECK_EQ(own.out[t], t % WARP == 3 ? ITEMS * (ITEMS + 1) / 2 : 0); });
    run(
        lock_then_shuffle, EACH_THREAD {
            CHECK_EQ(all->total, BLOCKS * (THREADS - 1));
            CHECK_EQ(own.out[t], t ^ 1);
        });
    run(share_slots, EACH_THREAD { CHECK_EQ(own.total, THREADS); });
    run(sum_by_volatile, EACH_THREAD { CHECK_EQ(own.total, THREADS * (THREADS - 1) / 2); });
    return check_status();
}
