/* `rosehip trace` gathers the records of a program and its children (see abi/trace_record.h). */
#include "tools/rosehip/commands.h"

#include "base/process.h"
#include "abi/trace_record.h"
#include "tools/common/scratch.h"
#include "tools/common/tool.h"
#include "base/file.h"

#include <errno.h>
#include <stdio.h>

static const char help[] =
    "Usage: rosehip trace [-o FILE] PROGRAM [ARGUMENT...]\n"
    "Runs a HIP program, writes a timeline of its calls, kernels and copies for Perfetto\n"
    "(default: rosehip-trace.json), and prints the time that each kernel took.\n";

struct total {
    char *kernel;
    unsigned long launches;
    double ns, longest_ns;
};
typedef ARRAY(struct total) total_list;

static void count_launch(total_list *totals, const char *kernel, double ns)
{
    size_t i = 0;
    while (i < totals->count && !equal(totals->items[i].kernel, kernel))
        i++;
    if (i == totals->count)
        need(array_push(totals, (struct total){.kernel = formatted("%s", kernel)}));
    struct total *total = &totals->items[i];
    total->launches++;
    total->ns += ns;
    total->longest_ns = ns > total->longest_ns ? ns : total->longest_ns;
}

static void write_timeline(FILE *records, FILE *timeline, total_list *totals)
{
    const char *separator = "";
    char *line = NULL;
    size_t capacity = 0;
    fputs("{\"displayTimeUnit\": \"ns\", \"traceEvents\": [\n", timeline);
    while (getline(&line, &capacity, records) > 0) {
        char *event = line;
        const char *ns = strsep(&event, "\t"), *kernel = strsep(&event, "\t");
        /* A process that was killed may have left half a line. */
        if (!event || strchr(event, '\t') || !string_ends_with(event, "}}\n"))
            continue;
        if (*kernel)
            count_launch(totals, kernel, strtod(ns, NULL));
        fprintf(timeline, "%s%s", separator, event);
        separator = ",";
    }
    fputs("]}\n", timeline);
    free(line);
}

static int by_falling_time(const void *a, const void *b)
{
    double first = ((const struct total *)a)->ns, second = ((const struct total *)b)->ns;
    return (first < second) - (first > second);
}

static void print_totals(const total_list *totals)
{
    if (!totals->count) {
        fputs("No kernel ran.\n", stderr);
        return;
    }
    double all_ns = 0;
    for (size_t i = 0; i < totals->count; i++)
        all_ns += totals->items[i].ns;
    qsort(totals->items, totals->count, sizeof *totals->items, by_falling_time);
    fprintf(stderr, "%6s %11s %9s %12s %12s  %s\n", "share", "total ms", "launches", "mean us",
            "longest us", "kernel");
    for (const struct total *total = totals->items; total < totals->items + totals->count; total++)
        fprintf(stderr, "%5.1f%% %11.3f %9lu %12.1f %12.1f  %s\n",
                all_ns > 0 ? 100 * total->ns / all_ns : 0, total->ns / 1e6, total->launches,
                total->ns / 1e3 / (double)total->launches, total->longest_ns / 1e3, total->kernel);
}

int trace_command(int argc, char **argv)
{
    (void)argc;
    const char *output = "rosehip-trace.json";
    for (argv++; *argv && **argv == '-'; argv++) {
        if (asks_for_help(*argv)) {
            fputs(help, stdout);
            return 0;
        }
        if (equal(*argv, "--")) {
            argv++;
            break;
        }
        if (equal(*argv, "-o") && argv[1])
            output = *++argv;
        else if (!(output = string_after(*argv, "--output=")))
            die("unknown option '%s'; see `rosehip trace --help`", *argv);
    }
    if (!*argv)
        die("no program was given; see `rosehip trace --help`");

    /* A bad path shows now, but an earlier timeline stays until there is a new one. */
    FILE *timeline = fopen(output, "ae");
    if (!timeline)
        die("cannot write %s: %s", output, strerror(errno));
    scratch_start();
    const char *path = scratch_path("records");
    FILE *records = fopen(path, "w+e");
    if (!records)
        die("cannot write %s: %s", path, strerror(errno));
    path = path_absolute(path);
    need(path && setenv(TRACE_RECORDS_VARIABLE, path, true) == 0);
    struct process_result result =
        scratch_run((struct process){.argv = (const char *const *)argv}, 0);
    if (result.end == PROCESS_NOT_STARTED)
        die("cannot run %s: %s", *argv, strerror(result.code));

    total_list totals = {0};
    if ((timeline = freopen(output, "w", timeline)))
        write_timeline(records, timeline, &totals);
    if (!timeline || ferror(timeline) || fclose(timeline) != 0)
        die("cannot write %s: %s", output, strerror(errno));
    fclose(records);
    print_totals(&totals);
    fprintf(stderr, "The timeline is in %s, for https://ui.perfetto.dev\n", output);
    return result.end == PROCESS_SIGNALLED ? 128 + result.code : result.code;
}
