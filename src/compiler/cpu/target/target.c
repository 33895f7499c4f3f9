#include "compiler/cpu/target/target.h"

#include "base/array.h"
#include "base/text.h"
#include "compiler/cpu/target/families.h"

#include <string.h>

static const struct family *const families[] = {&x86_family, &aarch64_family};

static bool is_own(const struct family *family)
{
    char *triple = LLVMGetDefaultTargetTriple();
    bool matches = string_after(triple, family->name) != NULL;
    LLVMDisposeMessage(triple);
    return matches;
}

static const struct family *find_family(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (name ? !strcmp(name, families[i]->name) : is_own(families[i]))
            return families[i];
    fail_at(NULL, "unknown family of CPUs '%s': try x86_64 or aarch64",
            name ? name : LLVMGetDefaultTargetTriple());
}

struct target target_choose(const char *family_name, const char *cpu)
{
    const struct family *family = find_family(family_name);
    struct target target;
    if (!strcmp(cpu, "generic-8") || !strcmp(cpu, "generic-16")) {
        target = !strcmp(cpu, "generic-8") ? generic_8 : generic_16;
        target.features = family->least_features;
    } else if (!strcmp(cpu, "native")) {
        target = family->choose(is_own(family) ? NULL : family->usual_cpu);
    } else {
        target = family->choose(cpu);
    }
    target.family = family;
    target.orders_weakly = !family->keeps_order;
    return target;
}
