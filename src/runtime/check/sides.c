#include "runtime/check/sides.h"

#include "base/invariant.h"
#include "runtime/cpu/executor.h"

#include <inttypes.h>

static const char *const action_names[] = {
    [ACTION_READ] = "read",
    [ACTION_ATOMIC_READ] = "atomic read",
    [ACTION_ATOMIC_UPDATE] = "atomic update",
    [ACTION_ATOMIC_WRITE] = "atomic write",
    [ACTION_VOLATILE_WRITE] = "write",
    [ACTION_WRITE] = "write",
    [ACTION_SHUFFLE] = "shuffle",
    [ACTION_OTHER] = "access",
};

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

struct finding *open_in_kernel(const struct block *block, enum finding_kind kind, uint64_t place,
                               uint64_t other_place)
{
    struct finding *finding = finding_open_in(block->table, kind, place, other_place);
    if (finding && block->table)
        text_printf(&finding->title, "in kernel %s", kernel_title(block->table));
    return finding;
}

const char *kernel_title(const struct check_table *table)
{
    return name_among_kernels(name_find(table->kernel));
}

struct side *add_side(struct finding *finding)
{
    REQUIRE(finding->side_count < MOST_SIDES);
    return &finding->sides[finding->side_count++];
}

struct side *add_site(struct finding *finding, const struct check_table *table,
                      const struct check_site *site)
{
    struct side *side = add_side(finding);
    frames_of_site(&side->frames, table, site);
    return side;
}

void add_caller(struct side *side, const struct origin *origin)
{
    origin_find_frames(origin, &side->frames);
    if (!side->frames.count)
        return;
    const struct frame *frame = &side->frames.items[0];
    const char *function = frame->function->brief;
    text_printf(&side->what, " in%s%s", *function ? " " : "", function);
    if (frame->offset)
        text_printf(&side->what, " (%s)", frame->offset);
}

void add_origin(struct side *side, const struct origin *origin)
{
    text_printf(&side->what, "by %s", origin_entry_name(origin));
    add_caller(side, origin);
}

void add_index(struct text *out, uint64_t number, const uint32_t *extent)
{
    text_printf(out, "(%" PRIu64 ", %" PRIu64 ", %" PRIu64 ")", number % extent[0],
                number / extent[0] % extent[1], number / extent[0] / extent[1]);
}

void add_own_thread(struct text *out, const struct block *block, uint32_t thread)
{
    const uint32_t *index = this_executor->thread.block;
    text_add(out, "thread ");
    add_index(out, thread, block->launch->block);
    text_printf(out, " of block (%u, %u, %u)", index[0], index[1], index[2]);
}

void add_access(struct text *out, const struct check_site *site, uint64_t size)
{
    text_add(out, action_names[site->action]);
    if (size)
        text_printf(out, " of %" PRIu64 " byte%s", size, plural(size));
    text_add(out, site->stays_in_block ? ", with the block's scope, by " : " by ");
}
