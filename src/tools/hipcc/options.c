/* Sorts the command line into inputs, settings and flags for Clang. A flag that no table lists
 * goes to every run of Clang unchanged. */
#include "tools/hipcc/hipcc.h"

#include "base/arch.h"
#include "base/file.h"
#include "tools/hipcc/nvcc.h"

#include <errno.h>
#include <stddef.h>

enum { MAX_RESPONSE_DEPTH = 16 };

enum form {
    FLAG = 0,     /* the name alone */
    JOINED = 1,   /* the value follows in the same argument */
    SEPARATE = 2, /* the value is the next argument */
    EITHER = JOINED | SEPARATE,
};

/* Where the words themselves go. */
enum route { NOWHERE = 0, COMPILE = 1, LINK = 2, BOTH = COMPILE | LINK, DEPENDENCIES = 4 };

enum action {
    NOTHING,
    SET,   /* the bool at `detail` */
    CLEAR, /* the bool at `detail` */
    STORE, /* the value, in the string at `detail` */
    LIST,  /* the value, in the strings at `detail` */
    STAGE,
    SIDES,
    CODE_OBJECT,
    RULE_ONLY,
    RULE_FILE,
    FOR_LLVM,
    FOR_HOST,
    LANGUAGE,
    ADD_ARCHS,
    REMOVE_ARCHS,
    SAVE_TEMPS,
    REFUSE,
};

#define AT(field) offsetof(struct options, field)

