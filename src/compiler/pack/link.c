/* Device linking. Afterwards the module is closed: it has no aliases and no comdats, every function
 * but the kernels is internal, and only the device library's names are undefined. */
#include "compiler/pack/pack.h"

#include "base/text.h"
#include "compiler/import/import.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"
#include "compiler/ir/refusal.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

/* When Clang renames a static variable to NAME.static.ID for the host's sake, or in CUDA to
 * NAME__static__ID, it leaves the initializers of other variables pointing at an undefined NAME. */
static void bind_renamed_statics(LLVMModuleRef module)
{
    FOR_GLOBALS (g, module) {
        const char *name = name_of(g),
                   *suffix = strstr(name, ".static.") ?: strstr(name, "__static__");
        LLVMValueRef old =
            suffix ? LLVMGetNamedGlobalWithLength(module, name, suffix - name) : NULL;
        if (old && LLVMIsDeclaration(old) && LLVMTypeOf(old) == LLVMTypeOf(g))
            LLVMReplaceAllUsesWith(old, g);
    }
}

/* Clang marks a CUDA module with its -ftz, and LLVM links no two that differ. Each function has the
 * same as an attribute, from which the NVIDIA back end makes the flag again. LLVM's C API cannot
 * remove a flag, so this one becomes one that means nothing. */
static void clear_flush_flag(LLVMModuleRef module)
{
    enum { FLAG_KEY = 1, FLAG_VALUE };
    static const char list[] = "llvm.module.flags", key[] = "nvvm-reflect-ftz";
    unsigned count = LLVMGetNamedMetadataNumOperands(module, list), length;
    LLVMValueRef *flags = ALLOCATE(LLVMValueRef, count + 1);
    LLVMGetNamedMetadataOperands(module, list, flags);
    LLVMValueRef zero = LLVMConstNull(LLVMInt32TypeInContext(LLVMGetModuleContext(module)));
    static const char void_key[] = "rosehip.void";
    LLVMMetadataRef renamed =
        LLVMMDStringInContext2(LLVMGetModuleContext(module), void_key, sizeof void_key - 1);
    for (unsigned i = 0; i < count; i++) {
        const char *name = LLVMGetMDString(LLVMGetOperand(flags[i], FLAG_KEY), &length);
        if (length != strlen(key) || memcmp(name, key, length) != 0)
            continue;
        LLVMReplaceMDNodeOperandWith(flags[i], FLAG_KEY, renamed);
        LLVMReplaceMDNodeOperandWith(flags[i], FLAG_VALUE, LLVMValueAsMetadata(zero));
    }
}

static void link_file(struct unit *unit, const char *path)
{
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail_at(NULL, "cannot read %s: %s", path, message);
    if (LLVMParseBitcodeInContext2(unit->context, buffer, &module))
        fail_at(NULL, "%s is not LLVM bitcode", path);
    LLVMDisposeMemoryBuffer(buffer);
    if (awaits_import(module) != awaits_import(unit->module))
        fail_at(NULL, "cannot link the device code of HIP with that of CUDA, as in %s", path);
    bind_renamed_statics(module);
    clear_flush_flag(module);
    if (LLVMLinkModules2(unit->module, module))
        fail_at(NULL, "cannot link the device code of %s", path);
}

static void make_internal(LLVMValueRef global)
{
    LLVMSetLinkage(global, LLVMInternalLinkage);
    LLVMSetVisibility(global, LLVMDefaultVisibility);
}

static void close_module(LLVMModuleRef module)
{
    for (LLVMValueRef a = LLVMGetFirstGlobalAlias(module); a; a = LLVMGetNextGlobalAlias(a)) {
        LLVMReplaceAllUsesWith(a, LLVMAliasGetAliasee(a));
        make_internal(a);
    }
    FOR_FUNCTIONS (f, module) {
        LLVMSetComdat(f, NULL);
        if (is_kernel(f) && !LLVMIsDeclaration(f))
            LLVMSetLinkage(f, LLVMExternalLinkage);
        else if (!LLVMIsDeclaration(f))
            make_internal(f);
    }
    FOR_GLOBALS (g, module) {
        LLVMSetComdat(g, NULL);
        if (LLVMGetLinkage(g) == LLVMAvailableExternallyLinkage)
            make_internal(g);
    }
}

