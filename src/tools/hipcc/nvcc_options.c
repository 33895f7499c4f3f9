/* Reads nvcc's command line. Most flags become Clang's, which options.c then sorts. */
#include "tools/hipcc/nvcc.h"

#include "base/bundle.h"
#include "base/file.h"

#include <ctype.h>
#include <stddef.h>

enum { MAX_OPTION_FILE_DEPTH = 16 };

enum form { FLAG, VALUE, LIST, TRUTH };

enum action {
    IGNORE,
    REFUSE,   /* `text` says why */
    CLANG,    /* `text` as words; a value is joined to the last */
    PATH,     /* the same, without the value's quotes */
    FOLDER,   /* the same, for a folder of headers */
    CUDA,     /* `text` as a flag for both passes over CUDA source */
    SET,      /* the bool at `field` */
    STORE,    /* the value, in the string at `field` */
    ARGUMENT, /* of the program that -run starts */
    LIBRARY,
    FOR_HOST,
    FOR_LINKER,
    FOR_PTXAS,
    ARCH,
    CODE,
    GENCODE,
    LANGUAGE,
    STANDARD,
    FAST_MATH,
    STREAM,
    ERRORS,
    OPTION_FILE,
};

/* What the flags have said so far. */
struct translation {
    struct nvcc_options nvcc;
    struct strings words, host_words, archs, codes;
    const char *language, *host_compiler, *runtime, *keep_folder, *unknown_flag;
    bool relocatable, device_debug, line_info, device_optimizes, keeps, forwards, quiet_about_archs;
    bool fast_math, flushes, exact_division, exact_root, fuses, stream_per_thread;
    int depth;
};

#define AT(member) .field = offsetof(struct translation, member)
#define NEEDS_NVIDIA "Rosehip makes no code for NVIDIA's tools"

