/* Two libraries take the place of parts of the device library: nvptx.bc, built from
 * src/devlib/nvptx, and NVIDIA's libdevice if a CUDA toolkit is installed. */
#include "compiler/nvptx/passes.h"

#include "base/libdevice.h"
#include "base/prefix.h"
#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Target.h>
#include <string.h>

#define OWN_LIBRARY "lib/rosehip/nvptx.bc"

/* __ocml_NAME_f32 is libdevice's __nv_NAMEf, and __ocml_NAME_f64 its __nv_NAME. Its Bessel and
 * gamma functions are left out: near their zeros they miss HIP's documented error. So is hypot,
 * which overflows early. */
static const char *const libdevice_functions[] = {
    "acos",  "acosh", "asin", "asinh",     "atan",   "atan2",   "atanh", "cbrt",   "cos",
    "cosh",  "cospi", "erf",  "erfc",      "erfinv", "erfcinv", "erfcx", "exp",    "exp10",
    "exp2",  "expm1", "fmod", "log",       "log10",  "log1p",   "log2",  "pow",    "rcbrt",
    "rsqrt", "sin",   "sinh", "remainder", "sinpi",  "tan",     "tanh",  "sincos", "sincospi",
};

static const char *libdevice_path(void)
{
    static const char *path;
    static bool searched;
    if (!searched)
        path = libdevice_find();
    searched = true;
    return path;
}

/* Reads a function's body only when the linker asks for it. */
static LLVMModuleRef open_library(LLVMContextRef context, const char *path)
{
    LLVMMemoryBufferRef buffer;
    LLVMModuleRef module;
    char *message;
    if (LLVMCreateMemoryBufferWithContentsOfFile(path, &buffer, &message))
        fail_at(NULL, "cannot read %s: %s", path, message);
    if (LLVMGetBitcodeModuleInContext(context, buffer, &module, &message))
        fail_at(NULL, "%s is not LLVM bitcode: %s", path, message);
    return module;
}

static LLVMModuleRef open_own_library(LLVMContextRef context)
{
    char *path = prefix_file(OWN_LIBRARY);
    if (!path)
        fail_at(NULL, "cannot find the folder of " OWN_LIBRARY);
    LLVMModuleRef module = open_library(context, path);
    free(path);
    return module;
}

/* Returns what libdevice calls a function of the device library, which the caller frees, or NULL.
 */
static char *libdevice_name(const char *name)
{
    const char *rest = string_after(name, "__ocml_");
    for (size_t i = 0; rest && libdevice_path() && i < COUNT_OF(libdevice_functions); i++) {
        const char *type = string_after(rest, libdevice_functions[i]);
        if (type && (!strcmp(type, "_f32") || !strcmp(type, "_f64")))
            return string_format("__nv_%s%s", libdevice_functions[i], type[2] == '3' ? "f" : "");
    }
    return NULL;
}

bool nvptx_provides(const struct unit *unit, const char *name)
{
    /* For older chips LLVM would go through float, and round twice. */
    enum { FIRST_CHIP_WITH_BFLOATS = 80 };
    if (!strcmp(name, "__rosehip_bfloat16_fma"))
        return nvptx_plan(unit)->chip >= FIRST_CHIP_WITH_BFLOATS;
    if (has_tensor_instruction(unit, name) || string_after(name, PTX_INSTRUCTION_NAME))
        return true;
    static LLVMModuleRef own;
    if (!own)
        own = open_own_library(LLVMContextCreate());
    LLVMValueRef function = LLVMGetNamedFunction(own, name);
    char *renamed = libdevice_name(name);
    bool provided = renamed || (function && !LLVMIsDeclaration(function) &&
                                LLVMGetLinkage(function) == LLVMExternalLinkage);
    free(renamed);
    return provided;
}

/* The linker takes a linkonce function only if something calls it. */
static void link_library(struct unit *unit, LLVMModuleRef library)
{
    FOR_FUNCTIONS (function, library)
        if (!LLVMIsDeclaration(function) && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
    LLVMSetTarget(library, LLVMGetTarget(unit->module));
    LLVMSetDataLayout(library, LLVMGetDataLayoutStr(unit->module));
    if (LLVMLinkModules2(unit->module, library))
        fail_at(NULL, "cannot link the libraries for NVIDIA");
    FOR_FUNCTIONS (function, unit->module)
        if (LLVMGetLinkage(function) == LLVMLinkOnceODRLinkage)
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

void nvptx_link_libraries(struct unit *unit)
{
    bool wanted = false;
    FOR_FUNCTIONS (function, unit->module) {
        char *renamed = LLVMIsDeclaration(function) ? libdevice_name(name_of(function)) : NULL;
        if (renamed)
            LLVMSetValueName2(function, renamed, strlen(renamed));
        wanted |= renamed != NULL;
        free(renamed);
    }
    link_library(unit, open_own_library(unit->context));
    if (wanted)
        link_library(unit, open_library(unit->context, libdevice_path()));
}
