/* CUDA's errors: their numbers, names and texts, the last error, and the faults that stick. */
#include "runtime/cuda/error.h"

#include "base/text.h"
#include "runtime/core/device.h"
#include "runtime/cuda/driver.h"

#define ERROR(code, driver_name, text) {code, #code, driver_name, text}

/* Programs and their tests match on the texts, so they are the values that CUDA returns. The driver
 * API has the same numbers. */
static const struct error {
    cudaError_t code;
    const char *name, *driver_name, *text;
} errors[] = {
    ERROR(cudaSuccess, "CUDA_SUCCESS", "no error"),
    ERROR(cudaErrorInvalidValue, "CUDA_ERROR_INVALID_VALUE", "invalid argument"),
    ERROR(cudaErrorMemoryAllocation, "CUDA_ERROR_OUT_OF_MEMORY", "out of memory"),
    ERROR(cudaErrorInitializationError, "CUDA_ERROR_NOT_INITIALIZED", "initialization error"),
    ERROR(cudaErrorCudartUnloading, "CUDA_ERROR_DEINITIALIZED", "driver shutting down"),
    ERROR(cudaErrorProfilerDisabled, "CUDA_ERROR_PROFILER_DISABLED",
          "profiler disabled while using external profiling tool"),
    ERROR(cudaErrorProfilerNotInitialized, "CUDA_ERROR_PROFILER_NOT_INITIALIZED",
          "profiler not initialized: call cudaProfilerInitialize()"),
    ERROR(cudaErrorProfilerAlreadyStarted, "CUDA_ERROR_PROFILER_ALREADY_STARTED",
          "profiler already started"),
    ERROR(cudaErrorProfilerAlreadyStopped, "CUDA_ERROR_PROFILER_ALREADY_STOPPED",
          "profiler already stopped"),
    ERROR(cudaErrorInvalidConfiguration, NULL, "invalid configuration argument"),
    ERROR(cudaErrorInvalidPitchValue, NULL, "invalid pitch argument"),
    ERROR(cudaErrorInvalidSymbol, NULL, "invalid device symbol"),
    ERROR(cudaErrorInvalidHostPointer, NULL, "invalid host pointer"),
    ERROR(cudaErrorInvalidDevicePointer, NULL, "invalid device pointer"),
    ERROR(cudaErrorInvalidTexture, NULL, "invalid texture reference"),
    ERROR(cudaErrorInvalidTextureBinding, NULL, "texture is not bound to a pointer"),
    ERROR(cudaErrorInvalidChannelDescriptor, NULL, "invalid channel descriptor"),
    ERROR(cudaErrorInvalidMemcpyDirection, NULL, "invalid copy direction for memcpy"),
    ERROR(cudaErrorAddressOfConstant, NULL, "invalid address of constant"),
    ERROR(cudaErrorTextureFetchFailed, NULL, "fetch from texture failed"),
    ERROR(cudaErrorTextureNotBound, NULL, "cannot fetch from a texture that is not bound"),
    ERROR(cudaErrorSynchronizationError, NULL, "incorrect use of __syncthreads()"),
    ERROR(cudaErrorInvalidFilterSetting, NULL, "linear filtering not supported for non-float type"),
    ERROR(cudaErrorInvalidNormSetting, NULL,
          "read as normalized float not supported for data type"),
    ERROR(cudaErrorMixedDeviceExecution, NULL,
          "device emulation mode and device execution mode cannot be mixed"),
    ERROR(cudaErrorNotYetImplemented, NULL, "feature not yet implemented"),
    ERROR(cudaErrorMemoryValueTooLarge, NULL,
          "memory size or pointer value too large to fit in 32 bit"),
    ERROR(cudaErrorStubLibrary, "CUDA_ERROR_STUB_LIBRARY", "CUDA driver is a stub library"),
    ERROR(cudaErrorInsufficientDriver, NULL,
          "CUDA driver version is insufficient for CUDA runtime version"),
    ERROR(cudaErrorCallRequiresNewerDriver, "CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER",
          "API call is not supported in the installed CUDA driver"),
    ERROR(cudaErrorInvalidSurface, NULL, "invalid surface reference"),
    ERROR(cudaErrorDuplicateVariableName, NULL,
          "duplicate global variable looked up by string name"),
    ERROR(cudaErrorDuplicateTextureName, NULL, "duplicate texture looked up by string name"),
    ERROR(cudaErrorDuplicateSurfaceName, NULL, "duplicate surface looked up by string name"),
    ERROR(cudaErrorDevicesUnavailable, "CUDA_ERROR_DEVICE_UNAVAILABLE",
          "CUDA-capable device(s) is/are busy or unavailable"),
    ERROR(cudaErrorIncompatibleDriverContext, NULL, "incompatible driver context"),
    ERROR(cudaErrorMissingConfiguration, NULL, "__global__ function call is not configured"),
    ERROR(cudaErrorPriorLaunchFailure, NULL, "unspecified launch failure in prior launch"),
    ERROR(cudaErrorLaunchMaxDepthExceeded, NULL,
          "launch would exceed maximum depth of nested launches"),
    ERROR(cudaErrorLaunchFileScopedTex, NULL,
          "launch failed because kernel uses unsupported, file-scoped textures (texture objects "
          "are supported)"),
    ERROR(cudaErrorLaunchFileScopedSurf, NULL,
          "launch failed because kernel uses unsupported, file-scoped surfaces (surface objects "
          "are supported)"),
    ERROR(cudaErrorSyncDepthExceeded, NULL,
          "cudaDeviceSynchronize failed because caller's grid depth exceeds "
          "cudaLimitDevRuntimeSyncDepth"),
    ERROR(cudaErrorLaunchPendingCountExceeded, NULL,
          "launch failed because launch would exceed cudaLimitDevRuntimePendingLaunchCount"),
    ERROR(cudaErrorInvalidDeviceFunction, NULL, "invalid device function"),
    ERROR(cudaErrorNoDevice, "CUDA_ERROR_NO_DEVICE", "no CUDA-capable device is detected"),
    ERROR(cudaErrorInvalidDevice, "CUDA_ERROR_INVALID_DEVICE", "invalid device ordinal"),
    ERROR(cudaErrorDeviceNotLicensed, "CUDA_ERROR_DEVICE_NOT_LICENSED",
          "device doesn't have valid Grid license"),
    ERROR(cudaErrorSoftwareValidityNotEstablished, NULL, "integrity checks failed"),
    ERROR(cudaErrorStartupFailure, NULL, "startup failure in cuda runtime"),
    ERROR(cudaErrorInvalidKernelImage, "CUDA_ERROR_INVALID_IMAGE",
          "device kernel image is invalid"),
    ERROR(cudaErrorDeviceUninitialized, "CUDA_ERROR_INVALID_CONTEXT", "invalid device context"),
    ERROR(cudaErrorMapBufferObjectFailed, "CUDA_ERROR_MAP_FAILED",
          "mapping of buffer object failed"),
    ERROR(cudaErrorUnmapBufferObjectFailed, "CUDA_ERROR_UNMAP_FAILED",
          "unmapping of buffer object failed"),
    ERROR(cudaErrorArrayIsMapped, "CUDA_ERROR_ARRAY_IS_MAPPED", "array is mapped"),
    ERROR(cudaErrorAlreadyMapped, "CUDA_ERROR_ALREADY_MAPPED", "resource already mapped"),
    ERROR(cudaErrorNoKernelImageForDevice, "CUDA_ERROR_NO_BINARY_FOR_GPU",
          "no kernel image is available for execution on the device"),
    ERROR(cudaErrorAlreadyAcquired, "CUDA_ERROR_ALREADY_ACQUIRED", "resource already acquired"),
    ERROR(cudaErrorNotMapped, "CUDA_ERROR_NOT_MAPPED", "resource not mapped"),
    ERROR(cudaErrorNotMappedAsArray, "CUDA_ERROR_NOT_MAPPED_AS_ARRAY",
          "resource not mapped as array"),
    ERROR(cudaErrorNotMappedAsPointer, "CUDA_ERROR_NOT_MAPPED_AS_POINTER",
          "resource not mapped as pointer"),
    ERROR(cudaErrorECCUncorrectable, "CUDA_ERROR_ECC_UNCORRECTABLE",
          "uncorrectable ECC error encountered"),
    ERROR(cudaErrorUnsupportedLimit, "CUDA_ERROR_UNSUPPORTED_LIMIT",
          "limit is not supported on this architecture"),
    ERROR(cudaErrorDeviceAlreadyInUse, "CUDA_ERROR_CONTEXT_ALREADY_IN_USE",
          "exclusive-thread device already in use by a different thread"),
    ERROR(cudaErrorPeerAccessUnsupported, "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED",
          "peer access is not supported between these two devices"),
    ERROR(cudaErrorInvalidPtx, "CUDA_ERROR_INVALID_PTX", "a PTX JIT compilation failed"),
    ERROR(cudaErrorInvalidGraphicsContext, "CUDA_ERROR_INVALID_GRAPHICS_CONTEXT",
          "invalid OpenGL or DirectX context"),
    ERROR(cudaErrorNvlinkUncorrectable, "CUDA_ERROR_NVLINK_UNCORRECTABLE",
          "uncorrectable NVLink error detected during the execution"),
    ERROR(cudaErrorJitCompilerNotFound, "CUDA_ERROR_JIT_COMPILER_NOT_FOUND",
          "PTX JIT compiler library not found"),
    ERROR(cudaErrorUnsupportedPtxVersion, "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
          "the provided PTX was compiled with an unsupported toolchain."),
    ERROR(cudaErrorJitCompilationDisabled, "CUDA_ERROR_JIT_COMPILATION_DISABLED",
          "PTX JIT compilation was disabled"),
    ERROR(cudaErrorUnsupportedExecAffinity, "CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY",
          "the provided execution affinity is not supported"),
    ERROR(cudaErrorUnsupportedDevSideSync, "CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC",
          "the provided PTX contains unsupported call to cudaDeviceSynchronize"),
    ERROR(cudaErrorInvalidSource, "CUDA_ERROR_INVALID_SOURCE", "device kernel image is invalid"),
    ERROR(cudaErrorFileNotFound, "CUDA_ERROR_FILE_NOT_FOUND", "file not found"),
    ERROR(cudaErrorSharedObjectSymbolNotFound, "CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND",
          "shared object symbol not found"),
    ERROR(cudaErrorSharedObjectInitFailed, "CUDA_ERROR_SHARED_OBJECT_INIT_FAILED",
          "shared object initialization failed"),
    ERROR(cudaErrorOperatingSystem, "CUDA_ERROR_OPERATING_SYSTEM",
          "OS call failed or operation not supported on this OS"),
    ERROR(cudaErrorInvalidResourceHandle, "CUDA_ERROR_INVALID_HANDLE", "invalid resource handle"),
    ERROR(cudaErrorIllegalState, "CUDA_ERROR_ILLEGAL_STATE",
          "the operation cannot be performed in the present state"),
    ERROR(cudaErrorLossyQuery, "CUDA_ERROR_LOSSY_QUERY",
          "attempted introspection would be semantically lossy"),
    ERROR(cudaErrorSymbolNotFound, "CUDA_ERROR_NOT_FOUND", "named symbol not found"),
    ERROR(cudaErrorNotReady, "CUDA_ERROR_NOT_READY", "device not ready"),
    ERROR(cudaErrorIllegalAddress, "CUDA_ERROR_ILLEGAL_ADDRESS",
          "an illegal memory access was encountered"),
    ERROR(cudaErrorLaunchOutOfResources, "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
          "too many resources requested for launch"),
    ERROR(cudaErrorLaunchTimeout, "CUDA_ERROR_LAUNCH_TIMEOUT",
          "the launch timed out and was terminated"),
    ERROR(cudaErrorLaunchIncompatibleTexturing, "CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING",
          "launch uses incompatible texturing mode"),
    ERROR(cudaErrorPeerAccessAlreadyEnabled, "CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED",
          "peer access is already enabled"),
    ERROR(cudaErrorPeerAccessNotEnabled, "CUDA_ERROR_PEER_ACCESS_NOT_ENABLED",
          "peer access has not been enabled"),
    ERROR(cudaErrorSetOnActiveProcess, "CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE",
          "cannot set while device is active in this process"),
    ERROR(cudaErrorContextIsDestroyed, "CUDA_ERROR_CONTEXT_IS_DESTROYED", "context is destroyed"),
    ERROR(cudaErrorAssert, "CUDA_ERROR_ASSERT", "device-side assert triggered"),
    ERROR(cudaErrorTooManyPeers, "CUDA_ERROR_TOO_MANY_PEERS", "peer mapping resources exhausted"),
    ERROR(cudaErrorHostMemoryAlreadyRegistered, "CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED",
          "part or all of the requested memory range is already mapped"),
    ERROR(cudaErrorHostMemoryNotRegistered, "CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED",
          "pointer does not correspond to a registered memory region"),
    ERROR(cudaErrorHardwareStackError, "CUDA_ERROR_HARDWARE_STACK_ERROR", "hardware stack error"),
    ERROR(cudaErrorIllegalInstruction, "CUDA_ERROR_ILLEGAL_INSTRUCTION",
          "an illegal instruction was encountered"),
    ERROR(cudaErrorMisalignedAddress, "CUDA_ERROR_MISALIGNED_ADDRESS", "misaligned address"),
    ERROR(cudaErrorInvalidAddressSpace, "CUDA_ERROR_INVALID_ADDRESS_SPACE",
          "operation not supported on global/shared address space"),
    ERROR(cudaErrorInvalidPc, "CUDA_ERROR_INVALID_PC", "invalid program counter"),
    ERROR(cudaErrorLaunchFailure, "CUDA_ERROR_LAUNCH_FAILED", "unspecified launch failure"),
    ERROR(cudaErrorCooperativeLaunchTooLarge, "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE",
          "too many blocks in cooperative launch"),
    ERROR(cudaErrorNotPermitted, "CUDA_ERROR_NOT_PERMITTED", "operation not permitted"),
    ERROR(cudaErrorNotSupported, "CUDA_ERROR_NOT_SUPPORTED", "operation not supported"),
    ERROR(cudaErrorSystemNotReady, "CUDA_ERROR_SYSTEM_NOT_READY", "system not yet initialized"),
    ERROR(cudaErrorSystemDriverMismatch, "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
          "system has unsupported display driver / cuda driver combination"),
    ERROR(cudaErrorCompatNotSupportedOnDevice, "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
          "forward compatibility was attempted on non supported HW"),
    ERROR(cudaErrorMpsConnectionFailed, "CUDA_ERROR_MPS_CONNECTION_FAILED",
          "MPS client failed to connect to the MPS control daemon or the MPS server"),
    ERROR(cudaErrorMpsRpcFailure, "CUDA_ERROR_MPS_RPC_FAILURE",
          "the remote procedural call between the MPS server and the MPS client failed"),
    ERROR(cudaErrorMpsServerNotReady, "CUDA_ERROR_MPS_SERVER_NOT_READY",
          "MPS server is not ready to accept new MPS client requests"),
    ERROR(cudaErrorMpsMaxClientsReached, "CUDA_ERROR_MPS_MAX_CLIENTS_REACHED",
          "the hardware resources required to create MPS client have been exhausted"),
    ERROR(cudaErrorMpsMaxConnectionsReached, "CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED",
          "the hardware resources required to support device connections have been exhausted"),
    ERROR(cudaErrorMpsClientTerminated, "CUDA_ERROR_MPS_CLIENT_TERMINATED",
          "the MPS client has been terminated by the server"),
    ERROR(cudaErrorCdpNotSupported, "CUDA_ERROR_CDP_NOT_SUPPORTED",
          "is using CUDA Dynamic Parallelism, but the current configuration, like MPS, does not "
          "support it"),
    ERROR(cudaErrorCdpVersionMismatch, "CUDA_ERROR_CDP_VERSION_MISMATCH",
          "unsupported interaction between different versions of CUDA Dynamic Parallelism"),
    ERROR(cudaErrorStreamCaptureUnsupported, "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED",
          "operation not permitted when stream is capturing"),
    ERROR(cudaErrorStreamCaptureInvalidated, "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED",
          "operation failed due to a previous error during capture"),
    ERROR(cudaErrorStreamCaptureMerge, "CUDA_ERROR_STREAM_CAPTURE_MERGE",
          "operation would result in a merge of separate capture sequences"),
    ERROR(cudaErrorStreamCaptureUnmatched, "CUDA_ERROR_STREAM_CAPTURE_UNMATCHED",
          "capture was not ended in the same stream as it began"),
    ERROR(cudaErrorStreamCaptureUnjoined, "CUDA_ERROR_STREAM_CAPTURE_UNJOINED",
          "capturing stream has unjoined work"),
    ERROR(cudaErrorStreamCaptureIsolation, "CUDA_ERROR_STREAM_CAPTURE_ISOLATION",
          "dependency created on uncaptured work in another stream"),
    ERROR(cudaErrorStreamCaptureImplicit, "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT",
          "operation would make the legacy stream depend on a capturing blocking stream"),
    ERROR(cudaErrorCapturedEvent, "CUDA_ERROR_CAPTURED_EVENT",
          "operation not permitted on an event last recorded in a capturing stream"),
    ERROR(cudaErrorStreamCaptureWrongThread, "CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD",
          "attempt to terminate a thread-local capture sequence from another thread"),
    ERROR(cudaErrorTimeout, "CUDA_ERROR_TIMEOUT", "wait operation timed out"),
    ERROR(cudaErrorGraphExecUpdateFailure, "CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE",
          "the graph update was not performed because it included changes which violated "
          "constraints specific to instantiated graph update"),
    ERROR(cudaErrorExternalDevice, "CUDA_ERROR_EXTERNAL_DEVICE",
          "an async error has occured in external entity outside of CUDA"),
    ERROR(cudaErrorInvalidClusterSize, "CUDA_ERROR_INVALID_CLUSTER_SIZE",
          "a kernel launch error has occurred due to cluster misconfiguration"),
    ERROR(cudaErrorUnknown, "CUDA_ERROR_UNKNOWN", "unknown error"),
    ERROR(cudaErrorApiFailureBase, NULL, "api failure base"),
};

