#include "compiler/cpu/pipeline.h"

#include "abi/check_list.h"
#include "compiler/builtins/builtins.h"
#include "compiler/cpu/analysis/print.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/late/late.h"
#include "compiler/cpu/prepare/prepare.h"
#include "compiler/cpu/target/output.h"
#include "compiler/cpu/widen/widen.h"
#include "compiler/cpu/warps/warps.h"
#include "compiler/front/front.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

static bool is_checked(const struct unit *unit)
{
    return options_of(unit)->checks != 0;
}

static bool is_checked_and_debugged(const struct unit *unit)
{
    return is_checked(unit) && is_debugged(unit);
}

static bool is_debugged_by_lines(const struct unit *unit)
{
    return is_debugged(unit) && has_line_info(unit);
}

static bool is_optimized(const struct unit *unit)
{
    return !options_of(unit)->debug;
}

static bool is_quick(const struct unit *unit)
{
    return options_of(unit)->quick;
}

static bool is_good(const struct unit *unit)
{
    return is_optimized(unit) && !is_quick(unit);
}

static bool is_unwatched(const struct unit *unit)
{
    return is_optimized(unit) && !is_checked(unit);
}

/* Code for a debugger is simplified too, if that may rid it of what cannot run. */
static bool wants_simplifying(const struct unit *unit)
{
    return is_optimized(unit) || has_unsupported(unit);
}

static bool has_usual_block(const struct unit *unit)
{
    return options_of(unit)->usual_block;
}

static bool shuffles_matrices(const struct unit *unit)
{
    return is_forced(options_of(unit), STRATEGY_SHUFFLES);
}

static bool wants_strips(const struct unit *unit)
{
    return ((const struct plan *)unit->plan)->wanted_strip != 0;
}

static bool wants_other_axis(const struct unit *unit)
{
    return ((const struct plan *)unit->plan)->wanted_axis != 0;
}

static bool has_outdated_plan(const struct unit *unit)
{
    return ((const struct plan *)unit->plan)->is_outdated ||
           (wants_other_axis(unit) && options_of(unit)->lane_axis) ||
           (wants_strips(unit) && runs_in_strips(options_of(unit)));
}

/* The first analyses, for a kernel that has changed on their advice. */
static void plan_again(const struct unit *unit)
{
    plan_layout(unit);
    plan_shapes(unit);
    plan_waits(unit);
    plan_lockstep(unit);
    plan_gangs(unit);
    plan_rows(unit);
}

static bool has_regions(const struct unit *unit)
{
    const struct plan *plan = unit->plan;
    return plan->regions.count != 0;
}

/* A shuffle of a wave is then several permutes and a blend, where two plain shuffles may do. */
static bool permutes_in_steps(const struct unit *unit)
{
    const struct plan *plan = unit->plan;
    return plan->observes_wave && plan->target->permuted == 1;
}

static bool lacks_halves(const struct unit *unit)
{
    return !options_of(unit)->target.computes_halves;
}

static bool lacks_mask_registers(const struct unit *unit)
{
    return !options_of(unit)->target.has_mask_registers;
}

static bool imitates_masks(const struct unit *unit)
{
    return options_of(unit)->target.imitates_masks;
}

static bool limits_blocks(const struct unit *unit)
{
    return options_of(unit)->target.longest_quick_block != 0;
}

static bool target_provides(const struct unit *unit, const char *name)
{
    const struct target *target = &options_of(unit)->target;
    const struct primitive *primitive = primitive_named(name);
    if (!primitive || primitive->origin != ORIGIN_LIBRARY)
        return false;
    return primitive->id == PRIMITIVE_SCALE ? target->scale != NULL : target->dot_shorts != NULL;
}

static void link_builtins(struct unit *unit)
{
    builtins_link(unit, target_provides);
}

static void refuse_unsupported(struct unit *unit)
{
    builtins_refuse(unit, target_provides);
}

