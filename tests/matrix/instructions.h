/* Runs matrix builtins on random registers, and compares them with a plain loop over the matrices:
 * every bit, except where tensor cores have to round. The places of their elements are written out
 * as AMD's calculator states them. */
#ifndef ROSEHIP_TESTS_MATRIX_INSTRUCTIONS_H
#define ROSEHIP_TESTS_MATRIX_INSTRUCTIONS_H

#include "check.h"
#include "random.h"

#include <cfloat>
#include <cmath>
#include <hip/hip_runtime.h>
#include <utility>

enum Chip { GFX90A, GFX942, GFX950, GFX11, GFX12 };
enum Kind { DENSE, SPARSE, SCALED };

struct Type {
    int bits, fraction = 0, bias = 0;
    enum Codes { SIGNED, UNSIGNED, FINITE, IEEE, TOP_NAN, FNUZ } codes = IEEE;
    bool is_whole() const { return codes <= UNSIGNED; }
};
constexpr Type F64{64, 52, 1023}, F32{32, 23, 127}, F16{16, 10, 15}, BF16{16, 7, 127};
constexpr Type FP8{8, 3, 7, Type::TOP_NAN}, BF8{8, 2, 15};
constexpr Type FP8_FNUZ{8, 3, 8, Type::FNUZ}, BF8_FNUZ{8, 2, 16, Type::FNUZ};
constexpr Type FP6{6, 3, 1, Type::FINITE}, BF6{6, 2, 3, Type::FINITE}, FP4{4, 1, 1, Type::FINITE};
constexpr Type I32{32, 0, 0, Type::SIGNED}, I8{8, 0, 0, Type::SIGNED}, I4{4, 0, 0, Type::SIGNED};
constexpr Type U8{8, 0, 0, Type::UNSIGNED}, U4{4, 0, 0, Type::UNSIGNED};

struct Instruction {
    int size, depth, blocks;
    Type a, b, sums;
    Kind kind = DENSE;
    int cbsz = 0, abid = 0, blgp = 0;
    int a_byte = -1, b_byte = -1; /* of the scales; -1 for none */
    bool high = false, clamps = false, is_xf32 = false;
};

/* One operand of one lane. It converts to whatever a builtin takes. */
struct Registers {
    uint32_t words[32];
    template <class T> __device__ operator T() const
    {
        T value;
        __builtin_memcpy(&value, words, sizeof value);
        return value;
    }
    uint64_t get(int slot, int bits) const
    {
        uint64_t value = 0;
        for (int bit = 0, at = slot * bits; bit < bits; bit++, at++)
            value |= uint64_t(words[at / 32] >> at % 32 & 1) << bit;
        return value;
    }
    void set(int slot, int bits, uint64_t value)
    {
        for (int bit = 0, at = slot * bits; bit < bits; bit++, at++)
            words[at / 32] = (words[at / 32] & ~(1U << at % 32)) | (value >> bit & 1) << at % 32;
    }
};

struct Lane {
    Registers a, b, c, d;
    int x, y; /* the positions, or the scales */
};

struct Place {
    int lane, slot;
};

inline double value_of(Type type, uint64_t code)
{
    uint64_t sign = 1ULL << (type.bits - 1), magnitude = code & (sign - 1);
    if (type.is_whole())
        return type.codes == Type::SIGNED && code & sign ? double(code) - 2.0 * double(sign)
                                                         : double(code);
    uint64_t one = 1ULL << type.fraction, fraction = magnitude % one;
    int exponent = int(magnitude / one);
    double value = std::ldexp(double(exponent ? one + fraction : 2 * fraction),
                              exponent - type.bias - type.fraction);
    if (type.codes == Type::IEEE && magnitude >= sign - one)
        value = fraction ? NAN : INFINITY;
    if ((type.codes == Type::TOP_NAN && magnitude == sign - 1) ||
        (type.codes == Type::FNUZ && code == sign))
        value = NAN;
    return code & sign ? -value : value;
}

/* The code of the nearest 16-bit float. */
inline uint64_t rounded(Type type, float value)
{
    return type.fraction == F16.fraction ? __builtin_bit_cast(uint16_t, _Float16(value))
                                         : __builtin_bit_cast(uint16_t, __bf16(value));
}

class Reference
{
  public:
    Reference(Chip chip, const Instruction &instruction, const Lane *lanes)
        : chip(chip), in(instruction), lanes(lanes)
    {
    }

