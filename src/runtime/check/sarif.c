/* The processes of one run may share a file. Its head names the run, and each result is a line that
 * starts with the name of its process, so a process can replace its own and keep the others. */
#include "runtime/check/sarif.h"

#include "base/file.h"
#include "runtime/check/operation.h"
#include "runtime/check/outcome.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define RESULT_START "{\"properties\": {\"process\": "

struct results {
    struct finding *const *findings;
    size_t count;
};

static char *path_pattern;
static uint64_t started_ns; /* tells this program from one that had the process before an exec */

static void add_message(struct text *out, const char *message)
{
    text_add(out, "\"message\": {\"text\": ");
    text_add_json(out, message);
    text_add(out, "}");
}

static void add_uri(struct text *out, const char *path)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    text_add(out, *path == '/' ? "\"file://" : "\"");
    for (; *path; path++)
        text_printf(out, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    text_add(out, "\"");
}

/* The members of a location, but for its id and message. */
static void add_place(struct text *out, const struct frame *frame)
{
    if (frame->path) {
        text_add(out, "\"physicalLocation\": {\"artifactLocation\": {\"uri\": ");
        add_uri(out, frame->path);
        text_printf(out, "}, \"region\": {\"startLine\": %u}}, ", frame->line);
    }
    text_add(out, "\"logicalLocations\": [{\"fullyQualifiedName\": ");
    text_add_json(out, *frame->function->full ? frame->function->full : frame->offset ?: "");
    text_add(out, "}]");
}

static bool has_line(const struct side *side)
{
    return side->frames.count && side->frames.items[0].path;
}

/* Those of the sides from `first` up to `end` that have a line. */
static void add_locations(struct text *out, const struct side *first, const struct side *end)
{
    const char *separator = "";
    for (const struct side *side = first; side < end; side++) {
        if (!has_line(side))
            continue;
        text_printf(out, "%s{\"id\": %d, ", separator, (int)(side - first));
        add_message(out, text_string(&side->what));
        text_add(out, ", ");
        add_place(out, &side->frames.items[0]);
        text_add(out, "}");
        separator = ", ";
    }
}

static void add_stacks(struct text *out, const struct finding *finding)
{
    const char *separator = "";
    FOR_SIDES (side, finding) {
        if (!side->frames.count)
            continue;
        text_printf(out, "%s{", separator);
        add_message(out, text_string(&side->what));
        text_add(out, ", \"frames\": [");
        for (size_t i = 0; i < side->frames.count; i++) {
            text_printf(out, "%s{\"location\": {", i ? ", " : "");
            add_place(out, &side->frames.items[i]);
            text_add(out, "}}");
        }
        text_add(out, "]}");
        separator = ", ";
    }
}

/* All but its start. */
static void add_result(struct text *out, const struct finding *finding)
{
    const struct side *end = finding->sides + finding->side_count, *related = finding->sides;
    struct text message = {0};
    text_printf(&message, "%s %s", finding_rules[finding->kind].name, text_string(&finding->title));
    FOR_SIDES (side, finding)
        text_printf(&message, "\n%s", text_string(&side->what));
    while (related < end && !has_line(related++))
        continue;
    text_printf(out, "\"ruleId\": \"%s\", \"level\": \"error\", \"occurrenceCount\": %llu, ",
                finding_rules[finding->kind].name, (unsigned long long)finding->count);
    add_message(out, text_string(&message));
    text_add(out, ", \"locations\": [");
    add_locations(out, finding->sides, related);
    text_add(out, "], \"relatedLocations\": [");
    add_locations(out, related, end);
    text_add(out, "], \"stacks\": [");
    add_stacks(out, finding);
    text_add(out, "]}");
    text_free(&message);
}

static void add_head(struct text *out)
{
    text_printf(out,
                "{\"version\": \"2.1.0\", \"runs\": [{\"properties\": {\"run\": \"%" PRIx64 "\"},\n"
                "\"tool\": {\"driver\": {\"name\": \"Rosehip\", \"rules\": [",
                outcome_run());
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        text_printf(out, "%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
                    kind ? "," : "", finding_rules[kind].name, finding_rules[kind].summary);
    text_add(out, "]}},\n\"results\": [");
}

static void replace_results(struct text *contents, void *data)
{
    const struct results *own = data;
    struct text out = {0};
    char *own_start = string_format(RESULT_START "\"%d-%" PRIx64 "\"}, ", getpid(), started_ns);
    add_head(&out);
    check_need(own_start && !out.failed);
    const char *separator = "\n";
    char *rest = (char *)string_after(text_string(contents), out.data), *line;
    while ((line = strsep(&rest, "\n"))) {
        if (!rest || !string_after(line, RESULT_START) || string_after(line, own_start))
            continue;
        text_add(&out, separator);
        text_append(&out, line, strlen(line) - (string_ends_with(line, ",") ? 1 : 0));
        separator = ",\n";
    }
    for (size_t i = 0; i < own->count; i++, separator = ",\n") {
        text_printf(&out, "%s%s", separator, own_start);
        add_result(&out, own->findings[i]);
    }
    text_add(&out, "\n]}]}\n");
    text_free(contents);
    *contents = out;
    free(own_start);
}

static bool update_file(struct results own)
{
    char *path = path_for_process(path_pattern);
    check_need(path);
    int error = file_update(path, replace_results, &own);
    if (error)
        report("cannot write %s: %s", path, strerror(error));
    free(path);
    return !error;
}

hipError_t sarif_configure(void)
{
    const char *pattern = getenv("ROSEHIP_CHECK_SARIF");
    if (!pattern || !*pattern)
        return hipSuccess;
    check_need((path_pattern = path_absolute(pattern)) != NULL);
    started_ns = now_ns();
    if (update_file((struct results){0}))
        return hipSuccess;
    free(path_pattern);
    path_pattern = NULL;
    return hipErrorNotInitialized;
}

void sarif_write(struct finding *const *findings, size_t count)
{
    if (path_pattern)
        update_file((struct results){findings, count});
}
