/* AArch64. Vectors are NEON's on every CPU. SVE, of whatever length, only adds instructions on the
 * same 16 bytes: masked accesses, and the products of 64 bits that LLVM then chooses. */
#include "compiler/cpu/target/families.h"

#include "base/machine/machine.h"
#include "base/text.h"
#include "compiler/cpu/target/neon.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <string.h>

enum feature { LSE, LSE2, RCPC, HALVES, DOTS, MIXED_DOTS, BFLOATS, SVE, SVE2, FEATURE_COUNT };

/* LLVM is told these one by one, and takes no others from a CPU's name. */
static const struct {
    const char *name;
    unsigned word, bit; /* in AT_HWCAP and AT_HWCAP2 */
} features[FEATURE_COUNT] = {
    [LSE] = {"lse", 0, 8},          [LSE2] = {"lse2", 0, 25},    [RCPC] = {"rcpc", 0, 15},
    [HALVES] = {"fullfp16", 0, 10}, [DOTS] = {"dotprod", 0, 20}, [MIXED_DOTS] = {"i8mm", 1, 13},
    [BFLOATS] = {"bf16", 1, 14},    [SVE] = {"sve", 0, 22},      [SVE2] = {"sve2", 1, 1},
};

enum {
    LIKE_N1 = 1 << LSE | 1 << RCPC | 1 << HALVES | 1 << DOTS,
    LIKE_M1 = LIKE_N1 | 1 << LSE2,
    LIKE_M2 = LIKE_M1 | 1 << MIXED_DOTS | 1 << BFLOATS,
    LIKE_V1 = LIKE_M2 | 1 << SVE,
    LIKE_V2 = LIKE_V1 | 1 << SVE2,
};

/* It also tunes for a CPU that LLVM does not know, which it would take for one that runs in order.
 */
#define USUAL_CPU "neoverse-n1"

static const struct model {
    const char *name, *tuning;
    unsigned features;
} models[] = {
    {"armv8-a", USUAL_CPU, 0},
    {"cortex-a53", "cortex-a53", 0},
    {"cortex-a72", "cortex-a72", 0},
    {"cortex-a76", "cortex-a76", LIKE_N1},
    {"neoverse-n1", "neoverse-n1", LIKE_N1},
    {"neoverse-n2", "neoverse-n2", LIKE_V2},
    {"neoverse-v1", "neoverse-v1", LIKE_V1},
    {"neoverse-v2", "neoverse-v2", LIKE_V2},
    {"grace", "neoverse-v2", LIKE_V2},
    {"ampere1", "ampere1", LIKE_M2},
    {"apple-m1", "apple-m1", LIKE_M1},
    {"apple-m2", "apple-m2", LIKE_M2},
    {"apple-m3", "apple-m3", LIKE_M2},
    {"apple-m4", "apple-m4", LIKE_M2},
};

static bool has(struct model model, enum feature feature)
{
    return model.features >> feature & 1;
}

static struct model named_model(const char *cpu)
{
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (!strcmp(models[i].name, cpu))
            return models[i];
    fail_at(NULL,
            "unknown CPU '%s': try native, armv8-a, neoverse-n1, neoverse-v1, neoverse-v2 or "
            "apple-m1",
            cpu);
}

/* Linux knows what the CPU can do, where LLVM may not know the CPU, or a hypervisor hide a part. */
static struct model host_model(void)
{
    struct machine_identity identity = machine_identity();
    const char *name = LLVMGetHostCPUName();
    struct model model = {.tuning = strcmp(name, "generic") != 0 ? name : USUAL_CPU};
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        model.features |= (identity.capabilities[features[i].word] >> features[i].bit & 1) << i;
    if (!has(model, SVE)) /* LLVM would take it for granted */
        model.features &= ~(1U << SVE2);
    return model;
}

#define LEAST_FEATURES "+neon,-outline-atomics"

static const char *feature_list(unsigned present)
{
    const char *list = LEAST_FEATURES;
    for (unsigned i = 0; i < FEATURE_COUNT; i++)
        if (present >> i & 1) {
            list = string_format("%s,+%s", list, features[i].name);
            require_memory(list != NULL);
        }
    return list;
}

/* A vector of 8 lanes is two of the 32 registers. */
static const struct target neon = {
    .cpu = "generic",
    .lanes = 8,
    .registers = 16,
    .splits_vectors = true,
    .smallest_masked = 1,
    .permuted = 2,
    .prefetch_step = 8,
    .sorted_fields = 4,
    .reads_whole_masks = true,
    .imitates_masks = true,
    .slow_masked_stores = true,
    .converts_longs = true,
    .saturates = true,
    .has_extremes = true,
    .fuses_products = true,
    .has_flush_mode = true,
    .longest_quick_block = 128,
    .helper_convention = LLVMPreserveAllCallConv,
    .costs = {COSTS_OF_8, .largest_table = 4, .gathered_lane = 1.5},
    .permute = neon_permute,
    .reciprocal_root = neon_reciprocal_root,
    .dot_shorts = neon_dot_shorts,
    .pick_bytes = neon_pick_bytes,
};

static struct target choose(const char *cpu)
{
    struct model model = cpu ? named_model(cpu) : host_model();
    struct target target = neon;
    target.features = feature_list(model.features);
    target.tuning = model.tuning;
    target.masked_register = has(model, SVE) ? REGISTER_BYTES : 0;
    target.computes_halves = has(model, HALVES);
    target.rounds_bfloats = has(model, BFLOATS);
    target.dot_any_bytes = !has(model, DOTS)        ? neon_multiply_bytes
                           : has(model, MIXED_DOTS) ? neon_dot_all_bytes
                                                    : neon_dot_like_bytes;
    return target;
}

/* The second scheduler takes up to a third of the time, and serves only cores that run in order. */
static void start_llvm(void)
{
    static const char *const options[] = {"rosehip-kc", "-enable-post-misched=false"};
    static bool is_started;
    if (is_started)
        return;
    is_started = true;
    LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
}

const struct family aarch64_family = {
    .name = "aarch64",
    .triple = "aarch64-unknown-linux-gnu",
    .elf_machine = EM_AARCH64,
    .usual_cpu = USUAL_CPU,
    .least_features = LEAST_FEATURES,
    .choose = choose,
    .start_llvm = start_llvm,
};
