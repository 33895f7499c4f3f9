#include "compiler/builtins/library.h"

#include "base/prefix.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Marks the library's functions, to tell them from the user's once they are linked. */
static const char library_mark[] = "rosehip-devlib";

bool has_prefix(const char *text, const char *prefix)
{
    return !strncmp(text, prefix, strlen(prefix));
}

void note_unsupported(struct library *library, LLVMValueRef instruction, const char *kind,
                      const char *what)
{
    char *reason = string_format("%s '%s' is not supported", kind, what);
    require_memory(reason != NULL);
    PUSH(&library->refusals, (struct refusal){instruction, reason});
}

void fail_unsupported(struct library *library, LLVMValueRef instruction, const char *kind,
                      const char *what)
{
    note_unsupported(library, instruction, kind, what);
    longjmp(*library->abandon, 1);
}

void refuse_builtin(struct library *library, LLVMValueRef call)
{
    fail_unsupported(library, call, "the builtin", name_of(callee_of(call)));
}

void add_guard(struct library *library, LLVMValueRef first, LLVMValueRef last,
               LLVMValueRef condition)
{
    if (condition)
        PUSH(&library->guards, (struct guard){first, last, condition, false});
}

LLVMValueRef call_with_bits(struct unit *unit, LLVMValueRef function, const LLVMValueRef *arguments)
{
    LLVMValueRef passed[MAX_OPERANDS];
    unsigned count = LLVMCountParams(function);
    for (unsigned i = 0; i < count; i++)
        passed[i] = reinterpret(unit, arguments[i], LLVMTypeOf(LLVMGetParam(function, i)));
    return build_call_to(unit, function, passed, count);
}

LLVMValueRef as_result(struct unit *unit, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return reinterpret(unit, value, type);
    LLVMValueRef result = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        LLVMValueRef member =
            LLVMBuildExtractElement(unit->builder, value, const_int(unit, 32, i), "");
        member = reinterpret(unit, member, LLVMStructGetTypeAtIndex(type, i));
        result = LLVMBuildInsertValue(unit->builder, result, member, i, "");
    }
    return result;
}

LLVMModuleRef library_open(const struct unit *unit, const char *file)
{
    char *path = prefix_file(file), *message;
    require_memory(path);
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail_at(NULL, "cannot read %s: %s", path, message);
    if (LLVMGetBitcodeModuleInContext2(unit->context, buffer, &module))
        fail_at(NULL, "%s is damaged", path);
    free(path);
    return module;
}

static LLVMValueRef find_definition(struct library *library, const char *name)
{
    if (!library->module)
        library->module = library_open(library->unit, "lib/rosehip/devlib.bc");
    LLVMValueRef function = LLVMGetNamedFunction(library->module, name);
    return function && !LLVMIsDeclaration(function) ? function : NULL;
}

LLVMValueRef library_declare(struct library *library, const char *format, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    LLVMValueRef definition = find_definition(library, name);
    if (!definition)
        return NULL;
    LLVMModuleRef module = library->unit->module;
    LLVMValueRef declared = LLVMGetNamedFunction(module, name);
    return declared ? declared : LLVMAddFunction(module, name, LLVMGlobalGetValueType(definition));
}

bool is_back_end_function(const struct library *library, LLVMValueRef function)
{
    const struct primitive *primitive = primitive_named(name_of(function));
    return LLVMGetIntrinsicID(function) || (primitive && primitive->origin != ORIGIN_LIBRARY) ||
           library->provided(library->unit, name_of(function));
}

bool library_defines(struct library *library, LLVMValueRef declaration)
{
    return find_definition(library, name_of(declaration)) != NULL;
}

/* A kernel that calls only the back end's functions does not pay for reading the library. */
static bool is_wanted(struct library *library, LLVMValueRef function)
{
    return LLVMIsDeclaration(function) && LLVMGetFirstUse(function) &&
           !is_back_end_function(library, function) && library_defines(library, function);
}

/* The linker takes a linkonce function only if something calls it, and reads no other's body. */
void library_link_marked(struct unit *unit, LLVMModuleRef library, const char *mark)
{
    FOR_FUNCTIONS (f, library)
        if (!LLVMIsDeclaration(f) && LLVMGetLinkage(f) == LLVMExternalLinkage) {
            LLVMSetLinkage(f, LLVMLinkOnceODRLinkage);
            LLVMAddTargetDependentFunctionAttr(f, mark, "");
        }
    LLVMSetTarget(library, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(unit->module));
    if (LLVMLinkModules2(unit->module, library))
        fail_at(NULL, "cannot link the device library");
}

/* Moves a linked function out of the way: passes may specialise an internal function for its
 * callers, so a later link must bring a fresh copy. */
static void adopt_function(struct library *library, LLVMValueRef function)
{
    char name[128], renamed[sizeof name + 8];
    snprintf(name, sizeof name, "%s", name_of(function));
    LLVMSetValueName2(function, renamed, (size_t)snprintf(renamed, sizeof renamed, "%s.lib", name));
    LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, library_mark,
                                     sizeof library_mark - 1);
    LLVMSetVisibility(function, LLVMDefaultVisibility);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (library->provided(library->unit, name)) {
        LLVMTypeRef type = LLVMGlobalGetValueType(function);
        LLVMReplaceAllUsesWith(function, LLVMAddFunction(library->unit->module, name, type));
        LLVMDeleteFunction(function);
    }
}

bool library_link(struct library *library)
{
    LLVMModuleRef module = library->unit->module;
    bool any = false;
    for (LLVMValueRef f = LLVMGetFirstFunction(module); f && !any; f = LLVMGetNextFunction(f))
        any = is_wanted(library, f);
    if (!any)
        return false;

    library_link_marked(library->unit, library->module, library_mark);
    library->module = NULL;
    for (LLVMValueRef f = LLVMGetFirstFunction(module), next; f; f = next) {
        next = LLVMGetNextFunction(f);
        if (LLVMGetStringAttributeAtIndex(f, LLVMAttributeFunctionIndex, library_mark,
                                          sizeof library_mark - 1))
            adopt_function(library, f);
    }
    return true;
}
