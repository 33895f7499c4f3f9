/* A context is a device under another name, and the links between two devices. */
// devices: cpu
// env: ROSEHIP_CPU_DEVICES=2
#include "../memory/support.h"

#include <unistd.h>

static hipCtx_t primary[2];

static void check_current(int wanted)
{
    hipCtx_t context;
    hipDevice_t device;
    CHECK_HIP(hipCtxGetCurrent(&context));
    CHECK_HIP(hipCtxGetDevice(&device));
    CHECK(context == primary[wanted] && device == wanted);
    void *memory = device_bytes(1);
    CHECK_EQ(attributes_of(memory).device, wanted);
    CHECK_HIP(hipFree(memory));
}

static void setting_a_context_replaces_the_top_of_the_stack(void)
{
    hipCtx_t popped;
    CHECK_HIP(hipCtxPushCurrent(primary[0]));
    CHECK_HIP(hipCtxPushCurrent(primary[0]));
    CHECK_HIP(hipCtxSetCurrent(primary[1]));
    CHECK_ERROR(hipCtxSetCurrent((hipCtx_t)&popped), hipErrorInvalidContext);
    check_current(1);
    CHECK_HIP(hipCtxPopCurrent(&popped));
    CHECK_EQ(popped, primary[1]);
    check_current(0);
    CHECK_HIP(hipCtxSetCurrent(NULL));
    CHECK_ERROR(hipCtxPopCurrent(&popped), hipErrorInvalidContext);
    CHECK_ERROR(hipCtxGetCurrent(NULL), hipErrorInvalidValue);
    CHECK_ERROR(hipCtxDestroy(NULL), hipErrorInvalidValue);
}

static void set_after_a_pause(void *flag)
{
    usleep(10000);
    *(int *)flag = 1;
}

static void a_context_waits_for_every_stream(void)
{
    hipStream_t stream;
    hipSharedMemConfig banks = hipSharedMemBankSizeDefault;
    int done = 0;
    CHECK_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    CHECK_HIP(hipLaunchHostFunc(stream, set_after_a_pause, &done));
    CHECK_HIP(hipCtxSynchronize());
    CHECK_EQ(done, 1);
    CHECK_HIP(hipCtxGetSharedMemConfig(&banks));
    CHECK_EQ(banks, hipSharedMemBankSizeFourByte);
}

static void a_primary_context_is_always_active(void)
{
    unsigned flags;
    int active = 0;
    int *memory = device_bytes(sizeof *memory);
    CHECK_HIP(hipMemsetD32(memory, 5, 1));
    CHECK_HIP(hipSetDeviceFlags(hipDeviceScheduleSpin));
    CHECK_ERROR(hipDevicePrimaryCtxSetFlags(0, hipDeviceScheduleYield),
                hipErrorContextAlreadyInUse);
    CHECK_HIP(hipDevicePrimaryCtxRelease(0));
    CHECK_HIP(hipDevicePrimaryCtxReset(0));
    CHECK_HIP(hipDevicePrimaryCtxGetState(0, &flags, &active));
    CHECK(flags == hipDeviceScheduleSpin && active == 1);
    CHECK_EQ(read_word(memory), 5);

    CHECK_ERROR(hipDevicePrimaryCtxRetain(&(hipCtx_t){0}, 2), hipErrorInvalidDevice);
    CHECK_ERROR(hipDevicePrimaryCtxRelease(2), hipErrorInvalidDevice);
    CHECK_ERROR(hipDevicePrimaryCtxReset(2), hipErrorInvalidDevice);
    CHECK_ERROR(hipDevicePrimaryCtxSetFlags(2, 0), hipErrorInvalidDevice);
    CHECK_ERROR(hipDevicePrimaryCtxGetState(2, &flags, &active), hipErrorInvalidDevice);
}

static void contexts_switch_their_devices_peer_access(void)
{
    CHECK_HIP(hipCtxEnablePeerAccess(primary[1], 0));
    CHECK_ERROR(hipDeviceEnablePeerAccess(1, 0), hipErrorPeerAccessAlreadyEnabled);
    CHECK_HIP(hipCtxDisablePeerAccess(primary[1]));
    CHECK_ERROR(hipDeviceDisablePeerAccess(1), hipErrorPeerAccessNotEnabled);
    CHECK_ERROR(hipCtxEnablePeerAccess(primary[0], 0), hipErrorInvalidDevice);
    CHECK_ERROR(hipCtxEnablePeerAccess(primary[1], 1), hipErrorInvalidValue);
}

static void devices_are_one_hop_apart(void)
{
    enum { HSA_LINK_PCIE = 2 };
    int value = -1;
    uint32_t type, hops;
    CHECK_HIP(hipDeviceCanAccessPeer(&value, 0, 0));
    CHECK_EQ(value, 0);
    CHECK_HIP(hipDeviceGetP2PAttribute(&value, hipDevP2PAttrAccessSupported, 1, 0));
    CHECK_EQ(value, 1);
    CHECK_HIP(hipDeviceGetP2PAttribute(&value, hipDevP2PAttrPerformanceRank, 1, 0));
    CHECK_EQ(value, HSA_LINK_PCIE);
    CHECK_HIP(hipDeviceCanAccessPeer(&value, 0, 1));
    CHECK_EQ(value, 1);
    CHECK_HIP(hipExtGetLinkTypeAndHopCount(0, 1, &type, &hops));
    CHECK(type == HSA_LINK_PCIE && hops == 1);

    CHECK_ERROR(hipDeviceCanAccessPeer(&value, 0, 2), hipErrorInvalidDevice);
    CHECK_ERROR(hipDeviceCanAccessPeer(NULL, 0, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipDeviceGetP2PAttribute(&value, hipDevP2PAttrAccessSupported, 1, 1),
                hipErrorInvalidDevice);
    CHECK_ERROR(hipDeviceGetP2PAttribute(&value, (hipDeviceP2PAttr)9, 0, 1), hipErrorInvalidValue);
    CHECK_ERROR(hipExtGetLinkTypeAndHopCount(1, 1, &type, &hops), hipErrorInvalidValue);
    CHECK_ERROR(hipExtGetLinkTypeAndHopCount(0, 2, &type, &hops), hipErrorInvalidDevice);
}

int main(void)
{
    for (int device = 0; device < 2; device++)
        CHECK_HIP(hipDevicePrimaryCtxRetain(&primary[device], device));
    setting_a_context_replaces_the_top_of_the_stack();
    a_context_waits_for_every_stream();
    a_primary_context_is_always_active();
    contexts_switch_their_devices_peer_access();
    devices_are_one_hop_apart();
    return check_status();
}
