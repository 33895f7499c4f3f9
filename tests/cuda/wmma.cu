// Every kind of nvcuda::wmma's fragments, in both orders of memory, agrees with a plain loop. The
// numbers are small, so that every sum is exact.
#include "cuda_check.h"

#include <initializer_list>
#include <mma.h>

using namespace nvcuda::wmma;
using experimental::precision::b1;
using experimental::precision::s4;
using experimental::precision::u4;

/* The strides of all matrices, in numbers, and the room for each, in bytes. */
constexpr unsigned stride = 32, bit_stride = 256, room = 32 * stride * sizeof(double);

template <class T> using stored = typename helper_traits<T>::storage_element_type;
template <class T> constexpr unsigned bits = 8 * sizeof(stored<T>);
template <> constexpr unsigned bits<s4> = 4;
template <> constexpr unsigned bits<u4> = 4;
template <> constexpr unsigned bits<b1> = 1;
template <class T> constexpr unsigned stride_of = bits<T> < 8 ? bit_stride : stride;

template <class T> constexpr bool is_signed = true;
template <> constexpr bool is_signed<unsigned char> = false;
template <> constexpr bool is_signed<u4> = false;

enum mode { PLAIN, SATURATING, BOTH_BITS };

template <int M, int N, int K, class T, class C, class D, class LayoutA, class LayoutB,
          layout_t Sums, mode Mode = PLAIN>
struct product {
    static __device__ void run(char *memory)
    {
        fragment<matrix_a, M, N, K, T, LayoutA> a;
        fragment<matrix_b, M, N, K, T, LayoutB> b;
        fragment<accumulator, M, N, K, C> c;
        fragment<accumulator, M, N, K, D> d;
        load_matrix_sync(a, (stored<T> *)memory, stride_of<T>);
        load_matrix_sync(b, (stored<T> *)(memory + room), stride_of<T>);
        load_matrix_sync(c, (C *)(memory + 2 * room), stride, Sums);
        if constexpr (bits<T> == 1)
            bmma_sync(d, a, b, c,
                      Mode == BOTH_BITS ? experimental::bmmaBitOpAND : experimental::bmmaBitOpXOR);
        else if constexpr (Mode == SATURATING)
            mma_sync(d, a, b, c, true);
        else
            mma_sync(d, a, b, c);
        store_matrix_sync((D *)(memory + 3 * room), d, stride, Sums);
    }

    static int factor(unsigned line, unsigned depth, unsigned salt)
    {
        const unsigned hash = ((line * 131 + depth) * 2654435761U + salt) * 40503U >> 13;
        if (bits<T> == 1)
            return hash % 2;
        return is_signed<T> ? int(hash % 13) - 6 : hash % (bits<T> == 4 ? 16 : 251);
    }

    static long long start(int row, int column)
    {
        return Mode == SATURATING ? INT_MAX - 40 * row : row * 3 - column;
    }

    static void put(char *matrix, unsigned index, int value)
    {
        if constexpr (bits<T> < 8)
            matrix[index * bits<T> / 8] |= (value & ((1 << bits<T>)-1)) << index * bits<T> % 8;
        else
            ((stored<T> *)matrix)[index] = stored<T>(float(value));
    }

    static unsigned place(bool by_columns, unsigned row, unsigned column, unsigned step)
    {
        return by_columns ? column * step + row : row * step + column;
    }

    static void fill(char *memory)
    {
        for (int k = 0; k < K; k++) {
            for (int row = 0; row < M; row++)
                put(memory, place(__is_same(LayoutA, col_major), row, k, stride_of<T>),
                    factor(row, k, 1));
            for (int column = 0; column < N; column++)
                put(memory + room, place(__is_same(LayoutB, col_major), k, column, stride_of<T>),
                    factor(column, k, 77777));
        }
        for (int i = 0; i < M * N; i++)
            ((C *)(memory + 2 * room))[place(Sums, i / N, i % N, stride)] =
                C(double(start(i / N, i % N)));
    }

    static int count_wrong(char *memory)
    {
        int wrong = 0;
        for (int i = 0; i < M * N; i++) {
            long long sum = start(i / N, i % N);
            for (int k = 0; k < K; k++) {
                const int a = factor(i / N, k, 1), b = factor(i % N, k, 77777);
                sum += bits<T> == 1 && Mode != BOTH_BITS ? a ^ b : a * b;
            }
            const D got = ((D *)(memory + 3 * room))[place(Sums, i / N, i % N, stride)];
            wrong += double(got) != double(sum < INT_MAX ? sum : INT_MAX);
        }
        return wrong;
    }
};

