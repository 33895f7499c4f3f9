/* Loads and stores with a hint for the caches, and the address spaces. */
#ifndef ROSEHIP_CUDA_DETAIL_MEMORY_H
#define ROSEHIP_CUDA_DETAIL_MEMORY_H

#include "../vector_types.h"

namespace __rosehip
{
template <unsigned Size> struct word_of_size {
    typedef unsigned type __attribute__((vector_size(Size)));
};
template <> struct word_of_size<1> {
    typedef unsigned char type;
};
template <> struct word_of_size<2> {
    typedef unsigned short type;
};
template <> struct word_of_size<4> {
    typedef unsigned type;
};
template <> struct word_of_size<8> {
    typedef unsigned long long type;
};
} // namespace __rosehip

#define __ROSEHIP_LOAD(T, name)                                                                    \
    __ROSEHIP_DEVICE T name(const T *address)                                                      \
    {                                                                                              \
        return *address;                                                                           \
    }
#define __ROSEHIP_STORE(T, name)                                                                   \
    __ROSEHIP_DEVICE void name(T *address, T value)                                                \
    {                                                                                              \
        *address = value;                                                                          \
    }

/* These pass the cache of one multiprocessor by, and programs poll with them. */
#define __ROSEHIP_VOLATILE_LOAD(T, name)                                                           \
    __ROSEHIP_DEVICE T name(const T *address)                                                      \
    {                                                                                              \
        typedef __rosehip::word_of_size<sizeof(T)>::type Word;                                     \
        const Word word = *reinterpret_cast<const volatile Word *>(address);                       \
        return __builtin_bit_cast(T, word);                                                        \
    }
#define __ROSEHIP_VOLATILE_STORE(T, name)                                                          \
    __ROSEHIP_DEVICE void name(T *address, T value)                                                \
    {                                                                                              \
        typedef __rosehip::word_of_size<sizeof(T)>::type Word;                                     \
        *reinterpret_cast<volatile Word *>(address) = __builtin_bit_cast(Word, value);             \
    }

#define __ROSEHIP_HINTED_ACCESSES(T)                                                               \
    __ROSEHIP_LOAD(T, __ldg)                                                                       \
    __ROSEHIP_LOAD(T, __ldca)                                                                      \
    __ROSEHIP_VOLATILE_LOAD(T, __ldcg)                                                             \
    __ROSEHIP_LOAD(T, __ldcs)                                                                      \
    __ROSEHIP_LOAD(T, __ldlu)                                                                      \
    __ROSEHIP_VOLATILE_LOAD(T, __ldcv)                                                             \
    __ROSEHIP_STORE(T, __stwb)                                                                     \
    __ROSEHIP_STORE(T, __stcg)                                                                     \
    __ROSEHIP_STORE(T, __stcs)                                                                     \
    __ROSEHIP_VOLATILE_STORE(T, __stwt)

__ROSEHIP_EACH_INTEGER(__ROSEHIP_HINTED_ACCESSES)
__ROSEHIP_HINTED_ACCESSES(float)
__ROSEHIP_HINTED_ACCESSES(double)
__ROSEHIP_HINTED_ACCESSES(char2)
__ROSEHIP_HINTED_ACCESSES(char4)
__ROSEHIP_HINTED_ACCESSES(uchar2)
__ROSEHIP_HINTED_ACCESSES(uchar4)
__ROSEHIP_HINTED_ACCESSES(short2)
__ROSEHIP_HINTED_ACCESSES(short4)
__ROSEHIP_HINTED_ACCESSES(ushort2)
__ROSEHIP_HINTED_ACCESSES(ushort4)
__ROSEHIP_HINTED_ACCESSES(int2)
__ROSEHIP_HINTED_ACCESSES(int4)
__ROSEHIP_HINTED_ACCESSES(uint2)
__ROSEHIP_HINTED_ACCESSES(uint4)
__ROSEHIP_HINTED_ACCESSES(longlong2)
__ROSEHIP_HINTED_ACCESSES(ulonglong2)
__ROSEHIP_HINTED_ACCESSES(float2)
__ROSEHIP_HINTED_ACCESSES(float4)
__ROSEHIP_HINTED_ACCESSES(double2)

/* clang-format off */
__ROSEHIP_DEVICE unsigned __isGlobal(const void *address) { return __nvvm_isspacep_global(address); }
__ROSEHIP_DEVICE unsigned __isShared(const void *address) { return __nvvm_isspacep_shared(address); }
__ROSEHIP_DEVICE unsigned __isConstant(const void *address) { return __nvvm_isspacep_const(address); }
__ROSEHIP_DEVICE unsigned __isLocal(const void *address) { return __nvvm_isspacep_local(address); }
/* clang-format on */

/* An address as a number within one space, and back. */
#define __ROSEHIP_SPACE(name, number)                                                              \
    __ROSEHIP_DEVICE __SIZE_TYPE__ __cvta_generic_to_##name(const void *address)                   \
    {                                                                                              \
        return (__SIZE_TYPE__)(const __attribute__((address_space(number))) void *)address;        \
    }                                                                                              \
    __ROSEHIP_DEVICE void *__cvta_##name##_to_generic(__SIZE_TYPE__ bits)                          \
    {                                                                                              \
        return (void *)(__attribute__((address_space(number))) void *)bits;                        \
    }
__ROSEHIP_SPACE(global, 1)
__ROSEHIP_SPACE(shared, 3)
__ROSEHIP_SPACE(constant, 4)
__ROSEHIP_SPACE(local, 5)
#undef __ROSEHIP_SPACE

extern "C" __ROSEHIP_DEVICE unsigned __nvvm_get_smem_pointer(void *address)
{
    return unsigned(__cvta_generic_to_shared(address));
}

#endif
