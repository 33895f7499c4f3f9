/* Before version 13, GCC for Arm has no _Float16 in C++. Its own type has the same bits and is
 * passed in the same registers. */
#ifndef ROSEHIP_DEVICE_HALF_TYPE_H
#define ROSEHIP_DEVICE_HALF_TYPE_H

#if defined(__cplusplus) && defined(__aarch64__) && !defined(__clang__) && __GNUC__ < 13
typedef __fp16 _Float16;
#endif

#endif
