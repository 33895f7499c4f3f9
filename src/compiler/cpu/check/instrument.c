/* Walks each function once, and surrounds every access with the checks that were asked for. */
#include "compiler/cpu/check/check.h"

#include "compiler/cpu/check/checker.h"
#include "compiler/cpu/check/locals.h"
#include "compiler/cpu/check/pins.h"
#include "compiler/cpu/prepare/prepare.h"
#include "compiler/front/front.h"
#include "compiler/ir/async_marks.h"
#include "compiler/ir/effects.h"

static bool follows_taints(const struct checker *c)
{
    return wants(c, CHECK_INIT) || (wants(c, CHECK_SYNC) && c->shuffles);
}

/* Whether other threads may reach it, so that the runtime keeps track of it. */
static bool is_tracked(const struct checker *c, LLVMValueRef pointer)
{
    LLVMValueRef object = base_object(pointer);
    bool is_argument = LLVMIsAArgument(object) && space_of(object) == SPACE_CONSTANT;
    return (wants(c, CHECK_RACE) || follows_taints(c)) && space_of(object) != SPACE_PRIVATE &&
           !is_argument && !is_texel(pointer);
}

static enum check_action action_of(const struct checker *c, LLVMValueRef access)
{
    if (LLVMIsAAtomicRMWInst(access) && LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpXchg)
        return ACTION_ATOMIC_WRITE;
    if (!LLVMIsALoadInst(access) && !LLVMIsAStoreInst(access))
        return ACTION_ATOMIC_UPDATE;
    bool atomic = LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
    if (LLVMIsALoadInst(access))
        return atomic || map_get(&c->polls, access) ? ACTION_ATOMIC_READ : ACTION_READ;
    return atomic                    ? ACTION_ATOMIC_WRITE
           : LLVMGetVolatile(access) ? ACTION_VOLATILE_WRITE
                                     : ACTION_WRITE;
}

static bool fits_lane(LLVMTypeRef type, uint64_t size)
{
    return !is_composite(type) && size <= sizeof(uint64_t) && !(size & (size - 1));
}

static LLVMValueRef build_bits(struct checker *c, LLVMValueRef value, uint64_t size)
{
    LLVMTypeRef bits = int_type(c->unit, 8 * (unsigned)size);
    return is_pointer(LLVMTypeOf(value)) ? LLVMBuildPtrToInt(c->builder, value, bits, "")
                                         : LLVMBuildZExtOrBitCast(c->builder, value, bits, "");
}

/* All that is built between these two calls belongs to the access, and is skipped with it. */
struct stretch {
    LLVMValueRef before, after;
};

static struct stretch stretch_begin(struct checker *c, LLVMValueRef access)
{
    build_before(c->unit, access);
    return (struct stretch){LLVMGetPreviousInstruction(access), LLVMGetNextInstruction(access)};
}

static void stretch_end(struct checker *c, struct stretch stretch, LLVMValueRef access,
                        LLVMValueRef allowed)
{
    LLVMValueRef last = LLVMGetPreviousInstruction(stretch.after);
    if (!allowed)
        return;
    MAP_PUT(&c->guard_ends, access, last);
    guard_add(c, LLVMGetNextInstruction(stretch.before), last, allowed);
}

