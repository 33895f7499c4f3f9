/* Atomic functions. Each is one relaxed atomic instruction and returns the earlier contents. The
 * plain name is atomic within the device, _block within the block, and _system with the host. */
#ifndef ROSEHIP_CUDA_DETAIL_ATOMICS_H
#define ROSEHIP_CUDA_DETAIL_ATOMICS_H

#include "../vector_types.h"

/* Clang drops the scope of an atomic, so the importer reads it from the call that gives the
 * address. */
extern "C" {
__device__ void *__rosehip_block_scope(const volatile void *address);
__device__ void *__rosehip_device_scope(const volatile void *address);
__device__ void *__rosehip_system_scope(const volatile void *address);
}

#define __ROSEHIP_IN_SCOPE(scope, T, address) static_cast<T *>(__rosehip_##scope##_scope(address))

/* `kind` is __ROSEHIP_OPTIONAL, for what older chips lack, or empty. */
#define __ROSEHIP_EACH_SCOPE(define, kind, T, name, ...)                                           \
    define(kind, T, name, device, __VA_ARGS__)                                                     \
        define(__ROSEHIP_OPTIONAL, T, name##_block, block, __VA_ARGS__)                            \
            define(__ROSEHIP_OPTIONAL, T, name##_system, system, __VA_ARGS__)

#define __ROSEHIP_UPDATE(kind, T, name, scope, operation)                                          \
    kind __ROSEHIP_DEVICE T name(T *address, T value)                                              \
    {                                                                                              \
        return __atomic_##operation(__ROSEHIP_IN_SCOPE(scope, T, address), value,                  \
                                    __ATOMIC_RELAXED);                                             \
    }

#define __ROSEHIP_SWAP_IF(kind, T, name, scope, unused)                                            \
    kind __ROSEHIP_DEVICE T name(T *address, T expected, T value)                                  \
    {                                                                                              \
        __atomic_compare_exchange_n(__ROSEHIP_IN_SCOPE(scope, T, address), &expected, value,       \
                                    false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);                    \
        return expected;                                                                           \
    }

#define __ROSEHIP_SWAP_FLOAT(kind, T, name, scope, unused)                                         \
    kind __ROSEHIP_DEVICE T name(T *address, T value)                                              \
    {                                                                                              \
        return __builtin_bit_cast(                                                                 \
            T, name(reinterpret_cast<int *>(address), __builtin_bit_cast(int, value)));            \
    }

#define __ROSEHIP_ATOMIC(...) __ROSEHIP_EACH_SCOPE(__ROSEHIP_UPDATE, __VA_ARGS__)

#define __ROSEHIP_BOUNDS_AND_BITS(kind, T)                                                         \
    __ROSEHIP_ATOMIC(kind, T, atomicMin, fetch_min)                                                \
    __ROSEHIP_ATOMIC(kind, T, atomicMax, fetch_max)                                                \
    __ROSEHIP_ATOMIC(kind, T, atomicAnd, fetch_and)                                                \
    __ROSEHIP_ATOMIC(kind, T, atomicOr, fetch_or)                                                  \
    __ROSEHIP_ATOMIC(kind, T, atomicXor, fetch_xor)

#define __ROSEHIP_SUMS_AND_SWAPS(T)                                                                \
    __ROSEHIP_ATOMIC(, T, atomicAdd, fetch_add)                                                    \
    __ROSEHIP_ATOMIC(, T, atomicExch, exchange_n)                                                  \
    __ROSEHIP_EACH_SCOPE(__ROSEHIP_SWAP_IF, , T, atomicCAS, )

__ROSEHIP_SUMS_AND_SWAPS(int)
__ROSEHIP_SUMS_AND_SWAPS(unsigned)
__ROSEHIP_SUMS_AND_SWAPS(unsigned long long)
__ROSEHIP_BOUNDS_AND_BITS(, int)
__ROSEHIP_BOUNDS_AND_BITS(, unsigned)
__ROSEHIP_BOUNDS_AND_BITS(__ROSEHIP_OPTIONAL, long long)
__ROSEHIP_BOUNDS_AND_BITS(__ROSEHIP_OPTIONAL, unsigned long long)
__ROSEHIP_ATOMIC(, int, atomicSub, fetch_sub)
__ROSEHIP_ATOMIC(, unsigned, atomicSub, fetch_sub)
__ROSEHIP_ATOMIC(, float, atomicAdd, fetch_add)
__ROSEHIP_ATOMIC(__ROSEHIP_OPTIONAL, double, atomicAdd, fetch_add)
__ROSEHIP_EACH_SCOPE(__ROSEHIP_SWAP_FLOAT, , float, atomicExch, )
__ROSEHIP_EACH_SCOPE(__ROSEHIP_SWAP_IF, __ROSEHIP_OPTIONAL, unsigned short, atomicCAS, )

/* atomicInc counts up to `value` and starts again at 0. atomicDec does the reverse. */
__ROSEHIP_ATOMIC(, unsigned, atomicInc, fetch_uinc)
__ROSEHIP_ATOMIC(, unsigned, atomicDec, fetch_udec)

/* Each element is atomic by itself. */
#define __ROSEHIP_ADD_ELEMENTS(kind, T, name, scope, elements)                                     \
    kind __ROSEHIP_DEVICE T name(T *address, T value)                                              \
    {                                                                                              \
        return {elements(name)};                                                                   \
    }
#define __ROSEHIP_XY(add) add(&address->x, value.x), add(&address->y, value.y)
#define __ROSEHIP_XYZW(add) __ROSEHIP_XY(add), add(&address->z, value.z), add(&address->w, value.w)
__ROSEHIP_EACH_SCOPE(__ROSEHIP_ADD_ELEMENTS, __ROSEHIP_OPTIONAL, float2, atomicAdd, __ROSEHIP_XY)
__ROSEHIP_EACH_SCOPE(__ROSEHIP_ADD_ELEMENTS, __ROSEHIP_OPTIONAL, float4, atomicAdd, __ROSEHIP_XYZW)

#undef __ROSEHIP_XYZW
#undef __ROSEHIP_XY
#undef __ROSEHIP_ADD_ELEMENTS
#undef __ROSEHIP_SUMS_AND_SWAPS
#undef __ROSEHIP_BOUNDS_AND_BITS
#undef __ROSEHIP_ATOMIC
#undef __ROSEHIP_SWAP_FLOAT
#undef __ROSEHIP_SWAP_IF
#undef __ROSEHIP_UPDATE
#undef __ROSEHIP_EACH_SCOPE

#endif
