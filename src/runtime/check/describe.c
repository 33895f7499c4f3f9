#include "runtime/check/describe.h"

#include "runtime/check/host_race.h"
#include "runtime/check/sides.h"
#include "runtime/cpu/executor.h"

static struct finding *open_fault(const struct block *block, enum finding_kind kind,
                                  const struct fault *fault)
{
    const struct check_site *site = &block->table->sites[fault->site];
    struct finding *finding = open_in_kernel(block, kind, site->place, 0);
    if (finding) {
        struct side *side = add_site(finding, block->table, site);
        add_access(&side->what, site, fault->size);
        add_own_thread(&side->what, block, fault->thread);
        finding->thread = (int)fault->thread;
        add_object(finding, block, fault->bounds, fault->offset);
    }
    return finding;
}

void describe_bad_address(struct block *block, const struct fault *given)
{
    struct fault fault = *given;
    if (fault.bounds->kind == BOUNDS_NOWHERE) {
        fault.bounds = block_find_bounds(block, fault.offset);
        fault.offset -= fault.bounds->base;
    }
    struct finding *finding = open_fault(block, kind_of_overrun(fault.bounds), &fault);
    if (finding)
        finding_publish(finding);
}

void describe_misaligned(struct block *block, const struct fault *fault)
{
    struct finding *finding = open_fault(block, FINDING_MISALIGNED, fault);
    if (!finding)
        return;
    text_printf(&finding->sides[0].what, ", which needs a multiple of %u",
                block->table->sites[fault->site].align);
    finding_publish(finding);
}

void describe_bad_free(struct block *block, uint64_t address)
{
    const struct check_bounds *bounds = block_find_bounds(block, address);
    enum finding_kind kind = kind_of_overrun(bounds);
    struct finding *finding = open_in_kernel(block, kind, (uintptr_t)block->table, 0);
    if (!finding)
        return;
    const uint32_t *index = this_executor->thread.block;
    text_printf(&add_site(finding, block->table, &block->table->sites[0])->what,
                "free in block (%u, %u, %u) of what is no live result of malloc", index[0],
                index[1], index[2]);
    add_object(finding, block, bounds, address - bounds->base);
    finding_publish(finding);
}

void describe_use(struct block *block, uint32_t thread, uint32_t site, uint32_t taint)
{
    uint32_t source_index = taint >> TAINT_SITE_SHIFT;
    const struct check_site *use = &block->table->sites[site];
    const struct check_site *source = &block->table->sites[source_index];
    bool shuffled = source->action == ACTION_SHUFFLE;
    bool is_local = source->action == ACTION_DECLARE;
    bool has_source = source_index && (!is_local || source->line);
    /* All uses of one bad value are one finding. */
    struct finding *finding =
        open_in_kernel(block, shuffled ? FINDING_INACTIVE_LANE : FINDING_UNINITIALIZED,
                       has_source ? source->place : use->place, 0);
    if (!finding)
        return;
    struct side *side = add_site(finding, block->table, use);
    side->is_incidental = has_source && source->place != use->place;
    finding->thread = (int)thread;
    add_own_thread(&side->what, block, thread);
    text_add(&side->what, shuffled ? " uses a value from a lane that was not active"
                                   : " uses a value that was never written");
    if (shuffled && block->table->is_cuda)
        text_add(&side->what, ", or not in the mask");
    if (has_source && source->place != use->place)
        text_add(&add_site(finding, block->table, source)->what,
                 is_local   ? "which is from the local variable declared here"
                 : shuffled ? "which was shuffled here"
                            : "which was read here");
    /* If the value has changed threads, it is enough to know the object. */
    const uint64_t *sources = block->taint_sources[source_index % KEPT_SOURCES];
    uint64_t address = 0;
    for (uint32_t i = 0; i < STAMP_THREADS && !address; i++)
        address = sources[(thread + i) % STAMP_THREADS];
    if (!shuffled && !is_local && source_index && address)
        add_address(finding, block, address);
    finding_publish(finding);
}

void describe_part_of_wave(struct block *block, uint32_t thread, uint32_t site, uint64_t active)
{
    const struct check_site *product = &block->table->sites[site];
    struct finding *finding = open_in_kernel(block, FINDING_INACTIVE_LANE, product->place, 0);
    if (!finding)
        return;
    struct side *side = add_site(finding, block->table, product);
    finding->thread = (int)thread + __builtin_ctzll(active);
    add_own_thread(&side->what, block, (uint32_t)finding->thread);
    text_printf(&side->what,
                " runs a matrix instruction with %d of its %s's %u lanes; lane %d is not active",
                __builtin_popcountll(active), block->table->is_cuda ? "warp" : "wave",
                block->table->wave_size, __builtin_ctzll(~active));
    finding_publish(finding);
}

static const struct check_site *site_of_stamp(const struct operation *operation, uint64_t stamp)
{
    const struct check_table *table = operation->table;
    return table ? &table->sites[site_of(stamp)] : NULL;
}

