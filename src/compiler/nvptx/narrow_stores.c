/* PTX lets a store take the low bits of a wider register, and LLVM makes use of that. But if an
 * instruction on floats has written the register, NVIDIA's compiler (as of CUDA 13.0) stores its
 * value as an integer instead. So such a store gets its bits through a cvt between integers.
 *
 * LLVM makes these stores while it selects instructions, so only the text shows them. */
#include "compiler/nvptx/passes.h"

#include "base/text.h"
#include "compiler/ir/inspect.h"

#include <ctype.h>
#include <string.h>

enum { WORD_BITS = 32, SHORT_BITS = 16, LONG_BITS = 64 };

/* From `start` up to, but without, `end`. */
struct span {
    const char *start, *end;
};

static size_t length_of(struct span span)
{
    return (size_t)(span.end - span.start);
}

static const char *find(struct span span, const char *part)
{
    return memmem(span.start, length_of(span), part, strlen(part));
}

/* Takes all up to and with the next `ending` off the front of `rest`. */
static struct span take_through(struct span *rest, const char *ending)
{
    const char *found = find(*rest, ending);
    struct span taken = {rest->start, found ? found + strlen(ending) : rest->end};
    rest->start = taken.end;
    return taken;
}

/* One of LLVM's registers. `key` is NULL if there is none. */
struct reg {
    struct span name;
    unsigned bits;
    const void *key;
};

static struct reg take_register(struct span *rest)
{
    take_through(rest, "%r");
    if (rest->start == rest->end)
        return (struct reg){0};
    struct reg reg = {.name.start = rest->start - strlen("%r")};
    reg.bits = *rest->start == 's' ? SHORT_BITS : *rest->start == 'd' ? LONG_BITS : WORD_BITS;
    char *end;
    uintptr_t number = strtoul(rest->start + (isdigit(*rest->start) ? 0 : 1), &end, 10);
    reg.name.end = rest->start = end;
    reg.key =
        (const void *)(number * 2 * LONG_BITS + reg.bits); // NOLINT(performance-no-int-to-ptr)
    return reg;
}

static void note_floats(struct span line, struct map *floats)
{
    static const char *const types[] = {".f16", ".bf16", ".f32", ".f64"};
    bool has_floats = false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        has_floats |= find(line, types[i]) != NULL;
    for (struct reg reg; has_floats && (reg = take_register(&line)).key;)
        MAP_PUT(floats, reg.key, floats);
}

/* Of each element that the line stores, or 0 if it is no store. */
static unsigned stored_bits(struct span line)
{
    const char *opcode = find(line, "\tst."), *address = find(line, "[");
    if (!opcode || !address)
        return 0;
    const char *type = memrchr(opcode, '.', length_of((struct span){opcode, address}));
    return (unsigned)strtoul(type + strlen(".b"), NULL, 10);
}

static void copy_line(struct span line, const struct map *floats, struct text *out)
{
    unsigned stored = stored_bits(line), count = 0;
    struct span values = line;
    struct text mended = {0};
    take_through(&values, "]");
    for (struct reg reg; stored && (reg = take_register(&values)).key;) {
        if (reg.bits <= stored || !map_get(floats, reg.key))
            continue;
        unsigned bits = reg.bits == WORD_BITS ? SHORT_BITS : WORD_BITS;
        text_printf(out, "%s\t.reg .b%u %%low%u;\n\tcvt.u%u.u%u \t%%low%u, %.*s;\n",
                    count ? "" : "\t{\n", bits, count, bits, reg.bits, count,
                    (int)length_of(reg.name), reg.name.start);
        text_printf(&mended, "%.*s%%low%u", (int)(reg.name.start - line.start), line.start,
                    count++);
        line.start = reg.name.end;
    }
    require_memory(!mended.failed);
    text_add(out, text_string(&mended));
    text_append(out, line.start, length_of(line));
    if (count)
        text_add(out, "\t}\n");
    text_free(&mended);
}

const char *mend_narrow_stores(const char *ptx, size_t size)
{
    struct text out = {0};
    for (struct span rest = {ptx, ptx + size}; rest.start != rest.end;) {
        struct span function = take_through(&rest, "\n}\n");
        struct map floats = {0};
        for (struct span lines = function; lines.start != lines.end;)
            note_floats(take_through(&lines, "\n"), &floats);
        for (struct span lines = function; lines.start != lines.end;)
            copy_line(take_through(&lines, "\n"), &floats, &out);
        map_free(&floats);
    }
    require_memory(!out.failed);
    return text_string(&out);
}
