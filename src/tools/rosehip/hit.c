#include "tools/rosehip/hit.h"

#define BLANKS " \t\r"

static const struct keyword {
    const char *text;
    enum hit_kind kind;
    bool is_named;
} keywords[] = {
    {"BUILD:", HIT_BUILD, false},    {"BUILD_CMD:", HIT_BUILD_COMMAND, false},
    {"TEST:", HIT_TEST, false},      {"RUN:", HIT_TEST, false},
    {"TEST_NAMED:", HIT_TEST, true}, {"RUN_NAMED:", HIT_TEST, true},
};

enum part { WORDS, FLAGS, IGNORED, PLATFORM, RUNTIME, COMPILER, LIBRARY_TYPE, PART_COUNT };

static const struct section {
    const char *text;
    enum part part;
    const char *ours[4]; /* the values that exclude us */
} sections[] = {
    {"HIPCC_OPTIONS", FLAGS, {0}},
    {"CLANG_OPTIONS", FLAGS, {0}},
    {"HCC_OPTIONS", FLAGS, {0}},
    {"LINK_OPTIONS", FLAGS, {0}},
    {"NVCC_OPTIONS", IGNORED, {0}},
    {"DEPENDS", IGNORED, {0}}, /* a file's builds all come before its tests */
    {"EXCLUDE_HIP_PLATFORM", PLATFORM, {"all", "amd", "hcc"}},
    {"EXCLUDE_HIP_RUNTIME", RUNTIME, {"rocclr", "ROCclr"}},
    {"EXCLUDE_HIP_COMPILER", COMPILER, {"clang"}},
    {"EXCLUDE_HIP_LIB_TYPE", LIBRARY_TYPE, {"shared"}},
};

static const struct section *find_section(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        if (equal(word, sections[i].text))
            return &sections[i];
    return NULL;
}

static void read_sections(char **rest, struct hit_directive *directive)
{
    static const struct section first = {"", WORDS, {0}};
    const struct section *section = &first;
    bool given[PART_COUNT] = {0}, matches[PART_COUNT] = {0};
    for (const char *word; (word = strtok_r(NULL, BLANKS, rest)) && !equal(word, "*/");) {
        if (find_section(word)) {
            section = find_section(word);
            given[section->part] = true;
        } else if (section->part == WORDS || section->part == FLAGS) {
            strings_add(section->part == WORDS ? &directive->words : &directive->flags, word);
        }
        for (const char *const *ours = section->ours; *ours; ours++)
            matches[section->part] |= equal(word, *ours);
    }
    /* If a runtime and a compiler are both named, both must match. */
    bool toolchain = (given[RUNTIME] || given[COMPILER]) && given[RUNTIME] == matches[RUNTIME] &&
                     given[COMPILER] == matches[COMPILER];
    directive->excluded = matches[PLATFORM] || matches[LIBRARY_TYPE] || toolchain;
}

/* Returns what is wrong with the line, or NULL. */
static const char *read_line(char *line, unsigned number, struct hit_block *block)
{
    char *rest;
    const char *star = strtok_r(line, BLANKS, &rest);
    const char *word = star && equal(star, "*") ? strtok_r(NULL, BLANKS, &rest) : NULL;
    const struct keyword *keyword = NULL;
    for (size_t i = 0; word && i < COUNT_OF(keywords); i++)
        if (equal(word, keywords[i].text))
            keyword = &keywords[i];
    if (!keyword)
        return NULL;
    if (block->directives.count == HIT_MAX_DIRECTIVES)
        return "there are more than 4096 directives";

    struct hit_directive directive = {.kind = keyword->kind, .line = number};
    directive.target = strtok_r(NULL, BLANKS, &rest);
    if (!directive.target)
        return "the directive names no target";
    directive.name = keyword->is_named ? strtok_r(NULL, BLANKS, &rest) : NULL;
    if (keyword->is_named && !directive.name)
        return "the test has no name";
    read_sections(&rest, &directive);
    need(array_push(&block->directives, directive));
    return directive.kind != HIT_TEST && !directive.words.count ? "there is nothing to build"
                                                                : NULL;
}

void hit_parse(const char *source, struct hit_block *out_block)
{
    *out_block = (struct hit_block){0};
    if (!strstr(source, "HIT_START"))
        return;
    char *rest = out_block->storage = formatted("%s", source);
    for (unsigned number = 1; rest && !out_block->error; number++) {
        out_block->error = read_line(strsep(&rest, "\n"), number, out_block);
        out_block->error_line = number;
    }
}

void hit_free(struct hit_block *block)
{
    for (size_t i = 0; i < block->directives.count; i++) {
        array_free(&block->directives.items[i].words);
        array_free(&block->directives.items[i].flags);
    }
    array_free(&block->directives);
    free(block->storage);
}