static const struct option {
    const char *name, *short_name; /* after two dashes, and after one */
    enum form form;
    enum action action;
    const char *text;
    size_t field;
    const char *choices;
} option_table[] = {
    {"compile", "c", FLAG, CLANG, .text = "-c"},
    {"device-c", "dc", FLAG, CLANG, .text = "-c -fgpu-rdc"},
    {"device-w", "dw", FLAG, CLANG, .text = "-c"},
    {"device-link", "dlink", FLAG, SET, AT(nvcc.only_device_link)},
    {"no-device-link", "nodlink", FLAG, SET, AT(nvcc.no_device_link)},
    {"relocatable-device-code", "rdc", TRUTH, SET, AT(relocatable)},
    {"lib", "lib", FLAG, CLANG, .text = "--emit-static-lib"},
    {"shared", "shared", FLAG, CLANG, .text = "-shared"},
    {"relocatable-link", "r", FLAG, CLANG, .text = "-r"},
    {"run", "run", FLAG, SET, AT(nvcc.runs)},
    {"run-args", "run-args", LIST, .action = ARGUMENT},
    {"preprocess", "E", FLAG, CLANG, .text = "-E"},
    {"fatbin", "fatbin", FLAG, CLANG, .text = "--genco"},
    {"cubin", "cubin", FLAG, REFUSE, .text = NEEDS_NVIDIA},
    {"ptx", "ptx", FLAG, REFUSE, .text = NEEDS_NVIDIA},
    {"cuda", "cuda", FLAG, REFUSE, .text = NEEDS_NVIDIA},
    {"optix-ir", "optix-ir", FLAG, REFUSE, .text = NEEDS_NVIDIA},
    {"ltoir", "ltoir", FLAG, REFUSE, .text = NEEDS_NVIDIA},
    {"clean-targets", "clean", FLAG, REFUSE, .text = "remove the files yourself"},

    {"generate-dependencies", "M", FLAG, CLANG, .text = "-M"},
    {"generate-nonsystem-dependencies", "MM", FLAG, CLANG, .text = "-MM"},
    {"generate-dependencies-with-compile", "MD", FLAG, CLANG, .text = "-MD"},
    {"generate-nonsystem-dependencies-with-compile", "MMD", FLAG, CLANG, .text = "-MMD"},
    {"generate-dependency-targets", "MP", FLAG, CLANG, .text = "-MP"},
    {"dependency-output", "MF", VALUE, CLANG, .text = "-MF"},
    {"dependency-target-name", "MT", VALUE, CLANG, .text = "-MT"},

    {"output-file", "o", VALUE, CLANG, .text = "--output="},
    {"output-directory", "odir", VALUE, STORE, AT(nvcc.output_folder)},
    {"keep", "keep", FLAG, SET, AT(keeps)},
    {"save-temps", "save-temps", FLAG, SET, AT(keeps)},
    {"keep-dir", "keep-dir", VALUE, STORE, AT(keep_folder)},
    {"options-file", "optf", LIST, .action = OPTION_FILE},
    {"pre-include", "include", LIST, PATH, .text = "-include"},
    {"define-macro", "D", LIST, CLANG, .text = "-D"},
    {"undefine-macro", "U", LIST, CLANG, .text = "-U"},
    {"include-path", "I", LIST, FOLDER, .text = "-I"},
    {"system-include", "isystem", LIST, FOLDER, .text = "-isystem"},
    {"library-path", "L", LIST, PATH, .text = "-L"},
    {"library", "l", LIST, .action = LIBRARY},
    {"cudart", "cudart", VALUE, STORE, AT(runtime), .choices = "none shared static"},
    {"cudadevrt", "cudadevrt", VALUE, IGNORE, .choices = "none static"},
    {"compiler-bindir", "ccbin", VALUE, STORE, AT(host_compiler)},
    {"archiver-binary", "arbin", VALUE, STORE, AT(nvcc.archiver)},

    {"x", "x", VALUE, LANGUAGE, .choices = "c c++ cu"},
    {"std", "std", VALUE, STANDARD, .choices = "c++03 c++11 c++14 c++17 c++20 c++23"},
    {"machine", "m", VALUE, IGNORE, .choices = "64"},
    {"optimize", "O", VALUE, CLANG, .text = "-O"},
    {"debug", "g", FLAG, CLANG, .text = "-g"},
    {"profile", "pg", FLAG, CLANG, .text = "-pg"},
    {"device-debug", "G", FLAG, SET, AT(device_debug)},
    {"generate-line-info", "lineinfo", FLAG, SET, AT(line_info)},
    {"dopt", "dopt", VALUE, SET, AT(device_optimizes), .choices = "on"},
    {"ftemplate-depth", "ftemplate-depth", VALUE, CLANG, .text = "-ftemplate-depth="},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", VALUE, CLANG,
     .text = "-ftemplate-backtrace-limit="},
    {"no-exceptions", "noeh", FLAG, CLANG, .text = "-fno-exceptions"},
    {"extended-lambda", "extended-lambda", FLAG, CUDA, .text = "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-extended-lambda", "expt-extended-lambda", FLAG, CUDA,
     .text = "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", FLAG, CUDA,
     .text = "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"extensible-whole-program", "ewp", FLAG, CUDA, .text = "-D__CUDACC_EWP__"},
    {"default-stream", "default-stream", VALUE, STREAM, .choices = "legacy null per-thread"},

    {"gpu-architecture", "arch", LIST, .action = ARCH},
    {"gpu-code", "code", LIST, .action = CODE},
    {"generate-code", "gencode", VALUE, .action = GENCODE},
    {"offload-arch", "offload-arch", VALUE, CLANG, .text = "--offload-arch="},
    {"use_fast_math", "use_fast_math", FLAG, .action = FAST_MATH},
    {"use-fast-math", "use-fast-math", FLAG, .action = FAST_MATH},
    {"ftz", "ftz", TRUTH, SET, AT(flushes)},
    {"prec-div", "prec-div", TRUTH, SET, AT(exact_division)},
    {"prec-sqrt", "prec-sqrt", TRUTH, SET, AT(exact_root)},
    {"fmad", "fmad", TRUTH, SET, AT(fuses)},

    {"compiler-options", "Xcompiler", LIST, .action = FOR_HOST},
    {"linker-options", "Xlinker", LIST, .action = FOR_LINKER},
    {"ptxas-options", "Xptxas", LIST, .action = FOR_PTXAS},
    {"forward-unknown-opts", "forward-unknown-opts", FLAG, SET, AT(forwards)},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", FLAG, SET,
     AT(forwards)},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", FLAG, SET, AT(forwards)},

    {"disable-warnings", "w", FLAG, CLANG, .text = "-w"},
    {"Werror", "Werror", LIST, ERRORS,
     .choices = "all-warnings cross-execution-space-call default-stream-launch "
                "deprecated-declarations ext-lambda-captures-this missing-launch-bounds reorder"},
    {"Wreorder", "Wreorder", FLAG, CLANG, .text = "-Wreorder"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", FLAG, CLANG,
     .text = "-Wno-deprecated-declarations"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", FLAG, SET, AT(quiet_about_archs)},

    {"help", "h", FLAG, CLANG, .text = "--help"},
    {"version", "V", FLAG, CLANG, .text = "--version"},
    {"list-gpu-arch", "arch-ls", FLAG, SET, AT(nvcc.lists_virtual_archs)},
    {"list-gpu-code", "code-ls", FLAG, SET, AT(nvcc.lists_real_archs)},
    {"verbose", "v", FLAG, SET, AT(nvcc.verbose)},
    {"dryrun", "dryrun", FLAG, CLANG, .text = "-###"},
};

