/* What devices report and keep, contexts, peers and errors. */
// devices: cpu
// env: ROSEHIP_CPU_DEVICES=5 ROCR_VISIBLE_DEVICES=4,2,1 HIP_VISIBLE_DEVICES=2,2,0,3,1
// env: ROSEHIP_THREADS=35 ROSEHIP_ARCH=gfx90a
#include "gate.h"

#include <hip/hip_deprecated.h>
#include <pthread.h>
#include <stdint.h>

static int attribute(hipDeviceAttribute_t which)
{
    int value = -1;
    CHECK_HIP(hipDeviceGetAttribute(&value, which, 1));
    return value;
}

static int current(void)
{
    int device = -1;
    CHECK_HIP(hipGetDevice(&device));
    return device;
}

static void properties_follow_the_settings(void)
{
    hipDeviceProp_t first, second;
    int count, value;
    char id[16];
    CHECK_HIP(hipGetDeviceCount(&count));
    CHECK_EQ(count, 2);
    CHECK_HIP(hipGetDeviceProperties(&first, 0));
    CHECK_HIP(hipGetDeviceProperties(&second, 1));
    CHECK(first.pciBusID == 2 && second.pciBusID == 5);
    CHECK_STR(second.gcnArchName, "gfx90a");
    CHECK(memcmp(&first.uuid, &second.uuid, sizeof first.uuid) != 0);
    CHECK_EQ(attribute(hipDeviceAttributeWarpSize), 64);
    CHECK_EQ(attribute(hipDeviceAttributeComputeCapabilityMajor), 9);
    CHECK_EQ(attribute(hipDeviceAttributeMultiprocessorCount), 35);
    CHECK_EQ(attribute(hipDeviceAttributeMaxGridDimY), 65536);
    CHECK_EQ(attribute(hipDeviceAttributeMaxSharedMemoryPerBlock), 65536);
    CHECK_EQ(attribute(hipDeviceAttributeWallClockRate), 1000000);
    CHECK(attribute(hipDeviceAttributeTotalGlobalMem) > 0);
    CHECK_ERROR(hipDeviceGetAttribute(&value, (hipDeviceAttribute_t)5000, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipGetDeviceProperties(&first, 2), hipErrorInvalidDevice);

    CHECK_HIP(hipDeviceGetPCIBusId(id, sizeof id, 1));
    CHECK_HIP(hipDeviceGetByPCIBusId(&value, id));
    CHECK_EQ(value, 1);
    CHECK_ERROR(hipDeviceGetByPCIBusId(&value, "0000:02"), hipErrorInvalidValue);
    CHECK_HIP(hipDeviceGetName(id, 8, 0));
    CHECK_STR(id, "Rosehip");
}

static void *look_from_another_thread(void *unused)
{
    CHECK_EQ(current(), 0);
    CHECK_HIP(hipGetLastError());
    return unused;
}

static void each_device_and_thread_has_its_own_state(void)
{
    size_t limit;
    int device;
    pthread_t thread;
    hipEvent_t event = new_event(0);
    sem_t gate;
    close_gate(&gate, NULL);
    CHECK_HIP(hipDeviceSetLimit(hipLimitStackSize, 4096));
    CHECK_HIP(hipSetDevice(1));
    CHECK_ERROR(hipSetDevice(2), hipErrorInvalidDevice);
    pthread_create(&thread, NULL, look_from_another_thread, NULL);
    pthread_join(thread, NULL);
    CHECK_HIP(hipDeviceSynchronize());
    CHECK_HIP(hipDeviceGetLimit(&limit, hipLimitStackSize));
    CHECK_EQ(limit, 1024);
    CHECK_ERROR(hipEventRecord(event, NULL), hipErrorInvalidHandle);
    hipStream_t stream = new_stream(0);

    CHECK_HIP(hipSetDevice(0));
    CHECK_HIP(hipEventRecord(event, NULL));
    CHECK_HIP(hipStreamWaitEvent(stream, event, 0));
    CHECK_ERROR(hipStreamQuery(stream), hipErrorNotReady);
    open_gate(&gate);
    CHECK_HIP(hipDeviceReset());
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_HIP(hipStreamGetDevice(stream, &device));
    CHECK_EQ(device, 1);
    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_HIP(hipEventDestroy(event));
}

static void streams_keep_their_settings(void)
{
    hipStream_t stream;
    int priority;
    uint32_t mask[] = {0, 0xfe};
    CHECK_HIP(hipStreamCreateWithPriority(&stream, 0, -100));
    CHECK_HIP(hipStreamGetPriority(stream, &priority));
    CHECK_EQ(priority, -1);
    CHECK_HIP(hipExtStreamCreateWithCUMask(&stream, 2, mask));
    CHECK_HIP(hipExtStreamGetCUMask(stream, 2, mask));
    CHECK(mask[0] == 0 && mask[1] == 6);
    CHECK_HIP(hipExtStreamGetCUMask(NULL, 2, mask));
    CHECK(mask[0] == UINT32_MAX && mask[1] == 7);
    CHECK_ERROR(hipExtStreamGetCUMask(NULL, 1, mask), hipErrorInvalidValue);
    CHECK_HIP(hipDeviceReset());
}

static void contexts_stack(void)
{
    hipCtx_t first, second, popped;
    CHECK_HIP(hipCtxCreate(&first, 0, 0));
    CHECK_HIP(hipCtxCreate(&second, 0, 1));
    CHECK_EQ(current(), 1);
    CHECK_HIP(hipCtxPopCurrent(&popped));
    CHECK_EQ(popped, second);
    CHECK_EQ(current(), 0);
    CHECK_ERROR(hipCtxPushCurrent((hipCtx_t)&popped), hipErrorInvalidContext);
    CHECK_HIP(hipCtxDestroy(first));
    CHECK_ERROR(hipCtxPopCurrent(&popped), hipErrorInvalidContext);
}

static void peer_access_is_switched_once(void)
{
    CHECK_ERROR(hipDeviceDisablePeerAccess(1), hipErrorPeerAccessNotEnabled);
    CHECK_HIP(hipDeviceEnablePeerAccess(1, 0));
    CHECK_ERROR(hipDeviceEnablePeerAccess(1, 0), hipErrorPeerAccessAlreadyEnabled);
    CHECK_ERROR(hipDeviceEnablePeerAccess(0, 0), hipErrorInvalidDevice);
    CHECK_HIP(hipDeviceReset());
    CHECK_HIP(hipDeviceEnablePeerAccess(1, 0));
    CHECK_HIP(hipDeviceDisablePeerAccess(1));
}

static void errors_follow_both_rules(void)
{
    const char *text;
    CHECK_ERROR(hipInit(1), hipErrorInvalidValue);
    CHECK_HIP(hipInit(0));
    CHECK_ERROR(hipPeekAtLastError(), hipErrorInvalidValue);
    CHECK_ERROR(hipGetLastError(), hipErrorInvalidValue);
    CHECK_ERROR(hipInit(1), hipErrorInvalidValue);
    CHECK_HIP(hipInit(0));
    CHECK_HIP(hipExtGetLastError());
    CHECK_STR(hipGetErrorName(hipErrorMemoryAllocation), "hipErrorOutOfMemory");
    CHECK_STR(hipGetErrorString((hipError_t)-1), "unknown error");
    CHECK_ERROR(hipDrvGetErrorName((hipError_t)-1, &text), hipErrorInvalidValue);
}

static void functions_are_found_by_name(void)
{
    void *address;
    hipDriverProcAddressQueryResult status;
    hipDeviceProp_t properties;
    CHECK_HIP(hipGetProcAddress("hipGetDeviceProperties", &address, 603, 0, &status));
    CHECK_HIP(((hipError_t (*)(hipDeviceProp_t *, int))address)(&properties, 0));
    CHECK_EQ(properties.warpSize, 64);
    hipDeviceProp_tR0000 old;
    CHECK_HIP(hipGetProcAddress("hipGetDeviceProperties", &address, 507, 0, &status));
    CHECK_HIP(((hipError_t (*)(hipDeviceProp_tR0000 *, int))address)(&old, 0));
    CHECK(old.warpSize == 64 && old.gcnArch == 910 && old.managedMemory == 1);
    CHECK_ERROR(hipGetProcAddress("malloc", &address, 603, 0, &status), hipErrorInvalidValue);
    CHECK_EQ(status, HIP_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND);
}

int main(void)
{
    properties_follow_the_settings();
    each_device_and_thread_has_its_own_state();
    streams_keep_their_settings();
    contexts_stack();
    peer_access_is_switched_once();
    errors_follow_both_rules();
    functions_are_found_by_name();
    return check_status();
}
