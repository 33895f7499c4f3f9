/* A vector of lanes takes two registers or more. LLVM splits plain IR by itself, but its intrinsics
 * take one register each. */
#include "compiler/cpu/target/neon.h"

#include "base/invariant.h"
#include "compiler/cpu/target/families.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

enum { REGISTER_WORDS = 4, REGISTERS = FEWEST_HOOK_LANES / REGISTER_WORDS };
enum { LONGEST_TABLE = 4 }; /* in registers */

static LLVMValueRef build_run(struct unit *unit, LLVMValueRef a, LLVMValueRef b, unsigned first,
                              unsigned count)
{
    LLVMValueRef sources[count];
    for (unsigned i = 0; i < count; i++)
        sources[i] = const_int(unit, 32, first + i);
    return LLVMBuildShuffleVector(unit->builder, a, b, LLVMConstVector(sources, count), "");
}

static LLVMValueRef half_of(struct unit *unit, LLVMValueRef vector, unsigned half)
{
    unsigned count = LLVMGetVectorSize(LLVMTypeOf(vector)) / 2;
    return build_run(unit, vector, LLVMGetPoison(LLVMTypeOf(vector)), half * count, count);
}

static LLVMValueRef register_of(struct unit *unit, LLVMValueRef vector, unsigned number,
                                unsigned element_bits)
{
    ASSERT(LLVMGetVectorSize(LLVMTypeOf(vector)) == FEWEST_HOOK_LANES);
    return as_vector_of(unit, half_of(unit, vector, number), int_type(unit, element_bits));
}

static LLVMValueRef join(struct unit *unit, const LLVMValueRef *registers, LLVMTypeRef type)
{
    LLVMValueRef low = as_vector_of(unit, registers[0], scalar_type(type));
    LLVMValueRef high = as_vector_of(unit, registers[1], scalar_type(type));
    return build_run(unit, low, high, 0, FEWEST_HOOK_LANES);
}

/* LLVM makes a plain shuffle of it if the places are constant, and lie in two registers. */
static LLVMValueRef look_up(struct unit *unit, const LLVMValueRef *table, unsigned count,
                            LLVMValueRef places)
{
    static const char *const names[] = {[1] = "llvm.aarch64.neon.tbl1",
                                        [2] = "llvm.aarch64.neon.tbl2",
                                        [4] = "llvm.aarch64.neon.tbl4"};
    LLVMValueRef operands[LONGEST_TABLE + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = table[i];
    operands[count] = places;
    return build_intrinsic(unit, names[count], TYPES(LLVMTypeOf(places)), operands, count + 1);
}

LLVMValueRef neon_permute(struct unit *unit, const LLVMValueRef *table, unsigned count,
                          LLVMValueRef indices)
{
    enum { FIRST_BYTE_OF_WORD = 0x04040404, BYTES_IN_ORDER = 0x03020100 };
    LLVMValueRef registers[LONGEST_TABLE] = {0}, results[REGISTERS];
    for (unsigned i = 0; i < count * REGISTERS; i++)
        registers[i] = register_of(unit, table[i / REGISTERS], i % REGISTERS, 8);
    LLVMValueRef places = build_by(unit, indices, LLVMAnd, count * FEWEST_HOOK_LANES - 1);
    places = build_by(unit, build_by(unit, places, LLVMMul, FIRST_BYTE_OF_WORD), LLVMAdd,
                      BYTES_IN_ORDER);
    for (unsigned r = 0; r < REGISTERS; r++)
        results[r] = look_up(unit, registers, count * REGISTERS, register_of(unit, places, r, 8));
    return join(unit, results, LLVMTypeOf(indices));
}

static LLVMValueRef const_bytes(struct unit *unit, const uint8_t bytes[REGISTER_BYTES])
{
    LLVMValueRef elements[REGISTER_BYTES];
    for (unsigned i = 0; i < REGISTER_BYTES; i++)
        elements[i] = const_int(unit, 8, bytes[i]);
    return LLVMConstVector(elements, REGISTER_BYTES);
}

LLVMValueRef neon_pick_bytes(struct unit *unit, LLVMValueRef high, LLVMValueRef low,
                             LLVMValueRef selectors)
{
    static const uint8_t in_first_lane[REGISTER_BYTES] = {0, 1, 2, 3, 16, 17, 18, 19};
    static const uint8_t lane_starts[] = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
    LLVMValueRef results[REGISTERS];
    bool is_shared = is_same_in_all_lanes(high) && is_same_in_all_lanes(low);
    for (unsigned r = 0; r < REGISTERS; r++) {
        LLVMValueRef places = register_of(unit, selectors, r, 8);
        if (is_shared) {
            LLVMValueRef both = build_run(unit, low, high, FEWEST_HOOK_LANES - 1, REGISTER_WORDS);
            results[r] = look_up(unit, VALUES(as_vector_of(unit, both, int_type(unit, 8))), places);
            continue;
        }
        places = look_up(unit, VALUES(const_bytes(unit, in_first_lane)), places);
        places = LLVMBuildAdd(unit->builder, places, const_bytes(unit, lane_starts), "");
        results[r] = look_up(
            unit, VALUES(register_of(unit, low, r, 8), register_of(unit, high, r, 8)), places);
    }
    return join(unit, results, LLVMTypeOf(selectors));
}

static LLVMValueRef estimate_root(struct unit *unit, LLVMValueRef x)
{
    LLVMTypeRef type = LLVMTypeOf(x);
    if (!is_vector(type) || LLVMGetVectorSize(type) == REGISTER_WORDS)
        return build_intrinsic(unit, "llvm.aarch64.neon.frsqrte", TYPES(type), VALUES(x));
    LLVMValueRef results[REGISTERS];
    for (unsigned r = 0; r < REGISTERS; r++)
        results[r] = estimate_root(unit, half_of(unit, x, r));
    return join(unit, results, type);
}

/* The estimate g is good to 8 bits. With e = 1 - x g^2 the result is g / sqrt(1 - e), and four
 * terms of its series give 30 bits. For zero and infinity, g is exact and e is NaN. */
LLVMValueRef neon_reciprocal_root(struct unit *unit, LLVMValueRef x)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef guess = estimate_root(unit, x), one = real_like(type, 1);
    LLVMValueRef root = LLVMBuildFNeg(builder, LLVMBuildFMul(builder, x, guess, ""), "");
    LLVMValueRef error = build_intrinsic(unit, "llvm.minimumnum", TYPES(type),
                                         VALUES(build_fused(unit, root, guess, one), one));
    LLVMValueRef series =
        build_fused(unit, error, real_like(type, 5.0 / 16), real_like(type, 3.0 / 8));
    series = build_fused(unit, error, series, real_like(type, 1.0 / 2));
    return build_fused(unit, LLVMBuildFMul(builder, guess, error, ""), series, guess);
}