/* These steer NVIDIA's own tools, or ask for what is always so here. None changes what a program
 * means. A flag's two names stand side by side. */
static const char idle_flags[] =
    "link m64 allow-unsupported-compiler objdir-as-tempdir objtemp use-local-env "
    "force-cl-env-setup dlink-time-opt dlto lto gen-opt-lto "
    "no-host-device-initializer-list nohdinitlist no-host-device-move-forward nohdmoveforward "
    "dont-use-profile noprof no-align-double extra-device-vectorization keep-device-functions "
    "source-in-ptx src-in-ptx restrict Wdefault-stream-launch Wmissing-launch-bounds "
    "Wext-lambda-captures-this resource-usage res-usage no-compress display-error-number err-no "
    "no-display-error-number no-err-no compile-as-tools-patch astoolspatch relocatable-ptx "
    "reloc-ptx jobserver fdevice-syntax-only augment-host-linker-script aug-hls";

static const char idle_flags_with_value[] =
    "maxrregcount threads t split-compile split-compile-extended Ofast-compile Ofc "
    "optimization-info opt-info libdevice-directory ldir target-directory target-dir "
    "archive-options Xarchive nvlink-options Xnvlink cudafe-options Xcudafe fatbin-options Xfatbin "
    "cicc-options Xcicc diag-error diag-suppress diag-warn brief-diagnostics brief-diag "
    "jump-table-density jtd compress-mode frandom-seed entries e time fdevice-time-trace "
    "static-global-template-stub device-entity-has-hidden-visibility device-stack-protector "
    "host-linker-script hls input-drive-prefix idp dependency-drive-prefix ddp drive-prefix dp";

static bool is_among(const char *word, size_t length, const char *words)
{
    for (size_t size; (size = strcspn(words, " ")); words += size + (words[size] != 0))
        if (size == length && memcmp(words, word, length) == 0)
            return true;
    return false;
}

static bool is_choice(const char *value, const char *choices)
{
    return is_among(value, strlen(value), choices);
}

/* Splits at commas, but not within double quotes or parentheses, nor after a backslash. */
static struct strings split_list(const char *value)
{
    struct strings items = {0};
    for (const char *next = value; *next; next += *next == ',') {
        struct text item = {0};
        int depth = 0;
        for (bool quoted = false; *next && (*next != ',' || quoted || depth > 0); next++) {
            if (*next == '\\' && next[1])
                next++;
            else if (*next == '"')
                quoted = !quoted;
            else if (!quoted)
                depth += (*next == '(') - (*next == ')');
            text_append(&item, next, 1);
        }
        need(!item.failed);
        if (item.size)
            strings_add(&items, item.data);
    }
    return items;
}

