#include "runtime/check/findings.h"

#include "base/file.h"
#include "base/hash.h"
#include "runtime/check/check.h"
#include "runtime/check/objects.h"
#include "runtime/check/operation.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { BUCKETS = 256, LONGEST_SOURCE_LINE = 200, EXIT_WAIT_MS = 10000 };

const struct finding_rule finding_rules[FINDING_KIND_COUNT] = {
    {"out-of-bounds", "An access leaves the object that its pointer came from"},
    {"use-after-free", "A kernel uses memory that has been freed"},
    {"misaligned", "An address is not a multiple of its type's alignment"},
    {"uninitialized", "A value from memory that was never written is used"},
    {"race", "Nothing orders two accesses, one of which is a write"},
    {"barrier", "Threads that are still running disagree about a barrier"},
    {"inactive-lane", "A shuffle or a matrix instruction needs a lane that is not active"},
    {"leak", "An allocation is still alive at exit"},
    {"unchecked", "The checker had to give up on something"},
};

struct suppression {
    int kind; /* FINDING_KIND_COUNT for any */
    const char *pattern;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic(struct finding *) buckets[BUCKETS]; /* read without the lock */
static ARRAY(struct finding *) published;
static struct text suppression_text;
static ARRAY(struct suppression) suppressions;
static char *sarif_pattern;

static char *trimmed(char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    for (size_t size = strlen(text); size && isspace((unsigned char)text[size - 1]);)
        text[--size] = '\0';
    return text;
}

static char *after_bom(char *text)
{
    return text && string_after(text, "\xef\xbb\xbf") ? text + 3 : text;
}

/* A # within a word is no comment: a lambda's name has one. */
static char *without_comment(char *line)
{
    char *mark = strchr(line, '#');
    while (mark && mark != line && !isspace((unsigned char)mark[-1]))
        mark = strchr(mark + 1, '#');
    if (mark)
        *mark = '\0';
    return line;
}

static hipError_t read_suppressions(const char *path)
{
    int error = file_read(path, FILE_NO_LIMIT, &suppression_text);
    if (error) {
        report("cannot read the suppressions in %s: %s", path, strerror(error));
        return hipErrorNotInitialized;
    }
    char *rest = after_bom(suppression_text.data), *line;
    for (unsigned number = 1; (line = strsep(&rest, "\n")); number++) {
        line = trimmed(without_comment(line));
        if (!*line)
            continue;
        const char *name = trimmed(strsep(&line, ":"));
        struct suppression suppression = {0, line ? trimmed(line) : ""};
        while (suppression.kind < FINDING_KIND_COUNT &&
               strcmp(name, finding_rules[suppression.kind].name) != 0)
            suppression.kind++;
        if (!*suppression.pattern ||
            (suppression.kind == FINDING_KIND_COUNT && strcmp(name, "*") != 0)) {
            report("%s:%u: a suppression is KIND:PATTERN, such as race:reduce*", path, number);
            return hipErrorNotInitialized;
        }
        check_need(array_push(&suppressions, suppression));
    }
    return hipSuccess;
}

/* The pattern may stand for the whole name, or for what precedes its arguments or its template's.
 */
static bool matches_function(const char *pattern, const char *function)
{
    struct text name = {0};
    function = string_after(function, "void ") ?: function;
    const char *start = string_after(function, "(anonymous namespace)::") ?: function;
    text_append(&name, start, strcspn(start, "(< "));
    bool found = !strcmp(pattern, function) || !fnmatch(pattern, function, 0) ||
                 !fnmatch(pattern, text_string(&name), 0);
    text_free(&name);
    return found;
}

/* It may also stand for the last parts of a file's path, with or without the line. */
static bool matches_file(const char *pattern, const struct side *side)
{
    struct text place = {0};
    bool found = false;
    text_add(&place, text_string(&side->path));
    for (int with_line = 0; with_line < 2 && place.size; with_line++) {
        for (const char *tail = place.data; tail; tail = strchr(tail + 1, '/'))
            found |= !fnmatch(pattern, tail, 0) || !fnmatch(pattern, tail + (*tail == '/'), 0);
        text_printf(&place, ":%u", side->line);
    }
    text_free(&place);
    return found;
}

static bool is_suppressed(const struct finding *finding)
{
    for (size_t i = 0; i < suppressions.count; i++) {
        const struct suppression *suppression = &suppressions.items[i];
        if (suppression->kind != FINDING_KIND_COUNT && suppression->kind != (int)finding->kind)
            continue;
        if (finding->kind == FINDING_UNCHECKED &&
            !fnmatch(suppression->pattern, text_string(&finding->title), 0))
            return true;
        for (const struct side *side = finding->sides; side < finding->sides + finding->side_count;
             side++)
            if (matches_function(suppression->pattern, text_string(&side->function)) ||
                matches_file(suppression->pattern, side))
                return true;
    }
    return false;
}

/* It is written after every finding, since a program with a fault may never reach its exit. */
static bool write_sarif(void)
{
    if (!sarif_pattern)
        return true;
    struct text sarif = {0};
    char *path = path_for_process(sarif_pattern);
    sarif_format(&sarif, published.items, published.count);
    check_need(path && !sarif.failed);
    int error = file_write(path, sarif.data, sarif.size);
    if (error)
        report("cannot write %s: %s", path, strerror(error));
    text_free(&sarif);
    free(path);
    return !error;
}

static void forget_in_child(void)
{
    published.count = 0;
    for (size_t i = 0; i < BUCKETS; i++)
        buckets[i] = NULL;
    if (sarif_pattern && !strstr(sarif_pattern, "%p"))
        sarif_pattern = NULL;
}

hipError_t findings_configure(void)
{
    const char *suppressed = getenv("ROSEHIP_CHECK_SUPPRESSIONS");
    const char *sarif = getenv("ROSEHIP_CHECK_SARIF");
    if (suppressed && *suppressed)
        TRY(read_suppressions(suppressed));
    if (sarif && *sarif)
        check_need((sarif_pattern = path_absolute(sarif)) != NULL);
    hold_across_fork(&lock, RANK_CHECK);
    pthread_atfork(NULL, NULL, forget_in_child);
    return write_sarif() ? hipSuccess : hipErrorNotInitialized;
}

static bool count_repeat(enum finding_kind kind, uint64_t key)
{
    for (struct finding *finding = buckets[key % BUCKETS]; finding; finding = finding->next_alike) {
        if (finding->key == key && finding->kind == kind) {
            atomic_fetch_add_explicit(&finding->count, 1, memory_order_relaxed);
            return true;
        }
    }
    return false;
}

struct finding *finding_open(enum finding_kind kind, uint64_t place, uint64_t other_place)
{
    uint64_t low = place < other_place ? place : other_place;
    uint64_t key = low * UINT64_C(0x9e3779b97f4a7c15) + (place ^ other_place ^ low);
    if (count_repeat(kind, key))
        return NULL;
    struct finding *finding = NULL;
    pthread_mutex_lock(&lock);
    if (!count_repeat(kind, key)) {
        check_need((finding = calloc(1, sizeof *finding)) != NULL);
        *finding = (struct finding){kind, key, .count = 1, .next_alike = buckets[key % BUCKETS]};
        buckets[key % BUCKETS] = finding;
    }
    pthread_mutex_unlock(&lock);
    return finding;
}

static void add_source_line(struct text *out, const struct side *side)
{
    enum { LARGEST_SOURCE = 64 << 20 };
    struct text source = {0};
    file_read(text_string(&side->path), LARGEST_SOURCE, &source);
    char *rest = after_bom(source.data), *line = NULL;
    for (unsigned number = 0; number < side->line; number++)
        line = strsep(&rest, "\n");
    if (line)
        text_printf(out, ": %.*s", LONGEST_SOURCE_LINE, trimmed(line));
    text_free(&source);
}

static const char *without_folder(const char *path, const char *folder)
{
    const char *rest = folder ? string_after(path, folder) : NULL;
    return rest && *rest == '/' ? rest + 1 : path;
}

static void print(const struct finding *finding)
{
    char *folder = getcwd(NULL, 0);
    struct text message = {0};
    text_printf(&message, "%s %s", finding_rules[finding->kind].name, text_string(&finding->title));
    for (const struct side *side = finding->sides; side < finding->sides + finding->side_count;
         side++) {
        text_printf(&message, "\n  %s", text_string(&side->what));
        if (!side->line)
            continue;
        text_printf(&message, "\n    %s:%u", without_folder(text_string(&side->path), folder),
                    side->line);
        add_source_line(&message, side);
    }
    report("%s", text_string(&message));
    text_free(&message);
    free(folder);
}

void finding_publish(struct finding *finding)
{
    if (is_suppressed(finding))
        return;
    print(finding);
    pthread_mutex_lock(&lock);
    check_need(array_push(&published, finding));
    write_sarif();
    pthread_mutex_unlock(&lock);
}

void finding_give_up(const char *what)
{
    struct finding *finding = finding_open(FINDING_UNCHECKED, hash_of(what, strlen(what)).low, 0);
    if (!finding)
        return;
    text_add(&finding->title, what);
    finding_publish(finding);
}

/* What a kernel would be found to do must not depend on whether the program waits for it. */
static void await_operations(void)
{
    bool idle = false;
    for (int waited = 0; !idle && waited < EXIT_WAIT_MS; waited++) {
        pthread_mutex_lock(&order_lock);
        idle = operations_collect();
        pthread_mutex_unlock(&order_lock);
        if (!idle)
            usleep(1000);
    }
    if (!idle)
        finding_give_up("work that was still running 10 seconds after the program's exit");
}

/* This library's destructors run after the program's own, which may still free memory. */
__attribute__((destructor)) static void finish(void)
{
    if (!active_checks)
        return;
    if (runtime_start() == hipSuccess)
        await_operations();
    if (active_checks & CHECK_LEAK)
        objects_report_leaks();
    pthread_mutex_lock(&lock);
    if (published.count) {
        uint64_t count = 0;
        for (size_t i = 0; i < published.count; i++)
            count += published.items[i]->count;
        write_sarif();
        fflush(NULL);
        report("%zu finding%s, seen %llu time%s", published.count, published.count > 1 ? "s" : "",
               (unsigned long long)count, count > 1 ? "s" : "");
        _exit(CHECK_EXIT_STATUS);
    }
    pthread_mutex_unlock(&lock);
}
