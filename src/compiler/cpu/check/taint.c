/* Follows values that came from unwritten memory or from an inactive lane, much as MemorySanitizer
 * does (Stepanov and Serebryany, CGO 2015) but by the byte. Moving bytes about keeps their taint,
 * and arithmetic spreads it over the result. A taint is reported when it decides an address or a
 * branch with effects, reaches an atomic or printf, or, once computed with, leaves for global
 * memory. Where a rule would be uncertain the result is clean. */
#include "compiler/cpu/check/taint.h"

#include "base/text.h"
#include "compiler/cpu/check/locals.h"
#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

#include <string.h>

static LLVMValueRef word(const struct checker *c, int64_t value)
{
    return const_int(c->unit, 32, value);
}

LLVMValueRef taint_of(const struct checker *c, LLVMValueRef value)
{
    return map_get(&c->taints, value) ?: word(c, 0);
}

static LLVMValueRef operand_taint(const struct checker *c, LLVMValueRef instruction, unsigned i)
{
    return taint_of(c, LLVMGetOperand(instruction, i));
}

static uint64_t size_of(const struct checker *c, LLVMTypeRef type)
{
    return LLVMStoreSizeOfType(c->unit->layout, type);
}

static uint32_t bytes_of(const struct checker *c, LLVMValueRef value)
{
    uint64_t size = size_of(c, LLVMTypeOf(value));
    return size <= TAINT_MOST_BYTES ? (1U << size) - 1 : 0;
}

static LLVMValueRef computed(struct checker *c, LLVMValueRef instruction, unsigned count)
{
    LLVMValueRef taint = word(c, 0);
    for (unsigned i = 0; i < count; i++)
        taint = taint_mix(c, taint, taint_when_used(c, LLVMGetOperand(instruction, i)));
    return taint;
}

/* Zero decides an `and` or a product, and true an `or`, whatever the other operand is. */
static LLVMValueRef computed_unless_decided(struct checker *c, LLVMValueRef instruction,
                                            LLVMValueRef decisive)
{
    LLVMValueRef taint = computed(c, instruction, 2);
    for (unsigned i = 0; i < 2 && !LLVMIsNull(taint) && is_integer(LLVMTypeOf(decisive)); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, i);
        LLVMValueRef own = taint_when_used(c, operand);
        if ((LLVMIsAConstantInt(operand) && operand != decisive) || taint_implies(c, taint, own))
            continue;
        operand = LLVMBuildFreeze(c->builder, operand, "");
        LLVMValueRef decides = LLVMBuildICmp(c->builder, LLVMIntEQ, operand, decisive, "");
        LLVMValueRef clean = LLVMBuildIsNull(c->builder, own, "");
        taint = taint_unless(c, LLVMBuildAnd(c->builder, decides, clean, ""), taint);
    }
    return taint;
}

/* Where the member that an extract or insert names lies in the whole; -1 if that is not known. */
static int64_t member_offset(const struct checker *c, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    int64_t offset = 0, index;
    if (size_of(c, type) > TAINT_MOST_BYTES)
        return -1;
    if (is_vector(type))
        return integer_constant(LLVMGetOperand(instruction, operand_count(instruction) - 1), &index)
                   ? index * (int64_t)size_of(c, LLVMGetElementType(type))
                   : -1;
    for (unsigned i = 0; i < LLVMGetNumIndices(instruction); i++) {
        unsigned member = LLVMGetIndices(instruction)[i];
        if (LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += (int64_t)LLVMOffsetOfElement(c->unit->layout, type, member);
            type = LLVMStructGetTypeAtIndex(type, member);
        } else {
            type = LLVMGetElementType(type);
            offset += (int64_t)(member * LLVMABISizeOfType(c->unit->layout, type));
        }
    }
    return offset;
}

