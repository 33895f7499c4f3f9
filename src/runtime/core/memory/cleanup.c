#include "runtime/core/memory/cleanup.h"

#include "runtime/core/memory/pool.h"

hipError_t cleanup_after(struct stream *stream, struct host_command release)
{
    if (backend->cleanup_after)
        return backend->cleanup_after(stream, release);
    return stream_submit(stream, &(struct command){COMMAND_HOST, .host = release});
}

void cleanup_after_wait(void)
{
    if (backend->cleanup_finished)
        backend->cleanup_finished();
    pools_trim_after_wait();
}
