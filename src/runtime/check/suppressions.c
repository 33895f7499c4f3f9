/* A suppression is a pattern that someone wrote, or a *fingerprint* that the checker did: two
 * hashes of one stack. The first covers each frame's function and the text of its line, so it holds
 * in any checkout and while lines move. The second has the lines' numbers in place of their text,
 * and decides where the source cannot be read.
 *
 * Which of several racing accesses are found as a pair varies between runs. So each stack has a
 * fingerprint of its own, and a finding is known if all of its stacks are. */
#include "runtime/check/suppressions.h"

#include "base/file.h"
#include "base/hash.h"
#include "runtime/check/operation.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

enum { DIGITS = 12 };

struct fingerprint {
    char texts[HASH_HEX_SIZE], numbers[HASH_HEX_SIZE]; /* the first DIGITS of each count */
    bool lacks_source;
};

struct suppression {
    int kind; /* FINDING_KIND_COUNT for any */
    const char *pattern;
};

static struct text suppression_text;
static ARRAY(struct suppression) suppressions;
static char *written_path;

/* ---- Fingerprints ---- */

/* Lambdas are numbered in order, so a new one changes the names of others. Returns whether the name
 * is a lambda's. */
static bool add_unnumbered(struct text *out, const char *name)
{
    static const char *const marks[] = {"{lambda#", "'lambda", "$_"};
    bool is_lambda = false;
    while (*name) {
        const char *number = NULL;
        for (size_t i = 0; i < COUNT_OF(marks) && !number; i++)
            number = string_after(name, marks[i]);
        is_lambda |= number != NULL;
        if (number)
            name = number + strspn(number, "0123456789}'");
        else
            text_append(out, name++, 1);
    }
    return is_lambda;
}

/* Without its layout and its closing comment. */
static void add_code(struct text *out, const char *line)
{
    for (; *line && !string_after(line, "//"); line++)
        if (!isspace((unsigned char)*line))
            text_append(out, line, 1);
}

static void add_frame(struct text *out, const struct frame *frame, bool by_text)
{
    text_add(out, "\n");
    bool is_lambda = add_unnumbered(out, frame->function->bare);
    if (!by_text) {
        text_printf(out, " line %u", frame->line);
        return;
    }
    if (is_lambda && frame->heading)
        add_code(out, frame->heading); /* the nearest thing to a name that it has */
    text_printf(out, " twin %u ", frame->twins);
    add_code(out, frame->source);
}

static void hash_stack(const struct finding *finding, const frame_list *frames, bool by_text,
                       char out_hex[HASH_HEX_SIZE])
{
    struct text all = {0};
    text_add(&all, finding->subject);
    for (size_t i = 0; i < frames->count; i++)
        add_frame(&all, &frames->items[i], by_text && frames->items[i].source);
    check_need(!all.failed);
    hash_hex(hash_of(all.data, all.size), out_hex);
    text_free(&all);
}

static struct fingerprint fingerprint_of(const struct finding *finding, const frame_list *frames)
{
    struct fingerprint print = {0};
    hash_stack(finding, frames, true, print.texts);
    hash_stack(finding, frames, false, print.numbers);
    for (size_t i = 0; i < frames->count; i++)
        print.lacks_source |= frames->items[i].line && !frames->items[i].source;
    return print;
}

/* "@TEXTS-NUMBERS". One that was written without the source has the second hash twice. */
static bool matches_fingerprint(const char *pattern, const struct fingerprint *print)
{
    if (*pattern != '@' || strlen(pattern) != strlen("@-") + DIGITS + DIGITS)
        return false;
    const char *texts = pattern + 1, *numbers = texts + DIGITS + 1;
    return !strncmp(texts, print->texts, DIGITS) || !strncmp(texts, print->numbers, DIGITS) ||
           (print->lacks_source && !strncmp(numbers, print->numbers, DIGITS));
}

/* The stacks that tell the finding from others. There is at least one, which may be empty. */
static size_t find_own_stacks(const struct finding *finding, const frame_list *out[MOST_SIDES])
{
    static const frame_list empty;
    size_t count = 0;
    out[0] = &empty;
    FOR_SIDES (side, finding)
        if (!side->is_incidental && side->frames.count)
            out[count++] = &side->frames;
    return count ?: 1;
}

/* ---- Patterns ---- */

static bool matches_text(const char *pattern, const char *text)
{
    return *text && (!strcmp(pattern, text) || !fnmatch(pattern, text, 0));
}

/* The pattern may stand for any form of the name, or for all that precedes its first bracket. */
static bool matches_function(const char *pattern, const struct frame *frame)
{
    const struct name *name = frame->function;
    const char *whole = string_after(name->full, "void ") ?: name->full;
    const char *start = string_after(whole, "(anonymous namespace)::") ?: whole;
    char *head = strndup(start, strcspn(start, "(< "));
    char *placed = string_format("%s%s(%s)", whole, *whole ? " " : "", frame->offset ?: "");
    check_need(head && placed);
    const char *const forms[] = {name->symbol, name->full, whole, name->brief,
                                 name->tight,  name->bare, head,  frame->offset ? placed : ""};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        found |= matches_text(pattern, forms[i]);
    free(head);
    free(placed);
    return found;
}