/* The value that was put into `whole` at these indices, or NULL. */
static LLVMValueRef member_at(LLVMValueRef whole, const unsigned *indices, unsigned count)
{
    for (; count && LLVMIsAInsertValueInst(whole); whole = LLVMGetOperand(whole, 0)) {
        unsigned depth = LLVMGetNumIndices(whole), shared = depth < count ? depth : count;
        if (!memcmp(LLVMGetIndices(whole), indices, shared * sizeof(unsigned)))
            return depth > count
                       ? NULL
                       : member_at(LLVMGetOperand(whole, 1), indices + depth, count - depth);
    }
    if (!count || !LLVMIsAExtractValueInst(whole))
        return count ? NULL : whole;
    unsigned depth = LLVMGetNumIndices(whole), path[depth + count];
    memcpy(path, LLVMGetIndices(whole), depth * sizeof(unsigned));
    memcpy(path + depth, indices, count * sizeof(unsigned));
    return member_at(LLVMGetOperand(whole, 0), path, depth + count);
}

/* A struct may be too large for one taint, so this looks for where the member was put in. */
static LLVMValueRef inserted_member(LLVMValueRef extract)
{
    return member_at(LLVMGetOperand(extract, 0), LLVMGetIndices(extract),
                     LLVMGetNumIndices(extract));
}

static LLVMValueRef member_taint(struct checker *c, LLVMValueRef instruction, bool inserts)
{
    int64_t offset = member_offset(c, instruction);
    if (offset < 0 || offset >= TAINT_MOST_BYTES)
        return word(c, 0);
    LLVMValueRef whole = operand_taint(c, instruction, 0);
    if (!inserts)
        return taint_move(c, whole, bytes_of(c, instruction) << offset, (int)-offset);
    uint32_t bytes = bytes_of(c, LLVMGetOperand(instruction, 1));
    return taint_overlay(c, taint_move(c, whole, bytes_of(c, instruction) & ~(bytes << offset), 0),
                         taint_move(c, operand_taint(c, instruction, 1), bytes, (int)offset));
}

/* Reports the taint unless it is 0; with `computed_only`, unless it is that of a mere copy. */
static void taint_test(struct checker *c, LLVMValueRef user, LLVMValueRef taint, bool computed_only)
{
    if (LLVMIsNull(taint))
        return;
    build_before(c->unit, user);
    LLVMValueRef bad = LLVMBuildIsNotNull(
        c->builder,
        LLVMBuildAnd(c->builder, taint, word(c, computed_only ? TAINT_COMPUTED : -1), ""), "");
    uint32_t site = site_add(c, user, (struct check_site){.action = ACTION_OTHER});
    LLVMValueRef call = build_service(c, CHECK_USE, site, (struct operands){.taint = taint});
    guard_add(c, call, call, bad);
}

/* Those from `first_copied` on are only moved. */
static void test_operands(struct checker *c, LLVMValueRef instruction, unsigned first_copied)
{
    for (unsigned i = 0; i < operand_count(instruction); i++)
        taint_test(c, instruction, taint_when_used(c, LLVMGetOperand(instruction, i)),
                   i >= first_copied);
}

/* As that of std::max(), which returns a reference. Loading from it is a part of the choice. */
static bool is_chosen_address(const struct checker *c, LLVMValueRef pointer)
{
    while (opcode_of(pointer) == LLVMAddrSpaceCast ||
           (opcode_of(pointer) == LLVMGetElementPtr && !gep_terms(c->unit->layout, pointer).count))
        pointer = LLVMGetOperand(pointer, 0);
    return LLVMIsASelectInst(pointer) ||
           (LLVMIsAPHINode(pointer) &&
            !node_is_header(flow_node(&c->flow, LLVMGetInstructionParent(pointer))));
}

static void test_branch(struct checker *c, LLVMValueRef branch)
{
    const struct node *node = flow_node(&c->flow, LLVMGetInstructionParent(branch));
    LLVMValueRef taint = taint_of_condition(c, node);
    if (!branch_join(c, node))
        taint_test(c, branch, taint, false);
}

