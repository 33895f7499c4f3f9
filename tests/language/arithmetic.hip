/* Integers of every width, the chip's answers where C++ leaves them open, and the intrinsics. */
// flags: -Wno-bit-int-extension
#include <cfenv>
#include <climits>
#include <sys/mman.h>

#include "compare.h"

namespace
{

template <class T> BOTH T wide_value(unsigned i, unsigned salt)
{
    return T(edgy(i, salt) + (static_cast<unsigned __int128>(edgy(i, salt + 9)) << 64));
}

template <class U, class S, unsigned Bits> BOTH u64 operations(unsigned i)
{
    using Wide = unsigned __int128;
    const U a = wide_value<U>(i, 1), b = wide_value<U>(i, 2);
    const S c = S(a), d = S(b);
    const bool divides = d != 0 && d != -1;
    const U results[] = {U(a + b),
                         U(a - b),
                         U(Wide(a) * b),
                         U(Wide(a) << i % Bits),
                         U(a >> i % Bits),
                         U(c >> i % Bits),
                         b != 0 ? U(a / b ^ a % b) : a,
                         divides ? U(c / d ^ c % d) : b,
                         c < d ? a : U(~b)};
    u64 hash = all_of(a < b, bits_of(double(c)));
    for (const U each : results)
        hash = all_of(hash, each, Wide(each) >> 64);
    return hash;
}

BOTH u64 single_bits(unsigned i)
{
    struct {
        unsigned one : 1;
        int five : 5;
        u64 forty : 40;
    } fields = {i & 1, int(i % 32) - 16, noise(i) >> 24};
    bool flags[] = {i % 3 == 0, i % 5 == 0, fields.one != 0};
    flags[i % 3] ^= flags[(i + 1) % 3];
    fields.forty += flags[0];
    return all_of(fields.five, fields.forty, flags[0], flags[1], flags[2]);
}

void test_widths()
{
    compare("1 to 32 bits", [](unsigned i) {
        return all_of(single_bits(i), operations<uint8_t, int8_t, 8>(i),
                      operations<uint16_t, int16_t, 16>(i), operations<uint32_t, int32_t, 32>(i),
                      operations<unsigned _BitInt(24), _BitInt(24), 24>(i));
    });
    compare("64 and 128 bits", [](unsigned i) {
        return all_of(operations<uint64_t, int64_t, 64>(i),
                      operations<unsigned __int128, __int128, 128>(i));
    });
}

/* Every magnitude up to 2^70 with halves and near-halves, and infinities and NaN. */
BOTH double some_double(unsigned i)
{
    if (i % 50 == 0)
        return i % 3 == 0 ? __builtin_nan("") : i % 3 == 1 ? __builtin_inf() : -__builtin_inf();
    const double scales[] = {1, 0.5, 0.25, 128, 0x1p-40};
    return double(static_cast<long long>(edgy(i))) * scales[i % 5];
}

template <class T> u64 saturated(long double x)
{
    const auto least = static_cast<long double>(std::numeric_limits<T>::min());
    const auto most = static_cast<long double>(std::numeric_limits<T>::max());
    return std::isnan(x) ? 0 : u64(T(std::clamp(x, least, most)));
}

/* What LLVM's AMD code makes of a conversion to 64 bits, from the conversions to 32. */
template <class T, class Real> u64 by_words(Real x)
{
    const bool is_signed = std::is_signed<T>::value, signs_last = is_signed && sizeof x == 4;
    const Real whole = std::trunc(signs_last ? std::fabs(x) : x);
    const Real high = std::floor(std::ldexp(whole, -32));
    const u64 top = is_signed && !signs_last ? saturated<int>(high) : saturated<unsigned>(high);
    const u64 both = top << 32 | saturated<unsigned>(std::fma(high, Real(-0x1p32), whole));
    return signs_last && x < 0 ? -both : both;
}

__global__ void convert_out_of_range(u64 *out, float minus_three, float large)
{
    const _Float16 half = _Float16(large), infinite = half * half;
    const u64 results[] = {uint8_t(minus_three),
                           uint16_t(minus_three),
                           uint8_t(double(minus_three)),
                           uint8_t(__bf16(minus_three)),
                           uint8_t(_Float16(minus_three)),
                           uint16_t(int16_t(large)),
                           u64(int16_t(half)),
                           uint8_t(half),
                           uint16_t(infinite),
                           u64(int64_t(-infinite)),
                           u64(double(minus_three)),
                           u64(large * 1e30F),
                           u64(int64_t(large * 1e30))};
    memcpy(out, results, sizeof results);
}

void test_conversions_out_of_range()
{
    const u64 wanted[] = {253,
                          0,
                          253,
                          253,
                          253,
                          40000,
                          32767,
                          255,
                          65535,
                          u64(INT_MIN),
                          0xfffffffd,
                          ~0ULL << 32,
                          u64(INT_MAX) << 32};
    const Managed<u64> got(std::size(wanted));
    convert_out_of_range<<<1, 1>>>(got, -3, 40000);
    CHECK_HIP(hipDeviceSynchronize());
    for (size_t i = 0; i < std::size(wanted); i++)
        CHECK_EQ(got[i], wanted[i]);
}

void test_open_cases()
{
    compare(
        "conversions saturate each word",
        [] __device__(unsigned i) {
            const double x = some_double(i);
            return all_of(int(x), unsigned(x), int64_t(x), uint64_t(x), int(float(x)),
                          unsigned(float(x)), int64_t(float(x)), uint64_t(float(x)));
        },
        [] __host__(unsigned i) {
            const double x = some_double(i);
            return all_of(saturated<int>(x), saturated<unsigned>(x), by_words<int64_t>(x),
                          by_words<u64>(x), saturated<int>(float(x)), saturated<unsigned>(float(x)),
                          by_words<int64_t>(float(x)), by_words<u64>(float(x)));
        });

    const auto shifts = [](unsigned i, unsigned narrow, unsigned wide) {
        const u64 x = noise(i);
        return all_of(unsigned(x) << narrow, unsigned(x) >> narrow, int(x) >> narrow, x << wide,
                      x >> wide, int64_t(x) >> wide);
    };
    compare(
        "shift counts wrap", [=](unsigned i) { return shifts(i, i, i); },
        [=](unsigned i) { return shifts(i, i % 32, i % 64); });

    /* The chip leaves these quotients unspecified, but the other lanes' must be right. */
    const Managed<long long> spoiled(default_count);
    long long *sink = spoiled;
    const int zero = int(*sink);
    compare(
        "division never traps",
        [=] __device__(unsigned i) {
            const int divisor = int(i % 4) - 1, dividend = i % 4 == 0 ? INT_MIN : int(i);
            const int quotient = dividend / divisor;
            sink[i] = quotient + dividend % divisor + (LLONG_MIN + i % 4) / divisor + 7 / zero;
            return divisor > 0 ? quotient : 0;
        },
        [](unsigned i) { return i % 4 > 1 ? i / (i % 4 - 1) : 0; });
}

/* Consecutive lanes' indices pass the end of their type, and must start again at 0. */
void test_index_wrap()
{
    const size_t size = size_t(1) << 32, page = 4096;
    void *space = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(space != MAP_FAILED);
    auto *bytes = static_cast<unsigned char *>(space);
    for (unsigned k = 0; k < page; k++) {
        bytes[k] = noise(k) % 256;
        bytes[size - 1 - k] = noise(k, 1) % 256;
    }
    CHECK_HIP(hipHostRegister(bytes, page, hipHostRegisterDefault));
    CHECK_HIP(hipHostRegister(bytes + size - page, page, hipHostRegisterDefault));
    for (const unsigned start : {-5U, -64U, -333U})
        compare("indices wrap", [=](unsigned i) {
            return all_of(bytes[start + i], bytes[uint8_t(start + i)], bytes[200 - i],
                          bytes[128 + int8_t(i + 3)], bytes[(start + i) * 2]);
        });
    CHECK_HIP(hipHostUnregister(bytes));
    CHECK_HIP(hipHostUnregister(bytes + size - page));
    munmap(space, size);
}

__global__ void add_tiny(float *x)
{
    x[0] += x[1];
    x[1] *= 0x1p-100F;
}

void test_host_rounding_mode_is_ignored()
{
    const Managed<float> x(2);
    x[0] = 1;
    x[1] = 0x1p-40F;
    fesetround(FE_UPWARD);
    add_tiny<<<1, 1>>>(x);
    finish();
    CHECK_EQ(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    CHECK(x[0] == 1 && x[1] == 0x1p-140F);
}

/* The float next to `exact` on the side that the mode, in the order rn rz rd ru, asks for. */
template <class Float> u64 directed(long double exact, unsigned mode)
{
    const Float nearest = Float(exact), infinity = INFINITY;
    const Float below = nearest > exact ? std::nextafter(nearest, -infinity) : nearest;
    const Float above = nearest < exact ? std::nextafter(nearest, infinity) : nearest;
    const Float by_mode[] = {nearest, exact < 0 ? above : below, below, above};
    return bits_of(by_mode[mode]);
}

long double whole(long double x, unsigned mode)
{
    const long double by_mode[] = {rintl(x), truncl(x), floorl(x), ceill(x)};
    return by_mode[mode];
}

#define IN_MODE(name, x)                                                                           \
    (i % 4 == 0   ? name##_rn(x)                                                                   \
     : i % 4 == 1 ? name##_rz(x)                                                                   \
     : i % 4 == 2 ? name##_rd(x)                                                                   \
                  : name##_ru(x))

void test_casts()
{
    compare(
        "casts to floating types",
        [] __device__(unsigned i) {
            const u64 n = edgy(i);
            const double x = some_double(i) * (i % 7 == 0 ? 0x1p100 : i % 7 == 1 ? 0x1p-150 : 1);
            return all_of(bits_of(IN_MODE(__int2float, n)), bits_of(IN_MODE(__uint2float, n)),
                          bits_of(IN_MODE(__ll2float, n)), bits_of(IN_MODE(__ull2float, n)),
                          bits_of(IN_MODE(__ll2double, n)), bits_of(IN_MODE(__ull2double, n)),
                          bits_of(IN_MODE(__double2float, x)),
                          __double_as_longlong(__hiloint2double(int(n >> 32), int(n))));
        },
        [] __host__(unsigned i) {
            const u64 n = edgy(i);
            const double x = some_double(i) * (i % 7 == 0 ? 0x1p100 : i % 7 == 1 ? 0x1p-150 : 1);
            return all_of(directed<float>(int(n), i % 4), directed<float>(unsigned(n), i % 4),
                          directed<float>(int64_t(n), i % 4), directed<float>(n, i % 4),
                          directed<double>(int64_t(n), i % 4), directed<double>(n, i % 4),
                          directed<float>(x, i % 4), n);
        });
    compare(
        "casts to integers",
        [] __device__(unsigned i) {
            const double x = some_double(i);
            return all_of(IN_MODE(__double2int, x), IN_MODE(__double2ull, x),
                          IN_MODE(__float2uint, x), IN_MODE(__float2ll, x));
        },
        [] __host__(unsigned i) {
            const long double x = whole(some_double(i), i % 4);
            const long double y = whole(float(some_double(i)), i % 4);
            return all_of(saturated<int>(x), by_words<u64>(double(x)), saturated<unsigned>(y),
                          by_words<int64_t>(float(y)));
        });
}

int nth_set(u64 mask, int base, int offset)
{
    if (offset == 0)
        return (mask >> base & 1) != 0 ? base : -1;
    const int step = offset > 0 ? 1 : -1;
    for (int bit = base; bit >= 0 && bit < 64; bit += step)
        if ((mask >> bit & 1) != 0 && (offset -= step) == 0)
            return bit;
    return -1;
}

u64 reversed(u64 x)
{
    u64 result = 0;
    for (int bit = 0; bit < 64; bit++)
        result = result << 1 | (x >> bit & 1);
    return result;
}

void test_integer_intrinsics()
{
    compare(
        "bits",
        [] __device__(unsigned i) {
            const u64 x = edgy(i);
            const unsigned lo = x, hi = x >> 32;
            return all_of(__popcll(x), __clz(int(lo)), __clzll(int64_t(x)), __ffs(lo), __ffsll(x),
                          __brev(lo), __brevll(x), __fns64(x, i % 64, int(i % 19) - 9),
                          __funnelshift_l(lo, hi, i % 70), __funnelshift_rc(lo, hi, i % 70),
                          __byte_perm(lo, hi, i << 6 | 0x52), __bitextract_u32(lo, i % 20, i % 13),
                          __bitinsert_u64(x, 0x155, i % 50, 9));
        },
        [] __host__(unsigned i) {
            const u64 x = edgy(i);
            const unsigned lo = x, selector = i << 6 | 0x52;
            unsigned picked = 0;
            for (int k = 3; k >= 0; k--)
                picked = picked << 8 | uint8_t(x >> 8 * (selector >> 4 * k & 7));
            return all_of(__builtin_popcountll(x), 31 - nth_set(lo, 63, -1),
                          63 - nth_set(x, 63, -1), nth_set(lo, 0, 1) + 1, nth_set(x, 0, 1) + 1,
                          reversed(lo) >> 32, reversed(x), nth_set(x, int(i % 64), int(i % 19) - 9),
                          x << i % 70 % 32 >> 32, unsigned(x >> std::min(i % 70, 32U)), picked,
                          (lo >> i % 20) % (1U << i % 13),
                          (x & ~(0x1ffULL << i % 50)) | 0x155ULL << i % 50);
        });
    compare(
        "products and sums",
        [] __device__(unsigned i) {
            const u64 x = edgy(i, 1), y = edgy(i, 2);
            const int a = int(x), b = int(y);
            return all_of(__mulhi(a, b), __umulhi(x, y), __mul64hi(int64_t(x), int64_t(y)),
                          __umul64hi(x, y), __mul24(a, b), __umul24(x, y), __hadd(a, b),
                          __rhadd(a, b), __urhadd(x, y), __sad(a, b, i));
        },
        [] __host__(unsigned i) {
            const u64 x = edgy(i, 1), y = edgy(i, 2);
            const int64_t a = int(x), b = int(y);
            const u64 c = unsigned(x), d = unsigned(y);
            return all_of(a * b >> 32, c * d >> 32, __int128(int64_t(x)) * int64_t(y) >> 64,
                          static_cast<unsigned __int128>(x) * y >> 64,
                          int(int64_t((_BitInt(24))a) * (_BitInt(24))b),
                          unsigned(c % (1 << 24) * (d % (1 << 24))), (a + b) >> 1, (a + b + 1) >> 1,
                          (c + d + 1) >> 1, unsigned(std::abs(a - b) + i));
        });
}

} // namespace

int main()
{
    test_widths();
    test_conversions_out_of_range();
    test_open_cases();
    test_index_wrap();
    test_host_rounding_mode_is_ignored();
    test_casts();
    test_integer_intrinsics();
    return check_status();
}
