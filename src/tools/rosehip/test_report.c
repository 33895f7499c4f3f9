/* Results as lines for a person and as JUnit XML. */
#include "tools/rosehip/test.h"

#include <locale.h>
#include <stdio.h>
#include <wchar.h>

enum { MOST_OUTPUT_SHOWN = 16384 };

/* The start has a compiler's first error, and the end a test's last words. */
static char *shortened(const char *output)
{
    size_t size = strlen(output), half = MOST_OUTPUT_SHOWN / 2;
    if (size <= MOST_OUTPUT_SHOWN)
        return formatted("%s", output);
    return formatted("%.*s\n[%zu bytes left out]\n%s", (int)half, output, size - 2 * half,
                     output + size - half);
}

void test_report(const struct test_job *job, const struct test_result *result)
{
    static const char *const labels[] = {"ok  ", "FAIL", "skip"};
    flockfile(stdout);
    printf("%s %s", labels[result->verdict], result->name);
    if (job->arch)
        printf(" [%s]", job->arch);
    if (result->reason)
        printf(": %s", result->reason);
    printf(" (%.1f s)\n", result->seconds);
    if (result->verdict == VERDICT_FAILED || job->settings->verbose) {
        char *output = shortened(result->output), *rest = output;
        while (rest && *rest)
            printf("    %s\n", strsep(&rest, "\n"));
        free(output);
    }
    fflush(stdout);
    funlockfile(stdout);
}

/* A test may print any bytes, but XML takes only some characters. */
static void add_escaped(struct text *xml, const char *text)
{
    for (size_t left = strlen(text), size; left; text += size, left -= size) {
        wchar_t c = 0;
        size = mbrtowc(&c, text, left, &(mbstate_t){0});
        if (size > left) {
            size = 1;
            c = 0;
        }
        bool allowed =
            c == '\t' || c == '\n' || (c >= ' ' && c < 0xfffe) || (c > 0xffff && c <= 0x10ffff);
        if (!allowed)
            text_add(xml, c == '\r' ? "" : "&#xfffd;");
        else if (c > '~' || strchr("<>&\"", (char)c))
            text_printf(xml, "&#x%x;", (unsigned)c);
        else
            text_append(xml, text, 1);
    }
}

static void add_case(struct text *xml, const struct test_job *job, const struct test_result *result)
{
    text_add(xml, "  <testcase classname=\"");
    add_escaped(xml, job->arch ? formatted("%s [%s]", job->path, job->arch) : job->path);
    text_add(xml, "\" name=\"");
    add_escaped(xml, result->name);
    text_printf(xml, "\" time=\"%.3f\">", result->seconds);
    if (result->verdict != VERDICT_PASSED) {
        const char *element = result->verdict == VERDICT_FAILED ? "failure" : "skipped";
        text_printf(xml, "<%s message=\"", element);
        add_escaped(xml, result->reason);
        text_add(xml, "\">");
        add_escaped(xml, shortened(result->output));
        text_printf(xml, "</%s>", element);
    }
    text_add(xml, "</testcase>\n");
}

void test_write_junit(const char *path, const struct test_job *jobs, size_t count)
{
    struct text cases = {0};
    unsigned counts[VERDICT_COUNT] = {0}, total = 0;
    setlocale(LC_CTYPE, "C.UTF-8");
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < jobs[i].results.count; j++, total++) {
            counts[jobs[i].results.items[j].verdict]++;
            add_case(&cases, &jobs[i], &jobs[i].results.items[j]);
        }
    }
    need(!cases.failed);
    const char *xml =
        formatted("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                  "<testsuite name=\"rosehip\" tests=\"%u\" failures=\"%u\" "
                  "skipped=\"%u\">\n%s</testsuite>\n",
                  total, counts[VERDICT_FAILED], counts[VERDICT_SKIPPED], text_string(&cases));
    write_or_die(path, xml, strlen(xml));
}