/* The taint of what a shuffle brings, unless its source is missing from the `present` lanes. */
static LLVMValueRef unless_absent(struct checker *c, LLVMValueRef call, LLVMValueRef taint,
                                  LLVMValueRef present, LLVMValueRef lane)
{
    present = LLVMBuildLShr(c->builder, present,
                            LLVMBuildZExtOrBitCast(c->builder, lane, LLVMTypeOf(present), ""), "");
    uint32_t site = site_add(c, call, (struct check_site){.action = ACTION_SHUFFLE});
    return LLVMBuildSelect(c->builder,
                           LLVMBuildTrunc(c->builder, present, int_type(c->unit, 1), ""), taint,
                           taint_from(c, site, TAINT_COMPUTED | TAINT_BYTES), "");
}

static LLVMValueRef shuffled(struct checker *c, LLVMValueRef call, LLVMValueRef byte_index,
                             LLVMValueRef value)
{
    struct unit *unit = c->unit;
    LLVMValueRef taint = taint_of(c, value);
    if (!LLVMIsNull(taint))
        taint =
            build_intrinsic(unit, primitive_name(PRIMITIVE_PULL), NONE, VALUES(byte_index, taint));
    if (!wants(c, CHECK_SYNC))
        return taint;
    LLVMValueRef active = build_ballot(unit, const_int(unit, 1, 1));
    LLVMValueRef lane =
        LLVMBuildAnd(c->builder, LLVMBuildLShr(c->builder, byte_index, word(c, 2), ""),
                     word(c, unit->wave_size - 1), "");
    return unless_absent(c, call, taint, active, lane);
}

/* Makes the same call again, with the taint in the place of the value. */
static LLVMValueRef moved_alike(struct checker *c, LLVMValueRef call, unsigned moved)
{
    LLVMValueRef taint = operand_taint(c, call, moved), callee = callee_of(call);
    /* With a mask, it may meet a call on another line whose value has one. */
    if (LLVMIsNull(taint) && !mask_of(call))
        return taint;
    unsigned count = operand_count(call), intrinsic = LLVMGetIntrinsicID(callee);
    LLVMValueRef operands[count];
    for (unsigned i = 0; i < count; i++)
        operands[i] = i == moved ? taint : LLVMGetOperand(call, i);
    if (intrinsic && LLVMIntrinsicIsOverloaded(intrinsic))
        return build_intrinsic(c->unit, primitive_of(call)->name, TYPES(LLVMTypeOf(taint)),
                               operands, count);
    return build_call_to(c->unit, callee, operands, count);
}

static LLVMValueRef moved(struct checker *c, LLVMValueRef call, struct primitive_source source)
{
    LLVMValueRef lane = source_lane(call);
    if (!lane)
        return moved_alike(c, call, (unsigned)source.value);
    if (mask_of(call)) {
        LLVMValueRef taint = moved_alike(c, call, (unsigned)source.value);
        if (!wants(c, CHECK_SYNC))
            return taint;
        LLVMValueRef met = LLVMBuildAnd(c->builder, build_lanes_met(c->unit), mask_of(call), "");
        return unless_absent(c, call, taint, met, lane);
    }
    LLVMValueRef address =
        source.by_address ? lane : LLVMBuildShl(c->builder, lane, word(c, 2), "");
    return shuffled(c, call, address, LLVMGetOperand(call, (unsigned)source.value));
}

/* The taint of the first lane in the mask that has one. */
static LLVMValueRef pooled(struct checker *c, LLVMValueRef call)
{
    LLVMValueRef own = computed(c, call, 1);
    if (LLVMIsNull(own))
        return own;
    LLVMValueRef lanes = build_ballot(c->unit, LLVMBuildIsNotNull(c->builder, own, ""));
    lanes = LLVMBuildAnd(c->builder, lanes, mask_of(call), "");
    LLVMValueRef first = build_intrinsic(c->unit, "llvm.cttz", TYPES(LLVMTypeOf(lanes)),
                                         VALUES(lanes, const_int(c->unit, 1, 0)));
    return taint_unless(c, LLVMBuildIsNull(c->builder, lanes, ""),
                        build_from_lane(c->unit, own, first));
}

