#include "tools/rosehip/commands.h"

#include "base/machine/machine.h"
#include "base/prefix.h"
#include "base/process.h"
#include "tools/common/tool.h"
#include "tools/rosehip/kernels.h"

#include <stdio.h>

static const char help[] =
    "Usage: rosehip explain [--block=X,Y,Z] [--kernel=TEXT] FILE...\n"
    "\n"
    "For each kernel of the programs, libraries or code objects, shows the source lines that "
    "became\n"
    "gathers, scatters or lane-by-lane code on this CPU, or on the one in ROSEHIP_CPU, and why.\n"
    "The code depends on the block's shape; without --block a usual one is assumed. --kernel "
    "keeps\n"
    "the kernels whose mangled name contains TEXT.\n";

struct request {
    const char *block, *kernel;
    unsigned matches;
};

static bool explain_kernel(const struct bundle_image *image, const struct bundle_kernel *kernel,
                           void *context)
{
    struct request *request = context;
    if (!strstr(kernel->name, request->kernel))
        return true;
    request->matches++;
    const char *cpu = getenv("ROSEHIP_CPU");
    const char *argv[] = {installed(PREFIX_KERNEL_COMPILER),
                          "cpu",
                          "--explain",
                          formatted("--kernel=%s", kernel->name),
                          formatted("--block=%s", request->block),
                          formatted("--family=%s", machine_family()),
                          formatted("--cpu=%s", cpu && *cpu ? cpu : "native"),
                          formatted("--strategy=%s", getenv("ROSEHIP_STRATEGY") ?: ""),
                          NULL};
    struct process compiler = {
        .argv = argv, .input = image->bitcode, .input_size = image->bitcode_size};
    struct process_result result = process_run(&compiler);
    if (result.end == PROCESS_NOT_STARTED)
        die("cannot start %s: %s", argv[0], strerror(result.code));
    return process_succeeded(result);
}

int explain_command(int argc, char **argv)
{
    struct request request = {.block = "usual", .kernel = ""};
    struct strings files = {0};
    for (int i = 1; i < argc; i++) {
        const char *value;
        if (asks_for_help(argv[i])) {
            fputs(help, stdout);
            return 0;
        }
        if ((value = string_after(argv[i], "--block=")))
            request.block = block_shape(value);
        else if ((value = string_after(argv[i], "--kernel=")))
            request.kernel = value;
        else if (string_after(argv[i], "--"))
            die("unknown option '%s'; see `rosehip explain --help`", argv[i]);
        else
            strings_add(&files, argv[i]);
    }
    if (!files.count)
        die("`rosehip explain` needs a file");
    unsigned failures = 0;
    for (size_t i = 0; i < files.count; i++)
        failures += visit_kernels(files.items[i], explain_kernel, &request).failed;
    if (!request.matches)
        die("no kernel's name contains '%s'", request.kernel);
    return failures != 0;
}
