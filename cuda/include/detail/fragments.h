/* Which of Clang's builtins load, store and multiply each kind of wmma's fragments. A kind that has
 * no entry here does not exist. */
#ifndef ROSEHIP_CUDA_DETAIL_FRAGMENTS_H
#define ROSEHIP_CUDA_DETAIL_FRAGMENTS_H

#include "../cuda_bf16.h"
#include "../cuda_fp16.h"

namespace nvcuda
{
namespace wmma
{

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

namespace __rosehip
{
namespace wmma
{

using namespace nvcuda::wmma;

template <class Use, int M, int N, int K, class T> struct access;
/* Of factors of type T, with sums that are C before and D after. */
template <int M, int N, int K, class T, class D, class C> struct product;

/* The builtins want pointers to a `Word`. */
#define __ROSEHIP_LOADER(Word, builtin)                                                            \
    template <int ByColumns>                                                                       \
    static __ROSEHIP_DEVICE void load(void *to, const void *from, unsigned stride)                 \
    {                                                                                              \
        builtin((Word *)to, (const Word *)from, stride, ByColumns);                                \
    }

#define __ROSEHIP_FACTORS(M, N, K, T, Word, family, suffix)                                        \
    template <> struct access<matrix_a, M, N, K, T> {                                              \
        __ROSEHIP_LOADER(Word, family##_m##M##n##N##k##K##_ld_a##suffix)                           \
    };                                                                                             \
    template <> struct access<matrix_b, M, N, K, T> {                                              \
        __ROSEHIP_LOADER(Word, family##_m##M##n##N##k##K##_ld_b##suffix)                           \
    };

#define __ROSEHIP_SUMS(M, N, K, T, Word, loader, storer)                                           \
    template <> struct access<accumulator, M, N, K, T> {                                           \
        __ROSEHIP_LOADER(Word, loader)                                                             \
        template <int ByColumns>                                                                   \
        static __ROSEHIP_DEVICE void store(void *to, const void *from, unsigned stride)            \
        {                                                                                          \
            storer((Word *)to, (Word *)from, stride, ByColumns);                                   \
        }                                                                                          \
    };

/* `Layouts` has a bit for A that lies by columns, above that for B. */
#define __ROSEHIP_PRODUCT(M, N, K, T, D, C, Word, DWord, CWord, builtin)                           \
    template <> struct product<M, N, K, T, D, C> {                                                 \
        template <int Layouts, int Saturates>                                                      \
        static __ROSEHIP_DEVICE void run(void *d, const void *a, const void *b, const void *c)     \
        {                                                                                          \
            builtin((DWord *)d, (const Word *)a, (const Word *)b, (const CWord *)c, Layouts,       \
                    Saturates);                                                                    \
        }                                                                                          \
    };

#define __ROSEHIP_INTEGERS(M, N, K, T, type)                                                       \
    __ROSEHIP_FACTORS(M, N, K, T, int, __imma, _##type)                                            \
    __ROSEHIP_PRODUCT(M, N, K, T, int, int, int, int, int, __imma_m##M##n##N##k##K##_mma_##type)

/* clang-format off */
#define __ROSEHIP_SHAPE(M, N, shape)                                                               \
    __ROSEHIP_SUMS(M, N, 16, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)    \
    __ROSEHIP_SUMS(M, N, 16, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)   \
    __ROSEHIP_SUMS(M, N, 16, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)           \
    __ROSEHIP_FACTORS(M, N, 16, __half, int, __hmma, )                                             \
    __ROSEHIP_PRODUCT(M, N, 16, __half, __half, __half, int, int, int, __hmma_##shape##_mma_f16f16) \
    __ROSEHIP_PRODUCT(M, N, 16, __half, __half, float, int, int, float, __hmma_##shape##_mma_f16f32) \
    __ROSEHIP_PRODUCT(M, N, 16, __half, float, __half, int, float, int, __hmma_##shape##_mma_f32f16) \
    __ROSEHIP_PRODUCT(M, N, 16, __half, float, float, int, float, float, __hmma_##shape##_mma_f32f32) \
    __ROSEHIP_FACTORS(M, N, 16, __nv_bfloat16, int, __mma_bf16, )                                  \
    __ROSEHIP_PRODUCT(M, N, 16, __nv_bfloat16, float, float, int, float, float, __mma_bf16_##shape##_mma_f32) \
    __ROSEHIP_INTEGERS(M, N, 16, signed char, s8)                                                  \
    __ROSEHIP_INTEGERS(M, N, 16, unsigned char, u8)

__ROSEHIP_SHAPE(16, 16, m16n16k16)
__ROSEHIP_SHAPE(32, 8, m32n8k16)
__ROSEHIP_SHAPE(8, 32, m8n32k16)

__ROSEHIP_SUMS(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__ROSEHIP_FACTORS(16, 16, 8, precision::tf32, int, __mma_tf32, )
__ROSEHIP_PRODUCT(16, 16, 8, precision::tf32, float, float, int, float, float, __mma_tf32_m16n16k8_mma_f32)

__ROSEHIP_SUMS(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__ROSEHIP_FACTORS(8, 8, 4, double, double, __dmma, )
__ROSEHIP_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

__ROSEHIP_SUMS(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__ROSEHIP_INTEGERS(8, 8, 32, experimental::precision::s4, s4)
__ROSEHIP_INTEGERS(8, 8, 32, experimental::precision::u4, u4)

__ROSEHIP_SUMS(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__ROSEHIP_FACTORS(8, 8, 128, experimental::precision::b1, int, __bmma, _b1)
/* clang-format on */

#undef __ROSEHIP_SHAPE
#undef __ROSEHIP_INTEGERS
#undef __ROSEHIP_PRODUCT
#undef __ROSEHIP_SUMS
#undef __ROSEHIP_FACTORS
#undef __ROSEHIP_LOADER

} // namespace wmma
} // namespace __rosehip

#endif
