#!/usr/bin/env bash
# A volatile access bears any address. An atomic one that is not aligned either works, or ends the
# program with a message that says so.
# shellcheck source=tests/support/check.sh
. "$SOURCE_ROOT/tests/support/check.sh"
ulimit -c 0
export ROSEHIP_DEVICE=cpu

cat > misaligned.hip << 'END'
#include <hip/hip_runtime.h>
typedef unsigned Words __attribute__((ext_vector_type(4)));

__global__ void kernel(char *odd, bool is_atomic)
{
    *reinterpret_cast<volatile Words *>(odd) = Words{1, 2, 3, 4};
    const Words words = *reinterpret_cast<volatile Words *>(odd);
    *reinterpret_cast<volatile unsigned *>(odd) = words.x + words.w;
    if (is_atomic)
        atomicExch(reinterpret_cast<unsigned *>(odd), 7);
    printf("%u\n", *reinterpret_cast<volatile unsigned *>(odd));
}

int main(int argc, char **)
{
    char *memory;
    if (hipMalloc(&memory, 64))
        return 1;
    kernel<<<1, 1>>>(memory + 14, argc > 1);
    return hipDeviceSynchronize();
}
END
"$HIPCC" misaligned.hip -o misaligned

prints 5 ./misaligned
if [[ $(cc -dumpmachine) == x86_64* ]]; then
    prints 7 ./misaligned atomic
else
    refuses 'made an atomic access that is not aligned to its size at 0x.*e in block' ./misaligned atomic
fi
