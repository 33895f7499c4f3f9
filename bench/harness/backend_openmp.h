// A workload's openmp.c defines openmp(), which takes the kernel's arguments and does the whole
// grid's work. It is compiled apart, as C, so it knows no more about them than a kernel does.
#ifndef ROSEHIP_BENCH_BACKEND_OPENMP_H
#define ROSEHIP_BENCH_BACKEND_OPENMP_H

#include "host_types.h"
#include "timing.h"

#include <cstring>

extern "C" {
void openmp();
int grid_blocks; // gridDim.x, for the kernels whose arguments do not give their size
}

template <class... Args> auto bind_kernel(dim3 grid, dim3, Args... args)
{
    grid_blocks = int(grid.x);
    return [=] { reinterpret_cast<void (*)(Args...)>(openmp)(args...); };
}
#define KERNEL(name, ...) bind_kernel(__VA_ARGS__)

inline void synchronize() {}

inline void *allocate(size_t bytes)
{
    constexpr size_t kAlign = 128;
    void *memory = aligned_alloc(kAlign, (bytes + kAlign - 1) / kAlign * kAlign);
    CHECK(memory);
    return memory;
}

inline void upload(void *device, const void *host, size_t bytes)
{
    memcpy(device, host, bytes);
}

inline void download(void *host, void *device, size_t bytes)
{
    memcpy(host, device, bytes);
}

#endif
