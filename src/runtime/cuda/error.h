/* The names of results, for those who observe the API. */
#ifndef ROSEHIP_RUNTIME_CUDA_ERROR_H
#define ROSEHIP_RUNTIME_CUDA_ERROR_H

#include "runtime/api/api.h"

/* In the language of the call: "hipErrorOutOfMemory", "cudaErrorMemoryAllocation" or
 * "CUDA_ERROR_OUT_OF_MEMORY". */
const char *call_result_name(const struct api_call *call);

#endif
