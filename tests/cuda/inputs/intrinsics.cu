// Prints a digest of each exact intrinsic's results, over special and random arguments. With an
// argument, it prints every result. All NaNs count as one.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cfloat>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

typedef unsigned long long Bits;
constexpr int specials = 16, cases = 2 * specials * specials;

struct Arguments {
    float x, y, z;
    double p, q, r;
    unsigned a, b, c;
    long long l, m;
    __half2 h, i, j;
    __nv_bfloat162 s, t, u;
};

template <class T> __device__ Bits bits_of(T value)
{
    return Bits(value);
}
__device__ Bits bits_of(float x)
{
    return x != x ? ~0U : __float_as_uint(x);
}
__device__ Bits bits_of(double x)
{
    return x != x ? ~0ULL : __double_as_longlong(x);
}
__device__ Bits bits_of(__half x)
{
    return __hisnan(x) ? 0xffff : __half_as_ushort(x);
}
__device__ Bits bits_of(__nv_bfloat16 x)
{
    return __hisnan(x) ? 0xffff : __bfloat16_as_ushort(x);
}
__device__ Bits bits_of(__half2 v)
{
    return bits_of(v.x) | bits_of(v.y) << 16;
}
__device__ Bits bits_of(__nv_bfloat162 v)
{
    return bits_of(v.x) | bits_of(v.y) << 16;
}
__device__ Bits bits_of(float2 v)
{
    return bits_of(v.x) | bits_of(v.y) << 32;
}
__device__ Bits bits_of(float4 v)
{
    return bits_of(make_float2(v.x, v.y)) + 3 * bits_of(make_float2(v.z, v.w));
}

// Which of two zeros is the greater is not promised.
template <class T> __device__ T either_zero(T x)
{
    return x == T(0) ? T(0) : x;
}
template <class Pair> __device__ Pair either_zeros(Pair v)
{
    return {either_zero(v.x), either_zero(v.y)};
}

__device__ __half from_fp8(unsigned bits, __nv_fp8_interpretation_t kind)
{
    return __nv_cvt_fp8_to_halfraw(bits, kind);
}

