#include "compiler/nvptx/nvptx.h"

#include "abi/nvidia_kernel.h"
#include "base/file.h"
#include "compiler/builtins/builtins.h"
#include "compiler/front/front.h"
#include "compiler/ir/inspect.h"
#include "compiler/nvptx/passes.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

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
            /* The driver's compiler unrolls small loops further, but leaves larger ones. */
            "-unroll-max-count=4",
            "-unroll-partial-threshold=225",
            "-unroll-remainder",
            /* It also reduces the strength of addresses, and cannot count the turns of a loop that
             * LLVM has done that to. */
            "-disable-lsr",
            "-licm-mssa-max-acc-promotion=1000", /* accesses in a loop, for promote-locals */
        };
        LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
        initialized = true;
    }
    return LLVMCreateTargetMachine(LLVMGetTargetFromName("nvptx64"), "nvptx64-nvidia-cuda",
                                   chip->name, chip->ptx, LLVMCodeGenLevelAggressive,
                                   LLVMRelocDefault, LLVMCodeModelDefault);
}

static const char *emit(struct unit *unit)
{
    LLVMMemoryBufferRef buffer;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, LLVMAssemblyFile, &message,
                                            &buffer))
        fail_at(NULL, "cannot make PTX: %s", message);
    const char *text = mend_narrow_stores(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return mend_short_signs(text);
}

static void link_builtins(struct unit *unit)
{
    builtins_link(unit, nvptx_provides);
}

static void refuse_unsupported(struct unit *unit)
{
    builtins_refuse(unit, nvptx_provides);
}

static bool warp_is_wave(const struct unit *unit)
{
    return unit->wave_size == NVIDIA_WARP_SIZE;
}

static bool promises_lockstep(const struct unit *unit)
{
    return warp_is_wave(unit) && is_hip(unit);
}

static bool wave_is_wider(const struct unit *unit)
{
    return !warp_is_wave(unit);
}

static const struct pass passes[] = {
    {"lower-function-pointers", .change = front_lower_function_pointers},
    {"isolate", .change = front_isolate, .llvm = "globaldce"},
    {"drop-stand-ins", .change = nvptx_drop_stand_ins, .llvm = "globaldce", .wanted = is_cuda},
    {"use-memory-barriers", .change = nvptx_use_memory_barriers, .llvm = "globaldce",
     .wanted = is_cuda},
    {"take-flush-mode", .change = nvptx_take_flush_mode},
    {"define-arithmetic", .change = front_define_arithmetic},
    {"link-builtins", .change = link_builtins},
    {"free-math", .change = nvptx_free_math},
    {"inlining", .group = front_inlining},
    {"lower-registers", .may_change = builtins_lower_registers, .llvm = AFTER_LOWERING_REGISTERS},
    {"simplifying", .group = front_simplifying},
    {"link-builtins", .change = link_builtins},
    {"refuse-unsupported", .change = refuse_unsupported, .wanted = has_unsupported},
    {"strip-debug-info", .change = front_strip_debug_info},
    {"promote-fragments", .change = nvptx_promote_fragments},
    {"keep-tile-loops", .change = nvptx_keep_tile_loops, .wanted = has_tensor_calls},
    {"load-tiles-first", .change = nvptx_load_tiles_first},
    {"choose-tensor-cores", .change = nvptx_choose_tensor_cores},
    {"chain-sums", .change = nvptx_chain_sums, .needs = "choose-tensor-cores"},
    {"expand-matrices", .change = front_expand_matrices},

    {"note-waits", .change = nvptx_note_waits},
    {"flatten-branches", .change = nvptx_flatten_branches},
    {"drop-barrier-fences", .change = nvptx_drop_barrier_fences},
    {"rejoin-lanes", .change = nvptx_rejoin_lanes, .wanted = promises_lockstep},
    {"unalign-barriers", .change = nvptx_unalign_barriers, .wanted = is_cuda},
    {"separate-meetings", .change = nvptx_separate_meetings, .wanted = wave_is_wider},
    {"add-hidden-parameters", .change = nvptx_add_hidden_parameters},
    {"keep-lockstep", .change = nvptx_keep_lockstep, .wanted = warp_is_wave,
     .needs = "add-hidden-parameters"},

    {"pin-texture-references", .change = nvptx_pin_texture_references},
    {"inline-shared-users", .may_change = nvptx_inline_shared_users,
     .llvm = "always-inline,globaldce"},
    {"place-variables", .change = nvptx_place_variables, .llvm = "function(adce),globaldce",
     .needs = "add-hidden-parameters"},
    {"pair-lanes", .change = nvptx_pair_lanes, .llvm = "globaldce", .wanted = wave_is_wider,
     .needs = "add-hidden-parameters"},
    {"use-texture-units", .change = nvptx_use_texture_units, .needs = "add-hidden-parameters"},
    {"add-entries", .change = nvptx_add_entries, .needs = "place-variables"},
    {"adopt-target", .change = nvptx_adopt_target},
    {"refresh-after-waits", .change = nvptx_refresh_after_waits},
    {"lower-primitives", .change = nvptx_lower_primitives, .needs = "keep-lockstep"},
    {"lower-conversions", .change = nvptx_lower_conversions},
    {"lower-scopes", .change = nvptx_lower_scopes},
    {"keep-atomic-denormals", .change = nvptx_keep_atomic_denormals, .wanted = is_hip},

    {"combine-math", .change = nvptx_combine_math, .llvm = "function(adce)",
     .needs = "adopt-target"},
    {"restore-instructions", .change = nvptx_restore_instructions, .wanted = is_cuda,
     .needs = "drop-stand-ins"},
    {"link-libraries", .change = nvptx_link_libraries, .needs = "adopt-target"},
    {"unify-attributes", .change = nvptx_unify_attributes},

    /* Lanes are named by now, so LLVM may do to this code whatever it does to CUDA's. */
    {"optimize", .llvm = "default<O3>"},
    {"choose-shuffles", .change = nvptx_choose_shuffles},
    {"tidy", .llvm = "function(early-cse,instsimplify,adce,infer-address-spaces)"},
    {"widen-copies", .may_change = nvptx_widen_copies,
     .llvm = "function(sroa,infer-address-spaces)"},
    {"lower-products", .change = nvptx_lower_products},
    {"refine-tensor-calls", .change = nvptx_refine_tensor_calls, .wanted = has_tensor_calls,
     .needs = "adopt-target"},
    {"mark-read-only", .change = nvptx_mark_read_only},
    {"branch-around-roots", .change = nvptx_branch_around_roots},
    {"promote-locals", .change = nvptx_promote_locals},
    {"batch-divisions", .may_change = nvptx_batch_divisions,
     .llvm = "always-inline,globaldce,function(early-cse,loop-mssa(licm),instsimplify)",
     .needs = "adopt-target"},
    {"vectorize-halves", .may_change = nvptx_vectorize_halves,
     .llvm = "function(early-cse,slp-vectorizer,early-cse,instsimplify,adce)"},
    {"keep-nan-bits", .change = nvptx_keep_nan_bits},
    {"adopt-locals", .change = nvptx_adopt_locals, .needs = "adopt-target"},
    {"guard-alignment", .change = nvptx_guard_alignment},
    {"keep-nulls", .change = nvptx_keep_nulls},
    {"define-remainders", .change = nvptx_define_remainders, .wanted = is_hip},
    {"pin-stack-addresses", .change = nvptx_pin_stack_addresses},
    {"expand-atomics", .change = nvptx_expand_atomics},
    {"finish-ordering", .change = nvptx_finish_ordering},
    {"read-bank", .may_change = nvptx_read_bank, .llvm = "function(adce)", .needs = "adopt-target"},
    {"chain-carries", .change = nvptx_chain_carries, .wanted = is_cuda},
    {"limit-registers", .change = nvptx_limit_registers},
    END_OF_PASSES,
};

