/* A kernel's launches: their shapes and arguments. */
#include "generator.h"

enum {
    MANY_THREADS = 1 << 16,  /* the interpreter takes about as long for these as a compile does */
    LAUNCHES_OF_A_SHAPE = 3, /* these share their code, so they cost next to nothing */
};

unsigned most_blocks(enum scale scale)
{
    static const unsigned counts[] = {
        [FEW_BLOCKS] = 4, [MANY_BLOCKS] = 1200, [BEYOND_CACHE] = 4096};
    return counts[scale];
}

static void choose_block(struct generator *g, unsigned block[3])
{
    block[1] = block[2] = 1;
    if (g->scale == BEYOND_CACHE) {
        block[0] = MAX_THREADS;
    } else if (g->program->one_dimensional) {
        block[0] = chance(g, 55) ? PICK(g, 16, 32, 64, 64, 96, 128, 128, 256) : 1 + below(g, 200);
    } else {
        block[0] = chance(g, 55) ? PICK(g, 2, 4, 8, 8, 16, 16, 32, 64) : 1 + below(g, 50);
        block[2] = chance(g, 35) ? 2 + below(g, 2) : 1;
        unsigned room = MAX_THREADS / (block[0] * block[2]);
        block[1] = 1 + below(g, room < 12 ? room : 12);
    }
}

static void choose_grid(struct generator *g, struct launch *launch)
{
    unsigned *grid = launch->grid, blocks = most_blocks(g->scale);
    if (g->scale == FEW_BLOCKS) {
        grid[0] = 1 + below(g, 2);
        grid[1] = 1 + chance(g, 25);
        return;
    }
    if (g->scale == MANY_BLOCKS) {
        unsigned affordable =
            MANY_THREADS / (launch->block[0] * launch->block[1] * launch->block[2]);
        blocks = affordable < blocks ? affordable : blocks;
        blocks -= below(g, blocks / 2);
    }
    grid[1] = PICK(g, 1, 1, 3, 16);
    grid[0] = blocks / grid[1];
}

static void choose_arguments(struct generator *g, struct launch *launch)
{
    const struct program *program = g->program;
    launch->large = PICK(g, 0, 128, 256, 1U << 15, 1U << 16, 1U << 31, 1U << 31, 1U << 31);
    launch->large -= 1 + below(g, 60);
    launch->small = below(g, 70);
    launch->wide = 1ULL << PICK(g, 31, 32, 32, 63);
    launch->wide -= below(g, 50);
    /* The input can stand in for the exchanged array only while the blocks are few. */
    launch->overlaps = program->arrays[program->exchanged].ordering == SECOND_POINTER &&
                       (g->scale != FEW_BLOCKS || chance(g, 60));
}

void make_launches(struct generator *g)
{
    struct program *program = g->program;
    /* The runtime compiles the first few shapes one by one, and serves the rest with general code.
     * Each costs a compile. */
    bool many_shapes = chance(g, 2);
    unsigned shapes = many_shapes ? MAX_LAUNCHES : 1 + chance(g, 4);
    unsigned repeats = many_shapes ? 1 : LAUNCHES_OF_A_SHAPE;
    if (g->scale != FEW_BLOCKS)
        shapes = repeats = 1;
    for (; shapes; shapes--) {
        struct launch launch = {0};
        choose_block(g, launch.block);
        for (unsigned i = 0; i < repeats; i++) {
            choose_grid(g, &launch);
            choose_arguments(g, &launch);
            program->launches[program->launch_count++] = launch;
        }
    }
}
