/* Changes to how a kernel is launched, and to what the host does meanwhile. */
#include "additions.h"
#include "symptoms.h"

#include <stdlib.h>

bool enlarge_grid(struct planting *p)
{
    struct generator *g = &p->g;
    const unsigned *grid = g->program->launches[0].grid;
    unsigned blocks = chance(g, 10) ? 1000000 + below(g, 200000) : 33000 + below(g, 100000);
    g->program->setting.idle_blocks = blocks / (grid[0] * grid[1]);
    return true;
}

/* The argument then points just outside the memory, into another allocation, or far from any. */
bool bias_pointer(struct planting *p)
{
    struct generator *g = &p->g;
    int distance = (int)PICK(g, 16, 256, INPUT_BYTES, 1 << 28);
    g->program->setting.bias = chance(g, 70) ? distance : -(int)g->program->memory_bytes - distance;
    return true;
}

static bool clashes(const uint8_t *touches, const struct host_access *host)
{
    bool found = false;
    for (unsigned i = 0; i < host->size; i++)
        found |= touches[host->offset + i] >= (host->stores ? READ : WRITTEN);
    return found;
}

/* Moves on to the next place that clashes with the kernel, or that does not. */
static bool seek(const uint8_t *touches, unsigned size, struct host_access *host, bool clashing)
{
    for (unsigned passed = 0; passed < size; passed += host->size) {
        if (clashes(touches, host) == clashing)
            return true;
        host->offset = (host->offset + host->size) % size;
    }
    return false;
}

/* A correct access is right next to bytes where it would be faulty. */
static bool access_on_host(struct planting *p, bool stores)
{
    struct generator *g = &p->g;
    struct program *program = g->program;
    struct host_access host = {.size = PICK(g, 1, 4), .stores = stores};
    host.offset = below(g, program->memory_bytes / host.size) * host.size;
    host.value = below(g, UINT32_MAX);
    uint8_t *touches = touches_of(program, p->wave_size);
    bool placed = seek(touches, program->memory_bytes, &host, true) &&
                  seek(touches, program->memory_bytes, &host, p->faulty);
    free(touches);
    if (placed) {
        program->setting.host = host;
        program->setting.allocator = PICK(g, MANAGED_MEMORY, PINNED_MEMORY);
    }
    return placed;
}

bool load_on_host(struct planting *p)
{
    return access_on_host(p, false);
}

bool store_on_host(struct planting *p)
{
    return access_on_host(p, true);
}
