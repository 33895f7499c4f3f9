/* Prints random CUDA programs whose lanes come to their meetings from anywhere.
 *
 *   warp_programs FIRST_SEED COUNT
 *
 * Each meeting of a program is the same series of operations under the lane's one mask, so no
 * control flow can make it hang, and it has one right result. warp_model.h runs and checks them. */
#include "random.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST = 3, LONGEST_SERIES = 3, STATEMENTS = 12 };
enum { BY_BLOCK, BY_WARP, BY_TILE, BY_LANE, SCOPES };

#define PICK(choices) (choices)[below(sizeof(choices) / sizeof *(choices))]

static uint64_t state;
static const char *series[LONGEST_SERIES];
static unsigned series_length, finest, left;
static bool has_locks, has_subsets;

static unsigned below(unsigned end)
{
    return (unsigned)random_below(&state, end);
}

/* A number from 0 to 3, on which a block, a warp, a tile of 8 or nobody agrees. */
static void print_number(unsigned loops)
{
    static const char *const keys[SCOPES][3] = {
        {"t.block", "t.block + 1", "t.block * 3"},
        {"t.block + t.rank / 32", "(t.rank < 32) + t.block", "t.data[t.rank >> 5]"},
        {"t.block + t.rank / 8", "(t.rank % 32 < 16) + t.block", "t.data[t.rank >> 3]"},
        {"t.block + t.rank", "x", "t.data[t.rank]"}};
    unsigned scope = below(2) ? finest : below(finest + 1);
    printf("draw(%s, %u", PICK(keys[scope]), below(1000));
    if (loops && below(2))
        printf(" + i%u", below(loops));
    printf(")");
}

static void print_meeting(void)
{
    for (unsigned i = 0; i < series_length; i++)
        printf("x = mix(x, t.%s(mask, x + %u));\n", series[i], below(100));
    if (has_subsets)
        printf("{ bool in = draw(x, 1) < 2; unsigned some = t.ballot(mask, in);\n"
               "if (in) x = mix(x, t.add(some, x)); }\n");
}

static void print_block(unsigned depth, unsigned loops);

static void print_test(unsigned loops)
{
    printf("if (");
    print_number(loops);
    printf(" < %u) ", 1 + below(2));
}

/* A loop with a second way in. */
static void print_tangle(unsigned depth, unsigned loops)
{
    unsigned label = left;
    printf("{ unsigned i%u = 0, end = ", loops);
    print_number(loops);
    printf(";\n");
    print_test(loops);
    printf("goto middle%u;\ndo { ", label);
    print_block(depth + 1, loops + 1);
    printf("middle%u: ", label);
    print_block(depth + 1, loops + 1);
    printf("} while (++i%u < end); }\n", loops);
}

static void print_switch(unsigned depth, unsigned loops)
{
    printf("switch (");
    print_number(loops);
    printf(") {\n");
    for (unsigned value = 0; value < 3; value++) {
        printf("case %u: ", value);
        print_block(depth + 1, loops);
        puts(below(3) ? "break;" : "[[fallthrough]];");
    }
    printf("default: break; }\n");
}

static void print_statement(unsigned depth, unsigned loops)
{
    static const char *const jumps[] = {"break", "continue", "break", "continue", "return"};
    switch (below(depth < DEEPEST ? 14 : 7)) {
    case 0: printf("kept[x %% 4] += x; x = mix(x, kept[%u]);\n", below(4)); break;
    case 1: printf(has_locks ? "t.add_under_lock(x);\n" : "x = mix(x, %u);\n", below(100)); break;
    case 2:
    case 3:
        print_test(loops);
        printf("{ *t.out = x; %s; }\n", loops ? PICK(jumps) : below(2) ? "return" : "x++");
        break;
    case 4:
    case 5:
    case 6: print_meeting(); break;
    case 7:
    case 8:
    case 9:
        print_test(loops);
        print_block(depth + 1, loops);
        if (below(2)) {
            printf("else ");
            print_block(depth + 1, loops);
        }
        break;
    case 10: print_tangle(depth, loops); break;
    case 11: print_switch(depth, loops); break;
    default:
        printf("for (unsigned i%u = 0, end = ", loops);
        print_number(loops);
        printf("; i%u < end; i%u++) ", loops, loops);
        print_block(depth + 1, loops + 1);
    }
}

static void print_block(unsigned depth, unsigned loops)
{
    printf("{\n");
    for (unsigned count = depth ? 1 + below(3) : STATEMENTS; count && left; count--) {
        left--;
        print_statement(depth, loops);
    }
    printf("}\n");
}

static void print_program(unsigned seed)
{
    static const char *const operations[] = {"across",   "across", "down",  "broadcast", "ballot",
                                             "exchange", "add",    "match", "barrier"};
    static const char *const masks[] = {"~0u", "~0u", "0xffu << (t.rank & 24)",
                                        "t.rank & 16 ? 0xffff0000 : 0xffff", "t.friends"};
    static const char *const shapes[] = {"64", "64", "16, 4", "4, 4, 4", "48", "12, 5"};
    state = seed;
    series_length = 1 + below(LONGEST_SERIES);
    for (unsigned i = 0; i < series_length; i++)
        series[i] = PICK(operations);
    finest = below(2) ? BY_LANE : BY_WARP + below(2);
    has_locks = !below(3);
    has_subsets = !below(4);
    left = STATEMENTS;
    printf("struct program%u { static __host__ __device__ void run(Thread &t) {\n", seed);
    printf("const unsigned mask = %s;\nunsigned x = t.rank + t.block, kept[4] = {};\n",
           PICK(masks));
    if (has_locks && below(2))
        printf("x = mix(x, t.take_turn());\n");
    print_block(0, 0);
    if (below(2))
        print_meeting();
    printf(
        "*t.out = x;\n}};\nstatic Case case%u(%u, kernel<program%u>, program%u::run, dim3(%s));\n",
        seed, seed, seed, seed, PICK(shapes));
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    unsigned first = (unsigned)strtoul(argv[1], NULL, 10),
             count = (unsigned)strtoul(argv[2], NULL, 10);
    puts("#include \"warp_model.h\"");
    for (unsigned seed = first; seed < first + count; seed++)
        print_program(seed);
    return 0;
}
