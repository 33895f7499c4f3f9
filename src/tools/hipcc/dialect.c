/* nvcc accepts several things that Clang refuses, and no flag allows them. As in adapt.c, a pass
 * that meets one is run again on its preprocessed text. Each function here says what it rewrites.
 * Lines stay where they are, and no name changes, so the two passes need not rewrite alike. */
#include "tools/hipcc/job.h"

#include "tools/hipcc/tokens.h"

#include <ctype.h>
#include <stdint.h>

struct word {
    struct token token;
    bool in_system_header;
};

/* The text's tokens, without its line markers. */
struct source {
    struct text *text;
    ARRAY(struct word) words;
    struct edits edits;
};

#define NOWHERE SIZE_MAX

static struct source read_source(struct text *text)
{
    struct source source = {.text = text};
    bool in_system_header = false;
    struct token token = token_after((struct token){text_string(text), 0});
    for (; token.size; token = token_after(token)) {
        if (string_after(token.start, "# ")) {
            const char *flags = memrchr(token.start, '"', token.size);
            in_system_header = flags && memchr(flags, '3', token.start + token.size - flags);
        } else {
            need(array_push(&source.words, (struct word){token, in_system_header}));
        }
    }
    return source;
}

static void write_source(struct source *source)
{
    struct text edited = edits_apply(&source->edits, source->text);
    text_free(source->text);
    *source->text = edited;
    array_free(&source->words);
}

/* Before the first and after the last there are tokens of no size. */
static struct token at(const struct source *source, size_t i)
{
    return i < source->words.count ? source->words.items[i].token : (struct token){"", 0};
}

static bool has(const struct source *source, size_t i, const char *text)
{
    return is(at(source, i), text);
}

static bool has_any(const struct source *source, size_t i, const char *characters)
{
    return at(source, i).size == 1 && strchr(characters, *at(source, i).start);
}

static const char *spelling(const struct source *source, size_t i)
{
    return formatted("%.*s", (int)at(source, i).size, at(source, i).start);
}

static void put(struct source *source, size_t i, const char *text)
{
    replace(&source->edits, at(source, i), text);
}

static void put_before(struct source *source, size_t i, const char *text)
{
    put(source, i, formatted(" %s %s", text, spelling(source, i)));
}

/* The bracket that matches the one at `i`. `step` is 1 or -1. */
static size_t partner(const struct source *source, size_t i, const char *other, int step)
{
    const char *own = spelling(source, i);
    for (int depth = 0; at(source, i).size; i += step)
        if ((depth += has(source, i, own) - has(source, i, other)) == 0)
            return i;
    return NOWHERE;
}

/* The first token of the declaration or statement. */
static size_t start_of(const struct source *source, size_t i)
{
    while (i > 0 && !has_any(source, i - 1, ";{}"))
        i--;
    return i;
}

/* In the declaration up to `end`. */
static size_t find_before(const struct source *source, size_t end, const char *text)
{
    for (size_t i = start_of(source, end); i < end; i++)
        if (has(source, i, text))
            return i;
    return NOWHERE;
}

/* ---- What the tokens show ---- */

/* Editors write `kernel << <grid, block >> > (...)`. */
static void join_chevrons(struct source *source, size_t open)
{
    bool is_split = !has(source, open, "<<<");
    for (size_t i = open + 1; at(source, i).size && !has(source, i, ";"); i++) {
        if (has(source, i, "(") && (i = partner(source, i, ")", 1)) == NOWHERE)
            return;
        if (!has(source, i, ">") || !has(source, i + 1, ">") || !has(source, i + 2, ">") ||
            !has(source, i + 3, "("))
            continue;
        for (size_t j = 0; j < strlen("<<<"); j++) {
            put(source, i + j, j ? "" : " >>>");
            if (is_split)
                put(source, open + j, j ? "" : "<<<");
        }
        return;
    }
}

static bool opens_launch(const struct source *source, size_t i)
{
    bool is_split = has(source, i, "<") && has(source, i + 1, "<") && has(source, i + 2, "<");
    return (is_split || has(source, i, "<<<")) && !has(source, i - 1, "operator");
}

/* nvcc ignores `#pragma unroll` unless a loop follows. */
static bool is_stray_hint(const struct source *source, size_t i)
{
    return string_after(at(source, i).start, "#pragma unroll") && !has(source, i + 1, "for") &&
           !has(source, i + 1, "while") && !has(source, i + 1, "do");
}

/* Host code may ask what a __device__ lambda returns, which it can of one with no attribute. And
 * __device__ adds nothing to __shared__. */
