/* Spans come in size classes, four to each doubling. Small ones are cut from chunks and large ones
 * are mapped singly; both wait in their class's list once freed, because a program that allocates
 * in a loop would otherwise spend its time in page faults. The lists lie outside the spans, where
 * a kernel's stray store cannot reach them. */
#include "runtime/cpu/heap.h"

#include "base/array.h"
#include "base/pages.h"
#include "runtime/cpu/memory_budget.h"

#include <sys/mman.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

#define LARGEST_SMALL_SPAN MIB
#define CHUNK (16 * MIB)
/* Clearing a huge page takes as long as a short program's whole run, so the first small
 * allocations do without. */
#define CHUNK_START_IN_SMALL_PAGES PAGE_HUGE
/* Freed spans keep their pages up to these totals, and to what the budget can spare. */
#define SMALL_KEPT (64 * MIB)
#define LARGE_KEPT (1024 * MIB)
/* Arrays that start at equal offsets modulo a cache's way size compete for the same sets, and
 * modulo 4 KiB their loads wait on each other's stores. Starts therefore advance by a step near the
 * golden section of both periods, which spreads any run of allocations evenly. */
#define STAGGER_PERIOD (128 * KIB)
#define STAGGER_STEP (197 * (size_t)256)

/* The addresses for spans that are spread out. The gap before each is a least size, a multiple of
 * its own, and up to the least size again, so that no two distances are alike. */
#define LARGEST_SPREAD ((size_t)1 << 45)
#define LEAST_GAP (128 * MIB)
enum { GAP_PER_BYTE = 16, SPREADS_IN_ADDRESS_SPACE = 4 };

enum { CLASSES = 4 * 64, FRESH_PAGES = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };

struct free_span {
    char *base;
    bool resident;
};

typedef ARRAY(struct free_span) free_list;

static struct {
    pthread_mutex_t lock;
    free_list lists[CLASSES];
    size_t kept[2]; /* resident bytes in the lists: small, large */
    char *chunk_next;
    size_t chunk_left;
    size_t stagger;
    char *spread; /* NULL unless spans are spread out */
    size_t spread_size, spread_used;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

__attribute__((constructor)) static void register_lock(void)
{
    hold_across_fork(&heap.lock, RANK_HANDLE);
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) & ~(unit - 1);
}

/* Rounds *size up to its class and returns the class. */
static unsigned size_class(size_t *size)
{
    size_t page = page_size();
    size_t last_page = (*size - 1) / page;
    unsigned shift = last_page < 8 ? 0 : 61 - (unsigned)__builtin_clzll(last_page);
    size_t steps = last_page >> shift;
    *size = ((steps + 1) << shift) * page;
    return 4 * shift + (unsigned)steps;
}

