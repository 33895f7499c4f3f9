/* The CPU's memory back end. Device memory is ordinary memory of the process; what is to be shared
 * or mapped more than once lives in a memory file. */
#include "base/pages.h"
#include "runtime/cpu/backend.h"
#include "runtime/cpu/backing.h"
#include "runtime/cpu/heap.h"
#include "runtime/cpu/memory_budget.h"
#include "runtime/cpu/remap.h"
#include "runtime/cpu/staging.h"
#include "base/descriptor.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A struct memory_export. Other processes open the file through /proc. */
struct export {
    uint32_t magic;
    int32_t process, file;
    uint32_t unused;
    uint64_t inode; /* tells the file from a later one with the same descriptor */
    uint64_t offset, size;
};

_Static_assert(sizeof(struct export) <= sizeof(struct memory_export), "an export must fit");

enum {
    EXPORT_MAGIC = 0x31706968,
    /* No holder of the file can cut it short under another's mapping. */
    SEALS = F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL,
};

/* Lets one thread at a time move an allocation into a file. */
static pthread_mutex_t export_lock = PTHREAD_MUTEX_INITIALIZER;

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&export_lock, RANK_BACKEND);
}

static struct device *payer(const struct allocation *allocation)
{
    return allocation->kind == MEMORY_DEVICE ? allocation->device : NULL;
}

static hipError_t allocate(struct allocation *allocation, size_t alignment)
{
    struct range *range = &allocation->range;
    size_t page = page_size();
    if (allocation->kind == MEMORY_REGISTERED) {
        /* Kernels reach any page of the process, so it is enough that the pages exist. */
        size_t lead = (uintptr_t)range->base % page;
        bool mapped = range->size <= PTRDIFF_MAX &&
                      msync(range->base - lead, lead + range->size, MS_ASYNC) == 0;
        return mapped ? hipSuccess : hipErrorInvalidValue;
    }
    /* Host buffers start on a page, as direct file I/O and advice about pages need. */
    if (allocation->kind != MEMORY_DEVICE && alignment < page)
        alignment = page;
    if (!budget_take(payer(allocation), range->size))
        return hipErrorOutOfMemory;
    /* The checker empties and guards the pages of each allocation. */
    bool may_crowd = allocation->kind == MEMORY_DEVICE && !cpu_checker;
    struct backing *pages;
    range->base = backing_allocate(range->size, alignment, may_crowd, &pages);
    if (!range->base) {
        budget_return(payer(allocation), range->size);
        return hipErrorOutOfMemory;
    }
    allocation->native = pages;
    return hipSuccess;
}

static void release(struct allocation *allocation)
{
    struct backing *pages = allocation->native;
    switch (allocation->kind) {
    case MEMORY_REGISTERED: break;
    case MEMORY_MAPPED: /* back to reserved address space */
        if (!heap_map_over(allocation->range.base, allocation->range.size, PROT_NONE))
            mprotect(allocation->range.base, allocation->range.size, PROT_NONE);
        break;
    case MEMORY_IMPORTED: munmap(pages->span.base, pages->span.size); break;
    default:
        budget_return(payer(allocation), allocation->range.size);
        if (!backing_leave(pages))
            return;
        if (unlikely(cpu_checker))
            cpu_checker->release_pages(allocation, pages->span, pages->file >= 0);
        else
            heap_free(pages->span, pages->file >= 0);
    }
    backing_delete(pages);
}

/* A large variable is often sized for the worst case, and should cost only what is used. Such
 * an allocation has its pages to itself, so they can be given back whole. */
static bool clear(void *address, size_t size)
{
    enum { LEAST_SIZE = 1 << 20, SPARSE_SIZE = 32 << 20 };
    size_t lead = (uintptr_t)address % page_size();
    char *start = (char *)address - lead;
    if (size >= SPARSE_SIZE) /* one touch would take a whole huge page */
        madvise(start, lead + size, MADV_NOHUGEPAGE);
    return size >= LEAST_SIZE && madvise(start, lead + size, MADV_DONTNEED) == 0;
}

