/* x86-64, at three levels: before AVX2, with it, and with AVX-512. */
#include "compiler/cpu/target/families.h"

#include "base/invariant.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <string.h>

static unsigned lanes_of(LLVMValueRef vector)
{
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

/* LLVM makes a plain shuffle of each of these if the indices are constant. */
static LLVMValueRef permute(struct unit *unit, const LLVMValueRef *table, unsigned count,
                            LLVMValueRef indices)
{
    if (count == 1) {
        ASSERT(lanes_of(indices) == 8);
        return build_intrinsic(unit, "llvm.x86.avx2.permd", NONE, VALUES(table[0], indices));
    }
    const char *name = lanes_of(indices) == 16 ? "llvm.x86.avx512.vpermi2var.d.512"
                                               : "llvm.x86.avx512.vpermi2var.d.256";
    return build_intrinsic(unit, name, NONE, VALUES(table[0], indices, table[1]));
}

static LLVMValueRef estimate_reciprocal_root(struct unit *unit, LLVMValueRef x)
{
    const char *name =
        lanes_of(x) == 16 ? "llvm.x86.avx512.rsqrt14.ps.512" : "llvm.x86.avx512.rsqrt14.ps.256";
    LLVMValueRef all_lanes = const_int(unit, lanes_of(x), -1);
    return build_intrinsic(unit, name, NONE, VALUES(x, LLVMConstNull(LLVMTypeOf(x)), all_lanes));
}

static LLVMValueRef scale(struct unit *unit, LLVMValueRef x, LLVMValueRef n)
{
    enum { CURRENT_ROUNDING = 4 };
    LLVMValueRef unused = LLVMConstNull(LLVMTypeOf(x)),
                 all_lanes = const_int(unit, lanes_of(x), -1);
    if (lanes_of(x) == 8)
        return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.256", NONE,
                               VALUES(x, n, unused, all_lanes));
    return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.512", NONE,
                           VALUES(x, n, unused, all_lanes, const_int(unit, 32, CURRENT_ROUNDING)));
}

static void drain_stores(struct unit *unit)
{
    build_intrinsic(unit, "llvm.x86.sse.sfence", NONE, NONE);
}

/* For many CPUs LLVM would otherwise split 512-bit vectors in two. */
static void tune_function(LLVMValueRef function)
{
    LLVMAddTargetDependentFunctionAttr(function, "prefer-vector-width", "512");
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
}

static const struct target avx2 = {
    .lanes = 8,
    .registers = 16,
    .smallest_masked = 4,
    .permuted = 1,
    .gathers = true,
    .moves_vectors_whole = true, /* Intel and AMD promise it of every CPU with AVX */
    .costs = {.gather = 8, .longest_span = 4, .largest_table = 4, .sparse_lanes = 2},
    .permute = permute,
    .drain_stores = drain_stores,
};

static const struct target avx512 = {
    ALL_CAPABILITIES,
    .moves_vectors_whole = true,
    .costs = {.gather = 8, .longest_span = 4, .largest_table = 4, .sparse_lanes = 2},
    .permute = permute,
    .estimate_reciprocal_root = estimate_reciprocal_root,
    .scale = scale,
    .drain_stores = drain_stores,
};

/* LLVM's C API does not say what a named CPU can do. */
static const struct {
    const struct target *level;
    const char *names;
} cpus[] = {
    {&avx512,
     " x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server "
     "rocketlake tigerlake sapphirerapids emeraldrapids graniterapids graniterapids-d "
     "diamondrapids znver4 znver5 "},
    {&avx2,
     " x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake "
     "pantherlake sierraforest grandridge clearwaterforest znver1 znver2 znver3 "},
    {&generic_8,
     " x86-64 x86-64-v2 core2 penryn nehalem westmere sandybridge ivybridge silvermont goldmont "
     "tremont btver2 bdver1 bdver2 "},
};

static struct target named_target(const char *cpu)
{
    char *word = string_format(" %s ", cpu);
    require_memory(word != NULL);
    size_t row = 0;
    while (row < COUNT_OF(cpus) && !strstr(cpus[row].names, word))
        row++;
    free(word);
    if (row == COUNT_OF(cpus))
        fail_at(NULL, "unknown CPU '%s': try native, x86-64-v2, x86-64-v3 or x86-64-v4", cpu);
    struct target target = *cpus[row].level;
    target.cpu = cpu;
    target.features = X86_LEAST_FEATURES;
    return target;
}

static struct target host_target(void)
{
    const char *features = LLVMGetHostCPUFeatures();
    struct target target = generic_8;
    if (strstr(features, "+avx512vl") && strstr(features, "+avx512bw"))
        target = avx512;
    else if (strstr(features, "+avx2"))
        target = avx2;
    target.cpu = LLVMGetHostCPUName();
    target.features = features;
    target.computes_halves = strstr(features, "+avx512fp16") != NULL;
    return target;
}

struct target x86_target(const char *cpu)
{
    struct target target = cpu ? named_target(cpu) : host_target();
    target.tune_function = tune_function;
    return target;
}
