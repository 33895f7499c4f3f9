/* The CPU side of LLVM: which vectors the CPU has, the passes after widening, and linking. */
#include "compiler/cpu/analysis/plan.h"

#include "base/file.h"
#include "base/prefix.h"
#include "base/process.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <dlfcn.h>
#include <link.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

static LLVMTargetMachineRef create_machine(const struct target *target, LLVMCodeGenOptLevel level)
{
    char *triple = LLVMGetDefaultTargetTriple(), *message;
    LLVMTargetRef family;
    if (LLVMInitializeNativeTarget() || LLVMInitializeNativeAsmPrinter() ||
        LLVMGetTargetFromTriple(triple, &family, &message))
        fail_at(NULL, "this LLVM cannot make code for %s", triple);
    return LLVMCreateTargetMachine(family, triple, target->cpu, target->features, level,
                                   LLVMRelocPIC, LLVMCodeModelDefault);
}

/* LLVM's C API does not say what a named CPU can do. */
static const struct {
    const char *names;
    bool avx512, avx2;
} x86_cpus[] = {
    {" x86-64-v4 skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server "
     "rocketlake tigerlake sapphirerapids emeraldrapids graniterapids graniterapids-d "
     "diamondrapids znver4 znver5 ",
     true, true},
    {" x86-64-v3 haswell broadwell skylake alderlake raptorlake meteorlake arrowlake lunarlake "
     "pantherlake sierraforest grandridge clearwaterforest znver1 znver2 znver3 ",
     false, true},
    {" x86-64 x86-64-v2 core2 penryn nehalem westmere sandybridge ivybridge silvermont goldmont "
     "tremont btver2 bdver1 bdver2 ",
     false, false},
};

static void choose_named(struct target *target)
{
    char *triple = LLVMGetDefaultTargetTriple(), *word = string_format(" %s ", target->cpu);
    require_memory(word != NULL);
    bool known = !string_after(triple, "x86_64");
    for (size_t i = 0; !known && i < COUNT_OF(x86_cpus); i++) {
        known = strstr(x86_cpus[i].names, word) != NULL;
        target->avx512 = x86_cpus[i].avx512;
        target->avx2 = x86_cpus[i].avx2;
    }
    if (!known)
        fail_at(NULL, "unknown CPU '%s': try native, x86-64-v2, x86-64-v3 or x86-64-v4",
                target->cpu);
    free(word);
    LLVMDisposeMessage(triple);
}

void target_choose(struct target *target, const char *cpu)
{
    *target = (struct target){.cpu = cpu, .features = ""};
    if (strcmp(cpu, "native") != 0) {
        choose_named(target);
    } else {
        target->cpu = LLVMGetHostCPUName();
        target->features = LLVMGetHostCPUFeatures();
        target->avx2 = strstr(target->features, "+avx2") != NULL;
        target->avx512 =
            strstr(target->features, "+avx512vl") && strstr(target->features, "+avx512bw");
        target->has_halves = strstr(target->features, "+avx512fp16") != NULL;
    }
    target->lanes = target->avx512 ? 16 : 8;
}

void target_adopt(struct plan *plan)
{
    struct unit *unit = plan->unit;
    unit->machine =
        create_machine(&plan->target, plan->debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault);
    LLVMSetTarget(unit->module, LLVMGetTargetMachineTriple(unit->machine));
    LLVMSetModuleDataLayout(unit->module, LLVMCreateTargetDataLayout(unit->machine));
}

static void set_string_attribute(LLVMValueRef function, const char *key, const char *value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateStringAttribute(LLVMGetTypeContext(LLVMTypeOf(function)), key,
                                                      (unsigned)strlen(key), value,
                                                      (unsigned)strlen(value)));
}

void target_optimize(struct plan *plan)
{
    enum { ASYNCHRONOUS_TABLES = 2 };
    struct unit *unit = plan->unit;
    if (!plan->debug)
        LLVMStripModuleDebugInfo(unit->module);
    FOR_FUNCTIONS (function, unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        set_string_attribute(function, "prefer-vector-width", "512");
        set_string_attribute(function, "min-legal-vector-width", "512");
        add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS_TABLES);
    }
    if (plan->debug) {
        unit_run_llvm(unit, "globaldce");
        return;
    }
    const char *passes =
        "function(sroa,early-cse,adce),always-inline,globaldce,"
        "function(sroa,early-cse<memssa>,simplifycfg," COMBINE ",jump-threading,simplifycfg,"
        "loop-mssa(licm),loop(indvars,loop-deletion,loop-unroll-full),"
        "sroa,early-cse<memssa>,simplifycfg," COMBINE ",dse,loop-mssa(licm),adce,simplifycfg,sink)";
    unit_run_llvm(unit, passes);
    scalarize_sparse_accesses(plan);
    remove_repeated_prefetches(plan);
    define_bfloat_rounding(unit);
    if (!plan->target.has_halves)
        compute_halves_as_floats(unit);
    if (!plan->target.avx512)
        widen_masks(plan);
}

/* Where the loader would find a system library, or NULL. */
static const char *system_library(const char *name)
{
    void *handle = dlopen(name, RTLD_LAZY);
    struct link_map *map;
    return handle && !dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) ? map->l_name : NULL;
}

static bool has_undefined_symbols(struct unit *unit, LLVMMemoryBufferRef object)
{
    char *message;
    LLVMBinaryRef binary = LLVMCreateBinary(object, unit->context, &message);
    if (!binary)
        fail_at(NULL, "internal: %s", message);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    const char *source = LLVMGetSourceFileName(unit->module, &(size_t){0});
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        LLVMMoveToContainingSection(section, symbol);
        if (LLVMObjectFileIsSectionIteratorAtEnd(binary, section) &&
            strcmp(LLVMGetSymbolName(symbol), path_name(source)) != 0)
            return true;
    }
    return false;
}

void target_write_library(struct plan *plan, const char *path)
{
    LLVMMemoryBufferRef object;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(plan->unit->machine, plan->unit->module, LLVMObjectFile,
                                            &message, &object))
        fail_at(NULL, "%s", message);

    /* Old CPUs and odd types need libm's fma and libgcc's conversions. */
    static const char *const libraries[] = {"libm.so.6", "libgcc_s.so.1", "libc.so.6"};
    const char *argv[12] = {SYSTEM_LINKER, "-shared",    "--threads=1", "--eh-frame-hdr",
                            "--as-needed", "/dev/stdin", "-o",          path};
    size_t count = 8;
    bool needed = has_undefined_symbols(plan->unit, object);
    for (size_t i = 0; needed && i < COUNT_OF(libraries); i++)
        if ((argv[count] = system_library(libraries[i])))
            count++;
    struct process linker = {
        .argv = argv, .input = LLVMGetBufferStart(object), .input_size = LLVMGetBufferSize(object)};
    struct process_result result = process_run(&linker);
    if (!process_succeeded(result)) {
        struct text reason = {0};
        process_describe(result, &reason);
        fail_at(NULL, "%s %s", SYSTEM_LINKER, text_string(&reason));
    }
}
