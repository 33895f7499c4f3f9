// mma.sync in each of its types, ldmatrix, movmatrix and cp.async agree with the layouts of PTX's
// manual. The numbers are small, so that every sum is exact.
// flags: -arch=sm_89
#include "cuda_check.h"

#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cooperative_groups/memcpy_async.h>

enum kind { HALF, BFLOAT, TF32, DOUBLE, S8, U8, S4, U4, E4M3, E5M2, XOR, AND };
constexpr int widths[] = {16, 16, 32, 64, 8, 8, 4, 4, 8, 8, 1, 1};

/* A lane's registers. A number of the sums has a word, but a half shares one and a double has two.
 */
struct lane {
    unsigned a[4], b[2];
    union {
        unsigned words[8];
        int integers[8];
        float floats[8];
        double doubles[4];
        unsigned short halves[16];
    } sums;
};

struct form {
    int rows, depth;
    kind a, b;
    char sums; /* the letter of their constraint; 'h' for halves */
};

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define A1 "{%4}"
#define A2 "{%4, %5}"
#define A4 "{%4, %5, %6, %7}"
#define B1 "{%8}"
#define B2 "{%8, %9}"

// clang-format off
#define EACH_PRODUCT(X)                                                                            \
    X(16, 16, HALF, HALF, 'f', "f32.f16.f16.f32", D4, A4, B2, "+f", floats)                        \
    X(16, 8, HALF, HALF, 'h', "f16.f16.f16.f16", D2, A2, B1, "+r", words)                          \
    X(16, 16, BFLOAT, BFLOAT, 'f', "f32.bf16.bf16.f32", D4, A4, B2, "+f", floats)                  \
    X(16, 8, TF32, TF32, 'f', "f32.tf32.tf32.f32", D4, A4, B2, "+f", floats)                       \
    X(16, 4, TF32, TF32, 'f', "f32.tf32.tf32.f32", D4, A2, B1, "+f", floats)                       \
    X(16, 32, S8, U8, 'r', "satfinite.s32.s8.u8.s32", D4, A4, B2, "+r", words)                     \
    X(8, 16, U8, S8, 'r', "s32.u8.s8.s32", D2, A1, B1, "+r", words)                                \
    X(16, 64, S4, U4, 'r', "s32.s4.u4.s32", D4, A4, B2, "+r", words)                               \
    X(16, 32, E4M3, E5M2, 'f', "f32.e4m3.e5m2.f32", D4, A4, B2, "+f", floats)                      \
    X(16, 256, AND, AND, 'r', "s32.b1.b1.s32.and.popc", D4, A4, B2, "+r", words)                   \
    X(16, 128, XOR, XOR, 'r', "s32.b1.b1.s32.xor.popc", D4, A2, B1, "+r", words)
// clang-format on

#define FORM(rows, depth, a, b, sums, ...) {rows, depth, a, b, sums},
constexpr form forms[] = {EACH_PRODUCT(FORM){8, 4, DOUBLE, DOUBLE, 'd'}};
constexpr int form_count = sizeof forms / sizeof *forms;

__global__ void multiply(lane *l)
{
    l += threadIdx.x;
#define RUN(rows, depth, a_kind, b_kind, letter, types, D, A, B, constraint, member)               \
    asm volatile(                                                                                  \
        "mma.sync.aligned.m" #rows "n8k" #depth ".row.col." types " " D ", " A ", " B ", " D ";"   \
        : constraint(l->sums.member[0]), constraint(l->sums.member[1]),                            \
          constraint(l->sums.member[2]), constraint(l->sums.member[3])                             \
        : "r"(l->a[0]), "r"(l->a[1]), "r"(l->a[2]), "r"(l->a[3]), "r"(l->b[0]), "r"(l->b[1]));     \
    l += 32;
    EACH_PRODUCT(RUN)
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(l->sums.doubles[0]), "+d"(l->sums.doubles[1])
                 : "d"(__hiloint2double(l->a[1], l->a[0])),
                   "d"(__hiloint2double(l->b[1], l->b[0])));
}

