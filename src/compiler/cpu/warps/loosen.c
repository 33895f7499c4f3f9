/* zones.h describes this pass. */
#include "compiler/cpu/warps/warps.h"

#include "compiler/cpu/target/options.h"
#include "compiler/cpu/warps/zones.h"
#include "compiler/ir/build.h"
#include "compiler/ir/primitive.h"

/* Makes a variable of PRIMITIVE_WARP_MET, and returns it; NULL if the function does not ask. */
static LLVMValueRef keep_lanes_met(struct unit *unit, LLVMValueRef function)
{
    LLVMValueRef met = NULL;
    FOR_INSTRUCTIONS (call, function) {
        if (!calls_primitive(call, PRIMITIVE_WARP_MET))
            continue;
        met = met ?: add_variable(unit, function, "met");
        build_before(unit, call);
        replace_instruction(call, LLVMBuildLoad2(unit->builder, LLVMTypeOf(call), met, ""));
    }
    return met;
}

/* After the stops are in place, so that only lanes which have not parked do this. */
static void note_lanes_met(struct unit *unit, LLVMValueRef function, LLVMValueRef met)
{
    FOR_INSTRUCTIONS (call, function) {
        if (!mask_of(call))
            continue;
        build_before(unit, start_of_stop(call));
        LLVMBuildStore(unit->builder, build_ballot(unit, const_int(unit, 1, 1)), met);
    }
}

static bool is_in_local_array(LLVMValueRef value)
{
    return (LLVMIsAGetElementPtrInst(value) || LLVMIsAAddrSpaceCastInst(value)) &&
           LLVMIsAAllocaInst(base_object(value));
}

static LLVMValueRef build_address_again(struct unit *unit, LLVMValueRef address)
{
    if (!is_in_local_array(address))
        return address;
    LLVMValueRef copy = LLVMInstructionClone(address);
    LLVMSetOperand(copy, 0, build_address_again(unit, LLVMGetOperand(address, 0)));
    LLVMInsertIntoBuilder(unit->builder, copy);
    return copy;
}

/* An array can be interleaved only if no phi holds an address in it. */
static void sink_local_addresses(struct unit *unit, LLVMValueRef function)
{
    FOR_INSTRUCTIONS (user, function) {
        for (unsigned i = 0; !LLVMIsAPHINode(user) && i < operand_count(user); i++) {
            if (is_in_local_array(user) || !is_in_local_array(LLVMGetOperand(user, i)))
                continue;
            build_before(unit, user);
            LLVMSetOperand(user, i, build_address_again(unit, LLVMGetOperand(user, i)));
        }
    }
}

/* Returns the variables that take the place of values. With no critical edge, this adds no block.
 */
static struct map demote_values(struct unit *unit, LLVMValueRef function)
{
    struct map old = {0}, variables = {0};
    FOR_BLOCK (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction))
            MAP_PUT(&old, instruction, instruction);
    unit_run_llvm_on(unit, function, "reg2mem");
    FOR_BLOCK (instruction, LLVMGetEntryBasicBlock(function))
        if (LLVMIsAAllocaInst(instruction) && !map_get(&old, instruction))
            MAP_PUT(&variables, instruction, instruction);
    map_free(&old);
    return variables;
}

static void loosen(struct unit *unit, LLVMValueRef function, const struct parting *parting)
{
    zone_list zones = find_zones(unit, function, parting);
    LLVMValueRef met = keep_lanes_met(unit, function);
    struct cpu_options *options = unit->options;
    for (size_t i = 0; i < zones.count; i++) {
        PUSH(&options->partings, zones.items[i].line);
        zones.items[i].met = met;
        add_stops(unit, &zones.items[i]);
    }
    if (met)
        note_lanes_met(unit, function, met);
    sink_local_addresses(unit, function);
    struct map variables = demote_values(unit, function);
    for (size_t i = 0; i < zones.count; i++)
        add_dispatcher(unit, &zones.items[i], &variables);
    unit_run_llvm_on(unit, function, "unreachableblockelim,mem2reg,adce");
    map_free(&variables);
    array_free(&zones);
}

void loosen_lanes(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        if (LLVMIsDeclaration(function) || LLVMCountBasicBlocks(function) == 1)
            continue;
        struct parting parting = find_parting(unit, function);
        if (parting.branches.count)
            loosen(unit, function, &parting);
        array_free(&parting.branches);
    }
}
