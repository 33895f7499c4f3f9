/* Ids, barriers, clocks, services and the arithmetic that NVIDIA has an instruction for. */
#include "base/text.h"
#include "compiler/front/front.h"
#include "compiler/nvptx/stages.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

enum { NAME_SIZE = 64, SLEEP_UNIT_NANOSECONDS = 32 /* 64 cycles */ };

LLVMValueRef build_register(struct unit *unit, const char *name)
{
    char intrinsic[2 * NAME_SIZE];
    snprintf(intrinsic, sizeof intrinsic, "llvm.nvvm.read.ptx.sreg.%s", name);
    return build_intrinsic(unit, intrinsic, NONE, NONE);
}

/* From the last letter of the callee's name, or else from the argument. */
static unsigned axis_of(LLVMValueRef call)
{
    const char *name = name_of(callee_of(call));
    int64_t axis = name[strlen(name) - 1] - 'x';
    if (LLVMGetNumArgOperands(call) &&
        (!integer_constant(LLVMGetOperand(call, 0), &axis) || axis < 0 || axis > 2))
        fail_at(NULL, "%s needs a constant axis", name);
    return (unsigned)axis;
}

static LLVMValueRef axis_register(struct unit *unit, LLVMValueRef call, const char *family)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s.%c", family, 'x' + axis_of(call));
    return build_register(unit, name);
}

static LLVMValueRef axis_field(struct unit *unit, LLVMValueRef call, size_t offset)
{
    return build_launch_field(unit, offset + axis_of(call) * sizeof(uint32_t), LLVMTypeOf(call));
}

static LLVMValueRef block_index(struct unit *unit, LLVMValueRef call, const char *family)
{
    LLVMValueRef first = axis_field(unit, call, offsetof(struct nvidia_launch, first_block));
    return LLVMBuildNUWAdd(unit->builder, axis_register(unit, call, family), first, "");
}

static LLVMValueRef grid_extent(struct unit *unit, LLVMValueRef call, const char *unused)
{
    (void)unused;
    return axis_field(unit, call, offsetof(struct nvidia_launch, grid));
}

static LLVMValueRef launch_value(struct unit *unit, LLVMValueRef call, const char *unused)
{
    (void)unused;
    size_t offset = is_pointer(LLVMTypeOf(call)) ? offsetof(struct nvidia_launch, grid_state)
                                                 : offsetof(struct nvidia_launch, dynamic_shared);
    return build_launch_field(unit, offset, LLVMTypeOf(call));
}

static LLVMValueRef same_arguments(struct unit *unit, LLVMValueRef call, const char *intrinsic)
{
    LLVMValueRef argument = LLVMGetOperand(call, 0);
    return build_intrinsic(unit, intrinsic, NONE, &argument, LLVMGetNumArgOperands(call));
}

static LLVMValueRef barrier(struct unit *unit, LLVMValueRef call, const char *intrinsic)
{
    (void)call;
    build_compiler_fence(unit);
    build_intrinsic(unit, intrinsic, NONE, VALUES(const_int(unit, 32, 0)));
    build_compiler_fence(unit);
    return NULL;
}

static LLVMValueRef sleep_briefly(struct unit *unit, LLVMValueRef call, const char *intrinsic)
{
    LLVMValueRef time = LLVMBuildMul(unit->builder, LLVMGetOperand(call, 0),
                                     const_int(unit, 32, SLEEP_UNIT_NANOSECONDS), "");
    return build_intrinsic(unit, intrinsic, NONE, VALUES(time));
}

static LLVMValueRef service(struct unit *unit, LLVMValueRef call, const char *function)
{
    return build_call(unit, function, LLVMTypeOf(call),
                      VALUES(launch_parameter(function_of(call)),
                             const_int(unit, 32, LLVMGetFirstUse(call) != NULL),
                             LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                             LLVMGetOperand(call, 2)));
}

/* nvptx.bc has these for float and double. */
static LLVMValueRef approximate(struct unit *unit, LLVMValueRef call, const char *family)
{
    bool is_double = LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMDoubleTypeKind;
    LLVMTypeRef type = is_double ? LLVMTypeOf(call) : LLVMFloatTypeInContext(unit->context);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s_f%d", family, is_double ? 64 : 32);
    LLVMValueRef argument = LLVMBuildFPCast(unit->builder, LLVMGetOperand(call, 0), type, "");
    return LLVMBuildFPCast(unit->builder, build_call(unit, name, type, VALUES(argument)),
                           LLVMTypeOf(call), "");
}

static const struct primitive {
    const char *name;
    LLVMValueRef (*build)(struct unit *unit, LLVMValueRef call, const char *detail);
    const char *detail;
} primitives[] = {
    {"llvm.amdgcn.workitem.id", axis_register, "tid"},
    {"llvm.amdgcn.workgroup.id", block_index, "ctaid"},
    {"__rosehip_block_dim", axis_register, "ntid"},
    {"__rosehip_grid_dim", grid_extent, NULL},
    {"__rosehip_grid_state", launch_value, NULL},
    {"__rosehip_dynamic_shared_size", launch_value, NULL},
    {"__rosehip_lane_id", same_arguments, "llvm.nvvm.read.ptx.sreg.laneid"},
    {"llvm.readcyclecounter", same_arguments, "llvm.nvvm.read.ptx.sreg.clock64"},
    {"llvm.readsteadycounter", same_arguments, "llvm.nvvm.read.ptx.sreg.globaltimer"},
    {"llvm.amdgcn.is.shared", same_arguments, "llvm.nvvm.isspacep.shared"},
    {"llvm.amdgcn.is.private", same_arguments, "llvm.nvvm.isspacep.local"},
    {"llvm.amdgcn.s.barrier", barrier, "llvm.nvvm.barrier.cta.sync.aligned.all"},
    {"llvm.amdgcn.s.sleep", sleep_briefly, "llvm.nvvm.nanosleep"},
    {"__rosehip_service", service, "__nvptx_service"},
    {"llvm.amdgcn.rcp", approximate, "__nvptx_rcp"},
    {"llvm.amdgcn.rsq", approximate, "__nvptx_rsq"},
    {"llvm.amdgcn.sqrt", approximate, "__nvptx_sqrt"},
};

