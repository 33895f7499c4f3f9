/* rosehip-kc cpu: one kernel, from amdgcn bitcode to a shared object (see abi/cpu_kernel.h). */
#include "compiler/cpu/analysis/plan.h"

#include "abi/check_list.h"
#include "base/text.h"
#include "compiler/builtins/builtins.h"
#include "compiler/cpu/check/check.h"
#include "compiler/cpu/widen/debug.h"
#include "compiler/front/front.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static bool avx512_provides(const char *name)
{
    return !strcmp(name, primitive_name(PRIMITIVE_SCALE));
}

static void link_library(struct plan *plan)
{
    if (plan->target.avx512)
        builtins_link_except(plan->unit, avx512_provides);
    else
        builtins_link(plan->unit);
}

static void instrument(struct plan *plan)
{
    front_define_arithmetic(plan->unit);
    if (plan->checks)
        check_instrument(plan);
    else if (plan->debug)
        debug_keep_variables(plan);
}

static void inline_calls(struct plan *plan)
{
    front_inline(plan->unit);
    if (plan->usual_block)
        assume_usual_block(plan);
    specialize_block(plan);
}

static void simplify(struct plan *plan)
{
    if (!plan->debug)
        front_simplify(plan->unit);
    link_library(plan);
    front_inline(plan->unit);
}

static void widen(struct plan *plan)
{
    plan_kernel(plan);
    target_adopt(plan);
    widen_kernel(plan);
}

static const struct stage {
    const char *name;
    void (*run)(struct plan *plan);
} stages[] = {
    {"instrumented", instrument}, /* for the checker or a debugger, if asked */
    {"lowered", link_library},    /* only primitives are left to call */
    {"inlined", inline_calls},    /* and the block's shape is constant, if it is known */
    {"simplified", simplify},     /* still the code of one thread */
    {"normalized", normalize},    /* in the form that the analyses need */
    {"widened", widen},           /* vector code for the CPU */
    {"optimized", target_optimize},
};

static void parse_block(struct plan *plan, const char *text)
{
    plan->usual_block = !strcmp(text, "usual");
    if (plan->usual_block || !strcmp(text, "any"))
        return;
    if (!strcmp(text, "line")) {
        plan->block[1] = plan->block[2] = 1;
        return;
    }
    const char *rest = text;
    for (int axis = 0; axis < 3; axis++) {
        char *end;
        unsigned long size = strtoul(rest, &end, 10);
        plan->block[axis] = (unsigned)size;
        if (!size || size > MAX_THREADS || *end != (axis < 2 ? ',' : '\0') ||
            block_threads(plan) > MAX_THREADS)
            fail_at(NULL, "--block takes X,Y,Z of at most %d threads, line or any, not '%s'",
                    MAX_THREADS, text);
        rest = end + 1;
    }
}

struct options {
    const char *kernel, *cpu, *input, *output;
};

static struct options parse_options(struct plan *plan, int argc, char **argv)
{
    struct options options = {.cpu = "native"};
    for (int i = 1; i < argc; i++) {
        const char *value;
        if ((value = string_after(argv[i], "--kernel=")))
            options.kernel = value;
        else if ((value = string_after(argv[i], "--cpu=")))
            options.cpu = value;
        else if ((value = string_after(argv[i], "--block=")))
            parse_block(plan, value);
        else if ((value = string_after(argv[i], "--check=")))
            plan->checks = (unsigned)strtoul(value, NULL, 10) & CHECK_ALL;
        else if (!strcmp(argv[i], "--debug"))
            plan->debug = true;
        else if (!strcmp(argv[i], "--explain"))
            plan->explain = true;
        else if (!strcmp(argv[i], "-o") && i + 1 < argc)
            options.output = argv[++i];
        else if (argv[i][0] != '-')
            options.input = argv[i];
        else
            fail_at(NULL, "unknown option '%s'", argv[i]);
    }
    if (!options.kernel || (!options.output && !plan->explain))
        fail_at(NULL, "usage: rosehip-kc cpu --kernel=NAME [--block=SHAPE] [--cpu=NAME] -o "
                      "FILE|--explain [BITCODE]");
    return options;
}

/* A GPU must unroll to keep an array in registers. Here indexing costs little, and every copy of a
 * loop's body is compiled once for each part. */
static void limit_unrolling(void)
{
    static const char *const limits[] = {"rosehip-kc", "-amdgpu-unroll-threshold-local=300",
                                         "-amdgpu-unroll-threshold-private=800",
                                         "-pragma-unroll-threshold=1200"};
    LLVMParseCommandLineOptions(COUNT_OF(limits), limits, "");
}

int cpu_command(int argc, char **argv)
{
    /* A program that ignores its children passes that on, and the linker's status is needed. */
    signal(SIGCHLD, SIG_DFL);
    struct unit unit;
    struct plan plan = {.unit = &unit};
    struct options options = parse_options(&plan, argc, argv);
    limit_unrolling();
    target_choose(&plan.target, options.cpu);
    unit_load(&unit, options.input);
    plan.layout = LLVMCreateTargetData(LLVMGetDataLayoutStr(unit.module));
    front_lower_function_pointers(&unit);
    front_isolate(&unit, options.kernel);
    unsigned align;
    plan.arguments = ALLOCATE(struct bundle_arg, LLVMCountParams(unit.kernel));
    kernel_arg_layout(unit.module, unit.kernel, plan.arguments, &align);
    unit_finish_stage(&unit, "isolated");

    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        stages[i].run(&plan);
        unit_finish_stage(&unit, stages[i].name);
        if (plan.explain && stages[i].run == widen) {
            print_explanation(&plan, options.kernel);
            return 0;
        }
    }
    target_write_library(&plan, options.output);
    puts("ok");
    return 0;
}