/* The first match counts. */
static const struct option {
    const char *name;
    enum form form;
    enum route route;
    enum action action;
    size_t detail;
} option_table[] = {
    {"-c", FLAG, NOWHERE, STAGE, STAGE_OBJECT},
    {"-S", FLAG, NOWHERE, STAGE, STAGE_ASSEMBLY},
    {"-E", FLAG, NOWHERE, STAGE, STAGE_PREPROCESS},
    {"--compile", FLAG, NOWHERE, STAGE, STAGE_OBJECT},
    {"--preprocess", FLAG, NOWHERE, STAGE, STAGE_PREPROCESS},
    {"-fsyntax-only", FLAG, NOWHERE, STAGE, STAGE_SYNTAX},
    {"-o", EITHER, NOWHERE, STORE, AT(output)},
    {"--output", SEPARATE, NOWHERE, STORE, AT(output)},
    {"--output=", JOINED, NOWHERE, STORE, AT(output)},
    {"-x", EITHER, NOWHERE, LANGUAGE, 0},
    {"-O", JOINED, BOTH, SET, AT(optimizes)},
    {"-emit-llvm", FLAG, COMPILE, SET, AT(emit_llvm)},
    {"-save-temps", JOINED, NOWHERE, SAVE_TEMPS, 0},
    {"--save-temps", JOINED, NOWHERE, SAVE_TEMPS, 0},

    {"-M", FLAG, DEPENDENCIES, RULE_ONLY, 0},
    {"-MM", FLAG, DEPENDENCIES, RULE_ONLY, 0},
    {"-Wp,-MD,", JOINED, NOWHERE, RULE_FILE, 0},
    {"-Wp,-MMD,", JOINED, NOWHERE, RULE_FILE, 0},
    {"-MD", FLAG, DEPENDENCIES, SET, AT(writes_dependencies)},
    {"-MMD", FLAG, DEPENDENCIES, SET, AT(writes_dependencies)},
    {"-MP", FLAG, DEPENDENCIES, NOTHING, 0},
    {"-MG", FLAG, DEPENDENCIES, NOTHING, 0},
    {"-MF", EITHER, NOWHERE, STORE, AT(dependency_file)},
    {"-MT", EITHER, DEPENDENCIES, LIST, AT(dependency_targets)},
    {"-MQ", EITHER, DEPENDENCIES, LIST, AT(dependency_targets)},

    {"--offload-arch=", JOINED, NOWHERE, ADD_ARCHS, 0},
    {"--offload-arch", SEPARATE, NOWHERE, ADD_ARCHS, 0},
    {"--amdgpu-target=", JOINED, NOWHERE, ADD_ARCHS, 0},
    {"--cuda-gpu-arch=", JOINED, NOWHERE, ADD_ARCHS, 0},
    {"--no-offload-arch=", JOINED, NOWHERE, REMOVE_ARCHS, 0},
    {"--genco", FLAG, NOWHERE, CODE_OBJECT, 0},
    {"--offload-device-only", FLAG, NOWHERE, SIDES, SIDES_DEVICE},
    {"--cuda-device-only", FLAG, NOWHERE, SIDES, SIDES_DEVICE},
    {"--offload-host-only", FLAG, NOWHERE, SIDES, SIDES_HOST},
    {"--cuda-host-only", FLAG, NOWHERE, SIDES, SIDES_HOST},
    {"--offload-host-device", FLAG, NOWHERE, SIDES, SIDES_BOTH},
    {"--cuda-compile-host-device", FLAG, NOWHERE, SIDES, SIDES_BOTH},
    {"-fgpu-rdc", FLAG, NOWHERE, SET, AT(relocatable)},
    {"-fno-gpu-rdc", FLAG, NOWHERE, CLEAR, AT(relocatable)},
    {"--hip-link", FLAG, NOWHERE, SET, AT(hip_link)},
    {"--emit-static-lib", FLAG, NOWHERE, SET, AT(static_library)},
    {"-no-hip-rt", FLAG, NOWHERE, SET, AT(no_runtime)},
    {"-Xarch_host", SEPARATE, COMPILE, FOR_HOST, 0},
    {"-mllvm", SEPARATE, NOWHERE, FOR_LLVM, 0},
    {"-mllvm=", JOINED, NOWHERE, FOR_LLVM, 0},
    {"--hipstdpar", JOINED, NOWHERE, REFUSE, 0},

    /* These choose among the parts of a ROCm installation, or shape AMD's code objects. */
    {"--rocm-path=", JOINED, NOWHERE, NOTHING, 0},
    {"--hip-path=", JOINED, NOWHERE, NOTHING, 0},
    {"--rocm-device-lib-path=", JOINED, NOWHERE, NOTHING, 0},
    {"--hip-device-lib", JOINED, NOWHERE, NOTHING, 0},
    {"--offload-compress", JOINED, NOWHERE, NOTHING, 0},
    {"--offload-new-driver", FLAG, NOWHERE, NOTHING, 0},
    {"--gpu-bundle-output", FLAG, NOWHERE, NOTHING, 0},
    {"-parallel-jobs=", JOINED, NOWHERE, NOTHING, 0},
    {"-famd-opt", FLAG, NOWHERE, NOTHING, 0},
    {"-fno-amd-opt", FLAG, NOWHERE, NOTHING, 0},
    {"--hipcc-func-supp", FLAG, NOWHERE, NOTHING, 0},
    {"--hipcc-no-func-supp", FLAG, NOWHERE, NOTHING, 0},
    {"-Xoffload-linker", SEPARATE, NOWHERE, NOTHING, 0},

    {"-l", EITHER, LINK, LIST, AT(libraries)},
    {"-L", EITHER, LINK, LIST, AT(library_folders)},
    {"-Wl,", JOINED, LINK, NOTHING, 0},
    {"-Xlinker", SEPARATE, LINK, NOTHING, 0},
    {"-shared", FLAG, LINK, SET, AT(not_a_program)},
    {"--shared", FLAG, LINK, SET, AT(not_a_program)},
    {"-r", FLAG, LINK, SET, AT(no_runtime)},

    {"--help", FLAG, NOWHERE, SET, AT(wants_help)},
    {"-h", FLAG, NOWHERE, SET, AT(wants_help)},
    {"--version", FLAG, BOTH, SET, AT(wants_version)},
    {"-###", FLAG, NOWHERE, SET, AT(dry_run)},
    {"-v", FLAG, BOTH, SET, AT(verbose)},
    {"-print-", JOINED, BOTH, SET, AT(has_query)},
    {"--print-", JOINED, BOTH, SET, AT(has_query)},
    {"-dumpversion", FLAG, BOTH, SET, AT(has_query)},
    {"-dumpmachine", FLAG, BOTH, SET, AT(has_query)},
};

