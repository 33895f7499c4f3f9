/* Clang 22 refuses two things that ROCm 6.3's Clang accepts, and no flag allows them. A pass that
 * meets one is run again on its preprocessed text, rewritten so:
 *
 * - A launch in a function that is declared __host__ __device__. Clang allows it where the two
 *   attributes are implied, so they give way to the pragma that implies them. No name changes, and
 *   device code that reaches the launch is still an error.
 * - A deduction guide for one side only. It loses its attribute, and so serves both.
 *
 * Lines stay where they are, for diagnostics and debug information. */
#include "tools/hipcc/job.h"

#include "tools/hipcc/tokens.h"

#define IMPLY_BEGIN "_Pragma(\"clang force_cuda_host_device begin\")"
#define IMPLY_END "_Pragma(\"clang force_cuda_host_device end\")"

/* What stands between the end of one declaration or statement and a brace or semicolon. */
struct head {
    struct token host, device; /* the attributes, if it has them */
    struct token callee;       /* what precedes its last outermost parentheses */
    int depth;                 /* of parentheses */
};

struct scanner {
    struct head head;
    ARRAY(struct head) open; /* the heads of the braces around this place */
    struct edits edits;
};

bool adapt_would_help(const char *diagnostics)
{
    return strstr(diagnostics, "device-side kernel call/launch is not supported") ||
           strstr(diagnostics, LAUNCH_NEEDS_RDC) ||
           strstr(diagnostics, "deduction guides may only be annotated with");
}

static void drop_attributes(struct scanner *scanner, struct head *head, const char *instead)
{
    replace(&scanner->edits, head->host, instead);
    replace(&scanner->edits, head->device, "");
    head->host = head->device = (struct token){0};
}

static void allow_launch(struct scanner *scanner, struct token chevrons)
{
    const char *text = "<<<";
    for (size_t i = 0; i < scanner->open.count; i++) {
        struct head *head = &scanner->open.items[i];
        if (head->host.size && head->device.size) {
            drop_attributes(scanner, head, IMPLY_BEGIN);
            text = formatted(" " IMPLY_END "%s", text);
        }
    }
    replace(&scanner->edits, chevrons, text);
}

/* `#pragma unroll SIZE` comes through preprocessing as it is, but its macro is then gone. Such a
 * hint changes no result. */
static bool is_hint_with_name(struct token directive)
{
    const char *count = string_after(directive.start, "#pragma unroll");
    if (count)
        return count[strspn(count, " (0123456789)")] != '\n';
    return string_after(directive.start, "#pragma clang loop");
}

/* A head goes on after the braces of a default argument or of a member's initializer. */
static void close_brace(struct scanner *scanner, struct token next)
{
    if (!scanner->open.count)
        return;
    scanner->head = scanner->open.items[--scanner->open.count];
    if (!scanner->head.depth && !is(next, ",") && !is(next, "{"))
        scanner->head = (struct head){0};
}

static void scan(struct scanner *scanner, struct token before, struct token token,
                 struct token next)
{
    struct head *head = &scanner->head;
    if (is(token, HOST_ATTRIBUTE)) {
        head->host = token;
    } else if (is(token, DEVICE_ATTRIBUTE)) {
        head->device = token;
    } else if (is(token, "(")) {
        if (head->depth++ == 0)
            head->callee = before;
    } else if (is(token, ")")) {
        head->depth--;
    } else if (is(token, ";")) {
        *head = (struct head){.depth = head->depth};
    } else if (is(token, "{")) {
        need(array_push(&scanner->open, *head));
        *head = (struct head){0};
    } else if (is(token, "}")) {
        close_brace(scanner, next);
    } else if (is(token, "<<<") && is(before, "operator")) {
        replace(&scanner->edits, token, "<< <"); /* two tokens that -E has run together */
    } else if (is(token, "<<<")) {
        allow_launch(scanner, token);
    } else if (is(token, "->") && head->callee.size == next.size && next.size &&
               memcmp(head->callee.start, next.start, next.size) == 0) {
        drop_attributes(scanner, head, "");
    } else if (is_hint_with_name(token)) {
        replace(&scanner->edits, token, "");
    }
}

struct text adapt_source(const struct text *source)
{
    struct scanner scanner = {0};
    struct token before = {text_string(source), 0}, token = token_after(before);
    while (token.size) {
        struct token next = token_after(token);
        scan(&scanner, before, token, next);
        before = token;
        token = next;
    }
    array_free(&scanner.open);
    return edits_apply(&scanner.edits, source);
}
