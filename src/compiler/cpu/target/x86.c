/* x86-64, at three levels: before AVX2, with it, and with AVX-512. */
#include "compiler/cpu/target/families.h"

#include "base/invariant.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

/* Without it, an atomic access of 16 bytes would need a library. */
#define LEAST_FEATURES "+cx16"

enum { CURRENT_ROUNDING = 4 };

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

static LLVMValueRef guess_reciprocal_root(struct unit *unit, LLVMValueRef x)
{
    return build_intrinsic(unit, "llvm.x86.avx.rsqrt.ps.256", NONE, VALUES(x));
}

static LLVMValueRef scale(struct unit *unit, LLVMValueRef x, LLVMValueRef n)
{
    LLVMValueRef unused = LLVMConstNull(LLVMTypeOf(x)),
                 all_lanes = const_int(unit, lanes_of(x), -1);
    if (lanes_of(x) == 8)
        return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.256", NONE,
                               VALUES(x, n, unused, all_lanes));
    return build_intrinsic(unit, "llvm.x86.avx512.mask.scalef.ps.512", NONE,
                           VALUES(x, n, unused, all_lanes, const_int(unit, 32, CURRENT_ROUNDING)));
}

static LLVMValueRef truncate_floats(struct unit *unit, LLVMValueRef x)
{
    if (lanes_of(x) == 8)
        return build_intrinsic(unit, "llvm.x86.avx.cvtt.ps2dq.256", NONE, VALUES(x));
    LLVMValueRef unused = LLVMConstNull(type_like(LLVMTypeOf(x), int_type(unit, 32)));
    return build_intrinsic(
        unit, "llvm.x86.avx512.mask.cvttps2dq.512", NONE,
        VALUES(x, unused, const_int(unit, 16, -1), const_int(unit, 32, CURRENT_ROUNDING)));
}

static LLVMValueRef as_integers(struct unit *unit, LLVMValueRef vector, unsigned bits)
{
    return as_vector_of(unit, vector, int_type(unit, bits));
}

/* An instruction that AVX2 and AVX-512 both have, on elements of so many bits. Gives words. */
static LLVMValueRef on_elements(struct unit *unit, const char *instruction, unsigned bits,
                                LLVMValueRef a, LLVMValueRef b)
{
    char name[64];
    snprintf(name, sizeof name, lanes_of(a) == 16 ? "llvm.x86.avx512.%s.512" : "llvm.x86.avx2.%s",
             instruction);
    a = as_integers(unit, a, bits);
    return as_integers(
        unit, build_intrinsic(unit, name, NONE, VALUES(a, as_integers(unit, b, bits))), 32);
}

static LLVMValueRef dot_shorts(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return on_elements(unit, lanes_of(a) == 16 ? "pmaddw.d" : "pmadd.wd", 16, a, b);
}

/* Sums of two products saturate at 16 bits, which they cannot reach with factors up to 128. */
static LLVMValueRef dot_bytes(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef pairs =
        on_elements(unit, lanes_of(a) == 16 ? "pmaddubs.w" : "pmadd.ub.sw", 8, a, b);
    return dot_shorts(unit, pairs, int_like(LLVMTypeOf(a), 0x00010001));
}

static LLVMValueRef dot_bytes_vnni(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    const char *name =
        lanes_of(a) == 16 ? "llvm.x86.avx512.vpdpbusd.512" : "llvm.x86.avx512.vpdpbusd.256";
    LLVMValueRef zero = LLVMConstNull(LLVMTypeOf(a)), bytes = as_integers(unit, a, 8);
    return build_intrinsic(unit, name, NONE, VALUES(zero, bytes, as_integers(unit, b, 8)));
}

/* pshufb chooses among the bytes of four lanes. A table that all lanes share fits in two of those.
 */
