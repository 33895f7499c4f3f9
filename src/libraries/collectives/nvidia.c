/* The back end for NVIDIA's GPUs, over NCCL, whose statuses, operators and types up to bfloat16
 * have RCCL's values. */
#include "libraries/collectives/batch.h"
#include "libraries/collectives/meeting.h"
#include "libraries/common/engine.h"

/* NCCL's own communicators and the driver's streams are `void *`. */
#define FUNCTIONS(X)                                                                               \
    X(ncclResult_t, ncclGetUniqueId, ncclUniqueId *)                                               \
    X(ncclResult_t, ncclCommInitRank, void **, int, ncclUniqueId, int)                             \
    X(ncclResult_t, ncclCommSplit, void *, int, int, void **, void *)                              \
    X(ncclResult_t, ncclCommCount, void *, int *)                                                  \
    X(ncclResult_t, ncclCommUserRank, void *, int *)                                               \
    X(ncclResult_t, ncclCommGetAsyncError, void *, ncclResult_t *)                                 \
    X(ncclResult_t, ncclCommAbort, void *)                                                         \
    X(ncclResult_t, ncclCommDestroy, void *)                                                       \
    X(const char *, ncclGetLastError, void *)                                                      \
    X(ncclResult_t, ncclGroupStart, void)                                                          \
    X(ncclResult_t, ncclGroupEnd, void)                                                            \
    X(ncclResult_t, ncclRedOpCreatePreMulSum, ncclRedOp_t *, const void *, int, int, void *)       \
    X(ncclResult_t, ncclRedOpDestroy, ncclRedOp_t, void *)                                         \
    X(ncclResult_t, ncclAllReduce, const void *, void *, size_t, int, int, void *, void *)         \
    X(ncclResult_t, ncclReduce, const void *, void *, size_t, int, int, int, void *, void *)       \
    X(ncclResult_t, ncclReduceScatter, const void *, void *, size_t, int, int, void *, void *)     \
    X(ncclResult_t, ncclBroadcast, const void *, void *, size_t, int, int, void *, void *)         \
    X(ncclResult_t, ncclAllGather, const void *, void *, size_t, int, void *, void *)              \
    X(ncclResult_t, ncclSend, const void *, size_t, int, int, void *, void *)                      \
    X(ncclResult_t, ncclRecv, void *, size_t, int, int, void *, void *)

static struct {
    FUNCTIONS(ENGINE_MEMBER)
} nccl;
static const char *const symbols[] = {FUNCTIONS(ENGINE_SYMBOL) NULL};
static struct engine engine = {
    .id = ENGINE_NCCL, .symbols = symbols, .functions = &nccl, .has_our_names = true};

static ncclResult_t from_nccl(ncclResult_t result)
{
    return result ? fail(result, "NCCL: %s", nccl.ncclGetLastError(NULL)) : ncclSuccess;
}

/* ---- Communicators ---- */

struct task {
    ncclResult_t (*function)(void *data);
    void *data;
    ncclResult_t result;
};

static hipError_t run_task(void *data)
{
    struct task *task = data;
    task->result = task->function(task->data);
    return hipSuccess;
}

/* NCCL takes its device from the current context. */
static ncclResult_t in_context(ncclResult_t (*function)(void *data), void *data)
{
    if (!engine_load(&engine))
        return fail(ncclSystemError, "NCCL cannot be loaded");
    struct task task = {function, data, ncclSuccess};
    PASS_ON(from_hip(rosehip_call_in_context(run_task, &task)));
    return from_nccl(task.result);
}

static ncclResult_t make_id_in_context(void *out_id)
{
    return nccl.ncclGetUniqueId(out_id);
}

static ncclResult_t make_id(ncclUniqueId *out_id, bool for_one_process)
{
    (void)for_one_process;
    return in_context(make_id_in_context, out_id);
}

static ncclResult_t join_in_context(void *data)
{
    struct comm *comm = data;
    void *native;
    PASS_ON(nccl.ncclCommInitRank(&native, comm->size, comm->origin.id, comm->rank));
    comm->native = native;
    return ncclSuccess;
}

static ncclResult_t join(struct comm *comm)
{
    if (is_meeting_id(&comm->origin.id))
        return fail_aloud(ncclInvalidArgument, "the unique id was made by a process on the CPU, "
                                               "but this rank is on NVIDIA: see ROSEHIP_DEVICE");
    return in_context(join_in_context, comm);
}

static ncclResult_t split_in_context(void *data)
{
    struct comm *comm = data;
    const struct origin *origin = &comm->origin;
    void *native = NULL;
    PASS_ON(nccl.ncclCommSplit(origin->parent->native, origin->color, origin->key, &native, NULL));
    comm->native = native;
    if (!native)
        return ncclSuccess;
    PASS_ON(nccl.ncclCommCount(native, &comm->size));
    return nccl.ncclCommUserRank(native, &comm->rank);
}

static ncclResult_t split(struct comm *comm)
{
    return in_context(split_in_context, comm);
}

static void abort_comm(struct comm *comm)
{
    void *native = atomic_exchange(&comm->native, NULL);
    if (native)
        (void)nccl.ncclCommAbort(native);
}

static void close_comm(struct comm *comm)
{
    if (comm->status)
        abort_comm(comm);
    else if (comm->native)
        (void)nccl.ncclCommDestroy(comm->native);
}