static const char *without_any(const char *value, const char *unwanted)
{
    char *kept = formatted("%s", value), *end = kept;
    for (; *value; value++)
        if (!strchr(unwanted, *value))
            *end++ = *value;
    *end = '\0';
    return kept;
}

static void add_for_clang(struct translation *state, const char *flags, const char *value)
{
    if (value)
        strings_add(&state->words, formatted("%s%s", flags, value));
    else
        strings_add_words(&state->words, flags);
}

/* nvcc writes "-Xlinker ITEM" into a command for the shell, so an item's other words go to the
 * host's compiler, which passes them on as it would files. */
static void add_for_linker(struct translation *state, const char *item)
{
    struct strings words = {0};
    strings_add_words(&words, item);
    for (size_t i = 0; i < words.count; i++)
        STRINGS_ADD(&state->words, "-Xlinker", words.items[i]);
}

/* Of ptxas's options, only this one changes results. */
static void read_ptxas_option(struct translation *state, const char *item)
{
    const char *fuses = string_after(item + strspn(item, "-"), "fmad=");
    if (fuses)
        state->fuses = equal(fuses, "true");
}

/* As in arch=compute_80,code=[sm_80,compute_80]. Only the first part shapes the source. */
static void read_gencode(struct translation *state, const char *value)
{
    struct strings parts = split_list(without_any(value, "\"\\[] "));
    size_t before = state->archs.count;
    for (size_t i = 0; i < parts.count; i++) {
        const char *arch = string_after(parts.items[i], "arch=");
        const char *code = string_after(parts.items[i], "code=");
        if (arch)
            nvcc_archs_add(&state->archs, arch);
        else
            nvcc_archs_add(&state->codes, code ? code : parts.items[i]);
    }
    if (state->archs.count == before)
        die("-gencode %s names no arch=", value);
}

static void make_errors(struct translation *state, const char *kind)
{
    if (equal(kind, "all-warnings"))
        strings_add(&state->nvcc.source_flags, "-Werror");
    else if (equal(kind, "reorder") || equal(kind, "deprecated-declarations"))
        strings_add(&state->nvcc.source_flags, formatted("-Werror=%s", kind));
}

static void read_words(struct translation *state, const struct strings *words);

static void read_option_file(struct translation *state, const char *path)
{
    if (++state->depth > MAX_OPTION_FILE_DEPTH)
        die("the options file %s includes itself", path);
    struct strings words = {0};
    strings_add_words(&words, without_bom(read_or_die(path).data));
    read_words(state, &words);
    state->depth--;
}

/* `value` is NULL for a FLAG, and one item of a LIST. */
static void act(struct translation *state, const struct option *option, const char *value)
{
    void *field = (char *)state + option->field;
    switch (option->action) {
    case IGNORE: break;
    case REFUSE: die("-%s is not supported: %s", option->short_name, option->text);
    case CLANG: add_for_clang(state, option->text, value); break;
    case PATH: STRINGS_ADD(&state->words, option->text, without_any(value, "\"")); break;
    case FOLDER:
        value = without_any(value, "\"");
        STRINGS_ADD(&state->words, toolkit_is_foreign(value) ? "-idirafter" : option->text, value);
        break;
    case CUDA: strings_add(&state->nvcc.source_flags, option->text); break;
    case SET: *(bool *)field = option->form != TRUTH || equal(value, "true"); break;
    case STORE: *(const char **)field = value; break;
    case ARGUMENT: strings_add_words(&state->nvcc.run_arguments, value); break;
    case LIBRARY: add_for_clang(state, "-l", value); break;
    case FOR_HOST: strings_add_words(&state->host_words, value); break;
    case FOR_LINKER: add_for_linker(state, value); break;
    case FOR_PTXAS: read_ptxas_option(state, value); break;
    case ARCH: nvcc_archs_add(&state->archs, value); break;
    case CODE: nvcc_archs_add(&state->codes, without_any(value, "\"[]")); break;
    case GENCODE: read_gencode(state, value); break;
    case LANGUAGE: state->language = value; break;
    /* Our headers need C++11, which takes nearly all that C++03 does. */
    case STANDARD: add_for_clang(state, "-std=", equal(value, "c++03") ? "c++11" : value); break;
    case FAST_MATH:
        state->fast_math = state->flushes = true;
        state->exact_division = state->exact_root = false;
        break;
    case STREAM: state->stream_per_thread = equal(value, "per-thread"); break;
    case ERRORS: make_errors(state, value); break;
    case OPTION_FILE: read_option_file(state, value); break;
    }
}

