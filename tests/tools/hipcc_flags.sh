# Flags that concern one side only, and what host code needs at the link.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cp "$HERE/inputs/answer.hip" answer.HIP
host=(-Ofast -g -gsplit-dwarf -fstack-protector-all -fstack-clash-protection -ftrapv
    -fzero-call-used-regs=used-gpr -fpatchable-function-entry=2 -frounding-math -fopenmp-simd
    -fno-gpu-sanitize -ffunction-sections -fPIE -pie -D_FORTIFY_SOURCE=2)
# A cross Clang would ask another CPU than the program's, and has no sanitizer for Arm.
[[ -n $EMULATED ]] || host+=(-march=native -fsanitize=undefined)
[[ $FAMILY != x86_64 ]] || host+=(-fcf-protection -mfpmath=sse -mtls-dialect=gnu2)
"$HIPCC" -Werror "${host[@]}" -mllvm -amdgpu-of-another-version=1 \
    -Xclang -fallow-half-arguments-and-returns \
    -Xarch_host -DVALUE=5 -Xarch_device -fsanitize=address -Xarch_gfx1030 -DVALUE=3 \
    -Xarch_gfx90a -DVALUE=4 answer.HIP -o answer
prints '3 32' ./answer
says __stack_chk_fail nm answer

printf '#include <hip/hip_runtime.h>\n__global__ void say() { printf("said"); }\n' > say.hip
"$HIPCC" -fno-builtin --genco say.hip

dry=("$HIPCC" '-###' -c answer.HIP)
refuses 'mwavefrontsize64 is not supported for gfx1030' "${dry[@]}" -mwavefrontsize64
refuses 'not supported for gfx1100' "${dry[@]}" --offload-arch=gfx90a,gfx1100 -Xarch_device -mwavefrontsize64
refuses 'not supported for gfx90a' "${dry[@]}" --offload-arch=gfx90a -Xclang -target-feature -Xclang +wavefrontsize32
says 'SIZE=32' "${dry[@]}" -mwavefrontsize64 -mno-wavefrontsize64
says 'SIZE=64' "${dry[@]}" --offload-arch=gfx90a -mwavefrontsize64

# A launch that device code reaches stays an error.
cat > nested.hip << 'EOF'
#include <hip/hip_runtime.h>
__global__ void inner() {}
template <class T> __host__ __device__ void launch() { inner<<<1, 1>>>(); }
__global__ void outer() { launch<int>(); }
EOF
refuses 'nested.hip:3:.*error' "$HIPCC" -c nested.hip

# The second value is a tie as a float, but not as a double.
cat > narrow.cpp << 'EOF'
#include <cmath>
#include <cstdio>
template <class T> unsigned bits(volatile T x) { return __builtin_bit_cast(unsigned short, __bf16(x)); }
void show()
{
    printf("%x %x %x %x %x ", bits(0x1.01p0F), bits(0x1.0100000001p0), bits(-0x1.02ffffffffffffp0L),
           bits(1e300), bits(-1e-300));
    printf("%d %g\n", (bits(NAN) & 0x7fff) > 0x7f80, double(_Float16(double(bits(0x1p-133)))));
}
EOF
"$HIP_PATH/bin/amdclang++" -w -shared -fPIC -Wl,-z,defs narrow.cpp -o libnarrow.so
echo 'void show(); int main() { show(); }' | c++ -x c++ - -x none ./libnarrow.so -o narrow
prints '3f80 3f81 bf81 7f80 8000 1 1' ./narrow
