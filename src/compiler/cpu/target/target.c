#include "compiler/cpu/target/target.h"

#include "base/text.h"
#include "compiler/cpu/target/families.h"

#include <string.h>

static bool machine_is(const char *family)
{
    char *triple = LLVMGetDefaultTargetTriple();
    bool matches = string_after(triple, family) != NULL;
    LLVMDisposeMessage(triple);
    return matches;
}

struct target target_choose(const char *cpu)
{
    if (!strcmp(cpu, "generic-8"))
        return generic_8;
    if (!strcmp(cpu, "generic-16"))
        return generic_16;
    bool native = !strcmp(cpu, "native");
    if (machine_is("x86_64"))
        return x86_target(native ? NULL : cpu);
    struct target target = generic_8;
    target.cpu = native ? LLVMGetHostCPUName() : cpu;
    target.features = native ? LLVMGetHostCPUFeatures() : "";
    return target;
}
