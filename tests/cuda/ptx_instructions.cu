// flags: -std=c++17
/* Runs each row of ptx_instructions.def, a piece of PTX, on the same inputs. A row reads the inputs
 * as A B C D of 64 bits, a b c d of 32, or x y z of 16, and the predicate s. It writes R, r, h, or
 * the predicates p and q. M and m address 32 bytes of global and of shared memory. t, u, T, v and w
 * are spare. NVIDIA's nvcc builds this too, and a row that fails prints its true sum. */
#include "cuda_check.h"

#include <vector>

enum Kind { I16, I32, I64, COUNTS, F16, BF16, F32, F64, KINDS };
constexpr int kRows = 512, kThreads = 64, kOperands = 4, kFormsOfKernel = 64;
typedef unsigned long long Word;

struct Form {
    unsigned sum;
    Kind inputs, result;
    const char *text;
};
#define FORM(sum, inputs, result, text) {sum, inputs, result, text},
static const Form forms[] = {
#include "ptx_instructions.def"
};
#undef FORM
constexpr int kForms = sizeof forms / sizeof *forms;

#define REGISTERS                                                                                  \
    "{ .reg .b64 A, B, C, D, R, T, M; .reg .b32 a, b, c, d, r, t, u, m;"                           \
    ".reg .b16 x, y, z, h, v, w; .reg .pred p, q, s;"                                              \
    "mov.b64 A, %1; mov.b64 B, %2; mov.b64 C, %3; mov.b64 D, %4; mov.b64 M, %5; mov.b32 m, %6;"    \
    "mov.b64 {a, t}, A; mov.b64 {b, t}, B; mov.b64 {c, t}, C; mov.b64 {d, t}, D;"                  \
    "mov.b32 {x, v}, a; mov.b32 {y, v}, b; mov.b32 {z, v}, c; setp.lt.s32 s, d, 0;"                \
    "mov.b64 R, 0; mov.b32 r, 0; mov.b16 h, 0; mov.pred p, 0; mov.pred q, 0;"
#define RESULT                                                                                     \
    "; cvt.u32.u16 t, h; xor.b32 r, r, t; @p xor.b32 r, r, 1; @q xor.b32 r, r, 2;"                 \
    "cvt.u64.u32 T, r; xor.b64 %0, R, T; }"

constexpr int kFirstCount = __COUNTER__ + 1;

// NOLINTNEXTLINE(readability-function-size): it has a statement for each row
// NOLINTNEXTLINE(readability-function-size): it holds the table of instructions
template <int Part> __global__ void run(const Word *inputs, Word *cells, Word *results)
{
    __shared__ __align__(16) Word shared[kThreads][4];
    const int row = blockIdx.x * kThreads + threadIdx.x;
    const unsigned near = __cvta_generic_to_shared(shared[threadIdx.x]);
    const Word *in = inputs + row;
#define IN(kind, operand) "l"(in[(kind * kOperands + operand) * kRows])
#define FORM(sum, kind, result, text)                                                              \
    if constexpr (constexpr int n = __COUNTER__ - kFirstCount; n / kFormsOfKernel == Part)         \
        asm volatile(REGISTERS text RESULT                                                         \
                     : "=l"(results[n * kRows + row])                                              \
                     : IN(kind, 0), IN(kind, 1), IN(kind, 2), IN(kind, 3), "l"(cells + 4 * row),   \
                       "r"(near)                                                                   \
                     : "memory");
#include "ptx_instructions.def"
}

template <int Part = 0> void launch(const Word *inputs, Word *cells, Word *results)
{
    run<Part><<<kRows / kThreads, kThreads>>>(inputs, cells, results);
    if constexpr ((Part + 1) * kFormsOfKernel < kForms)
        launch<Part + 1>(inputs, cells, results);
}

