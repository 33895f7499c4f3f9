/* Gives __managed__ variables the form that Clang gives HIP's. The variable becomes a pointer,
 * which the runtime sets before any code runs, and each function that uses it starts by loading it.
 * Its first value stays in the device's data, under another name. */
#include "compiler/import/passes.h"

#include "base/bundle.h"
#include "base/text.h"
#include "compiler/ir/build.h"
#include "compiler/ir/constant_copies.h"
#include "compiler/ir/inspect.h"

#include <stdlib.h>
#include <string.h>

struct managed {
    struct unit *unit;
    value_list variables;
    struct map pointers; /* variable -> the global that points to its memory */
    bool on_device;
};

static struct managed find_managed(struct unit *unit, bool on_device)
{
    struct managed managed = {.unit = unit, .on_device = on_device};
    FOR_GLOBALS (g, unit->module)
        if (LLVMGetSection(g) && !strcmp(LLVMGetSection(g), BUNDLE_MANAGED_SECTION))
            PUSH(&managed.variables, g);
    return managed;
}

static void rename_with_suffix(LLVMValueRef global, const char *name)
{
    char *longer = string_format("%s" BUNDLE_MANAGED_SUFFIX, name);
    require_memory(longer != NULL);
    LLVMSetValueName2(global, longer, strlen(longer));
    free(longer);
}

static LLVMValueRef add_pointer(struct managed *managed, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMTypeOf(variable);
    LLVMValueRef pointer =
        LLVMAddGlobalInAddressSpace(managed->unit->module, type, "", space_of(variable));
    LLVMSetAlignment(pointer, sizeof(void *));
    LLVMSetExternallyInitialized(pointer, true);
    if (!LLVMIsDeclaration(variable))
        LLVMSetInitializer(pointer, LLVMConstNull(type));
    MAP_PUT(&managed->pointers, variable, pointer);
    return pointer;
}

