/* Gives the importer damaged rows of ptx_instructions.def. Each must be lowered or refused, and the
 * IR must stay valid. The arguments are the number of rounds, and the seed. */
#include "base/array.h"
#include "base/file.h"
#include "base/process.h"
#include "check.h"

#include <ctype.h>
#include <stdint.h>

enum { FUNCTIONS = 500, MOST_STATEMENTS = 4, ROUNDS = 3 };

static const char *const rows[] = {
#define FORM(sum, inputs, result, text) text ";",
#include "ptx_instructions.def"
    "cp.async.cg.shared.global [m], [M], 16, a; cp.async.commit_group; cp.async.wait_group 0;",
    "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {r, t}, [m];",
    "mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {r, t}, {a, b}, {c}, {r, t};",
    "div.full.ftz.f32 r, a, b; ex2.approx.f16x2 r, a; rcp.approx.ftz.f64 R, A;",
    "L: @p ld.u32 $0, [$1+$2]; @!q bra L; @s exit;",
};

static const char *const pieces[] = {
    "+",
    "{",
    "}",
    "[",
    "]",
    "(",
    ")",
    ",",
    ";",
    ":",
    "|",
    "!",
    "-",
    "@p ",
    "_",
    "<4>",
    "$0",
    "$1",
    "$2",
    "$3",
    "$9",
    "$$",
    "%",
    "${1:p}",
    "${:uid}",
    "/*",
    "//",
    "\n",
    "\r",
    "\"",
    "\xff",
    "0x",
    "0f",
    "1e",
    "1.5",
    "99999",
    ".",
    ".x",
    ".v4",
    ".cc",
    "L:",
    "bra L;",
    "exit;",
    ".reg .v2 .b32 a;",
    ".reg .pred r;",
    "%tid.x",
    "variable",
    "{a, b}",
};

static const char registers[] =
    ".reg .b64 A, B, C, D, R, T, M; .reg .b32 a, b, c, d, r, t, u, m;"
    ".reg .b16 x, y, z, h, v, w; .reg .pred p, q, s;"
    "mov.b64 M, $1; mov.b64 A, $1; mov.b32 a, $0; mov.b32 b, $3; setp.eq.u32 p, a, b;";

static uint64_t state;

static size_t draw(size_t limit)
{
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (state >> 33) % limit;
}

/* A name or a modifier, or else one character. */
static size_t token_size(const char *at)
{
    size_t size = *at != '\0';
    while (size && (*at == '.' || isalnum((unsigned char)*at)) && isalnum((unsigned char)at[size]))
        size++;
    return size;
}

static void add_escaped(struct text *module, const char *text, size_t size)
{
    for (size_t i = 0; i < size; i++)
        text_printf(module, isprint((unsigned char)text[i]) && text[i] != '"' ? "%c" : "\\%02X",
                    (unsigned char)text[i]);
}

/* One of another row that starts alike, so that a modifier mostly takes the place of a modifier. */
static void add_foreign_token(struct text *module, char start)
{
    const char *row = rows[draw(COUNT_OF(rows))], *at = row + draw(strlen(row));
    at = strchr(at, start == '.' ? '.' : ' ') ?: row;
    at += *at == ' ';
    add_escaped(module, at, token_size(at));
}

static void add_damaged_row(struct text *module)
{
    const char *row = rows[draw(COUNT_OF(rows))];
    size_t rarity = 4 + draw(2 * strlen(row));
    text_add(module, draw(4) ? "" : "@p ");
    for (const char *at = row; *at; at += token_size(at)) {
        size_t damage = draw(rarity);
        const char *piece = pieces[draw(COUNT_OF(pieces))];
        if (damage == 0)
            add_escaped(module, piece, strlen(piece));
        else if (damage <= 2)
            add_foreign_token(module, *at);
        if (damage > 3 || draw(3) == 0)
            add_escaped(module, at, token_size(at));
    }
}

/* A statement may lie in a loop, and use what an earlier one has declared. */
static void add_function(struct text *module, int number)
{
    text_printf(module,
                "define %s void @f%d(i32 %%a, ptr %%p, float %%f, i1 %%again) {\nbr label %%b0\n",
                draw(2) ? "ptx_kernel" : "", number);
    size_t count = 1 + draw(MOST_STATEMENTS);
    for (size_t i = 0; i < count; i++) {
        text_printf(module, "b%zu: %%r%zu = call i32 asm sideeffect \"%s", i, i,
                    i ? "" : registers);
        add_damaged_row(module);
        text_printf(module,
                    " mov.b32 $0, r;\", \"=r,l,n,f,0\"(ptr %%p, i32 8, float %%f, i32 %%a)\n"
                    "store i32 %%r%zu, ptr %%p\nbr i1 %%again, label %%b%zu, label %%b%zu\n",
                    i, draw(i + 1), i + 1);
    }
    text_printf(module, "b%zu: ret void\n}\n", count);
}

static size_t occurrences(const char *text, const char *word)
{
    size_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void run_round(const char *compiler)
{
    struct text module = {0}, output = {0};
    text_add(&module, "target triple = \"nvptx64-nvidia-cuda\"\ntarget datalayout = \"e-i64:64\"\n"
                      "@variable = addrspace(1) global i32 0\n");
    for (int i = 0; i < FUNCTIONS; i++)
        add_function(&module, i);
    CHECK_EQ(file_write("fuzz.ll", module.data, module.size), 0);
    const char *argv[] = {compiler, "import", "--passes=gather-ptx,lower-ptx,link-cuda-builtins",
                          "fuzz.ll", NULL};
    CHECK(process_succeeded(
        process_run(&(struct process){argv, .output = &output, .time_limit = 60})));
    size_t statements = occurrences(module.data, " asm ");
    size_t refused = occurrences(text_string(&output), "call void @\"rosehip.refused");
    CHECK(refused > statements / 10 && refused < statements * 9 / 10);
    CHECK(!strstr(text_string(&output), " asm "));
    text_free(&module);
    text_free(&output);
}

int main(int argc, char **argv)
{
    long rounds = argc > 1 ? strtol(argv[1], NULL, 10) : ROUNDS;
    state = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    char *compiler = string_format("%s/lib/rosehip/rosehip-kc", getenv("HIP_PATH"));
    for (long round = 0; round < rounds && !check_failures; round++)
        run_round(compiler);
    free(compiler);
    return check_status();
}