// clang-format off
#define MODES(name, ...)                                                                           \
    ROW(name##_rn(__VA_ARGS__)) ROW(name##_rz(__VA_ARGS__)) ROW(name##_ru(__VA_ARGS__))            \
    ROW(name##_rd(__VA_ARGS__))

#define ROUNDED(f, fused, x, y, z)                                                                 \
    MODES(f##add, x, y) MODES(f##sub, x, y) MODES(f##mul, x, y) MODES(f##div, x, y)                \
    MODES(f##rcp, x) MODES(f##sqrt, x) MODES(fused, x, y, z) ROW(f##add_rn(f##mul_rn(x, y), z))

#define EXACT(f, x, y, z)                                                                          \
    ROW(ceil##f(x)) ROW(floor##f(x)) ROW(trunc##f(x)) ROW(rint##f(x)) ROW(nearbyint##f(x))         \
    ROW(round##f(x)) ROW(lrint##f(x)) ROW(llround##f(x)) ROW(sqrt##f(x)) ROW(fma##f(x, y, z))      \
    ROW(fmod##f(x, y)) ROW(remainder##f(x, y)) ROW(fdim##f(x, y)) ROW(nextafter##f(x, y))          \
    ROW(copysign##f(z, y)) ROW(logb##f(x)) ROW(ilogb##f(x)) ROW(ldexp##f(x, a))                    \
    ROW(scalbln##f(x, l)) ROW(either_zero(min(x, y))) ROW(either_zero(fmax##f(x, y)))              \
    ROW(isnan(x) + 2 * isinf(x) + 4 * isfinite(x) + 8 * signbit(y))

#define REALS                                                                                      \
    ROUNDED(__f, __fmaf, x, y, z) ROUNDED(__d, __fma, p, q, r) EXACT(f, x, y, z) EXACT(, p, q, r)  \
    ROW(__frsqrt_rn(x)) ROW(either_zero(__saturatef(x)))

#define CASTS_OF(name, value)                                                                      \
    MODES(__float2##name, x) MODES(__double2##name, p) MODES(__##name##2float, value)
#define CASTS                                                                                      \
    CASTS_OF(int, a) CASTS_OF(uint, a) CASTS_OF(ll, l) CASTS_OF(ull, l) MODES(__ll2double, l)      \
    MODES(__ull2double, l) MODES(__double2float, p) ROW(__hiloint2double(a, b))                    \
    ROW(__double2hiint(q)) ROW(__double2loint(q))

#define INTEGERS                                                                                   \
    ROW(__popc(a)) ROW(__popcll(l)) ROW(__clz(a)) ROW(__clzll(l)) ROW(__ffs(a)) ROW(__ffsll(l))    \
    ROW(__brev(a)) ROW(__brevll(l)) ROW(__hadd(int(a), int(b))) ROW(__rhadd(a, b))                 \
    ROW(__uhadd(a, b)) ROW(__urhadd(a, b)) ROW(__mul24(a, b)) ROW(__umul24(a, b))                  \
    ROW(__mulhi(a, b)) ROW(__umulhi(a, b)) ROW(__mul64hi(l, m)) ROW(__umul64hi(l, m))              \
    ROW(__sad(a, b, c)) ROW(__usad(a, b, c)) ROW(__funnelshift_l(c, a, b))                         \
    ROW(__funnelshift_r(c, a, b)) ROW(__funnelshift_lc(c, a, b)) ROW(__funnelshift_rc(c, a, b))    \
    ROW(__byte_perm(a, b, c)) ROW(__byte_perm(a, b, 0x5140))                                       \
    ROW(__fns(a, b % 32, int(c % 17) - 8)) ROW(abs(int(a))) ROW(min(int(a), b))                    \
    ROW(max(l, Bits(m))) ROW(__dp4a(a, b, c)) ROW(__dp4a(int(a), int(b), int(c)))                  \
    ROW(__dp2a_lo(a, b, c)) ROW(__dp2a_hi(a, b, c)) ROW(__dp2a_lo(int(a), int(b), int(c)))         \
    ROW(__dp2a_hi(int(a), int(b), int(c)))

#define TWO_AND_FOUR(name, ...) ROW(name##2(__VA_ARGS__)) ROW(name##4(__VA_ARGS__))
#define BOTH_SIGNS(name) TWO_AND_FOUR(name##s, a, b) TWO_AND_FOUR(name##u, a, b)
#define VIDEO_TESTS(name)                                                                          \
    BOTH_SIGNS(name##lt) BOTH_SIGNS(name##le) BOTH_SIGNS(name##gt) BOTH_SIGNS(name##ge)            \
    TWO_AND_FOUR(name##eq, a, b) TWO_AND_FOUR(name##ne, a, b)
#define VIDEO                                                                                      \
    TWO_AND_FOUR(__vabs, a) TWO_AND_FOUR(__vabsss, a) TWO_AND_FOUR(__vneg, a)                      \
    TWO_AND_FOUR(__vnegss, a) TWO_AND_FOUR(__vadd, a, b) TWO_AND_FOUR(__vaddss, a, b)              \
    TWO_AND_FOUR(__vaddus, a, b) TWO_AND_FOUR(__vsub, a, b) TWO_AND_FOUR(__vsubss, a, b)           \
    TWO_AND_FOUR(__vsubus, a, b) TWO_AND_FOUR(__vhaddu, a, b) BOTH_SIGNS(__vavg)                   \
    BOTH_SIGNS(__vmin) BOTH_SIGNS(__vmax) BOTH_SIGNS(__vabsdiff) BOTH_SIGNS(__vsad)                \
    VIDEO_TESTS(__vcmp) VIDEO_TESTS(__vset)

#define DPX_OF(bound, type, relu)                                                                  \
    ROW(__vi##bound##3_##type##relu(a, b, c)) ROW(__viadd##bound##_##type##relu(a, b, c))
#define DPX_BOUND(bound)                                                                           \
    DPX_OF(bound, s32, ) DPX_OF(bound, u32, ) DPX_OF(bound, s16x2, ) DPX_OF(bound, u16x2, )        \
    DPX_OF(bound, s32, _relu) DPX_OF(bound, s16x2, _relu) ROW(__vi##bound##_s32_relu(a, b))        \
    ROW(__vi##bound##_s16x2_relu(a, b)) ROW(__vib##bound##_s32(a, b, &low)) ROW(low)               \
    ROW(__vib##bound##_u32(a, b, &low)) ROW(low) ROW(__vib##bound##_s16x2(a, b, &high, &low))      \
    ROW(2 * high + low) ROW(__vib##bound##_u16x2(a, b, &high, &low)) ROW(2 * high + low)
#define DPX DPX_BOUND(min) DPX_BOUND(max)

#define SHORT_CASTS(type, h, name, value)                                                          \
    MODES(__##type##2##name, h.x) MODES(__##name##2##type, value)
#define SHORT_TESTS(name, h, i)                                                                    \
    ROW(__h##name##2(h, i)) ROW(__hb##name##2(h, i)) ROW(__h##name##u2_mask(h, i))
#define SHORT_ARITHMETIC(name, h, i)                                                               \
    ROW(__h##name##2(h, i)) ROW(__h##name##2_rn(h, i)) ROW(either_zeros(__h##name##2_sat(h, i)))
#define SHORT_FLOATS(type, Real, h, i, j)                                                          \
    MODES(__float2##type, x) ROW(__double2##type(p)) ROW(__##type##22float2(h)) ROW(Real(l))       \
    ROW(Real(a)) ROW(int(h.x)) ROW((signed char)h.x) ROW((unsigned long)h.x) ROW(bool(h.x))        \
    SHORT_CASTS(type, h, short, a) SHORT_CASTS(type, h, ushort, a) SHORT_CASTS(type, h, int, a)    \
    SHORT_CASTS(type, h, uint, a) SHORT_CASTS(type, h, ll, l) SHORT_CASTS(type, h, ull, l)         \
    SHORT_TESTS(eq, h, i) SHORT_TESTS(ne, h, i) SHORT_TESTS(lt, h, i) SHORT_TESTS(le, h, i)        \
    SHORT_TESTS(gt, h, i) SHORT_TESTS(ge, h, i) ROW(h == i) ROW(h != i) ROW(h <= i)                \
    ROW(h.x != i.x) ROW(h.x >= i.x) ROW(-h) ROW(h / i) ROW(h.x / i.x) SHORT_ARITHMETIC(add, h, i)  \
    SHORT_ARITHMETIC(sub, h, i) SHORT_ARITHMETIC(mul, h, i) ROW(__hadd2_rn(__hmul2_rn(j, h), i))   \
    ROW(__hfma2(h, i, j)) ROW(either_zeros(__hfma2_sat(h, i, j)))                                  \
    ROW(either_zeros(__hfma2_relu(h, i, j))) ROW(__hcmadd(h, i, j))                                \
    ROW(either_zeros(__hmax2(h, i))) ROW(either_zeros(__hmin2(h, i)))                              \
    ROW(either_zeros(__hmax2_nan(h, i))) ROW(either_zeros(__hmin2_nan(h, i))) ROW(__habs2(h))      \
    ROW(__hisinf(h.x)) ROW(__hisnan2(h)) ROW(h2ceil(h)) ROW(h2floor(h)) ROW(h2rint(h))             \
    ROW(h2trunc(h)) ROW(__highs2##type##2(h, i))
#define HALVES SHORT_FLOATS(half, __half, h, i, j) ROW(__half(s.x))
#define BFLOATS SHORT_FLOATS(bfloat16, __nv_bfloat16, s, t, u) ROW(__nv_bfloat16(h.x))

#define FP8_OF(name, kind)                                                                         \
    ROW(from_fp8(c, kind)) ROW(from_fp8(__nv_cvt_float_to_fp8(x, __NV_NOSAT, kind), kind))         \
    ROW(float(__nv_fp8_##name(p))) ROW(__half(__nv_fp8_##name(h.x)))                               \
    ROW(__nv_bfloat16(__nv_fp8_##name(s.x))) ROW(double(__nv_fp8_##name(a)))                       \
    ROW(short(__nv_fp8_##name(x))) ROW((long long)__nv_fp8_##name(x))                              \
    ROW(bool(__nv_fp8_##name(x))) ROW(float2(__nv_fp8x2_##name(s)))                                \
    ROW(__half2(__nv_fp8x2_##name(make_double2(p, q)))) ROW(float4(__nv_fp8x4_##name(h, i)))       \
    ROW(float4(__nv_fp8x4_##name(make_float4(x, y, z, 1))))
#define FP8 FP8_OF(e4m3, __NV_E4M3) FP8_OF(e5m2, __NV_E5M2)

#define GROUPS                                                                                     \
    GROUP(REALS) GROUP(CASTS) GROUP(INTEGERS) GROUP(VIDEO) GROUP(DPX) GROUP(HALVES) GROUP(BFLOATS) \
    GROUP(FP8)
// clang-format on

#define ROW(...) *out = bits_of(__VA_ARGS__), out += cases;
#define GROUP(rows)                                                                                \
    __global__ void compute_##rows(const Arguments *all, Bits *out)                                \
    {                                                                                              \
        const int index = blockIdx.x * blockDim.x + threadIdx.x;                                   \
        [[maybe_unused]] const auto [x, y, z, p, q, r, a, b, c, l, m, h, i, j, s, t, u] =          \
            all[index];                                                                            \
        [[maybe_unused]] bool high, low;                                                           \
        out += index;                                                                              \
        rows                                                                                       \
    }
GROUPS
#undef GROUP
#undef ROW

static Bits random_bits()
{
    static Bits state = 1;
    state = state * 6364136223846793005ULL + 1442695040888963407ULL;
    return state ^ state >> 29;
}

// Up to 2^24 either way, with few bits as often as with many, so that there are ties.
static double random_real()
{
    const Bits bits = random_bits();
    const int precision = bits % 2 ? 62 : 1 + bits / 2 % 13;
    return ldexp(double((long long)random_bits() >> (63 - precision)),
                 int(bits / 32 % 48) - 24 - precision);
}

static Arguments make_arguments(int index)
{
    const float floats[specials] = {0,       -0.0F,    1,         -1,  0.5F,  2.5F, -3.5F, 1e-40F,
                                    FLT_MAX, INFINITY, -INFINITY, NAN, 65520, 464,  3e9F,  -1e19F};
    const double doubles[specials] = {0,
                                      -0.0,
                                      1,
                                      -1,
                                      0.5,
                                      2.5,
                                      -3.5,
                                      1e-310,
                                      DBL_MAX,
                                      INFINITY,
                                      -INFINITY,
                                      NAN,
                                      1 + 0x1p-11 + 0x1p-40,
                                      1 + 0x1p-8 + 0x1p-40,
                                      3e9,
                                      -1e19};
    const unsigned words[specials] = {0,          1,          5,          31,
                                      32,         33,         ~0U,        0x80000000,
                                      0x7fffffff, 0x80808080, 0x7f7f7f7f, 0x80008000,
                                      0x7fff8001, 0x01ff00fe, 0x1000001,  0x1010001};
    const bool is_special = index < specials * specials;
    const int first = index % specials, second = index / specials % specials;
    Arguments in;
    in.p = is_special ? doubles[first] : random_real();
    in.q = is_special ? doubles[second] : random_real();
    in.r = random_real();
    in.x = is_special ? floats[first] : in.p;
    in.y = is_special ? floats[second] : in.q;
    in.z = in.r;
    in.a = is_special ? words[first] : random_bits();
    in.b = is_special ? words[second] : random_bits();
    in.c = index % 256 | random_bits() << 8;
    in.l = Bits(in.a) << 32 | in.b;
    in.m = Bits(in.b) << 32 | in.c;
    in.h = __floats2half2_rn(in.x, in.z), in.s = __floats2bfloat162_rn(in.x, in.z);
    in.i = __floats2half2_rn(in.y, in.x), in.t = __floats2bfloat162_rn(in.y, in.x);
    in.j = __floats2half2_rn(in.z, in.y), in.u = __floats2bfloat162_rn(in.z, in.y);
    return in;
}

static void print_row(const char *name, const Bits *results, const Arguments *all, bool in_full)
{
    Bits digest = 0;
    for (int i = 0; i < cases; i++) {
        digest = (digest ^ results[i]) * 0x9e3779b97f4a7c15;
        digest ^= digest >> 32;
        if (in_full)
            printf("%s @ %g %g %g %08x %08x %08x: %llx\n", name, all[i].x, all[i].y, all[i].z,
                   all[i].a, all[i].b, all[i].c, results[i]);
    }
    if (!in_full)
        printf("%08x %s\n", unsigned(digest), name);
}

int main(int count, char **)
{
    constexpr int most_rows = 256, block = 64;
    Arguments *all;
    Bits *results;
    cudaMallocManaged(&all, cases * sizeof *all);
    cudaMallocManaged(&results, most_rows * cases * sizeof *results);
    for (int i = 0; i < cases; i++)
        all[i] = make_arguments(i);
#define ROW(...) print_row(#__VA_ARGS__, results + cases * row++, all, count > 1);
#define GROUP(rows)                                                                                \
    compute_##rows<<<cases / block, block>>>(all, results);                                        \
    if (int row = 0;                                                                               \
        cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess) {             \
        rows                                                                                       \
    }
    GROUPS
}