/* Clang's lists of what the host uses have done their work once dead code is gone. */
static void drop_bookkeeping(LLVMModuleRef module)
{
    static const char *const prefixes[] = {"llvm.", "__hip_cuid_", "__clang_gpu_used_external"};
    if (LLVMGetNamedGlobal(module, "llvm.global_ctors"))
        fail_at(NULL, "dynamic initialization of device variables is not supported");
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        for (LLVMValueRef g = LLVMGetFirstGlobal(module), next; g; g = next) {
            next = LLVMGetNextGlobal(g);
            if (string_after(name_of(g), prefixes[i])) {
                LLVMReplaceAllUsesWith(g, LLVMGetPoison(LLVMTypeOf(g)));
                LLVMDeleteGlobal(g);
            }
        }
    }
}

static bool is_missing(LLVMValueRef global)
{
    static const char *const provided[] = {"llvm.",
                                           "__ocml_",
                                           "__ockl_",
                                           "__oclc_",
                                           "__rosehip_texture_",
                                           "__rosehip_surface_",
                                           "__rosehip_video_",
                                           "__rosehip_bfloat16_"};
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || space_of(global) == SPACE_SHARED)
        return false;
    for (size_t i = 0; i < COUNT_OF(provided); i++)
        if (string_after(name_of(global), provided[i]))
            return false;
    const struct primitive *primitive = primitive_named(name_of(global));
    return !primitive || primitive->origin != ORIGIN_STORED;
}

static LLVMValueRef first_missing(LLVMModuleRef module)
{
    FOR_FUNCTIONS (f, module)
        if (is_missing(f))
            return f;
    FOR_GLOBALS (g, module)
        if (is_missing(g))
            return g;
    return NULL;
}

/* An instruction that uses `value`, perhaps through constant expressions, or NULL. */
static LLVMValueRef first_instruction_using(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstantExpr(user))
            user = first_instruction_using(user);
        if (user && LLVMIsAInstruction(user))
            return user;
    }
    return NULL;
}

/* ROCm links after optimizing, so a use that cannot be reached is no error there. */
static void check_defined(const struct unit *unit)
{
    if (!first_missing(unit->module))
        return;
    struct unit optimized = *unit;
    optimized.module = LLVMCloneModule(unit->module);
    unit_run_llvm(&optimized, "default<O1>");
    LLVMValueRef missing = first_missing(optimized.module);
    if (missing && refusal_message(missing))
        fail_at(first_instruction_using(missing), "%s", refusal_message(missing));
    if (missing)
        fail_at(first_instruction_using(missing),
                "undefined device %s '%s' (one from another file needs %s)",
                LLVMIsAFunction(missing) ? "function" : "variable", name_of(missing),
                unit->is_cuda ? "-rdc=true" : "-fgpu-rdc");
    LLVMDisposeModule(optimized.module);
}

/* warpSize is a constant in each function, so code for one size would be wrong at the other. */
static void check_wave_sizes(const struct unit *unit)
{
    FOR_FUNCTIONS (f, unit->module)
        if (!LLVMIsDeclaration(f) && wave_size_of(f) && wave_size_of(f) != unit->wave_size)
            fail_at(NULL, "cannot link %s, compiled for waves of %u lanes, with code for %u",
                    name_of(f), wave_size_of(f), unit->wave_size);
}

void pack_link(struct unit *unit, char *const *paths, size_t count)
{
    unit_load(unit, paths[0]);
    if (!string_after(LLVMGetTarget(unit->module), "amdgcn") && !awaits_import(unit->module))
        fail_at(NULL, "%s is not device code", paths[0]);
    bind_renamed_statics(unit->module);
    clear_flush_flag(unit->module);
    for (size_t i = 1; i < count; i++)
        link_file(unit, paths[i]);
    close_module(unit->module);
    unit_run_llvm(unit, "globaldce");
    drop_bookkeeping(unit->module);
    if (awaits_import(unit->module))
        import_cuda(unit);
    check_defined(unit);
    check_wave_sizes(unit);
}