static bool is_idle_device_attribute(const struct source *source, size_t i)
{
    bool of_lambda =
        has(source, i - 1, "]") && !has(source, i - 2, "]") && !has(source, i + 1, HOST_ATTRIBUTE);
    bool of_shared = has(source, i - 1, SHARED_ATTRIBUTE) || has(source, i + 1, SHARED_ATTRIBUTE);
    return has(source, i, DEVICE_ATTRIBUTE) && (of_lambda || of_shared);
}

static bool starts_assembly(const struct source *source, size_t i)
{
    return has(source, i, "asm") || has(source, i, "__asm") || has(source, i, "__asm__");
}

/* PTX may name a register with one %, as in %laneid, where Clang wants two. Clang takes %r1 for an
 * operand with a modifier, which it is in host code. So such names stay, unless `all` is set. */
static void escape_registers(struct source *source, size_t keyword, bool all)
{
    size_t i = keyword;
    while (at(source, i).size && !has_any(source, i, ":;"))
        i++;
    for (bool has_operands = has(source, i, ":"); has_operands && --i > keyword;) {
        struct text escaped = {0};
        for (const char *c = spelling(source, i); *c; c++) {
            text_append(&escaped, c, 1);
            if (*c != '%')
                continue;
            bool is_name = isalpha((unsigned char)c[1]) || c[1] == '_' || c[1] == '$';
            bool may_be_operand = is_name && (isdigit((unsigned char)c[2]) || c[2] == '[');
            if (c[1] == '%' || (is_name && (all || !may_be_operand)))
                text_add(&escaped, "%");
            c += c[1] == '%';
        }
        if (escaped.size != at(source, i).size)
            put(source, i, formatted("%s", text_string(&escaped)));
        text_free(&escaped);
    }
}

void dialect_rewrite(struct text *text)
{
    struct source source = read_source(text);
    for (size_t i = 0; i < source.words.count; i++) {
        if (opens_launch(&source, i))
            join_chevrons(&source, i);
        else if (starts_assembly(&source, i))
            escape_registers(&source, i, false);
        else if (is_stray_hint(&source, i) || is_idle_device_attribute(&source, i))
            put(&source, i, "");
    }
    write_source(&source);
}

/* ---- What the diagnostics show ---- */

/* The tokens that an error and the last of its relevant notes point to. */
struct places {
    size_t error, note;
};

/* Of the name with its classes and namespaces. */
static size_t start_of_name(const struct source *source, size_t name)
{
    while (has(source, name - 1, ":") && has(source, name - 2, ":")) {
        name -= strlen("::") + 1;
        if (has(source, name, ">"))
            name = partner(source, name, "<", -1) - 1;
    }
    return name;
}

static void give_attributes(struct source *source, size_t name, bool host, bool device)
{
    host = host && find_before(source, name, HOST_ATTRIBUTE) == NOWHERE;
    device = device && find_before(source, name, DEVICE_ATTRIBUTE) == NOWHERE;
    if (host || device)
        put_before(source, start_of_name(source, name),
                   formatted("%s %s", host ? HOST_ATTRIBUTE : "", device ? DEVICE_ATTRIBUTE : ""));
}

static bool is_users(const struct source *source, size_t i)
{
    return i < source->words.count && !source->words.items[i].in_system_header;
}

/* A function is for each side that any of its declarations names. */
static void unite_declarations(struct source *source, struct places places)
{
    if (places.note == NOWHERE || is_users(source, places.note) != is_users(source, places.error) ||
        find_before(source, places.error, GLOBAL_ATTRIBUTE) != NOWHERE ||
        find_before(source, places.note, GLOBAL_ATTRIBUTE) != NOWHERE)
        return;
    give_attributes(source, places.error, true, true);
    give_attributes(source, places.note, true, true);
}

static bool has_attributes(const struct source *source, size_t name)
{
    return find_before(source, name, HOST_ATTRIBUTE) != NOWHERE ||
           find_before(source, name, DEVICE_ATTRIBUTE) != NOWHERE;
}

/* A member's definition need not say __device__ again. */
static void repeat_device(struct source *source, struct places places)
{
    if (!has_attributes(source, places.error))
        give_attributes(source, places.error, false, true);
}

/* Nor need a template's specialization or instantiation say where it runs. */
static void follow_template(struct source *source, struct places places)
{
    if (places.note != NOWHERE)
        give_attributes(source, places.error,
                        find_before(source, places.note, HOST_ATTRIBUTE) != NOWHERE,
                        find_before(source, places.note, DEVICE_ATTRIBUTE) != NOWHERE);
}