/* Clang's other flags whose value may be the next argument, which is then no input. */
static const char flags_with_value[] =
    "-B -D -F -I -T -U -e -u -z -MJ -Xanalyzer -Xassembler -Xclang "
    "-Xopenmp-target -Xpreprocessor --config --define-macro --include --include-directory --param "
    "--std --sysroot --serialize-diagnostics -cxx-isystem -dumpdir -idirafter -imacros -include "
    "-include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix "
    "-iwithprefixbefore -mllvm -resource-dir -rpath -target -working-directory";

static const struct extension {
    const char *name, *for_hipcc, *for_clang;
} extension_table[] = {
    {".hip", "hip", "hip"},
    {".HIP", "hip", "hip"},
    {".cu", "hip", "hip"},
    {".CU", "hip", "hip"},
    {".cpp", "hip", "c++"},
    {".CPP", "hip", "c++"},
    {".cc", "hip", "c++"},
    {".CC", "hip", "c++"},
    {".cxx", "hip", "c++"},
    {".CXX", "hip", "c++"},
    {".c++", "hip", "c++"},
    {".C++", "hip", "c++"},
    {".cp", "hip", "c++"},
    {".C", "hip", "c++"},
    {".c", "c", "c"},
    {".hipi", "hip-cpp-output", "hip-cpp-output"},
    {".cui", "hip-cpp-output", "hip-cpp-output"},
    {".i", "cpp-output", "cpp-output"},
    {".ii", "c++-cpp-output", "c++-cpp-output"},
    {".h", "c++-header", "c++-header"},
    {".hpp", "c++-header", "c++-header"},
    {".H", "c++-header", "c++-header"},
    {".hh", "c++-header", "c++-header"},
    {".hxx", "c++-header", "c++-header"},
    {".cuh", "c++-header", "c++-header"},
    {".s", "assembler", "assembler"},
    {".S", "assembler-with-cpp", "assembler-with-cpp"},
    {".ll", "ir", "ir"},
    {".bc", "ir", "ir"},
};

struct parser {
    struct options *options;
    const char *language; /* from -x */
};

static void expand(struct strings *out, const struct strings *words, int depth)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *path = string_after(words->items[i], "@");
        if (!path || !file_exists(path)) {
            strings_add(out, words->items[i]);
            continue;
        }
        if (depth == MAX_RESPONSE_DEPTH)
            die("the response file %s includes itself", path);
        struct strings inner = {0};
        strings_add_words(&inner, without_bom(read_or_die(path).data));
        expand(out, &inner, depth + 1);
    }
}

/* Clang has dropped gfx940 and gfx941, early forms of gfx942 that target lists still name. */
static const char *resolve_alias(const char *name)
{
    if (string_after(name, "gfx940") || string_after(name, "gfx941"))
        return "gfx942";
    return equal(name, "native") ? ARCH_DEFAULT : name;
}

static void add_arch(struct options *options, const char *name)
{
    struct strings *list = &options->ptx_archs;
    if (!string_after(name, "sm_")) {
        if (options->as_nvcc)
            die("--offload-arch=%s: nvcc embeds PTX only, for sm_NN", name);
        const struct arch *arch = arch_find(resolve_alias(name));
        if (!arch) {
            struct text known = {0};
            for (arch = arch_table; arch->name; arch++)
                text_printf(&known, "%s ", arch->name);
            die("unknown arch '%s'; these are known: %sand sm_NN", name, text_string(&known));
        }
        name = arch->name;
        list = &options->archs;
    }
    if (!strings_contain(list, name))
        strings_add(list, name);
}

static void add_archs(struct options *options, const char *names)
{
    for (char *rest = formatted("%s", names); rest;)
        add_arch(options, strsep(&rest, ","));
}

