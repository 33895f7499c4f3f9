/* The numbers of NVIDIA's driver API that we use, under the names that its manual gives them. */
#ifndef ROSEHIP_RUNTIME_NVIDIA_DRIVER_VALUES_H
#define ROSEHIP_RUNTIME_NVIDIA_DRIVER_VALUES_H

/* Each result with what HIP calls it. */
#define DRIVER_RESULTS(X)                                                                          \
    X(CUDA_SUCCESS, 0, hipSuccess)                                                                 \
    X(CUDA_ERROR_INVALID_VALUE, 1, hipErrorInvalidValue)                                           \
    X(CUDA_ERROR_OUT_OF_MEMORY, 2, hipErrorOutOfMemory)                                            \
    X(CUDA_ERROR_NOT_INITIALIZED, 3, hipErrorNotInitialized)                                       \
    X(CUDA_ERROR_DEINITIALIZED, 4, hipErrorDeinitialized)                                          \
    X(CUDA_ERROR_STUB_LIBRARY, 34, hipErrorInsufficientDriver)                                     \
    X(CUDA_ERROR_DEVICE_UNAVAILABLE, 46, hipErrorContextAlreadyInUse)                              \
    X(CUDA_ERROR_NO_DEVICE, 100, hipErrorNoDevice)                                                 \
    X(CUDA_ERROR_INVALID_DEVICE, 101, hipErrorInvalidDevice)                                       \
    X(CUDA_ERROR_INVALID_IMAGE, 200, hipErrorInvalidImage)                                         \
    X(CUDA_ERROR_INVALID_CONTEXT, 201, hipErrorInvalidContext)                                     \
    X(CUDA_ERROR_MAP_FAILED, 205, hipErrorMapFailed)                                               \
    X(CUDA_ERROR_ALREADY_MAPPED, 208, hipErrorAlreadyMapped)                                       \
    X(CUDA_ERROR_NO_BINARY_FOR_GPU, 209, hipErrorNoBinaryForGpu)                                   \
    X(CUDA_ERROR_NOT_MAPPED, 211, hipErrorNotMapped)                                               \
    X(CUDA_ERROR_ECC_UNCORRECTABLE, 214, hipErrorECCNotCorrectable)                                \
    X(CUDA_ERROR_UNSUPPORTED_LIMIT, 215, hipErrorUnsupportedLimit)                                 \
    X(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED, 217, hipErrorPeerAccessUnsupported)                      \
    X(CUDA_ERROR_INVALID_PTX, 218, hipErrorInvalidKernelFile)                                      \
    X(CUDA_ERROR_JIT_COMPILER_NOT_FOUND, 221, hipErrorInsufficientDriver)                          \
    X(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222, hipErrorInsufficientDriver)                         \
    X(CUDA_ERROR_OPERATING_SYSTEM, 304, hipErrorOperatingSystem)                                   \
    X(CUDA_ERROR_INVALID_HANDLE, 400, hipErrorInvalidHandle)                                       \
    X(CUDA_ERROR_ILLEGAL_STATE, 401, hipErrorIllegalState)                                         \
    X(CUDA_ERROR_NOT_FOUND, 500, hipErrorNotFound)                                                 \
    X(CUDA_ERROR_NOT_READY, 600, hipErrorNotReady)                                                 \
    X(CUDA_ERROR_ILLEGAL_ADDRESS, 700, hipErrorIllegalAddress)                                     \
    X(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701, hipErrorLaunchOutOfResources)                       \
    X(CUDA_ERROR_LAUNCH_TIMEOUT, 702, hipErrorLaunchTimeOut)                                       \
    X(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, 704, hipErrorPeerAccessAlreadyEnabled)               \
    X(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, 705, hipErrorPeerAccessNotEnabled)                       \
    X(CUDA_ERROR_CONTEXT_IS_DESTROYED, 709, hipErrorContextIsDestroyed)                            \
    X(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, 712, hipErrorHostMemoryAlreadyRegistered)         \
    X(CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, 713, hipErrorHostMemoryNotRegistered)                 \
    X(CUDA_ERROR_HARDWARE_STACK_ERROR, 714, hipErrorLaunchFailure)                                 \
    X(CUDA_ERROR_ILLEGAL_INSTRUCTION, 715, hipErrorLaunchFailure)                                  \
    X(CUDA_ERROR_MISALIGNED_ADDRESS, 716, hipErrorIllegalAddress)                                  \
    X(CUDA_ERROR_INVALID_ADDRESS_SPACE, 717, hipErrorIllegalAddress)                               \
    X(CUDA_ERROR_INVALID_PC, 718, hipErrorLaunchFailure)                                           \
    X(CUDA_ERROR_LAUNCH_FAILED, 719, hipErrorLaunchFailure)                                        \
    X(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE, 720, hipErrorCooperativeLaunchTooLarge)             \
    X(CUDA_ERROR_NOT_PERMITTED, 800, hipErrorNotSupported)                                         \
    X(CUDA_ERROR_NOT_SUPPORTED, 801, hipErrorNotSupported)                                         \
    X(CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803, hipErrorInsufficientDriver)                          \
    X(CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, 804, hipErrorInsufficientDriver)

