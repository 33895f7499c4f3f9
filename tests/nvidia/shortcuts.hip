// What the NVIDIA back end computes in quicker ways has the same bits. It must hold on every back
// end.
#include "../language/compare.h"

#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>

namespace
{

constexpr unsigned kSamples = 20000;

/* Any bits, but often a zero, an infinity, a subnormal, a power of two or the number below one. */
template <class T, class Bits> BOTH T any_number(unsigned i, unsigned salt)
{
    const Bits bits = Bits(noise(i, salt) >> (64 - 8 * sizeof(T)));
    const Bits exponent = __builtin_bit_cast(Bits, T(INFINITY)), sign = ~(Bits(-1) >> 1);
    const Bits choices[] = {Bits(bits & sign), Bits((bits & sign) | exponent),
                            Bits(bits & ~exponent), Bits(bits & exponent),
                            Bits((bits & exponent) - 1)};
    const unsigned kind = noise(i, salt + 9) % 24;
    return __builtin_bit_cast(T, kind < 5 ? choices[kind] : bits);
}

void test_divisions_side_by_side()
{
    const Managed<float> numbers(3 * kSamples);
    for (unsigned i = 0; i < 3 * kSamples; i++)
        numbers[i] = any_number<float, unsigned>(i, 1);
    const auto divide = [in = static_cast<const float *>(numbers)] BOTH(unsigned i) {
        const float x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];
        const float a = x / y, b = z / y, c = 1 / x, d = sqrtf(z), e = a / z, f = b / x, g = c / d;
        /* LLVM would ask whether z is negative, and not look at its root. */
        const volatile float root = d;
        return all_of(bits_of(a), bits_of(b), bits_of(c), bits_of(root), bits_of(e), bits_of(f),
                      bits_of(g));
    };
    compare("divisions", divide, divide, kSamples);
}

void test_selected_roots()
{
    compare("roots", [] BOTH(unsigned i) {
        const float x = any_number<float, unsigned>(i, 5);
        const double y = any_number<double, u64>(i, 6);
        return all_of(bits_of(i % 3 ? sqrtf(x) + 1 : sqrtf(-x)), bits_of(y > 0 ? sqrt(y) : 2));
    });
}

__global__ void divide_in_turn(float *to, const float *from, float divisor)
{
    for (int i = 0; i < 4; i++)
        to[i] = from[i] / divisor;
}

void test_division_waits_for_a_store()
{
    const Managed<float> cells(5);
    cells[0] = 162;
    divide_in_turn<<<1, 1>>>(cells + 1, cells, 3);
    finish();
    CHECK_EQ(cells[4], 2);
}

void test_powers()
{
    compare("powers", [] BOTH(unsigned i) {
        const float x = any_number<float, unsigned>(i, 2);
        const double y = any_number<double, u64>(i, 3);
        const float root = x == -INFINITY || x == 0 ? std::fabs(x) : std::sqrt(x);
        return all_of(bits_of(powf(x, 2)), bits_of(pow(y, 2.0)),
                      std::isnan(root) ? std::isnan(powf(x, 0.5F))
                                       : std::signbit(powf(x, 0.5F)) == std::signbit(root));
    });
}

__global__ void find_angles(float *single, double *twice, float angle)
{
    single[0] = cosf(angle);
    single[1] = sinf(angle);
    sincospif(angle, &single[2], &single[3]);
    sincos(double(angle), &twice[0], &twice[1]);
    twice[2] = sinpi(double(angle));
    twice[3] = cospi(double(angle));
}

void test_sine_beside_cosine()
{
    const Managed<float> single(4);
    const Managed<double> twice(4);
    const double angle = 2.125;
    find_angles<<<1, 1>>>(single, twice, angle);
    finish();
    CHECK_NEAR(single[0], cos(angle), 1e-6);
    CHECK_NEAR(single[1], sin(angle), 1e-6);
    CHECK_NEAR(single[2], sin(angle * M_PI), 1e-6);
    CHECK_NEAR(single[3], cos(angle * M_PI), 1e-6);
    CHECK_NEAR(twice[0], sin(angle), 1e-14);
    CHECK_NEAR(twice[1], cos(angle), 1e-14);
    CHECK_NEAR(twice[2], sin(angle * M_PI), 1e-14);
    CHECK_NEAR(twice[3], cos(angle * M_PI), 1e-14);
}

