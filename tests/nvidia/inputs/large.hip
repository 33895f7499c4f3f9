// Launches a few kernels of a module that takes long to compile.
#include <hip/hip_runtime.h>

#define KERNEL extern "C" __global__ void
#define TEN(code) code code code code code code code code code code

KERNEL bulk(unsigned *out) // NOLINT(readability-function-size): that is its purpose
{
    unsigned value = *out;
    TEN(TEN(TEN(TEN(value = (value ^ 5) * value + 3;))))
    *out = value;
}

KERNEL first(unsigned *out)
{
    atomicAdd(out, 1);
}

KERNEL second(unsigned *out)
{
    *out = 0;
}

KERNEL waiter(const volatile unsigned *flag)
{
    while (*flag == 0) {
    }
}

KERNEL third(unsigned *out)
{
    *out = 1;
}

int main()
{
    unsigned *cell;
    if (hipMalloc(&cell, sizeof *cell) != hipSuccess)
        return 1;
    first<<<1, 1>>>(cell);
    second<<<1, 1>>>(cell);
    waiter<<<1, 1>>>(cell);
    third<<<1, 1>>>(cell);
    return hipGetLastError();
}
