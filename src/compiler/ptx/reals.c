/* Arithmetic on reals. No two instructions fuse, which PTX would allow where they name no rounding.
 */
#include "compiler/ptx/instruction.h"

#include <stdio.h>

enum { MOST_SOURCES = 3 };

struct operation {
    struct ptx_type type;
    bool flushes;
    LLVMValueRef sources[MOST_SOURCES];
};

static struct operation read_sources(struct ptx_instruction *in, const char *types, unsigned count)
{
    struct operation operation = {ptx_take_type(in, types), .flushes = ptx_take(in, "ftz")};
    ptx_expect_operands(in, count + 1, count + 1);
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef source = ptx_read(in, i + 1, operation.type.llvm);
        operation.sources[i] = operation.flushes ? ptx_flush(in, source) : source;
    }
    return operation;
}

/* ---- With a rounding ---- */

enum arithmetic { ADD, SUBTRACT, MULTIPLY, FUSE, DIVIDE, RECIPROCAL, ROOT };

/* llvm.fma would round twice on a CPU. */
static LLVMValueRef fuse_bfloats(struct ptx_instruction *in, const LLVMValueRef *sources)
{
    struct unit *unit = in->unit;
    LLVMTypeRef type = LLVMTypeOf(sources[0]), word = int_type(unit, 32);
    LLVMValueRef results = LLVMConstNull(word);
    for (unsigned i = 0; i < type_bits(unit, type) / 16; i++) {
        LLVMValueRef bits[MOST_SOURCES];
        for (unsigned k = 0; k < MOST_SOURCES; k++)
            bits[k] = ptx_field(in, reinterpret(unit, sources[k], word), i, 16, false);
        LLVMValueRef one =
            build_const_call(unit, "__rosehip_bfloat16_fma", word, bits, MOST_SOURCES);
        results = LLVMBuildOr(in->builder, results, build_by(unit, one, LLVMShl, 16L * i), "");
    }
    return reinterpret(unit, results, type);
}

static LLVMValueRef build_nearest(struct ptx_instruction *in, enum arithmetic arithmetic,
                                  LLVMValueRef *sources)
{
    static const LLVMOpcode opcodes[] = {
        [ADD] = LLVMFAdd, [SUBTRACT] = LLVMFSub, [MULTIPLY] = LLVMFMul};
    if (arithmetic == FUSE && ptx_has(in->line, "bf16 bf16x2"))
        return fuse_bfloats(in, sources);
    if (arithmetic == FUSE)
        return ptx_intrinsic(in, "llvm.fma", sources, 3);
    if (arithmetic == ROOT)
        return ptx_intrinsic(in, "llvm.sqrt", sources, 1);
    return LLVMBuildBinOp(in->builder, arithmetic == DIVIDE ? LLVMFDiv : opcodes[arithmetic],
                          sources[0], sources[1], "");
}

static void lower_rounded(struct ptx_instruction *in)
{
    static const struct {
        const char *name;
        unsigned sources;
    } rows[] = {[ADD] = {"add", 2},  [SUBTRACT] = {"sub", 2}, [MULTIPLY] = {"mul", 2},
                [FUSE] = {"fma", 3}, [DIVIDE] = {"div", 2},   [RECIPROCAL] = {"div", 1},
                [ROOT] = {"sqrt", 1}};
    enum arithmetic arithmetic = in->variant;
    struct operation operation =
        read_sources(in, arithmetic < DIVIDE ? PTX_REALS : "f32 f64", rows[arithmetic].sources);
    if (arithmetic == RECIPROCAL) {
        arithmetic = DIVIDE;
        operation.sources[1] = operation.sources[0];
        operation.sources[0] = real_like(operation.type.llvm, 1);
    }
    int rounding = ptx_take_choice(in, ptx_has(in->line, PTX_HALVES) ? "rn" : PTX_ROUNDINGS);
    LLVMValueRef result = rounding <= PTX_NEAREST
                              ? build_nearest(in, arithmetic, operation.sources)
                              : ptx_directed(in, rows[arithmetic].name, rounding, operation.sources,
                                             rows[arithmetic].sources);
    if (operation.flushes)
        result = ptx_flush(in, result);
    if (ptx_take(in, "sat"))
        result = ptx_saturate(in, result);
    else if (arithmetic == FUSE && ptx_take(in, "relu"))
        result = ptx_rectify(in, result);
    ptx_write(in, 0, result);
}

/* ---- Estimates: src/devlib/cuda/estimates.c has them, as __ptx_rcp_approx_ftz_f32 and so on ----
 */

static LLVMValueRef estimate(struct ptx_instruction *in, const char *kind, bool flushes,
                             LLVMValueRef *sources, unsigned count)
{
    char name[64];
    LLVMTypeRef type = LLVMTypeOf(sources[0]);
    snprintf(name, sizeof name, "__ptx_%s_%s%s_f%u", in->line->name, kind, flushes ? "_ftz" : "",
             type_bits(in->unit, type));
    return build_call(in->unit, name, type, sources, count);
}

/* By way of floats. Only a bfloat16 can be a denormal there. */
static LLVMValueRef estimate_halves(struct ptx_instruction *in, LLVMValueRef source, bool flushes)
{
    LLVMBuilderRef builder = in->builder;
    LLVMTypeRef type = LLVMTypeOf(source);
    if (!is_vector(type)) {
        source = LLVMBuildFPExt(builder, source, LLVMFloatTypeInContext(in->unit->context), "");
        return LLVMBuildFPTrunc(builder, estimate(in, "approx", flushes, &source, 1), type, "");
    }
    LLVMValueRef results = source;
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef index = const_int(in->unit, 32, i);
        LLVMValueRef one = LLVMBuildExtractElement(builder, source, index, "");
        results =
            LLVMBuildInsertElement(builder, results, estimate_halves(in, one, flushes), index, "");
    }
    return results;
}