    Place sum_place(int block, int i, int j) const
    {
        if (chip == GFX11)
            return {16 * (i % 2) + j, in.sums.bits == 16 ? i / 2 * 2 + in.high : i / 2};
        if (chip == GFX12)
            return {16 * (i / 8) + j, i % 8};
        if (in.sums.bits == 64)
            return in.size == 4 ? Place{16 * i + 4 * block + j, 0} : Place{16 * (i % 4) + j, i / 4};
        if (in.size == 4)
            return {4 * block + j, i};
        if (in.size == 16)
            return {16 * (i / 4) + j, 4 * block + i % 4};
        return {32 * (i / 4 % 2) + j, 16 * block + 4 * (i / 8) + i % 4};
    }

    double sum(int block, int i, int j) const
    {
        double total = first_sum(block, i, j);
        if (in.a.bits == 64 && in.blgp & 4)
            total = -total;
        if (in.kind == SCALED)
            return add_scaled(total, i, j);
        total = add_products(total, block, i, j, 0, in.kind == SPARSE ? in.depth / 2 : in.depth);
        if (in.sums.bits == 16)
            return value_of(in.sums, rounded(in.sums, float(total)));
        if (!in.sums.is_whole())
            return total;
        return in.clamps ? std::fmin(std::fmax(total, INT32_MIN), INT32_MAX)
                         : int32_t(uint32_t(int64_t(total)));
    }

    /* How far that may lie from a sum whose terms are grouped otherwise, and cut off: a float's
     * last place for each term of either, and one of the result's own. */
    double tolerance(int block, int i, int j) const
    {
        double size = 0;
        const auto add = [&](double term) { size += std::isfinite(term) ? std::fabs(term) : 0; };
        add(first_sum(block, i, j));
        for (int k = 0; k < in.depth; k++) {
            auto [a, b] = factors(block, i, j, k);
            add(a * b);
        }
        if (size > FLT_MAX)
            return INFINITY;
        double own = std::ldexp(size + std::ldexp(1, 1 - in.sums.bias), -in.sums.fraction);
        return 2 * (in.depth + 1) * (size * FLT_EPSILON + FLT_TRUE_MIN) + own;
    }

  private:
    Chip chip;
    Instruction in;
    const Lane *lanes;

    /* Of number k of `depth` in a row of A or a column of B. */
    Place input_place(int block, int line, int k, int depth, int bits) const
    {
        if (chip == GFX11)
            return {line, k};
        int groups = chip == GFX12 ? 2 : 64 / (in.size * in.blocks), held = depth / groups;
        bool in_halves = chip == GFX12 ? bits == 16 : bits >= 8 && held * bits == 256;
        int run = in_halves ? held / 2 : held;
        return {(k / run % groups * in.blocks + block) * in.size + line,
                k / (run * groups) * run + k % run};
    }

    double number(Type type, const Registers &registers, int slot) const
    {
        uint64_t code = registers.get(slot, type.bits);
        double value = value_of(type, in.is_xf32 ? code >> 13 << 13 : code);
        bool is_denormal = std::fabs(value) < std::ldexp(1, 1 - type.bias);
        return chip == GFX90A && type.bits == 16 && is_denormal ? 0 : value;
    }

    int lane_of_b(int lane) const
    {
        switch (in.a.bits == 64 ? 0 : in.blgp) {
        case 0: return lane;
        case 1: return lane % 32;
        case 2: return lane % 32 + 32;
        case 3: return (lane + 16) % 64;
        default: return lane % 16 + 16 * (in.blgp - 4);
        }
    }

    double first_sum(int block, int i, int j) const
    {
        Place place = sum_place(block, i, j);
        return value_of(in.sums, lanes[place.lane].c.get(place.slot, in.sums.bits));
    }

    /* Number k that A holds of a row, and the one of B that it meets. */
    std::pair<double, double> factors(int block, int i, int j, int k) const
    {
        bool is_sparse = in.kind == SPARSE;
        int a_block = is_sparse || !in.cbsz ? block : (block >> in.cbsz << in.cbsz) + in.abid;
        int held = is_sparse ? in.depth / 2 : in.depth, row = k;
        Place a = input_place(a_block, i, k, held, in.a.bits);
        if (is_sparse) {
            int skipped = in.cbsz ? 0 : in.abid * held * in.size / 64;
            row = k / 2 * 4 + (lanes[a.lane].x >> 2 * (skipped + a.slot) & 3);
        }
        Place b = input_place(block, j, row, in.depth, in.b.bits);
        return {number(in.a, lanes[a.lane].a, a.slot),
                number(in.b, lanes[lane_of_b(b.lane)].b, b.slot)};
    }

