# Our declarations of the driver agree with NVIDIA's header, where a CUDA toolkit is installed.
set -eu
headers=$NVIDIA_TOOLKIT/include
[[ -e $headers/cuda.h ]] || exit 77

"${CC:-cc}" -fsyntax-only -isystem "$headers" -I"$SOURCE_ROOT/src" -x c - << 'END'
#include <cuda.h>
#include "runtime/nvidia/driver_values.h"
#define SAME(name, value, use) _Static_assert(name == value, #name);
DRIVER_VALUES(SAME)
END

# The two cannot share a file, so each prints its own layouts.
layouts() {
    "${CC:-cc}" -D__HIP_PLATFORM_AMD__ -isystem "$headers" -I"$SOURCE_ROOT/src" -I"$HIP_PATH/include" \
        -include "$1" -include stdio.h -include stddef.h -x c - -o layouts <<< \
        "int main(void) { size_t all[] = {$2};
             for (size_t i = 0; i < sizeof all / sizeof *all; i++) printf(\"%zu \", all[i]); }"
    ./layouts
}
theirs=$(layouts cuda.h 'sizeof(CUDA_MEMCPY3D), offsetof(CUDA_MEMCPY3D, srcMemoryType),
    offsetof(CUDA_MEMCPY3D, srcDevice), offsetof(CUDA_MEMCPY3D, dstPitch),
    offsetof(CUDA_MEMCPY3D, dstHeight), offsetof(CUDA_MEMCPY3D, WidthInBytes),
    sizeof(CUmemAllocationProp), offsetof(CUmemAllocationProp, location.id),
    sizeof(CUmemAccessDesc), offsetof(CUmemAccessDesc, flags), sizeof(CUipcMemHandle),
    sizeof(CUstreamBatchMemOpParams), offsetof(CUstreamBatchMemOpParams, waitValue.value),
    offsetof(CUstreamBatchMemOpParams, waitValue.flags), sizeof(CUDA_MEMSET_NODE_PARAMS),
    offsetof(CUDA_MEMSET_NODE_PARAMS, elementSize), sizeof(CUDA_KERNEL_NODE_PARAMS_v2),
    offsetof(CUDA_KERNEL_NODE_PARAMS_v2, sharedMemBytes), offsetof(CUDA_KERNEL_NODE_PARAMS_v2, kernelParams),
    sizeof(CUDA_BATCH_MEM_OP_NODE_PARAMS), offsetof(CUDA_BATCH_MEM_OP_NODE_PARAMS, paramArray),
    sizeof(CUkernelNodeAttrValue)')
ours=$(layouts runtime/nvidia/driver.h 'sizeof(struct driver_copy),
    offsetof(struct driver_copy, from.memory_type), offsetof(struct driver_copy, from.address),
    offsetof(struct driver_copy, to.pitch), offsetof(struct driver_copy, to.rows),
    offsetof(struct driver_copy, width), sizeof(struct driver_physical),
    offsetof(struct driver_physical, device), sizeof(struct driver_access),
    offsetof(struct driver_access, flags), sizeof(struct driver_export),
    sizeof(struct driver_value_step), offsetof(struct driver_value_step, value),
    offsetof(struct driver_value_step, flags), sizeof(struct driver_fill),
    offsetof(struct driver_fill, element_size), sizeof(struct driver_launch),
    offsetof(struct driver_launch, shared), offsetof(struct driver_launch, parameters),
    sizeof(struct driver_value_batch), offsetof(struct driver_value_batch, steps),
    sizeof(union driver_attribute)')
[[ $ours == "$theirs" ]] || { echo "our layouts are $ours, and NVIDIA's $theirs"; exit 1; }

theirs=$(layouts cuda.h 'sizeof(CUDA_RESOURCE_DESC), offsetof(CUDA_RESOURCE_DESC, res.linear.devPtr),
    offsetof(CUDA_RESOURCE_DESC, res.linear.numChannels), offsetof(CUDA_RESOURCE_DESC, res.linear.sizeInBytes),
    offsetof(CUDA_RESOURCE_DESC, res.pitch2D.width), offsetof(CUDA_RESOURCE_DESC, res.pitch2D.pitchInBytes),
    sizeof(CUDA_TEXTURE_DESC), offsetof(CUDA_TEXTURE_DESC, flags), offsetof(CUDA_TEXTURE_DESC, borderColor),
    CU_AD_FORMAT_UNSIGNED_INT8, CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_HALF, CU_AD_FORMAT_FLOAT')
ours=$(layouts runtime/nvidia/driver.h 'sizeof(struct driver_resource), offsetof(struct driver_resource, address),
    offsetof(struct driver_resource, channels), offsetof(struct driver_resource, width),
    offsetof(struct driver_resource, width), offsetof(struct driver_resource, pitch),
    sizeof(struct driver_sampling), offsetof(struct driver_sampling, flags), offsetof(struct driver_sampling, border),
    HIP_AD_FORMAT_UNSIGNED_INT8, HIP_AD_FORMAT_SIGNED_INT32, HIP_AD_FORMAT_HALF, HIP_AD_FORMAT_FLOAT')
[[ $ours == "$theirs" ]] || { echo "our layouts of textures are $ours, and NVIDIA's $theirs"; exit 1; }
