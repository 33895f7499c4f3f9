/* Atomic functions. Each is one relaxed atomic instruction and returns the earlier contents. The
 * plain name is atomic within the device, and the _system name with the host as well. */
#ifndef ROSEHIP_DEVICE_ATOMICS_H
#define ROSEHIP_DEVICE_ATOMICS_H

#include <hip/device/base.h>

#define __ROSEHIP_ATOMIC(T, name, operation, scope)                                                \
    __ROSEHIP_DEVICE T name(T *address, T value)                                                   \
    {                                                                                              \
        return __hip_atomic_##operation(address, value, __ATOMIC_RELAXED,                          \
                                        __HIP_MEMORY_SCOPE_##scope);                               \
    }

/* `kind` is __ROSEHIP_OPTIONAL or empty. */
#define __ROSEHIP_ATOMIC_CAS(kind, T, name, scope)                                                 \
    kind __ROSEHIP_DEVICE T name(T *address, T expected, T value)                                  \
    {                                                                                              \
        __hip_atomic_compare_exchange_strong(address, &expected, value, __ATOMIC_RELAXED,          \
                                             __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_##scope);        \
        return expected;                                                                           \
    }

#define __ROSEHIP_ATOMIC_SCOPES(T, name, operation)                                                \
    __ROSEHIP_ATOMIC(T, name, operation, AGENT)                                                    \
    __ROSEHIP_ATOMIC(T, name##_system, operation, SYSTEM)

#define __ROSEHIP_ATOMIC_ARITHMETIC(T)                                                             \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicAdd, fetch_add)                                               \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicSub, fetch_sub)                                               \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicExch, exchange)                                               \
    __ROSEHIP_ATOMIC_CAS(, T, atomicCAS, AGENT)                                                    \
    __ROSEHIP_ATOMIC_CAS(, T, atomicCAS_system, SYSTEM)

#define __ROSEHIP_ATOMIC_BOUNDS(T)                                                                 \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicMin, fetch_min)                                               \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicMax, fetch_max)

#define __ROSEHIP_ATOMIC_INTEGER(T)                                                                \
    __ROSEHIP_ATOMIC_ARITHMETIC(T)                                                                 \
    __ROSEHIP_ATOMIC_BOUNDS(T)                                                                     \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicAnd, fetch_and)                                               \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicOr, fetch_or)                                                 \
    __ROSEHIP_ATOMIC_SCOPES(T, atomicXor, fetch_xor)

/* An AMD chip's "unsafe" instructions fail on some kinds of memory. Here they work on all. */
#define __ROSEHIP_ATOMIC_FLOAT(T)                                                                  \
    __ROSEHIP_ATOMIC_ARITHMETIC(T)                                                                 \
    __ROSEHIP_ATOMIC_BOUNDS(T)                                                                     \
    __ROSEHIP_ATOMIC(T, safeAtomicAdd, fetch_add, AGENT)                                           \
    __ROSEHIP_ATOMIC(T, safeAtomicMin, fetch_min, AGENT)                                           \
    __ROSEHIP_ATOMIC(T, safeAtomicMax, fetch_max, AGENT)                                           \
    __ROSEHIP_ATOMIC(T, unsafeAtomicAdd, fetch_add, AGENT)                                         \
    __ROSEHIP_ATOMIC(T, unsafeAtomicMin, fetch_min, AGENT)                                         \
    __ROSEHIP_ATOMIC(T, unsafeAtomicMax, fetch_max, AGENT)

__ROSEHIP_ATOMIC_INTEGER(int)
__ROSEHIP_ATOMIC_INTEGER(unsigned)
__ROSEHIP_ATOMIC_INTEGER(unsigned long)
__ROSEHIP_ATOMIC_INTEGER(unsigned long long)
__ROSEHIP_ATOMIC_BOUNDS(long long)
__ROSEHIP_ATOMIC_FLOAT(float)
__ROSEHIP_ATOMIC_FLOAT(double)
__ROSEHIP_ATOMIC_CAS(__ROSEHIP_OPTIONAL, unsigned short, atomicCAS, AGENT)
__ROSEHIP_ATOMIC_CAS(__ROSEHIP_OPTIONAL, unsigned short, atomicCAS_system, SYSTEM)

#undef __ROSEHIP_ATOMIC_FLOAT
#undef __ROSEHIP_ATOMIC_INTEGER
#undef __ROSEHIP_ATOMIC_BOUNDS
#undef __ROSEHIP_ATOMIC_ARITHMETIC
#undef __ROSEHIP_ATOMIC_SCOPES
#undef __ROSEHIP_ATOMIC_CAS
#undef __ROSEHIP_ATOMIC

__ROSEHIP_DEVICE void atomicAddNoRet(float *address, float value)
{
    atomicAdd(address, value);
}

/* Counts up to `limit`, then starts again at 0. */
__ROSEHIP_DEVICE unsigned atomicInc(unsigned *address, unsigned limit)
{
    return __builtin_amdgcn_atomic_inc32(address, limit, __ATOMIC_RELAXED, "agent");
}

/* Counts down to 0, then starts again at `limit`. */
__ROSEHIP_DEVICE unsigned atomicDec(unsigned *address, unsigned limit)
{
    return __builtin_amdgcn_atomic_dec32(address, limit, __ATOMIC_RELAXED, "agent");
}

#endif
