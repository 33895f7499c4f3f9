/* The atomic sums of pairs, for which Clang has no builtin in CUDA mode. */
#include "devlib/cuda/cuda.h"

#define ADD_PAIR(name, type, suffix)                                                               \
    __attribute__((target("atomic-flat-pk-add-16-insts"))) uint32_t __nv_atomic_add_##name(        \
        __attribute__((address_space(0))) type *address, uint32_t value)                           \
    {                                                                                              \
        type before =                                                                              \
            __builtin_amdgcn_flat_atomic_fadd_##suffix(address, __builtin_bit_cast(type, value));  \
        return __builtin_bit_cast(uint32_t, before);                                               \
    }

ADD_PAIR(half2, half2, v2f16)
ADD_PAIR(bfloat162, short2, v2bf16)
