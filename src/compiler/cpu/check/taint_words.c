/* Most arithmetic only passes on that some loaded value was tainted. So each taint that is built
 * here has an *origin*, which says what is known of it while compiling, and the next operation
 * works from that. What it then leaves unused is dead code, and a long computation on a few inputs
 * needs hardly any. */
#include "compiler/cpu/check/taint_words.h"

#include "compiler/ir/build.h"

enum { MOST_SOURCES = 32, UNKNOWN_BYTES = 0 };

/* Taints of which nothing is known, such as those of loads and phis. */
struct sources {
    unsigned count;
    LLVMValueRef items[MOST_SOURCES];
};

struct origin {
    LLVMValueRef root; /* is 0 just when the taint is, and has the same site */
    uint32_t bytes;    /* unless unknown: a taint that is not 0 is computed, and has just these */
    const struct sources *sufficient; /* it is not 0 if one of these is not */
    const struct sources *necessary;  /* it is 0 if all of these are */
};

static const struct sources no_sources;

static LLVMValueRef word(const struct checker *c, int64_t value)
{
    return const_int(c->unit, 32, value);
}

static bool holds(const struct sources *set, LLVMValueRef source)
{
    for (unsigned i = 0; i < set->count; i++)
        if (set->items[i] == source)
            return true;
    return false;
}

/* Returns NULL if there are too many. */
static const struct sources *unite(const struct sources *a, const struct sources *b)
{
    struct sources both = *a;
    for (unsigned i = 0; i < b->count; i++) {
        if (holds(a, b->items[i]))
            continue;
        if (both.count == MOST_SOURCES)
            return NULL;
        both.items[both.count++] = b->items[i];
    }
    struct sources *kept = ALLOCATE(struct sources, 1);
    *kept = both;
    return kept;
}

static LLVMValueRef record(struct checker *c, LLVMValueRef taint, struct origin origin)
{
    if (LLVMIsConstant(taint)) /* the same one may come from elsewhere */
        return taint;
    struct origin *kept = ALLOCATE(struct origin, 1);
    *kept = origin;
    MAP_PUT(&c->origins, taint, kept);
    return taint;
}

static struct origin origin_of(struct checker *c, LLVMValueRef taint)
{
    if (LLVMIsNull(taint))
        return (struct origin){taint, UNKNOWN_BYTES, &no_sources, &no_sources};
    const struct origin *known = map_get(&c->origins, taint);
    if (known)
        return *known;
    struct sources *itself = ALLOCATE(struct sources, 1);
    *itself = (struct sources){1, {taint}};
    struct origin origin = {taint, UNKNOWN_BYTES, itself, itself};
    record(c, taint, origin);
    return origin;
}

static bool implies(struct origin a, struct origin b)
{
    for (unsigned i = 0; a.root != b.root && i < a.necessary->count; i++)
        if (!holds(b.sufficient, a.necessary->items[i]))
            return false;
    return true;
}

bool taint_implies(struct checker *c, LLVMValueRef a, LLVMValueRef b)
{
    return implies(origin_of(c, a), origin_of(c, b));
}

LLVMValueRef taint_larger(struct checker *c, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsNull(a) || LLVMIsNull(b))
        return LLVMIsNull(a) ? b : a;
    return build_intrinsic(c->unit, "llvm.umax", TYPES(LLVMTypeOf(a)), VALUES(a, b));
}

/* Of a taint that is 0 just when both are. */
static struct origin either(struct checker *c, struct origin a, struct origin b)
{
    a.bytes = b.bytes = UNKNOWN_BYTES;
    if (implies(b, a))
        return a;
    if (implies(a, b))
        return b;
    struct origin both = {taint_larger(c, a.root, b.root), UNKNOWN_BYTES,
                          unite(a.sufficient, b.sufficient), unite(a.necessary, b.necessary)};
    return both.sufficient && both.necessary ? both : origin_of(c, both.root);
}

static LLVMValueRef zero_where(struct checker *c, LLVMValueRef clean, LLVMValueRef taint)
{
    return LLVMBuildSelect(c->builder, clean, word(c, 0), taint, "");
}

/* Builds the computed taint that has just these bytes. */
static LLVMValueRef spread(struct checker *c, struct origin origin, uint32_t bytes)
{
    if (!bytes || LLVMIsNull(origin.root))
        return word(c, 0);
    LLVMValueRef taint = origin.root;
    if (bytes != TAINT_BYTES)
        taint = LLVMBuildAnd(c->builder, taint, word(c, ~TAINT_BYTES), "");
    LLVMValueRef clean = LLVMBuildIsNull(c->builder, origin.root, "");
    taint = LLVMBuildOr(c->builder, taint, word(c, TAINT_COMPUTED | bytes), "");
    origin.bytes = bytes;
    return record(c, zero_where(c, clean, taint), origin);
}