    double add_products(double total, int block, int i, int j, int first, int count) const
    {
        for (int k = first; k < first + count; k++) {
            auto [a, b] = factors(block, i, j, k);
            if (in.a.bits == 64)
                total = std::fma(in.blgp & 1 ? -a : a, in.blgp & 2 ? -b : b, total);
            else
                total = in.sums.is_whole() ? total + a * b
                                           : std::fmaf(float(a), float(b), float(total));
        }
        return total;
    }

    static double scale(int word, int byte)
    {
        int code = byte < 0 ? 127 : word >> 8 * byte & 255;
        return code == 255 ? NAN : std::ldexp(1, code - 127);
    }

    double add_scaled(double total, int i, int j) const
    {
        for (int part = 0; part < in.depth / 32; part++)
            total = float(total) + float(add_products(0, 0, i, j, 32 * part, 32) *
                                         scale(lanes[part * in.size + i].x, in.a_byte) *
                                         scale(lanes[part * in.size + j].y, in.b_byte));
        return total;
    }
};

/* Floats lie near 1, so that every product shows in its sum. One in `rarity` is any code at all, or
 * a denormal one. */
inline void fill(Registers &registers, Type type, uint64_t *seed, uint64_t rarity)
{
    for (int slot = 0; slot < int(sizeof registers) * 8 / type.bits; slot++) {
        uint64_t code = random_next(seed), sign = 1ULL << (type.bits - 1);
        uint64_t kept = code & (sign | ((1ULL << type.fraction) - 1));
        if (type.is_whole() || type.codes == Type::FINITE)
            ;
        else if (random_below(seed, rarity))
            code = kept | (type.bias - 2 + random_below(seed, 5)) << type.fraction;
        else if (random_below(seed, 2))
            code =
                kept | (random_below(seed, 2) ? 0 : (sign - 1) >> type.fraction << type.fraction);
        registers.set(slot, type.bits, code);
    }
}

/* Leaves each float two bits of fraction, and its exponent unless it is to be denormal. */
inline void shorten(Registers &registers, Type type, bool to_denormal)
{
    if (type.is_whole() || type.fraction < 2)
        return;
    uint64_t sign = 1ULL << (type.bits - 1), top = 3ULL << (type.fraction - 2);
    uint64_t exponent = sign - (1ULL << type.fraction);
    for (int slot = 0; slot < int(sizeof registers) * 8 / type.bits; slot++) {
        uint64_t code = registers.get(slot, type.bits);
        registers.set(slot, type.bits, code & (sign | top | (to_denormal ? 0 : exponent)));
    }
}

/* What the waves of a launch get. The sums of the last two are exact, in any order. */
enum Sample { PLAIN, ANY_CODES, SHORT, DENORMAL, SAMPLE_COUNT };

inline void fill(Lane *lanes, Chip chip, const Instruction &in, uint64_t *seed, Sample sample)
{
    uint64_t rarity = sample == ANY_CODES ? 64 : UINT64_MAX;
    for (int n = 0; n < 64; n++) {
        Lane &lane = lanes[n];
        fill(lane.a, in.a, seed, rarity);
        fill(lane.b, in.b, seed, rarity);
        fill(lane.c, in.sums, seed, rarity);
        if (sample >= SHORT) {
            shorten(lane.a, in.a, sample == DENORMAL);
            shorten(lane.b, in.b, false);
            shorten(lane.c, in.sums, sample == DENORMAL);
        }
        for (int slot = 0; in.sums.is_whole() && slot < 4; slot++) /* near the limits */
            lane.c.words[slot] = INT32_MAX - 500 + random_below(seed, 1000);
        lane.x = int(random_next(seed));
        lane.y = int(random_next(seed));
        if (in.kind == SCALED && random_below(seed, rarity / 8)) {
            lane.x = (lane.x & 0x03030303) + 0x7d7d7d7d;
            lane.y = (lane.y & 0x03030303) + 0x7d7d7d7d;
        }
        if (chip == GFX11 && n >= 16)
            lane.a = lanes[n - 16].a, lane.b = lanes[n - 16].b;
    }
}

