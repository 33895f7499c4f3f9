/* The tensor cores' instructions, and cp.async. They become the builtins of
 * builtins/tensor_names.h, whose types say what the operands must be. */
#include "compiler/ptx/instruction.h"

#include "base/text.h"
#include "compiler/builtins/tensors.h"

#include <string.h>

#define SHAPES                                                                                     \
    "m8n8k4 m8n8k16 m8n8k32 m8n8k128 m16n8k4 m16n8k8 m16n8k16 m16n8k32 m16n8k64 m16n8k128 "        \
    "m16n8k256 m16n16k8 m16n16k16 m32n8k16 m8n32k16"
#define NUMBERS "f16 f32 f64 s32 bf16 tf32 s8 u8 s4 u4 b1 e4m3 e5m2"

enum { MOST_OPERANDS = 3 * MOST_FRAGMENT_ITEMS };

/* As ptx_need_choice, but gives the modifier itself. */
static const char *need_word(struct ptx_instruction *in, const char *set)
{
    uint32_t before = in->taken;
    ptx_need_choice(in, set);
    return in->line->modifiers[__builtin_ctz(in->taken & ~before)];
}

static void take_whole_warp(struct ptx_instruction *in)
{
    ptx_need_choice(in, "sync");
    ptx_take(in, "aligned");
}

/* A builtin, and the operands that have been read for it. */
struct builtin {
    LLVMValueRef function;
    LLVMValueRef operands[MOST_OPERANDS];
    unsigned count;
};

/* Takes `name`. If the builtin starts with an `address`, its type is an overload. */
static struct builtin declare(struct ptx_instruction *in, char *name, LLVMValueRef address)
{
    require_memory(name != NULL);
    struct tensor_instruction tensor;
    unsigned id = parse_tensor_name(name, &tensor) ? LLVMLookupIntrinsicID(name, strlen(name)) : 0;
    free(name);
    if (!id)
        ptx_refuse(in, "this shape is not supported with these types and modifiers");
    LLVMTypeRef type = address ? LLVMTypeOf(address) : NULL;
    return (struct builtin){LLVMGetIntrinsicDeclaration(in->unit->module, id, &type, type != NULL),
                            {address},
                            address != NULL};
}

static void read_items(struct ptx_instruction *in, struct builtin *builtin, unsigned index,
                       unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(builtin->function, builtin->count));
    ptx_read_list(in, index, type, builtin->operands + builtin->count, count);
    builtin->count += count;
}

static unsigned operands_left(const struct builtin *builtin)
{
    return LLVMCountParams(builtin->function) - builtin->count;
}

/* Its results go to the first operand. */
static void call(struct ptx_instruction *in, struct builtin *builtin)
{
    LLVMValueRef made =
        build_call_to(in->unit, builtin->function, builtin->operands, builtin->count);
    if (is_void(LLVMTypeOf(made)))
        return;
    LLVMValueRef items[MOST_FRAGMENT_ITEMS] = {made};
    for (unsigned i = 0; result_item_type(made) != LLVMTypeOf(made) && i < result_count(made); i++)
        items[i] = LLVMBuildExtractValue(in->builder, made, i, "");
    ptx_write_list(in, 0, items, result_count(made));
}

/* ---- Products ---- */

static const char *type_of_sums(const char *factor)
{
    return !strcmp(factor, "f64") ? "f64" : strchr(factor, 'f') ? "f32" : "s32";
}

/* PTX names the types of D, A, B and C. LLVM leaves out those that follow from the others, and so
 * does wmma where it multiplies halves. */
static char *take_types(struct ptx_instruction *in, bool is_wmma)
{
    const char *d = need_word(in, NUMBERS), *a = need_word(in, NUMBERS);
    if (is_wmma && ptx_word_number("f16 f32", a) >= 0)
        return string_format("%s.%s", d, a);
    const char *b = need_word(in, NUMBERS), *c = need_word(in, NUMBERS);
    if (!strcmp(a, "f16") && !strcmp(b, "f16"))
        return string_format("%s.%s", d, c);
    if (*a == 'e')
        return string_format("%s.%s.%s.%s", d, a, b, c);
    if (strcmp(d, type_of_sums(a)) != 0 || strcmp(c, d) != 0)
        ptx_refuse(in, "the sums of .%s must be .%s", a, type_of_sums(a));
    return strcmp(a, b) != 0 ? string_format("%s.%s", a, b) : string_format("%s", a);
}

