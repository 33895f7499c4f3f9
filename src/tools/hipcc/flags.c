/* Shares the user's flags out among the passes over a source. */
#include "tools/hipcc/job.h"

#include "base/arch.h"
#include "base/bundle.h"
#include "base/machine/machine.h"
#include "tools/hipcc/nvcc.h"

/* The starts of flags that instrument, harden or tune the host's machine code. Clang refuses many
 * in a device pass, and the kernel compiler has its own means. Flags that choose the host's
 * instructions are not here: they define macros, on which the passes must agree. */
static const char host_flags[] =
    "--coverage -coverage -pg -fcoverage -fcs-profile -fmemory-profile -fprofile -ftest-coverage "
    "-finstrument-function -fpatchable-function-entry -fpseudo-probe -fxray "
    "-fsanitize -fno-sanitize -fgpu-sanitize -fno-gpu-sanitize "
    "-fcf-protection -fsplit-stack -fstack-clash -fstack-protector -fzero-call-used-regs "
    "-mfunction-return -mharden-sls -mindirect-branch -mshstk -mspeculative-load-hardening "
    "-mstack -mbranch -malign- -mcmodel -mfentry -mfpmath -mlarge-data -mlong-double -mnop-mcount "
    "-mrecord-mcount -mtls- -flto -ffat-lto -fvirtual-function-elimination "
    "-fwhole-program-vtables -fbasic-block- -fsplit-machine -fveclib -fopenmp-simd -gsplit-dwarf "
    "-fno-builtin";

/* Warnings that came after the Clang 18 of ROCm 6.3. These are about what ROCm's programs and
 * their builds commonly do, and are off. */
static const char silent_warnings[] =
    "deprecated-attributes deprecated-ofast missing-template-arg-list-after-template-kw";

/* These are given, but fail no build. */
static const char mild_warnings[] =
    "alloc-size array-compare cast-function-type-mismatch character-conversion default-const-init "
    "deprecated-literal-operator incompatible-pointer-types missing-designated-field-initializers "
    "nontrivial-memcall uninitialized-const-pointer unnecessary-virtual-specifier "
    "unterminated-string-initialization";

/* nvcc gives the host compiler's options to the device side only for preprocessing. These would
 * change its code or its messages. */
static const char nvcc_host_flags[] =
    "-O -g -W -pedantic -ffast-math -ffp- -funsafe-math -ffinite-math -fassociative-math "
    "-freciprocal-math -fno-signed-zeros -fno-honor -fapprox-func -fdenormal -frounding-math "
    "-ftrapping-math -fcx- -fcomplex-arithmetic -fno-inline -fno-unroll -funroll -ftrapv "
    "-fstrict-aliasing -ftrivial-auto-var-init -fopenmp";

/* nvcc and GCC accept what these are about, mostly in silence. */
static const char nvcc_silent_warnings[] =
    "unknown-warning-option ignored-optimization-argument unknown-pragmas unknown-cuda-version "
    "cuda-compat c++11-narrowing vla-cxx-extension register reserved-user-defined-literal "
    "c99-designator gnu-designator pass-failed unused-private-field unused-lambda-capture "
    "unneeded-internal-declaration unused-const-variable missing-braces mismatched-tags "
    "c++14-extensions c++17-extensions c++20-extensions undefined-var-template "
    "duplicate-decl-specifier parentheses ignored-pragmas";

/* Clang sees device code in its host pass too, where GCC would not. */
static const char nvcc_mild_warnings[] =
    "sign-compare unused-parameter unused-function conversion shadow double-promotion cast-align "
    "cast-qual old-style-cast float-equal pedantic";

/* The version of OpenMP that GCC gives both sides. */
#define OPENMP_MACRO "-D_OPENMP=201511"

bool starts_with_any(const char *flag, const char *starts)
{
    for (size_t length; (length = strcspn(starts, " ")); starts += length + (starts[length] != 0))
        if (strncmp(flag, starts, length) == 0)
            return true;
    return false;
}

