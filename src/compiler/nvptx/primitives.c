/* NVIDIA's lowering of each primitive of abi/primitives.def. */
#include "compiler/nvptx/passes.h"

#include "abi/nvidia_kernel.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <stddef.h>
#include <stdio.h>

enum { NAME_SIZE = 64, SLEEP_UNIT_NANOSECONDS = 32 /* 64 cycles */ };

LLVMValueRef build_register(struct unit *unit, const char *name)
{
    char intrinsic[2 * NAME_SIZE];
    snprintf(intrinsic, sizeof intrinsic, "llvm.nvvm.read.ptx.sreg.%s", name);
    return build_intrinsic(unit, intrinsic, NONE, NONE);
}

static LLVMValueRef axis_register(struct unit *unit, LLVMValueRef call, const char *family)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s.%c", family, 'x' + required_axis(call));
    return build_register(unit, name);
}

static LLVMValueRef axis_field(struct unit *unit, LLVMValueRef call, size_t offset)
{
    return build_launch_field(unit, offset + required_axis(call) * sizeof(uint32_t),
                              LLVMTypeOf(call));
}

static LLVMValueRef block_index(struct unit *unit, LLVMValueRef call)
{
    LLVMValueRef first = axis_field(unit, call, offsetof(struct nvidia_launch, first_block));
    return LLVMBuildNUWAdd(unit->builder, axis_register(unit, call, "ctaid"), first, "");
}

LLVMValueRef build_thread_rank(struct unit *unit)
{
    static const char *const registers[][2] = {{"ntid.y", "tid.y"}, {"ntid.x", "tid.x"}};
    LLVMValueRef rank = build_register(unit, "tid.z");
    for (size_t i = 0; i < COUNT_OF(registers); i++) {
        rank = LLVMBuildMul(unit->builder, rank, build_register(unit, registers[i][0]), "");
        rank = LLVMBuildAdd(unit->builder, rank, build_register(unit, registers[i][1]), "");
    }
    return rank;
}

/* A wave64 kernel that is not paired has two warps to a wave. */
static LLVMValueRef lane_number(struct unit *unit)
{
    if (unit->wave_size == NVIDIA_WARP_SIZE)
        return build_register(unit, "laneid");
    return build_by(unit, build_thread_rank(unit), LLVMAnd, unit->wave_size - 1);
}

static LLVMValueRef ballot(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMValueRef bits = build_vote(unit, lanes, LLVMGetOperand(call, 0));
    return LLVMBuildZExtOrBitCast(unit->builder, bits, LLVMTypeOf(call), "");
}

static LLVMValueRef read_lane(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMValueRef lane = source_lane(call);
    if (!lane)
        lane = build_intrinsic(unit, "llvm.cttz", TYPES(LLVMTypeOf(lanes)),
                               VALUES(lanes, const_int(unit, 1, 1)));
    return build_read_lane(unit, lanes, LLVMGetOperand(call, 0), lane);
}

static void build_barrier(struct unit *unit)
{
    build_compiler_fence(unit);
    build_intrinsic(unit, "llvm.nvvm.barrier.cta.sync.aligned.all", NONE,
                    VALUES(const_int(unit, 32, 0)));
    build_compiler_fence(unit);
}

static LLVMValueRef sleep_briefly(struct unit *unit, LLVMValueRef call)
{
    if (unit->is_cuda && LLVMIsNull(LLVMGetOperand(call, 0)))
        return NULL; /* __ockl_pause follows */
    LLVMValueRef time = LLVMBuildMul(unit->builder, LLVMGetOperand(call, 0),
                                     const_int(unit, 32, SLEEP_UNIT_NANOSECONDS), "");
    return build_intrinsic(unit, "llvm.nvvm.nanosleep", NONE, VALUES(time));
}

static LLVMValueRef test_space(struct unit *unit, LLVMValueRef call, const char *intrinsic)
{
    return build_intrinsic(unit, intrinsic, NONE, VALUES(LLVMGetOperand(call, 0)));
}

