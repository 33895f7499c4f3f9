/* rosehip-kc: the kernel compiler. hipcc and the runtime start it; users need not. */
#include "compiler/nvptx/nvptx.h"
#include "compiler/cpu/plan.h"
#include "compiler/pack/pack.h"
#include "compiler/unit.h"

#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"pack", pack_command},
    {"cpu", cpu_command},
    {"names", names_command},
    {"nvptx", nvptx_command},
    {NULL, NULL},
};

int main(int argc, char **argv)
{
    for (const struct command *command = commands; argc > 1 && command->name; command++)
        if (!strcmp(argv[1], command->name))
            return command->run(argc - 1, argv + 1);
    fail_at(NULL, "unknown command '%s'", argc > 1 ? argv[1] : "");
}