static LLVMValueRef pick_bytes(struct unit *unit, LLVMValueRef high, LLVMValueRef low,
                               LLVMValueRef selectors)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(selectors);
    LLVMValueRef odd[MAX_LANES], first_bytes[MAX_LANES];
    for (unsigned i = 0; i < lanes_of(selectors); i++) {
        odd[i] = const_int(unit, 1, i % 2);
        first_bytes[i] = const_int(unit, 32, i % 4 * 0x04040404);
    }
    if (is_same_in_all_lanes(high) && is_same_in_all_lanes(low)) {
        LLVMValueRef table =
            LLVMBuildSelect(builder, LLVMConstVector(odd, lanes_of(low)), high, low, "");
        return on_elements(unit, "pshuf.b", 8, table, selectors);
    }
    LLVMValueRef places = LLVMBuildAnd(builder, selectors, int_like(type, 0x03030303), "");
    places = LLVMBuildOr(builder, places, LLVMConstVector(first_bytes, lanes_of(low)), "");
    LLVMValueRef bytes = as_integers(unit, selectors, 8);
    LLVMValueRef is_high =
        LLVMBuildICmp(builder, LLVMIntSGT, bytes, int_like(LLVMTypeOf(bytes), 3), "");
    high = as_integers(unit, on_elements(unit, "pshuf.b", 8, high, places), 8);
    low = as_integers(unit, on_elements(unit, "pshuf.b", 8, low, places), 8);
    return as_integers(unit, LLVMBuildSelect(builder, is_high, high, low, ""), 32);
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
    .fuses_products = true,
    .has_flush_mode = true,
    .moves_vectors_whole = true, /* Intel and AMD promise it of every CPU with AVX */
    .costs = {COSTS_OF_8, .largest_table = 4, .gathered_lane = 1.5},
    .permute = permute,
    .estimate_reciprocal_root = guess_reciprocal_root,
    .truncate = truncate_floats,
    .dot_shorts = dot_shorts,
    .pick_bytes = pick_bytes,
    .dot_bytes = dot_bytes,
    .drain_stores = drain_stores,
};

static const struct target avx512 = {
    ALL_CAPABILITIES,
    .fuses_products = true,
    .has_flush_mode = true,
    .moves_vectors_whole = true,
    .costs = {COSTS_OF_16, .largest_table = 4},
    .permute = permute,
    .estimate_reciprocal_root = estimate_reciprocal_root,
    .scale = scale,
    .truncate = truncate_floats,
    .dot_shorts = dot_shorts,
    .pick_bytes = pick_bytes,
    .dot_bytes = dot_bytes,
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

static const char with_vnni[] =
    " cascadelake cooperlake icelake-client icelake-server rocketlake tigerlake sapphirerapids "
    "emeraldrapids graniterapids graniterapids-d diamondrapids znver4 znver5 alderlake raptorlake "
    "meteorlake arrowlake lunarlake pantherlake sierraforest grandridge clearwaterforest ";

static void use_vnni(struct target *target)
{
    target->dot_bytes = dot_bytes_vnni;
    target->dots_all_bytes = true;
}

static struct target named_target(const char *cpu)
{
    char *word = string_format(" %s ", cpu);
    require_memory(word != NULL);
    size_t row = 0;
    while (row < COUNT_OF(cpus) && !strstr(cpus[row].names, word))
        row++;
    bool has_vnni = strstr(with_vnni, word) != NULL;
    free(word);
    if (row == COUNT_OF(cpus))
        fail_at(NULL, "unknown CPU '%s': try native, x86-64-v2, x86-64-v3 or x86-64-v4", cpu);
    struct target target = *cpus[row].level;
    target.cpu = cpu;
    target.features = LEAST_FEATURES;
    if (has_vnni)
        use_vnni(&target);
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
    target.fuses_products = strstr(features, "+fma") != NULL;
    target.computes_halves = strstr(features, "+avx512fp16") != NULL;
    if (target.dot_bytes && strstr(features, target.lanes == 16 ? "+avx512vnni" : "+avxvnni"))
        use_vnni(&target);
    return target;
}

static struct target choose(const char *cpu)
{
    struct target target = cpu ? named_target(cpu) : host_target();
    target.tune_function = tune_function;
    target.slow_masked_stores = !target.has_mask_registers && string_after(target.cpu, "znver");
    if (string_after(target.cpu, "znver")) { /* gathers and scatters are microcode there */
        target.costs.gathered_lane = 1.7;
        target.costs.scattered_lane = 3.5;
    }
    /* Without this, LLVM makes a masked gather a branch for each lane. */
    if (target.gathers)
        target.features = string_format("%s,+fast-gather", target.features);
    require_memory(target.features != NULL);
    return target;
}

static void start_llvm(void)
{
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
}

const struct family x86_family = {
    .name = "x86_64",
    .triple = "x86_64-pc-linux-gnu",
    .elf_machine = EM_X86_64,
    .keeps_order = true,
    .usual_cpu = "x86-64-v3",
    .least_features = LEAST_FEATURES,
    .model_for_breakpoints = LLVMCodeModelLarge,
    .choose = choose,
    .start_llvm = start_llvm,
};