/* An attribute of the function whose body or initializers hold token `i`. */
static size_t enclosing_attribute(const struct source *source, size_t i)
{
    for (bool in_head = true; at(source, i).size; i--) {
        bool is_side = has(source, i, HOST_ATTRIBUTE) || has(source, i, DEVICE_ATTRIBUTE);
        bool of_lambda = has(source, i - 1, "]") || has(source, i - 2, "]");
        if (in_head && is_side && !of_lambda)
            return i;
        if (has_any(source, i, ";{}"))
            in_head = has(source, i, "{");
        if (has(source, i, "}") && (i = partner(source, i, "{", -1)) == NOWHERE)
            break;
    }
    return NOWHERE;
}

/* A __host__ __device__ function may use what only one side has, if the other never calls it. Clang
 * allows that too, unless the function is external and so must be emitted. */
static void emit_only_if_used(struct source *source, struct places places)
{
    size_t first = enclosing_attribute(source, places.note != NOWHERE ? places.note : places.error);
    if (is_users(source, first) && find_before(source, first, "inline") == NOWHERE)
        put(source, first, formatted("inline %s", spelling(source, first)));
}

/* nvcc runs no constructor for a __shared__ variable. The declaration becomes a typedef, and the
 * variable the member of a union. Its name is a reference, which no lambda captures. */
static void skip_constructor(struct source *source, struct places places)
{
    size_t shared = find_before(source, places.error, SHARED_ATTRIBUTE), end = places.error;
    while (at(source, end).size && !has_any(source, end, ";={("))
        end++;
    if (shared == NOWHERE || !has(source, end, ";"))
        return;
    put(source, shared, "typedef");
    put(source, find_before(source, places.error, "static"), "");
    const char *name = spelling(source, places.error);
    put(source, places.error, formatted("%s_type_", name));
    const char *code = formatted(
        "; union %1$s_union_ { %1$s_type_ value; " DEVICE_ATTRIBUTE " %1$s_union_() {} " //
        DEVICE_ATTRIBUTE " ~%1$s_union_() {} }; " SHARED_ATTRIBUTE " %1$s_union_ %1$s_; "
        "static constexpr %1$s_type_ &%1$s = %1$s_.value;",
        name);
    /* One declaration may have several such variables, and a template has each once per use. */
    for (size_t i = 0; i < source->edits.count; i++) {
        struct edit *edit = &source->edits.items[i];
        if (edit->old.start != at(source, end).start)
            continue;
        if (!strstr(edit->text, code))
            edit->text = formatted("%s%s", edit->text, code);
        return;
    }
    put(source, end, code);
}

/* GCC takes `int counts[n] = {0};`. The error points to the name or to its bound. */
static void clear_array(struct source *source, struct places places)
{
    size_t name = start_of(source, places.error), equals = places.error;
    while (name < places.error && !has(source, name + 1, "["))
        name++;
    while (at(source, equals).size && !has_any(source, equals, "=;"))
        equals++;
    size_t end = has(source, equals + 1, "{") ? partner(source, equals + 1, "}", 1) : NOWHERE;
    if (end == NOWHERE || !has(source, equals, "=") || !has(source, end + 1, ";"))
        return;
    for (size_t i = equals + 2; i < end; i++)
        if (!has_any(source, i, "0.f") && !has(source, i, "0f") && !has(source, i, "false"))
            return;
    for (size_t i = equals; i < end; i++)
        put(source, i, "");
    put(source, end,
        formatted("; static_assert(__is_trivial(__remove_all_extents(__typeof__(%1$s))), "
                  "\"an array of variable size cannot be initialized\"); "
                  "__builtin_memset(%1$s, 0, sizeof %1$s)",
                  spelling(source, name)));
}

/* In device code, `Box<T>::get<N>()` and `box.get<N>()` need no `template`. */
static void name_template(struct source *source, struct places places)
{
    for (size_t i = places.error; at(source, i).size && !has_any(source, i, "(;"); i++) {
        bool is_member = has_any(source, i - 1, ".:") || has(source, i - 1, "->");
        if (is_member && has(source, i + 1, "<"))
            put_before(source, i, "template");
    }
}

/* The error points into the string, at a name such as %r10. */
static void escape_numbered_registers(struct source *source, struct places places)
{
    size_t keyword = places.error;
    while (at(source, keyword).size && !starts_assembly(source, keyword))
        keyword--;
    if (at(source, keyword).size)
        escape_registers(source, keyword, true);
}