static const struct option *find_named(const char *name, size_t length)
{
    static const struct option idle = {.form = FLAG}, idle_with_value = {.form = VALUE};
    for (const struct option *option = option_table; option < option_table + COUNT_OF(option_table);
         option++)
        if (is_among(name, length, option->name) || is_among(name, length, option->short_name))
            return option;
    if (is_among(name, length, idle_flags))
        return &idle;
    return is_among(name, length, idle_flags_with_value) ? &idle_with_value : NULL;
}

/* As in -Iinclude and -O2. Words such as -march=native and -Ofast are the host compiler's. */
static const struct option *find_joined(const char *word, const char **out_value)
{
    static const char *const names[] = {"isystem", "MF", "MT", "I", "D", "U", "L", "l", "o", "x"};
    if (strchr("Omt", word[1]) && isdigit((unsigned char)word[2])) {
        *out_value = word + 2;
        return find_named(word + 1, 1);
    }
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if ((*out_value = string_after(word + 1, names[i])))
            return find_named(names[i], strlen(names[i]));
    return NULL;
}

/* Leaves `out_value` NULL unless the word holds one. */
static const struct option *find_option(const char *word, const char **out_value)
{
    const char *name = word + (word[1] == '-' ? 2 : 1);
    size_t length = strcspn(name, "=");
    const struct option *option = find_named(name, length);
    *out_value = name[length] ? name + length + 1 : NULL;
    return option ? option : find_joined(word, out_value);
}

/* GCC's -Werror and -Werror=NAME share a name with nvcc's. */
static bool is_hosts_werror(const struct option *option, const char *value)
{
    return option->action == ERRORS &&
           (!value || !is_among(value, strcspn(value, ","), option->choices));
}

/* nvcc refuses these too, but nobody could mean anything else by them. */
static bool is_plainly_hosts(const char *word)
{
    return string_after(word, "-W") || is_choice(word, "-Ofast -Og -Os -fsyntax-only");
}

static void take_value(struct translation *state, const struct option *option, const char *word,
                       const char *value)
{
    struct strings items = {0};
    /* A list could not hold this flag's own commas. */
    if (option->form != LIST || (option->action == FOR_HOST && string_after(value, "-Wl,")))
        strings_add(&items, value);
    else
        items = split_list(value);
    const char *choices = option->form == TRUTH ? "true false" : option->choices;
    for (size_t i = 0; i < items.count; i++) {
        if (choices && !is_choice(items.items[i], choices))
            die("%.*s cannot be '%s'; it takes one of: %s", (int)strcspn(word, "="), word,
                items.items[i], choices);
        act(state, option, items.items[i]);
    }
}

/* Returns how many of the words it took. One that is unknown is only noted, since the flag
 * that forwards it may come later. */
static size_t read_option(struct translation *state, const char *const *words)
{
    const char *value;
    const struct option *option = find_option(words[0], &value);
    if (!option || is_hosts_werror(option, value ? value : words[1])) {
        size_t count = options_flag_takes_value(words[0]) && words[1] ? 2 : 1;
        if (!state->unknown_flag && !is_plainly_hosts(words[0]))
            state->unknown_flag = words[0];
        strings_add_array(&state->words, words, count);
        return count;
    }
    if (option->form == FLAG) {
        if (value)
            die("%s: this option takes no value", words[0]);
        act(state, option, NULL);
        return 1;
    }
    if (!value && !words[1])
        die("%s needs a value", words[0]);
    if (!*(value ? value : words[1]) && option->form == VALUE)
        die("%s has an empty value", words[0]);
    take_value(state, option, words[0], value ? value : words[1]);
    return value ? 1 : 2;
}

