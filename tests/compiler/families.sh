# A compiler of either family makes code for both, in each tier, with the instructions that only the
# code generator chooses. It names the system's libraries, which this machine may lack.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > kernels.hip << 'END'
#include <hip/hip_runtime.h>
extern "C" __global__ void records(float3 *out, const float4 *in, int *total)
{
    const float4 own = in[threadIdx.x];
    out[threadIdx.x] = make_float3(own.x + own.w, own.z, own.y);
    if (own.x > 0)
        total[1 + threadIdx.x] = atomicAdd(total, total[int(own.y)]);
}
extern "C" __global__ void clears(char *bytes, size_t count)
{
    __builtin_memset(bytes + threadIdx.x * count, 0, count);
}
END
"$HIPCC" --genco --save-temps --offload-arch=gfx1030 kernels.hip -o kernels.co

# code KERNEL OPTION...: prints its headers and its instructions
code() {
    "$HIP_PATH/lib/rosehip/rosehip-kc" cpu --kernel="$1" --block=32,1,1 "${@:2}" -o code.so kernels-*.bc
    "$LLVM_HOME/bin/llvm-objdump" --private-headers --dynamic-syms --disassemble code.so
}

for instruction in ld4 st3 ldadd; do
    says "\s$instruction" code records --family=aarch64 --cpu=neoverse-n1
done
for options in --strategy=vectors --strategy=quick --strategy=lean --debug; do
    says 'elf64-littleaarch64' code records --family=aarch64 --cpu=armv8-a $options
    ! grep -E '\sldadd|__aarch64_' <<< "$said" || fail "Armv8.0 has no such atomics"
done
says 'elf64-x86-64' code records --family=x86_64
says 'NEEDED +libc.so.6' code clears --family=aarch64
says 'NEEDED +libm.so.6' code clears --family=x86_64