static const struct remedy {
    const char *error, *note; /* words of each */
    void (*mend)(struct source *source, struct places places);
} remedies[] = {
    {" cannot overload __", "previous declaration is here", unite_declarations},
    {"does not match any declaration in", NULL, repeat_device},
    {"matches function template specialization", "target attributes", follow_template},
    {"does not refer to a function template", "target attributes", follow_template},
    {" in __host__ __device__ function", "called by", emit_only_if_used},
    {"initialization is not supported for __shared__", NULL, skip_constructor},
    {"'template' keyword", NULL, name_template},
    {"reference to overloaded function could not be resolved", NULL, name_template},
    {"reference to non-static member function must be called", NULL, name_template},
    {"variable-sized object may not be initialized", NULL, clear_array},
    {"invalid operand number in inline asm", NULL, escape_numbered_registers},
};

/* The token at the "<stdin>:LINE:COLUMN:" that starts a diagnostic. */
static size_t locate(const struct source *source, const char *diagnostic)
{
    const char *numbers = string_after(diagnostic, "<stdin>:"), *place = source->text->data;
    if (!numbers)
        return NOWHERE;
    char *rest;
    for (unsigned long line = strtoul(numbers, &rest, 10); line > 1 && *place; line--) {
        place = strchrnul(place, '\n');
        place += *place == '\n';
    }
    unsigned long column = *rest == ':' ? strtoul(rest + 1, NULL, 10) : 0;
    if (!column)
        return NOWHERE;
    place += strnlen(place, column - 1);
    size_t low = 0, high = source->words.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (at(source, middle).start < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* `lines` is an error and all that follows it. */
static void mend_error(struct source *source, const char *const *lines)
{
    for (const struct remedy *remedy = remedies; remedy < remedies + COUNT_OF(remedies); remedy++) {
        if (!strstr(lines[0], remedy->error))
            continue;
        struct places places = {locate(source, lines[0]), NOWHERE};
        for (size_t i = 1; remedy->note && lines[i] && !strstr(lines[i], ": error: "); i++)
            if (strstr(lines[i], remedy->note))
                places.note = locate(source, lines[i]);
        if (places.error < source->words.count)
            remedy->mend(source, places);
    }
}

bool dialect_mend(struct text *text, const char *diagnostics)
{
    struct strings lines = {0};
    for (char *rest = formatted("%s", diagnostics); rest;)
        strings_add(&lines, strsep(&rest, "\n"));
    struct source source = read_source(text);
    for (size_t i = 0; i < lines.count; i++)
        if (strstr(lines.items[i], ": error: "))
            mend_error(&source, &lines.items[i]);
    bool has_mended = source.edits.count;
    write_source(&source);
    return has_mended;
}

bool dialect_would_help(const char *diagnostics)
{
    static const char *const signs[] = {
        "<< <",
        ">> >",
        "'#pragma unroll",
        "(lambda at ",
        "invalid % escape",
        "not allowed on non-static local",
    };
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strstr(diagnostics, signs[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(remedies); i++)
        if (strstr(diagnostics, remedies[i].error))
            return true;
    return false;
}

static bool line_has(struct token line, const char *words)
{
    return memmem(line.start, line.size, words, strlen(words));
}

/* Whether it says that device code launches a kernel or calls the runtime API. */
static bool is_dynamic_parallelism(struct token line)
{
    return line_has(line, "reference to __host__ function 'cuda") ||
           line_has(line, "reference to __global__ function '") ||
           (line_has(line, "cuda_runtime_api.h:") && line_has(line, "call to __host__ function"));
}

#define NO_DYNAMIC_PARALLELISM "Rosehip does not support dynamic parallelism"

void dialect_explain(struct text *diagnostics)
{
    struct edits edits = {0};
    const char *start = text_string(diagnostics);
    for (const char *end; (end = strchr(start, '\n')); start = end + 1) {
        struct token line = {start, end - start};
        if (line_has(line, LAUNCH_NEEDS_RDC))
            replace(&edits,
                    (struct token){strstr(start, LAUNCH_NEEDS_RDC), strlen(LAUNCH_NEEDS_RDC)},
                    "a kernel launch in device code: " NO_DYNAMIC_PARALLELISM);
        else if (is_dynamic_parallelism(line))
            replace(&edits, (struct token){end, 1}, " (" NO_DYNAMIC_PARALLELISM ")\n");
    }
    struct text explained = edits_apply(&edits, diagnostics);
    text_free(diagnostics);
    *diagnostics = explained;
}