static bool holds_managed_address(const struct managed *managed, LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return map_get(&managed->pointers, constant) != NULL;
    for (int i = 0; LLVMIsAConstant(constant) && i < LLVMGetNumOperands(constant); i++)
        if (holds_managed_address(managed, LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

static LLVMValueRef compute(struct managed *managed, struct map *known, LLVMValueRef constant);

static LLVMValueRef compute_expression(struct managed *managed, struct map *known,
                                       LLVMValueRef constant)
{
    LLVMBuilderRef builder = managed->unit->builder;
    unsigned count = (unsigned)LLVMGetNumOperands(constant);
    LLVMValueRef *operands = ALLOCATE(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        operands[i] = compute(managed, known, LLVMGetOperand(constant, i));
    if (!LLVMIsAConstantExpr(constant)) {
        LLVMValueRef whole = LLVMGetPoison(LLVMTypeOf(constant));
        for (unsigned i = 0; i < count; i++)
            whole = LLVMBuildInsertValue(builder, whole, operands[i], i, "");
        return whole;
    }
    if (opcode_of(constant) == LLVMGetElementPtr)
        return LLVMBuildGEPWithNoWrapFlags(builder, LLVMGetGEPSourceElementType(constant),
                                           operands[0], operands + 1, count - 1, "",
                                           LLVMGEPGetNoWrapFlags(constant));
    if (count == 1)
        return LLVMBuildCast(builder, opcode_of(constant), operands[0], LLVMTypeOf(constant), "");
    return LLVMBuildBinOp(builder, opcode_of(constant), operands[0], operands[1], "");
}

/* Builds the constant as instructions, once for each function. */
static LLVMValueRef compute(struct managed *managed, struct map *known, LLVMValueRef constant)
{
    if (!holds_managed_address(managed, constant))
        return constant;
    LLVMValueRef value = map_get(known, constant), pointer = map_get(&managed->pointers, constant);
    if (value)
        return value;
    if (pointer) {
        value = LLVMBuildLoad2(managed->unit->builder, LLVMTypeOf(constant), pointer, "");
        if (managed->on_device)
            mark_invariant(managed->unit, value);
    } else {
        value = compute_expression(managed, known, constant);
    }
    MAP_PUT(known, constant, value);
    return value;
}

static void load_pointers(struct managed *managed)
{
    FOR_FUNCTIONS (function, managed->unit->module) {
        if (LLVMIsDeclaration(function))
            continue;
        struct map known = {0};
        build_past_declarations(managed->unit, first_instruction(function));
        FOR_INSTRUCTIONS (instruction, function)
            for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++)
                if (holds_managed_address(managed, LLVMGetOperand(instruction, i)))
                    LLVMSetOperand(instruction, i,
                                   compute(managed, &known, LLVMGetOperand(instruction, i)));
        map_free(&known);
    }
}

/* Returns the variables that start with a managed variable's address, other than the constants that
 * were only copied from. */
static value_list find_holders(struct managed *managed)
{
    value_list holders = {0};
    FOR_GLOBALS (g, managed->unit->module) {
        LLVMValueRef value = LLVMGetInitializer(g);
        if (!value || !holds_managed_address(managed, value))
            continue;
        if (string_after(name_of(g), "llvm.") || string_after(name_of(g), "__clang_"))
            continue;
        if (LLVMGetLinkage(g) == LLVMPrivateLinkage && !expand_copies(managed->unit, g, value))
            LLVMSetInitializer(g, LLVMConstNull(LLVMTypeOf(value)));
        else
            PUSH(&holders, g);
    }
    return holders;
}

static void forget_managed(struct managed *managed)
{
    array_free(&managed->variables);
    map_free(&managed->pointers);
}

/* The host copies the first value from the bundle, before the device's data has an address. */
static bool holds_variable_address(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return !LLVMIsAFunction(constant);
    for (int i = 0; i < LLVMGetNumOperands(constant); i++)
        if (holds_variable_address(LLVMGetOperand(constant, (unsigned)i)))
            return true;
    return false;
}

void import_managed(struct unit *unit)
{
    struct managed managed = find_managed(unit, true);
    if (!managed.variables.count)
        return;
    for (size_t i = 0; i < managed.variables.count; i++) {
        LLVMValueRef variable = managed.variables.items[i];
        char *name = string_format("%s", name_of(variable));
        require_memory(name != NULL);
        if (!LLVMIsDeclaration(variable) && holds_variable_address(LLVMGetInitializer(variable)))
            fail_at(NULL, "the __managed__ variable '%s' cannot start with an address", name);
        rename_with_suffix(variable, name);
        LLVMSetValueName2(add_pointer(&managed, variable), name, strlen(name));
        LLVMSetSection(variable, "");
        LLVMSetLinkage(variable, LLVMExternalLinkage);
        free(name);
    }
    value_list holders = find_holders(&managed);
    if (holders.count)
        fail_at(NULL, "'%s' cannot start with the address of a __managed__ variable",
                name_of(holders.items[0]));
    load_pointers(&managed);
    forget_managed(&managed);
}

/* Returns whether the module registers any, and leaves the builder after its last call. */
static bool register_as_managed(struct managed *managed)
{
    enum { BINARY, VARIABLE, HOST_NAME, NAME, IS_EXTERN, SIZE };
    struct unit *unit = managed->unit;
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, "__cuda_register_globals");
    if (!function)
        return false;
    FOR_INSTRUCTIONS (call, function) {
        if (!calls(call, "__cudaRegisterVar"))
            continue;
        LLVMValueRef variable = LLVMGetOperand(call, VARIABLE);
        LLVMValueRef pointer = map_get(&managed->pointers, variable);
        if (!pointer)
            continue;
        build_before(unit, call);
        build_call(unit, "__rosehip_register_managed", void_type(unit),
                   VALUES(LLVMGetOperand(call, BINARY), pointer, LLVMGetOperand(call, NAME),
                          LLVMGetOperand(call, SIZE),
                          const_int(unit, 32, LLVMGetAlignment(variable))));
        LLVMInstructionEraseFromParent(call);
    }
    build_before(unit, LLVMGetBasicBlockTerminator(LLVMGetLastBasicBlock(function)));
    return true;
}

/* The builder is where the module has registered its variables. */
static void fill_holders(struct unit *unit, const value_list *holders)
{
    LLVMValueRef end = LLVMGetBasicBlockTerminator(LLVMGetInsertBlock(unit->builder));
    LLVMValueRef filler = build_function(unit, "hold_managed_addresses", void_type(unit), NONE);
    for (size_t i = 0; i < holders->count; i++) {
        LLVMValueRef holder = holders->items[i];
        LLVMSetGlobalConstant(holder, false);
        store_parts(unit, LLVMGetInitializer(holder), holder, 0);
    }
    LLVMBuildRetVoid(unit->builder);
    build_before(unit, end);
    build_call_to(unit, filler, NONE);
}

/* The pointer has a name of its own, so that no object can mistake it for the variable. */
static void add_host_pointer(struct managed *managed, LLVMValueRef variable)
{
    LLVMValueRef pointer = add_pointer(managed, variable);
    rename_with_suffix(pointer, name_of(variable));
    LLVMSetLinkage(pointer, LLVMGetLinkage(variable));
    if (LLVMGetLinkage(pointer) != LLVMInternalLinkage)
        LLVMSetVisibility(pointer, LLVMHiddenVisibility);
}

void import_managed_for_host(struct unit *unit)
{
    struct managed managed = find_managed(unit, false);
    for (size_t i = 0; i < managed.variables.count; i++)
        add_host_pointer(&managed, managed.variables.items[i]);
    value_list holders = find_holders(&managed);
    bool registers = register_as_managed(&managed);
    for (size_t i = 0; i < holders.count; i++)
        if (LLVMIsThreadLocal(holders.items[i]) || !registers)
            fail_at(NULL, "'%s' cannot start with the address of a __managed__ variable",
                    name_of(holders.items[i]));
    if (holders.count)
        fill_holders(unit, &holders);
    load_pointers(&managed);
    for (size_t i = 0; i < managed.variables.count; i++) {
        LLVMValueRef variable = managed.variables.items[i];
        LLVMReplaceAllUsesWith(variable, map_get(&managed.pointers, variable));
        LLVMDeleteGlobal(variable);
    }
    array_free(&holders);
    forget_managed(&managed);
}
