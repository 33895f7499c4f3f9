/* Votes and moves among named lanes. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "abi/primitives.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

/* (lanes, source, value): AMD's ds_bpermute, until nvptx_choose_shuffles replaces it. */
#define PERMUTE "rosehip.permute"
/* (source, lower, upper): the same for a paired wave. */
#define PAIRED_PERMUTE "rosehip.paired_permute"
#define VOTE "llvm.nvvm.vote.ballot.sync"

enum { LAST_LANE = NVIDIA_WARP_SIZE - 1, MAX_DEPTH = 24 };

LLVMValueRef all_lanes(const struct unit *unit)
{
    return const_int(unit, 32, -1);
}

LLVMValueRef build_warp_call(struct unit *unit, const char *name, LLVMTypeRef result,
                             LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call = build_call(unit, name, result, arguments, count);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "convergent", 0);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "willreturn", 0);
    add_attribute(callee_of(call), LLVMAttributeFunctionIndex, "memory", INACCESSIBLE_MEMORY_ONLY);
    return call;
}

LLVMValueRef build_vote(struct unit *unit, LLVMValueRef lanes, LLVMValueRef condition)
{
    if (condition == const_int(unit, 1, 1))
        return lanes;
    return build_intrinsic(unit, VOTE, NONE, VALUES(lanes, condition));
}

bool is_vote(LLVMValueRef instruction)
{
    return calls(instruction, VOTE);
}

void build_warp_sync(struct unit *unit, LLVMValueRef lanes)
{
    build_compiler_fence(unit);
    build_intrinsic(unit, "llvm.nvvm.bar.warp.sync", NONE, VALUES(lanes));
    build_compiler_fence(unit);
}

LLVMValueRef build_native_shuffle(struct unit *unit, unsigned mode, LLVMValueRef lanes,
                                  LLVMValueRef value, LLVMValueRef selector, LLVMValueRef limits)
{
    static const char *const names[SHUFFLE_MODES] = {
        "llvm.nvvm.shfl.sync.down.i32", "llvm.nvvm.shfl.sync.up.i32",
        "llvm.nvvm.shfl.sync.bfly.i32", "llvm.nvvm.shfl.sync.idx.i32"};
    return build_intrinsic(unit, names[mode], NONE, VALUES(lanes, value, selector, limits));
}

static LLVMValueRef build_shuffle(struct unit *unit, enum shuffle_mode mode, LLVMValueRef lanes,
                                  LLVMValueRef value, LLVMValueRef selector, int width)
{
    int bounds = (NVIDIA_WARP_SIZE - width) << 8 | (mode == SHUFFLE_UP ? 0 : LAST_LANE);
    return build_native_shuffle(unit, mode, lanes, value, selector, const_int(unit, 32, bounds));
}

LLVMValueRef build_read_lane(struct unit *unit, LLVMValueRef lanes, LLVMValueRef value,
                             LLVMValueRef lane)
{
    unsigned count = (type_bits(unit, LLVMTypeOf(value)) + 31) / 32;
    LLVMValueRef words = reinterpret(unit, value, LLVMVectorType(int_type(unit, 32), count));
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef index = const_int(unit, 32, i);
        LLVMValueRef word = LLVMBuildExtractElement(unit->builder, words, index, "");
        word = build_shuffle(unit, SHUFFLE_INDEX, lanes, word, lane, NVIDIA_WARP_SIZE);
        words = LLVMBuildInsertElement(unit->builder, words, word, index, "");
    }
    return reinterpret(unit, words, LLVMTypeOf(value));
}

/* The permutes take the byte address of a lane. */
static LLVMValueRef build_permute(struct unit *unit, const char *name, LLVMValueRef call,
                                  LLVMValueRef lanes)
{
    LLVMValueRef lane =
        LLVMBuildLShr(unit->builder, LLVMGetOperand(call, 0), const_int(unit, 32, 2), "");
    lane = LLVMBuildAnd(unit->builder, lane, const_int(unit, 32, LAST_LANE), "");
    return build_warp_call(unit, name, LLVMTypeOf(call),
                           VALUES(lanes, lane, LLVMGetOperand(call, 1)));
}

LLVMValueRef build_pull(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    return build_permute(unit, PERMUTE, call, lanes);
}

LLVMValueRef build_push(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    return build_permute(unit, "__nvptx_send", call, lanes);
}

