// flags: --default-stream per-thread
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
#error "the flag has not arrived"
#endif
#include "api_streams.cu"
