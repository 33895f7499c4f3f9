/* A command has two cache entries. Its survey lists the files that the header reads and the macros
 * that it defines. The precompiled file's key adds the state of those files, so that an upgrade of
 * Clang or the C++ library leaves it behind. */
#include "tools/hipcc/precompiled.h"

#include "base/cache.h"
#include "base/file.h"
#include "tools/common/scratch.h"

#include <ctype.h>
#include <sys/stat.h>

/* As in "bits/types/FILE.h". */
enum { MOST_NAMES_IN_INCLUDE = 3 };

/* A precompiled header takes some 8 MB, which a small cache had better spend on kernels. */
enum { PRECOMPILED_LEAST_CACHE = 128 << 20 };

static const char *after_any(const char *flag, const char *const *prefixes)
{
    const char *rest = NULL;
    while (*prefixes && !rest)
        rest = string_after(flag, *prefixes++);
    return rest;
}

#define AFTER_ANY(flag, ...) after_any(flag, (const char *const[]){__VA_ARGS__, NULL})

/* The C and C++ libraries and cuda_runtime.h take no notice of such a name. */
static bool is_users_macro(const char *name)
{
    bool capitals = isupper((unsigned char)name[0]);
    for (const char *c = name; *c; c++)
        capitals &= !islower((unsigned char)*c);
    bool is_known = equal(name, "NDEBUG") || string_after(name, "CUDA");
    return (capitals && !is_known) || string_after(name, "__HIP_PLATFORM_");
}

static bool decides_deprecated_macro(const char *flag)
{
    return equal(flag, "-Wdeprecated") || equal(flag, "-Wno-deprecated");
}

bool precompiled_sort_flags(const struct strings *flags, struct header_flags *out)
{
    *out = (struct header_flags){0};
    for (size_t i = 0; i < flags->count; i++) {
        const char *const *first = &flags->items[i], *flag = *first, *value;
        if (AFTER_ANY(flag, "-Wp,", "-fmodule", "-ftime", "-fplugin"))
            return false;
        if ((value = AFTER_ANY(flag, "-I", "-isystem", "-idirafter", "-iquote"))) {
            strings_add(&out->folders, *value ? value : flags->items[++i]);
        } else if ((value = AFTER_ANY(flag, "-D", "-U"))) {
            value = *value ? value : flags->items[++i];
            const char *name = formatted("%.*s", (int)strcspn(value, "=("), value);
            if (is_users_macro(name))
                strings_add(&out->macros, name);
            else
                strings_add_array(&out->shaping, first, &flags->items[i] - first + 1);
        } else if (equal(flag, "-mllvm")) {
            i++;
        } else if (AFTER_ANY(flag, "-O", "-std=", "--std=", "-f", "-m", "-pthread", "-pedantic") ||
                   decides_deprecated_macro(flag)) {
            strings_add(&out->shaping, flag);
        } else if (!AFTER_ANY(flag, "-W", "-g", "-pipe", "-rdynamic") && !equal(flag, "-w")) {
            return false;
        }
    }
    return true;
}

/* Runs the pass on an empty source and appends the file that it makes. */
static bool run_on_nothing(const struct strings *start, const struct strings *more,
                           struct text *out)
{
    struct strings command = {0};
    struct text messages = {0}; /* the real pass will give them again */
    const char *path = scratch_path("header");
    strings_add_all(&command, start);
    strings_add_all(&command, more);
    STRINGS_ADD(&command, "/dev/null", "-o", path);
    struct process process = {.argv = command.items, .output = &messages, .errors = &messages};
    return process_succeeded(scratch_run(process, 0)) && file_read(path, FILE_NO_LIMIT, out) == 0;
}

/* Lines that start with a slash are files, and the others definitions. */
static bool make_survey(const struct strings *command, struct text *out)
{
    struct strings more = {0};
    const char *files = scratch_path("files");
    STRINGS_ADD(&more, "-E", "-dM", "-Xclang", "-sys-header-deps", "-Xclang",
                "-header-include-file", "-Xclang", files);
    text_free(out);
    return run_on_nothing(command, &more, out) && file_read(files, FILE_NO_LIMIT, out) == 0;
}

static bool is_hidden(const char *file, const struct stat *status, const char *folder)
{
    const char *slash = file + strlen(file);
    for (int i = 0; i < MOST_NAMES_IN_INCLUDE && (slash = memrchr(file, '/', slash - file)); i++) {
        char *path = formatted("%s%s", folder, slash);
        struct stat other;
        bool hidden = stat(path, &other) == 0 && !S_ISDIR(other.st_mode) &&
                      (other.st_dev != status->st_dev || other.st_ino != status->st_ino);
        free(path);
        if (hidden)
            return true;
    }
    return false;
}

/* Returns false if the header would turn out differently under the user's other flags. */
static bool add_state(struct hash *key, const char *survey, const struct header_flags *flags)
{
    for (size_t i = 0; i < flags->macros.count; i++)
        if (strstr(survey, formatted("#define %s ", flags->macros.items[i])) ||
            strstr(survey, formatted("#define %s(", flags->macros.items[i])))
            return false;
    for (char *rest = formatted("%s", survey), *line; (line = strsep(&rest, "\n"));) {
        struct stat status = {0};
        if (line[0] != '/')
            continue;
        stat(line, &status);
        hash_add(key, &status.st_ctim, sizeof status.st_ctim);
        for (size_t i = 0; i < flags->folders.count; i++)
            if (is_hidden(line, &status, flags->folders.items[i]))
                return false;
    }
    return true;
}

static struct hash key_of(const struct strings *command)
{
    static const char *const variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", "CCC_OVERRIDE_OPTIONS"};
    struct hash key = {0};
    for (size_t i = 0; i < command->count; i++)
        hash_add_string(&key, command->items[i]);
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *value = getenv(variables[i]);
        hash_add_string(&key, value ? value : "");
    }
    return key;
}

/* The key covers the headers. With timestamps, Clang would also refuse the file once /dev/null has
 * another, as after a restart or in a new container. */
static void precompile(const struct strings *command, struct hash key)
{
    struct strings more = {0};
    struct text bytes = {0};
    STRINGS_ADD(&more, "-S", "-emit-llvm", "-Xclang", "-emit-pch", "-Xclang",
                "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp");
    if (run_on_nothing(command, &more, &bytes))
        cache_store(key, ".pch", &bytes);
    text_free(&bytes);
}

const char *precompiled_header(const struct strings *start, const char *language,
                               const struct header_flags *flags)
{
    struct strings whole = {0}, *command = &whole;
    strings_add_all(command, start);
    STRINGS_ADD(command, "-x", language);

    /* Precompiling costs about what two uses save, so the first use only leaves a mark. */
    struct text mark = {0};
    text_add(&mark, "seen\n");
    struct hash survey_key = key_of(command), key = survey_key;
    struct cache_entry survey, header = {0};
    if (!cache_load(survey_key, ".survey", &survey)) {
        if (cache_size_limit() >= PRECOMPILED_LEAST_CACHE)
            cache_store(survey_key, ".survey", &mark);
        return NULL;
    }
    bool surveyed = !equal(survey.bytes.data, mark.data);
    if (surveyed && !add_state(&key, survey.bytes.data, flags))
        return NULL;
    if (!surveyed || !cache_load(key, ".pch", &header)) {
        key = survey_key;
        if (!make_survey(command, &survey.bytes) || !cache_store(key, ".survey", &survey.bytes) ||
            !add_state(&key, survey.bytes.data, flags))
            return NULL;
        precompile(command, key);
        cache_load(key, ".pch", &header);
    }
    text_free(&header.bytes);
    return header.path;
}