void test_small_branches()
{
    compare("branches", [] BOTH(unsigned i) {
        unsigned a = i, b = 7, c = 1;
        for (unsigned turn = 0; turn < i % 9; turn++) {
            switch (noise(i, turn) % 6) {
            case 0: a += b; break;
            case 1:
            case 4: b ^= a; break;
            case 2: c *= 3; break;
            case 3: break;
            default: c = a;
            }
            if (a & 1)
                b = (b * 5 + c) ^ a >> 3;
            else
                c = (c << 2 | 1) - b;
        }
        return all_of(a, b, c);
    });
}

void test_picking_bytes()
{
    compare(
        "bytes",
        [] __device__(unsigned i) { return __byte_perm(noise(i), noise(i) >> 32, i * 77); },
        [] __host__(unsigned i) {
            unsigned picked = 0;
            for (unsigned k = 0; k < 4; k++)
                picked |= (noise(i) >> 8 * (i * 77 >> 4 * k & 7) & 0xff) << 8 * k;
            return picked;
        });
}

__global__ void mix_halves(__half2 *pairs)
{
    const __half2 a = pairs[threadIdx.x], b = pairs[blockDim.x + threadIdx.x];
    pairs[threadIdx.x] = (a - __lowhigh2highlow(b)) * a + __half2(1, 2);
}

void test_halves_in_pairs()
{
    constexpr unsigned count = 64;
    const auto number = [](unsigned i, unsigned salt) { return float(noise(i, salt) % 31) - 15; };
    const Managed<__half2> pairs(2 * count);
    for (unsigned i = 0; i < 2 * count; i++)
        pairs[i] = __half2(number(i, 0), number(i, 1));
    mix_halves<<<1, count>>>(pairs);
    finish();
    for (unsigned i = 0; i < count; i++) {
        CHECK_EQ(float(pairs[i].x), (number(i, 0) - number(count + i, 1)) * number(i, 0) + 1);
        CHECK_EQ(float(pairs[i].y), (number(i, 1) - number(count + i, 0)) * number(i, 1) + 2);
    }
}

void test_rounding_to_bfloat16()
{
    const auto round = [] BOTH(unsigned i) {
        const unsigned bits = __builtin_bit_cast(unsigned, any_number<float, unsigned>(i, 4));
        const unsigned choices[] = {bits, (bits & ~0xffffU) | 0x8000, bits | 0x7f800000,
                                    (bits & 0xffff) | 0x7f800000};
        const float x = __builtin_bit_cast(float, choices[i % 4]);
        return all_of(__builtin_bit_cast(unsigned short, __float2bfloat16(x)),
                      bits_of(float(__float2bfloat16(x + x))));
    };
    compare("bfloat16", round, round, kSamples);
}

/* The barriers still order the memory that neighbours pass their values through. */
__global__ void pass_on(unsigned *__restrict__ cells, unsigned *__restrict__ result, unsigned turns)
{
    const unsigned t = threadIdx.x;
    unsigned sums[8] = {};
    for (unsigned turn = 0; turn < turns; turn++) {
        cells[t] = sums[1] + t;
        __syncthreads();
        sums[1] = cells[t ^ 64] + turn;
        sums[2] += sums[1];
        __syncthreads();
    }
    result[t] = sums[t % 4];
}

void test_local_array_across_barriers()
{
    constexpr unsigned threads = 128;
    const Managed<unsigned> cells(threads), result(threads);
    pass_on<<<1, threads>>>(cells, result, 2);
    finish();
    for (unsigned t = 0; t < threads; t++) {
        const unsigned first = t ^ 64, second = t + first + 1;
        const unsigned wanted[] = {0, second, first + second, 0};
        CHECK_EQ(result[t], wanted[t % 4]);
    }
}

} // namespace

int main()
{
    test_divisions_side_by_side();
    test_selected_roots();
    test_division_waits_for_a_store();
    test_powers();
    test_sine_beside_cosine();
    test_small_branches();
    test_picking_bytes();
    test_halves_in_pairs();
    test_rounding_to_bfloat16();
    test_local_array_across_barriers();
    return check_status();
}
