# On NVIDIA a program gets its own carry chains, estimates and sleeps back.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"

cat > own.cu << 'END'
__device__ void first(unsigned &a) { asm volatile("add.cc.u32 %0, %0, 5;" : "+r"(a)); }
__device__ void second(unsigned &a) { asm volatile("addc.u32 %0, %0, 6;" : "+r"(a)); }
__global__ void kernel(uint2 *pair, float *x)
{
    uint2 sum = *pair;
    first(sum.x);
    second(sum.y);
    *pair = sum;
    asm("tanh.approx.f32 %0, %0;" : "+f"(*x));
    __nanosleep(777);
}
END
exits 0 "$NVCC" -fatbin --offload-arch=sm_80 own.cu
[[ -z $said ]] || fail "nvcc said: $said"
says '^\s*\{ .reg .b32 carry; addc.u32 %r[0-9]+, %r[0-9]+, 6; \}' tr -cd '[:print:]\n\t' < own.fatbin
grep -Eq '^\s*tanh.approx.f32 %r' <<< "$said" || fail "tanh is not the instruction"
prints 777 sed -En 's/^\s*nanosleep.u32\s+([0-9]+);/\1/p' <<< "$said"

# The flush mode is set once, though Clang has its own mark for it.
echo '__global__ void halve(float *x) { *x = *x * x[1]; }' > flushes.cu
"$NVCC" -ftz=true --offload-arch=sm_80 -c flushes.cu
grep -aq 'mul[.a-z]*\.ftz' flushes.o || fail "-ftz does not reach the PTX"
