# What has no translation is refused at the first launch with its source line, and spoils no other
# kernel of the program.
. "$SOURCE_ROOT/tests/support/check.sh"

cat > odd.hip << 'END'
#include <hip/hip_runtime.h>
typedef float float4_native __attribute__((ext_vector_type(4)));
__global__ void plain(float *p) { *p = expf(*p); }
__global__ void unknown(float *p) { asm("v_cubeid_f32 %0, %0, %0, %0" : "+v"(*p)); }
__global__ void modified(float *p) { asm("v_add_f32 %0, %0, %0 clamp" : "+v"(*p)); }
__global__ void negated(float *p) { asm("v_add_f32 %0, -%0, %0" : "+v"(*p)); }
__global__ void named(float *p) { asm("v_mov_b32 %0, v7" : "=v"(*p)); }
__global__ void displaced(float *p) { asm("flat_load_dword %0, %1 offset:4" : "=v"(*p) : "v"(p)); }
__global__ void matrix(float *p) { *p = __builtin_amdgcn_mfma_f32_4x4x1f32(*p, 1, float4_native{}, 0, 0, 0)[0]; }
__global__ void carried(float *p) { asm("v_cndmask_b32 %0, 0, %0, vcc_lo" : "+v"(*p)); }
int main(int, char **argv)
{
    void (*kernels[])(float *) = {plain, unknown, modified, negated, named, displaced, matrix, carried};
    float *p;
    if (hipMallocManaged(&p, sizeof *p))
        return 2;
    *p = 0;
    kernels[atoi(argv[1])]<<<1, 1>>>(p);
    return hipGetLastError() || hipDeviceSynchronize() || *p != 1;
}
END
"$HIPCC" --offload-arch=gfx90a odd.hip -o odd
./odd 0
refuses "odd.hip:4: error: the inline assembly 'v_cubeid_f32" ./odd 1
refuses "odd.hip:5: error: .*clamp' is not supported" ./odd 2
refuses "odd.hip:6: error: the inline assembly" ./odd 3
refuses "odd.hip:7: error: the inline assembly" ./odd 4
refuses "odd.hip:8: error: .*offset:4" ./odd 5
refuses "odd.hip:9: error: the builtin 'llvm.amdgcn.mfma" ./odd 6
refuses "odd.hip:10: error: .*vcc_lo" ./odd 7