static char *name_product(struct ptx_instruction *in, bool is_wmma)
{
    if (ptx_has(in->line, "sp sp::ordered_metadata"))
        ptx_refuse(in, "sparse products are not supported");
    const char *shape = need_word(in, SHAPES);
    const char *a = need_word(in, "row col"), *b = need_word(in, "row col");
    const char *saturates = ptx_take(in, "satfinite") ? ".satfinite" : "";
    const char *bits = !ptx_take(in, "popc")            ? ""
                       : ptx_need_choice(in, "xor and") ? ".and.popc"
                                                        : ".xor.popc";
    if (ptx_has(in->line, "f64"))
        ptx_take(in, "rn");
    char *types = take_types(in, is_wmma);
    require_memory(types != NULL);
    char *name = is_wmma ? string_format("llvm.nvvm.wmma.%s.mma%s.%s.%s.%s%s", shape, bits, a, b,
                                         types, saturates)
                         : string_format("llvm.nvvm.mma%s.%s.%s.%s%s.%s", bits, shape, a, b,
                                         saturates, types);
    free(types);
    return name;
}

/* The variant is whether it is wmma. */
static void lower_product(struct ptx_instruction *in)
{
    take_whole_warp(in);
    if (in->variant)
        ptx_take(in, "mma");
    ptx_expect_operands(in, 4, 4);
    struct builtin builtin = declare(in, name_product(in, in->variant), NULL);
    struct tensor_instruction tensor;
    parse_tensor_name(name_of(builtin.function), &tensor);
    read_items(in, &builtin, 1, items_of_factor(&tensor, USE_A));
    read_items(in, &builtin, 2, items_of_factor(&tensor, USE_B));
    read_items(in, &builtin, 3, operands_left(&builtin));
    call(in, &builtin);
}

/* ---- Fragments in memory ---- */

static void lower_fragment_access(struct ptx_instruction *in)
{
    take_whole_warp(in);
    bool stores = ptx_need_choice(in, "load store");
    ptx_expect_operands(in, 2, 3);
    bool has_stride = in->line->operand_count == 3;
    LLVMValueRef address = ptx_read_address(in, !stores, ptx_take_space(in));
    const char *shape = need_word(in, SHAPES), *matrix = need_word(in, "a b c d");
    const char *layout = need_word(in, "row col"), *type = need_word(in, NUMBERS);
    struct builtin builtin =
        declare(in,
                string_format("llvm.nvvm.wmma.%s.%s.%s.%s%s.%s", shape, stores ? "store" : "load",
                              matrix, layout, has_stride ? ".stride" : "", type),
                reinterpret(in->unit, address, pointer_type(in->unit)));
    if (stores)
        read_items(in, &builtin, 1, operands_left(&builtin) - has_stride);
    if (has_stride)
        builtin.operands[builtin.count++] = ptx_read_word(in, 2);
    call(in, &builtin);
}

static LLVMValueRef read_shared_address(struct ptx_instruction *in, unsigned index)
{
    bool is_shared = ptx_take(in, "shared shared::cta");
    return reinterpret(in->unit, ptx_read_address(in, index, is_shared ? SPACE_SHARED : SPACE_FLAT),
                       LLVMPointerTypeInContext(in->unit->context, SPACE_SHARED));
}

static void take_square(struct ptx_instruction *in)
{
    take_whole_warp(in);
    ptx_need_choice(in, "m8n8");
    ptx_take_type(in, "b16");
    ptx_expect_operands(in, 2, 2);
}

static void lower_load_of_rows(struct ptx_instruction *in)
{
    take_square(in);
    LLVMValueRef address = read_shared_address(in, 1);
    const char *count = need_word(in, "x1 x2 x4");
    struct builtin builtin = declare(in,
                                     string_format("llvm.nvvm.ldmatrix.sync.aligned.m8n8.%s%s.b16",
                                                   count, ptx_take(in, "trans") ? ".trans" : ""),
                                     address);
    call(in, &builtin);
}

static LLVMValueRef shuffle_whole_warp(struct unit *unit, LLVMValueRef word, LLVMValueRef lane)
{
    enum { LAST_LANE = 31 };
    return build_intrinsic(
        unit, "llvm.nvvm.shfl.sync.idx.i32", NONE,
        VALUES(const_int(unit, 32, -1), word, lane, const_int(unit, 32, LAST_LANE)));
}

