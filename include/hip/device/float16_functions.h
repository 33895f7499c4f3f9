/* HIP's own part of <rosehip/device/float16_functions.h>, which includes this for each type. */

/* clang-format off */
__ROSEHIP_OFFER(H, __clamp_01, (H a), __ROSEHIP_SATURATED(a))
__ROSEHIP_DEFINE(bool, __hisinf, (H a), __ROSEHIP_BITS(__habs(a)) == __ROSEHIP_INFINITY_BITS)
__ROSEHIP_OFFER(H2, __hisinf2, (H2 a), __ROSEHIP_TRUTHS(__hisinf(a.x), __hisinf(a.y)))
/* clang-format on */

#ifdef __HIP__

/* Each half is atomic by itself. */
__ROSEHIP_DEVICE H2 unsafeAtomicAdd(H2 *address, H2 value)
{
    return {unsafeAtomicAdd(&address->x, value.x), unsafeAtomicAdd(&address->y, value.y)};
}

/* Loads with a cache hint, which means nothing here. */
#define __ROSEHIP_LOAD(name)                                                                       \
    __ROSEHIP_OFFER(H, name, (const H *address), *address)                                         \
    __ROSEHIP_OFFER(H2, name, (const H2 *address), *address)
__ROSEHIP_LOAD(__ldca)
__ROSEHIP_LOAD(__ldcg)
__ROSEHIP_LOAD(__ldcs)
#undef __ROSEHIP_LOAD

#endif
