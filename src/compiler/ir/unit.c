#include "compiler/ir/unit.h"

#include "base/arch.h"
#include "base/array.h"
#include "base/text.h"
#include "compiler/ir/excerpt.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void fail_at(LLVMValueRef where, const char *format, ...)
{
    unsigned length = 0;
    const char *file = where ? LLVMGetDebugLocFilename(where, &length) : NULL;
    if (length)
        fprintf(stderr, "%.*s:%u: error: ", (int)length, file, LLVMGetDebugLocLine(where));
    else
        fputs("rosehip-kc: error: ", stderr);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

static void on_diagnostic(LLVMDiagnosticInfoRef info, void *unused)
{
    (void)unused;
    if (LLVMGetDiagInfoSeverity(info) == LLVMDSError)
        fail_at(NULL, "%s", LLVMGetDiagInfoDescription(info));
}

bool awaits_import(LLVMModuleRef module)
{
    return string_after(LLVMGetTarget(module), "nvptx64") != NULL;
}

unsigned wave_size_of(LLVMValueRef function)
{
    const char *features = string_attribute(function, "target-features");
    if (!features || !string_attribute(function, "target-cpu"))
        return 0;
    return strstr(features, "+wavefrontsize64") ? 64 : 32;
}

bool is_built_to_flush(LLVMValueRef function)
{
    const char *mode = string_attribute(function, FLUSH_ATTRIBUTE);
    return mode && string_after(mode, "preserve-sign");
}

/* No generation before the tenth starts with a 1. */
unsigned chip_generation(const struct unit *unit)
{
    const char *digits = unit->chip + strlen("gfx");
    return (unsigned)(digits[0] == '1' ? 10 + (digits[1] - '0') : digits[0] - '0');
}

/* gfx9-4-generic has no fp8, since its two chips disagree. */
bool has_fnuz_fp8(const struct unit *unit)
{
    return !strcmp(unit->chip, "gfx942");
}

/* Clang records the chip and the wave size on every function that it defines. An attribute's text
 * lasts as long as the context. */
static void adopt_target(struct unit *unit)
{
    unit->chip = ARCH_DEFAULT;
    unit->wave_size = 32;
    unit->is_cuda = awaits_import(unit->module);
    FOR_FUNCTIONS (f, unit->module) {
        if (wave_size_of(f) && string_after(string_attribute(f, "target-cpu"), "gfx")) {
            unit->chip = string_attribute(f, "target-cpu");
            unit->wave_size = wave_size_of(f);
            unit->is_cuda = string_attribute(f, CUDA_ATTRIBUTE) != NULL;
            break;
        }
    }
    FOR_FUNCTIONS (f, unit->module) {
        unit->some_flush |= is_kernel(f) && is_built_to_flush(f);
        unit->some_keep |= is_kernel(f) && !is_built_to_flush(f);
    }
    LLVMInitializeAMDGPUTargetInfo();
    LLVMInitializeAMDGPUTarget();
    LLVMInitializeAMDGPUTargetMC();
    unit->machine =
        LLVMCreateTargetMachine(LLVMGetTargetFromName("amdgcn"), AMDGCN_TRIPLE, unit->chip, "",
                                LLVMCodeGenLevelDefault, LLVMRelocPIC, LLVMCodeModelDefault);
}

static void parse_text(struct unit *unit, LLVMMemoryBufferRef buffer)
{
    char *message;
    if (LLVMParseIRInContext2(unit->context, buffer, &unit->module, &message))
        fail_at(NULL, "%s", message);
    LLVMDisposeMemoryBuffer(buffer);
}

/* The module keeps the buffer. If there is no such function, that is for `isolate` to say. */
static void parse_excerpt(struct unit *unit, LLVMMemoryBufferRef buffer, const char *kernel)
{
    if (LLVMGetBitcodeModuleInContext2(unit->context, buffer, &unit->module))
        fail_at(NULL, "the input is not LLVM bitcode");
    excerpt_read(unit->module, LLVMGetNamedFunction(unit->module, kernel));
}

static void parse_bitcode(struct unit *unit, LLVMMemoryBufferRef buffer)
{
    if (LLVMParseBitcodeInContext2(unit->context, buffer, &unit->module))
        fail_at(NULL, "the input is not LLVM bitcode");
    LLVMDisposeMemoryBuffer(buffer);
}

/* Without the first option, LLVM would verify the code as it reads it, and abort where a program
 * that declares an intrinsic itself passes a constant through a parameter. Clang inlines first, and
 * so accepts that. */
static void set_options(void)
{
    static const char *const options[] = {
        "rosehip-kc",
        "-disable-auto-upgrade-debug-info",
        "-expand-variadics-override=lowering", /* the importer's pass does nothing without it */
    };
    static bool is_set;
    if (!is_set)
        LLVMParseCommandLineOptions(COUNT_OF(options), options, "");
    is_set = true;
}

static void load(struct unit *unit, LLVMMemoryBufferRef buffer, bool is_text, const char *kernel)
{
    set_options();
    *unit = (struct unit){.context = LLVMContextCreate()};
    LLVMContextSetDiagnosticHandler(unit->context, on_diagnostic, NULL);
    unit->builder = LLVMCreateBuilderInContext(unit->context);
    if (is_text)
        parse_text(unit, buffer);
    else if (kernel)
        parse_excerpt(unit, buffer, kernel);
    else
        parse_bitcode(unit, buffer);
    adopt_target(unit);
    if (is_text && !*LLVMGetDataLayoutStr(unit->module)) {
        LLVMSetTarget(unit->module, AMDGCN_TRIPLE);
        LLVMSetModuleDataLayout(unit->module, LLVMCreateTargetDataLayout(unit->machine));
    }
    unit->layout = LLVMCreateTargetData(LLVMGetDataLayoutStr(unit->module));
}

/* LLVM would copy all of it, though little may be read. Returns NULL unless it is a whole file. */
static LLVMMemoryBufferRef map_standard_input(void)
{
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || lseek(STDIN_FILENO, 0, SEEK_CUR) != 0)
        return NULL;
    size_t size = (size_t)status.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, STDIN_FILENO, 0);
    if (bytes == MAP_FAILED)
        return NULL;
    return LLVMCreateMemoryBufferWithMemoryRange(bytes, size, "<stdin>", false);
}

void unit_load(struct unit *unit, const char *path)
{
    unit_load_kernel(unit, path, NULL);
}

void unit_load_kernel(struct unit *unit, const char *path, const char *kernel)
{
    LLVMMemoryBufferRef buffer = path ? NULL : map_standard_input();
    char *message;
    if (!buffer && (path ? LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message)
                         : LLVMCreateMemoryBufferWithSTDIN(&buffer, &message)))
        fail_at(NULL, "cannot read %s: %s", path ? path : "standard input", message);
    const char *extension = path ? strrchr(path, '.') : NULL;
    load(unit, buffer, extension && !strcmp(extension, ".ll"), kernel);
}

void unit_load_bytes(struct unit *unit, const void *bitcode, size_t size)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode, size, "bitcode", false);
    load(unit, buffer, false, NULL);
}

void unit_run_llvm(struct unit *unit, const char *pipeline)
{
    unit_run_llvm_on(unit, NULL, pipeline);
}

void unit_run_llvm_on(struct unit *unit, LLVMValueRef function, const char *pipeline)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = function
                             ? LLVMRunPassesOnFunction(function, pipeline, unit->machine, options)
                             : LLVMRunPasses(unit->module, pipeline, unit->machine, options);
    if (error)
        fail_at(NULL, "internal: %s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}
