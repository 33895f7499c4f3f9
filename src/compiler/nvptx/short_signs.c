/* NVIDIA's compiler (as of CUDA 13.0) does neg.s16 and abs.s16 in 32 bits and leaves the result so,
 * and then the negation of the least short is greater than 0. A product with -1 comes out right.
 *
 * LLVM makes these instructions while it selects them, so only the text shows them. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <stdio.h>
#include <string.h>

enum { LINE_SIZE = 64 };

static void copy_line(const char *start, size_t length, struct text *out)
{
    char line[LINE_SIZE] = "";
    if (length < sizeof line)
        memcpy(line, start, length);
    char to[LINE_SIZE], from[LINE_SIZE];
    if (sscanf(line, " neg.s16 %[^,], %[^;];", to, from) == 2)
        text_printf(out, "\tmul.lo.s16 \t%s, %s, -1;\n", to, from);
    else if (sscanf(line, " abs.s16 %[^,], %[^;];", to, from) == 2)
        text_printf(out,
                    "\t{\n\t.reg .b16 %%negated;\n\tmul.lo.s16 \t%%negated, %s, -1;\n"
                    "\tmax.s16 \t%s, %s, %%negated;\n\t}\n",
                    from, to, from);
    else
        text_append(out, start, length);
}

const char *mend_short_signs(const char *ptx)
{
    if (!strstr(ptx, "neg.s16") && !strstr(ptx, "abs.s16"))
        return ptx;
    struct text out = {0};
    while (*ptx) {
        size_t length = strcspn(ptx, "\n");
        length += ptx[length] == '\n';
        copy_line(ptx, length, &out);
        ptx += length;
    }
    require_memory(!out.failed);
    return text_string(&out);
}
