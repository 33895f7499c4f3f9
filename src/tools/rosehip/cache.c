#include "tools/rosehip/commands.h"

#include "base/cache.h"
#include "tools/common/tool.h"
#include "tools/rosehip/kernels.h"

#include <inttypes.h>
#include <stdio.h>

static const char help[] =
    "Usage: rosehip cache [show]\n"
    "       rosehip cache clear\n"
    "       rosehip cache fill [--block=X,Y,Z]... FILE...\n"
    "\n"
    "`fill` compiles every kernel of the programs, libraries or code objects for this CPU, or for\n"
    "the one in ROSEHIP_CPU, so that they then run with no LLVM installed. The code serves any\n"
    "block; each --block adds faster code for that shape.\n";

const char *cache_summary(void)
{
    const char *folder = cache_folder();
    struct cache_usage usage;
    int error = cache_measure(&usage);
    if (!folder)
        return "none: set ROSEHIP_CACHE_DIR or HOME";
    if (error)
        return formatted("%s: %s", folder, strerror(error));
    return formatted("%s: %" PRIu64 " entries, %.1f of %.0f MiB", folder, usage.entries,
                     (double)usage.bytes / (1 << 20), (double)cache_size_limit() / (1 << 20));
}

static bool fill_kernel(const struct bundle_image *image, const struct bundle_kernel *kernel,
                        void *context)
{
    const struct strings *blocks = context;
    bool compiled = true;
    for (size_t b = 0; b < blocks->count && compiled; b++) {
        struct cache_entry entry;
        struct text errors = {0};
        compiled = cache_get_cpu_kernel(image, kernel->name, blocks->items[b], NULL, CACHE_COMPILE,
                                        &entry, &errors);
        fputs(text_string(&errors), stderr);
        if (compiled && !entry.path)
            die("cannot store a kernel in the cache, %s", cache_summary());
        cache_entry_free(&entry);
        text_free(&errors);
    }
    return compiled;
}

static int fill(char **words)
{
    struct strings blocks = {0}, files = {0};
    STRINGS_ADD(&blocks, "any", "line");
    for (; *words; words++) {
        const char *shape = string_after(*words, "--block=");
        strings_add(shape ? &blocks : &files, shape ? block_shape(shape) : *words);
    }
    if (!files.count)
        die("`rosehip cache fill` needs a file");
    unsigned failures = 0;
    for (size_t i = 0; i < files.count; i++) {
        struct kernel_counts counts = visit_kernels(files.items[i], fill_kernel, &blocks);
        printf("%s: %u of %u kernels are in the cache\n", files.items[i],
               counts.all - counts.failed, counts.all);
        failures += counts.failed;
    }
    return failures != 0;
}

int cache_command(int argc, char **argv)
{
    const char *action = argc > 1 ? argv[1] : "show";
    if (equal(action, "fill"))
        return fill(argv + 2);
    if (argc > 2 || (!equal(action, "show") && !equal(action, "clear"))) {
        bool asked = asks_for_help(argv[argc - 1]);
        fputs(help, asked ? stdout : stderr);
        return !asked;
    }
    int error = equal(action, "clear") ? cache_clear() : 0;
    if (error)
        die("cannot clear the cache: %s", strerror(error));
    puts(cache_summary());
    return 0;
}