static ncclResult_t poll_status(struct comm *comm)
{
    ncclResult_t status;
    PASS_ON(from_nccl(nccl.ncclCommGetAsyncError(comm->native, &status)));
    return from_nccl(status);
}

/* ---- Calls ---- */

static ncclResult_t admit(const struct operation *operation)
{
    bool is_fnuz = operation->type == ncclFp8E4M3 || operation->type == ncclFp8E5M2;
    if (is_reduction(operation) && is_fnuz) {
        library_refuse(operation->name, "on NVIDIA for 8-bit floats, whose format differs there");
        return ncclInvalidUsage;
    }
    if (operation->kind == ALL_TO_ALL && operation->comm->size > 1 &&
        operation->input == operation->output) {
        library_refuse(operation->name, "on NVIDIA in place");
        return ncclInvalidUsage;
    }
    return ncclSuccess;
}

static ncclResult_t enqueue_reduction(const struct operation *operation, int op, void *comm,
                                      void *stream)
{
    const void *input = operation->input;
    void *output = operation->output;
    int type = (int)operation->type;
    if (operation->kind == REDUCE)
        return nccl.ncclReduce(input, output, operation->count, type, op, operation->root, comm,
                               stream);
    return (operation->kind == ALL_REDUCE ? nccl.ncclAllReduce : nccl.ncclReduceScatter)(
        input, output, operation->count, type, op, comm, stream);
}

/* A graph may outlive the program's operator, so NCCL's is made for each call. */
static ncclResult_t enqueue_scaled_sum(const struct operation *operation, void *comm, void *stream)
{
    const struct factor *factor = &operation->factor;
    ncclRedOp_t op;
    PASS_ON(nccl.ncclRedOpCreatePreMulSum(
        &op, factor->address ? factor->address : &factor->bits, (int)operation->type,
        factor->address ? ncclScalarDevice : ncclScalarHostImmediate, comm));
    ncclResult_t result = enqueue_reduction(operation, (int)op, comm, stream);
    (void)nccl.ncclRedOpDestroy(op, comm);
    return result;
}

static ncclResult_t enqueue_shares(const struct operation *operation, void *comm, void *stream)
{
    for (int peer = first_peer(operation); peer < end_of_peers(operation); peer++) {
        struct share share = share_with(operation, 0, peer);
        if (share.given.size)
            PASS_ON(
                nccl.ncclSend(share.given.address, share.given.size, ncclInt8, peer, comm, stream));
        if (share.got.size)
            PASS_ON(nccl.ncclRecv(share.got.address, share.got.size, ncclInt8, peer, comm, stream));
    }
    return ncclSuccess;
}

static ncclResult_t enqueue_operation(const struct operation *operation, void *stream)
{
    void *comm = operation->comm->native;
    size_t bytes = operation->count * type_size(operation->type);
    if (!comm)
        return ncclInvalidUsage; /* a graph has outlived an abort */
    if (operation->op == SCALED_SUM)
        return enqueue_scaled_sum(operation, comm, stream);
    if (is_reduction(operation))
        return enqueue_reduction(operation, (int)operation->op, comm, stream);
    if (operation->kind == BROADCAST)
        return nccl.ncclBroadcast(operation->input, operation->output, bytes, ncclInt8,
                                  operation->root, comm, stream);
    if (operation->kind == ALL_GATHER)
        return nccl.ncclAllGather(operation->input, operation->output, bytes, ncclInt8, comm,
                                  stream);
    return enqueue_shares(operation, comm, stream);
}

static ncclResult_t begin_group(void)
{
    return from_nccl(nccl.ncclGroupStart());
}

static ncclResult_t end_group(void)
{
    return from_nccl(nccl.ncclGroupEnd());
}

static ncclResult_t enqueue_batch(const struct batch *batch, void *stream)
{
    PASS_ON(begin_group());
    ncclResult_t result = ncclSuccess;
    for (size_t i = 0; !result && i < batch->operations.count; i++)
        result = from_nccl(enqueue_operation(&batch->operations.items[i], stream));
    PASS_ON(end_group());
    return result;
}

static hipError_t enqueue(const void *arguments, void *stream)
{
    struct batch *batch = batch_of(arguments);
    batch_lock(batch);
    ncclResult_t result = enqueue_batch(batch, stream);
    batch_unlock(batch);
    batch->failure = result;
    return result ? hipErrorLaunchFailure : hipSuccess;
}

/* The end of NCCL's group may wait for the other ranks to connect. So the batches of one thread are
 * all in an outer group, and NCCL launches them at the end of that. Their graphs are launched one
 * by one, and so must find the ranks connected. */
static ncclResult_t begin_batches(struct batch *const *batches, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const struct comm *comm = batches[i]->comms.items[0];
        bool spans_devices = comm->device != batches[(i + 1) % count]->comms.items[0]->device;
        if (batches[i]->capture && spans_devices && comm->size > 1 && !comm->latest_queued.event)
            return fail_aloud(ncclInvalidUsage,
                              "on NVIDIA, one thread can capture the calls of "
                              "several devices only after it has made them once without capture");
    }
    return begin_group();
}

const struct backend nvidia_backend = {
    .make_id = make_id,
    .join = join,
    .split = split,
    .abort = abort_comm,
    .close = close_comm,
    .routine = {.enqueue = enqueue},
    .poll_status = poll_status,
    .admit = admit,
    .begin_batches = begin_batches,
    .end_batches = end_group,
};