LLVMValueRef build_paired_pull(struct unit *unit, LLVMValueRef source, LLVMValueRef lower,
                               LLVMValueRef upper)
{
    return build_warp_call(unit, PAIRED_PERMUTE, LLVMTypeOf(lower), VALUES(source, lower, upper));
}

/* Every shuffle of HIP, DPP too, arrives as arithmetic on the lane number. Working that out for all
 * 32 lanes shows whether one of PTX's shuffles does the same for nothing. */

static LLVMValueRef evaluate(struct unit *unit, struct map *known, LLVMValueRef value, int depth);

/* The builder folds each of these to a constant. */
static LLVMValueRef fold(struct unit *unit, LLVMValueRef value, const LLVMValueRef *operands)
{
    static const struct {
        const char *name;
        LLVMIntPredicate keeps_first;
    } choices[] = {{"llvm.umin", LLVMIntULT},
                   {"llvm.umax", LLVMIntUGT},
                   {"llvm.smin", LLVMIntSLT},
                   {"llvm.smax", LLVMIntSGT}};
    LLVMBuilderRef builder = unit->builder;
    LLVMOpcode opcode = opcode_of(value);
    if (LLVMIsABinaryOperator(value))
        return LLVMBuildBinOp(builder, opcode, operands[0], operands[1], "");
    if (LLVMIsACastInst(value))
        return LLVMBuildCast(builder, opcode, operands[0],
                             LLVMVectorType(LLVMTypeOf(value), NVIDIA_WARP_SIZE), "");
    if (opcode == LLVMICmp)
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(value), operands[0], operands[1], "");
    if (opcode == LLVMSelect)
        return LLVMBuildSelect(builder, operands[0], operands[1], operands[2], "");
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (calls(value, choices[i].name))
            return LLVMBuildSelect(
                builder,
                LLVMBuildICmp(builder, choices[i].keeps_first, operands[0], operands[1], ""),
                operands[0], operands[1], "");
    return opcode == LLVMFreeze ? operands[0] : NULL;
}