static LLVMValueRef primitive_taint(struct checker *c, LLVMValueRef call)
{
    const struct primitive *primitive = primitive_of(call);
    switch (primitive->taint) {
    case OPERANDS_COMPUTED: return computed(c, call, operand_count(call));
    case OPERANDS_MOVED: return moved(c, call, primitive->source);
    case OPERANDS_POOLED: return pooled(c, call);
    case OPERANDS_VOTED: return taint_of_vote(c, call);
    case OPERANDS_MATRICES: taint_matrix(c, call); break;
    case OPERANDS_CLEAN: break;
    }
    return word(c, 0);
}

bool is_arithmetic(LLVMValueRef function)
{
    const char *name = name_of(function);
    return string_after(name, "__ocml_") || string_after(name, "__devlib_") ||
           (string_after(name, "llvm.") && has_attribute(function, "speculatable"));
}

static LLVMValueRef call_taint(struct checker *c, LLVMValueRef call)
{
    if (primitive_of(call))
        return primitive_taint(c, call);
    LLVMValueRef callee = callee_of(call);
    const char *name = callee ? name_of(callee) : "";
    if (string_after(name, "__ockl_printf") || string_after(name, "__ockl_dm_") ||
        string_after(name, "llvm.mem"))
        test_operands(c, call, operand_count(call));
    else if (takes_taints(c, callee))
        taint_arguments(c, call);
    else if (calls(call, "llvm.amdgcn.cvt.pk.u8.f32"))
        return computed(c, call, 2); /* the last operand is a word that is being filled */
    else if (callee && is_arithmetic(callee))
        return computed(c, call, operand_count(call));
    return word(c, 0);
}

static LLVMValueRef result_taint(struct checker *c, LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    switch (opcode_of(instruction)) {
    case LLVMAlloca:
    case LLVMFence:
    case LLVMUnreachable:
    case LLVMShuffleVector: return word(c, 0);
    case LLVMPHI: return LLVMBuildPhi(c->builder, int_type(c->unit, 32), "");
    case LLVMCall: return call_taint(c, instruction);
    case LLVMLoad:
        if (is_mark(instruction))
            return taint_of_mark(c, instruction, bytes_of(c, instruction));
        if (is_chosen_address(c, address_of(instruction)))
            return computed(c, instruction, 1);
        __attribute__((fallthrough));
    case LLVMStore:
        taint_test(c, instruction, taint_when_used(c, address_of(instruction)), false);
        return word(c, 0);
    case LLVMRet: taint_return(c, instruction); return word(c, 0);
    case LLVMBr: test_branch(c, instruction); return word(c, 0);
    /* An exchange may move a struct with padding. */
    case LLVMAtomicRMW:
        test_operands(c, instruction,
                      LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg ? 1 : 2);
        return word(c, 0);
    case LLVMAtomicCmpXchg: test_operands(c, instruction, 1); return word(c, 0);
    case LLVMBitCast:
    case LLVMFreeze:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast: return operand_taint(c, instruction, 0);
    case LLVMZExt:
    case LLVMTrunc:
        return taint_move(c, operand_taint(c, instruction, 0),
                          bytes_of(c, instruction) & bytes_of(c, LLVMGetOperand(instruction, 0)),
                          0);
    case LLVMAnd:
    case LLVMMul: return computed_unless_decided(c, instruction, LLVMConstNull(type));
    case LLVMOr: return computed_unless_decided(c, instruction, LLVMConstAllOnes(type));
    case LLVMExtractValue:
        if (inserted_member(instruction))
            return taint_of(c, inserted_member(instruction));
        return taint_of_result(c, instruction) ?: member_taint(c, instruction, false);
    case LLVMExtractElement: return member_taint(c, instruction, false);
    case LLVMInsertElement:
    case LLVMInsertValue: return member_taint(c, instruction, true);
    case LLVMSelect: {
        LLVMValueRef condition = LLVMGetOperand(instruction, 0);
        LLVMValueRef a = operand_taint(c, instruction, 1), b = operand_taint(c, instruction, 2);
        if (is_vector(LLVMTypeOf(condition)))
            return word(c, 0);
        if (a != b)
            a = LLVMBuildSelect(c->builder, LLVMBuildFreeze(c->builder, condition, ""), a, b, "");
        return taint_larger(c, computed(c, instruction, 1), a);
    }
    default: return computed(c, instruction, operand_count(instruction));
    }
}