/* It may also stand for the last parts of a file's path, with or without the line. */
static bool matches_file(const char *pattern, const struct frame *frame)
{
    struct text place = {0};
    bool found = false;
    text_add(&place, frame->path ?: "");
    for (int with_line = 0; with_line < 2 && frame->path; with_line++) {
        for (const char *tail = place.data; tail && *tail; tail = strchr(tail + 1, '/'))
            found |= matches_text(pattern, tail) || matches_text(pattern, tail + (*tail == '/'));
        text_printf(&place, ":%u", frame->line);
    }
    text_free(&place);
    return found;
}

static bool matches_pattern(const char *pattern, const struct finding *finding)
{
    if (!strcmp(pattern, "*") ||
        (finding->kind == FINDING_UNCHECKED && matches_text(pattern, finding->subject)))
        return true;
    FOR_SIDES (side, finding)
        for (size_t i = 0; i < side->frames.count; i++)
            if (matches_function(pattern, &side->frames.items[i]) ||
                matches_file(pattern, &side->frames.items[i]))
                return true;
    return false;
}

bool suppressions_match(const struct finding *finding)
{
    const frame_list *stacks[MOST_SIDES];
    struct fingerprint unknown[MOST_SIDES];
    size_t count = find_own_stacks(finding, stacks);
    for (size_t i = 0; i < count; i++)
        unknown[i] = fingerprint_of(finding, stacks[i]);
    for (size_t s = 0; s < suppressions.count && count; s++) {
        const struct suppression *suppression = &suppressions.items[s];
        if (suppression->kind != FINDING_KIND_COUNT && suppression->kind != (int)finding->kind)
            continue;
        if (matches_pattern(suppression->pattern, finding))
            return true;
        for (size_t i = count; i-- > 0;)
            if (matches_fingerprint(suppression->pattern, &unknown[i]))
                unknown[i] = unknown[--count];
    }
    return !count;
}

/* ---- Reading ---- */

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
    char *rest = (char *)without_bom(suppression_text.data), *line;
    for (unsigned number = 1; (line = strsep(&rest, "\n")); number++) {
        line = string_trim(without_comment(line));
        if (!*line)
            continue;
        const char *name = string_trim(strsep(&line, ":"));
        struct suppression suppression = {0, line ? string_trim(line) : ""};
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

/* ---- Writing ---- */

/* For people: where the stack starts, and the functions that it leads through. */
static void add_comment(struct text *out, const struct finding *finding, const frame_list *frames)
{
    size_t start = out->size;
    text_printf(out, " # %s", finding->subject);
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        if (!frames_show(frames, i))
            continue;
        text_add(out, i ? " <- " : *finding->subject ? " in " : "");
        text_add(out, frame->function->bare);
        if (frame->path)
            text_printf(out, " (%s:%u)", path_name(frame->path), frame->line);
    }
    check_need(!out->failed);
    for (char *at = out->data + start; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
}

static bool has_line_with(const char *contents, const char *start)
{
    contents = without_bom(contents);
    for (const char *at = contents; (at = strstr(at, start)); at++)
        if (at == contents || at[-1] == '\n')
            return true;
    return false;
}

static void add_missing(struct text *contents, void *data)
{
    const struct finding *finding = data;
    const char *line_end = strstr(text_string(contents), "\r\n") ? "\r\n" : "\n";
    const frame_list *stacks[MOST_SIDES];
    for (size_t i = 0, count = finding ? find_own_stacks(finding, stacks) : 0; i < count; i++) {
        struct fingerprint print = fingerprint_of(finding, stacks[i]);
        char *start =
            string_format("%s:@%.*s", finding_rules[finding->kind].name, DIGITS, print.texts);
        check_need(start);
        if (!has_line_with(text_string(contents), start)) {
            if (contents->size && contents->data[contents->size - 1] != '\n')
                text_add(contents, line_end);
            text_printf(contents, "%s-%.*s", start, DIGITS, print.numbers);
            add_comment(contents, finding, stacks[i]);
            text_add(contents, line_end);
        }
        free(start);
    }
}

/* With no finding, it only makes sure of the file. */
static bool update_file(const struct finding *finding)
{
    int error = file_update(written_path, add_missing, (void *)finding);
    if (error)
        report("cannot write %s: %s", written_path, strerror(error));
    return !error;
}

bool suppressions_are_written(void)
{
    return written_path != NULL;
}

void suppressions_write(const struct finding *finding)
{
    if (written_path)
        update_file(finding);
}

hipError_t suppressions_configure(void)
{
    const char *known = getenv("ROSEHIP_CHECK_SUPPRESSIONS");
    const char *written = getenv("ROSEHIP_CHECK_WRITE_SUPPRESSIONS");
    if (written && *written) {
        check_need((written_path = path_absolute(written)) != NULL);
        if (!update_file(NULL)) {
            free(written_path);
            written_path = NULL;
            return hipErrorNotInitialized;
        }
    }
    return known && *known ? read_suppressions(known) : hipSuccess;
}