static void start(struct unit *unit, struct nvptx_request request)
{
    struct chip chip = *find_chip(request.arch);
    unit->kernel_name = request.kernel;
    unit->plan = ALLOCATE(struct nvptx_plan, 1);
    nvptx_plan(unit)->arguments_overlap = request.arguments_overlap;
    nvptx_plan(unit)->whole_waves = request.whole_waves;
    nvptx_plan(unit)->chip = (unsigned)strtoul(string_after(request.arch, "sm_"), NULL, 10);
    const char *needed = ptx_for_tensor_calls(unit);
    if (needed && strcmp(needed, chip.ptx) > 0)
        chip.ptx = needed;
    nvptx_plan(unit)->machine = create_machine(&chip);
}

const char *nvptx_compile(struct unit *unit, struct nvptx_request request)
{
    start(unit, request);
    run_passes(unit, passes, NULL);
    return emit(unit);
}

struct arguments {
    struct nvptx_request request;
    const char *passes, *output, *input;
    bool list_passes;
};

static struct arguments parse_arguments(int argc, char **argv)
{
    struct arguments arguments = {0};
    for (int i = 1; i < argc; i++) {
        const char *value;
        if ((value = string_after(argv[i], "--arch=")))
            arguments.request.arch = value;
        else if ((value = string_after(argv[i], "--kernel=")))
            arguments.request.kernel = value;
        else if ((value = string_after(argv[i], "--passes=")))
            arguments.passes = value;
        else if (!strcmp(argv[i], NVIDIA_OVERLAP_OPTION))
            arguments.request.arguments_overlap = true;
        else if (!strcmp(argv[i], NVIDIA_WHOLE_WAVES_OPTION))
            arguments.request.whole_waves = true;
        else if (!strcmp(argv[i], "--list-passes"))
            arguments.list_passes = true;
        else if (!strcmp(argv[i], "-o"))
            arguments.output = argv[++i];
        else if (argv[i][0] != '-' && !arguments.input)
            arguments.input = argv[i];
        else
            fail_at(NULL, "nvptx: unknown argument '%s'", argv[i]);
    }
    return arguments;
}

int nvptx_command(int argc, char **argv)
{
    struct arguments arguments = parse_arguments(argc, argv);
    if (arguments.list_passes) {
        list_passes(passes);
        return 0;
    }
    if (!arguments.request.arch || (!arguments.output && !arguments.passes))
        fail_at(NULL, "nvptx needs --arch, and -o or --passes");
    struct unit unit;
    unit_load_kernel(&unit, arguments.input, arguments.request.kernel);
    if (arguments.passes) {
        start(&unit, arguments.request);
        run_passes_by_name(&unit, passes, arguments.passes);
        return 0;
    }
    const char *ptx = nvptx_compile(&unit, arguments.request);
    int error = strcmp(arguments.output, "-") != 0
                    ? file_write(arguments.output, ptx, strlen(ptx))
                    : file_write_descriptor(fileno(stdout), ptx, strlen(ptx));
    if (error)
        fail_at(NULL, "cannot write %s: %s", arguments.output, strerror(error));
    puts("ok");
    return 0;
}
