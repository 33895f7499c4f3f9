// The code object of module_textures.sh.
#include <hip/hip_runtime.h>
texture<float, hipTextureType1D> ramp;
__device__ int plain;
extern "C" __global__ void look_up(float *at)
{
    *at = tex1D(ramp, *at);
}