static int factor(kind kind, int line, int depth, unsigned salt)
{
    const unsigned hash = ((line * 131 + depth) * 2654435761U + salt) * 40503U >> 13;
    return kind >= XOR ? hash % 2 : kind == U8 ? hash % 251 : kind == U4 ? hash % 16 : hash % 9 - 4;
}

static unsigned long long encode(kind kind, int value)
{
    const float single = value;
    const double wide = value;
    unsigned long long bits = 0;
    const unsigned short half_bits = __half_as_ushort(__float2half(single));
    switch (kind) {
    case HALF: return half_bits;
    case E5M2: return half_bits >> 8;
    case E4M3: return value ? (half_bits >> 8 & 0x80) | (((half_bits & 0x7fff) >> 7) - 64) : 0;
    case DOUBLE: return memcpy(&bits, &wide, sizeof wide), bits;
    case BFLOAT: return memcpy(&bits, &single, sizeof single), bits >> 16;
    case TF32: return memcpy(&bits, &single, sizeof single), bits | (value ? 0x1fff : 0);
    default: return value & ((1 << widths[kind]) - 1);
    }
}

/* The items of a lane go by tile of 8 lines, and then by depth. */
static void fill_factor(unsigned *words, kind kind, int tiles, int depth, int t, unsigned salt)
{
    const int bits = widths[kind], run = bits < 32 ? 32 / bits : 1;
    for (int i = 0; i < tiles * depth / 4; i++) {
        const int item = i / run, k = item / tiles * 4 * run + t % 4 * run + i % run;
        const unsigned long long code =
            encode(kind, factor(kind, item % tiles * 8 + t / 4, k, salt));
        words[i * bits / 32] |= unsigned(code << i * bits % 32);
        if (bits == 64)
            words[2 * i + 1] = unsigned(code >> 32);
    }
}

static void put_sum(lane &l, char letter, int i, int value)
{
    if (letter == 'h')
        l.sums.halves[i] = encode(HALF, value);
    else if (letter == 'f')
        l.sums.floats[i] = value;
    else if (letter == 'd')
        l.sums.doubles[i] = value;
    else
        l.sums.integers[i] = value;
}

static void check_products()
{
    lane *lanes = managed_array<lane>(32 * form_count);
    static lane wanted[32 * form_count];
    for (int n = 0; n < 32 * form_count; n++) {
        const form &f = forms[n / 32];
        const int t = n % 32;
        fill_factor(lanes[n].a, f.a, f.rows / 8, f.depth, t, 1);
        fill_factor(lanes[n].b, f.b, 1, f.depth, t, 77777);
        for (int i = 0; i < f.rows / 4; i++) {
            const int row = i / 2 * 8 + t / 4, column = t % 4 * 2 + i % 2;
            int sum = row * 3 - column + 100;
            put_sum(lanes[n], f.sums, i, sum);
            for (int k = 0; k < f.depth; k++) {
                const int a = factor(f.a, row, k, 1), b = factor(f.b, column, k, 77777);
                sum += f.a == XOR ? a ^ b : a * b;
            }
            put_sum(wanted[n], f.sums, i, sum);
        }
    }
    multiply<<<1, 32>>>(lanes);
    CHECK_KERNELS();
    unsigned wrong_forms = 0;
    for (int n = 0; n < 32 * form_count; n++)
        wrong_forms |= (memcmp(lanes[n].sums.words, wanted[n].sums.words, sizeof wanted->sums) != 0)
                       << n / 32;
    CHECK_EQ(wrong_forms, 0);
}

__device__ int wrong_line;
#define EXPECT(...) ((__VA_ARGS__) ? 0 : atomicExch(&wrong_line, __LINE__))