static void instrument_access(struct checker *c, LLVMValueRef access)
{
    LLVMValueRef pointer = address_of(access), allowed = NULL;
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    uint64_t size = LLVMStoreSizeOfType(c->unit->layout, accessed_type(access));
    bool tracked = is_tracked(c, pointer);
    struct check_site site = {.action = action_of(c, access),
                              .size = (uint32_t)size,
                              .align = LLVMGetAlignment(access),
                              .has_value = stored && fits_lane(LLVMTypeOf(stored), size),
                              .adds = adds_to_its_address(access),
                              .polls = polls_its_address(c, access),
                              .is_fenced = c->releases_to_device,
                              .reaches_host = is_atomic_with_host(access),
                              .root = root_of(c, access),
                              .stays_in_block = c->unit->is_cuda && LLVMIsAtomic(access) &&
                                                is_block_scoped(access)};
    uint32_t index = site_add(c, access, site);
    if (wants(c, CHECK_RACE))
        build_release(c, access);
    /* A second copy of an atomic would keep the first from being deferred. */
    bool is_alone =
        !tracked && !map_get(&c->taint_arrays, base_object(pointer)) && !LLVMIsAtomic(access);
    if (wants(c, CHECK_MEMORY))
        allowed = build_bounds_test(c, access, index, pointer,
                                    const_int(c->unit, 64, (int64_t)size), is_alone);

    struct stretch stretch = stretch_begin(c, access);
    taint_private_access(c, access, pointer);
    LLVMValueRef taint = NULL;
    if (tracked) {
        struct operands operands = {.address = pointer};
        if (site.has_value && wants(c, CHECK_RACE))
            operands.value = build_bits(c, stored, size);
        if (stored)
            operands.taint = taint_stored(c, access);
        taint = build_service(c, CHECK_ACCESS, index, operands);
        if (LLVMIsALoadInst(access) && wants(c, CHECK_INIT) && size <= TAINT_MOST_BYTES)
            taint_loaded(c, access, taint);
    }
    if (tracked && wants(c, CHECK_RACE) && site.action != ACTION_READ && LLVMGetFirstUse(access)) {
        LLVMPositionBuilderBefore(c->builder, stretch.after);
        build_service(c, CHECK_ACQUIRE, watches_its_address(access),
                      (struct operands){.address = pointer});
    }
    stretch_end(c, stretch, access, allowed);
    if (tracked && site.root)
        guard_unless_quiet(c, taint, site.root);
}

/* memcpy, memmove or memset */
static void instrument_transfer(struct checker *c, LLVMValueRef call)
{
    LLVMTypeRef wide = int_type(c->unit, 64);
    LLVMValueRef to = LLVMGetOperand(call, 0), from = LLVMGetOperand(call, 1), allowed = NULL;
    bool copies = is_pointer(LLVMTypeOf(from));
    uint32_t site = site_add_pair(
        c, call,
        (struct check_site){
            .action = ACTION_WRITE, .align = operand_alignment(call, 0), .has_value = true},
        (struct check_site){.action = ACTION_READ, .align = operand_alignment(call, 1)});
    build_before(c->unit, call);
    LLVMValueRef size = LLVMBuildZExtOrBitCast(c->builder, LLVMGetOperand(call, 2), wide, "");
    if (wants(c, CHECK_MEMORY))
        allowed = build_bounds_test(c, call, site, to, size, false);
    if (wants(c, CHECK_MEMORY) && copies) {
        LLVMValueRef readable = build_bounds_test(c, call, site + 1, from, size, false);
        allowed = allowed && readable ? LLVMBuildAnd(c->builder, allowed, readable, "")
                                      : allowed ?: readable;
    }

    struct stretch stretch = stretch_begin(c, call);
    taint_private_access(c, call, to);
    if (is_tracked(c, to) || (copies && is_tracked(c, from))) {
        LLVMValueRef target = is_tracked(c, to) ? to : LLVMConstNull(pointer_type(c->unit));
        build_service(c, copies ? CHECK_COPY : CHECK_FILL, site,
                      (struct operands){.address = target,
                                        .value = build_bits(c, copies ? build_flat(c, from) : from,
                                                            sizeof(uint64_t)),
                                        .size = size});
    }
    stretch_end(c, stretch, call, allowed);
}

static void instrument_mark(struct checker *c, LLVMValueRef mark)
{
    build_before(c->unit, mark);
    if (LLVMIsAMemIntrinsic(mark))
        taint_private_access(c, mark, LLVMGetOperand(mark, 0));
}

