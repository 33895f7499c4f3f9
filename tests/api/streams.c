/* What a stream says about itself, callbacks, and batches of waits and writes. */
// env: ROSEHIP_CPU_DEVICES=2
#include "../runtime/gate.h"

#include <stdint.h>

static void a_stream_keeps_its_flags_priority_and_device(void)
{
    int least, greatest, priority, last;
    unsigned flags;
    hipStream_t stream;
    CHECK_HIP(hipDeviceGetStreamPriorityRange(&least, &greatest));
    CHECK(least == 1 && greatest == -1);
    CHECK_HIP(hipGetDeviceCount(&last));
    CHECK_HIP(hipSetDevice(--last));
    CHECK_HIP(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, least + 5));
    CHECK_HIP(hipSetDevice(0));

    CHECK_HIP(hipStreamGetPriority(stream, &priority));
    CHECK_EQ(priority, least);
    CHECK_HIP(hipStreamGetFlags(stream, &flags));
    CHECK_EQ(flags, hipStreamNonBlocking);
    CHECK_EQ(hipGetStreamDeviceId(stream), last);
    CHECK_EQ(hipGetStreamDeviceId(NULL), 0);
    CHECK_ERROR(hipStreamGetFlags(NULL, &flags), hipErrorInvalidValue);

    CHECK_HIP(hipStreamDestroy(stream));
    CHECK_ERROR(hipStreamGetFlags(stream, &flags), hipErrorContextIsDestroyed);
    CHECK_EQ(hipGetStreamDeviceId(stream), -1);
}

struct visit {
    const int *cell;
    int seen;
    hipStream_t stream;
    hipError_t status;
};

static void note_visit(hipStream_t stream, hipError_t status, void *data)
{
    struct visit *visit = data;
    *visit = (struct visit){NULL, *visit->cell, stream, status};
}

static void a_callback_runs_between_its_neighbours(hipStream_t stream)
{
    int *cell = new_pinned(sizeof *cell);
    struct visit visit = {.cell = cell, .status = hipErrorUnknown};
    sem_t gate;
    close_gate(&gate, stream);
    CHECK_HIP(hipStreamWriteValue32(stream, cell, 1, 0));
    CHECK_HIP(hipStreamAddCallback(stream, note_visit, &visit, 0));
    CHECK_HIP(hipStreamWriteValue32(stream, cell, 2, 0));
    open_gate(&gate);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK(visit.seen == 1 && visit.stream == stream && visit.status == hipSuccess);
    CHECK_ERROR(hipStreamAddCallback(stream, NULL, &visit, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipStreamAddCallback(stream, note_visit, &visit, 1), hipErrorInvalidValue);
}

static void a_batch_runs_in_order_or_not_at_all(hipStream_t stream)
{
    const uint64_t wide = UINT64_C(3) << 40;
    uint64_t *cells = new_pinned(3 * sizeof *cells);
    hipStreamBatchMemOpParams batch[] = {
        {.writeValue = {.operation = hipStreamMemOpWriteValue32, .address = cells, .value = 7}},
        {.waitValue = {.operation = hipStreamMemOpWaitValue64,
                       .address = cells + 1,
                       .value64 = wide,
                       .flags = hipStreamWaitValueEq}},
        {.writeValue = {.operation = hipStreamMemOpWriteValue64,
                        .address = cells + 2,
                        .value64 = wide}},
        {.operation = hipStreamMemOpBarrier},
    };
    CHECK_ERROR(hipStreamBatchMemOp(stream, 4, batch, 0), hipErrorNotSupported);
    CHECK_ERROR(hipStreamBatchMemOp(stream, 0, batch, 0), hipErrorInvalidValue);
    CHECK_ERROR(hipStreamBatchMemOp(stream, 1, batch, 1), hipErrorInvalidValue);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK_EQ(cells[0], 0);

    CHECK_HIP(hipStreamBatchMemOp(stream, 3, batch, 0));
    CHECK_ERROR(hipStreamQuery(stream), hipErrorNotReady);
    CHECK_EQ(cells[2], 0);
    __atomic_store_n(cells + 1, wide, __ATOMIC_RELEASE);
    CHECK_HIP(hipStreamSynchronize(stream));
    CHECK(cells[0] == 7 && cells[2] == wide);
}

int main(void)
{
    hipStream_t stream = new_stream(0);
    a_stream_keeps_its_flags_priority_and_device();
    a_callback_runs_between_its_neighbours(stream);
    a_batch_runs_in_order_or_not_at_all(stream);
    return check_status();
}
