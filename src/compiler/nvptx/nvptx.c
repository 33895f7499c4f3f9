#include "compiler/nvptx/nvptx.h"

#include "abi/nvidia_kernel.h"
#include "base/file.h"
#include "compiler/builtins/builtins.h"
#include "compiler/front/front.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/nvptx/stages.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

#define FLUSH_ATTRIBUTE "denormal-fp-math-f32"
#define FLUSH_MODE "preserve-sign,preserve-sign"

/* The oldest PTX that knows each chip. 8.1 is the first that takes over 4 KiB of arguments. */
static const struct chip {
    const char *name, *ptx;
} chips[] = {
    {"sm_70", "+ptx81"},  {"sm_72", "+ptx81"},  {"sm_75", "+ptx81"},  {"sm_80", "+ptx81"},
    {"sm_86", "+ptx81"},  {"sm_87", "+ptx81"},  {"sm_89", "+ptx81"},  {"sm_90", "+ptx81"},
    {"sm_100", "+ptx86"}, {"sm_103", "+ptx88"}, {"sm_110", "+ptx90"}, {"sm_120", "+ptx87"},
    {"sm_121", "+ptx88"},
};

static const struct chip *find_chip(const char *arch)
{
    struct text known = {0};
    for (size_t i = 0; i < COUNT_OF(chips); i++) {
        if (!strcmp(chips[i].name, arch)) {
            text_free(&known);
            return &chips[i];
        }
        text_printf(&known, " %s", chips[i].name);
    }
    fail_at(NULL, "unknown NVIDIA arch '%s'; there are%s", arch, text_string(&known));
}

static LLVMTargetMachineRef create_machine(const struct chip *chip)
{
    static bool initialized;
    if (!initialized) {
        LLVMInitializeNVPTXTargetInfo();
        LLVMInitializeNVPTXTarget();
        LLVMInitializeNVPTXTargetMC();
        LLVMInitializeNVPTXAsmPrinter();
        static const char *const options[] = {
            "rosehip-kc",
            "-nvptx-short-ptr", /* shared and private pointers stay 32 bits wide, as on amdgcn */
            "-expand-fp-convert-bits=64", /* there is no library to convert 128-bit integers */
            /* Sinking keeps an instruction's operands alive instead of its result, which can treble
             * the registers of a long kernel. The driver's compiler places instructions itself. */
            "-instcombine-code-sinking=false",
            "-disable-machine-sink",
        };
        LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
        initialized = true;
    }
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), "nvptx64-nvidia-cuda",
                                   chip->name, chip->ptx, LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

/* NVIDIA's instructions flush for nothing, so the front end need not spell that out. Inlining
 * demands one mode throughout, and so denormals are flushed only if every kernel asks. */
static bool take_flush_mode(struct unit *unit)
{
    bool all = true;
    FOR_FUNCTIONS (function, unit->module)
        all &= !is_kernel(function) || front_flushes_denormals(function);
    FOR_FUNCTIONS (function, unit->module)
        if (all)
            remove_attribute(function, FLUSH_ATTRIBUTE);
    return all;
}

/* LLVM inlines a library function only where these agree. */
static void unify_attributes(struct unit *unit, bool flush)
{
    static const char *const unwanted[] = {"target-cpu",    "target-features", "denormal-fp-math",
                                           FLUSH_ATTRIBUTE, "frame-pointer",   "no-builtins"};
    FOR_FUNCTIONS (function, unit->module) {
        for (size_t i = 0; i < COUNT_OF(unwanted); i++)
            remove_attribute(function, unwanted[i]);
        if (flush && !LLVMIsDeclaration(function))
            LLVMAddTargetDependentFunctionAttr(function, FLUSH_ATTRIBUTE, FLUSH_MODE);
    }
    if (flush)
        LLVMAddModuleFlag(unit->module, LLVMModuleFlagBehaviorOverride, "nvvm-reflect-ftz",
                          strlen("nvvm-reflect-ftz"), LLVMValueAsMetadata(const_int(unit, 32, 1)));
}

static const char *emit(struct unit *unit)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, LLVMAssemblyFile, &message,
                                            &buffer))
        fail_at(NULL, "cannot make PTX: %s", message);
    char *text = ALLOCATE(char, LLVMGetBufferSize(buffer) + 1);
    memcpy(text, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return text;
}

const char *nvptx_compile(struct unit *unit, const char *arch, const char *kernel)
{
    LLVMTargetMachineRef machine = create_machine(find_chip(arch));
    front_lower_function_pointers(unit);
    front_isolate(unit, kernel);
    if (unit->wave_size != NVIDIA_WARP_SIZE)
        fail_at(NULL, "wave64 code cannot run on an NVIDIA GPU: build it for a wave32 chip");
    bool flush = take_flush_mode(unit);
    front_define_arithmetic(unit);
    builtins_link_except(unit, nvptx_provides);
    front_inline(unit);
    front_simplify(unit);
    builtins_link_except(unit, nvptx_provides);
    LLVMStripModuleDebugInfo(unit->module);
    unit_finish_stage(unit, "front");

    nvptx_add_hidden_parameters(unit);
    nvptx_keep_lockstep(unit);
    unit_finish_stage(unit, "lockstep");
    nvptx_place_variables(unit);
    nvptx_adopt_target(unit, machine);
    nvptx_refresh_after_waits(unit);
    nvptx_lower_primitives(unit);
    nvptx_lower_conversions(unit);
    nvptx_lower_scopes(unit);
    nvptx_add_entries(unit);
    nvptx_link_libraries(unit);
    unify_attributes(unit, flush);
    unit_finish_stage(unit, "retarget");

    /* Lanes are named by now, so LLVM may do to this code whatever it does to CUDA's. */
    unit_run_llvm(unit, "default<O3>");
    nvptx_choose_shuffles(unit);
    unit_run_llvm(unit, "function(early-cse,instsimplify,adce,infer-address-spaces)");
    nvptx_finish_ordering(unit);
    unit_finish_stage(unit, "optimise");
    return emit(unit);
}

int nvptx_command(int argc, char **argv)
{
    const char *arch = NULL, *kernel = NULL, *output = NULL, *input = NULL, *value;
    for (int i = 1; i < argc; i++) {
        if ((value = string_after(argv[i], "--arch=")))
            arch = value;
        else if ((value = string_after(argv[i], "--kernel=")))
            kernel = value;
        else if (!strcmp(argv[i], "-o"))
            output = argv[++i];
        else if (argv[i][0] != '-' && !input)
            input = argv[i];
        else
            fail_at(NULL, "nvptx: unknown argument '%s'", argv[i]);
    }
    if (!arch || !output)
        fail_at(NULL, "nvptx needs --arch and -o");
    struct unit unit;
    unit_load(&unit, input);
    const char *ptx = nvptx_compile(&unit, arch, kernel);
    int error = file_write(output, ptx, strlen(ptx));
    if (error)
        fail_at(NULL, "cannot write %s: %s", output, strerror(error));
    puts("ok");
    return 0;
}
