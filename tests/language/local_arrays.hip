// Local arrays whose size is only known when the kernel runs.
#include "check.h"

#include <hip/hip_runtime.h>

#include <cstdint>

#pragma clang diagnostic ignored "-Wvla-cxx-extension"

constexpr int threads = 100;

__host__ __device__ int fill_and_pick(int count, int seed)
{
    int cells[count];
    for (int i = 0; i < count; i++)
        cells[i] = i * seed + 1;
    return cells[seed % count];
}

// Together the rounds would need more than there is, so each must give its array back.
__host__ __device__ int in_rounds(int t)
{
    int sum = 0;
    for (int round = 0; round < 600 + t; round++) {
        if ((t + round) % 5 == 0)
            continue;
        sum += fill_and_pick(40 + (t + round) % 50, round) + fill_and_pick(24, t);
    }
    return sum;
}

struct Link {
    Link *next;
    int value;
};

// Every call of alloca gives memory of its own, even at a constant size.
__host__ __device__ int in_list(int t)
{
    Link *list = nullptr;
    for (int i = 0; i < t % 9; i++) {
        auto *link = static_cast<Link *>(__builtin_alloca(sizeof(Link)));
        *link = {list, i + t};
        list = link;
    }
    int sum = 0;
    for (; list; list = list->next)
        sum = sum * 3 + list->value;
    return sum;
}

__host__ __device__ int in_recursion(int t, int depth = 0)
{
    char cells[t % 7 + 1];
    for (int i = 0; i <= t % 7; i++)
        cells[i] = char(i + depth);
    int below = depth < t % 3 ? in_recursion(t, depth + 1) : 0;
    return below * 10 + cells[(t + below) % (t % 7 + 1)];
}

__host__ __device__ int misalignment(int t)
{
    auto *odd = static_cast<volatile char *>(__builtin_alloca(t + 1));
    odd[t] = 0;
    return int(uintptr_t(__builtin_alloca_with_align(t + 1, 128 * 8)) % 128) + odd[t];
}

enum { ROUNDS, LIST, RECURSION, ALIGNMENT, BARRIER, RESULTS };

__global__ void use_arrays(int (*out)[RESULTS], int count)
{
    int t = threadIdx.x;
    int kept[count + t];
    for (int i = 0; i < count + t; i++)
        kept[i] = i + t;
    out[t][ROUNDS] = in_rounds(t);
    out[t][LIST] = in_list(t);
    out[t][RECURSION] = in_recursion(t);
    out[t][ALIGNMENT] = misalignment(t);
    __syncthreads();
    out[t][BARRIER] = kept[count - 1 + t];
}

int main()
{
    constexpr int count = 3;
    int (*out)[RESULTS];
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 8192));
    CHECK_HIP(hipMallocManaged(&out, threads * sizeof *out));
    use_arrays<<<1, threads>>>(out, count);
    CHECK_HIP(hipDeviceSynchronize());
    for (int t = 0; t < threads; t++) {
        CHECK_EQ(out[t][ROUNDS], in_rounds(t));
        CHECK_EQ(out[t][LIST], in_list(t));
        CHECK_EQ(out[t][RECURSION], in_recursion(t));
        CHECK_EQ(out[t][ALIGNMENT], 0);
        CHECK_EQ(out[t][BARRIER], count - 1 + 2 * t);
    }
    return check_status();
}
