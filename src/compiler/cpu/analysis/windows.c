#include "compiler/cpu/analysis/windows.h"

#include "base/pages.h"

struct extent {
    int64_t start, end;
};

static bool is_uneven(const struct plan *plan, const int64_t *offsets)
{
    bool uneven = false;
    for (unsigned lane = 1; lane < plan->lanes; lane++) {
        if (offsets[lane] < -PAGE_SMALLEST || offsets[lane] > PAGE_SMALLEST)
            return false;
        uneven |= offsets[lane] != offsets[1] * lane;
    }
    return uneven;
}

static struct extent extent_of(const struct plan *plan, const int64_t *offsets, int64_t own_bytes)
{
    struct extent extent = {0, own_bytes};
    for (unsigned lane = 1; lane < plan->lanes; lane++) {
        if (offsets[lane] < extent.start)
            extent.start = offsets[lane];
        if (offsets[lane] + own_bytes > extent.end)
            extent.end = offsets[lane] + own_bytes;
    }
    return extent;
}

/* Whether a masked load and one permute serve all lanes. */
static bool fits_one_permute(const struct plan *plan, struct extent extent, int64_t size)
{
    const struct target *target = plan->target;
    return target->smallest_masked && size >= target->smallest_masked &&
           extent.end - extent.start <= size * plan->lanes * target->permuted;
}

/* Each window starts at the lowest lane that is left, or earlier so as to stay in the extent. */
static bool cover_quad(const int64_t *offsets, int64_t own_bytes, struct extent extent,
                       unsigned quad, struct windows *windows)
{
    unsigned first = quad * QUAD_LANES, left = (1U << QUAD_LANES) - 1;
    for (unsigned window = 0; window < WINDOWS_OF_QUAD; window++) {
        int64_t start = extent.end - windows->bytes;
        for (unsigned i = 0; i < QUAD_LANES; i++)
            if (left >> i & 1 && offsets[first + i] < start)
                start = offsets[first + i];
        windows->starts[window][quad] = left ? start : windows->starts[0][quad];
        for (unsigned i = 0; i < QUAD_LANES; i++) {
            int64_t place = offsets[first + i] - start;
            if (!(left >> i & 1) || place + own_bytes > windows->bytes)
                continue;
            windows->has_second |= window > 0;
            windows->window_of[first + i] = window;
            windows->place_of[first + i] = (unsigned)place;
            left &= ~(1U << i);
        }
    }
    return !left;
}

bool find_windows(const struct plan *plan, const int64_t *offsets, int64_t size, unsigned fields,
                  struct windows *windows)
{
    if (!offsets || size > WINDOW_BYTES / QUAD_LANES || !is_uneven(plan, offsets))
        return false;
    struct extent extent = extent_of(plan, offsets, size * fields);
    int64_t length = extent.end - extent.start;
    if (length > PAGE_SMALLEST || fits_one_permute(plan, extent, size))
        return false;
    *windows = (struct windows){.bytes = length < WINDOW_BYTES ? (unsigned)length : WINDOW_BYTES};
    for (unsigned quad = 0; quad < plan->lanes / QUAD_LANES; quad++)
        if (!cover_quad(offsets, size * fields, extent, quad, windows))
            return false;
    return true;
}