static Word draw()
{
    static Word state;
    Word z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

struct Layout {
    int bits, fraction; /* an integer has no fraction */
};
static const Layout layouts[KINDS] = {{16, 0},  {32, 0}, {64, 0},  {32, 0},
                                      {16, 10}, {16, 7}, {32, 23}, {64, 52}};

static Word draw_integer(int bits)
{
    const Word top = 1ULL << (bits - 1),
               edges[] = {0, 1, 2, top, top - 1, top + 1, 0x7f, 0x80, 0xff};
    switch (draw() % 4) {
    case 0: return edges[draw() % 9];
    case 1: return -edges[draw() % 9];
    case 2: {
        const long long all = draw();
        return all >> (64 - bits + draw() % bits);
    }
    default: return draw();
    }
}

/* Zeros, denormals, infinities and NaNs, ties of each precision, and the ends of narrower types. */
static Word draw_real(Layout layout)
{
    const int most = (1 << (layout.bits - layout.fraction - 1)) - 1, bias = most / 2;
    const int edges[] = {-bias, -bias, -bias, 1 - bias, bias, bias + 1, bias + 1, -149,
                         -127,  -126,  -25,   -15,      -10,  -7,       7,        8,
                         15,    16,    31,    32,       63,   64,       127};
    int exponent = draw() % 3 ? int(draw() % 8) - 3 : edges[draw() % 23];
    exponent = exponent < -bias ? 0 : exponent > bias ? most : exponent + bias;
    Word fraction = draw();
    // NOLINTNEXTLINE(bugprone-switch-missing-default-case): the other draws keep it
    switch (draw() % 6) {
    case 0: fraction = 0; break;
    case 1: fraction = ~0ULL; break;
    case 2: fraction &= ~0ULL << draw() % layout.fraction; break;
    case 3: fraction &= ~0ULL << (layout.fraction - draw() % 5); break;
    default: break;
    }
    fraction &= (1ULL << layout.fraction) - 1;
    return (draw() & 1) << (layout.bits - 1) | Word(exponent) << layout.fraction | fraction;
}

static Word draw_word(Kind kind, int operand)
{
    const Layout layout = layouts[kind];
    Word word = 0;
    for (int at = 0; at < 64; at += layout.bits) {
        Word one = layout.fraction ? draw_real(layout) : draw_integer(layout.bits);
        if (kind == COUNTS && operand && draw() % 8)
            one = draw() % 2 ? draw() % 34 : draw() % 70;
        word |= (one & ~0ULL >> (64 - layout.bits)) << at;
    }
    return word;
}

static std::vector<Word> draw_inputs()
{
    std::vector<Word> inputs;
    for (int kind = 0; kind < KINDS; kind++)
        for (int operand = 0; operand < kOperands; operand++)
            for (int row = 0; row < kRows; row++) {
                const bool repeats = operand == 1 && row % 16 == 0;
                inputs.push_back(repeats ? inputs[inputs.size() - kRows]
                                         : draw_word(Kind(kind), operand));
            }
    return inputs;
}

/* Which NaN an instruction gives is left open. */
static Word with_one_nan(Word word, Kind kind)
{
    const Layout layout = layouts[kind];
    const Word size = ~0ULL >> (65 - layout.bits),
               infinity = size >> layout.fraction << layout.fraction;
    for (int at = 0; layout.fraction && at < 64; at += layout.bits)
        if ((word >> at & size) > infinity)
            word |= (2 * size + 1) << at;
    return word;
}

static unsigned sum_of(const Word *results, Kind kind)
{
    Word sum = 0;
    for (int row = 0; row < kRows; row++) {
        sum = (sum ^ with_one_nan(results[row], kind)) * 0x9e3779b97f4a7c15;
        sum ^= sum >> 29;
    }
    return unsigned(sum >> 32);
}

int main()
{
    const std::vector<Word> drawn = draw_inputs();
    Word *inputs = managed_array<Word>(drawn.size()),
         *results = managed_array<Word>(kForms * kRows);
    memcpy(inputs, drawn.data(), drawn.size() * sizeof(Word));
    launch(inputs, managed_array<Word>(4 * kRows), results);
    CHECK_KERNELS();
    for (int n = 0; n < kForms; n++)
        check_equal(sum_of(results + n * kRows, forms[n].result), forms[n].sum, forms[n].text,
                    __FILE__, __LINE__);
    return check_status();
}
