/* Whether a kernel could tell through global memory that the lanes of a wave have parted. It could
 * if one lane's access meets another lane's later one, and one of them writes. So this sorts the
 * accesses by the object that they reach, and asks of each object whether that can happen.
 *
 * Different arguments count as different objects, and the runtime tests that at each launch. A
 * pointer of any other origin may reach any object. */
#include "compiler/cpu/analysis/lockstep.h"

#include "abi/primitives.h"
#include "compiler/cpu/analysis/deferral.h"
#include "compiler/cpu/analysis/linear.h"
#include "compiler/cpu/analysis/own_rows.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/pointer_origins.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Target.h>

struct touch {
    const struct analysis *analysis;
    LLVMValueRef instruction;
    bool writes;
};

struct object {
    LLVMValueRef variable; /* or NULL */
    int64_t argument;      /* where its pointer lies among the arguments' bytes, or NO_ARGUMENT */
    ARRAY(struct touch) touches;
    bool written;
};

struct survey {
    const struct plan *plan;
    ARRAY(struct object)
    objects;              /* the one with neither variable nor argument is of unknown origin */
    struct map functions; /* that have been surveyed whole */
    bool writes_shared;
};

static void add_touch(struct survey *survey, struct touch touch, LLVMValueRef variable,
                      int64_t argument)
{
    size_t i = 0;
    while (i < survey->objects.count && (survey->objects.items[i].variable != variable ||
                                         survey->objects.items[i].argument != argument))
        i++;
    if (i == survey->objects.count)
        PUSH(&survey->objects, (struct object){.variable = variable, .argument = argument});
    PUSH(&survey->objects.items[i].touches, touch);
    survey->objects.items[i].written |= touch.writes;
}

static bool is_read_only(LLVMValueRef object)
{
    if (LLVMIsAGlobalVariable(object))
        return LLVMIsGlobalConstant(object) || space_of(object) == SPACE_CONSTANT;
    return space_of(object) == SPACE_CONSTANT;
}

static void follow_touch(struct survey *survey, struct touch touch, LLVMValueRef pointer)
{
    const struct unit *unit = survey->plan->unit;
    value_list origins = pointer_origins(pointer);
    for (size_t i = 0; i < origins.count; i++) {
        LLVMValueRef root = origins.items[i];
        survey->writes_shared |= touch.writes && space_of(root) == SPACE_SHARED;
        if (is_block_memory(root) || is_read_only(root))
            continue;
        if (LLVMIsAGlobalVariable(root))
            add_touch(survey, touch, root, NO_ARGUMENT);
        else
            add_touch(survey, touch, NULL,
                      kernel_arg_place(unit, unit->kernel, survey->plan->arguments, root));
    }
    array_free(&origins);
}

static bool ends_printf(LLVMValueRef instruction)
{
    int64_t service;
    return calls_primitive(instruction, PRIMITIVE_SERVICE) &&
           integer_constant(LLVMGetOperand(instruction, 0), &service) &&
           service == SERVICE_PRINTF_END;
}

static void survey_instruction(struct survey *survey, const struct analysis *analysis,
                               LLVMValueRef instruction)
{
    struct touch write = {analysis, instruction, true}, read = {analysis, instruction, false};
    if (address_of(instruction)) {
        follow_touch(survey, LLVMIsALoadInst(instruction) ? read : write, address_of(instruction));
    } else if (LLVMIsAMemIntrinsic(instruction)) {
        follow_touch(survey, write, LLVMGetOperand(instruction, 0));
        if (is_pointer(LLVMTypeOf(LLVMGetOperand(instruction, 1))))
            follow_touch(survey, read, LLVMGetOperand(instruction, 1));
    } else if (ends_printf(instruction)) {
        add_touch(survey, write, callee_of(instruction), NO_ARGUMENT); /* the output */
    }
}

static bool happens_once(const struct object *object)
{
    struct touch touch = object->touches.items[0];
    return object->touches.count == 1 && is_kernel(touch.analysis->function) &&
           !flow_node(&touch.analysis->flow, LLVMGetInstructionParent(touch.instruction))->loop;
}

static bool order_is_immaterial(const struct object *object)
{
    for (size_t i = 0; i < object->touches.count; i++) {
        LLVMValueRef instruction = object->touches.items[i].instruction;
        if (!is_blind_update(instruction) ||
            !is_same_update(instruction, object->touches.items[0].instruction))
            return false;
    }
    return true;
}

static bool each_lane_has_its_own(const struct object *object)
{
    const struct analysis *analysis = object->touches.items[0].analysis;
    struct linear first = {0};
    int64_t start = INT64_MAX, end = INT64_MIN;
    for (size_t i = 0; i < object->touches.count; i++) {
        LLVMValueRef access = object->touches.items[i].instruction;
        if (!address_of(access) || !is_kernel(function_of(access)))
            return false;
        struct linear address = linear_form(analysis, address_of(access));
        first = i ? first : address;
        if (!differ_by_constant(first, address) || llabs(address.constant) > SMALL_OFFSET)
            return false;
        int64_t size = (int64_t)LLVMStoreSizeOfType(analysis->plan->layout, accessed_type(access));
        start = address.constant < start ? address.constant : start;
        end = address.constant + size > end ? address.constant + size : end;
    }
    return lanes_keep_apart(analysis, first, end - start);
}

