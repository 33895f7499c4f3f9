/* nvcuda::wmma: a warp multiplies small matrices, of which each lane holds a fragment. Empty
 * outside a CUDA compilation. */
#ifndef ROSEHIP_CUDA_MMA_H
#define ROSEHIP_CUDA_MMA_H

#if defined(__clang__) && defined(__CUDA__)

#include "detail/fragments.h"

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 720
#define __CUDA_IMMA__ 1
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 750
#define __CUDA_SUBBYTE_IMMA__ 1
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define __CUDA_AMPERE_MMA__ 1
#endif

namespace __rosehip
{
namespace wmma
{

/* A `storage` holds `packed` numbers, and memory is an array of `memory`. */
template <class T, class Storage = T, int Packed = 1, class Memory = Storage> struct stored_as {
    typedef T element_type;
    typedef Storage storage_element_type;
    typedef Storage fill_argument_type;
    typedef Memory memory;
    static constexpr int packed = Packed;
    static __ROSEHIP_DEVICE Storage repeated(Storage value) { return value; }
};

template <class T, class Storage, int Bits>
struct packed_as : stored_as<T, Storage, 32 / Bits, void> {
    static __ROSEHIP_DEVICE Storage repeated(Storage value)
    {
        constexpr unsigned ones = (1U << Bits) - 1;
        return Storage((value & ones) * (~0U / ones));
    }
};

/* A fragment of halves has room for what Volta holds, which is some numbers more than once. */
template <class Use, int M, int N, int K, class T> constexpr int count_of_numbers()
{
    return __is_same(Use, accumulator) ? M * N / 32
           : __is_same(T, __half)      ? 16
                                       : (__is_same(Use, matrix_a) ? M : N) * K / 32;
}

} // namespace wmma
} // namespace __rosehip

namespace nvcuda
{
namespace wmma
{

enum layout_t { mem_row_major, mem_col_major };

namespace experimental
{
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

/* clang-format off */
template <class T> struct helper_traits : __rosehip::wmma::stored_as<T> {};
template <> struct helper_traits<precision::tf32> : __rosehip::wmma::stored_as<precision::tf32, float> {};
template <> struct helper_traits<experimental::precision::u4> : __rosehip::wmma::packed_as<experimental::precision::u4, unsigned, 4> {};
template <> struct helper_traits<experimental::precision::s4> : __rosehip::wmma::packed_as<experimental::precision::s4, int, 4> {};
template <> struct helper_traits<experimental::precision::b1> : __rosehip::wmma::packed_as<experimental::precision::b1, unsigned, 1> {};
/* clang-format on */

template <class T, int Numbers, int Stored = Numbers / helper_traits<T>::packed>
struct __align__(8) __frag_base {
    enum { num_elements = Numbers };
    enum { num_storage_elements = Stored };
    typedef T element_type;
    typedef typename helper_traits<T>::storage_element_type storage_element_type;

    storage_element_type x[Stored];
};

template <class Use, int M, int N, int K, class T, class Layout = void>
class fragment : public __frag_base<T, __rosehip::wmma::count_of_numbers<Use, M, N, K, T>()>
{
    static_assert(__is_complete_type(__rosehip::wmma::access<Use, M, N, K, T>),
                  "wmma has no fragment of this shape and type");
    static_assert(__is_same(Use, accumulator) == __is_same(Layout, void),
                  "a fragment of A or B needs a layout, and an accumulator has none");
    static_assert(helper_traits<T>::packed == 1 ||
                      __is_same(Use, matrix_a) == __is_same(Layout, row_major),
                  "numbers of less than a byte lie by rows in A, and by columns in B");
};

/* Rounds to the nearest, and a tie away from zero. */
__ROSEHIP_DEVICE float __float_to_tf32(float value)
{
    constexpr unsigned last_place = 1U << 13;
    const unsigned bits = __builtin_bit_cast(unsigned, value);
    return value != value ? value
                          : __builtin_bit_cast(float, (bits + last_place / 2) & -last_place);
}

template <class T, int Numbers, int Stored>
__ROSEHIP_DEVICE void fill_fragment(__frag_base<T, Numbers, Stored> &to,
                                    const typename helper_traits<T>::fill_argument_type &value)
{
    const auto repeated = helper_traits<T>::repeated(value);
#pragma unroll
    for (int i = 0; i < Stored; i++)
        to.x[i] = repeated;
}

template <class Use, int M, int N, int K, class T, class Layout>
__ROSEHIP_DEVICE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to,
                                       const typename helper_traits<T>::memory *from,
                                       unsigned stride)
{
    static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
    __rosehip::wmma::access<Use, M, N, K, T>::template load<__is_same(Layout, col_major)>(
        to.x, from, stride);
}

template <int M, int N, int K, class T>
__ROSEHIP_DEVICE void load_matrix_sync(fragment<accumulator, M, N, K, T> &to,
                                       const __rosehip::exactly<T> *from, unsigned stride,
                                       layout_t layout)
{
    typedef __rosehip::wmma::access<accumulator, M, N, K, T> access;
    if (layout == mem_row_major)
        access::template load<0>(to.x, from, stride);
    else
        access::template load<1>(to.x, from, stride);
}

template <int M, int N, int K, class T>
__ROSEHIP_DEVICE void store_matrix_sync(__rosehip::exactly<T> *to,
                                        const fragment<accumulator, M, N, K, T> &from,
                                        unsigned stride, layout_t layout)
{
    typedef __rosehip::wmma::access<accumulator, M, N, K, T> access;
    if (layout == mem_row_major)
        access::template store<0>(to, from.x, stride);
    else
        access::template store<1>(to, from.x, stride);
}

/* d = a * b + c. Only sums of integers can saturate. */
template <int M, int N, int K, class T, class D, class C, class LayoutA, class LayoutB>
__ROSEHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, D> &d,
                               const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                               const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                               const fragment<accumulator, M, N, K, C> &c)
{
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);
    __rosehip::wmma::product<M, N, K, T, D, C>::template run<layouts, 0>(d.x, a.x, b.x, c.x);
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB>
__ROSEHIP_DEVICE void mma_sync(fragment<accumulator, M, N, K, int> &d,
                               const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                               const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                               const fragment<accumulator, M, N, K, int> &c, bool saturates)
{
    constexpr int layouts = 2 * __is_same(LayoutA, col_major) + __is_same(LayoutB, col_major);
    if (saturates)
        __rosehip::wmma::product<M, N, K, T, int, int>::template run<layouts, 1>(d.x, a.x, b.x,
                                                                                 c.x);
    else
        mma_sync(d, a, b, c);
}

/* Adds to each sum the number of bits that `operation` leaves set. */
template <class Bit>
__ROSEHIP_DEVICE void bmma_sync(fragment<accumulator, 8, 8, 128, int> &d,
                                const fragment<matrix_a, 8, 8, 128, Bit, row_major> &a,
                                const fragment<matrix_b, 8, 8, 128, Bit, col_major> &b,
                                const fragment<accumulator, 8, 8, 128, int> &c,
                                experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                                experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    constexpr int layouts = 1;
    const int *rows = reinterpret_cast<const int *>(a.x);
    const int *columns = reinterpret_cast<const int *>(b.x);
    if (operation == experimental::bmmaBitOpXOR)
        __bmma_m8n8k128_mma_xor_popc_b1(d.x, rows, columns, c.x, layouts);
    else
#ifdef __CUDA_AMPERE_MMA__
        __bmma_m8n8k128_mma_and_popc_b1(d.x, rows, columns, c.x, layouts);
#else
        __trap();
#endif
}

} // namespace wmma
} // namespace nvcuda

#endif

#endif
