/* The findings about the masks of CUDA's warp functions. */
#include "runtime/check/describe.h"

#include "runtime/check/sides.h"

/* Its first side is the call. */
static struct finding *open_at_call(struct block *block, struct masked call, uint32_t other_site)
{
    const struct check_site *sites = block->table->sites;
    struct finding *finding =
        open_in_kernel(block, FINDING_WARP_MASK, sites[call.site].place, sites[other_site].place);
    if (!finding)
        return NULL;
    struct side *side = add_site(finding, block->table, &sites[call.site]);
    finding->thread = (int)call.thread;
    add_own_thread(&side->what, block, call.thread);
    text_printf(&side->what, " calls %s with the mask 0x%08x",
                sites[call.site].action == ACTION_SYNC_WARP ? "__syncwarp" : "a warp function",
                call.mask);
    return finding;
}

static void add_named_lane(struct text *out, const struct block *block, uint32_t thread)
{
    text_printf(out, "which names lane %u, but ", thread % WARP_LANES);
    add_own_thread(out, block, thread);
}

void describe_unnamed_lane(struct block *block, struct masked call)
{
    struct finding *finding = open_at_call(block, call, call.site);
    if (!finding)
        return;
    text_printf(&finding->sides[0].what, ", which leaves out its own lane, %u",
                call.thread % WARP_LANES);
    finding_publish(finding);
}

void describe_dissenting_lane(struct block *block, struct masked call, uint32_t thread,
                              uint32_t mask)
{
    struct finding *finding = open_at_call(block, call, call.site);
    if (!finding)
        return;
    struct side *side = add_side(finding);
    add_named_lane(&side->what, block, thread);
    text_printf(&side->what, " calls it with the mask 0x%08x", mask);
    finding_publish(finding);
}

void describe_absent_lane(struct block *block, struct masked call, uint32_t thread, uint32_t site)
{
    struct finding *finding = open_at_call(block, call, site);
    if (!finding)
        return;
    struct side *side = add_site(finding, block->table, &block->table->sites[site]);
    finding->thread = (int)thread;
    add_named_lane(&side->what, block, thread);
    text_add(&side->what, " goes around that call, and waits here");
    finding_publish(finding);
}
