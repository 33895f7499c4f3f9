/* hipconfig tells build scripts what ROCm's does: one value for each option, with no newline. */
#include "tools/common/tool.h"
#include "tools/common/version.h"

#include <stdio.h>

struct setting {
    const char *brief, *option, *label, *value;
};

static void print_all(const struct setting *settings, size_t count, bool as_help)
{
    if (as_help)
        puts("Usage: hipconfig [OPTION...]\n"
             "  -f, --full           All of these values (the default)\n"
             "  -n, --newline        End the output with a newline");
    for (size_t i = 0; i < count; i++) {
        if (as_help)
            printf("  %s, %-17s%s\n", settings[i].brief, settings[i].option, settings[i].label);
        else
            printf("%-15s: %s\n", settings[i].label, settings[i].value);
    }
}

int main(int argc, char **argv)
{
    const struct setting settings[] = {
        {"-v", "--version", "HIP version", HIP_VERSION_TEXT},
        {"-p", "--path", "HIP_PATH", installed("")},
        {"-R", "--rocmpath", "ROCM_PATH", installed("")},
        {"-l", "--hipclangpath", "HIP_CLANG_PATH", installed("llvm/bin")},
        {"-P", "--platform", "HIP_PLATFORM", "amd"},
        {"-c", "--compiler", "HIP_COMPILER", "clang"},
        {"-r", "--runtime", "HIP_RUNTIME", "rocclr"},
        {"-C", "--cpp_config", "CPP_CONFIG",
         formatted("-D__HIP_PLATFORM_AMD__= -I%s", installed("include"))},
    };
    bool newline = false;
    const char *separator = "";
    for (int i = 1; i < argc; i++) {
        const char *word = argv[i];
        size_t at = 0;
        while (at < COUNT_OF(settings) && !equal(word, settings[at].brief) &&
               !equal(word, settings[at].option))
            at++;
        bool wants_help = asks_for_help(word);
        if (at < COUNT_OF(settings)) {
            printf("%s%s", separator, settings[at].value);
            separator = " ";
        } else if (equal(word, "-n") || equal(word, "--newline")) {
            newline = true;
        } else if (wants_help || equal(word, "-f") || equal(word, "--full")) {
            print_all(settings, COUNT_OF(settings), wants_help);
        } else {
            die("unknown option '%s'; see `hipconfig --help`", word);
        }
    }
    if (argc < 2)
        print_all(settings, COUNT_OF(settings), false);
    if (newline)
        putchar('\n');
    return 0;
}
