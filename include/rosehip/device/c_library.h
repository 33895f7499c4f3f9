/* The parts of the C library that device code has in both languages. The language declares
 * __device__, threadIdx and blockIdx first. */
#ifndef ROSEHIP_DEVICE_C_LIBRARY_H
#define ROSEHIP_DEVICE_C_LIBRARY_H

#include <rosehip/device/primitives.h>

extern "C" __device__ int printf(const char *format, ...);

extern "C" __ROSEHIP_DEVICE __attribute__((noreturn)) void abort()
{
    __builtin_trap();
}

/* What the C library's assert calls. */
extern "C" __ROSEHIP_DEVICE __attribute__((noreturn, cold)) void
__assert_fail(const char *expression, const char *file, unsigned line, const char *function)
{
    /* SERVICE_ASSERT and struct device_assertion of src/abi/primitives.h. */
    const unsigned service_assert = 6;
    const struct {
        const char *expression, *file, *function;
        unsigned line, block[3], thread[3];
    } assertion = {expression,
                   file,
                   function,
                   line,
                   {blockIdx.x, blockIdx.y, blockIdx.z},
                   {threadIdx.x, threadIdx.y, threadIdx.z}};
    __rosehip_service(service_assert, reinterpret_cast<__UINT64_TYPE__>(&assertion), 0, 0);
    __builtin_trap();
}

/* Static, since they overload C functions. */
static __ROSEHIP_DEVICE void *memcpy(void *to, const void *from, __SIZE_TYPE__ size)
{
    return __builtin_memcpy(to, from, size);
}

static __ROSEHIP_DEVICE void *memset(void *to, int byte, __SIZE_TYPE__ size)
{
    return __builtin_memset(to, byte, size);
}

#endif
