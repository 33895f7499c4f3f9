/* Writes the runtime's own data into device memory. */
#include "runtime/core/memory/memory.h"

/* One stream a device, made when first needed and kept. It never holds the program's work. */
static hipError_t submit_privately(struct device *device, struct command command)
{
    static _Atomic(struct stream *) streams[MAX_DEVICES];
    struct stream *stream = streams[device->ordinal];
    if (!stream) {
        struct stream *made;
        TRY(stream_create(device, hipStreamNonBlocking, 0, &made));
        if (atomic_compare_exchange_strong(&streams[device->ordinal], &stream, made))
            stream = made;
        else
            stream_destroy(made);
    }
    return stream_submit_and_wait(stream, command);
}

static hipError_t copy_bytes(struct device *device, void *to, const void *from, size_t size,
                             hipMemcpyKind direction)
{
    struct copy_command copy = {{to, size, size}, {(void *)from, size, size}, size, 1, 1,
                                direction};
    return submit_privately(device, (struct command){.kind = COMMAND_COPY, .copy = copy});
}

hipError_t memory_upload(struct device *device, void *to, const void *from, size_t size)
{
    return copy_bytes(device, to, from, size, hipMemcpyHostToDevice);
}

hipError_t memory_copy(struct device *device, void *to, const void *from, size_t size)
{
    return copy_bytes(device, to, from, size, hipMemcpyDeviceToDevice);
}

hipError_t memory_zero(struct device *device, void *to, size_t size)
{
    struct fill_command fill = {{to, size, size}, size, 1, 1, .pattern = 0, .element_size = 1};
    return submit_privately(device, (struct command){.kind = COMMAND_FILL, .fill = fill});
}