void *heap_map_aligned(void *hint, size_t size, size_t alignment, int protection)
{
    if (size > SIZE_MAX - alignment)
        return NULL;
    char *mapping = mmap(hint, size + alignment, protection, FRESH_PAGES, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    size_t head = -(uintptr_t)mapping & (alignment - 1);
    if (head)
        munmap(mapping, head);
    munmap(mapping + head + size, alignment - head);
    return mapping + head;
}

bool heap_map_over(void *base, size_t size, int protection)
{
    return mmap(base, size, protection, FRESH_PAGES | MAP_FIXED, -1, 0) != MAP_FAILED;
}

static char *map_huge(size_t size, size_t start_in_small_pages)
{
    char *base = heap_map_aligned(NULL, size, PAGE_HUGE, PROT_READ | PROT_WRITE);
    if (base)
        pages_prefer_huge(base + start_in_small_pages, size - start_in_small_pages);
    return base;
}

static char *cut_from_chunk(size_t size)
{
    /* A chunk's first and last page stay unused, as slack. */
    size_t page = page_size();
    if (heap.chunk_left < size) {
        char *chunk = map_huge(CHUNK, heap.chunk_next ? 0 : CHUNK_START_IN_SMALL_PAGES);
        if (!chunk)
            return NULL;
        heap.chunk_next = chunk + page;
        heap.chunk_left = CHUNK - 2 * page;
    }
    char *base = heap.chunk_next;
    heap.chunk_next += size;
    heap.chunk_left -= size;
    return base;
}

static bool is_large(size_t span_size)
{
    return span_size > LARGEST_SMALL_SPAN;
}

/* One mapping holds them all, because a process may have only some 65,000. */
void heap_spread_out(void)
{
    size_t share = address_space_size() / SPREADS_IN_ADDRESS_SPACE;
    heap.spread_size = share < LARGEST_SPREAD ? share : LARGEST_SPREAD;
    heap.spread = heap_map_aligned(NULL, heap.spread_size, PAGE_HUGE, PROT_READ | PROT_WRITE);
    if (!heap.spread)
        return;
    madvise(heap.spread, heap.spread_size, MADV_NOHUGEPAGE);
    madvise(heap.spread, heap.spread_size, MADV_DONTDUMP);
}

bool heap_is_spread_over(const void *address)
{
    return heap.spread && (uintptr_t)address - (uintptr_t)heap.spread < heap.spread_size;
}

/* Returns NULL if there is no room, and the span then lies among others as usual. */
static char *cut_far_apart(size_t size)
{
    size_t left = heap.spread ? heap.spread_size - heap.spread_used : 0;
    if (size > left / GAP_PER_BYTE)
        return NULL;
    size_t gap = LEAST_GAP + GAP_PER_BYTE * size + heap.stagger * STAGGER_STEP % LEAST_GAP;
    size_t start = round_up(heap.spread_used + gap, is_large(size) ? PAGE_HUGE : page_size());
    if (start + size + gap > heap.spread_size)
        return NULL;
    heap.spread_used = start + size;
    if (is_large(size))
        pages_prefer_huge(heap.spread + start, size);
    return heap.spread + start;
}

/* A large span ends on a huge page's boundary, or its tail would get small pages. */
static unsigned span_class(size_t *size)
{
    if (is_large(*size))
        *size = round_up(*size, PAGE_HUGE);
    return size_class(size);
}

static char *take_free(free_list *list, size_t size)
{
    if (list->count == 0)
        return NULL;
    struct free_span span = list->items[--list->count];
    if (span.resident)
        heap.kept[is_large(size)] -= size;
    return span.base;
}

static size_t allowance(size_t most)
{
    size_t spare = budget_spare();
    return spare < most ? spare : most;
}

static void unmap_kept_spans(size_t bytes_to_keep)
{
    for (size_t size = LARGEST_SMALL_SPAN + 1; heap.kept[1] > bytes_to_keep; size++) {
        free_list *list = &heap.lists[span_class(&size)];
        while (list->count && heap.kept[1] > bytes_to_keep)
            munmap(take_free(list, size), size);
    }
}

/* `alignment` is at most the page size. */
static char *allocate_staggered(size_t size, size_t alignment, struct heap_span *out_span)
{
    /* Small spans lie side by side and so spread over the larger period by themselves. */
    size_t page = page_size();
    size_t period = page;
    size_t lead = 0;
    if (is_large(size + HEAP_SLACK + page)) {
        period = STAGGER_PERIOD;
        lead = page;
    }
    size_t room = size + HEAP_SLACK > page ? period - alignment : 0;
    size_t span_size = lead + room + size + HEAP_SLACK;
    free_list *list = &heap.lists[span_class(&span_size)];
    room = span_size - lead - size - HEAP_SLACK;

    pthread_mutex_lock(&heap.lock);
    heap.stagger += STAGGER_STEP;
    size_t offset = heap.stagger % period;
    char *base = take_free(list, span_size);
    if (!base)
        base = cut_far_apart(span_size);
    if (!base) /* what is kept gives way to what is in use */
        unmap_kept_spans(allowance(LARGE_KEPT));
    if (!base && !is_large(span_size))
        base = cut_from_chunk(span_size);
    pthread_mutex_unlock(&heap.lock);

    if (!base && is_large(span_size))
        base = map_huge(span_size, 0);
    if (!base)
        return NULL;
    *out_span = (struct heap_span){base, span_size};
    return base + lead + ((offset % (room + 1)) & ~(alignment - 1));
}

void *heap_allocate(size_t size, size_t alignment, struct heap_span *out_span)
{
    if (size > SIZE_MAX / 4)
        return NULL;
    if (alignment <= page_size())
        return allocate_staggered(size, alignment, out_span);
    char *start = allocate_staggered(size + alignment, page_size(), out_span);
    return start ? start + (-(uintptr_t)start & (alignment - 1)) : NULL;
}

static void free_large(struct heap_span span, free_list *list, bool remapped)
{
    bool kept = false;
    size_t most = allowance(LARGE_KEPT);
    if (!remapped && span.size <= most) {
        pthread_mutex_lock(&heap.lock);
        unmap_kept_spans(most - span.size); /* or sizes no longer asked for would fill it */
        kept = array_push(list, (struct free_span){span.base, true});
        heap.kept[1] += kept ? span.size : 0;
        pthread_mutex_unlock(&heap.lock);
    }
    if (!kept)
        munmap(span.base, span.size);
}

static void free_in_place(struct heap_span span, free_list *list, bool remapped)
{
    if (remapped && !heap_map_over(span.base, span.size, PROT_READ | PROT_WRITE))
        return; /* another process may still see the span, so it is never used again */
    pthread_mutex_lock(&heap.lock);
    bool resident = !heap.spread && heap.kept[0] + span.size <= allowance(2 * SMALL_KEPT) / 2;
    if (!resident)
        madvise(span.base, span.size, MADV_DONTNEED);
    if (array_push(list, (struct free_span){span.base, resident}) && resident)
        heap.kept[0] += span.size;
    pthread_mutex_unlock(&heap.lock);
}

void heap_free(struct heap_span span, bool remapped)
{
    free_list *list = &heap.lists[span_class(&span.size)];
    /* A hole among spans that are spread out would be filled by some mapping of the program's. */
    if (is_large(span.size) && !heap.spread)
        free_large(span, list, remapped);
    else
        free_in_place(span, list, remapped);
}