/* Plans a copy of the kernel without checks, to learn what that code trusts and how it rounds. */
static void foresee(const struct unit *unit)
{
    struct cpu_options *options = unit->options;
    options->fusions = ALLOCATE(struct map, 1);
    struct cpu_options unchecked = *options;
    unchecked.checks = 0;
    unchecked.debug = false;
    struct plan plan = {0};
    struct unit copy = *unit;
    copy.module = LLVMCloneModule(unit->module);
    copy.kernel = LLVMGetNamedFunction(copy.module, name_of(unit->kernel));
    copy.options = &unchecked;
    copy.plan = &plan;
    const struct pass *rest = cpu_passes;
    while (rest->analyse != foresee)
        rest++;
    run_passes(&copy, rest, "plan-regions");
    options->lanes_part = plan.trusts_lanes && (options->checks & CHECK_RACE) && !unit->is_cuda;
    LLVMDisposeModule(copy.module);
}

static void print_foresight(const struct unit *unit, FILE *out)
{
    fprintf(out, "lanes part: %s\n", options_of(unit)->lanes_part ? "yes" : "no");
}

/* The library has the longer operations, and the code needs its normal form again. */
static const struct pass warps[] = {
    {"put-exits-first", .change = put_exits_first}, /* the next counts on the order of arms */
    {"loosen-lanes", .change = loosen_lanes},
    {"lower-meetings", .change = lower_meetings},
    {"link-builtins", .change = link_builtins, .wanted = calls_warp_library},
    {"inline-meetings", .wanted = any_observes_wave,
     .llvm = "always-inline,globaldce,"
             "function(early-cse,adce,lower-switch,loop-simplify,lcssa)"},
    END_OF_PASSES,
};

static const struct pass tidying[] = {
    {"strip-debug-info", .change = front_strip_debug_info},
    {"promote-slots", .change = promote_slots,
     .llvm = "function(sroa,early-cse,adce),always-inline,globaldce,function(sroa)"},
    END_OF_PASSES,
};

static const struct pass quick_finishing[] = {
    {"merge-blocks", .llvm = "function(simplifycfg)"},
    {"share-masked-accesses", .change = share_masked_accesses},
    {"cut-long-blocks", .change = cut_long_blocks, .wanted = limits_blocks},
    END_OF_PASSES,
};

static const struct pass finishing[] = {
    {"split-long-functions", .change = split_long_functions},
    {"tune-functions", .change = target_tune_functions},
    {"optimize", .needs = "promote-slots",
     .llvm = "function(early-cse<memssa>,simplifycfg," COMBINE ",jump-threading,simplifycfg,"
             "separate-const-offset-from-gep,"
             "loop-mssa(licm),loop(indvars,loop-deletion,loop-unroll-full),"
             "sroa,early-cse<memssa>,simplifycfg," COMBINE
             ",dse,loop-mssa(licm),adce,simplifycfg,sink)"},
    {"vectorize-walks", .wanted = has_regions,
     .llvm = "function(loop-vectorize<vectorize-forced-only;interleave-forced-only>)"},
    {"scalarize-sparse-accesses", .may_change = scalarize_sparse_accesses,
     .llvm = "function(" COMBINE ",early-cse<memssa>)"},
    {"merge-shuffles", .llvm = "function(vector-combine,dce)", .wanted = permutes_in_steps},
    {"forward-stored-vectors", .may_change = forward_stored_vectors,
     .llvm = "function(instsimplify,dse)"},
    {"remove-repeated-prefetches", .change = remove_repeated_prefetches},
    {"order-by-parts", .change = order_by_parts},
    {"split-half-phis", .may_change = split_half_phis, .llvm = "function(adce)",
     .wanted = lacks_halves},
    END_OF_PASSES,
};

static const struct pass lowering[] = {
    {"compute-halves-as-floats", .change = compute_halves_as_floats, .wanted = lacks_halves},
    {"imitate-masked-accesses", .may_change = imitate_masked_accesses,
     .llvm = "function(early-cse)", .wanted = imitates_masks},
    {"widen-masks", .change = widen_masks, .llvm = "function(instsimplify,adce)",
     .wanted = lacks_mask_registers},
    END_OF_PASSES,
};

