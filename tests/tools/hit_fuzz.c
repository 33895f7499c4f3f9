/* The HIT_START parser on known blocks and on random ones, under the sanitizers. */
// flags: -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
// NOLINTBEGIN(bugprone-suspicious-include): built with the flags above
#include "tools/common/tool.c"
#include "tools/rosehip/hit.c"
// NOLINTEND(bugprone-suspicious-include)

#include "check.h"
#include "random.h"

static void reads_sections(void)
{
    struct hit_block block;
    hit_parse("/* HIT_START\r\n"
              " * BUILD: %t %s a.cpp NVCC_OPTIONS -x HIPCC_OPTIONS -DA LINK_OPTIONS -lm\r\n"
              "* RUN_NAMED: %t big --N 4M EXCLUDE_HIP_PLATFORM nvidia\r\n"
              " * TEST: %t EXCLUDE_HIP_PLATFORM nvcc amd\n"
              " * TEST: %t EXCLUDE_HIP_RUNTIME rocclr EXCLUDE_HIP_COMPILER hcc\n"
              " * TEST: %t EXCLUDE_HIP_COMPILER clang */\n",
              &block);
    REQUIRE(!block.error && block.directives.count == 5);
    const struct hit_directive *got = block.directives.items;
    CHECK(got[0].words.count == 2 && got[0].flags.count == 2);
    CHECK_STR(got[0].flags.items[1], "-lm");
    CHECK_STR(got[1].name, "big");
    CHECK_STR(got[1].words.items[1], "4M");
    CHECK(!got[1].excluded && got[2].excluded && !got[3].excluded && got[4].excluded);
    hit_free(&block);

    hit_parse("/* HIT_START\n * BUILD:\n", &block);
    CHECK(block.error && block.error_line == 2);
    hit_free(&block);
}

static void refuses_too_many(void)
{
    struct text source = {0};
    struct hit_block block;
    for (int i = 0; i <= HIT_MAX_DIRECTIVES; i++)
        text_add(&source, " * TEST: HIT_START\n");
    hit_parse(source.data, &block);
    CHECK_CONTAINS(block.error, "more than 4096");
    hit_free(&block);
    text_free(&source);
}

static void survives_random_blocks(void)
{
    static const char *const pieces[] = {
        "\n * ",
        "\n * ",
        " ",
        "\r",
        "*/",
        "%t ",
        "%",
        "\xff",
        "BUILD: ",
        "BUILD_CMD: ",
        "TEST: ",
        "RUN_NAMED: ",
        "DEPENDS ",
        "HIPCC_OPTIONS ",
        "EXCLUDE_HIP_PLATFORM ",
        "all ",
    };
    uint64_t seed = 3, directives = 0;
    for (int round = 0; round < 30000; round++) {
        struct text source = {0};
        struct hit_block block;
        text_add(&source, "HIT_START");
        for (uint64_t left = random_below(&seed, 40); left; left--)
            text_add(&source, pieces[random_below(&seed, COUNT_OF(pieces))]);
        hit_parse(source.data, &block);
        for (size_t i = 0; i < block.directives.count && !block.error; i++, directives++) {
            const struct hit_directive *directive = &block.directives.items[i];
            CHECK(*directive->target && strstr(source.data, directive->target));
            CHECK(directive->kind == HIT_TEST || directive->words.count);
        }
        hit_free(&block);
        text_free(&source);
    }
    CHECK(directives > 1000);
}

int main(void)
{
    reads_sections();
    refuses_too_many();
    survives_random_blocks();
    return check_status();
}