static void remove_arch(struct strings *list, const char *name)
{
    struct strings kept = {0};
    for (size_t i = 0; i < list->count; i++)
        if (!equal(name, "all") && !equal(name, list->items[i]))
            strings_add(&kept, list->items[i]);
    *list = kept;
}

/* Options of AMD's code generator come and go with its versions, and it is never run. */
static void add_llvm_option(struct options *options, const char *value)
{
    if (string_after(value + strspn(value, "-"), "amdgpu"))
        return;
    STRINGS_ADD(&options->compile_flags, "-mllvm", value);
    STRINGS_ADD(&options->link_line, "-mllvm", value);
}

static void act(struct parser *parser, const struct option *option, const char *value)
{
    struct options *options = parser->options;
    void *field = (char *)options + option->detail;
    switch (option->action) {
    case NOTHING: break;
    case SET:
    case CLEAR: *(bool *)field = option->action == SET; break;
    case STORE: *(const char **)field = value; break;
    case LIST: strings_add(field, value); break;
    case STAGE:
        if (option->detail > options->stage)
            options->stage = (enum stage)option->detail;
        break;
    case SIDES: options->sides = (enum sides)option->detail; break;
    case CODE_OBJECT: options->sides = SIDES_DEVICE; break;
    case RULE_ONLY:
        options->stage = STAGE_PREPROCESS;
        options->only_dependencies = true;
        break;
    case RULE_FILE:
        strings_add(&options->dependency_flags, strstr(option->name, "-MMD") ? "-MMD" : "-MD");
        options->writes_dependencies = true;
        options->dependency_file = value;
        break;
    case FOR_LLVM: add_llvm_option(options, value); break;
    case FOR_HOST: strings_add(&options->link_line, value); break;
    case LANGUAGE: parser->language = equal(value, "none") ? NULL : value; break;
    case ADD_ARCHS: add_archs(options, value); break;
    case REMOVE_ARCHS:
        remove_arch(&options->archs, value);
        remove_arch(&options->ptx_archs, value);
        break;
    case SAVE_TEMPS:
        options->save_temps = true;
        options->temps_beside_output = equal(value, "=obj");
        break;
    case REFUSE: die("%s is not supported", option->name);
    }
}

bool options_flag_takes_value(const char *flag)
{
    static struct strings flags;
    if (!flags.count)
        strings_add_words(&flags, flags_with_value);
    return strings_contain(&flags, flag) || string_after(flag, "-Xarch_");
}

static const struct option *find_option(const char *word)
{
    static const struct option plain = {"", JOINED, BOTH, NOTHING, 0};
    static const struct option with_value = {"", SEPARATE, BOTH, NOTHING, 0};
    for (size_t i = 0; i < COUNT_OF(option_table); i++) {
        const char *rest = string_after(word, option_table[i].name);
        if (rest && (!*rest || option_table[i].form & JOINED))
            return &option_table[i];
    }
    return options_flag_takes_value(word) ? &with_value : &plain;
}

/* Returns how many of the words it took. */
static size_t parse_option(struct parser *parser, const char *const *words)
{
    struct options *options = parser->options;
    /* Only AMD's Clang still knows this one, and what it allowed is always allowed. */
    if (equal(words[0], "-Xclang") && words[1] &&
        equal(words[1], "-fallow-half-arguments-and-returns"))
        return 2;
    const struct option *option = find_option(words[0]);
    const char *value = words[0] + strlen(option->name);
    size_t count = 1;
    if (option->form == SEPARATE || (option->form == EITHER && !*value)) {
        value = words[count++];
        if (!value)
            die("%s needs a value", words[0]);
    }
    if (option->route & COMPILE)
        strings_add_array(&options->compile_flags, words, count);
    if (option->route & LINK)
        strings_add_array(&options->link_line, words, count);
    if (option->route & DEPENDENCIES)
        strings_add_array(&options->dependency_flags, words, count);
    act(parser, option, value);
    return count;
}

static bool is_linker_input(const char *path)
{
    const char *extension = path_extension(path);
    return equal(extension, ".o") || equal(extension, ".a") || equal(extension, ".so") ||
           strstr(path_name(path), ".so.");
}