static void lower_transposition(struct ptx_instruction *in)
{
    take_square(in);
    ptx_need_choice(in, "trans");
    ptx_write(in, 0, build_transposed_square(in->unit, ptx_read_word(in, 1), shuffle_whole_warp));
}

/* ---- cp.async ---- */

static void add_prefetch(LLVMContextRef context, LLVMValueRef copy, const char *qualifier)
{
    LLVMAddCallSiteAttribute(copy, LLVMAttributeFunctionIndex,
                             LLVMCreateStringAttribute(context, PREFETCH_ATTRIBUTE,
                                                       strlen(PREFETCH_ATTRIBUTE), qualifier,
                                                       (unsigned)strlen(qualifier)));
}

/* After the size may come how much of that to read, or a predicate that says to read nothing; and
 * then a policy for the cache, which is only a hint. */
static void lower_copy(struct ptx_instruction *in)
{
    static const char prefetches[] = "L2::64B L2::128B L2::256B";
    struct unit *unit = in->unit;
    const char *cache = need_word(in, "ca cg");
    ptx_need_choice(in, "shared shared::cta");
    ptx_need_choice(in, "global");
    unsigned policies = ptx_take(in, "L2::cache_hint");
    ptx_expect_operands(in, 3 + policies, 4 + policies);
    int64_t bytes = ptx_read_constant(in, 2);
    if (bytes != 16 && (!strcmp(cache, "cg") || (bytes != 4 && bytes != 8)))
        ptx_refuse(in, "it copies 16 bytes, or with .ca also 4 or 8");
    LLVMValueRef operands[3] = {ptx_read_address(in, 0, SPACE_SHARED),
                                ptx_read_address(in, 1, SPACE_GLOBAL)};
    unsigned count = in->line->operand_count - policies - 1;
    if (count == COUNT_OF(operands))
        operands[2] = ptx_operand_bits(in, ptx_operand(in, 3)) == 1
                          ? ptx_select(in, ptx_read_predicate(in, 3), const_int(unit, 32, 0),
                                       const_int(unit, 32, bytes))
                          : ptx_read_word(in, 3);
    LLVMValueRef copy = ptx_builtin(in, operands, count, "cp.async.%s.shared.global.%d%s", cache,
                                    (int)bytes, count == COUNT_OF(operands) ? ".s" : "");
    if (ptx_has(in->line, prefetches))
        add_prefetch(unit->context, copy, need_word(in, prefetches));
}

static void lower_arrival_of_copies(struct ptx_instruction *in)
{
    struct unit *unit = in->unit;
    ptx_need_choice(in, "arrive");
    ptx_take_type(in, "b64");
    ptx_expect_operands(in, 1, 1);
    LLVMValueRef barrier = read_shared_address(in, 0);
    const char *name = ptx_take(in, "noinc") ? "__ptx_mbarrier_arrive_after_copies"
                                             : "__ptx_mbarrier_follow_copies";
    build_call(unit, name, void_type(unit), VALUES(barrier));
}

static void lower_async(struct ptx_instruction *in)
{
    if (ptx_has(in->line, "bulk reduce"))
        ptx_refuse(in, "the bulk copies of sm_90 are not supported");
    ptx_need_choice(in, "async");
    if (ptx_take(in, "mbarrier")) {
        lower_arrival_of_copies(in);
    } else if (ptx_take(in, "wait_group")) {
        ptx_expect_operands(in, 1, 1);
        int64_t pending = ptx_read_constant(in, 0);
        if (pending < 0 || pending > INT32_MAX)
            ptx_refuse(in, "the number of groups is out of range");
        ptx_builtin(in, VALUES(const_int(in->unit, 32, pending)), "cp.async.wait.group");
    } else if (ptx_has(in->line, "commit_group wait_all")) {
        ptx_expect_operands(in, 0, 0);
        ptx_builtin(in, NONE, "cp.async.%s",
                    ptx_need_choice(in, "commit_group wait_all") ? "wait.all" : "commit.group");
    } else {
        lower_copy(in);
    }
}

const struct ptx_opcode ptx_tensors[] = {
    {"mma", lower_product, PTX_ACTS, .variant = false},
    {"wmma", lower_product, PTX_ACTS, .variant = true, .only_with = "mma"},
    {"wmma", lower_fragment_access, .effect = PTX_ACTS},
    {"ldmatrix", lower_load_of_rows, .effect = PTX_ACTS},
    {"movmatrix", lower_transposition, .effect = PTX_ACTS},
    {"cp", lower_async, .effect = PTX_ACTS},
    {0},
};
