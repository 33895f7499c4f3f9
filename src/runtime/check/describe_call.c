/* The findings in a library's call. */
#include "runtime/check/describe.h"

#include "runtime/check/sides.h"

#include <inttypes.h>
#include <string.h>

/* The operands of one call are findings of their own. */
static struct finding *open_in_call(const struct block *block, enum finding_kind kind,
                                    const struct native_region *region)
{
    const struct origin *origin = &block->operation->origin;
    struct finding *finding = finding_open(kind, origin_place(origin), (uintptr_t)region->name);
    if (finding) {
        text_printf(&finding->title, "in %s", origin_entry_name(origin));
        check_need((finding->subject = strdup(region->name)) != NULL);
    }
    return finding;
}

void describe_bad_region(struct block *block, const struct native_region *region, uint64_t extent)
{
    uint64_t address = (uintptr_t)region->address;
    const struct object *object = object_find(address, block->serial);
    struct check_bounds bounds = {.kind = BOUNDS_NOWHERE};
    if (object)
        bounds = object_is_alive(object, block->serial) ? object->alive : object->dead;
    struct finding *finding = open_in_call(block, kind_of_overrun(&bounds), region);
    if (!finding)
        return;
    struct side *side = add_side(finding);
    text_printf(&side->what, "%s of %s, which spans %" PRIu64 " byte%s, ",
                region->access >= NATIVE_WRITE ? "write" : "read", region->name, extent,
                plural(extent));
    add_origin(side, &block->operation->origin);
    add_object(finding, block, &bounds, address - bounds.base);
    finding_publish(finding);
}

void describe_bad_index(struct block *block, const struct native_region *region)
{
    struct finding *finding = open_in_call(block, FINDING_OUT_OF_BOUNDS, region);
    if (!finding)
        return;
    int64_t index = region->size == sizeof(int32_t) ? *(const int32_t *)region->address
                                                    : *(const int64_t *)region->address;
    struct side *side = add_side(finding);
    text_printf(&side->what, "%s hold %" PRId64 ", which is out of range, ", region->name, index);
    add_origin(side, &block->operation->origin);
    add_address(finding, block, (uintptr_t)region->address);
    finding_publish(finding);
}

void describe_unwritten_region(struct block *block, const struct native_region *region,
                               uint64_t address)
{
    struct finding *finding = open_in_call(block, FINDING_UNINITIALIZED, region);
    if (!finding)
        return;
    struct side *side = add_side(finding);
    text_printf(&side->what, "a value of %s that was never written is used ", region->name);
    add_origin(side, &block->operation->origin);
    add_address(finding, block, address);
    finding_publish(finding);
}