static void read_words(struct translation *state, const struct strings *words)
{
    for (size_t i = 0; i < words->count;) {
        const char *word = words->items[i];
        if (word[0] == '-' && word[1]) {
            i += read_option(state, words->items + i);
            continue;
        }
        if (is_choice(path_extension(word), ".ptx .cubin .fatbin .ltoir"))
            die("%s is not supported: Rosehip needs the CUDA source", word);
        if (word[0] == '@' && file_exists(word + 1))
            read_option_file(state, word + 1);
        else
            strings_add(&state->words, word);
        i++;
    }
}

static void read_variable(struct translation *state, const char *name)
{
    struct strings words = {0};
    const char *value = getenv(name);
    strings_add_words(&words, value ? value : "");
    read_words(state, &words);
}

static void add_attribute(struct strings *flags, const char *name)
{
    STRINGS_ADD(flags, "-Xclang", "-default-function-attr", "-Xclang", name);
}

/* As with nvcc, nothing that is said of the host's code changes the device's. */
static void conclude_device_flags(struct translation *state)
{
    struct nvcc_options *nvcc = &state->nvcc;
    bool optimizes = !state->device_debug || state->device_optimizes;
    STRINGS_ADD(&nvcc->device_flags, optimizes ? "-O3" : "-O0",
                state->fuses ? "-ffp-contract=fast" : "-ffp-contract=off");
    if (state->flushes)
        strings_add(&nvcc->device_flags, "-fgpu-flush-denormals-to-zero");
    if (state->device_debug) {
        strings_add(&nvcc->device_flags, "-g");
        strings_add(&nvcc->source_flags, "-D__CUDACC_DEBUG__");
    }
    if (state->line_info && !state->device_debug)
        add_attribute(&nvcc->device_attributes, BUNDLE_LINE_INFO);
    if (state->fast_math)
        strings_add(&nvcc->source_flags, "-D__ROSEHIP_FAST_MATH__");
    if (!state->exact_division)
        add_attribute(&nvcc->device_attributes, BUNDLE_APPROXIMATE_DIVISION);
    if (!state->exact_root)
        add_attribute(&nvcc->device_attributes, BUNDLE_APPROXIMATE_ROOT);
}

/* nvcc puts the host compiler's options before its own, and -x applies to every source. */
static struct strings conclude_words(struct options *options, struct translation *state)
{
    struct strings words = {0};
    if (state->language)
        STRINGS_ADD(&words, "-x", state->language);
    host_compiler_find(options, state->host_compiler, &words);
    strings_add_all(&words, &state->host_words);
    strings_add_all(&words, &state->words);
    if (state->relocatable)
        strings_add(&words, "-fgpu-rdc");
    if (state->stream_per_thread)
        strings_add(&words, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
    return words;
}

struct strings nvcc_translate(struct options *options, const struct strings *words)
{
    struct translation state = {.exact_division = true, .exact_root = true, .fuses = true};
    state.host_compiler = getenv("NVCC_CCBIN");
    read_variable(&state, "NVCC_PREPEND_FLAGS");
    read_words(&state, words);
    read_variable(&state, "NVCC_APPEND_FLAGS");
    if (state.unknown_flag && !state.forwards)
        die("unknown option '%s'; if it is the host compiler's, put -Xcompiler before it",
            state.unknown_flag);

    conclude_device_flags(&state);
    options->nvcc = state.nvcc;
    options->nvcc.no_runtime = state.runtime && equal(state.runtime, "none");
    options->show_commands = state.nvcc.verbose;
    options->save_temps = state.keeps;
    options->temps_folder = state.keep_folder;
    const struct strings *archs = state.archs.count ? &state.archs : &state.codes;
    bool warns = !state.quiet_about_archs && !strings_contain(&state.words, "-w");
    if (archs->count)
        strings_add(&options->archs, nvcc_archs_choose(archs, warns));
    toolkit_clean_environment();
    return conclude_words(options, &state);
}
