/* A build may name many archs, and nvcc would compile for each. Our code for one serves every
 * device, so one is chosen. It decides __CUDA_ARCH__, and the chip that the CPU behaves as. */
#include "tools/hipcc/nvcc.h"

#include "base/arch.h"

#include <ctype.h>
#include <stdio.h>

/* Compute capabilities, as in the names. */
enum { KEPLER = 30, VOLTA = 70, AMPERE = 80, HOPPER = 90, BLACKWELL = 100, NO_CHIP_YET = 200 };

/* Those below Blackwell that some toolkit knows and arch_cuda_table does not. */
static const unsigned other_numbers[] = {10, 11, 12, 13, 20, 21, KEPLER, 32, 35, 37, 88};

static unsigned number_of(const struct arch *arch)
{
    return arch->major * 10 + arch->minor;
}

/* The latest of our chips that is no later, or else the first. */
static const struct arch *nearest(unsigned number)
{
    const struct arch *arch = arch_cuda_table;
    while (arch[1].name && number_of(&arch[1]) <= number)
        arch++;
    return arch;
}

static bool is_known(unsigned long number)
{
    for (size_t i = 0; i < COUNT_OF(other_numbers); i++)
        if (number == other_numbers[i])
            return true;
    return number < NO_CHIP_YET && (number >= BLACKWELL || number_of(nearest(number)) == number);
}

/* The suffixes `a` and `f` ask for instructions of that chip alone, of which we have none. Without
 * their macros, libraries take their other paths. */
static unsigned parse_number(const char *name)
{
    static const char *const kinds[] = {"sm_", "compute_", "lto_"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *digits = string_after(name, kinds[i]);
        if (!digits || !isdigit((unsigned char)*digits))
            continue;
        char *suffix;
        unsigned long number = strtoul(digits, &suffix, 10);
        bool has_own_instructions = number >= HOPPER && (equal(suffix, "a") || equal(suffix, "f"));
        if (is_known(number) && (!*suffix || has_own_instructions))
            return number;
    }
    die("unsupported GPU architecture '%s'; --list-gpu-code shows those that are known", name);
}

void nvcc_archs_add(struct strings *asked, const char *name)
{
    if (equal(name, "native") || equal(name, "all") || equal(name, "all-major"))
        name = ARCH_CUDA_DEFAULT;
    parse_number(name);
    strings_add(asked, name);
}

/* Ampere's paths use all that we have. Hopper's may use what we lack, and those before Volta
 * assume another kind of warp. Within each group the later chip is better. */
static unsigned merit(unsigned number)
{
    if (number == AMPERE)
        return 3 * NO_CHIP_YET;
    if (number >= HOPPER)
        return 2 * NO_CHIP_YET - number;
    return number >= VOLTA ? 2 * NO_CHIP_YET + number : number;
}

const char *nvcc_archs_choose(const struct strings *asked, bool warns)
{
    const char *best = asked->items[0];
    for (size_t i = 1; i < asked->count; i++)
        if (merit(parse_number(asked->items[i])) > merit(parse_number(best)))
            best = asked->items[i];
    const struct arch *arch = nearest(parse_number(best));
    if (warns && number_of(arch) != parse_number(best))
        fprintf(stderr, "nvcc: warning: %s is compiled as %s, the nearest that Rosehip has\n", best,
                arch->name);
    return arch->name;
}

void nvcc_archs_list(const char *prefix)
{
    for (const struct arch *arch = arch_cuda_table; arch->name; arch++)
        printf("%s%u\n", prefix, number_of(arch));
}
