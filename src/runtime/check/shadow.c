#include "runtime/check/shadow.h"

#include "base/pages.h"
#include "runtime/check/check.h"
#include "runtime/check/operation.h"
#include "runtime/check/race_line.h"

#include <string.h>
#include <sys/mman.h>

/* A shadow this large is mapped, so that what is never touched costs nothing. */
enum { LARGE_SHADOW = 256 << 10 };

static size_t shadow_lines(size_t size)
{
    return size / WORD_BYTES / LINE_WORDS + 1;
}

/* Of the lines and the cells, which come first. */
static size_t access_bytes(size_t size)
{
    size_t line = sizeof(struct line) + (size_t)CELLS * LINE_WORDS * sizeof(uint64_t);
    return active_checks & CHECK_RACE ? shadow_lines(size) * line : 0;
}

void shadow_create(struct shadow *shadow, size_t size, bool has_states, bool is_shared)
{
    size_t words = shadow_lines(size) * LINE_WORDS;
    size_t state_bytes = has_states && (active_checks & CHECK_INIT) ? words * WORD_BYTES : 0;
    size_t total = access_bytes(size) + state_bytes + (is_shared ? state_bytes : 0);
    shadow->is_shared = is_shared;
    if (!total)
        return;
    char *memory;
    if (total >= LARGE_SHADOW) {
        memory = mmap(NULL, total, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        check_need(memory != MAP_FAILED);
        if (!is_shared)
            pages_prefer_huge_if_cheap(memory, total);
    } else {
        check_need((memory = calloc(1, total)) != NULL);
    }
    shadow->memory = memory;
    shadow->memory_size = total;
    if (active_checks & CHECK_RACE) {
        shadow->lines = (struct line *)memory;
        for (int cell = 0; cell < CELLS; cell++)
            shadow->cells[cell] = (uint64_t *)(shadow->lines + shadow_lines(size)) + cell * words;
    }
    memory += access_bytes(size);
    shadow->states = state_bytes ? (uint8_t *)memory : NULL;
    shadow->taints = is_shared ? (uint32_t *)(memory + state_bytes) : NULL;
}

size_t count_written(const uint8_t *states, size_t size)
{
    size_t count = 0;
    for (uint64_t eight; size - count >= sizeof eight; count += sizeof eight) {
        memcpy(&eight, states + count, sizeof eight);
        if (eight != UINT64_MAX)
            break;
    }
    while (count < size && states[count] == BYTE_WRITTEN)
        count++;
    return count;
}

void shadow_stamps(const struct shadow *shadow, uint64_t address, uint64_t out_stamps[CELLS])
{
    size_t word = (address - shadow->base) / WORD_BYTES;
    const struct line *line = &shadow->lines[word / LINE_WORDS];
    uint64_t bit = UINT64_C(1) << word % LINE_WORDS;
    for (int cell = 0; cell < CELLS; cell++)
        out_stamps[cell] = line->in_cells & bit ? shadow->cells[cell][word] : 0;
    for (unsigned i = 0; i < line->count; i++)
        if (line->entries[i].words & bit)
            out_stamps[entry_cell(line, i)] = entry_stamp(line, i, word % LINE_WORDS);
}

void shadow_forget_accesses(const struct shadow *shadow, size_t size)
{
    size_t bytes = shadow->lines ? access_bytes(size) : 0;
    size_t dropped = shadow->memory_size >= LARGE_SHADOW ? bytes - bytes % page_size() : 0;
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
