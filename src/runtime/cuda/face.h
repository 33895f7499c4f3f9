/* CUDA's entry points are a face on HIP's, which check the arguments and do the work:
 *
 *     cudaError_t cudaStreamQuery(cudaStream_t stream)
 *     {
 *         return CUDA(hipStreamQuery(ordered(stream)), stream);
 *     }
 *
 * CUDA is API (api/api.h) with CUDA's rules for errors. While it evaluates its first argument,
 * this_thread.in_cuda_call hides HIP's entry points from the observer, and tells the core whose
 * rules to follow in the few places where they differ. No entry point here calls another of these.
 */
#ifndef ROSEHIP_RUNTIME_CUDA_FACE_H
#define ROSEHIP_RUNTIME_CUDA_FACE_H

#include "runtime/api/api.h"

/* Both languages have the same handles. */
#define CUstream_st ihipStream_t
#define CUevent_st ihipEvent_t
#define CUctx_st ihipCtx_t
#define CUfunc_st ihipModuleSymbol_t
#define CUgraph_st ihipGraph
#define CUgraphNode_st hipGraphNode
#define CUgraphExec_st hipGraphExec
#define CUuserObject_st hipUserObject
#define CUmemPoolHandle_st ihipMemPoolHandle_t
#define cudaArray hipArray
#define cudaMipmappedArray hipMipmappedArray

#include <cuda_runtime_api.h>

/* An enum or a struct that is passed on has a twin in HIP, with the same values or layout.
 * tests/cuda/api_layout.def holds them to that. */
#pragma GCC diagnostic ignored "-Wenum-conversion"
#define TWIN(pointer) ((void *)(pointer))
#define AS(twin_type, value)                                                                       \
    (((union {                                                                                     \
         __typeof__(value) own;                                                                    \
         twin_type twin;                                                                           \
     }){.own = (value)})                                                                           \
         .twin)

/* Texture objects, and the driver API's addresses, are numbers. */
static inline void *pointer_of(unsigned long long number)
{
    return (void *)(uintptr_t)number; // NOLINT(performance-no-int-to-ptr)
}

/* The stream that the program means. */
static inline hipStream_t ordered(cudaStream_t stream)
{
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    return per_thread_default(stream);
#else
    return stream;
#endif
}

static inline hipAccessPolicyWindow hip_window(cudaAccessPolicyWindow in)
{
    return (hipAccessPolicyWindow){in.base_ptr, in.hitProp, in.hitRatio, in.missProp, in.num_bytes};
}

static inline cudaAccessPolicyWindow cuda_window(hipAccessPolicyWindow in)
{
    return (cudaAccessPolicyWindow){in.base_ptr, in.num_bytes, in.hitRatio, in.hitProp,
                                    in.missProp};
}

/* ---- Errors ---- */

/* By device: a kernel's fault that the program has been told of. It fails every later call. */
extern _Atomic hipError_t cuda_faults[];

/* Gives CUDA's number for the error, and keeps it in cuda_faults if it is a fault. */
hipError_t cuda_take_failure(hipError_t error);

static inline hipError_t cuda_fault(void)
{
    return atomic_load_explicit(&cuda_faults[this_thread.device], memory_order_relaxed);
}

static inline hipError_t cuda_leave(hipError_t result)
{
    this_thread.in_cuda_call = false;
    return likely(result == hipSuccess) ? result : cuda_take_failure(result);
}

#define CUDA(body, ...) CUDA_DESPITE_FAULT(cuda_fault() ?: (body), __VA_ARGS__)

/* For a call that needs no working device. */
#define CUDA_DESPITE_FAULT(...) ((cudaError_t)api_keep(CUDA_UNKEPT(__VA_ARGS__)))

/* The same, but it leaves the thread's last error to the body. */
#define CUDA_UNKEPT(body, ...)                                                                     \
    (this_thread.in_cuda_call = true, API_NAMED(__func__, cuda_leave(body), __VA_ARGS__))

/* ---- What several files share ---- */

hipError_t cuda_reset_device(void);
hipError_t cuda_set_flags_of(int ordinal, unsigned flags);
hipError_t cuda_get_limit(size_t *out_value, cudaLimit limit);
hipError_t cuda_set_limit(cudaLimit limit, size_t value);
hipError_t cuda_get_attribute(int *out_value, cudaDeviceAttr attribute, int ordinal);
hipError_t cuda_get_priority_range(int *out_least, int *out_greatest);
hipError_t cuda_register(void *address, size_t size, unsigned flags);
hipError_t cuda_free(void *address, bool is_on_host);
hipError_t cuda_resident_blocks(int *out_blocks, const void *stub, int block_size, size_t shared,
                                unsigned flags);
hipError_t cuda_check_edges(const cudaGraphEdgeData *edges, size_t count);

#endif
