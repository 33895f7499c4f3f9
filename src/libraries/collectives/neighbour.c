#include "libraries/collectives/neighbour.h"

#include "base/descriptor.h"
#include "base/file.h"
#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/futex.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    NS_PER_SECOND = 1000000000,
    PATH_SIZE = 64,
    /* A peer that is running answers sooner than a sleeper wakes. The waiter yields meanwhile, in
     * case the peer needs its core. */
    YIELD_NS = 20000,
};

uint64_t clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

uint64_t clock_ms(void)
{
    return clock_ns() / NS_PER_MS;
}

/* ---- Processes ---- */

static void name_folder(char path[PATH_SIZE], int64_t process, const char *rest)
{
    if (process == getpid())
        snprintf(path, PATH_SIZE, "/proc/self/%s", rest);
    else
        snprintf(path, PATH_SIZE, "/proc/%" PRId64 "/%s", process, rest);
}

/* The numbered field of /proc/PID/stat. The second, the name, may hold any character. */
static const char *field_of(const struct text *line, int number)
{
    const char *space = strrchr(text_string(line), ')');
    for (int field = 2; space && field < number; field++)
        space = strchr(space + 1, ' ');
    return space ? space + 1 : "";
}

/* qemu-user makes up a process's own line, but not that of its first thread, which has the same
 * fields. The thread has another number if /proc is that of an outer namespace. */
static int read_status_line(int64_t process, struct text *out_line)
{
    char rest[PATH_SIZE / 2], path[PATH_SIZE];
    snprintf(rest, sizeof rest, "task/%d/stat", (int)process);
    name_folder(path, process, rest);
    if (!file_exists(path))
        name_folder(path, process, "stat");
    return file_read(path, FILE_NO_LIMIT, out_line);
}

/* Returns 0, ESRCH for a process that has ended, or why there is no telling. */
static int read_start_time(int64_t process, uint64_t *out_started)
{
    enum { STATE = 3, THREADS = 20, START_TIME = 22 };
    struct text line = {0};
    int error = read_status_line(process, &line);
    bool is_zombie =
        *field_of(&line, STATE) == 'Z' && strtol(field_of(&line, THREADS), NULL, 10) <= 1;
    *out_started = strtoull(field_of(&line, START_TIME), NULL, 10);
    text_free(&line);
    return is_zombie || error == ENOENT ? ESRCH : error;
}

static uint64_t own_machine(void)
{
    static const char *const namespaces[] = {"/proc/thread-self/ns/net", "/proc/self/ns/pid",
                                             "/proc/self/ns/user"};
    struct text boot = {0};
    (void)file_read("/proc/sys/kernel/random/boot_id", FILE_NO_LIMIT, &boot);
    struct hash hash = hash_of(text_string(&boot), boot.size);
    text_free(&boot);
    for (size_t i = 0; i < COUNT_OF(namespaces); i++) {
        struct stat status;
        if (stat(namespaces[i], &status) == 0)
            hash_add(&hash, &status.st_ino, sizeof status.st_ino);
    }
    uid_t user = geteuid();
    hash_add(&hash, &user, sizeof user);
    return hash.low;
}

struct identity own_identity(void)
{
    struct identity identity = {.machine = own_machine(), .process = getpid()};
    (void)read_start_time(identity.process, &identity.started);
    return identity;
}

bool is_alive(const struct identity *identity)
{
    uint64_t started;
    int error = read_start_time(identity->process, &started);
    return error ? error != ESRCH : started == identity->started;
}

/* ---- Shared memory ---- */

static void *map(int descriptor, size_t size)
{
    void *address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    if (address == MAP_FAILED)
        return NULL;
    (void)madvise(address, size, MADV_DONTDUMP); /* a core dump would touch every page */
    return address;
}

ncclResult_t memory_offer(size_t size, struct memory_name *out_name, void **out_address)
{
    int descriptor = DESCRIPTOR(memfd_create("rosehip-rccl", MFD_CLOEXEC));
    struct stat status;
    if (descriptor >= 0 && fchmod(descriptor, S_IRUSR | S_IWUSR) == 0 &&
        ftruncate(descriptor, (off_t)size) == 0 && fstat(descriptor, &status) == 0 &&
        (*out_address = map(descriptor, size))) {
        *out_name = (struct memory_name){status.st_ino, descriptor};
        return ncclSuccess;
    }
    fail_aloud(ncclSystemError, "cannot make %zu bytes of shared memory: %m", size);
    if (descriptor >= 0)
        close(descriptor);
    return ncclSystemError;
}

void memory_withdraw(const struct memory_name *name)
{
    close((int)name->descriptor);
}

static bool is_named(const struct stat *status, const struct memory_name *name, size_t size)
{
    errno = ENOENT;
    return S_ISREG(status->st_mode) && status->st_ino == name->inode &&
           (size_t)status->st_size == size;
}

void *memory_open(const struct identity *maker, const struct memory_name *name, size_t size)
{
    char rest[PATH_SIZE / 2], path[PATH_SIZE];
    snprintf(rest, sizeof rest, "fd/%" PRId64, name->descriptor);
    name_folder(path, maker->process, rest);
    /* The number may be another file's by now, and opening some files has effects. */
    struct stat status;
    if (stat(path, &status) != 0 || !is_named(&status, name, size))
        return NULL;
    int descriptor = DESCRIPTOR(open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    if (descriptor < 0)
        return NULL;
    bool is_right = fstat(descriptor, &status) == 0 && is_named(&status, name, size);
    void *address = is_right ? map(descriptor, size) : NULL;
    close(descriptor);
    return address;
}

/* ---- Bells ---- */

void bell_ring(struct bell *bell)
{
    bell->rings++;
    if (bell->has_sleepers && atomic_exchange(&bell->has_sleepers, false))
        syscall(SYS_futex, &bell->rings, FUTEX_WAKE, INT_MAX);
}

bool bell_wait(struct bell *bell, unsigned heard, long ns)
{
    ASSERT(ns < NS_PER_SECOND);
    for (uint64_t end = clock_ns() + YIELD_NS; bell->rings == heard && clock_ns() < end;)
        sched_yield();
    if (bell->rings == heard) {
        bell->has_sleepers = true;
        syscall(SYS_futex, &bell->rings, FUTEX_WAIT, heard, &(struct timespec){.tv_nsec = ns});
    }
    return bell->rings != heard;
}
