/* Draws a kernel's features, and has its parts made. */
#include "generator.h"

#include <string.h>

enum { STORES_ONCE_IN = 8 };

/* The same numbers are drawn whatever is excluded. */
static void draw_features(struct generator *g, struct features excluded)
{
    struct features *with = &g->with;
#define DRAW(name) with->name = chance(g, 45);
    FEATURES(DRAW)
#undef DRAW
    g->bare = chance(g, 25);
    with->divergent_waves = chance(g, 85);
    with->lockstep = chance(g, g->bare ? 60 : 25);
    with->int128 &= chance(g, 25);
    with->calls &= chance(g, 60);
    with->misaligned &= chance(g, 60);
    with->handovers &= chance(g, 60);
    with->large_grids = chance(g, 5);
    bool beyond_cache = chance(g, 10);
#define EXCLUDE(name) with->name &= !excluded.name;
    FEATURES(EXCLUDE)
#undef EXCLUDE

    g->scale = !with->large_grids ? FEW_BLOCKS : beyond_cache ? BEYOND_CACHE : MANY_BLOCKS;
    /* Stores bypass the cache only if the kernel does not read their array, or synchronize. */
    if (g->scale == BEYOND_CACHE) {
        *with = (struct features){.gotos = with->gotos, .returns = with->returns};
        g->bare = true;
    }
    if (g->scale == MANY_BLOCKS) {
        with->atomics = !excluded.atomics;
        with->int128 = with->calls = false;
    }
    g->stores_once = g->program->seed % STORES_ONCE_IN == 5 && g->scale != BEYOND_CACHE;
    if (g->stores_once) {
        *with = (struct features){.gotos = with->gotos,
                                  .private_arrays = with->private_arrays,
                                  .wrapping = with->wrapping};
        g->bare = true;
        if (!excluded.large_grids && chance(g, 40))
            g->scale = MANY_BLOCKS;
    }
    if (g->bare)
        with->barriers = with->waves = with->waits = with->handovers = false;
    with->returns &= with->divergent_waves || !with->waves;
}

void generate(struct program *program, uint64_t seed, struct features excluded)
{
    memset(program, 0, offsetof(struct program, nodes) + sizeof *program->nodes);
    program->seed = seed;
    program->node_count = 1;
    struct generator g = {.program = program, .random = seed * 0xd1342543de82ef95};
    draw_features(&g, excluded);
    program->uses_waves = g.with.waves || g.with.lockstep;
    program->one_dimensional = chance(&g, g.stores_once ? 20 : 50) || g.scale == BEYOND_CACHE;
    make_arrays(&g);
    make_functions(&g);
    make_launches(&g);
}

void generate_cuda(struct program *program, uint64_t seed, struct features excluded)
{
    bool is_told_masks = seed % 2;
    excluded.lockstep = excluded.misaligned = true;
    excluded.divergent_waves |= !is_told_masks;
    generate(program, seed, excluded);
    program->is_cuda = true;
    program->is_told_masks = is_told_masks;
}