static LLVMValueRef service(struct unit *unit, LLVMValueRef call)
{
    return build_call(unit, "__nvptx_service", LLVMTypeOf(call),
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

_Noreturn static void fail_unsupported(LLVMValueRef call)
{
    fail_at(NULL, "'%s' is not supported on NVIDIA (in %s)", name_of(callee_of(call)),
            name_of(function_of(call)));
}

/* Returns what stands for the result, or `call` itself if LLVM can lower that. The switch has no
 * default, so that a row without a case does not build. */
static LLVMValueRef build_primitive(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    switch (primitive_of(call)->id) {
    case PRIMITIVE_THREAD_INDEX: return axis_register(unit, call, "tid");
    case PRIMITIVE_BLOCK_INDEX: return block_index(unit, call);
    case PRIMITIVE_BLOCK_SIZE: return axis_register(unit, call, "ntid");
    case PRIMITIVE_GRID_SIZE: return axis_field(unit, call, offsetof(struct nvidia_launch, grid));
    case PRIMITIVE_GRID_THREADS:
        return axis_field(unit, call, offsetof(struct nvidia_launch, grid_threads));
    case PRIMITIVE_GRID_STATE:
        return build_launch_field(unit, offsetof(struct nvidia_launch, grid_state), type);
    case PRIMITIVE_DYNAMIC_SHARED_SIZE:
        return build_launch_field(unit, offsetof(struct nvidia_launch, dynamic_shared), type);
    case PRIMITIVE_WAVE_SIZE: return int_like(type, unit->wave_size);
    case PRIMITIVE_LANE_NUMBER: return lane_number(unit);

    case PRIMITIVE_BALLOT: return ballot(unit, call, lanes);
    case PRIMITIVE_READ_FIRST_LANE:
    case PRIMITIVE_READ_LANE: return read_lane(unit, call, lanes);
    case PRIMITIVE_PULL: return build_pull(unit, call, lanes);
    case PRIMITIVE_PUSH: return build_push(unit, call, lanes);
    case PRIMITIVE_WAVE_BARRIER: build_warp_sync(unit, lanes); return NULL;
    case PRIMITIVE_MATRIX: return build_warp_product(unit, call);

    case PRIMITIVE_ACTIVE_LANES: return build_intrinsic(unit, "llvm.nvvm.activemask", NONE, NONE);
    case PRIMITIVE_WARP_SYNC: build_warp_sync(unit, mask_of(call)); return NULL;
    case PRIMITIVE_WARP_VOTE: return build_masked_vote(unit, call);
    case PRIMITIVE_WARP_SHUFFLE: return build_masked_shuffle(unit, call);
    case PRIMITIVE_WARP_MATCH: return build_masked_match(unit, call);
    case PRIMITIVE_WARP_REDUCE: return build_masked_reduction(unit, call);

    case PRIMITIVE_NAMED_BARRIER: return build_named_barrier(unit, call);
    case PRIMITIVE_BARRIER: build_barrier(unit); return NULL;
    case PRIMITIVE_SLEEP: return sleep_briefly(unit, call);
    case PRIMITIVE_CYCLE_CLOCK: return build_register(unit, "clock64");
    case PRIMITIVE_STEADY_CLOCK: return build_register(unit, "globaltimer");

    case PRIMITIVE_IS_SHARED: return test_space(unit, call, "llvm.nvvm.isspacep.shared");
    case PRIMITIVE_IS_PRIVATE: return test_space(unit, call, "llvm.nvvm.isspacep.local");
    case PRIMITIVE_RECIPROCAL: return approximate(unit, call, "__nvptx_rcp");
    case PRIMITIVE_RECIPROCAL_ROOT: return approximate(unit, call, "__nvptx_rsq");
    case PRIMITIVE_ROOT: return approximate(unit, call, "__nvptx_sqrt");

    case PRIMITIVE_SERVICE: return service(unit, call);
    case PRIMITIVE_TRAP:
    case PRIMITIVE_DEBUG_TRAP:
    case PRIMITIVE_SANITIZER_TRAP:
    /* nvptx.bc defines these four. */
    case PRIMITIVE_PICK_BYTES:
    case PRIMITIVE_DOT_SIGNED:
    case PRIMITIVE_DOT_UNSIGNED:
    case PRIMITIVE_DOT_MIXED: return call;

    /* The portable versions serve, and the rest are made only for the CPU. */
    case PRIMITIVE_SCALE:
    case PRIMITIVE_ROOT_ESTIMATE:
    case PRIMITIVE_DOT_SHORTS:
    case PRIMITIVE_PACKED:
    case PRIMITIVE_WARP_MET:
    case PRIMITIVE_CHECK_GANG:
    case PRIMITIVE_CHECK_HOLDS:
    case PRIMITIVE_CHECK_FIND:
    case PRIMITIVE_CHECK_DYNAMIC:
    case PRIMITIVE_CHECK_QUIET:
    case PRIMITIVE_DEBUG_VARIABLE: break;
    }
    fail_unsupported(call);
}

bool counts_on_lockstep(LLVMValueRef instruction)
{
    return has_effect(instruction, EFFECT_LANES) &&
           !calls_primitive(instruction, PRIMITIVE_ACTIVE_LANES);
}

void lower_primitive(struct unit *unit, LLVMValueRef call, LLVMValueRef lanes)
{
    if (counts_on_lockstep(call) && !lanes)
        fail_unsupported(call);
    build_before(unit, call);
    LLVMValueRef result = build_primitive(unit, call, lanes);
    if (result != call)
        replace_instruction(call, result);
}

void nvptx_lower_primitives(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            if (primitive_of(instruction))
                lower_primitive(unit, instruction, NULL);
            else if (calls(instruction, "llvm.amdgcn"))
                fail_unsupported(instruction);
        }
    }
}
