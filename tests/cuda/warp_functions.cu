/* Each function of a warp or a barrier, for lanes that come to it together. */
#include "cuda_check.h"

#include <algorithm>

enum { THREADS = 128, WARP = 32, RESULTS = 20, GROUPINGS = 4, ROUNDS = 5 };
constexpr unsigned ALL = 0xffffffff;

/* The whole warp, tiles, a scattered set and its complement, and lanes alone. */
__host__ __device__ unsigned mask_of(int grouping, unsigned lane)
{
    const unsigned thirds = 0x49249249;
    switch (grouping) {
    case 0: return ALL;
    case 1: return 0xffu << (lane & ~7u);
    case 2: return lane % 3 ? ~thirds : thirds;
    default: return 1u << lane;
    }
}

__host__ __device__ unsigned value_of(unsigned thread)
{
    return (thread * 0x9e3779b9u) | 0x11;
}
__host__ __device__ unsigned long long key_of(unsigned thread)
{
    return (unsigned long long)(thread % 2) << 40 | thread % 3;
}

__global__ void combine(unsigned (*out)[RESULTS], int grouping)
{
    const unsigned t = threadIdx.x, mask = mask_of(grouping, t % WARP), value = value_of(t);
    unsigned *result = out[t];
    int same;
    *result++ = __reduce_add_sync(mask, value);
    *result++ = __reduce_min_sync(mask, int(value));
    *result++ = __reduce_max_sync(mask, int(value));
    *result++ = __reduce_min_sync(mask, value);
    *result++ = __reduce_max_sync(mask, value);
    *result++ = __reduce_and_sync(mask, value);
    *result++ = __reduce_or_sync(mask, value & 0x10101010 << t % 2);
    *result++ = __reduce_xor_sync(mask, value);
    *result++ = __match_any_sync(mask, t % 5);
    *result++ = __match_any_sync(mask, key_of(t));
    *result++ = __match_all_sync(mask, t / 8, &same);
    *result++ = same;
    *result++ = __match_all_sync(mask, (unsigned long long)(t / 8) << 32, &same);
    *result++ = same;
    *result++ = __ballot_sync(mask, t % 7 == 0);
    *result++ = __any_sync(mask, t % 19 == 0);
    *result++ = __all_sync(mask, t % 19 != 0);
    *result++ = __uni_sync(mask, t % 32 < 12);
    *result++ = __shfl_sync(mask, value, 31 - __clz(mask));
    *result++ = __activemask() >> t % WARP & 1;
}

static void check_combined(const unsigned *got, int grouping, unsigned t)
{
    const unsigned mask = mask_of(grouping, t % WARP);
    unsigned want[RESULTS] = {0, 0x7fffffff, 0x80000000, ALL, 0, ALL};
    bool same = true, agrees = true;
    for (unsigned lane = 0; lane < WARP; lane++) {
        const unsigned other = t - t % WARP + lane, value = value_of(other);
        if (!(mask >> lane & 1))
            continue;
        want[0] += value;
        want[1] = std::min(int(want[1]), int(value));
        want[2] = std::max(int(want[2]), int(value));
        want[3] = std::min(want[3], value);
        want[4] = std::max(want[4], value);
        want[5] &= value;
        want[6] |= value & 0x10101010 << other % 2;
        want[7] ^= value;
        want[8] |= unsigned(other % 5 == t % 5) << lane;
        want[9] |= unsigned(key_of(other) == key_of(t)) << lane;
        same &= other / 8 == t / 8;
        want[14] |= unsigned(other % 7 == 0) << lane;
        want[15] |= other % 19 == 0;
        agrees &= (lane < 12) == (t % WARP < 12);
        want[18] = value;
    }
    want[10] = want[12] = same ? mask : 0;
    want[11] = want[13] = same;
    want[16] = !want[15];
    want[17] = agrees;
    want[19] = 1;
    for (int i = 0; i < RESULTS; i++)
        CHECK_EQ(got[i], want[i]);
}

__global__ void shuffle(unsigned (*out)[RESULTS], int by, int width)
{
    const unsigned t = threadIdx.x;
    out[t][0] = __shfl_sync(ALL, t, by, width);
    out[t][1] = __shfl_up_sync(ALL, t, by, width);
    out[t][2] = __shfl_down_sync(ALL, t, by, width);
    out[t][3] = __shfl_xor_sync(ALL, t, by, width);
}