enum estimated { OF_FLOATS, OF_DOUBLES_TOO, OF_HALVES_TOO, OF_HALVES_UNFLUSHED };

static void lower_estimate(struct ptx_instruction *in)
{
    static const char *const types[] = {"f32", "f32 f64", "f32 " PTX_HALVES, "f32 " PTX_HALVES};
    struct ptx_type type = ptx_take_type(in, types[in->variant]);
    bool flushes = in->variant != OF_HALVES_UNFLUSHED && ptx_take(in, "ftz");
    ptx_need_choice(in, "approx");
    ptx_expect_operands(in, 2, 2);
    LLVMValueRef source = ptx_read(in, 1, type.llvm);
    ptx_write(in, 0,
              ptx_has(in->line, PTX_HALVES) ? estimate_halves(in, source, flushes)
                                            : estimate(in, "approx", flushes, &source, 1));
}

static void lower_estimated_quotient(struct ptx_instruction *in)
{
    struct ptx_type type = ptx_take_type(in, "f32");
    bool flushes = ptx_take(in, "ftz"), is_full = ptx_need_choice(in, "approx full");
    ptx_expect_operands(in, 3, 3);
    LLVMValueRef sources[] = {ptx_read(in, 1, type.llvm), ptx_read(in, 2, type.llvm)};
    ptx_write(in, 0, estimate(in, is_full ? "full" : "approx", flushes, sources, 2));
}

/* ---- Exact ones ---- */

static void lower_absolute(struct ptx_instruction *in)
{
    struct operation operation = read_sources(in, PTX_REALS, 1);
    ptx_write(in, 0, ptx_intrinsic(in, "llvm.fabs", operation.sources, 1));
}

static void lower_negation(struct ptx_instruction *in)
{
    struct operation operation = read_sources(in, PTX_REALS, 1);
    ptx_write(in, 0, LLVMBuildFNeg(in->builder, operation.sources[0], ""));
}

static void lower_copy_sign(struct ptx_instruction *in)
{
    struct operation operation = read_sources(in, "f32 f64", 2);
    ptx_write(
        in, 0,
        ptx_intrinsic(in, "llvm.copysign", VALUES(operation.sources[1], operation.sources[0])));
}

static void lower_extreme(struct ptx_instruction *in)
{
    static const char *const names[2][2] = {{"llvm.minimumnum", "llvm.maximumnum"},
                                            {"llvm.minimum", "llvm.maximum"}};
    struct operation operation = read_sources(in, PTX_REALS, 2);
    const char *name = names[ptx_take(in, "NaN")][in->variant];
    LLVMValueRef a = operation.sources[0], b = operation.sources[1];
    if (!ptx_take(in, "xorsign")) {
        ptx_write(in, 0, ptx_intrinsic(in, name, VALUES(a, b)));
        return;
    }
    ptx_need_choice(in, "abs");
    LLVMValueRef sign = LLVMBuildXor(in->builder, ptx_bits_of(in, a), ptx_bits_of(in, b), "");
    a = ptx_intrinsic(in, "llvm.fabs", VALUES(a));
    b = ptx_intrinsic(in, "llvm.fabs", VALUES(b));
    LLVMValueRef size = ptx_intrinsic(in, name, VALUES(a, b));
    ptx_write(in, 0,
              ptx_intrinsic(in, "llvm.copysign",
                            VALUES(size, reinterpret(in->unit, sign, LLVMTypeOf(a)))));
}

const struct ptx_opcode ptx_reals[] = {
    {"add", lower_rounded, .variant = ADD, .only_with = PTX_REALS},
    {"sub", lower_rounded, .variant = SUBTRACT, .only_with = PTX_REALS},
    {"mul", lower_rounded, .variant = MULTIPLY, .only_with = PTX_REALS},
    {"mad", lower_rounded, .variant = FUSE, .only_with = PTX_REALS},
    {"fma", lower_rounded, .variant = FUSE},
    {"div", lower_estimated_quotient, .only_with = "approx full"},
    {"div", lower_rounded, .variant = DIVIDE, .only_with = PTX_REALS},
    {"rcp", lower_estimate, .variant = OF_DOUBLES_TOO, .only_with = "approx"},
    {"rcp", lower_rounded, .variant = RECIPROCAL},
    {"sqrt", lower_estimate, .variant = OF_FLOATS, .only_with = "approx"},
    {"sqrt", lower_rounded, .variant = ROOT},
    {"rsqrt", lower_estimate, .variant = OF_DOUBLES_TOO},
    {"sin", lower_estimate, .variant = OF_FLOATS},
    {"cos", lower_estimate, .variant = OF_FLOATS},
    {"lg2", lower_estimate, .variant = OF_FLOATS},
    {"ex2", lower_estimate, .variant = OF_HALVES_TOO},
    {"tanh", lower_estimate, .variant = OF_HALVES_UNFLUSHED},
    {"abs", lower_absolute, .only_with = PTX_REALS},
    {"neg", lower_negation, .only_with = PTX_REALS},
    {"copysign", .lower = lower_copy_sign},
    {"min", lower_extreme, .variant = false, .only_with = PTX_REALS},
    {"max", lower_extreme, .variant = true, .only_with = PTX_REALS},
    {0},
};
