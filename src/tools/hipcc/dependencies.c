/* A device pass may read headers that the host pass does not, and a change in those must rebuild
 * the object too. */
#include "tools/hipcc/hipcc.h"

/* Splits the first rule into words, escapes kept, and returns where it ends. */
static const char *split_rule(const char *rule, struct strings *words)
{
    const char *next = rule;
    while (*next && *next != '\n') {
        const char *start = next;
        while (*next && *next != ' ' && *next != '\n')
            next += next[0] == '\\' && next[1] ? 2 : 1;
        if (next > start && !string_after(start, "\\\n"))
            strings_add(words, formatted("%.*s", (int)(next - start), start));
        next += *next == ' ';
    }
    return next;
}

void dependencies_merge(const char *file, const char *device_file, bool phony_targets)
{
    if (equal(file, "-") || string_after(file, "/dev/"))
        return;
    struct strings known = {0}, words = {0};
    struct text merged = {0}, phony = {0};
    const char *rules = read_or_die(file).data, *end = split_rule(rules, &known);
    split_rule(read_or_die(device_file).data, &words);

    text_append(&merged, rules, end - rules);
    for (size_t i = 1; i < words.count; i++) {
        if (strings_contain(&known, words.items[i]))
            continue;
        text_printf(&merged, " \\\n  %s", words.items[i]);
        if (phony_targets)
            text_printf(&phony, "%s:\n", words.items[i]);
    }
    text_printf(&merged, "%s%s", end, text_string(&phony));
    need(!merged.failed && !phony.failed);
    write_or_die(file, merged.data, merged.size);
}

struct text dependencies_as_nvcc(const char *rules)
{
    struct strings words = {0};
    struct text text = {0};
    const char *end = split_rule(rules, &words), *separator = "";
    bool has_colon = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool ends_targets = !has_colon && string_ends_with(word, ":");
        int length = (int)strlen(word) - (ends_targets ? 1 : 0);
        text_printf(&text, "%s%.*s%s", separator, length, word, ends_targets ? " :" : "");
        separator = has_colon ? " \\\n    " : " ";
        has_colon |= ends_targets;
    }
    text_add(&text, end);
    need(!text.failed);
    return text;
}