static const struct error *find_error(int code)
{
    static const struct error unknown = {.name = "unrecognized error code",
                                         .text = "unrecognized error code"};
    for (const struct error *error = errors; error < errors + COUNT_OF(errors); error++)
        if ((int)error->code == code)
            return error;
    return &unknown;
}

const char *cudaGetErrorName(cudaError_t error)
{
    return find_error(error)->name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return find_error(error)->text;
}

static CUresult give_text(CUresult code, const char *text, const char **out_text)
{
    bool is_known = find_error(code)->driver_name;
    TRY(API_STORE(out_text, is_known ? text : NULL));
    return is_known ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name)
{
    return give_text(error, find_error(error)->driver_name, name);
}

CUresult cuGetErrorString(CUresult error, const char **text)
{
    return give_text(error, find_error(error)->text, text);
}

const char *call_result_name(const struct api_call *call)
{
    if (!string_after(call->name, "cu"))
        return hipGetErrorName(call->result);
    const struct error *error = find_error(call->result);
    return string_after(call->name, "cuda") || !error->driver_name ? error->name
                                                                   : error->driver_name;
}

/* Most of HIP's numbers are CUDA's. The face passes CUDA's own codes through here too. */
static cudaError_t translate(hipError_t error)
{
    switch (error) {
    case hipErrorContextIsDestroyed: return cudaErrorInvalidResourceHandle;
    case hipErrorInvalidChannelDescriptor: return cudaErrorInvalidChannelDescriptor;
    case hipErrorInvalidTexture: return cudaErrorInvalidTexture;
    default: return error > hipErrorUnknown ? hipErrorUnknown : error;
    }
}

/* ---- Faults ---- */

_Atomic hipError_t cuda_faults[MAX_DEVICES];

hipError_t cuda_take_failure(hipError_t error)
{
    cudaError_t code = translate(error);
    if (code == cudaErrorIllegalAddress || code == cudaErrorLaunchTimeout ||
        code == cudaErrorAssert ||
        (code >= cudaErrorHardwareStackError && code <= cudaErrorLaunchFailure))
        cuda_faults[this_thread.device] = code;
    return code;
}

cudaError_t cudaGetLastError(void)
{
    return CUDA_UNKEPT(hipGetLastError());
}

cudaError_t cudaPeekAtLastError(void)
{
    return CUDA_UNKEPT(this_thread.last_error);
}