LLVMValueRef taint_mix(struct checker *c, LLVMValueRef a, LLVMValueRef b)
{
    struct origin first = origin_of(c, a), second = origin_of(c, b);
    if (first.bytes == TAINT_BYTES && implies(second, first))
        return a;
    return spread(c, either(c, first, second), TAINT_BYTES);
}

LLVMValueRef taint_compute(struct checker *c, LLVMValueRef taint)
{
    struct origin origin = origin_of(c, taint);
    if (LLVMIsNull(taint) || origin.bytes != UNKNOWN_BYTES)
        return taint;
    LLVMValueRef clean = LLVMBuildIsNull(c->builder, taint, "");
    taint = LLVMBuildOr(c->builder, taint, word(c, TAINT_COMPUTED), "");
    return record(c, zero_where(c, clean, taint), origin);
}

LLVMValueRef taint_overlay(struct checker *c, LLVMValueRef a, LLVMValueRef b)
{
    if (LLVMIsNull(a) || LLVMIsNull(b))
        return taint_larger(c, a, b);
    struct origin first = origin_of(c, a), second = origin_of(c, b);
    struct origin both = either(c, first, second);
    bool together = implies(first, second) && implies(second, first);
    if (first.bytes != UNKNOWN_BYTES && second.bytes != UNKNOWN_BYTES &&
        (together || first.bytes == second.bytes))
        return spread(c, both, first.bytes | second.bytes);
    LLVMValueRef bytes =
        LLVMBuildAnd(c->builder, LLVMBuildOr(c->builder, a, b, ""), word(c, TAINT_BYTES), "");
    return record(c, LLVMBuildOr(c->builder, taint_larger(c, a, b), bytes, ""), both);
}

/* `taint` is either 0, or else has the site of one with this origin. */
static struct origin narrowed(LLVMValueRef taint, struct origin origin)
{
    return (struct origin){taint, UNKNOWN_BYTES, &no_sources, origin.necessary};
}

LLVMValueRef taint_move(struct checker *c, LLVMValueRef taint, uint32_t kept, int shift)
{
    LLVMBuilderRef builder = c->builder;
    if (LLVMIsNull(taint) || abs(shift) >= TAINT_MOST_BYTES)
        return word(c, 0);
    kept &= shift > 0 ? TAINT_BYTES >> shift : TAINT_BYTES;
    struct origin origin = origin_of(c, taint);
    if (origin.bytes != UNKNOWN_BYTES) {
        kept &= origin.bytes;
        return spread(c, origin, shift > 0 ? kept << shift : kept >> -shift);
    }
    LLVMValueRef bytes = LLVMBuildAnd(builder, taint, word(c, kept), "");
    bytes = LLVMBuildBinOp(builder, shift > 0 ? LLVMShl : LLVMLShr, bytes, word(c, abs(shift)), "");
    LLVMValueRef rest = LLVMBuildAnd(builder, taint, word(c, ~TAINT_BYTES), "");
    LLVMValueRef clean = LLVMBuildIsNull(builder, bytes, "");
    taint = zero_where(c, clean, LLVMBuildOr(builder, rest, bytes, ""));
    return record(c, taint, narrowed(taint, origin));
}

LLVMValueRef taint_unless(struct checker *c, LLVMValueRef clean, LLVMValueRef taint)
{
    if (LLVMIsNull(taint))
        return taint;
    struct origin origin = origin_of(c, taint);
    if (origin.bytes != UNKNOWN_BYTES)
        return spread(c, narrowed(zero_where(c, clean, origin.root), origin), origin.bytes);
    taint = zero_where(c, clean, taint);
    return record(c, taint, narrowed(taint, origin));
}

LLVMValueRef taint_from(const struct checker *c, uint32_t site, uint32_t bits)
{
    return bits ? word(c, (site < TAINT_SITES ? site : 0) << TAINT_SITE_SHIFT | bits) : word(c, 0);
}

uint32_t taint_known_bytes(struct checker *c, LLVMValueRef taint)
{
    return origin_of(c, taint).bytes;
}

LLVMValueRef taint_with_bytes(struct checker *c, LLVMValueRef taint, LLVMValueRef bytes,
                              LLVMValueRef clean)
{
    struct origin origin = origin_of(c, taint);
    if (LLVMIsNull(taint) || LLVMIsNull(bytes))
        return word(c, 0);
    if (origin.bytes != UNKNOWN_BYTES && LLVMIsAConstantInt(bytes))
        return spread(c, origin, (uint32_t)LLVMConstIntGetZExtValue(bytes));
    taint = LLVMBuildAnd(c->builder, taint, word(c, ~TAINT_BYTES), "");
    taint = zero_where(c, clean, LLVMBuildOr(c->builder, taint, bytes, ""));
    return record(c, taint, narrowed(zero_where(c, clean, origin.root), origin));
}
