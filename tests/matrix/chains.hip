// Sums that pass from product to product keep their values, wherever the control flow takes them.
// Each kernel also runs with a product of plain arithmetic, which must give the same.
// chips: gfx1201 gfx90a
#include "check.h"

#include <hip/hip_runtime.h>

#ifdef __GFX12__
constexpr int slots = 8;
#define BUILTIN(a, b, c) __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c)
#else
constexpr int slots = 4;
#define BUILTIN(a, b, c) __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, c, 0, 0, 0)
#endif
using Halves = _Float16 __attribute__((ext_vector_type(slots)));
using Sums = float __attribute__((ext_vector_type(slots)));
constexpr int threads = 256, blocks = 3, most_slots = 8;

// All of A is `a`, and all of a column of B is that column's number.
template <bool uses_builtin> __device__ Sums add(Sums sums, int a)
{
    int column = threadIdx.x % 16;
    if (uses_builtin)
        return BUILTIN(Halves(a), Halves(column), sums);
    return sums + float(16 * a * column);
}

template <bool B> __device__ Sums recurse(Sums sums, int depth)
{
    return depth ? add<B>(recurse<B>(add<B>(sums, depth), depth - 1), 1) : sums;
}

enum Case { LOOP, BARRIERS, UNEVEN, EARLIER, FORK, SWAP, RESCALED, RESET, CALLS, CASE_COUNT };

template <bool B, Case which> __device__ Sums compute(Sums start, int rounds)
{
    int wave = threadIdx.x / warpSize;
    Sums x = start, y = 2 * start;
    if (which == CALLS)
        return recurse<B>(x, rounds);
    for (int i = 0; i < (which == UNEVEN ? wave % 3 * rounds : rounds); i++) {
        if (which == EARLIER)
            y = x;
        if (which == FORK)
            y = add<B>(x, 7);
        if (which == RESET && i == wave)
            x = start;
        if (which != UNEVEN || i % 2 == wave % 2)
            x = add<B>(x, i + wave);
        if (which == BARRIERS) {
            __syncthreads();
            y = add<B>(add<B>(y, 1), i);
        }
        if (which == SWAP) {
            Sums other = y;
            y = x;
            x = other;
        }
        if (which == RESCALED)
            x *= 0.5f;
    }
    return x + 3 * y;
}

template <bool B, Case which> __global__ void run(float *out, int rounds)
{
    Sums start;
    for (int slot = 0; slot < slots; slot++)
        start[slot] = float(threadIdx.x * slots + slot + blockIdx.x);
    ((Sums *)out)[blockIdx.x * threads + threadIdx.x] = compute<B, which>(start, rounds);
}

// Only the odd lanes make the last product, and the others keep their sums. On NVIDIA these supply
// zeros, and they hold the rows of A for the even slots.
template <bool B, bool with_zeros> __global__ void run_some(float *out, int rounds)
{
    Sums sums = float(threadIdx.x), last;
    for (int slot = 0; slot < slots; slot++)
        last[slot] = with_zeros && slot % 2 == 0 ? 0 : 32;
    for (int i = 0; i < rounds + int(threadIdx.x % 2); i++)
        sums = B ? BUILTIN(Halves(1), Halves(2), sums) : sums + (i < rounds ? Sums(32) : last);
    ((Sums *)out)[blockIdx.x * threads + threadIdx.x] = sums;
}

// A test of threadIdx.y keeps a wave whole only if it lies in one row of the block. In rows of 16,
// the odd ones hold half of each line of A and B.
template <bool B> __global__ void run_odd_rows(float *out, int missing)
{
    Sums sums = float(threadIdx.x);
    if (threadIdx.y % 2)
        sums = B ? BUILTIN(Halves(1), Halves(2), sums) : sums + float(32 - missing);
    ((Sums *)out)[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = sums;
}

using Kernel = void(float *, int);

static void compare(int which, Kernel *with_builtin, Kernel *without, dim3 block = threads,
                    std::initializer_list<int> all_rounds = {0, 1, 5})
{
    constexpr int count = blocks * threads * most_slots;
    float *got;
    CHECK_HIP(hipMallocManaged(&got, 2 * sizeof(float) * count));
    CHECK_HIP(hipMemset(got, 0, 2 * sizeof(float) * count));
    for (int rounds : all_rounds) {
        with_builtin<<<blocks, block>>>(got, rounds);
        without<<<blocks, block>>>(got + count, rounds);
        CHECK_HIP(hipGetLastError());
        CHECK_HIP(hipDeviceSynchronize());
        for (int i = 0; i < count; i++)
            if (!CHECK_MSG(got[i] == got[count + i], "case %d, %d rounds: sum %d is %g, not %g",
                           which, rounds, i, got[i], got[count + i]))
                break;
    }
    CHECK_HIP(hipFree(got));
}

template <int which> void compare_from()
{
    compare(which, run<true, Case(which)>, run<false, Case(which)>);
    if constexpr (which + 1 < CASE_COUNT)
        compare_from<which + 1>();
}

int main(int argc, char **)
{
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 16 << 10)); // for the recursion on NVIDIA
    compare_from<0>();
    if (argc == 1) // the checker reports this
        compare(CASE_COUNT, run_some<true, false>,
                on_nvidia() ? run_some<false, true> : run_some<false, false>);
    compare(CASE_COUNT + 1, run_odd_rows<true>, run_odd_rows<false>, dim3(64, threads / 64), {0});
    if (argc == 1)
        compare(CASE_COUNT + 2, run_odd_rows<true>, run_odd_rows<false>, dim3(16, threads / 16),
                {on_nvidia() ? 16 : 0});
    return check_status();
}