/* One command line may name C and C++ sources, and -std can suit only one kind. */
static bool suits_language(const char *flag, const char *language)
{
    bool is_c = equal(language, "c");
    bool is_standard = string_after(flag, "-std=") || string_after(flag, "--std=");
    return !is_standard || is_c != (strstr(flag, "++") != NULL);
}

/* Objects that are instrumented need the runtime of the compiler that links them. */
bool flags_are_for_host_compiler(const struct job *job, const struct pass *pass)
{
    const struct strings *given = &job->options->compile_flags;
    for (size_t i = 0; i < given->count; i++)
        if (starts_with_any(given->items[i], "-fsanitize --coverage -fprofile -stdlib="))
            return false;
    return !pass->arch && job->options->nvcc.host_compiler;
}

static bool suits_nvcc_pass(const char *flag, const struct job *job, const struct pass *pass)
{
    if (pass->side == SIDES_DEVICE && starts_with_any(flag, nvcc_host_flags))
        return starts_with_any(flag, "-Wno- -Wp,");
    if (flags_are_for_host_compiler(job, pass))
        return !string_after(flag, "-flto");
    return !host_compiler_keeps_to_itself(flag);
}

static bool suits_pass(const char *flag, const struct job *job, const struct pass *pass)
{
    if (job->options->as_nvcc && !suits_nvcc_pass(flag, job, pass))
        return false;
    bool for_host = starts_with_any(flag, host_flags) || equal(flag, "-p");
    return suits_language(flag, job->input->language) && (pass->side == SIDES_HOST || !for_host);
}

/* `target` is what follows -Xarch_. */
static bool is_target(const char *target, const struct pass *pass)
{
    if (equal(target, "device") || equal(target, "amdgcn"))
        return pass->side == SIDES_DEVICE;
    if (string_after(target, "gfx") || string_after(target, "sm_"))
        return pass->side == SIDES_DEVICE && arch_find(target) == arch_find(pass->arch);
    return pass->side == SIDES_HOST;
}

/* The device reports the chip's wave size, so a program with another would misjudge its kernels.
 * ROCm's headers refuse it too. As in Clang, -mno-wavefrontsize64 only undoes its opposite. */
static void require_native_waves(const struct strings *flags, const char *arch)
{
    const char *asking = NULL;
    unsigned native = arch_find(arch)->wave_size;
    const char *other_feature = native == 32 ? "+wavefrontsize64" : "+wavefrontsize32";
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (strstr(flag, other_feature) || (native == 32 && equal(flag, "-mwavefrontsize64")))
            asking = flag;
        else if (equal(flag, "-mno-wavefrontsize64") && asking && string_after(asking, "-m"))
            asking = NULL;
    }
    if (asking)
        die("%s is not supported for %s, whose waves have %u lanes in HIP; use --offload-arch=%s",
            asking, arch, native, native == 32 ? "gfx90a" : ARCH_DEFAULT);
}

/* After the user's flags, since a group such as -Wextra would undo them. A warning that the user
 * names is left alone. */
static void soften_warnings(struct strings *flags, const char *names, const char *start)
{
    struct strings list = {0};
    strings_add_words(&list, names);
    for (size_t i = 0; i < list.count; i++)
        if (!strings_contain(flags, formatted("-W%s", list.items[i])) &&
            !strings_contain(flags, formatted("-Werror=%s", list.items[i])))
            strings_add(flags, formatted("%s%s", start, list.items[i]));
}

/* nvcc assumes nothing from the types of pointers or from a missing return, and it saturates
 * conversions. Programs count on all that. */
static void add_nvcc_flags(const struct options *options, const struct pass *pass,
                           struct strings *flags)
{
    if (pass->arch)
        strings_add_all(flags, &options->nvcc.source_flags);
    if (pass->side == SIDES_DEVICE) {
        strings_add_all(flags, &options->nvcc.device_flags);
        STRINGS_ADD(flags, "-fno-strict-aliasing", "-fno-strict-float-cast-overflow");
        if (strings_contain(&options->compile_flags, "-fopenmp"))
            STRINGS_ADD(flags, OPENMP_MACRO, "-Wno-source-uses-openmp");
    }
    /* Clang would give such a shift another value than nvcc does. */
    STRINGS_ADD(flags, "-fno-strict-return", "-Werror=shift-count-overflow");
    soften_warnings(flags, nvcc_silent_warnings, "-Wno-");
    soften_warnings(flags, nvcc_mild_warnings, "-Wno-error=");
}

