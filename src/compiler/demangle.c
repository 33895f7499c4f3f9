#include "compiler/demangle.h"

#include "base/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct string_view {
    size_t size;
    const char *data;
};

/* llvm::itaniumDemangle, which LLVM's C API lacks. The symbol names libstdc++'s string_view. */
char *llvm_demangle(struct string_view symbol, bool with_parameters) __asm__(
    "_ZN4llvm15itaniumDemangleESt17basic_string_viewIcSt11char_traitsIcEEb");

int demangle_command(int argc, char **argv)
{
    (void)argc, (void)argv;
    struct text symbol = {0};
    if (file_read_descriptor(STDIN_FILENO, FILE_NO_LIMIT, &symbol))
        return EXIT_FAILURE;
    char *name = llvm_demangle((struct string_view){symbol.size, symbol.data}, true);
    int status = name && puts(name) >= 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    free(name);
    text_free(&symbol);
    return status;
}
