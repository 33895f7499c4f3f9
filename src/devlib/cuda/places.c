/* The special registers, and the tests of address spaces. */
#include "devlib/cuda/cuda.h"

#define REGISTER(name) uint32_t __nvvm_read_ptx_sreg_##name(void)

#define AXIS(letter, axis)                                                                         \
    REGISTER(tid_##letter) { return thread_index(axis); }                                          \
    REGISTER(ctaid_##letter) { return block_index(axis); }                                         \
    REGISTER(ntid_##letter) { return __rosehip_block_dim(axis); }                                  \
    REGISTER(nctaid_##letter) { return __rosehip_grid_dim(axis); }

AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

enum { MOST_WARPS = 64 }; /* of a multiprocessor */

REGISTER(warpsize) { return WARP_SIZE; }
REGISTER(laneid) { return __rosehip_lane_id(); }
REGISTER(warpid) { return (uint32_t)__ockl_get_local_linear_id() / WARP_SIZE; }
REGISTER(nwarpid) { return MOST_WARPS; }
REGISTER(smid) { return (uint32_t)__rosehip_service(SERVICE_COMPUTE_UNIT, 0, 0, 0); }
REGISTER(dynamic_smem_size) { return __rosehip_dynamic_shared_size(); }

REGISTER(lanemask_eq) { return 1U << __rosehip_lane_id(); }
REGISTER(lanemask_lt) { return (1U << __rosehip_lane_id()) - 1; }
REGISTER(lanemask_le) { return (2U << __rosehip_lane_id()) - 1; }
REGISTER(lanemask_ge) { return UINT32_MAX << __rosehip_lane_id(); }
REGISTER(lanemask_gt) { return (UINT32_MAX - 1) << __rosehip_lane_id(); }

typedef const __attribute__((address_space(0))) void *flat_pointer;

bool __nvvm_isspacep_shared(flat_pointer address) { return __builtin_amdgcn_is_shared(address); }
bool __nvvm_isspacep_local(flat_pointer address) { return __builtin_amdgcn_is_private(address); }

bool __nvvm_isspacep_global(flat_pointer address)
{
    return !__builtin_amdgcn_is_shared(address) && !__builtin_amdgcn_is_private(address);
}