static bool chooses_contraction(const struct strings *flags)
{
    for (size_t i = 0; i < flags->count; i++)
        if (starts_with_any(flags->items[i],
                            "-ffp-contract -ffp-model -ffast-math -Ofast -funsafe-math"))
            return true;
    return false;
}

/* HIP programs are written for ROCm's hosts, where char is signed and host code fuses nothing
 * unless it is built for a newer CPU. nvcc keeps the ways of each host, as NVIDIA's does. */
static void add_rocm_host_flags(const struct job *job, const struct pass *pass,
                                struct strings *flags)
{
    strings_add(flags, "-fsigned-char");
    if (MACHINE_ALWAYS_FUSES && pass->side == SIDES_HOST &&
        !chooses_contraction(&job->options->compile_flags))
        strings_add(flags, "-ffp-contract=off");
}

struct strings flags_of_pass(const struct job *job, const struct pass *pass)
{
    const struct strings *given = &job->options->compile_flags;
    struct strings flags = {0};
    if (!job->options->optimizes && !job->options->as_clang && !job->options->as_nvcc)
        strings_add(&flags, "-O3");
    if (!job->options->as_nvcc && (pass->arch || !job->options->as_clang))
        add_rocm_host_flags(job, pass, &flags);
    for (size_t i = 0, count; i < given->count; i += count) {
        const char *const *words = &given->items[i];
        const char *target = string_after(words[0], "-Xarch_");
        count = options_flag_takes_value(words[0]) ? 2 : 1;
        if (!target && suits_pass(words[0], job, pass))
            strings_add_array(&flags, words, count);
        if (target && is_target(target, pass) && suits_pass(words[1], job, pass))
            strings_add(&flags, words[1]);
    }
    if (flags_are_for_host_compiler(job, pass))
        return flags;
    if (job->options->as_nvcc)
        add_nvcc_flags(job->options, pass, &flags);
    /* Clang's other kind of printf fills a buffer that only AMD's runtime reads. */
    if (strings_contain(&flags, "-mprintf-kind=buffered")) {
        strings_add(&flags, "-mprintf-kind=hostcall");
        if (pass->side == SIDES_DEVICE)
            STRINGS_ADD(&flags, "-Xclang", "-default-function-attr", "-Xclang",
                        BUNDLE_BUFFERED_PRINTF);
    }
    /* In Clang's DWARF 5, addr2line misses an inlined call whose code is in pieces, and a checker's
     * report would then name the wrong line. */
    if (pass->side == SIDES_HOST)
        strings_add(&flags, "-fdebug-default-version=4");
    if (pass->side == SIDES_DEVICE) {
        require_native_waves(&flags, pass->arch);
        /* Of -frounding-math and -ftrapping-math, which are meant for the host. */
        strings_add(&flags, "-Wno-unsupported-floating-point-opt");
    }
    soften_warnings(&flags, silent_warnings, "-Wno-");
    soften_warnings(&flags, mild_warnings, "-Wno-error=");
    return flags;
}

struct strings flags_after_preprocessing(const struct strings *flags)
{
    struct strings kept = {0};
    for (size_t i = 0, count; i < flags->count; i += count) {
        count = options_flag_takes_value(flags->items[i]) && i + 1 < flags->count ? 2 : 1;
        if (!starts_with_any(flags->items[i], "-D -Wp, -imacros -include --include --define-macro"))
            strings_add_array(&kept, &flags->items[i], count);
    }
    return kept;
}

bool flags_ask_for_debug_info(const struct strings *flags)
{
    bool asks = false;
    for (size_t i = 0; i < flags->count; i++) {
        const char *level = string_after(flags->items[i], "-g");
        if (level && (!*level || strchr("0123", *level) || string_after(level, "gdb") ||
                      string_after(level, "dwarf") || equal(level, "lldb")))
            asks = !equal(level, "0") && !equal(level, "gdb0");
    }
    return asks;
}