/* Each device attribute with the int of hipDeviceProp_t that takes its value. */
#define DRIVER_PROPERTIES(X)                                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4, maxThreadsDim[2])                                    \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12, regsPerBlock)                               \
    X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13, clockRate)                                               \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16, multiProcessorCount)                           \
    X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17, kernelExecTimeoutEnabled)                       \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18, integrated)                                              \
    X(CU_DEVICE_ATTRIBUTE_ECC_ENABLED, 32, ECCEnabled)                                             \
    X(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33, pciBusID)                                                \
    X(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34, pciDeviceID)                                          \
    X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36, memoryClockRate)                                  \
    X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37, memoryBusWidth)                             \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38, l2CacheSize)                                          \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39, maxThreadsPerMultiProcessor)         \
    X(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40, asyncEngineCount)                                \
    X(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50, pciDomainID)                                          \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 82, regsPerMultiprocessor)             \
    X(CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY, 83, managedMemory)                                       \
    X(CU_DEVICE_ATTRIBUTE_HOST_NATIVE_ATOMIC_SUPPORTED, 86, hostNativeAtomicSupported)             \
    X(CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 88, pageableMemoryAccess)                        \
    X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89, concurrentManagedAccess)                  \
    X(CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM, 91,                             \
      canUseHostPointerForRegisteredMem)                                                           \
    X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95, cooperativeLaunch)                               \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR, 106, maxBlocksPerMultiProcessor)

#define DRIVER_CONSTANTS(X)                                                                        \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75, )                                          \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76, )                                          \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81, )                              \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97, )                                 \
    X(CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 115, )                                           \
    X(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0, )                                                \
    X(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1, )                                                    \
    X(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3, )                                                     \
    X(CU_FUNC_ATTRIBUTE_NUM_REGS, 4, )                                                             \
    X(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8, )                                        \
    X(CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, 9, )                                     \
    X(CU_JIT_MAX_REGISTERS, 0, )                                                                   \
    X(CU_JIT_ERROR_LOG_BUFFER, 5, )                                                                \
    X(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, 6, )                                                     \
    X(CU_LIMIT_STACK_SIZE, 0, )                                                                    \
    X(CU_LIMIT_MALLOC_HEAP_SIZE, 2, )                                                              \
    X(CU_CTX_SCHED_SPIN, 1, )                                                                      \
    X(CU_CTX_SCHED_YIELD, 2, )                                                                     \
    X(CU_CTX_SCHED_BLOCKING_SYNC, 4, )                                                             \
    X(CU_STREAM_NON_BLOCKING, 1, )                                                                 \
    X(CU_STREAM_CAPTURE_STATUS_ACTIVE, 1, )                                                        \
    X(CU_STREAM_CAPTURE_STATUS_INVALIDATED, 2, )                                                   \
    X(CU_STREAM_CAPTURE_MODE_RELAXED, 2, )                                                         \
    X(CU_EVENT_BLOCKING_SYNC, 1, )                                                                 \
    X(CU_EVENT_DISABLE_TIMING, 2, )                                                                \
    X(CU_STREAM_WAIT_VALUE_GEQ, 0, )                                                               \
    X(CU_STREAM_WAIT_VALUE_EQ, 1, )                                                                \
    X(CU_STREAM_WAIT_VALUE_AND, 2, )                                                               \
    X(CU_STREAM_WAIT_VALUE_NOR, 3, )                                                               \
    X(CU_STREAM_MEM_OP_WAIT_VALUE_32, 1, )                                                         \
    X(CU_STREAM_MEM_OP_WRITE_VALUE_32, 2, )                                                        \
    X(CU_STREAM_MEM_OP_WAIT_VALUE_64, 4, )                                                         \
    X(CU_STREAM_MEM_OP_WRITE_VALUE_64, 5, )                                                        \
    X(CU_LAUNCH_ATTRIBUTE_COOPERATIVE, 2, )                                                        \
    X(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2, )                                                       \
    X(CU_MEMORYTYPE_DEVICE, 2, )                                                                   \
    X(CU_MEMORYTYPE_UNIFIED, 4, )                                                                  \
    X(CU_MEMHOSTALLOC_PORTABLE, 1, )                                                               \
    X(CU_MEMHOSTALLOC_DEVICEMAP, 2, )                                                              \
    X(CU_MEMHOSTREGISTER_PORTABLE, 1, )                                                            \
    X(CU_MEMHOSTREGISTER_DEVICEMAP, 2, )                                                           \
    X(CU_MEM_ATTACH_GLOBAL, 1, )                                                                   \
    X(CU_MEM_ADVISE_UNSET_ACCESSED_BY, 6, )                                                        \
    X(CU_DEVICE_CPU, -1, )                                                                         \
    X(CU_RESOURCE_TYPE_LINEAR, 2, )                                                                \
    X(CU_RESOURCE_TYPE_PITCH2D, 3, )                                                               \
    X(CU_TR_ADDRESS_MODE_WRAP, 0, )                                                                \
    X(CU_TR_ADDRESS_MODE_CLAMP, 1, )                                                               \
    X(CU_TR_ADDRESS_MODE_MIRROR, 2, )                                                              \
    X(CU_TR_ADDRESS_MODE_BORDER, 3, )                                                              \
    X(CU_TR_FILTER_MODE_POINT, 0, )                                                                \
    X(CU_TR_FILTER_MODE_LINEAR, 1, )                                                               \
    X(CU_TRSF_READ_AS_INTEGER, 1, )                                                                \
    X(CU_TRSF_NORMALIZED_COORDINATES, 2, )                                                         \
    X(CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, 1, )                                                     \
    X(CU_MEM_ALLOCATION_TYPE_PINNED, 1, )                                                          \
    X(CU_MEM_LOCATION_TYPE_DEVICE, 1, )                                                            \
    X(CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, 1, )                                               \
    X(CU_MEM_ACCESS_FLAGS_PROT_READ, 1, )                                                          \
    X(CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 3, )                                                     \
    X(CU_MEM_ALLOC_GRANULARITY_MINIMUM, 0, )

#define DRIVER_VALUES(X) DRIVER_RESULTS(X) DRIVER_PROPERTIES(X) DRIVER_CONSTANTS(X)

#endif
