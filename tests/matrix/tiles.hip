// Factors give the same sums from shared and from global memory, in the ways that gemms read them.
// On NVIDIA a thread loads other lanes' factors from the first, and merges its loads of the second.
// chips: gfx1100 gfx1201 gfx942
#include "check.h"

#include <hip/hip_runtime.h>

template <class T, int count> using Vector = T __attribute__((ext_vector_type(count)));

// Each lane has `count` numbers of a line, and `copies` lanes have the same ones.
template <class Number_, int count_, class Sum, int slots, int lines_ = 16, int copies_ = 1>
struct Shape {
    static constexpr int count = count_, lines = lines_, copies = copies_;
    using Number = Number_;
    using Factors = Vector<Number, count>;
    using Sums = Vector<Sum, slots>;
};
#define INSTRUCTION(name, call, ...)                                                               \
    struct name : Shape<__VA_ARGS__> {                                                             \
        __device__ static Sums add(Factors a, Factors b, Sums c)                                   \
        {                                                                                          \
            return __builtin_amdgcn_##call;                                                        \
        }                                                                                          \
    }
#define AS(type, factors) __builtin_bit_cast(type, factors)
using Words2 = Vector<int, 2>;
using Words4 = Vector<int, 4>;

#if defined __GFX11__
INSTRUCTION(First, wmma_f32_16x16x16_f16_w32(a, b, c), _Float16, 16, float, 8, 16, 2);
INSTRUCTION(Second, wmma_i32_16x16x16_iu8_w32(true, AS(Words4, a), true, AS(Words4, b), c, false),
            int8_t, 16, int, 8, 16, 2);
#elif defined __GFX12__
INSTRUCTION(First, wmma_f32_16x16x16_f16_w32_gfx12(a, b, c), _Float16, 8, float, 8);
INSTRUCTION(Second,
            wmma_i32_16x16x16_iu8_w32_gfx12(true, AS(Words2, a), true, AS(Words2, b), c, false),
            int8_t, 8, int, 8);
#else
INSTRUCTION(First, mfma_f32_16x16x16f16(a, b, c, 0, 0, 0), _Float16, 4, float, 4);
INSTRUCTION(Second, mfma_i32_32x32x16_i8(AS(long, a), AS(long, b), c, 0, 0, 0), int8_t, 8, int, 16,
            32);
#endif

constexpr int threads = 128, side = 72;

enum Way { ALONG, ACROSS, SWIZZLED, TWO_BUFFERS, ANY_PITCH, WAY_COUNT };

template <Way way> __device__ int place(int line, int k, int turn, int pitch)
{
    switch (way) {
    case ALONG: return line * side + k;
    case ACROSS: return k * side + line;
    case SWIZZLED: return line * 64 + (k ^ line % 4 * 16);
    case TWO_BUFFERS: return turn % 2 * 32 * side + line * side + k;
    default: return line * pitch + k;
    }
}

template <class S, Way way>
__device__ typename S::Sums multiply(const typename S::Number *tile, int turns, int pitch)
{
    int lane = threadIdx.x % warpSize, wave = threadIdx.x / warpSize;
    int line = lane % S::lines, first = lane / S::lines / S::copies * S::count;
    typename S::Sums sums = 0;
    for (int turn = 0; turn < turns + wave; turn++) {
        typename S::Factors a, b;
        for (int i = 0; i < S::count; i++) {
            a[i] = tile[(line + wave) * side + turn * 8 + first + i];
            b[i] = tile[place<way>(line, turn % 4 * 16 + first + i, turn, pitch)];
        }
        sums = S::add(a, b, sums);
    }
    return sums;
}

template <bool is_second, Way way>
__global__ void run(const int *numbers, void *scratch, int turns, int pitch, int *counts)
{
    using S = std::conditional_t<is_second, Second, First>;
    __shared__ alignas(16) typename S::Number tile[side * side];
    auto *copy = static_cast<typename S::Number *>(scratch);
    for (int i = threadIdx.x; i < side * side; i += threads)
        tile[i] = copy[i] = numbers[i];
    __syncthreads();
    typename S::Sums got = multiply<S, way>(tile, turns, pitch);
    typename S::Sums wanted = multiply<S, way>(copy, turns, pitch);
    for (unsigned slot = 0; slot < sizeof got / sizeof got[0]; slot++)
        if (got[slot] != 0 || wanted[slot] != 0)
            atomicAdd(&counts[got[slot] != wanted[slot]], 1);
}

template <int way> void try_from(const int *numbers, void *scratch, int *counts)
{
    for (auto kernel : {run<false, Way(way)>, run<true, Way(way)>}) {
        counts[0] = counts[1] = 0;
        kernel<<<1, threads>>>(numbers, scratch, 3, side - 1, counts);
        CHECK_HIP(hipGetLastError());
        CHECK_HIP(hipDeviceSynchronize());
        CHECK_MSG(counts[0] > threads && !counts[1], "way %d: %d sums agree, %d do not", way,
                  counts[0], counts[1]);
    }
    if constexpr (way + 1 < WAY_COUNT)
        try_from<way + 1>(numbers, scratch, counts);
}

int main()
{
    int *numbers, *scratch, *counts;
    CHECK_HIP(hipMallocManaged(&numbers, sizeof(int) * side * side));
    CHECK_HIP(hipMalloc(&scratch, sizeof(int) * side * side));
    CHECK_HIP(hipMallocManaged(&counts, sizeof(int) * 2));
    for (int i = 0; i < side * side; i++)
        numbers[i] = i * i % 31 - 15;
    try_from<0>(numbers, scratch, counts);
    CHECK_HIP(hipFree(numbers));
    CHECK_HIP(hipFree(scratch));
    CHECK_HIP(hipFree(counts));
    return check_status();
}
