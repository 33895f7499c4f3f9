// flags: --default-stream per-thread
#if !defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__clang_analyzer__)
#error "the flag has not arrived"
#endif
#include "api_streams.cu"
