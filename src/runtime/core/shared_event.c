#include "runtime/core/shared_event.h"

#include "base/descriptor.h"

#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NAME_MAGIC UINT64_C(0x3174766570696872)

/* Records are numbered from 1. */
struct page {
    atomic_uint begun, finished;
};

struct name {
    uint64_t magic, inode;
    int32_t process, descriptor;
};

struct shared_event {
    struct page *page;
    int descriptor;
    uint64_t inode;
    atomic_uint references;
};

/* A host function's argument. */
struct step {
    struct shared_event *shared;
    unsigned record;
};

/* Takes the descriptor, which must be of the given inode unless that is 0. */
static hipError_t map_page(int descriptor, uint64_t inode, struct shared_event **out_shared)
{
    struct stat status;
    struct shared_event *shared = malloc(sizeof *shared);
    bool is_right = fstat(descriptor, &status) == 0 && status.st_size == sizeof(struct page) &&
                    (!inode || status.st_ino == inode);
    struct page *page = shared && is_right ? mmap(NULL, sizeof *page, PROT_READ | PROT_WRITE,
                                                  MAP_SHARED, descriptor, 0)
                                           : MAP_FAILED;
    if (page == MAP_FAILED) {
        close(descriptor);
        free(shared);
        return is_right || !inode ? hipErrorOutOfMemory : hipErrorInvalidValue;
    }
    *shared = (struct shared_event){page, descriptor, status.st_ino, 1};
    *out_shared = shared;
    return hipSuccess;
}

hipError_t shared_event_create(struct shared_event **out_shared)
{
    int descriptor = DESCRIPTOR(memfd_create("rosehip-event", MFD_CLOEXEC));
    if (descriptor < 0)
        return hipErrorOutOfMemory;
    if (ftruncate(descriptor, sizeof(struct page)) == 0)
        return map_page(descriptor, 0, out_shared);
    close(descriptor);
    return hipErrorOutOfMemory;
}

void shared_event_release(struct shared_event *shared)
{
    if (--shared->references > 0)
        return;
    munmap(shared->page, sizeof *shared->page);
    close(shared->descriptor);
    free(shared);
}

void shared_event_export(const struct shared_event *shared, hipIpcEventHandle_t *out_handle)
{
    struct name name = {NAME_MAGIC, shared->inode, getpid(), shared->descriptor};
    memset(out_handle, 0, sizeof *out_handle);
    memcpy(out_handle, &name, sizeof name);
}

hipError_t shared_event_open(const hipIpcEventHandle_t *handle, struct shared_event **out_shared)
{
    struct name name;
    memcpy(&name, handle, sizeof name);
    if (name.magic != NAME_MAGIC || !name.inode)
        return hipErrorInvalidValue;
    if (name.process == getpid())
        return hipErrorInvalidContext;
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", name.process, name.descriptor);
    int descriptor = DESCRIPTOR(open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    return descriptor < 0 ? hipErrorInvalidValue : map_page(descriptor, name.inode, out_shared);
}

static bool is_before(unsigned a, unsigned b)
{
    return a - b > INT_MAX; /* the numbers wrap */
}

static void await_record(struct page *page, unsigned record)
{
    for (unsigned finished; is_before(finished = page->finished, record);)
        syscall(SYS_futex, &page->finished, FUTEX_WAIT, finished, NULL);
}

static void drop_step(void *data)
{
    struct step *step = data;
    shared_event_release(step->shared);
    free(step);
}

static void finish_step(void *data)
{
    struct step *step = data;
    struct page *page = step->shared->page;
    unsigned finished = page->finished;
    while (is_before(finished, step->record) &&
           !atomic_compare_exchange_weak(&page->finished, &finished, step->record))
        continue;
    syscall(SYS_futex, &page->finished, FUTEX_WAKE, INT_MAX);
    drop_step(step);
}

static void await_step(void *data)
{
    struct step *step = data;
    await_record(step->shared->page, step->record);
    drop_step(step);
}

static hipError_t submit_step(struct shared_event *shared, struct stream *stream, bool records)
{
    struct step *step = malloc(sizeof *step);
    if (!step)
        return hipErrorOutOfMemory;
    shared->references++;
    *step = (struct step){shared, records ? ++shared->page->begun : shared->page->begun};
    struct command command = {.kind = COMMAND_HOST,
                              .host = {records ? finish_step : await_step, step}};
    hipError_t result = stream_submit(stream, &command);
    if (result != hipSuccess && records)
        finish_step(step); /* nobody may wait for a record that never comes */
    else if (result != hipSuccess)
        drop_step(step);
    return result;
}

hipError_t shared_event_record(struct shared_event *shared, struct stream *stream)
{
    return submit_step(shared, stream, true);
}

hipError_t shared_event_hold_stream(struct shared_event *shared, struct stream *stream)
{
    return shared_event_wait(shared, WAIT_POLL) == hipSuccess ? hipSuccess
                                                              : submit_step(shared, stream, false);
}

hipError_t shared_event_wait(struct shared_event *shared, enum wait_mode mode)
{
    unsigned record = shared->page->begun;
    if (mode == WAIT_POLL && is_before(shared->page->finished, record))
        return hipErrorNotReady;
    await_record(shared->page, record);
    return hipSuccess;
}