static uint64_t place_of_stamp(const struct operation *operation, uint64_t stamp)
{
    const struct check_site *site = site_of_stamp(operation, stamp);
    return site ? site->place : origin_place(&operation->origin);
}

/* `block` is NULL if the other side is the host. */
static void add_racer(struct finding *finding, const struct block *block,
                      const struct operation *operation, uint64_t stamp, uint64_t address)
{
    const struct check_site *site = site_of_stamp(operation, stamp);
    const char *opening = finding->side_count ? "is not ordered with the " : "";
    struct side *side = site ? add_site(finding, operation->table, site) : add_side(finding);
    text_add(&side->what, opening);
    if (!site) {
        bool frees =
            operation->command.kind == COMMAND_FILL && !operation->command.fill.element_size;
        const char *access = kind_of(stamp) == ACTION_READ ? "read " : "write ";
        text_add(&side->what, frees ? "free " : access);
        add_origin(side, &operation->origin);
        return;
    }
    const struct kernel_command *kernel = &operation->command.kernel;
    uint32_t thread = thread_at_byte(stamp, site, address % WORD_BYTES);
    if (side == finding->sides)
        finding->thread = (int)thread;
    bool is_shared = block && shadow_holds(&block->shared, address);
    add_access(&side->what, site, site->size);
    text_add(&side->what, "thread ");
    add_index(&side->what, thread, kernel->block);
    text_add(&side->what, " of block ");
    add_index(&side->what,
              is_shared ? block->number : operation_block_at(operation, time_of(stamp)),
              kernel->grid);
    if (!block || operation != block->operation)
        text_printf(&side->what, " of kernel %s", kernel_title(operation->table));
}

/* Says what would order two lanes of one of CUDA's warps. */
static void add_missing_meeting(struct text *out, struct block *block, uint64_t address,
                                uint64_t own, uint64_t earlier)
{
    enum space space = shadow_holds(&block->shared, address) ? IN_SHARED : IN_GLOBAL;
    if (!block->views[space].lanes_apart || !is_of_one_warp(own, earlier) ||
        (space == IN_GLOBAL &&
         operation_block_at(block->operation, time_of(earlier)) != block->number))
        return;
    text_add(out, ", in the same warp, with no __syncwarp of both lanes between them");
    if (earlier < warp_of(block, thread_of(own))->plain[space].whole.others &&
        time_of(earlier) < time_of(own))
        text_add(out, "; a shuffle or a vote is no memory barrier");
}

void describe_race(struct block *block, uint64_t address, uint64_t own,
                   const struct operation *other, uint64_t earlier)
{
    struct finding *finding = open_in_kernel(
        block, FINDING_RACE, place_of_stamp(block->operation, own), place_of_stamp(other, earlier));
    if (!finding)
        return;
    if (!block->table)
        text_printf(&finding->title, "in %s", origin_entry_name(&block->operation->origin));
    address += (uint64_t)__builtin_ctzll(own & earlier & STAMP_BYTES) - address % WORD_BYTES;
    add_racer(finding, block, block->operation, own, address);
    add_racer(finding, block, other, earlier, address);
    if (other != block->operation)
        text_add(&finding->sides[1].what, ", in another stream");
    else
        add_missing_meeting(&finding->sides[1].what, block, address, own, earlier);
    add_address(finding, block, address);
    finding_publish(finding);
}

void describe_host_race(const struct host_race *race)
{
    struct finding *finding = finding_open(FINDING_RACE, origin_place(&race->origin),
                                           place_of_stamp(&race->other, race->stamp));
    if (!finding)
        return;
    text_add(&finding->title, "in host code");
    struct side *side = add_side(finding);
    text_printf(&side->what, "%s by the host", race->access.kind.writes ? "write" : "read");
    add_caller(side, &race->origin);
    add_racer(finding, NULL, &race->other, race->stamp, race->access.address);
    text_add(&finding->sides[1].what, ", which the host has not waited for");
    struct check_bounds bounds = race->object.alive;
    bounds.about = &race->object;
    add_object(finding, NULL, &bounds, race->access.address - bounds.base);
    finding_publish(finding);
}

void describe_barrier(struct block *block, struct passage barrier, struct passage strayed)
{
    const struct check_site *sites = block->table->sites;
    struct finding *finding = open_in_kernel(block, FINDING_BARRIER, sites[barrier.site].place,
                                             sites[strayed.site].place);
    if (!finding)
        return;
    struct side *side = add_site(finding, block->table, &sites[barrier.site]);
    add_own_thread(&side->what, block, barrier.thread);
    text_add(&side->what, " waits at this barrier");
    side = add_site(finding, block->table, &sites[strayed.site]);
    finding->thread = (int)strayed.thread;
    text_add(&side->what, "but ");
    add_own_thread(&side->what, block, strayed.thread);
    text_add(&side->what, " goes around it, and comes here");
    finding_publish(finding);
}
