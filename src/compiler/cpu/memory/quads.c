/* The loads of NVIDIA's tiles: each quad of lanes reads 16 bytes in a row, wherever those are. */
#include "compiler/cpu/memory/access.h"

#include "compiler/cpu/gang/choice.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/matrix.h"

static LLVMValueRef load_part(const struct access *access, const struct address *address,
                              unsigned part)
{
    struct widener *w = access->w;
    LLVMTypeRef type = LLVMVectorType(LLVMTypeOf(access->instruction), QUAD);
    LLVMValueRef rows[MAX_LANES / QUAD];
    unsigned quads = w->plan->lanes / QUAD;
    for (unsigned quad = 0; quad < quads; quad++) {
        rows[quad] =
            LLVMBuildLoad2(w->builder, type, pointer_of_lane(w, address, 0, part, quad * QUAD), "");
        LLVMSetAlignment(rows[quad], 1);
    }
    return concatenate(w, rows, quads);
}

bool load_by_quads(const struct access *access, const struct address *address,
                   LLVMValueRef *results)
{
    struct widener *w = access->w;
    LLVMValueRef load = access->instruction, gathered[MAX_PARTS];
    if (!LLVMGetMetadata(load, metadata_kind(load, METADATA_QUADS)) || access->record->count != 1 ||
        w->plan->lanes * w->plan->parts != w->unit->wave_size)
        return false;
    struct choice whole = {0};
    if (!w->mask.full) {
        whole = choice_begin(w, mask_all(w, &w->mask));
        choice_expect(w, &whole, true);
    }
    FOR_PARTS (p, w)
        results[p] = load_part(access, address, p);
    if (!w->mask.full) {
        choice_else(w, &whole);
        FOR_PARTS (p, w)
            gathered[p] = access_pointers_rarely(w, load, address_pointers(w, address, p), p);
        choice_end(w, &whole, results, gathered, w->plan->parts);
    }
    return true;
}
