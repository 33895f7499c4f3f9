/* One device's access to another's memory. */
#include "runtime/api/api.h"
#include "runtime/core/backend.h"
#include "runtime/core/device.h"

static hipError_t can_access(int *out_can, int ordinal, int peer)
{
    if (!out_can)
        return hipErrorInvalidValue;
    if (!device_find(ordinal) || !device_find(peer))
        return hipErrorInvalidDevice;
    *out_can = ordinal != peer && (!backend->device_reaches ||
                                   backend->device_reaches(&devices[ordinal], &devices[peer]));
    return hipSuccess;
}

hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer)
{
    return API(can_access(can, device, peer), can, device, peer);
}

static hipError_t set_access(struct device *peer, unsigned flags, bool enabled)
{
    struct device *device = current_device();
    if (flags != 0)
        return hipErrorInvalidValue;
    if (!peer || peer == device)
        return hipErrorInvalidDevice;
    uint64_t bit = UINT64_C(1) << peer->ordinal;
    uint64_t before =
        enabled ? atomic_fetch_or(&device->peers, bit) : atomic_fetch_and(&device->peers, ~bit);
    if (((before & bit) != 0) == enabled)
        return enabled ? hipErrorPeerAccessAlreadyEnabled : hipErrorPeerAccessNotEnabled;
    hipError_t result =
        backend->device_set_peer ? backend->device_set_peer(device, peer, enabled) : hipSuccess;
    if (result != hipSuccess)
        device->peers ^= bit;
    return result;
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned int flags)
{
    return API(set_access(device_find(peer), flags, true), peer, flags);
}

hipError_t hipDeviceDisablePeerAccess(int peer)
{
    return API(set_access(device_find(peer), 0, false), peer);
}

hipError_t hipCtxEnablePeerAccess(hipCtx_t peer, unsigned int flags)
{
    return API(set_access(device_of_context(peer), flags, true), peer, flags);
}

hipError_t hipCtxDisablePeerAccess(hipCtx_t peer)
{
    return API(set_access(device_of_context(peer), 0, false), peer);
}

/* The number that HSA gives to a PCIe link. */
enum { LINK_PCIE = 2 };

static hipError_t get_attribute(int *out_value, hipDeviceP2PAttr attribute, int from, int to)
{
    int can;
    TRY(out_value ? can_access(&can, from, to) : hipErrorInvalidValue);
    if (from == to)
        return hipErrorInvalidDevice;
    if ((unsigned)attribute > hipDevP2PAttrHipArrayAccessSupported)
        return hipErrorInvalidValue;
    *out_value = attribute == hipDevP2PAttrPerformanceRank ? LINK_PCIE : can;
    return hipSuccess;
}

hipError_t hipDeviceGetP2PAttribute(int *value, hipDeviceP2PAttr attribute, int from, int to)
{
    return API(get_attribute(value, attribute, from, to), value, attribute, from, to);
}

static hipError_t get_link(int from, int to, uint32_t *out_type, uint32_t *out_hops)
{
    if (!out_type || !out_hops || from == to || from < 0 || to < 0)
        return hipErrorInvalidValue;
    if (!device_find(from) || !device_find(to))
        return hipErrorInvalidDevice;
    *out_type = LINK_PCIE;
    *out_hops = 1;
    return hipSuccess;
}

hipError_t hipExtGetLinkTypeAndHopCount(int from, int to, uint32_t *type, uint32_t *hops)
{
    return API(get_link(from, to, type, hops), from, to, type, hops);
}