const struct pass cpu_passes[] = {
    /* One kernel, as the chip would run it, with what the checker or a debugger needs. */
    {"lower-function-pointers", .change = front_lower_function_pointers},
    {"isolate", .change = front_isolate, .llvm = "globaldce"},
    {"choose-flush-mode", .change = choose_flush_mode},
    {"lower-block-barriers", .change = lower_block_barriers, .wanted = is_cuda},
    {"foresee", .analyse = foresee, .wanted = is_checked, .print = print_foresight},
    {"define-arithmetic", .change = front_define_arithmetic},
    {"convert-nans", .change = front_convert_nans, .wanted = is_cuda},
    {"flush-estimates", .change = front_flush_estimates},
    {"translate-accesses", .change = builtins_translate_accesses, .wanted = is_checked},
    {"translate-matrices", .change = builtins_translate_matrices, .wanted = is_checked},
    {"name-functions", .analyse = name_functions, .wanted = is_checked,
     .print = print_function_names},
    {"find-variables", .analyse = find_variables, .wanted = is_debugged},
    {"complete-debug-units", .change = complete_debug_units, .wanted = is_debugged_by_lines},
    {"hold-variables", .change = hold_variables, .wanted = is_checked_and_debugged},
    {"instrumenting", .group = check_instrumenting, .wanted = is_checked},
    {"keep-variables", .change = keep_variables, .wanted = is_debugged, .needs = "find-variables"},

    /* Simple code of one thread, which calls only primitives. LLVM can make new intrinsics, so the
     * library is linked twice. */
    {"link-builtins", .change = link_builtins},
    {"inlining", .group = front_inlining},
    {"lower-registers", .may_change = builtins_lower_registers, .llvm = AFTER_LOWERING_REGISTERS},
    {"guess-block", .analyse = guess_block, .wanted = has_usual_block},
    {"specialize-block", .change = specialize_block, .needs = "guess-block"},
    {"simplifying", .group = front_simplifying, .wanted = wants_simplifying},
    {"link-builtins", .change = link_builtins},
    {"refuse-unsupported", .change = refuse_unsupported, .wanted = has_unsupported},
    {"inlining", .group = front_inlining},

    /* The normal form: scalar types, two-way branches, and natural loops in LCSSA form. */
    {"remove-hints", .change = remove_hints},
    {"spell-out-pointer-masks", .change = spell_out_pointer_masks},
    {"expand-matrices", .change = front_expand_matrices, .wanted = shuffles_matrices},
    {"join-matrix-sums", .change = join_matrix_sums, .wanted = is_cuda},
    {"place-matrix-sums", .change = place_matrix_sums},
    {"place-dynamic-arrays", .may_change = place_dynamic_arrays,
     .llvm = "always-inline,function(sroa<preserve-cfg>,infer-address-spaces)"},
    {"compute-bfloats-as-floats", .change = compute_bfloats_as_floats},
    {"expand-memory-calls", .may_change = expand_memory_calls,
     .llvm = "always-inline,function(sroa<preserve-cfg>)"},
    {"merge-narrow-accesses", .may_change = merge_narrow_accesses, .llvm = "function(dce)",
     .wanted = is_optimized},
    {"find-packed-idioms", .may_change = find_packed_idioms, .llvm = "function(dce)",
     .wanted = is_optimized},
    {"pack-short-vectors", .may_change = pack_short_vectors, .llvm = "function(instsimplify)",
     .wanted = is_optimized},
    {"scalarize", .llvm =
                      "function(lower-constant-intrinsics,expand-reductions,"
                      "scalarizer<load-store>,early-cse,adce,lower-switch,unreachableblockelim)"},
    {"settle-floats", .change = settle_floats, .llvm = "function(early-cse)"},
    {"merge-narrow-accesses", .may_change = merge_narrow_accesses, .llvm = "function(dce)",
     .wanted = is_optimized},
    {"wrap-short-offsets", .may_change = wrap_short_offsets, .llvm = "function(early-cse,dce)"},
    {"restore-indices", .may_change = restore_indices, .llvm = "function(early-cse,dce)"},
    {"store-short-pointers", .change = store_short_pointers},
    {"make-loops-reducible", .change = make_loops_reducible},
    {"simplify-loops", .llvm = "function(loop-simplify,lcssa),globaldce"},
    {"warps", .group = warps, .wanted = is_cuda},
    {"interleave-private-arrays", .change = interleave_private_arrays},
    {"put-exits-first", .change = put_exits_first},

    /* The plan. */
    {"plan-layout", .analyse = plan_layout, .print = print_layout},
    {"plan-shapes", .analyse = plan_shapes, .print = print_shapes, .needs = "plan-layout"},
    {"plan-waits", .analyse = plan_waits, .print = print_waits, .needs = "plan-shapes"},
    {"plan-lockstep", .analyse = plan_lockstep, .print = print_lockstep, .needs = "plan-shapes"},
    {"plan-gangs", .analyse = plan_gangs, .print = print_gangs,
     .needs = "plan-waits,plan-lockstep"},
    {"plan-rows", .analyse = plan_rows, .print = print_rows, .needs = "plan-gangs"},
    {"swap-axes", .change = swap_axes, .wanted = wants_other_axis, .needs = "plan-rows"},
    {"plan-again", .analyse = plan_again, .print = print_shapes, .wanted = has_outdated_plan,
     .needs = "swap-axes,cut-into-strips"},
    {"cut-into-strips", .change = cut_into_strips, .wanted = wants_strips, .needs = "plan-rows"},
    {"plan-again", .analyse = plan_again, .print = print_shapes, .wanted = has_outdated_plan},
    {"unroll-walks", .change = unroll_walks, .wanted = is_unwatched, .needs = "plan-shapes"},
    {"plan-again", .analyse = plan_again, .print = print_shapes, .wanted = has_outdated_plan},
    {"plan-records", .analyse = plan_records, .print = print_records, .needs = "plan-shapes"},
    {"plan-streaming", .analyse = plan_streaming, .print = print_streaming, .needs = "plan-waits"},
    {"plan-deferral", .analyse = plan_deferral, .print = print_deferral, .needs = "plan-gangs"},
    {"plan-fast-paths", .analyse = plan_fast_paths, .print = print_fast_paths,
     .needs = "plan-gangs,plan-records"},
    {"plan-clusters", .analyse = plan_clusters, .print = print_records, .needs = "plan-fast-paths"},
    {"choose-lean", .analyse = choose_lean, .print = print_lean, .wanted = is_optimized},
    {"plan-regions", .analyse = plan_regions, .print = print_regions, .needs = "plan-clusters"},

    /* Vector code for the CPU. */
    {"adopt-target", .change = target_adopt},
    {"widen", .change = widen_kernel, .llvm = "globaldce",
     .needs = "plan-records,plan-streaming,plan-deferral,plan-regions,adopt-target"},
    {"tune-functions", .change = target_tune_functions},
    {"tidying", .group = tidying, .wanted = is_optimized},

    /* The tiers part here. Nothing that follows may have a say in any result. */
    {TIER_PASS, .analyse = choose_tier, .print = print_tier, .wanted = is_optimized},
    {"quick-finishing", .group = quick_finishing, .wanted = is_quick},
    {"finishing", .group = finishing, .wanted = is_good},
    {"spell-out-bfloats", .change = spell_out_bfloats},
    {"define-bfloat-rounding", .change = define_bfloat_rounding},
    {"lowering", .group = lowering, .wanted = is_optimized},
    {"hide-rotation-counts", .change = hide_rotation_counts},
    {"hide-gather-indices", .change = hide_gather_indices},
    END_OF_PASSES,
};