/* Builds put `-x hip` before objects, so it does not apply to what can only be linked. */
static const char *language_of(const struct parser *parser, const char *path)
{
    const struct options *options = parser->options;
    const char *gpu_language = options_gpu_language(options);
    if (parser->language && !is_linker_input(path))
        return equal(parser->language, "cu") ? gpu_language : parser->language;
    for (size_t i = 0; i < COUNT_OF(extension_table); i++) {
        const struct extension *known = &extension_table[i];
        if (!equal(path_extension(path), known->name))
            continue;
        const char *language =
            options->as_clang || options->as_nvcc ? known->for_clang : known->for_hipcc;
        return equal(language, "hip") ? gpu_language : language;
    }
    if (equal(path, "-"))
        return options->as_clang ? "c++" : gpu_language;
    return NULL;
}

static void parse_words(struct parser *parser, const struct strings *unexpanded)
{
    struct options *options = parser->options;
    struct strings words = {0};
    expand(&words, unexpanded, 0);
    for (size_t i = 0; i < words.count;) {
        const char *word = words.items[i];
        if (word[0] == '-' && word[1]) {
            i += parse_option(parser, words.items + i);
            continue;
        }
        struct input input = {word, language_of(parser, word), options->link_line.count};
        if (*word) {
            need(array_push(&options->inputs, input));
            strings_add(&options->link_line, word);
        }
        i++;
    }
}

static void parse_variable(struct parser *parser, const char *name)
{
    struct strings words = {0};
    const char *value = getenv(name);
    strings_add_words(&words, value ? value : "");
    parse_words(parser, &words);
}

static bool has_source(const struct options *options)
{
    for (size_t i = 0; i < options->inputs.count; i++)
        if (options->inputs.items[i].language)
            return true;
    return false;
}

static void read_hipcc_variables(struct parser *parser)
{
    struct options *options = parser->options;
    if (has_source(options))
        parse_variable(parser, "HIPCC_COMPILE_FLAGS_APPEND");
    if (options->stage == STAGE_LINK && options->inputs.count)
        parse_variable(parser, "HIPCC_LINK_FLAGS_APPEND");
    const char *targets = getenv("HCC_AMDGPU_TARGET"), *verbose = getenv("HIPCC_VERBOSE");
    if (!options->archs.count && targets && *targets)
        add_archs(options, targets);
    options->show_commands = verbose && *verbose && !equal(verbose, "0");
}

void options_parse(struct options *options, int argc, char **argv)
{
    *options = (struct options){.as_clang = strstr(program_invocation_short_name, "clang")};
    options->as_nvcc = strstr(program_invocation_short_name, "nvcc");
    struct parser parser = {.options = options};
    struct strings words = {0};
    strings_add_array(&words, (const char *const *)argv + 1, argc - 1);
    if (options->as_nvcc)
        words = nvcc_translate(options, &words);
    parse_words(&parser, &words);
    if (!options->as_clang && !options->as_nvcc)
        read_hipcc_variables(&parser);
    if (options->sides == SIDES_DEVICE && options->stage == STAGE_LINK)
        options->stage = STAGE_OBJECT;
    host_compiler_follow(options);
}

struct strings options_archs(const struct options *options)
{
    struct strings archs = options->archs;
    if (!archs.count)
        strings_add(&archs, options->as_nvcc ? ARCH_CUDA_DEFAULT : ARCH_DEFAULT);
    return archs;
}

const char *options_gpu_language(const struct options *options)
{
    return options->as_nvcc ? "cuda" : "hip";
}

const char *options_place(const struct options *options, const char *name)
{
    const char *folder = options->nvcc.output_folder;
    return folder ? formatted("%s/%s", folder, name) : name;
}

const char *options_program(const struct options *options)
{
    if (options->output)
        return options->output;
    if (options->as_nvcc && options->static_library)
        return options_place(options, "a.a");
    return options_place(options, options->nvcc.only_device_link ? "a_dlink.o" : "a.out");
}
