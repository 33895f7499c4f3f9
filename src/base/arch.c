#include "base/arch.h"

#include <string.h>

enum { KIB = 1024 };

/* What the chips of a family have in common. */
#define FAMILY(major_, minor_, wave, generic_)                                                     \
    .major = (major_), .minor = (minor_), .wave_size = (wave), .generic = (generic_)
#define GFX8(minor) FAMILY(8, minor, 64, NULL)
#define GFX9 FAMILY(9, 0, 64, "gfx9-generic")
#define CDNA FAMILY(9, 0, 64, NULL)
#define GFX9_4(minor)                                                                              \
    FAMILY(9, minor, 64, "gfx9-4-generic"), .lacks_images = true, .has_xnack = true
#define GFX10_1 FAMILY(10, 1, 32, "gfx10-1-generic")
#define GFX10_3 FAMILY(10, 3, 32, "gfx10-3-generic")
#define GFX11(minor) FAMILY(11, minor, 32, "gfx11-generic")
#define GFX12 FAMILY(12, 0, 32, "gfx12-generic")

/* A generic target follows the chips that it stands for. */
const struct arch arch_table[] = {
    {"gfx801", 64 * KIB, 256, GFX8(0)},
    {"gfx802", 64 * KIB, 256, GFX8(0)},
    {"gfx803", 64 * KIB, 256, GFX8(0)},
    {"gfx805", 64 * KIB, 256, GFX8(0)},
    {"gfx810", 64 * KIB, 256, GFX8(1)},
    {"gfx900", 64 * KIB, 256, GFX9},
    {"gfx902", 64 * KIB, 256, GFX9},
    {"gfx904", 64 * KIB, 256, GFX9},
    {"gfx906", 64 * KIB, 256, GFX9},
    {"gfx909", 64 * KIB, 256, GFX9},
    {"gfx90c", 64 * KIB, 256, GFX9},
    {"gfx9-generic", 64 * KIB, 256, GFX9},
    {"gfx908", 64 * KIB, 256, CDNA},
    {"gfx90a", 64 * KIB, 512, CDNA, .has_xnack = true},
    {"gfx942", 64 * KIB, 512, GFX9_4(4)},
    {"gfx950", 160 * KIB, 512, GFX9_4(5)},
    {"gfx9-4-generic", 64 * KIB, 512, GFX9_4(4)},
    {"gfx1010", 64 * KIB, 1024, GFX10_1},
    {"gfx1011", 64 * KIB, 1024, GFX10_1},
    {"gfx1012", 64 * KIB, 1024, GFX10_1},
    {"gfx1013", 64 * KIB, 1024, GFX10_1},
    {"gfx10-1-generic", 64 * KIB, 1024, GFX10_1},
    {"gfx1030", 64 * KIB, 1024, GFX10_3},
    {"gfx1031", 64 * KIB, 1024, GFX10_3},
    {"gfx1032", 64 * KIB, 1024, GFX10_3},
    {"gfx1033", 64 * KIB, 1024, GFX10_3},
    {"gfx1034", 64 * KIB, 1024, GFX10_3},
    {"gfx1035", 64 * KIB, 1024, GFX10_3},
    {"gfx1036", 64 * KIB, 1024, GFX10_3},
    {"gfx10-3-generic", 64 * KIB, 1024, GFX10_3},
    {"gfx1100", 64 * KIB, 1536, GFX11(0)},
    {"gfx1101", 64 * KIB, 1536, GFX11(0)},
    {"gfx1102", 64 * KIB, 1024, GFX11(0)},
    {"gfx1103", 64 * KIB, 1024, GFX11(0)},
    {"gfx1150", 64 * KIB, 1024, GFX11(5)},
    {"gfx1151", 64 * KIB, 1536, GFX11(5)},
    {"gfx1152", 64 * KIB, 1024, GFX11(5)},
    {"gfx1153", 64 * KIB, 1024, GFX11(5)},
    {"gfx11-generic", 64 * KIB, 1024, GFX11(0)},
    {"gfx1200", 64 * KIB, 1536, GFX12},
    {"gfx1201", 64 * KIB, 1536, GFX12},
    {"gfx12-generic", 64 * KIB, 1536, GFX12},
    {0},
};

#define SM(major_, minor_, shared_kib)                                                             \
    {"sm_" #major_ #minor_, (shared_kib) * KIB, 512, FAMILY(major_, minor_, 32, NULL),             \
     .is_cuda = true}

const struct arch arch_cuda_table[] = {
    SM(5, 0, 48), SM(5, 2, 48),  SM(5, 3, 48), SM(6, 0, 48),  SM(6, 1, 48),
    SM(6, 2, 48), SM(7, 0, 96),  SM(7, 2, 96), SM(7, 5, 64),  SM(8, 0, 163),
    SM(8, 6, 99), SM(8, 7, 163), SM(8, 9, 99), SM(9, 0, 227), {0},
};

static const struct arch *table_of(const char *name)
{
    return strncmp(name, "sm_", strlen("sm_")) ? arch_table : arch_cuda_table;
}

const struct arch *arch_find(const char *name)
{
    size_t length = strcspn(name, ":");
    for (const struct arch *arch = table_of(name); arch->name; arch++)
        if (strlen(arch->name) == length && memcmp(arch->name, name, length) == 0)
            return arch;
    return NULL;
}

enum arch_fit arch_fit(const char *target, const struct arch *chip)
{
    if (!strcmp(target, chip->name))
        return ARCH_FIT_EXACT;
    return chip->generic && !strcmp(target, chip->generic) ? ARCH_FIT_GENERIC : ARCH_FIT_NONE;
}

const struct arch *arch_find_chip(const char *name)
{
    const struct arch *target = arch_find(name);
    for (const struct arch *chip = table_of(name); target && chip->name; chip++)
        if (arch_fit(target->name, chip) != ARCH_FIT_NONE)
            return chip;
    return NULL;
}

uint32_t arch_most_shared(uint32_t wave_size, bool is_cuda)
{
    uint32_t most = 0;
    for (const struct arch *arch = is_cuda ? arch_cuda_table : arch_table; arch->name; arch++)
        if (arch->wave_size == wave_size && arch->shared_bytes > most)
            most = arch->shared_bytes;
    return most;
}

/* Compute units times the waves of each: those of an RX 7900 XTX, an MI300X, an MI100 and an H100.
 */
uint32_t arch_resident_waves(const struct arch *arch)
{
    enum { RDNA = 96 * 32, CDNA3 = 304 * 32, EARLIER = 120 * 40, HOPPER = 132 * 64 };
    if (arch->is_cuda)
        return HOPPER;
    if (arch->wave_size == 32)
        return RDNA;
    return arch->minor >= 4 ? CDNA3 : EARLIER;
}