/* Returns -1 on failure. */
static int create_file(size_t size)
{
    int file = DESCRIPTOR(memfd_create("rosehip", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (file >= 0 && (ftruncate(file, (off_t)size) != 0 || fcntl(file, F_ADD_SEALS, SEALS) != 0)) {
        close(file);
        return -1;
    }
    return file;
}

/* Maps the whole of a file that create_file made, in this process or another. */
static bool map_file(int file, struct heap_span *out_span)
{
    struct stat status;
    int seals = fcntl(file, F_GET_SEALS);
    if (seals < 0 || (seals & SEALS) != SEALS || fstat(file, &status) != 0)
        return false;
    size_t size = (size_t)status.st_size;
    char *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (base == MAP_FAILED)
        return false;
    *out_span = (struct heap_span){base, size};
    return true;
}

/* Replaces private pages by a file's, with the same contents at the same address. */
static hipError_t move_into_file(struct backing *pages, const struct range *exported)
{
    struct range whole = {.base = pages->span.base, .size = pages->span.size};
    const struct range *contents = pages->is_crowded ? &whole : exported;
    int file = create_file(pages->span.size);
    bool moved = file >= 0 && remap_to_file(pages->span, contents, file);
    if (moved)
        pages->file = file;
    else if (file >= 0)
        close(file);
    return moved ? hipSuccess : hipErrorOutOfMemory;
}

static hipError_t export(const struct allocation *allocation, size_t offset,
                         struct memory_export *out_export)
{
    struct backing *pages = allocation->native;
    backing_close(pages);
    pthread_mutex_lock(&export_lock);
    hipError_t result = pages->file >= 0 ? hipSuccess : move_into_file(pages, &allocation->range);
    pthread_mutex_unlock(&export_lock);
    TRY(result);
    struct stat status;
    if (fstat(pages->file, &status) != 0)
        return hipErrorOperatingSystem;
    struct export export = {.magic = EXPORT_MAGIC,
                            .process = getpid(),
                            .file = pages->file,
                            .inode = status.st_ino,
                            .offset = (size_t)(allocation->range.base - pages->span.base) + offset,
                            .size = allocation->range.size - offset};
    *out_export = (struct memory_export){0};
    memcpy(out_export->bytes, &export, sizeof export);
    return hipSuccess;
}

static struct export decode(const struct memory_export *encoded)
{
    struct export export;
    memcpy(&export, encoded->bytes, sizeof export);
    return export;
}

static bool exported_here(const struct memory_export *encoded)
{
    struct export export = decode(encoded);
    return export.magic == EXPORT_MAGIC && export.process == getpid();
}

/* Returns -1 if the exporter has freed the memory or ended. */
static int open_export(const struct export *export)
{
    char path[64];
    struct stat status;
    (void)snprintf(path, sizeof path, "/proc/%d/fd/%d", export->process, export->file);
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_ino != export->inode)
        return -1;
    return DESCRIPTOR(open(path, O_RDWR | O_CLOEXEC));
}

static hipError_t import(struct allocation *allocation, const struct memory_export *encoded)
{
    struct export export = decode(encoded);
    if (export.magic != EXPORT_MAGIC || export.size == 0)
        return hipErrorInvalidValue;
    int file = open_export(&export);
    if (file < 0)
        return hipErrorInvalidDevicePointer;
    struct heap_span span;
    bool mapped = map_file(file, &span);
    close(file);
    if (!mapped)
        return hipErrorInvalidDevicePointer;
    bool inside = export.offset < span.size && export.size <= span.size - export.offset;
    struct backing *pages = inside ? backing_new() : NULL;
    if (!pages) {
        munmap(span.base, span.size);
        return inside ? hipErrorOutOfMemory : hipErrorInvalidValue;
    }
    pages->span = span;
    allocation->native = pages;
    allocation->range = (struct range){.base = span.base + export.offset, .size = export.size};
    return hipSuccess;
}

static size_t granularity(struct device *device)
{
    (void)device;
    return page_size();
}

static hipError_t reserve(void *hint, size_t size, size_t alignment, void **out_base)
{
    size_t page = page_size();
    *out_base = heap_map_aligned(hint, size, alignment > page ? alignment : page, PROT_NONE);
    return *out_base ? hipSuccess : hipErrorOutOfMemory;
}

static void unreserve(void *base, size_t size)
{
    munmap(base, size);
}

static bool duplicate(char *mapping, size_t size, void *place)
{
    return mremap(mapping, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, place) != MAP_FAILED;
}

/* Emulators, such as qemu-user, may refuse. */
static bool can_duplicate(char *mapping)
{
    static atomic_bool has_worked;
    size_t page = page_size();
    void *place = has_worked ? NULL : heap_map_aligned(NULL, page, page, PROT_NONE);
    if (!place)
        return has_worked;
    if (duplicate(mapping, page, place))
        has_worked = true;
    munmap(place, page);
    return has_worked;
}

/* Physical memory is kept as a mapping, which `map` duplicates. It holds on to its descriptor only
 * if it must, because a process has few of those. Takes over `file`. */
static hipError_t adopt_file(struct physical_memory *physical, int file, bool imported)
{
    struct backing *pages = file >= 0 ? backing_new() : NULL;
    bool mapped = pages && map_file(file, &pages->span);
    bool may_be_exported = physical->properties.requestedHandleType != hipMemHandleTypeNone;
    if (mapped && (may_be_exported || !can_duplicate(pages->span.base)))
        pages->file = file;
    else if (file >= 0)
        close(file);
    if (!mapped) {
        backing_delete(pages);
        return imported ? hipErrorInvalidValue : hipErrorOutOfMemory;
    }
    pages->imported = imported;
    physical->native = pages;
    physical->size = pages->span.size;
    return hipSuccess;
}

static hipError_t physical_create(struct physical_memory *physical)
{
    if (!budget_take(physical->device, physical->size))
        return hipErrorOutOfMemory;
    hipError_t result = adopt_file(physical, create_file(physical->size), false);
    if (result != hipSuccess)
        budget_return(physical->device, physical->size);
    return result;
}

static hipError_t physical_import(struct physical_memory *physical, int descriptor)
{
    return adopt_file(physical, fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR), true);
}

