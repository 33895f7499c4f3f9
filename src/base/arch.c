#include "base/arch.h"

#include <string.h>

const struct arch arch_table[] = {
    {"gfx801", 8, 0, 64},   {"gfx802", 8, 0, 64},   {"gfx803", 8, 0, 64},   {"gfx805", 8, 0, 64},
    {"gfx810", 8, 1, 64},   {"gfx900", 9, 0, 64},   {"gfx902", 9, 0, 64},   {"gfx904", 9, 0, 64},
    {"gfx906", 9, 0, 64},   {"gfx908", 9, 0, 64},   {"gfx909", 9, 0, 64},   {"gfx90a", 9, 0, 64},
    {"gfx90c", 9, 0, 64},   {"gfx942", 9, 4, 64},   {"gfx950", 9, 5, 64},   {"gfx1010", 10, 1, 32},
    {"gfx1011", 10, 1, 32}, {"gfx1012", 10, 1, 32}, {"gfx1013", 10, 1, 32}, {"gfx1030", 10, 3, 32},
    {"gfx1031", 10, 3, 32}, {"gfx1032", 10, 3, 32}, {"gfx1033", 10, 3, 32}, {"gfx1034", 10, 3, 32},
    {"gfx1035", 10, 3, 32}, {"gfx1036", 10, 3, 32}, {"gfx1100", 11, 0, 32}, {"gfx1101", 11, 0, 32},
    {"gfx1102", 11, 0, 32}, {"gfx1103", 11, 0, 32}, {"gfx1150", 11, 5, 32}, {"gfx1151", 11, 5, 32},
    {"gfx1152", 11, 5, 32}, {"gfx1153", 11, 5, 32}, {"gfx1200", 12, 0, 32}, {"gfx1201", 12, 0, 32},
    {NULL, 0, 0, 0},
};

const struct arch *arch_find(const char *name)
{
    size_t length = strcspn(name, ":");
    for (const struct arch *arch = arch_table; arch->name; arch++)
        if (strlen(arch->name) == length && memcmp(arch->name, name, length) == 0)
            return arch;
    return NULL;
}

/* Compute units times the waves of each: those of an RX 7900 XTX, an MI300X and an MI100. */
uint32_t arch_resident_waves(const struct arch *arch)
{
    enum { RDNA = 96 * 32, CDNA3 = 304 * 32, EARLIER = 120 * 40 };
    if (arch->wave_size == 32)
        return RDNA;
    return arch->minor >= 4 ? CDNA3 : EARLIER;
}
