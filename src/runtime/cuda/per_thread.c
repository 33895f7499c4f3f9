/* The calls that use a stream, once more. With these macros both languages' headers give them their
 * other names, in which the null stream is the calling thread's own. */
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#define HIP_API_PER_THREAD_DEFAULT_STREAM

// NOLINTBEGIN(bugprone-suspicious-include)
#include "runtime/cuda/copy.c"
#include "runtime/cuda/launch.c"
#include "runtime/cuda/stream_work.c"
// NOLINTEND(bugprone-suspicious-include)