/* The products of one half of each register, in elements of twice the size. */
static LLVMValueRef multiply_long(struct unit *unit, struct factor a, struct factor b,
                                  unsigned half)
{
    LLVMValueRef x = half_of(unit, a.words, half), y = half_of(unit, b.words, half);
    unsigned bits = 2 * LLVMGetIntTypeWidth(scalar_type(LLVMTypeOf(x)));
    LLVMTypeRef type = type_like(LLVMTypeOf(x), int_type(unit, bits));
    x = LLVMBuildIntCast2(unit->builder, x, type, a.is_signed, "");
    return LLVMBuildMul(unit->builder, x,
                        LLVMBuildIntCast2(unit->builder, y, type, b.is_signed, ""), "");
}

/* Of elements of 8 or 16 bits. */
static LLVMValueRef add_up_products(struct unit *unit, struct factor a, struct factor b,
                                    unsigned bits)
{
    LLVMTypeRef words = LLVMVectorType(int_type(unit, 32), REGISTER_WORDS);
    const char *add_pairs =
        a.is_signed || b.is_signed ? "llvm.aarch64.neon.saddlp" : "llvm.aarch64.neon.uaddlp";
    LLVMValueRef results[REGISTERS], halves[2];
    for (unsigned r = 0; r < REGISTERS; r++) {
        struct factor x = {register_of(unit, a.words, r, bits), a.is_signed};
        struct factor y = {register_of(unit, b.words, r, bits), b.is_signed};
        for (unsigned half = 0; half < COUNT_OF(halves); half++) {
            halves[half] = multiply_long(unit, x, y, half);
            if (bits == 8)
                halves[half] = build_intrinsic(
                    unit, add_pairs, TYPES(words, LLVMTypeOf(halves[half])), VALUES(halves[half]));
        }
        results[r] = build_intrinsic(unit, "llvm.aarch64.neon.addp", TYPES(words), halves, 2);
    }
    return join(unit, results, LLVMTypeOf(a.words));
}

LLVMValueRef neon_dot_shorts(struct unit *unit, LLVMValueRef a, LLVMValueRef b)
{
    return add_up_products(unit, (struct factor){a, true}, (struct factor){b, true}, 16);
}

LLVMValueRef neon_multiply_bytes(struct unit *unit, struct factor a, struct factor b)
{
    return add_up_products(unit, a, b, 8);
}

/* The code generator folds a sum that follows into the instruction. */
static LLVMValueRef dot(struct unit *unit, const char *name, LLVMValueRef a, LLVMValueRef b)
{
    LLVMValueRef results[REGISTERS];
    for (unsigned r = 0; r < REGISTERS; r++) {
        LLVMValueRef start = LLVMConstNull(LLVMVectorType(int_type(unit, 32), REGISTER_WORDS)),
                     bytes = register_of(unit, a, r, 8);
        results[r] = build_intrinsic(unit, name, TYPES(LLVMTypeOf(start), LLVMTypeOf(bytes)),
                                     VALUES(start, bytes, register_of(unit, b, r, 8)));
    }
    return join(unit, results, LLVMTypeOf(a));
}

/* A byte with no sign is one with a sign, less -128, once its top bit is flipped. */
LLVMValueRef neon_dot_like_bytes(struct unit *unit, struct factor a, struct factor b)
{
    const int32_t top_bits = (int32_t)0x80808080;
    LLVMTypeRef type = LLVMTypeOf(a.words);
    if (a.is_signed == b.is_signed)
        return dot(unit, a.is_signed ? "llvm.aarch64.neon.sdot" : "llvm.aarch64.neon.udot", a.words,
                   b.words);
    if (a.is_signed)
        return neon_dot_like_bytes(unit, b, a);
    LLVMValueRef least = int_like(type, top_bits);
    LLVMValueRef lowered = LLVMBuildXor(unit->builder, a.words, least, "");
    return LLVMBuildSub(unit->builder, dot(unit, "llvm.aarch64.neon.sdot", lowered, b.words),
                        dot(unit, "llvm.aarch64.neon.sdot", least, b.words), "");
}

LLVMValueRef neon_dot_all_bytes(struct unit *unit, struct factor a, struct factor b)
{
    if (a.is_signed == b.is_signed)
        return neon_dot_like_bytes(unit, a, b);
    if (a.is_signed)
        return neon_dot_all_bytes(unit, b, a);
    return dot(unit, "llvm.aarch64.neon.usdot", a.words, b.words);
}