template <class... Products> __global__ void multiply(char *memory)
{
    ((Products::run(memory), memory += 4 * room), ...);
}

template <class... Products> void check_products()
{
    char *const memory = managed_array<char>(4 * room * sizeof...(Products));
    int i = 0;
    (Products::fill(memory + 4 * room * i++), ...);
    multiply<Products...><<<1, 32>>>(memory);
    CHECK_KERNELS();
    i = 0;
    for (int wrong : {Products::count_wrong(memory + 4 * room * i++)...})
        CHECK_EQ(wrong, 0);
}

/* Programs count on which numbers a lane has, and on passing them through shared memory. */
__global__ void show_layout(float *sums, float *factors)
{
    __shared__ __align__(32) float numbers[16 * 16];
    __shared__ __align__(32) half halves[16 * 16];
    for (int i = threadIdx.x; i < 16 * 16; i += 32)
        halves[i] = numbers[i] = i;
    __syncwarp();
    fragment<accumulator, 16, 16, 16, float> c;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fill_fragment(c, -1);
    static_assert(c.num_elements == 8 && a.num_elements == 16);
    load_matrix_sync(c, numbers, 16, mem_row_major);
    load_matrix_sync(a, halves, 16);
    for (int i = 0; i < c.num_elements; i++) {
        sums[threadIdx.x * 8 + i] = __float_to_tf32(c.x[i] + c.x[i] * 0x1p-13f);
        factors[threadIdx.x * 8 + i] = a.x[i + 8];
    }
}

/* Each lane loads what another has just stored, at a fixed distance from its own. */
__global__ void shift_rows(float *sums)
{
    __shared__ __align__(32) float rows[17][16];
    fragment<accumulator, 16, 16, 16, float> c;
    for (int value = 1; value <= 2; value++) {
        fill_fragment(c, value);
        store_matrix_sync(rows[2 - value], c, 16, mem_row_major);
        load_matrix_sync(c, rows[1], 16, mem_row_major);
    }
    store_matrix_sync(sums, c, 16, mem_row_major);
}

int main()
{
    using R = row_major;
    using C = col_major;
    using bfloat = __nv_bfloat16;
    constexpr layout_t rows = mem_row_major, columns = mem_col_major;
    check_products<product<16, 16, 16, half, float, float, R, C, rows>,
                   product<16, 16, 16, half, half, half, C, R, columns>,
                   product<32, 8, 16, half, half, float, C, C, rows>,
                   product<8, 32, 16, half, float, half, R, R, rows>,
                   product<32, 8, 16, bfloat, float, float, R, R, columns>,
                   product<8, 32, 16, bfloat, float, float, C, C, columns>,
                   product<16, 16, 8, precision::tf32, float, float, R, R, rows>,
                   product<8, 8, 4, double, double, double, C, C, columns>>();
    check_products<product<16, 16, 16, signed char, int, int, R, C, rows, SATURATING>,
                   product<8, 32, 16, unsigned char, int, int, C, R, rows>,
                   product<8, 8, 32, s4, int, int, R, C, rows>,
                   product<8, 8, 32, u4, int, int, R, C, columns>,
                   product<8, 8, 128, b1, int, int, R, C, rows>,
                   product<8, 8, 128, b1, int, int, R, C, rows, BOTH_BITS>>();

    float *sums = managed_array<float>(256), *factors = managed_array<float>(256);
    show_layout<<<1, 32>>>(sums, factors);
    CHECK_KERNELS();
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < 8; i++) {
            const int wanted = (lane / 4 + i / 2 % 2 * 8) * 16 + i / 4 * 8 + lane % 4 * 2 + i % 2;
            CHECK(sums[lane * 8 + i] == wanted && factors[lane * 8 + i] == wanted);
        }
    }
    shift_rows<<<1, 32>>>(sums);
    CHECK_KERNELS();
    for (int i = 0; i < 256; i++)
        CHECK_EQ(sums[i], i < 240 ? 2 : 1);
    return check_status();
}