static bool each_lane_has_its_row(const struct object *object)
{
    struct own_row first = {0};
    for (size_t i = 0; i < object->touches.count; i++) {
        struct touch touch = object->touches.items[i];
        if (!address_of(touch.instruction) || !is_kernel(touch.analysis->function))
            return false;
        struct own_row row = find_own_row(touch.analysis, touch.instruction);
        first = i ? first : row;
        if (!is_same_row(first, row))
            return false;
    }
    return true;
}

static bool lanes_may_meet_in(const struct object *object)
{
    return object->written && !happens_once(object) && !order_is_immaterial(object) &&
           !each_lane_has_its_own(object) && !each_lane_has_its_row(object);
}

static void survey_function(struct survey *survey, LLVMValueRef function);

static void survey_subtree(struct survey *survey, const struct analysis *analysis,
                           const struct node *root)
{
    for (unsigned i = root->index; i < root->end; i++) {
        FOR_BLOCK (instruction, analysis->flow.nodes[i]->block) {
            survey_instruction(survey, analysis, instruction);
            if (callee_of(instruction))
                survey_function(survey, callee_of(instruction));
        }
    }
}

static void survey_function(struct survey *survey, LLVMValueRef function)
{
    const struct analysis *analysis = map_get(&survey->plan->analyses, function);
    if (!analysis || map_get(&survey->functions, function))
        return;
    MAP_PUT(&survey->functions, function, function);
    survey_subtree(survey, analysis, analysis->flow.nodes[0]);
}

static void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->objects.count; i++)
        array_free(&survey->objects.items[i].touches);
    array_free(&survey->objects);
    map_free(&survey->functions);
}

static bool overlap_matters(const struct survey *survey)
{
    bool any_written = false;
    for (size_t i = 0; i < survey->objects.count; i++)
        any_written |= survey->objects.items[i].written;
    return any_written && survey->objects.count > 1;
}

static bool is_unknown(const struct object *object)
{
    return !object->variable && object->argument == NO_ARGUMENT;
}

void plan_lockstep(const struct unit *unit)
{
    struct plan *plan = unit->plan;
    struct survey survey = {.plan = plan};
    survey_function(&survey, unit->kernel);
    bool overlap = overlap_matters(&survey);
    for (size_t i = 0; i < survey.objects.count; i++) {
        const struct object *object = &survey.objects.items[i];
        bool is_argument = object->argument != NO_ARGUMENT;
        bool may_be_another = is_argument ? plan->options->arguments_overlap : is_unknown(object);
        plan->needs_lockstep |= lanes_may_meet_in(object) || (overlap && may_be_another);
        if (overlap && is_argument)
            PUSH(&plan->apart, (struct apart_pointer){(uint32_t)object->argument, object->written});
    }
    plan->needs_lockstep |= plan->apart.count > MAX_APART;
    survey_free(&survey);
}

bool is_relaxed_store(LLVMValueRef instruction)
{
    bool exchanges = LLVMIsAAtomicRMWInst(instruction) && !LLVMGetFirstUse(instruction) &&
                     LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
    return (exchanges || LLVMIsAStoreInst(instruction)) && !LLVMGetVolatile(instruction) &&
           LLVMGetOrdering(instruction) == LLVMAtomicOrderingMonotonic;
}

static bool has_plain_store(const struct object *object)
{
    for (size_t i = 0; i < object->touches.count; i++) {
        struct touch touch = object->touches.items[i];
        if (touch.writes && !LLVMIsAtomic(touch.instruction) && !ends_printf(touch.instruction))
            return true;
    }
    return false;
}

/* Such lanes are added up by wave, and would round differently one by one. */
static bool has_common_sum(const struct object *object)
{
    for (size_t i = 0; i < object->touches.count; i++) {
        struct touch touch = object->touches.items[i];
        if (is_common_sum(touch.analysis, touch.instruction))
            return true;
    }
    return false;
}

struct meeting lanes_meet_in(const struct analysis *analysis, const struct node *root)
{
    const struct plan *plan = analysis->plan;
    struct survey survey = {.plan = plan};
    survey_subtree(&survey, analysis, root);
    struct meeting meeting = {.is_seen = survey.writes_shared};
    bool overlap = overlap_matters(&survey), has_argument = false, stores_by_name = false;
    for (size_t i = 0; i < survey.objects.count; i++) {
        const struct object *object = &survey.objects.items[i];
        bool is_in_sight = has_plain_store(object) && !is_unknown(object);
        bool meets = lanes_may_meet_in(object);
        meeting.is_seen |= meets && is_in_sight;
        meeting.is_unseen |= meets || has_common_sum(object) || (overlap && is_unknown(object));
        has_argument |= object->argument != NO_ARGUMENT;
        stores_by_name |= is_in_sight;
    }
    survey_free(&survey);
    if (!overlap || !has_argument)
        return meeting;
    if (plan->options->arguments_overlap || plan->apart.count > MAX_APART) {
        meeting.is_seen |= stores_by_name;
        meeting.is_unseen = true;
    } else {
        meeting.if_arguments_overlap = stores_by_name || !meeting.is_unseen;
    }
    return meeting;
}
