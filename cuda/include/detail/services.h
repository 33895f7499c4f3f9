/* The C library in device code, the clocks, and ways to stop. */
#ifndef ROSEHIP_CUDA_DETAIL_SERVICES_H
#define ROSEHIP_CUDA_DETAIL_SERVICES_H

#include "ids.h"

/* NVIDIA's headers bring these in, and many programs count on it. */
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include <rosehip/device/c_library.h>

/* What printf becomes. `arguments` holds them one after the other, each aligned to its size. */
extern "C" __device__ int vprintf(const char *format, const char *arguments);

/* clang-format off */
static __ROSEHIP_DEVICE clock_t clock() { return unsigned(__nvvm_read_ptx_sreg_clock()); }
__ROSEHIP_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__ROSEHIP_DEVICE void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }

__ROSEHIP_DEVICE __attribute__((noreturn)) void __trap() { __builtin_trap(); }
__ROSEHIP_DEVICE void __brkpt() { __builtin_debugtrap(); }

/* There is no profiler to count this. */
__ROSEHIP_DEVICE void __prof_trigger(int) {}
/* clang-format on */

#ifdef __cpp_aligned_new
/* For types that malloc does not align well enough. What it gave is kept just before the object. */
__ROSEHIP_DEVICE void *operator new(size_t size, std::align_val_t alignment)
{
    const size_t step = size_t(alignment) < sizeof(void *) ? sizeof(void *) : size_t(alignment);
    char *const start = size + step < size ? nullptr : static_cast<char *>(malloc(size + step));
    if (!start)
        return start;
    void **const object = reinterpret_cast<void **>(start + (step - size_t(start) % step));
    object[-1] = start;
    return object;
}

__ROSEHIP_DEVICE void operator delete(void *object, std::align_val_t) noexcept
{
    if (object)
        free(static_cast<void **>(object)[-1]);
}

/* clang-format off */
__ROSEHIP_DEVICE void *operator new[](size_t size, std::align_val_t alignment) { return operator new(size, alignment); }
__ROSEHIP_DEVICE void operator delete[](void *object, std::align_val_t alignment) noexcept { operator delete(object, alignment); }
__ROSEHIP_DEVICE void operator delete(void *object, size_t, std::align_val_t alignment) noexcept { operator delete(object, alignment); }
__ROSEHIP_DEVICE void operator delete[](void *object, size_t, std::align_val_t alignment) noexcept { operator delete(object, alignment); }
/* clang-format on */
#endif

namespace std
{
using ::clock;
using ::free;
using ::malloc;
using ::memcpy;
using ::memset;
using ::printf;
} // namespace std

#endif
