/* The C library in device code, and the clocks. Clang's own wrapper header has malloc, free, new
 * and delete, and Clang turns printf into calls of the device library. */
#ifndef ROSEHIP_DEVICE_SERVICES_H
#define ROSEHIP_DEVICE_SERVICES_H

#include <hip/device/ids.h>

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

#if defined(__HIPCC_RTC__) && !defined(assert)
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)                                                                          \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
#endif

/* Static, since they overload C functions. */
static __ROSEHIP_DEVICE void *memcpy(void *to, const void *from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}

static __ROSEHIP_DEVICE void *memset(void *to, int byte, size_t size)
{
    return __builtin_memset(to, byte, size);
}

/* A plain load: there is no read-only cache to go through. */
template <class T> __ROSEHIP_DEVICE T __ldg(const T *address)
{
    return *address;
}

/* These tick at hipDeviceAttributeClockRate. */
#define __ROSEHIP_CLOCK(name)                                                                      \
    __ROSEHIP_DEVICE long long name()                                                              \
    {                                                                                              \
        return (long long)__builtin_readcyclecounter();                                            \
    }
__ROSEHIP_CLOCK(clock)
__ROSEHIP_CLOCK(clock64)
__ROSEHIP_CLOCK(__clock)
__ROSEHIP_CLOCK(__clock64)
#undef __ROSEHIP_CLOCK

/* This ticks at hipDeviceAttributeWallClockRate. */
__ROSEHIP_DEVICE long long wall_clock64()
{
    return (long long)__builtin_readsteadycounter();
}

#endif