/* LLVM expands only the plain conversion to more than 64 bits. */
static LLVMValueRef build_long_conversion(struct unit *unit, LLVMValueRef real, LLVMTypeRef type,
                                          bool is_signed)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMTypeRef wide = LLVMDoubleTypeInContext(unit->context);
    double end = ldexp(1, (int)LLVMGetIntTypeWidth(type) - is_signed);
    LLVMValueRef most =
        LLVMBuildLShr(builder, LLVMConstAllOnes(type), int_like(type, is_signed), "");
    real = LLVMBuildFPCast(builder, real, wide, "");
    LLVMValueRef result =
        LLVMBuildCast(builder, is_signed ? LLVMFPToSI : LLVMFPToUI, real, type, "");
    const struct {
        LLVMRealPredicate test;
        double bound;
        LLVMValueRef result;
    } limits[] = {{LLVMRealOGE, end, most},
                  {LLVMRealOLE, is_signed ? -end : 0, LLVMConstNot(most)},
                  {LLVMRealUNO, 0, LLVMConstNull(type)}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        LLVMValueRef beyond =
            LLVMBuildFCmp(builder, limits[i].test, real, real_like(wide, limits[i].bound), "");
        result = LLVMBuildSelect(builder, beyond, limits[i].result, result, "");
    }
    return result;
}

/* PTX's conversions saturate, which LLVM does not know. Only from float to 32 bits is NaN 0. */
static void lower_conversion(struct unit *unit, LLVMValueRef call, bool is_signed)
{
    LLVMValueRef real = LLVMGetOperand(call, 0);
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(real));
    bool wide = type == int_type(unit, 64);
    if (is_integer(type) && LLVMGetIntTypeWidth(type) > 64) {
        replace_instruction(call, build_long_conversion(unit, real, type, is_signed));
        return;
    }
    if ((kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind) ||
        (!wide && type != int_type(unit, 32)))
        return;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "llvm.nvvm.%c2%s%s.rz", kind == LLVMFloatTypeKind ? 'f' : 'd',
             is_signed ? "" : "u", wide ? "ll" : "i");
    LLVMValueRef result = build_intrinsic(unit, name, NONE, VALUES(real));
    if (wide || kind == LLVMDoubleTypeKind)
        result = LLVMBuildSelect(unit->builder,
                                 LLVMBuildFCmp(unit->builder, LLVMRealORD, real, real, ""), result,
                                 LLVMConstNull(type), "");
    replace_instruction(call, result);
}

static void lower_call(struct unit *unit, LLVMValueRef call)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        if (calls(call, primitives[i].name)) {
            replace_instruction(call, primitives[i].build(unit, call, primitives[i].detail));
            return;
        }
    }
    const char *name = name_of(callee_of(call));
    if (string_after(name, "llvm.amdgcn.") || string_after(name, "__rosehip_"))
        fail_at(NULL, "'%s' is not supported on NVIDIA (in %s)", name, name_of(function_of(call)));
    if (calls(call, "llvm.fptosi.sat") || calls(call, "llvm.fptoui.sat"))
        lower_conversion(unit, call, calls(call, "llvm.fptosi.sat"));
}

static bool stores(const struct flow *flow, const struct node *loop)
{
    for (unsigned i = loop->index; i < loop->end; i++)
        FOR_BLOCK (instruction, flow->nodes[i]->block)
            if (address_of(instruction) && !LLVMIsALoadInst(instruction))
                return true;
    return false;
}

/* Code that has waited on a clock expects to see what other kernels stored meanwhile, and the L1
 * cache would hide that. A loop that stores is taken to be timing something, and is left alone. */
static void refresh_after_waits(struct unit *unit, LLVMValueRef function)
{
    struct flow flow = {0};
    FOR_INSTRUCTIONS (instruction, function) {
        if (!reads_clock(instruction))
            continue;
        if (!flow.count)
            flow_build(&flow, function);
        const struct node *node = flow_node(&flow, LLVMGetInstructionParent(instruction));
        if (node && node->loop && !stores(&flow, node->loop)) {
            build_before(unit, LLVMGetNextInstruction(instruction));
            LLVMBuildFenceSyncScope(unit->builder, LLVMAtomicOrderingAcquireRelease,
                                    LLVMGetSyncScopeID(unit->context, "agent", strlen("agent")),
                                    "");
        }
    }
}

void nvptx_lower_primitives(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        refresh_after_waits(unit, function);
        FOR_INSTRUCTIONS (instruction, function) {
            build_before(unit, instruction);
            if (callee_of(instruction))
                lower_call(unit, instruction);
            else if (LLVMIsAtomic(instruction))
                lower_scope(unit, instruction);
        }
    }
}