static hipError_t physical_export(struct physical_memory *physical, int *out_descriptor)
{
    const struct backing *pages = physical->native;
    *out_descriptor = fcntl(pages->file, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    return *out_descriptor >= 0 ? hipSuccess : hipErrorOperatingSystem;
}

static void physical_destroy(struct physical_memory *physical)
{
    struct backing *pages = physical->native;
    munmap(pages->span.base, pages->span.size);
    if (!pages->imported)
        budget_return(physical->device, physical->size);
    backing_delete(pages);
}

static hipError_t protect(const struct allocation *allocation)
{
    int protection = (allocation->readers ? PROT_READ : 0) | (allocation->writers ? PROT_WRITE : 0);
    return mprotect(allocation->range.base, allocation->range.size, protection) == 0
               ? hipSuccess
               : hipErrorOutOfMemory;
}

static hipError_t map(struct allocation *allocation, struct physical_memory *physical)
{
    const struct backing *pages = physical->native;
    const struct range *range = &allocation->range;
    bool mapped = duplicate(pages->span.base, range->size, range->base);
    if (!mapped && pages->file >= 0)
        mapped = mmap(range->base, range->size, PROT_NONE, MAP_SHARED | MAP_FIXED, pages->file,
                      0) != MAP_FAILED;
    return mapped ? protect(allocation) : hipErrorOutOfMemory;
}

const struct memory_backend cpu_memory = {
    .allocate = allocate,
    .release = release,
    .measure = budget_measure,
    .clear = clear,
    .submit_transfer = staging_submit,
    .export = export,
    .exported_here = exported_here,
    .import = import,
    .granularity = granularity,
    .reserve = reserve,
    .unreserve = unreserve,
    .physical_create = physical_create,
    .physical_import = physical_import,
    .physical_export = physical_export,
    .physical_destroy = physical_destroy,
    .map = map,
    .protect = protect,
};
