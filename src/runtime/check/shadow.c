#include "runtime/check/shadow.h"

#include "runtime/check/check.h"
#include "runtime/check/operation.h"

#include <string.h>
#include <sys/mman.h>

/* A shadow this large is mapped, so that what is never touched costs nothing. */
enum { LARGE_SHADOW = 256 << 10 };

/* Whole groups, and one to spare, since a group may start at any word. */
static size_t shadow_words(size_t size)
{
    return (size / WORD_BYTES / GROUP_WORDS + 2) * GROUP_WORDS;
}

void shadow_create(struct shadow *shadow, size_t size, bool has_states, bool is_shared)
{
    size_t words = shadow_words(size);
    size_t cell_bytes = active_checks & CHECK_RACE ? words * sizeof(uint64_t) : 0;
    size_t state_bytes = has_states && (active_checks & CHECK_INIT) ? words * WORD_BYTES : 0;
    size_t taint_bytes = is_shared ? state_bytes : 0;
    size_t lock_bytes = !is_shared && cell_bytes ? words / LOCKED_WORDS + 1 : 0;
    size_t total = CELLS * cell_bytes + state_bytes + taint_bytes + lock_bytes;
    if (!total)
        return;
    char *memory;
    if (total >= LARGE_SHADOW) {
        memory = mmap(NULL, total, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        check_need(memory != MAP_FAILED);
        if (!is_shared)
            madvise(memory, total, MADV_HUGEPAGE);
    } else {
        check_need((memory = calloc(1, total)) != NULL);
    }
    shadow->memory = memory;
    shadow->memory_size = total;
    for (int cell = 0; cell < CELLS && cell_bytes; cell++, memory += cell_bytes)
        shadow->cells[cell] = (uint64_t *)memory;
    shadow->states = state_bytes ? (uint8_t *)memory : NULL;
    if (is_shared)
        shadow->taints = (uint32_t *)(memory + state_bytes);
    else
        shadow->locks = (atomic_bool *)(memory + state_bytes);
}

void shadow_stamps(const struct shadow *shadow, uint64_t address, uint64_t out_stamps[CELLS])
{
    for (int cell = 0; cell < CELLS; cell++)
        out_stamps[cell] = shadow->cells[cell][(address - shadow->base) / WORD_BYTES];
}

void shadow_forget_accesses(const struct shadow *shadow, size_t size)
{
    size_t bytes = shadow->cells[0] ? CELLS * shadow_words(size) * sizeof(uint64_t) : 0;
    size_t dropped = shadow->memory_size >= LARGE_SHADOW ? bytes - bytes % heap_page_size() : 0;
    if (dropped && madvise(shadow->memory, dropped, MADV_DONTNEED) != 0)
        dropped = 0;
    if (bytes)
        memset((char *)shadow->memory + dropped, 0, bytes - dropped);
}

void shadow_free(struct shadow *shadow)
{
    if (shadow->memory_size >= LARGE_SHADOW)
        munmap(shadow->memory, shadow->memory_size);
    else
        free(shadow->memory);
    *shadow = (struct shadow){0};
}
