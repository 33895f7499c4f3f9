#include "tools/rosehip/commands.h"

#include "base/bundle_format.h"
#include "base/cache.h"
#include "tools/common/tool.h"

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

static const char *block_shape(const char *text)
{
    unsigned long sizes[] = {1, 1, 1};
    char *end = NULL;
    for (size_t i = 0; i < COUNT_OF(sizes) && (!end || *end == ','); i++)
        sizes[i] = strtoul(end ? end + 1 : text, &end, 10);
    double threads = (double)sizes[0] * (double)sizes[1] * (double)sizes[2];
    if (*end || threads < 1 || threads > 1024)
        die("--block takes X[,Y[,Z]] with 1 to 1024 threads in all, not '%s'", text);
    return formatted("%lu,%lu,%lu", sizes[0], sizes[1], sizes[2]);
}

/* Returns the number of kernels that could not be compiled. */
static unsigned fill_image(const struct bundle_image *image, const struct strings *blocks)
{
    unsigned failures = 0;
    for (uint32_t k = 0; k < image->kernel_count; k++) {
        bool compiled = true;
        for (size_t b = 0; b < blocks->count && compiled; b++) {
            struct cache_entry entry;
            struct text errors = {0};
            compiled = cache_get_cpu_kernel(image, image->kernels[k].name, blocks->items[b], NULL,
                                            CACHE_COMPILE, &entry, &errors);
            fputs(text_string(&errors), stderr);
            if (compiled && !entry.path)
                die("cannot store a kernel in the cache, %s", cache_summary());
            cache_entry_free(&entry);
            text_free(&errors);
        }
        failures += !compiled;
    }
    return failures;
}

/* A program holds a bundle for each of its HIP objects. */
static unsigned fill_file(const char *path, const struct strings *blocks)
{
    struct text file = read_or_die(path);
    const char *next = file.data, *end = next + file.size;
    unsigned kernels = 0, failures = 0;
    enum bundle_status fault = BUNDLE_FOREIGN;
    for (; (next = memmem(next, end - next, BUNDLE_MAGIC, strlen(BUNDLE_MAGIC))); next++) {
        struct bundle *bundle;
        fault = bundle_parse(next, end - next, &bundle);
        for (uint32_t i = 0; bundle && i < bundle->image_count; i++) {
            kernels += bundle->images[i].kernel_count;
            failures += fill_image(&bundle->images[i], blocks);
        }
        bundle_free(bundle);
    }
    if (!kernels)
        die("%s: %s", path,
            fault == BUNDLE_OK || fault == BUNDLE_FOREIGN ? "it has no kernels built by Rosehip"
                                                          : bundle_status_text(fault));
    printf("%s: %u of %u kernels are in the cache\n", path, kernels - failures, kernels);
    text_free(&file);
    return failures;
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
    for (size_t i = 0; i < files.count; i++)
        failures += fill_file(files.items[i], &blocks);
    return failures != 0;
}

int cache_command(int argc, char **argv)
{
    const char *action = argc > 1 ? argv[1] : "show";
    if (equal(action, "fill"))
        return fill(argv + 2);
    if (argc > 2 || (!equal(action, "show") && !equal(action, "clear"))) {
        bool asked = equal(argv[argc - 1], "--help");
        fputs(help, asked ? stdout : stderr);
        return !asked;
    }
    int error = equal(action, "clear") ? cache_clear() : 0;
    if (error)
        die("cannot clear the cache: %s", strerror(error));
    puts(cache_summary());
    return 0;
}
