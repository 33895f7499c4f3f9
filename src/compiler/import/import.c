#include "compiler/import/import.h"

#include "base/text.h"
#include "compiler/import/passes.h"
#include "compiler/ir/pass.h"
#include "compiler/ptx/ptx.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Target.h>
#include <string.h>

static const struct pass passes[] = {
    {"expand-variadics", .llvm = "expand-variadics"},
    {"return-unions", .change = import_unions},
    {"define-constants", .change = import_constants},
    {"adopt-layout", .change = import_layout},
    {"point-to-managed", .change = import_managed, .needs = "adopt-layout"},
    {"place-globals", .change = import_globals},
    {"place-locals", .change = import_locals, .needs = "adopt-layout"},
    {"pass-parameters", .change = import_parameters, .needs = "place-locals"},
    {"allow-estimates", .change = import_estimates},
    {"restore-scopes", .change = import_scopes},
    {"gather-ptx", .change = ptx_gather},
    {"lower-ptx", .change = ptx_lower, .needs = "adopt-layout"},
    {"spell-out-printf", .change = import_printf},
    {"link-cuda-builtins", .change = import_builtins, .needs = "adopt-layout"},
    {"become-amdgcn", .change = import_target, .needs = "pass-parameters"},
    END_OF_PASSES,
};

void import_cuda(struct unit *unit)
{
    run_passes(unit, passes, NULL);
}

static void rewrite_host(const char *input, const char *output)
{
    struct unit unit;
    unit_load(&unit, input);
    unit.layout = LLVMGetModuleDataLayout(unit.module);
    import_managed_for_host(&unit);
    finish_pass(&unit, "host");
    if (LLVMWriteBitcodeToFile(unit.module, output))
        fail_at(NULL, "cannot write %s", output);
}

int import_command(int argc, char **argv)
{
    if (argc == 2 && !strcmp(argv[1], "--list-passes")) {
        list_passes(passes);
        return 0;
    }
    if (argc == 4 && !strcmp(argv[1], "--host")) {
        rewrite_host(argv[2], argv[3]);
        return 0;
    }
    const char *names = argc >= 2 ? string_after(argv[1], "--passes=") : NULL;
    if (!names || argc != 3)
        fail_at(NULL, "import needs --list-passes, or --passes and a file");
    struct unit unit;
    unit_load(&unit, argv[2]);
    run_passes_by_name(&unit, passes, names);
    return 0;
}
