/* Where a thread is: threadIdx and its kin. */
#ifndef ROSEHIP_CUDA_DETAIL_IDS_H
#define ROSEHIP_CUDA_DETAIL_IDS_H

#include "../vector_types.h"

/* A member is a property, so reading it is a call of the builtin and touches no memory. */
#define __ROSEHIP_ID_AXIS(special, axis)                                                           \
    __declspec(property(get = __get_##axis)) unsigned axis;                                        \
    static __ROSEHIP_DEVICE unsigned __get_##axis()                                                \
    {                                                                                              \
        return unsigned(__nvvm_read_ptx_sreg_##special##_##axis());                                \
    }

/* dim3 has a constructor for these types. */
#define __ROSEHIP_ID(name, special)                                                                \
    struct __cuda_builtin_##name##_t {                                                             \
        typedef void __is_built_in_index;                                                          \
        __ROSEHIP_ID_AXIS(special, x)                                                              \
        __ROSEHIP_ID_AXIS(special, y)                                                              \
        __ROSEHIP_ID_AXIS(special, z)                                                              \
        __ROSEHIP_DEVICE operator uint3() const { return {x, y, z}; }                              \
    };                                                                                             \
    static constexpr __cuda_builtin_##name##_t name __attribute__((nodebug, unused)) = {};

__ROSEHIP_ID(threadIdx, tid)
__ROSEHIP_ID(blockIdx, ctaid)
__ROSEHIP_ID(blockDim, ntid)
__ROSEHIP_ID(gridDim, nctaid)

#undef __ROSEHIP_ID
#undef __ROSEHIP_ID_AXIS

static constexpr int warpSize = 32;

#endif
