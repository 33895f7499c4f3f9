#include "compiler/cpu/command.h"

#include "abi/check_list.h"
#include "base/compile.h"
#include "base/text.h"
#include "compiler/cpu/analysis/plan.h"
#include "compiler/cpu/late/late.h"
#include "compiler/cpu/pipeline.h"
#include "compiler/cpu/target/output.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Support.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static const char usage[] =
    "usage: rosehip-kc cpu [--block=SHAPE] [--family=NAME] [--cpu=NAME] [--strategy=A,B]\n"
    "                      [--check=BITS[,debug]|--debug] [--quick-if-large]\n"
    "                      [--lean-unless-small] WORK [BITCODE|FILE.ll]\n"
    "  where WORK is --kernel=NAME -o FILE, --kernel=NAME --explain, --passes=A,B or --list-passes";

struct arguments {
    const char *kernel, *family, *cpu, *passes, *input, *output;
    bool list_passes;
    struct cpu_options options;
};

static void parse_block(struct cpu_options *options, const char *text)
{
    memset(options->block, 0, sizeof options->block);
    options->usual_block = !strcmp(text, "usual");
    options->arguments_overlap = !options->usual_block;
    if (options->usual_block || !strcmp(text, "any"))
        return;
    if (!strcmp(text, "line")) {
        options->block[1] = options->block[2] = 1;
        return;
    }
    const char *rest = text;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        char *end;
        unsigned long size = strtoul(rest, &end, 10);
        options->block[axis] = (unsigned)size;
        options->arguments_overlap = !strcmp(end, CPU_BLOCK_OVERLAP);
        bool ends_well = axis < AXIS_COUNT - 1 ? *end == ',' : !*end || options->arguments_overlap;
        if (!size || size > MAX_THREADS || !ends_well || block_threads(options) > MAX_THREADS)
            fail_at(NULL, "--block takes X,Y,Z of at most %d threads, line or any, not '%s'",
                    MAX_THREADS, text);
        rest = end + 1;
    }
}

static void parse_checks(struct cpu_options *options, const char *text)
{
    options->checks = (unsigned)strtoul(text, NULL, 10) & CHECK_ALL;
    if (string_ends_with(text, ",debug"))
        options->breakpoints = options->debug = true;
}

static struct arguments parse_arguments(int argc, char **argv)
{
    struct arguments arguments = {.cpu = "native", .options.arguments_overlap = true};
    struct cpu_options *options = &arguments.options;
    for (int i = 1; i < argc; i++) {
        const char *value;
        if ((value = string_after(argv[i], "--kernel=")))
            arguments.kernel = value;
        else if ((value = string_after(argv[i], "--family=")))
            arguments.family = value;
        else if ((value = string_after(argv[i], "--cpu=")))
            arguments.cpu = value;
        else if ((value = string_after(argv[i], "--block=")))
            parse_block(options, value);
        else if ((value = string_after(argv[i], "--check=")))
            parse_checks(options, value);
        else if ((value = string_after(argv[i], "--strategy=")))
            options->forced |= strategies_parse(value);
        else if (!strcmp(argv[i], "--debug"))
            options->breakpoints = options->debug = true;
        else if (!strcmp(argv[i], COMPILER_MAY_BE_QUICK))
            options->may_be_quick = true;
        else if (!strcmp(argv[i], COMPILER_MAY_BE_LEAN))
            options->may_be_lean = true;
        else if (!strcmp(argv[i], "--explain"))
            options->explain = true;
        else if ((value = string_after(argv[i], "--passes=")))
            arguments.passes = value;
        else if (!strcmp(argv[i], "--list-passes"))
            arguments.list_passes = true;
        else if (!strcmp(argv[i], "-o") && i + 1 < argc)
            arguments.output = argv[++i];
        else if (argv[i][0] != '-')
            arguments.input = argv[i];
        else
            fail_at(NULL, "unknown option '%s'", argv[i]);
    }
    bool compiles = arguments.kernel && (arguments.output || options->explain);
    bool has_work = compiles || arguments.passes || arguments.list_passes;
    if (!has_work)
        fail_at(NULL, "%s", usage);
    options->may_be_quick |= options->explain;
    options->target = target_choose(arguments.family, arguments.cpu);
    return arguments;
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
    struct arguments arguments = parse_arguments(argc, argv);
    if (arguments.list_passes) {
        list_passes(cpu_passes);
        return 0;
    }
    limit_unrolling();
    struct unit unit;
    struct plan plan = {0};
    unit_load_kernel(&unit, arguments.input, arguments.kernel);
    unit.kernel_name = arguments.kernel;
    unit.options = &arguments.options;
    unit.plan = &plan;

    if (arguments.passes) {
        run_passes_by_name(&unit, cpu_passes, arguments.passes);
    } else if (arguments.options.explain) {
        run_passes(&unit, cpu_passes, TIER_PASS);
        explain_tier(&unit);
    } else {
        run_passes(&unit, cpu_passes, NULL);
        target_write_library(&unit, arguments.output);
        bool is_interim = arguments.options.quick && !stays_quick(&arguments.options);
        fputs(is_interim ? COMPILER_WAS_QUICK : COMPILER_SUCCEEDED, stdout);
    }
    return 0;
}