/* Returns a constant vector of what `value` is in each lane, or NULL if that is not known. */
static LLVMValueRef evaluate(struct unit *unit, struct map *known, LLVMValueRef value, int depth)
{
    LLVMValueRef operands[NVIDIA_WARP_SIZE] = {0}, result = map_get(known, value);
    if (result || depth > MAX_DEPTH || !is_integer(LLVMTypeOf(value)))
        return result;
    if (LLVMIsAConstantInt(value))
        return const_splat(value, NVIDIA_WARP_SIZE);
    if (calls(value, "llvm.nvvm.read.ptx.sreg.laneid")) {
        for (int lane = 0; lane < NVIDIA_WARP_SIZE; lane++)
            operands[lane] = const_int(unit, 32, lane);
        return LLVMConstVector(operands, NVIDIA_WARP_SIZE);
    }
    if (!LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
        return NULL;
    unsigned count = operand_count(value);
    for (unsigned i = 0; i < count; i++)
        if (count > 3 ||
            !(operands[i] = evaluate(unit, known, LLVMGetOperand(value, i), depth + 1)))
            return NULL;
    result = fold(unit, value, operands);
    if (result)
        MAP_PUT(known, value, result);
    return result;
}

/* The lane that PTX's shuffle reads, within segments of `width`. */
static int source_of(enum shuffle_mode mode, int selector, int width, int lane)
{
    int first = lane & -width, end = first + width;
    switch (mode) {
    case SHUFFLE_DOWN: return lane + selector < end ? lane + selector : lane;
    case SHUFFLE_UP: return lane - selector >= first ? lane - selector : lane;
    case SHUFFLE_BUTTERFLY: return (lane ^ selector) < end ? lane ^ selector : lane;
    default: return first | (selector & (width - 1));
    }
}

/* The lane that each thread reads. Returns false if that is not known. */
static bool find_sources(struct unit *unit, LLVMValueRef source, int *out_sources)
{
    struct map known = {0};
    LLVMValueRef sources = evaluate(unit, &known, source, 0);
    map_free(&known);
    for (int lane = 0; sources && lane < NVIDIA_WARP_SIZE; lane++) {
        LLVMValueRef element = LLVMGetAggregateElement(sources, (unsigned)lane);
        int64_t number;
        if (!element || !integer_constant(element, &number))
            return false;
        out_sources[lane] = (int)number;
    }
    return sources != NULL;
}

static bool matches(const int *sources, enum shuffle_mode mode, int selector, int width)
{
    for (int lane = 0; lane < NVIDIA_WARP_SIZE; lane++)
        if (sources[lane] != source_of(mode, selector, width, lane))
            return false;
    return true;
}

static LLVMValueRef build_best_shuffle(struct unit *unit, LLVMValueRef lanes, LLVMValueRef source,
                                       LLVMValueRef value)
{
    int sources[NVIDIA_WARP_SIZE];
    bool is_known = find_sources(unit, source, sources);
    if (LLVMIsAConstant(value) || (is_known && matches(sources, SHUFFLE_DOWN, 0, NVIDIA_WARP_SIZE)))
        return value;
    for (int width = NVIDIA_WARP_SIZE; is_known && width > 1; width /= 2)
        for (enum shuffle_mode mode = 0; mode < SHUFFLE_MODES; mode++)
            for (int selector = 0; selector < NVIDIA_WARP_SIZE; selector++)
                if (matches(sources, mode, selector, width))
                    return build_shuffle(unit, mode, lanes, value, const_int(unit, 32, selector),
                                         width);
    return build_shuffle(unit, SHUFFLE_INDEX, lanes, value, source, NVIDIA_WARP_SIZE);
}

static LLVMValueRef build_has_lane(struct unit *unit, LLVMValueRef lanes, LLVMValueRef lane)
{
    return LLVMBuildTrunc(unit->builder, LLVMBuildLShr(unit->builder, lanes, lane, ""),
                          int_type(unit, 1), "");
}

static LLVMValueRef choose_shuffle(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef lanes = LLVMGetOperand(call, 0), source = LLVMGetOperand(call, 1);
    LLVMValueRef moved = build_best_shuffle(unit, lanes, source, LLVMGetOperand(call, 2));
    if (lanes == all_lanes(unit))
        return moved;
    /* An inactive lane reads as 0 on AMD, and as anything on NVIDIA. */
    return LLVMBuildSelect(unit->builder, build_has_lane(unit, lanes, source), moved,
                           const_int(unit, 32, 0), "");
}

/* Returns what each thread should offer, or NULL if one may be asked for both its words. */
static LLVMValueRef build_offer(struct unit *unit, LLVMValueRef source, LLVMValueRef lower,
                                LLVMValueRef upper)
{
    int sources[NVIDIA_WARP_SIZE];
    uint32_t asked[2] = {0}; /* for the lower word, and for the upper */
    if (lower == upper)
        return lower;
    if (!find_sources(unit, source, sources))
        return NULL;
    for (int lane = 0; lane < NVIDIA_WARP_SIZE; lane++)
        asked[sources[lane] > LAST_LANE] |= UINT32_C(1) << (sources[lane] & LAST_LANE);
    if (asked[0] & asked[1])
        return NULL;
    if (!asked[0] || !asked[1])
        return asked[0] ? lower : upper;
    LLVMValueRef is_asked =
        build_has_lane(unit, const_int(unit, 32, asked[1]), build_register(unit, "laneid"));
    return LLVMBuildSelect(unit->builder, is_asked, upper, lower, "");
}

static LLVMValueRef choose_paired_shuffle(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef source = LLVMGetOperand(call, 0);
    LLVMValueRef lower = LLVMGetOperand(call, 1), upper = LLVMGetOperand(call, 2);
    LLVMValueRef thread = build_by(unit, source, LLVMAnd, LAST_LANE);
    LLVMValueRef offer = build_offer(unit, source, lower, upper);
    if (offer)
        return build_best_shuffle(unit, all_lanes(unit), thread, offer);
    lower = build_best_shuffle(unit, all_lanes(unit), thread, lower);
    upper = build_best_shuffle(unit, all_lanes(unit), thread, upper);
    LLVMValueRef is_upper =
        LLVMBuildICmp(unit->builder, LLVMIntUGT, source, const_int(unit, 32, LAST_LANE), "");
    return LLVMBuildSelect(unit->builder, is_upper, upper, lower, "");
}

static void replace_calls(struct unit *unit, const char *name,
                          LLVMValueRef (*choose)(struct unit *, LLVMValueRef call))
{
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    for (LLVMUseRef use; function && (use = LLVMGetFirstUse(function));) {
        LLVMValueRef call = LLVMGetUser(use);
        build_before(unit, call);
        replace_instruction(call, choose(unit, call));
    }
}

void nvptx_choose_shuffles(struct unit *unit)
{
    replace_calls(unit, PERMUTE, choose_shuffle);
    replace_calls(unit, PAIRED_PERMUTE, choose_paired_shuffle);
}
