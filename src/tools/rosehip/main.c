#include "tools/rosehip/commands.h"

#include "base/prefix.h"
#include "tools/common/tool.h"
#include "tools/common/version.h"

#include <stdio.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"test", test_command, "Build and run GPU tests"},
    {"check", check_command, "Run a program, and find its memory errors and races"},
    {"trace", trace_command, "Run a program, and write a timeline of its calls and kernels"},
    {"info", info_command, "Show the device that programs will get, and what this machine lacks"},
    {"cache", cache_command, "Show, clear or fill the kernel cache"},
    {"explain", explain_command, "Show the lines of kernels that became slow code"},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: rosehip COMMAND [ARGUMENT...]\n\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    fputs("\n`rosehip COMMAND --help` says more.\n", stream);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return 1;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (equal(argv[1], commands[i].name))
            return commands[i].run(argc - 1, argv + 1);
    if (equal(argv[1], "--version"))
        puts("Rosehip " ROSEHIP_VERSION " (HIP " HIP_VERSION_TEXT ")");
    else if (asks_for_help(argv[1]) || equal(argv[1], "help"))
        print_usage(stdout);
    else
        die("unknown command '%s'; see `rosehip --help`", argv[1]);
    return 0;
}
