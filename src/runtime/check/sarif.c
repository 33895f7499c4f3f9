/* Findings as SARIF 2.1.0, which editors and code-scanning services read. */
#include "runtime/check/findings.h"

#include <string.h>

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

/* Those of the sides from `first` up to `end` that have a line. */
static void add_locations(struct text *out, const struct side *first, const struct side *end)
{
    const char *separator = "";
    for (const struct side *side = first; side < end; side++) {
        if (!side->line)
            continue;
        text_printf(out, "%s{\"id\": %d, ", separator, (int)(side - first));
        add_message(out, text_string(&side->what));
        text_add(out, ", \"physicalLocation\": {\"artifactLocation\": {\"uri\": ");
        add_uri(out, text_string(&side->path));
        text_printf(out, "}, \"region\": {\"startLine\": %u}}}", side->line);
        separator = ", ";
    }
}

static void add_result(struct text *out, const struct finding *finding)
{
    const struct side *end = finding->sides + finding->side_count, *related = finding->sides;
    struct text message = {0};
    text_printf(&message, "%s %s", finding_rules[finding->kind].name, text_string(&finding->title));
    for (const struct side *side = finding->sides; side < end; side++)
        text_printf(&message, "\n%s", text_string(&side->what));
    while (related < end && !related++->line)
        continue;
    text_printf(out, "{\"ruleId\": \"%s\", \"level\": \"error\", \"occurrenceCount\": %llu, ",
                finding_rules[finding->kind].name, (unsigned long long)finding->count);
    add_message(out, text_string(&message));
    text_add(out, ", \"locations\": [");
    add_locations(out, finding->sides, related);
    text_add(out, "], \"relatedLocations\": [");
    add_locations(out, related, end);
    text_add(out, "]}");
    text_free(&message);
}

void sarif_format(struct text *out, struct finding *const *findings, size_t count)
{
    text_add(out, "{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": "
                  "{\"name\": \"Rosehip\", \"rules\": [");
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        text_printf(out, "%s\n{\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}}",
                    kind ? "," : "", finding_rules[kind].name, finding_rules[kind].summary);
    text_add(out, "]}},\n\"results\": [");
    for (size_t i = 0; i < count; i++) {
        text_add(out, i ? ",\n" : "\n");
        add_result(out, findings[i]);
    }
    text_add(out, "]}]}\n");
}
