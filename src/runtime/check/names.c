/* A demangled name is cut in steps, until it is short enough. What tells the instances of a
 * library's template apart is mostly a functor or a lambda, deep in its first argument. So the
 * parameters go first, then the arguments' namespaces, then the other arguments from the deepest
 * outwards. */
#include "runtime/check/names.h"

#include "base/hash.h"
#include "base/prefix.h"
#include "base/process.h"
#include "runtime/check/operation.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

#define ANONYMOUS "(anonymous namespace)::"

enum { BRIEF_LENGTH = 90, DEEPEST_CUT = 8 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map by_symbol, kernels_by_brief;

__attribute__((constructor)) static void guard_lock(void)
{
    hold_across_fork(&lock, RANK_CHECK);
}

/* The C++ library's demangler may be absent, or older than Clang's manglings. */
static void demangle(struct text *out, const char *symbol)
{
    text_add_demangled(out, symbol);
    char *compiler =
        string_after(text_string(out), "_Z") ? prefix_file(PREFIX_KERNEL_COMPILER) : NULL;
    if (!compiler)
        return;
    struct text answer = {0}, errors = {0};
    process_run(&(struct process){.argv = (const char *[]){compiler, "demangle", NULL},
                                  .input = symbol,
                                  .input_size = strlen(symbol),
                                  .output = &answer,
                                  .errors = &errors});
    if (string_ends_with(text_string(&answer), "\n")) {
        text_free(out);
        text_append(out, answer.data, answer.size - 1);
    }
    text_free(&answer);
    text_free(&errors);
    free(compiler);
}

static const char *word_end(const char *at)
{
    while (isalnum((unsigned char)*at) || *at == '_' || *at == '$' ||
           (unsigned char)*at > SCHAR_MAX)
        at++;
    return at;
}

static bool is_operator(const char *at)
{
    return word_end(at) == string_after(at, "operator");
}

/* A token is a word, an operator's name, all that a pair of brackets holds, or one character. */
static const char *token_end(const char *at)
{
    if (is_operator(at)) {
        at = word_end(at);
        return string_after(at, "()") ?: at + strspn(at, "<>=-");
    }
    if (*at == '(') {
        int depth = 0;
        do
            depth += (*at == '(') - (*at == ')');
        while (*++at && depth);
        return at;
    }
    if (*at == '<') {
        for (at++; *at && *at != '>';)
            at = token_end(at);
        return *at ? at + 1 : at;
    }
    return word_end(at) > at ? word_end(at) : at + 1;
}

static const char *without_result(const char *name)
{
    const char *start = name;
    for (const char *at = name; *at && !is_operator(at); at = token_end(at)) {
        if (string_after(at, "decltype"))
            at += strcspn(at, "(");
        else if (*at == '(' && !string_after(at, ANONYMOUS))
            break;
        else if (*at == ' ' && at[1] != '(')
            start = at + 1;
        if (!*at)
            break;
    }
    return start;
}

struct cut {
    bool drops_namespaces; /* of a template's arguments */
    unsigned other_depth;  /* arguments this deep go, but for a first one and any with a lambda */
    unsigned depth;        /* all this deep go */
};

static void add_cut(struct text *out, const char *at, const char *end, const struct cut *cut,
                    unsigned depth);

/* From just inside the brackets. */
static void add_arguments(struct text *out, const char *first, const char *end,
                          const struct cut *cut, unsigned depth)
{
    bool dropped_last = false;
    for (const char *start = first, *stop; start < end; start = stop + strspn(stop, ", ")) {
        for (stop = start; stop < end && *stop != ',';)
            stop = token_end(stop);
        size_t size = (size_t)(stop - start);
        bool tells = start == first || memmem(start, size, "lambda", strlen("lambda")) ||
                     memchr(start, '$', size);
        bool dropped = depth >= cut->depth || (depth >= cut->other_depth && !tells);
        if (start != first && !(dropped && dropped_last))
            text_add(out, ", ");
        if (!dropped)
            add_cut(out, start, stop, cut, depth);
        else if (!dropped_last)
            text_add(out, "...");
        dropped_last = dropped;
    }
}

/* Whether the word that ends at `end` qualifies a class. What qualifies a lambda is its name. */
static bool is_namespace(const char *end)
{
    const char *next = string_after(end, "::");
    return next && (isalpha((unsigned char)*next) || *next == '_' || *next == '(');
}

static void add_cut(struct text *out, const char *at, const char *end, const struct cut *cut,
                    unsigned depth)
{
    for (const char *start = at, *next; at < end; at = next) {
        next = token_end(at);
        bool is_cast = at == start || at[-1] == ' ';
        if (string_after(at, ANONYMOUS)) {
            next = at + strlen(ANONYMOUS);
        } else if (*at == '(' && !is_cast) {
            next = string_after(next, " const") ?: next;
        } else if (*at == '<' && next[-1] == '>') {
            if (!cut->depth)
                continue;
            text_add(out, "<");
            add_arguments(out, at + 1, next - 1, cut, depth + 1);
            text_add(out, ">");
        } else if (depth && cut->drops_namespaces && word_end(at) == next && is_namespace(next)) {
            next += strlen("::");
        } else if (*at != ' ' || next < end) {
            text_append(out, at, (size_t)(next - at));
        }
    }
}

static char *cut_name(const char *name, struct cut cut)
{
    struct text out = {0};
    text_add(&out, "");
    add_cut(&out, name, name + strlen(name), &cut, 0);
    check_need(!out.failed);
    return out.data;
}

static void cut_while_long(char **brief, const char *name, struct cut cut)
{
    if (strlen(*brief) <= BRIEF_LENGTH)
        return;
    free(*brief);
    *brief = cut_name(name, cut);
}

static char *shorten(const char *name)
{
    char *brief = strdup(name);
    check_need(brief);
    cut_while_long(&brief, name, (struct cut){false, UINT_MAX, UINT_MAX});
    cut_while_long(&brief, name, (struct cut){true, UINT_MAX, UINT_MAX});
    for (unsigned depth = DEEPEST_CUT; depth > 0; depth--)
        cut_while_long(&brief, name, (struct cut){true, depth, UINT_MAX});
    /* These lose the functor, so only a name that is far too long gets them. */
    for (unsigned depth = DEEPEST_CUT; depth > 1 && strlen(brief) / 2 > BRIEF_LENGTH; depth--)
        cut_while_long(&brief, name, (struct cut){true, 1, depth});
    return brief;
}

static const struct name *create(const char *symbol)
{
    struct text full = {0};
    demangle(&full, symbol);
    struct name *name = malloc(sizeof *name);
    char *copy = strdup(symbol);
    check_need(name && copy && !full.failed);
    const char *plain = without_result(full.data);
    *name = (struct name){.symbol = copy,
                          .full = full.data,
                          .brief = shorten(plain),
                          .tight = cut_name(plain, (struct cut){false, UINT_MAX, UINT_MAX}),
                          .bare = cut_name(plain, (struct cut){.depth = 0})};
    return name;
}

const struct name *name_find(const char *symbol)
{
    const void *key = hash_as_key(hash_of(symbol, strlen(symbol)));
    pthread_mutex_lock(&lock);
    const struct name *name = map_get(&by_symbol, key);
    if (!name)
        check_need(map_put(&by_symbol, key, (void *)(name = create(symbol))));
    pthread_mutex_unlock(&lock);
    return name;
}

const char *name_among_kernels(const struct name *name)
{
    const void *key = hash_as_key(hash_of(name->brief, strlen(name->brief)));
    pthread_mutex_lock(&lock);
    const struct name *first = map_get(&kernels_by_brief, key);
    if (!first)
        check_need(map_put(&kernels_by_brief, key, (void *)(first = name)));
    pthread_mutex_unlock(&lock);
    if (first == name)
        return name->brief;
    return strcmp(first->tight, name->tight) ? name->tight : without_result(name->full);
}
