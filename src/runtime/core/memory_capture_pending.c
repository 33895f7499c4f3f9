/* The memory side of stream capture, for as long as no stream can capture. */
#include "runtime/core/memory_capture.h"

hipError_t capture_check_unsafe_call(void)
{
    return hipSuccess;
}

hipError_t capture_check_synchronous_transfer(void)
{
    return hipSuccess;
}

hipError_t capture_allocate(struct stream *stream, const hipMemPoolProps *pool, size_t size,
                            void **out_address)
{
    (void)stream, (void)pool, (void)size, (void)out_address;
    return hipErrorNotSupported;
}

hipError_t capture_free(struct stream *stream, void *address)
{
    (void)stream, (void)address;
    return hipErrorNotSupported;
}
