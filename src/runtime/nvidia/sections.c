/* The driver runs the launches of one executable graph one after another, whatever their streams,
 * and HIP does not. So a section has a replica for each stream that is running it. Its `native` is
 * a list of them, with the one last prepared first. */
#include "runtime/nvidia/replica.h"

/* Streams beyond this many share replicas. */
enum { MOST_REPLICAS = 16 };

static bool takes(const struct command *command)
{
    if (command->kind == COMMAND_NATIVE)
        return (command->native.call.flags & NATIVE_REPEATABLE) &&
               gpu_can_capture(command->native.device);
    return command->kind != COMMAND_HOST && !(command->flags & COMMAND_READS_IN_TURN);
}

static bool is_idle(struct replica *replica)
{
    return !replica->stream_id || event_wait(replica->done, WAIT_POLL) == hipSuccess;
}

static void destroy_when_done(void *replica)
{
    replica_destroy(replica);
}

/* Without the memory to note it for later, one in flight is better lost than freed. */
static void retire(struct replica *replica)
{
    if (is_idle(replica))
        replica_destroy(replica);
    else
        (void)gpu_cleanup_after_event(replica->done,
                                      (struct host_command){destroy_when_done, replica});
}

/* The link to the replica that the stream is to use, or to the end of the list. */
static struct replica **choose(struct replica **list, const struct stream *stream)
{
    struct replica **link;
    for (link = list; *link; link = &(*link)->next)
        if (!stream || (*link)->stream_id == stream->id)
            return link;
    size_t count = 0;
    for (link = list; *link; link = &(*link)->next)
        if (is_idle(*link) || ++count == MOST_REPLICAS)
            break;
    return link;
}

static hipError_t prepare(void **native, const struct section *section, struct stream *stream)
{
    TRY(gpu_enter(section->device));
    struct replica *list = *native, **link = choose(&list, stream), *replica = *link;
    if (replica)
        *link = replica->next;
    *native = list;
    if (replica && replica_update(replica, section) != hipSuccess) {
        retire(replica);
        replica = NULL;
    }
    if (!replica) {
        gpu_cleanup_oldest();
        TRY(gpu_enter(section->device));
        TRY(replica_create(section, &replica));
    }
    replica->next = list;
    *native = replica;
    return hipSuccess;
}

static hipError_t note_use(struct replica *replica, const struct stream *stream)
{
    replica->stream_id = stream->id;
    return DRIVER(cuEventRecord, replica->done->native, gpu_queue_handle(stream));
}

static hipError_t upload(void *native, struct stream *stream)
{
    struct replica *replica = native;
    TRY(DRIVER(cuGraphUpload, replica->executable, gpu_queue_handle(stream)));
    return note_use(replica, stream);
}

static hipError_t launch(void *native, struct stream *stream)
{
    struct replica *replica = native;
    hipError_t result = DRIVER(cuGraphLaunch, replica->executable, gpu_queue_handle(stream));
    if (unlikely(result != hipSuccess))
        return gpu_after_wait(stream->device, result);
    gpu_note_ordered_work(stream->device);
    return note_use(replica, stream);
}

static void close_all(void *native)
{
    for (struct replica *replica = native, *next; replica; replica = next) {
        next = replica->next;
        retire(replica);
    }
}

const struct section_backend nvidia_sections = {
    .takes = takes,
    .prepare = prepare,
    .upload = upload,
    .launch = launch,
    .close = close_all,
};