static void check_shuffled(const unsigned *got, unsigned t, unsigned by, unsigned width)
{
    const unsigned first = t - t % width, end = first + width;
    CHECK_EQ(got[0], first + by % width);
    CHECK_EQ(got[1], t >= first + by ? t - by : t);
    CHECK_EQ(got[2], t + by < end ? t + by : t);
    CHECK_EQ(got[3], (t ^ by) < end ? t ^ by : t);
}

/* CUDA has these only as PTX. */
__device__ void arrive_at(unsigned barrier,
                          unsigned threads) __asm__("llvm.nvvm.barrier.cta.arrive.aligned.count");
__device__ unsigned count_at(unsigned barrier, unsigned threads,
                             bool vote) __asm__("llvm.nvvm.barrier.cta.red.popc.aligned.count");

/* The first warp fills a buffer for the second, while the other two have a barrier of their own. */
__global__ void hand_over(unsigned (*out)[RESULTS])
{
    enum { FULL = 1, EMPTY, OTHERS };
    __shared__ unsigned buffer[WARP], pair[2 * WARP];
    const unsigned t = threadIdx.x, warp = t / WARP;
    unsigned sum = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        if (warp == 0) {
            __barrier_sync_count(EMPTY, 2 * WARP);
            buffer[t] = t + 100 * round;
            arrive_at(FULL, 2 * WARP);
        } else if (warp == 1) {
            arrive_at(EMPTY, 2 * WARP);
            __barrier_sync_count(FULL, 2 * WARP);
            sum += buffer[2 * WARP - 1 - t];
        } else {
            pair[t - 2 * WARP] = t + round;
            __barrier_sync_count(OTHERS, 2 * WARP);
            sum += pair[(t ^ WARP) - 2 * WARP];
            __barrier_sync_count(OTHERS, 2 * WARP);
        }
    }
    out[t][0] = sum;
    if (warp >= 2)
        out[t][1] = count_at(OTHERS, 2 * WARP, t < 100);
    __barrier_sync(5);
}

__global__ void count(unsigned (*out)[RESULTS])
{
    const unsigned t = threadIdx.x;
    if (t % 50 == 0)
        return;
    out[t][0] = __syncthreads_count(t % 2);
    out[t][1] = __syncthreads_and(t % 50) + 2 * __syncthreads_and(t != 7);
    out[t][2] = __syncthreads_or(t == 7) + 2 * __syncthreads_or(t == 50);
}

int main()
{
    auto out = managed_array<unsigned[RESULTS]>(THREADS);
    for (int grouping = 0; grouping < GROUPINGS; grouping++) {
        combine<<<1, THREADS>>>(out, grouping);
        CHECK_KERNELS();
        for (unsigned t = 0; t < THREADS; t++)
            check_combined(out[t], grouping, t);
    }
    for (int width = 2; width <= WARP; width *= 4) {
        for (int by : {0, 1, 5, 17, 31}) {
            shuffle<<<1, THREADS>>>(out, by, width);
            CHECK_KERNELS();
            for (unsigned t = 0; t < THREADS; t++)
                check_shuffled(out[t], t, by, width);
        }
    }
    hand_over<<<1, THREADS>>>(out);
    CHECK_KERNELS();
    const unsigned rounds = ROUNDS * (ROUNDS - 1) / 2;
    for (unsigned t = WARP; t < 2 * WARP; t++)
        CHECK_EQ(out[t][0], ROUNDS * (2 * WARP - 1 - t) + 100 * rounds);
    for (unsigned t = 2 * WARP; t < THREADS; t++) {
        CHECK_EQ(out[t][0], ROUNDS * (t ^ WARP) + rounds);
        CHECK_EQ(out[t][1], 100 - 2 * WARP);
    }
    count<<<1, THREADS>>>(out);
    CHECK_KERNELS();
    for (unsigned t = 1; t < THREADS; t += 2) {
        CHECK_EQ(out[t][0], THREADS / 2);
        CHECK_EQ(out[t][1], 1);
        CHECK_EQ(out[t][2], 1);
    }
    return check_status();
}
