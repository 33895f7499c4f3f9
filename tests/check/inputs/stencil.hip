// For the tests of gdb, the log, the trace and the checker's files. Its argument plants a fault.
#include <hip/hip_runtime.h>

#include <cstdio>

__device__ float blend(float left, float right)
{
    const float mean = (left + right) / 2;
    return mean; // in blend
}

__global__ void smooth(float *out, int count)
{
    __shared__ float tile[64];
    const int t = int(threadIdx.x);
    const int i = int(blockIdx.x) * 64 + t;
    tile[t] = float(i * i);
    __syncthreads();
    if (t > 0 && i < count) {
        const float value = blend(tile[t - 1], tile[t]); // the call
        out[i] = value;                                  // the "store"
    }
}

int main(int argc, char **)
{
    float *out, last = 0;
    hipStream_t stream;
    bool ok = hipMalloc(&out, 127 * sizeof(float)) == hipSuccess;
    ok &= hipStreamCreate(&stream) == hipSuccess;
    for (int i = 0; i < 3; i++)
        smooth<<<2, 64, 0, stream>>>(out, argc > 1 ? 128 : 127);
    ok &= hipMemcpy(&last, out + 126, sizeof last, hipMemcpyDeviceToHost) == hipSuccess;
    ok &= hipSetDevice(-3) == hipErrorInvalidDevice;
    printf("%g\n", last);
    return ok ? 0 : 1;
}
