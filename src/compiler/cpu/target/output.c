#include "compiler/cpu/target/output.h"

#include "base/compile.h"
#include "base/file.h"
#include "base/kit.h"
#include "base/process.h"
#include "compiler/cpu/target/families.h"
#include "compiler/cpu/target/options.h"
#include "compiler/cpu/target/stubs.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <errno.h>
#include <llvm-c/Object.h>
#include <llvm-c/Target.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void create_machine(struct unit *unit, LLVMCodeGenOptLevel level)
{
    const struct cpu_options *options = options_of(unit);
    const char *triple = options->target.family->triple;
    char *message;
    LLVMTargetRef family;
    options->target.family->start_llvm();
    if (LLVMGetTargetFromTriple(triple, &family, &message))
        fail_at(NULL, "this LLVM cannot make code for %s", triple);
    LLVMCodeModel model =
        options->breakpoints ? options->target.family->model_for_breakpoints : LLVMCodeModelDefault;
    unit->machine = LLVMCreateTargetMachine(family, triple, options->target.cpu,
                                            options->target.features, level, LLVMRelocPIC, model);
    /* AArch64's lowest level would use it, and start each function again that has a long vector. */
    LLVMSetTargetMachineGlobalISel(unit->machine, false);
}

void target_adopt(struct unit *unit)
{
    create_machine(unit, options_of(unit)->debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault);
    LLVMSetTarget(unit->module, LLVMGetTargetMachineTriple(unit->machine));
    LLVMSetModuleDataLayout(unit->module, LLVMCreateTargetDataLayout(unit->machine));
}

void target_tune_function(struct unit *unit, LLVMValueRef function)
{
    enum { ASYNCHRONOUS_TABLES = 2 };
    const struct target *target = &options_of(unit)->target;
    add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", ASYNCHRONOUS_TABLES);
    /* LLVM does not align a frame for its spills, and half of them would span cache lines. */
    if (!target->splits_vectors)
        add_attribute(function, LLVMAttributeFunctionIndex, "alignstack",
                      target->lanes * sizeof(int32_t));
    /* LLVM 22 would do that in a register which the convention promises to keep. */
    if (LLVMGetFunctionCallConv(function) == LLVMPreserveAllCallConv)
        LLVMAddTargetDependentFunctionAttr(function, "no-realign-stack", "");
    if (target->tuning)
        LLVMAddTargetDependentFunctionAttr(function, "tune-cpu", target->tuning);
    if (target->tune_function)
        target->tune_function(function);
}

void target_tune_functions(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            target_tune_function(unit, function);
}

static const char *system_library(struct unit *unit, const char *name)
{
    const char *path = make_stub_library(name, options_of(unit)->target.family->elf_machine);
    if (!path) {
        fputs(COMPILER_DISTURBED, stdout);
        fail_at(NULL, "cannot link with %s: %s", name, strerror(errno));
    }
    return path;
}

static bool has_undefined_symbols(struct unit *unit, LLVMMemoryBufferRef object)
{
    char *message;
    LLVMBinaryRef binary = LLVMCreateBinary(object, unit->context, &message);
    if (!binary)
        fail_at(NULL, "internal: %s", message);
    LLVMSectionIteratorRef section = LLVMObjectFileCopySectionIterator(binary);
    LLVMSymbolIteratorRef symbol = LLVMObjectFileCopySymbolIterator(binary);
    const char *source = LLVMGetSourceFileName(unit->module, &(size_t){0});
    for (; !LLVMObjectFileIsSymbolIteratorAtEnd(binary, symbol); LLVMMoveToNextSymbol(symbol)) {
        LLVMMoveToContainingSection(section, symbol);
        if (LLVMObjectFileIsSectionIteratorAtEnd(binary, section) &&
            strcmp(LLVMGetSymbolName(symbol), path_name(source)) != 0)
            return true;
    }
    return false;
}

static void write_library(struct unit *unit, const char *path)
{
    LLVMMemoryBufferRef object;
    char *message;
    if (LLVMTargetMachineEmitToMemoryBuffer(unit->machine, unit->module, LLVMObjectFile, &message,
                                            &object))
        fail_at(NULL, "%s", message);

    /* Old CPUs and odd types need libm's fma and libgcc's conversions. */
    static const char *const libraries[] = {"libm.so.6", "libgcc_s.so.1", "libc.so.6"};
    const char *argv[12] = {kit_linker(), "-shared", "--threads=1", "--eh-frame-hdr",
                            "/dev/stdin", "-o",      path};
    size_t count = 7;
    bool needed = has_undefined_symbols(unit, object);
    for (size_t i = 0; needed && i < COUNT_OF(libraries); i++)
        argv[count++] = system_library(unit, libraries[i]);
    struct process linker = {
        .argv = argv, .input = LLVMGetBufferStart(object), .input_size = LLVMGetBufferSize(object)};
    struct process_result result = process_run(&linker);
    if (!process_succeeded(result)) {
        struct text reason = {0};
        if (process_was_disturbed(result))
            fputs(COMPILER_DISTURBED, stdout);
        process_describe(result, &reason);
        fail_at(NULL, "%s %s%s", argv[0], text_string(&reason),
                result.end == PROCESS_NOT_STARTED ? " (" KIT_CURE ")" : "");
    }
}

/* LLVM's lowest level is little used on vector code, and crashes on some that the usual level
 * takes. So it runs in a child. Returns false if that crashed or could not start. */
static bool write_quickly(struct unit *unit, const char *path)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        create_machine(unit, LLVMCodeGenLevelNone);
        write_library(unit, path);
        _exit(EXIT_SUCCESS);
    }
    int status;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return false;
    if (WIFEXITED(status) && WEXITSTATUS(status) != EXIT_SUCCESS)
        exit(WEXITSTATUS(status)); /* it has said why */
    return WIFEXITED(status);
}

void target_write_library(struct unit *unit, const char *path)
{
    if (!options_of(unit)->quick || !write_quickly(unit, path))
        write_library(unit, path);
}