static void instrument_function(struct checker *c, LLVMValueRef function)
{
    c->function = function;
    /* Three times LLVM's own. The tests make a loop look long, and most go if it is unrolled. */
    if (options_of(c->unit)->checks == CHECK_MEMORY)
        LLVMAddTargetDependentFunctionAttr(function, "amdgpu-unroll-threshold", "900");
    flow_build(&c->flow, function);
    value_list instructions = {0};
    for (unsigned i = 0; i < c->flow.count; i++)
        FOR_BLOCK (instruction, c->flow.nodes[i]->block)
            PUSH(&instructions, instruction);
    if (wants(c, CHECK_RACE))
        find_polls(c);
    if (wants(c, CHECK_RACE | CHECK_SYNC))
        instrument_barriers(c);
    if (follows_taints(c))
        taint_begin(c, &instructions);
    for (size_t i = 0; i < instructions.count; i++) {
        LLVMValueRef instruction = instructions.items[i];
        if (follows_taints(c))
            taint_instruction(c, instruction);
        if (is_mark(instruction))
            instrument_mark(c, instruction);
        else if (address_of(instruction))
            instrument_access(c, instruction);
        else if (LLVMIsAMemIntrinsic(instruction))
            instrument_transfer(c, instruction);
        else if (LLVMIsAFenceInst(instruction) && wants(c, CHECK_RACE))
            build_release(c, instruction);
        else if (calls_primitive(instruction, PRIMITIVE_MATRIX) && wants(c, CHECK_SYNC))
            check_whole_wave(c, instruction);
        else if (calls(instruction, ASYNC_MARK))
            instrument_async_mark(c, instruction);
        instrument_meeting(c, instruction);
    }
    if (follows_taints(c))
        taint_end(c, &instructions);
    guards_apply(c->unit, &c->guards, "checked");
    array_free(&instructions);
    c->mixed_arrays.count = 0;
    struct map *maps[] = {&c->guard_ends,   &c->provenances, &c->taints,      &c->origins,
                          &c->taint_arrays, &c->polls,       &c->slot_taints, &c->doubtful,
                          &c->bit_taints,   &c->branches,    &c->rereads};
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        map_free(maps[i]);
        *maps[i] = (struct map){0};
    }
}

static void survey(struct checker *c)
{
    struct cpu_options *options = c->unit->options;
    c->counts_barriers = wants(c, CHECK_SYNC);
    FOR_FUNCTIONS (function, c->unit->module) {
        FOR_INSTRUCTIONS (instruction, function) {
            options->frees |= calls(instruction, "__ockl_dm_dealloc");
            c->shuffles |= source_lane(instruction) != NULL;
            /* Only a recursive function keeps a barrier of its own. */
            c->counts_barriers &= !is_barrier_of_all(instruction) || function == c->unit->kernel;
        }
    }
}

static void instrument(struct unit *unit)
{
    struct checker c = {.unit = unit, .builder = unit->builder};
    survey(&c);
    find_roots(&c);
    if (follows_taints(&c))
        taint_prepare_calls(&c);
    FOR_FUNCTIONS (function, unit->module)
        if (!LLVMIsDeclaration(function))
            instrument_function(&c, function);
    remove_async_marks(unit);
    sites_emit(&c);
}

static bool checks_init(const struct unit *unit)
{
    return options_of(unit)->checks & CHECK_INIT;
}

/* The inlining drops no load or store but those of promoted variables, even if it is of no use. */
const struct pass check_instrumenting[] = {
    {"mark-locals", .change = mark_locals, .wanted = checks_init},
    {"pin-arrays", .change = pin_arrays},
    {"promote-only", .llvm = "function(lower-expect,sroa)"},
    {"remove-unused-marks", .change = remove_unused_marks, .wanted = checks_init},
    {"choose-inlining", .change = front_choose_inlining},
    {"shorten-chains", .change = front_shorten_chains},
    {"inline-only", .llvm = "always-inline,globaldce,function(sroa)"},
    {"place-dynamic-arrays", .may_change = place_dynamic_arrays, .llvm = "always-inline"},
    {"loop-tail-calls", .change = front_loop_tail_calls},
    {"unpin-sound-arrays", .change = unpin_sound_arrays},
    {"promote-arrays",
     .llvm =
         "function(sroa,lower-switch,unreachableblockelim,fix-irreducible,scalarizer<load-store>)"},
    {"unpin-arrays", .change = unpin_arrays},
    {"note-values", .change = note_values, .wanted = is_debugged},
    {"remove-unused-marks", .change = remove_unused_marks, .wanted = checks_init},
    {"instrument", .change = instrument},
    {"remove-marks", .change = remove_marks, .wanted = checks_init},
    END_OF_PASSES,
};
