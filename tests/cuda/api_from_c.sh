#!/usr/bin/env bash
# A C program with no kernel sees an NVIDIA chip, the log has the names that it used, what
# Rosehip lacks is refused by name at build time, and CUDA's limits of size are named.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > chip.c << 'END'
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
int main(void)
{
    struct cudaDeviceProp chip;
    CUdevice device;
    if (cudaGetDeviceProperties(&chip, 0) != cudaSuccess)
        return 1;
    printf("%d.%d %d %zu\n", chip.major, chip.minor, chip.warpSize, chip.sharedMemPerBlockOptin);
    return cudaSetDevice(99) == cudaSuccess || cuDeviceGet(&device, 99) == CUDA_SUCCESS;
}
END
build() { "${CC:-cc}" -I"$CUDA_PATH/include" "$@"; }
build chip.c -L"$CUDA_PATH/lib64/stubs" -lcuda -o chip
[[ $(./chip) == '8.0 32 166912' ]] || fail "the default chip is $(./chip)"
[[ $(ROSEHIP_ARCH=sm_75 ./chip) == '7.5 32 65536' ]] || fail "ROSEHIP_ARCH is not obeyed"
[[ $(ROSEHIP_ARCH=gfx90a ./chip) == '8.0 32 166912' ]] || fail "an AMD chip is not ignored"
! ROSEHIP_ARCH=sm_1 ./chip 2> errors || fail "an unknown chip is taken"
grep -q "'sm_1', which is no NVIDIA chip" errors

ROSEHIP_LOG=api ./chip 2> calls
grep -q ' cudaSetDevice(device=99) = cudaErrorInvalidDevice,' calls
grep -q ' cuDeviceGet(.*) = CUDA_ERROR_INVALID_DEVICE,' calls
[[ $(wc -l < calls) == 3 ]] || fail "the log has other calls: $(cat calls)"

# refused HEADER CODE WORDS
refused() {
    printf '#include <%s>\nint main(void) { %s; }\n' "$1" "$2" > refused.c
    ! build -c refused.c 2> errors || fail "$2 builds"
    grep -q "$3" errors || fail "no '$3' in: $(cat errors)"
}
refused cuda.h 'cuModuleLoad(0, 0)' "cuModuleLoad.*Rosehip does not implement the driver API"
refused cuda_gl_interop.h 'cudaGLSetGLDevice(0)' 'cudaGLSetGLDevice.*does not implement graphics'
refused nvrtc.h '' 'Rosehip does not implement NVRTC'

# Programs define such names as macros.
printf '#define error(a, b)\n#include <cuda.h>\n#include <cuda_runtime.h>\n' > macro.c
build -c macro.c

cat > large.cu << 'END'
struct Large { char bytes[32765]; };
__constant__ char table[65537];
__global__ void large(Large given, char *out)
{
    __shared__ char cells[49153];
    cells[threadIdx.x] = table[threadIdx.x] + given.bytes[0];
    *out = cells[blockIdx.x];
}
END
"$NVCC" -c large.cu 2> warnings
grep -q "65537 bytes of constant memory, and NVIDIA's nvcc allows 65536" warnings
grep -q 'large(Large, char\*) has 49153 bytes of static shared memory' warnings
grep -q '32776 bytes of arguments' warnings
