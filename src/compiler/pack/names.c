/* hiprtc ends a source with a variable __rosehip_name_N for each name expression, which points to
 * the thing named. This prints the mangled names, a line each, and takes the variables out. */
#include "compiler/pack/pack.h"

#include "compiler/ir/inspect.h"

#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <string.h>

int names_command(int argc, char **argv)
{
    if (argc != 3 || strcmp(argv[1], "-o") != 0)
        fail_at(NULL, "names needs -o");
    struct unit unit;
    unit_load(&unit, NULL);
    for (unsigned i = 0;; i++) {
        char name[32];
        snprintf(name, sizeof name, "__rosehip_name_%u", i);
        LLVMValueRef variable = LLVMGetNamedGlobal(unit.module, name);
        if (!variable)
            break;
        LLVMValueRef named = base_object(LLVMGetInitializer(variable));
        puts(LLVMIsAGlobalValue(named) ? name_of(named) : "");
        /* Nothing else may refer to it, and it must stay. */
        if (LLVMIsAGlobalVariable(named) && !LLVMIsDeclaration(named))
            LLVMSetLinkage(named, LLVMWeakODRLinkage);
        LLVMDeleteGlobal(variable);
    }
    if (LLVMWriteBitcodeToFile(unit.module, argv[2]))
        fail_at(NULL, "cannot write %s", argv[2]);
    return 0;
}