/* Volta's four products of 8 x 8 x 4. A by columns and B by rows hold one depth in each lane. */
__global__ void multiply_in_quad_pairs()
{
    const int t = threadIdx.x, product = t / 4 % 4, first = t / 16 * 4;
    auto a = [=](int row, int k) { return (row * 5 + k * 3 + product) % 7 - 3; };
    auto b = [=](int k, int column) { return (column * 3 + k + 2 * product) % 5 - 2; };
    auto pair = [](int low, int high) {
        return __half_as_ushort(low) | unsigned(__half_as_ushort(high)) << 16;
    };
    auto wanted = [=](int row, int column) {
        int sum = row * 8 + column;
        for (int k = 0; k < 4; k++)
            sum += a(row, k) * b(k, column);
        return sum;
    };
    const int own = first + t % 4, k = t % 4;
    unsigned c[4], halves[4];
    float floats[8];
    for (int i = 0; i < 4; i++)
        c[i] = pair(own * 8 + 2 * i, own * 8 + 2 * i + 1);
    for (int i = 0; i < 8; i++)
        floats[i] = (first + (t & 1) + (i & 2)) * 8 + (i & 5) + (t & 2);
    asm("mma.sync.aligned.m8n8k4.row.col.f16.f16.f16.f16 {%0, %1, %2, %3}, {%4, %5}, {%6, %7}, "
        "{%8, %9, %10, %11};"
        : "=r"(halves[0]), "=r"(halves[1]), "=r"(halves[2]), "=r"(halves[3])
        : "r"(pair(a(own, 0), a(own, 1))), "r"(pair(a(own, 2), a(own, 3))),
          "r"(pair(b(0, own), b(1, own))), "r"(pair(b(2, own), b(3, own))), "r"(c[0]), "r"(c[1]),
          "r"(c[2]), "r"(c[3]));
    asm("mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f32 {%0, %1, %2, %3, %4, %5, %6, %7}, "
        "{%8, %9}, {%10, %11}, {%0, %1, %2, %3, %4, %5, %6, %7};"
        : "+f"(floats[0]), "+f"(floats[1]), "+f"(floats[2]), "+f"(floats[3]), "+f"(floats[4]),
          "+f"(floats[5]), "+f"(floats[6]), "+f"(floats[7])
        : "r"(pair(a(first, k), a(first + 1, k))), "r"(pair(a(first + 2, k), a(first + 3, k))),
          "r"(pair(b(k, first), b(k, first + 1))), "r"(pair(b(k, first + 2), b(k, first + 3))));
    for (int i = 0; i < 4; i++)
        EXPECT(halves[i] == pair(wanted(own, 2 * i), wanted(own, 2 * i + 1)));
    for (int i = 0; i < 8; i++)
        EXPECT(floats[i] == wanted(first + (t & 1) + (i & 2), (i & 5) + (t & 2)));
}

__device__ unsigned shared_address(const void *pointer)
{
    return unsigned(__cvta_generic_to_shared(pointer));
}

