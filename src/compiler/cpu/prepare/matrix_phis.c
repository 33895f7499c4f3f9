/* CUDA's products take and give their sums one by one, so loops carry them as scalars. This makes
 * one vector of each product's, which place-matrix-sums can follow. */
#include "compiler/cpu/prepare/prepare.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/matrix.h"

struct sums {
    LLVMTypeRef type;
    unsigned count;
    LLVMValueRef at[MOST_SLOTS];
};

/* The vector whose elements they are, in order; or NULL. */
static LLVMValueRef common_source(const struct sums *sums)
{
    LLVMValueRef source = NULL;
    for (unsigned i = 0; i < sums->count; i++) {
        int64_t index;
        if (!LLVMIsAExtractElementInst(sums->at[i]) ||
            !integer_constant(LLVMGetOperand(sums->at[i], 1), &index) || index != i ||
            (source && source != LLVMGetOperand(sums->at[i], 0)))
            return NULL;
        source = LLVMGetOperand(sums->at[i], 0);
    }
    return source && LLVMTypeOf(source) == sums->type ? source : NULL;
}

static bool are_phis_of_one_block(const struct sums *sums)
{
    for (unsigned i = 0; i < sums->count; i++)
        if (!LLVMIsAPHINode(sums->at[i]) ||
            LLVMGetInstructionParent(sums->at[i]) != LLVMGetInstructionParent(sums->at[0]))
            return false;
    return true;
}

static LLVMValueRef join(struct unit *unit, const struct sums *sums, LLVMValueRef user);

/* The old phis lose their users first, so that a way round a loop ends at the new one. */
static LLVMValueRef join_phis(struct unit *unit, const struct sums *phis)
{
    build_before(unit, phis->at[0]);
    LLVMValueRef whole = LLVMBuildPhi(unit->builder, phis->type, "sums");
    build_past_declarations(unit, whole);
    for (unsigned i = 0; i < phis->count; i++)
        LLVMReplaceAllUsesWith(
            phis->at[i], LLVMBuildExtractElement(unit->builder, whole, const_int(unit, 32, i), ""));
    struct map joined = {0}; /* a switch may come from one block several times */
    for (unsigned edge = 0; edge < LLVMCountIncoming(phis->at[0]); edge++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phis->at[0], edge);
        struct sums incoming = *phis;
        for (unsigned i = 0; i < phis->count; i++)
            incoming.at[i] = incoming_value(phis->at[i], from);
        LLVMValueRef value =
            map_get(&joined, from) ?: join(unit, &incoming, LLVMGetBasicBlockTerminator(from));
        MAP_PUT(&joined, from, value);
        LLVMAddIncoming(whole, &value, &from, 1);
    }
    map_free(&joined);
    return whole;
}

static LLVMValueRef join(struct unit *unit, const struct sums *sums, LLVMValueRef user)
{
    if (common_source(sums))
        return common_source(sums);
    if (are_phis_of_one_block(sums))
        return join_phis(unit, sums);
    build_before(unit, user);
    LLVMValueRef whole = LLVMGetPoison(sums->type);
    for (unsigned i = 0; i < sums->count; i++)
        whole =
            LLVMBuildInsertElement(unit->builder, whole, sums->at[i], const_int(unit, 32, i), "");
    return whole;
}

/* False unless the vector is made by inserting each element. */
static bool find_sums(LLVMValueRef vector, struct sums *sums)
{
    *sums = (struct sums){LLVMTypeOf(vector), .count = LLVMGetVectorSize(LLVMTypeOf(vector))};
    unsigned found = 0;
    for (int64_t index; LLVMIsAInsertElementInst(vector); vector = LLVMGetOperand(vector, 0)) {
        if (!integer_constant(LLVMGetOperand(vector, 2), &index) ||
            (uint64_t)index >= sums->count || sums->at[index])
            return false;
        sums->at[index] = LLVMGetOperand(vector, 1);
        found++;
    }
    return found == sums->count;
}

/* A sum that is taken from its array early would have to be carried after all. */
static void move_to_users(struct unit *unit, LLVMValueRef element)
{
    value_list users = {0};
    FOR_USERS (user, element)
        if (!LLVMIsAPHINode(user) &&
            LLVMGetInstructionParent(user) != LLVMGetInstructionParent(element))
            PUSH(&users, user);
    for (size_t i = 0; i < users.count; i++) {
        build_before(unit, users.items[i]);
        replace_operand(users.items[i], element,
                        LLVMBuildExtractElement(unit->builder, LLVMGetOperand(element, 0),
                                                LLVMGetOperand(element, 1), ""));
    }
    array_free(&users);
}

static void join_in(struct unit *unit, LLVMValueRef function)
{
    struct map types = {0};
    FOR_INSTRUCTIONS (product, function) {
        struct sums sums;
        if (!calls_primitive(product, PRIMITIVE_MATRIX) ||
            !find_sums(LLVMGetOperand(product, MATRIX_SUMS), &sums))
            continue;
        LLVMSetOperand(product, MATRIX_SUMS, join(unit, &sums, product));
        MAP_PUT(&types, sums.type, product);
    }
    if (types.count) {
        FOR_INSTRUCTIONS (element, function)
            if (LLVMIsAExtractElementInst(element) &&
                map_get(&types, LLVMTypeOf(LLVMGetOperand(element, 0))))
                move_to_users(unit, element);
        unit_run_llvm_on(unit, function, "adce");
    }
    map_free(&types);
}

void join_matrix_sums(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        join_in(unit, function);
}
