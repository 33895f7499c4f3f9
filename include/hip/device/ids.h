/* Where a thread is: threadIdx and its kin, the wave size, and dynamic shared memory. */
#ifndef ROSEHIP_DEVICE_IDS_H
#define ROSEHIP_DEVICE_IDS_H

#include <hip/device/base.h>

/* A member is a property, so reading it is a call of the builtin and touches no memory. */
#define __ROSEHIP_ID_AXIS(axis, value)                                                             \
    __declspec(property(get = __get_##axis)) unsigned axis;                                        \
    static __ROSEHIP_DEVICE unsigned __get_##axis()                                                \
    {                                                                                              \
        return value;                                                                              \
    }

#define __ROSEHIP_ID(name, x_value, y_value, z_value)                                              \
    struct __hip_builtin_##name##_t {                                                              \
        __ROSEHIP_ID_AXIS(x, x_value)                                                              \
        __ROSEHIP_ID_AXIS(y, y_value)                                                              \
        __ROSEHIP_ID_AXIS(z, z_value)                                                              \
        __ROSEHIP_DEVICE operator dim3() const { return dim3(x, y, z); }                           \
    };                                                                                             \
    static constexpr __hip_builtin_##name##_t name __attribute__((nodebug, unused)) = {};

__ROSEHIP_ID(threadIdx, __builtin_amdgcn_workitem_id_x(), __builtin_amdgcn_workitem_id_y(),
             __builtin_amdgcn_workitem_id_z())
__ROSEHIP_ID(blockIdx, __builtin_amdgcn_workgroup_id_x(), __builtin_amdgcn_workgroup_id_y(),
             __builtin_amdgcn_workgroup_id_z())
__ROSEHIP_ID(blockDim, __rosehip_block_dim(0), __rosehip_block_dim(1), __rosehip_block_dim(2))
__ROSEHIP_ID(gridDim, __rosehip_grid_dim(0), __rosehip_grid_dim(1), __rosehip_grid_dim(2))

#undef __ROSEHIP_ID
#undef __ROSEHIP_ID_AXIS

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

__ROSEHIP_DEVICE unsigned __lane_id()
{
    return __rosehip_lane_id();
}

/* The compute unit that runs this block: a number below multiProcessorCount. */
__ROSEHIP_DEVICE unsigned __smid()
{
    const unsigned service_compute_unit = 8; /* SERVICE_COMPUTE_UNIT of src/abi/primitives.h */
    return (unsigned)__rosehip_service(service_compute_unit, 0, 0, 0);
}

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

__ROSEHIP_DEVICE void *__get_dynamicgroupbaseptr()
{
    extern __shared__ __align__(16) char __rosehip_dynamic_shared[];
    return __rosehip_dynamic_shared;
}

__ROSEHIP_DEVICE void *__amdgcn_get_dynamicgroupbaseptr()
{
    return __get_dynamicgroupbaseptr();
}

#endif