/* Each of `numbers` is its own index. Lane t brings row 31 - t. */
__global__ void move_squares(const unsigned short *numbers)
{
    __shared__ __align__(16) unsigned short rows[32][8];
    const unsigned t = threadIdx.x, g = t / 4, q = t % 4, row = shared_address(rows[31 - t]);
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;\n"
                 "cp.async.commit_group;\n"
                 "cp.async.wait_group 0;" ::"r"(row),
                 "l"(numbers + 8 * t)
                 : "memory");
    __syncwarp();
    auto pair = [](unsigned low, unsigned step) { return low | (low + step) << 16; };
    unsigned x[4], turned;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(row));
    for (unsigned i = 0; i < 4; i++)
        EXPECT(x[i] == pair(i * 64 + g * 8 + q * 2, 1));
    asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;" : "=r"(turned) : "r"(x[3]));
    EXPECT(turned == pair(3 * 64 + q * 16 + g, 8));
    /* The other lanes' addresses do not count. */
    asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];"
                 : "=r"(x[0]), "=r"(x[1])
                 : "r"(t < 16 ? row : row + 4096));
    EXPECT(x[0] == pair(q * 16 + g, 8) && x[1] == pair(64 + q * 16 + g, 8));
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];" : "=r"(x[0]) : "l"(rows[t % 8]));
    EXPECT(x[0] == pair((31 - g) * 8 + q * 2, 1));

    unsigned c[4];
    asm volatile("wmma.load.c.sync.aligned.row.m16n16k16.shared.f16 {%0, %1, %2, %3}, [%4], 16;"
                 : "=r"(c[0]), "=r"(c[1]), "=r"(c[2]), "=r"(c[3])
                 : "r"(shared_address(rows)));
    EXPECT(c[0] == pair((31 - 2 * g) * 8 + q * 2, 1));
    __shared__ __align__(32) double sums[8][8];
    asm volatile(
        "{ .reg .f64 d<2>;\n"
        "wmma.mma.sync.aligned.row.col.m8n8k4.f64.f64.f64.f64 {d0, d1}, {%1}, {%2}, {%2, %2};\n"
        "wmma.store.d.sync.aligned.col.m8n8k4.f64 [%0], {d0, d1}; }" ::"l"(sums),
        "d"(double(g)), "d"(1.0)
        : "memory");
    __syncwarp();
    EXPECT(sums[q][g] == 4 * g + 1);
}

__global__ void copy_parts(const unsigned short *numbers)
{
    namespace cg = cooperative_groups;
    __shared__ __align__(16) unsigned short own[32][8], all[256];
    const unsigned t = threadIdx.x, kept = t % 9;
    __pipeline_memcpy_async(own[t], numbers + 8 * t, 16, 16 - 2 * kept);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    for (unsigned i = 0; i < 8; i++)
        EXPECT(own[t][i] == (i < kept ? 8 * t + i : 0));

    asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;\n"
                 "cp.async.ca.shared.global [%0], [%1], 8, p; }\n"
                 "cp.async.wait_all;" ::"r"(shared_address(own[t])),
                 "l"(numbers + 4), "r"(t % 2)
                 : "memory");
    EXPECT(own[t][3] == (t % 2 ? 0 : 7));

    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, all, numbers, 101 * sizeof *all);
    cg::memcpy_async(block, all + 102, 99, numbers + 102, 200);
    cg::wait_prior<1>(block);
    EXPECT(all[100 - t] == 100 - t);
    cg::wait(block);
    EXPECT(all[200 - t] == 200 - t);

    nvcuda::experimental::pipeline pipe;
    memcpy_async(*(uint2 *)own[t], *(const uint2 *)(numbers + 4 * t), pipe);
    pipe.commit_and_wait();
    EXPECT(own[t][1] == 4 * t + 1);

    __shared__ nvcuda::experimental::awbarrier barrier;
    if (t == 0)
        init(&barrier, 32);
    __syncwarp();
    memcpy_async(*(uint4 *)own[t], *(const uint4 *)(numbers + 8 * t), pipe);
    pipe.arrive_on(barrier);
    barrier.arrive_and_wait();
    EXPECT(own[31 - t][7] == 255 - 8 * t && barrier.timed_wait_parity(false, 100));
}

int main()
{
    check_products();
    unsigned short *numbers = managed_array<unsigned short>(256);
    for (int i = 0; i < 256; i++)
        numbers[i] = i;
    multiply_in_quad_pairs<<<1, 32>>>();
    move_squares<<<1, 32>>>(numbers);
    copy_parts<<<1, 32>>>(numbers);
    CHECK_KERNELS();
    int line;
    CHECK_CUDA(cudaMemcpyFromSymbol(&line, wrong_line, sizeof line));
    CHECK_EQ(line, 0);
    return check_status();
}
