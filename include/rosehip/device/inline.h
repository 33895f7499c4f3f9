/* How HIP's and CUDA's headers declare their own functions. */
#ifndef ROSEHIP_DEVICE_INLINE_H
#define ROSEHIP_DEVICE_INLINE_H

#if defined(__clang__) && (defined(__HIP__) || defined(__CUDA__))

/* Without debug information of their own, they count as part of the line that calls them, in a
 * debugger, a profile or a checker's report. */
#define __ROSEHIP_INLINE inline __attribute__((always_inline, nodebug))
#define __ROSEHIP_DEVICE __attribute__((device)) __ROSEHIP_INLINE
#define __ROSEHIP_ANYWHERE __attribute__((host, device))

#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define __ROSEHIP_DEVICE_PASS 1
#endif

#else

#ifdef __cplusplus
#define __ROSEHIP_INLINE inline
#else
#define __ROSEHIP_INLINE static inline
#endif
#define __ROSEHIP_DEVICE __ROSEHIP_INLINE
#define __ROSEHIP_ANYWHERE

#endif

#define __ROSEHIP_HOST_DEVICE __ROSEHIP_ANYWHERE __ROSEHIP_INLINE

#endif
