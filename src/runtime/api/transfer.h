/* What the entry points for copies and fills share. */
#ifndef ROSEHIP_RUNTIME_API_TRANSFER_H
#define ROSEHIP_RUNTIME_API_TRANSFER_H

#include "runtime/api/api.h"
#include "runtime/core/graph/capture_rules.h"
#include "runtime/core/transfer/transfer.h"

/* All that tells the variants of one form apart. */
struct variant {
    hipStream_t stream;
    enum transfer_mode mode;
    bool has_stream_parameter;
};

#define SYNC ((struct variant){NULL, TRANSFER_SYNC, false})
#define SYNC_PER_THREAD ((struct variant){hipStreamPerThread, TRANSFER_SYNC, false})
#define SYNC_ON(stream) ((struct variant){stream, TRANSFER_SYNC, true})
#define ASYNC(stream) ((struct variant){stream, TRANSFER_ASYNC, true})
#define ASYNC_PER_THREAD(stream) ASYNC(per_thread_default(stream))

/* Submits `transfer` if describing it gave hipSuccess. Errors of the stream come first. */
static inline hipError_t run_transfer(struct variant variant, hipError_t described,
                                      const struct transfer *transfer)
{
    if (unlikely(capture_count) && !variant.has_stream_parameter)
        TRY(capture_check_synchronous_transfer());
    struct stream *stream;
    TRY(stream_find(variant.stream, &stream));
    TRY(described);
    return transfer_submit(stream, transfer, variant.mode);
}

static inline hipError_t run_copy(struct variant variant, struct copy_operand to,
                                  struct copy_operand from, size_t width, size_t height)
{
    struct transfer transfer;
    return run_transfer(
        variant, copy_describe(&to, &from, (hipExtent){width, height, 1}, &transfer), &transfer);
}

enum direction { TO_ARRAY, FROM_ARRAY };

static inline struct copy_operand in_array(hipArray_const_t array, size_t x, size_t y)
{
    return (struct copy_operand){.type = hipMemoryTypeArray, .pointer = array, .x = x, .y = y};
}

/* A run of bytes that goes on from row to row: the end of one row, whole rows, the start of one. */
hipError_t copy_run(enum direction direction, struct copy_operand at, const char *memory,
                    size_t size, hipMemcpyKind kind, struct variant variant);

#endif