inline bool rounds_as_tensor_cores(const Instruction &in)
{
    return on_nvidia() && in.kind == DENSE && in.size > 4 && !in.a.is_whole() &&
           (in.a.bits < 32 || in.is_xf32);
}

inline void compare(const char *name, Chip chip, const Instruction &in, const Lane *lanes,
                    Sample sample)
{
    Reference reference(chip, in, lanes);
    for (int n = 0; n < in.blocks * in.size * in.size; n++) {
        int block = n / (in.size * in.size), i = n / in.size % in.size, j = n % in.size;
        Place place = reference.sum_place(block, i, j);
        const Lane &lane = lanes[place.lane];
        double got = value_of(in.sums, lane.d.get(place.slot, in.sums.bits));
        double wanted = reference.sum(block, i, j);
        bool keeps_other_half = chip != GFX11 || in.sums.bits != 16 ||
                                lane.d.get(place.slot ^ 1, 16) == lane.c.get(place.slot ^ 1, 16);
        bool agrees = got == wanted || (std::isnan(got) && std::isnan(wanted));
        if (!agrees && sample < SHORT && rounds_as_tensor_cores(in)) {
            double tolerance = reference.tolerance(block, i, j);
            agrees = std::isinf(tolerance) || std::fabs(got - wanted) <= tolerance;
        }
        if (!CHECK_MSG(agrees && keeps_other_half,
                       "%s, sample %d: sum (%d, %d) of block %d is %a, not %a", name, sample, i, j,
                       block, got, wanted))
            return;
    }
}

template <class Builtin> __global__ void apply(Lane *waves, Builtin builtin)
{
    Lane &lane = waves[blockIdx.x * 64 + threadIdx.x];
    auto sums = builtin(lane.a, lane.b, lane.c, lane.x, lane.y);
    __builtin_memcpy(lane.d.words, &sums, sizeof sums);
}

inline int tried;

/* With ONLY set, it skips the calls that do not contain that text. */
template <class Builtin>
void try_builtin(const char *name, Chip chip, const Instruction &in, Builtin builtin)
{
    const char *only = getenv("ONLY");
    if (only && !strstr(name, only))
        return;
    tried++;
    static uint64_t seed = 1;
    Lane *waves;
    CHECK_HIP(hipMallocManaged(&waves, SAMPLE_COUNT * 64 * sizeof(Lane)));
    for (int i = 0; i < SAMPLE_COUNT; i++)
        fill(waves + i * 64, chip, in, &seed, Sample(i));
    apply<<<SAMPLE_COUNT, chip >= GFX11 ? 32 : 64>>>(waves, builtin);
    CHECK_HIP(hipGetLastError());
    CHECK_HIP(hipDeviceSynchronize());
    for (int i = 0; i < SAMPLE_COUNT; i++)
        compare(name, chip, in, waves + i * 64, Sample(i));
    CHECK_HIP(hipFree(waves));
}

inline int finish()
{
    CHECK(tried > 0);
    return check_status();
}

/* TRY(mfma_f32_4x4x1f32(a, b, c, 0, 0, 0), the fields of an Instruction), where `chip` is known. */
#define TRY(call, ...)                                                                             \
    try_builtin(#call, chip, Instruction{__VA_ARGS__},                                             \
                [](const Registers &a, const Registers &b, const Registers &c,                     \
                   [[maybe_unused]] int x,                                                         \
                   [[maybe_unused]] int y) { return __builtin_amdgcn_##call; })

#define MFMA(name, ...) TRY(mfma_##name(a, b, c, 0, 0, 0), __VA_ARGS__)
#define MODIFIED(name, cbsz, abid, blgp, ...)                                                      \
    TRY(mfma_##name(a, b, c, cbsz, abid, blgp), __VA_ARGS__, DENSE, cbsz, abid, blgp)
#define SMFMAC(name, cbsz, abid, size, depth, ...)                                                 \
    TRY(smfmac_##name(a, b, c, x, cbsz, abid), size, depth, 1, __VA_ARGS__, SPARSE, cbsz, abid)
#define SQUARE(k, ta, tb, tsums)                                                                   \
    .size = 16, .depth = k, .blocks = 1, .a = ta, .b = tb, .sums = tsums

#endif