LLVMValueRef taint_stored(struct checker *c, LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0), used = taint_when_used(c, value);
    /* Others read a flag's word with atomics, for which its padding must count as written. */
    LLVMValueRef copied = LLVMIsAtomic(store) ? word(c, 0) : taint_of(c, value);
    if (used == copied)
        return used;
    LLVMValueRef is_copy =
        LLVMBuildIsNull(c->builder, build_by(c->unit, used, LLVMAnd, TAINT_COMPUTED), "");
    return LLVMBuildSelect(c->builder, is_copy, copied, used, "");
}

static void doubt(struct checker *c, value_list *pending, LLVMValueRef value)
{
    if (map_get(&c->doubtful, value))
        return;
    MAP_PUT(&c->doubtful, value, value);
    PUSH(pending, value);
}

static bool may_start_taint(const struct checker *c, LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction)) {
        LLVMValueRef object = base_object(address_of(instruction));
        return !LLVMIsAArgument(object) || space_of(object) != SPACE_CONSTANT;
    }
    return source_lane(instruction) || takes_taints(c, callee_of(instruction));
}

/* Most of a kernel's indices and loops can have no taint, and so get no code for one. */
void taint_begin(struct checker *c, const value_list *instructions)
{
    taint_arrays_begin(c, instructions);
    taint_parameters(c);
    value_list pending = {0};
    for (struct map_entry *parameter = NULL; (parameter = map_next(&c->taints, parameter));)
        doubt(c, &pending, (LLVMValueRef)parameter->key);
    for (size_t i = 0; i < instructions->count; i++)
        if (may_start_taint(c, instructions->items[i]))
            doubt(c, &pending, instructions->items[i]);
    while (pending.count) {
        LLVMValueRef value = pending.items[--pending.count];
        FOR_USERS (user, value)
            doubt(c, &pending, user);
        if (!LLVMIsABranchInst(value))
            continue;
        const struct node *node = flow_node(&c->flow, LLVMGetInstructionParent(value));
        const struct node *join = branch_join(c, node);
        for (unsigned i = node->index + 1; join && i <= join->index; i++)
            FOR_PHIS (phi, c->flow.nodes[i]->block)
                doubt(c, &pending, phi);
    }
    array_free(&pending);
}

void taint_instruction(struct checker *c, LLVMValueRef instruction)
{
    /* One that has been moved up has had its turn. */
    if (!map_remove(&c->doubtful, instruction))
        return;
    build_before(c->unit, instruction);
    LLVMValueRef taint = taint_by_bits(c, instruction) ?: result_taint(c, instruction);
    if (!LLVMIsNull(taint))
        MAP_PUT(&c->taints, instruction, taint);
}

void taint_loaded(struct checker *c, LLVMValueRef load, LLVMValueRef taint)
{
    MAP_PUT(&c->taints, load, taint_larger(c, taint_of(c, load), taint));
}

void taint_end(struct checker *c, const value_list *instructions)
{
    for (size_t p = 0; p < instructions->count; p++) {
        LLVMValueRef phi = LLVMIsAPHINode(instructions->items[p]);
        for (unsigned i = 0; phi && map_get(&c->taints, phi) && i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
            LLVMValueRef choice = taint_of_exit(c, block);
            LLVMValueRef taint = taint_larger(c, taint_of(c, LLVMGetIncomingValue(phi, i)), choice);
            LLVMAddIncoming(taint_of(c, phi), &taint, &block, 1);
        }
    }
}
