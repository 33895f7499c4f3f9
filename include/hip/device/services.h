/* The C library in device code, and the clocks. Clang's own wrapper header has malloc, free, new
 * and delete, and Clang turns printf into calls of the device library. */
#ifndef ROSEHIP_DEVICE_SERVICES_H
#define ROSEHIP_DEVICE_SERVICES_H

#include <hip/device/ids.h>
#include <rosehip/device/c_library.h>

#if defined(__HIPCC_RTC__) && !defined(assert)
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition)                                                                          \
    ((condition) ? (void)0 : __assert_fail(#condition, __FILE__, __LINE__, __PRETTY_FUNCTION__))
#endif
#endif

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
