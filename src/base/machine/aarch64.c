/* Which Arm CPU this is. Linux lists as capabilities only what every core has, so code that is
 * chosen by them runs wherever its thread is moved. */
#include "base/machine/machine.h"

#ifdef MACHINE_AARCH64

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <unistd.h>

const char *machine_family(void)
{
    return "aarch64";
}

const char *machine_triple(void)
{
    return "aarch64-unknown-linux-gnu";
}

/* The first core's MIDR, which names its maker and design, or 0 if there is no /sys. */
static uint32_t first_core_model(void)
{
    char digits[32] = "";
    int file =
        open("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t size = read(file, digits, sizeof digits - 1);
    close(file);
    return size > 0 ? (uint32_t)strtoull(digits, NULL, 16) : 0;
}

/* Linux answers for the core that we happen to be on. */
static uint32_t this_core_model(void)
{
    uint64_t model = 0;
    if (getauxval(AT_HWCAP) & HWCAP_CPUID)
        __asm__ volatile("mrs %0, midr_el1" : "=r"(model));
    return (uint32_t)model;
}

enum maker {
    ARM = 0x41,
    CAVIUM = 0x43,
    FUJITSU = 0x46,
    HISILICON = 0x48,
    NVIDIA = 0x4e,
    QUALCOMM = 0x51,
    APPLE = 0x61,
    MICROSOFT = 0x6d,
    AMPERE = 0xc0,
};
enum { ANY_DESIGN = -1 };

/* The first match counts. A virtual machine on a Mac gives no design. */
static const struct core {
    enum maker maker;
    int design;
    const char *name;
} cores[] = {
    {ARM, 0xd03, "Arm Cortex-A53"},
    {ARM, 0xd05, "Arm Cortex-A55"},
    {ARM, 0xd07, "Arm Cortex-A57"},
    {ARM, 0xd08, "Arm Cortex-A72"},
    {ARM, 0xd0b, "Arm Cortex-A76"},
    {ARM, 0xd42, "Arm Cortex-A78AE"},
    {ARM, 0xd0c, "Arm Neoverse N1"},
    {ARM, 0xd49, "Arm Neoverse N2"},
    {ARM, 0xd8e, "Arm Neoverse N3"},
    {ARM, 0xd40, "Arm Neoverse V1"},
    {ARM, 0xd4f, "Arm Neoverse V2"},
    {ARM, 0xd84, "Arm Neoverse V3"},
    {ARM, ANY_DESIGN, "Arm"},
    {AMPERE, ANY_DESIGN, "Ampere"},
    {APPLE, ANY_DESIGN, "Apple"},
    {CAVIUM, ANY_DESIGN, "Cavium"},
    {FUJITSU, ANY_DESIGN, "Fujitsu"},
    {HISILICON, ANY_DESIGN, "HiSilicon"},
    {MICROSOFT, ANY_DESIGN, "Microsoft"},
    {NVIDIA, ANY_DESIGN, "NVIDIA"},
    {QUALCOMM, ANY_DESIGN, "Qualcomm"},
};

struct machine_name machine_name(void)
{
    enum { MAKER_SHIFT = 24, DESIGN_SHIFT = 4, DESIGN_MASK = 0xfff };
    uint32_t model = first_core_model() ?: this_core_model();
    enum maker maker = model >> MAKER_SHIFT;
    int design = (int)(model >> DESIGN_SHIFT & DESIGN_MASK);
    struct machine_name name = {"AArch64"};
    for (const struct core *core = cores; core < cores + sizeof cores / sizeof *cores; core++) {
        if (core->maker != maker || (core->design != design && core->design != ANY_DESIGN))
            continue;
        snprintf(name.text, sizeof name.text, "%s%s", core->name,
                 core->design == ANY_DESIGN ? " AArch64" : "");
        break;
    }
    return name;
}

struct machine_identity machine_identity(void)
{
    return (struct machine_identity){{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)},
                                     {first_core_model()}};
}

const char *machine_vector_width(void)
{
    return "128 bits (NEON)";
}

#endif
