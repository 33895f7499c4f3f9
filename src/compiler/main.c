/* rosehip-kc: the kernel compiler. hipcc and the runtime start it; users need not. */
#include "base/descriptor.h"
#include "base/order.h"
#include "base/tie.h"
#include "compiler/cpu/command.h"
#include "compiler/demangle.h"
#include "compiler/import/import.h"
#include "compiler/nvptx/nvptx.h"
#include "compiler/pack/pack.h"

#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"pack", pack_command},         {"cpu", cpu_command},
    {"import", import_command},     {"names", names_command},
    {"nvptx", nvptx_command},       {ORDER_COMMAND, order_serve},
    {"demangle", demangle_command}, {NULL, NULL},
};

/* Loading LLVM reads some 30 MiB of relocations, symbols and constructors that are not needed
 * again, and this process's peak counts as that of the user's program. */
static int forget_read_only_pages(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    uintptr_t page = (uintptr_t)getpagesize();
    for (int i = 0; strstr(object->dlpi_name, "libLLVM") && i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = (object->dlpi_addr + segment->p_vaddr + page - 1) & -page;
        uintptr_t end = (object->dlpi_addr + segment->p_vaddr + segment->p_filesz) & -page;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W) && start < end)
            madvise((void *)start, end - start, MADV_DONTNEED);
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && !strcmp(argv[1], ORDER_COMMAND))
        descriptors_close_inherited();
    tie_to_program();
    dl_iterate_phdr(forget_read_only_pages, NULL);
    for (const struct command *command = commands; argc > 1 && command->name; command++)
        if (!strcmp(argv[1], command->name))
            return command->run(argc - 1, argv + 1);
    fail_at(NULL, "unknown command '%s'", argc > 1 ? argv[1] : "");
}
