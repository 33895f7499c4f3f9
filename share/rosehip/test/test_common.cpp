#include "test_common.h"

size_t N = size_t(4) << 20;
char memsetval = 0x42;
int iterations = 1;
unsigned blocksPerCU = 6, threadsPerBlock = 256, p_verbose = 0;
int p_gpuDevice = 0, p_tests = -1;

namespace HipTest
{

template <typename T> static int parse(const char *text, T *out, bool scales = false)
{
    static const char scaleLetters[] = "KMG";
    char *end;
    long long number = strtoll(text, &end, 0);
    const char *scale = scales && *end ? strchr(scaleLetters, toupper(*end)) : nullptr;
    *out = T(scale ? number << 10 * (scale - scaleLetters + 1) : number);
    return end != text && !end[scale != nullptr];
}

int parseSize(const char *text, size_t *out)
{
    return parse(text, out, true);
}
int parseUInt(const char *text, unsigned *out)
{
    return parse(text, out);
}
int parseInt(const char *text, int *out)
{
    return parse(text, out);
}

int parseStandardArguments(int argc, char *argv[], bool failOnUnknown)
{
    int kept = 1;
    for (int i = 1; i < argc; i++) {
        const char *option = argv[i];
        auto takes = [&](const char *name, auto *setting) {
            if (strcmp(option, name) != 0)
                return false;
            if (++i == argc || !parse(argv[i], setting, true))
                failed("%s needs a number", name);
            return true;
        };
        if (takes("--N", &N) || takes("-N", &N) || takes("--memsetval", &memsetval) ||
            takes("--iterations", &iterations) || takes("-i", &iterations) ||
            takes("--blocksPerCU", &blocksPerCU) || takes("--threadsPerBlock", &threadsPerBlock) ||
            takes("--gpu", &p_gpuDevice) || takes("-g", &p_gpuDevice) ||
            takes("--verbose", &p_verbose) || takes("-v", &p_verbose) ||
            takes("--tests", &p_tests) || takes("-t", &p_tests))
            continue;
        if (failOnUnknown)
            failed("unknown argument '%s'", option);
        argv[kept++] = argv[i];
    }
    return kept;
}

} // namespace HipTest
