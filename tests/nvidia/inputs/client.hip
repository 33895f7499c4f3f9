// Does what its argument names, and prints HIP's last error.
#include <cstdio>
#include <cstring>
#include <hip/hip_runtime.h>

extern "C" __global__ void plain(int *out)
{
    *out = 42;
}

extern "C" __global__ void vote(int *out)
{
    *out = __popcll(__ballot(1));
}

static void call_back(void *unused)
{
    puts(hipGetErrorName(hipMalloc(&unused, 1)));
}

int main(int argc, char **argv)
{
    auto asked = [&](const char *name) { return argc > 1 && strcmp(argv[1], name) == 0; };
    int *out = nullptr;
    hipError_t error = hipHostMalloc(&out, sizeof *out);
    if (error == hipSuccess) {
        *out = 0;
        if (asked("managed")) {
            for (const size_t mebibytes : {17, 10, 10})
                puts(hipGetErrorName(hipMallocManaged(&out, mebibytes << 20)));
        } else if (asked("callback")) {
            error = hipLaunchHostFunc(nullptr, call_back, nullptr);
            error = error != hipSuccess ? error : hipDeviceSynchronize();
        } else if (asked("shapes")) {
            vote<<<1, 64>>>(out);
            vote<<<1, 40>>>(out);
            plain<<<dim3(2, 1 << 16), 40, 12>>>(out);
            plain<<<1, 1024>>>(out);
        } else {
            plain<<<1, 1>>>(out);
            error = hipDeviceSynchronize();
            printf("%d ", *out);
        }
    }
    puts(hipGetErrorName(error != hipSuccess ? error : hipGetLastError()));
}
