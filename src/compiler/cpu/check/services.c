/* Widens the checker's calls. Each becomes one call of the runtime for the whole gang, with the
 * lanes' operands in a struct check_lanes. */
#include "compiler/cpu/check/check.h"

#include "compiler/cpu/check/checker.h"
#include "compiler/cpu/gang/environment.h"
#include "compiler/cpu/gang/lanes.h"
#include "compiler/cpu/gang/mask.h"
#include "compiler/cpu/gang/values.h"

static LLVMValueRef load_pointer(struct unit *unit, LLVMValueRef object, size_t offset)
{
    LLVMValueRef address = build_byte_offset(unit, object, const_int(unit, 64, (int64_t)offset));
    LLVMValueRef load = LLVMBuildLoad2(unit->builder, pointer_type(unit), address, "");
    mark_invariant(unit, load);
    return load;
}

static LLVMValueRef find_services(struct unit *unit, LLVMValueRef launch)
{
    return load_pointer(unit, load_pointer(unit, launch, offsetof(struct cpu_launch, check)), 0);
}

/* Loaded on entry, from where LLVM can move it out of the loop over blocks. */
static LLVMValueRef service_at(struct widener *w, size_t offset)
{
    struct position position = move_to_end_of(w, w->entry);
    LLVMValueRef function =
        load_pointer(w->unit, find_services(w->unit, environment_load(w, ENV_LAUNCH)), offset);
    move_back(w, position);
    return function;
}

static LLVMValueRef call_pure(struct widener *w, size_t offset, LLVMValueRef *arguments,
                              unsigned count)
{
    LLVMValueRef call = build_indirect_call(w->unit, service_at(w, offset), pointer_type(w->unit),
                                            arguments, count);
    mark_pure(call);
    return call;
}

static LLVMValueRef lanes_field(struct widener *w, size_t offset)
{
    if (!w->check_lanes)
        w->check_lanes =
            stack_memory(w, LLVMArrayType2(int_type(w->unit, 8), sizeof(struct check_lanes)));
    return build_byte_offset(w->unit, w->check_lanes, const_int(w->unit, 64, (int64_t)offset));
}

#define FIELD(w, name) lanes_field(w, offsetof(struct check_lanes, name))

static LLVMValueRef part_of(struct widener *w, LLVMValueRef array, LLVMTypeRef vector, unsigned p)
{
    return LLVMBuildGEP2(w->builder, vector, array, VALUES(const_int(w->unit, 32, p)), "");
}

static void put(struct widener *w, LLVMValueRef array, LLVMValueRef value)
{
    for (unsigned p = 0; p < w->plan->parts && !LLVMIsPoison(value); p++) {
        LLVMValueRef vector = get_vector(w, value, p);
        LLVMSetAlignment(
            LLVMBuildStore(w->builder, vector, part_of(w, array, LLVMTypeOf(vector), p)), 8);
    }
}

static LLVMValueRef take(struct widener *w, LLVMValueRef array, LLVMTypeRef element, unsigned p)
{
    LLVMTypeRef type = vector_type(w, element);
    LLVMValueRef load = LLVMBuildLoad2(w->builder, type, part_of(w, array, type, p), "");
    LLVMSetAlignment(load, 8);
    return load;
}

static void put_bits(struct widener *w, LLVMValueRef field, const struct mask *mask)
{
    LLVMBuildStore(w->builder, mask_bits(w, mask), field);
}

/* Compares each lane's address with its neighbour's, which is cheapest while they are vectors. */
static void put_runs(struct widener *w, LLVMValueRef address, uint32_t size)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = vector_type(w, int_type(w->unit, 64));
    if (is_uniform(shape(w, address))) {
        LLVMBuildStore(builder, const_int(w->unit, 64, 0), FIELD(w, follows));
        LLVMBuildStore(builder, const_int(w->unit, 64, -1), FIELD(w, repeats));
        return;
    }
    int64_t previous_lanes[MAX_LANES];
    for (unsigned lane = 0; lane < w->plan->lanes; lane++)
        previous_lanes[lane] = w->plan->lanes + lane - 1;
    LLVMValueRef order = const_lanes(w, int_type(w->unit, 32), previous_lanes);
    LLVMValueRef earlier = LLVMConstNull(type);
    struct mask follows = {0}, repeats = {0};
    FOR_PARTS (p, w) {
        LLVMValueRef own = LLVMBuildFreeze(
            builder, LLVMBuildPtrToInt(builder, get_vector(w, address, p), type, ""), "");
        LLVMValueRef step = LLVMBuildSub(
            builder, own, LLVMBuildShuffleVector(builder, earlier, own, order, ""), "");
        follows.part[p] = LLVMBuildICmp(builder, LLVMIntEQ, step, int_like(type, size), "");
        repeats.part[p] = LLVMBuildIsNull(builder, step, "");
        earlier = own;
    }
    put_bits(w, FIELD(w, follows), &follows);
    put_bits(w, FIELD(w, repeats), &repeats);
}

static void put_tainted(struct widener *w, LLVMValueRef taint)
{
    struct mask tainted = {0};
    FOR_PARTS (p, w)
        tainted.part[p] = LLVMBuildFreeze(
            w->builder, LLVMBuildIsNotNull(w->builder, get_vector(w, taint, p), ""), "");
    put_bits(w, FIELD(w, tainted), &tainted);
}

static LLVMValueRef call_for_gang(struct widener *w, int64_t service, LLVMValueRef site)
{
    size_t offset = offsetof(struct check_services, gang) + (size_t)service * sizeof(void *);
    LLVMValueRef thread =
        LLVMBuildMul(w->builder, w->gang, const_int(w->unit, 32, gang_size(w->plan)), "");
    return build_indirect_call(w->unit, service_at(w, offset), int_type(w->unit, 64),
                               VALUES(thread, site, mask_bits(w, &w->mask), lanes_field(w, 0)));
}

void widen_check_find(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef results[MAX_PARTS], address = LLVMGetOperand(call, 0);
    if (is_uniform(shape(w, call))) {
        results[0] =
            call_pure(w, offsetof(struct check_services, find), VALUES(get_scalar(w, address, 0)));
    } else {
        put(w, FIELD(w, addresses), address);
        call_for_gang(w, CHECK_FIND, const_int(w->unit, 32, 0));
        FOR_PARTS (p, w)
            results[p] = take(w, FIELD(w, addresses), LLVMTypeOf(call), p);
    }
    set_items(w, call, results);
}

/* `bits` are the lanes with a result other than 0: their taint after an access, else 1. */
static void set_result(struct widener *w, LLVMValueRef call, LLVMValueRef bits, bool taints)
{
    LLVMBuilderRef builder = w->builder;
    LLVMTypeRef type = LLVMTypeOf(call);
    LLVMValueRef results[MAX_PARTS];
    if (is_uniform(shape(w, call))) {
        LLVMValueRef any = LLVMBuildIsNotNull(builder, bits, "");
        LLVMValueRef lane =
            build_intrinsic(w->unit, "llvm.cttz", TYPES(LLVMTypeOf(bits)),
                            VALUES(mask_bits(w, &w->mask), const_int(w->unit, 1, 1)));
        LLVMValueRef value =
            taints ? read_lane(w, FIELD(w, taints), type, lane) : int_like(type, 1);
        results[0] = LLVMBuildSelect(builder, any, value, int_like(type, 0), "");
    } else {
        struct mask lanes = mask_from_bits(w, bits);
        FOR_PARTS (p, w) {
            LLVMValueRef value =
                taints ? take(w, FIELD(w, taints), type, p) : int_like(vector_type(w, type), 1);
            results[p] = LLVMBuildSelect(builder, lanes.part[p], value,
                                         LLVMConstNull(LLVMTypeOf(value)), "");
        }
    }
    set_items(w, call, results);
}

static uint32_t size_at_site(const struct widener *w, int64_t site)
{
    enum { SIZE_FIELD = 5 };
    LLVMValueRef sites = LLVMGetInitializer(LLVMGetNamedGlobal(w->unit->module, CHECK_SITES));
    return (uint32_t)LLVMConstIntGetZExtValue(
        LLVMGetAggregateElement(LLVMGetAggregateElement(sites, (unsigned)site), SIZE_FIELD));
}

void widen_check_gang(struct widener *w, LLVMValueRef call)
{
    int64_t service, site;
    if (!integer_constant(LLVMGetOperand(call, OPERAND_SERVICE), &service) ||
        !integer_constant(LLVMGetOperand(call, OPERAND_SITE), &site))
        fail_at(call, "internal: two checks were merged");
    LLVMValueRef address = LLVMGetOperand(call, OPERAND_ADDRESS);
    LLVMValueRef taint = LLVMGetOperand(call, OPERAND_TAINT);
    put(w, FIELD(w, addresses), address);
    put(w, FIELD(w, values), LLVMGetOperand(call, OPERAND_VALUE));
    put(w, FIELD(w, sizes), LLVMGetOperand(call, OPERAND_SIZE));
    if (service >= CHECK_USE || !LLVMIsNull(taint))
        put(w, FIELD(w, taints), taint);
    if (service == CHECK_ACCESS) {
        put_runs(w, address, size_at_site(w, site));
        put_tainted(w, taint);
    }
    if (service >= CHECK_BARRIER)
        LLVMBuildStore(w->builder, const_int(w->unit, 64, is_uniform(shape(w, taint))),
                       FIELD(w, repeats));
    LLVMValueRef bits = call_for_gang(w, service, LLVMGetOperand(call, OPERAND_SITE));
    if (LLVMGetFirstUse(call))
        set_result(w, call, bits, service == CHECK_ACCESS);
}

void widen_check_dynamic(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef bounds = call_pure(w, offsetof(struct check_services, dynamic_shared), NONE);
    set_items(w, call, &bounds);
}

/* A struct check_table. */
static LLVMValueRef build_table(struct unit *unit)
{
    const struct plan *plan = unit->plan;
    LLVMTypeRef word = int_type(unit, 32);
    LLVMTypeRef type =
        LLVMStructTypeInContext(unit->context, TYPES(pointer_type(unit), word, word), false);
    value_list variables = {0};
    uint64_t static_size = plan->shared_bytes;
    bool has_dynamic = false;
    FOR_GLOBALS (variable, unit->module) {
        const uint64_t *offset = map_get(&plan->shared, variable);
        if (!offset)
            continue;
        uint64_t size = LLVMABISizeOfType(plan->layout, LLVMGlobalGetValueType(variable));
        if (LLVMIsDeclaration(variable)) {
            has_dynamic = true;
            static_size = *offset;
            continue;
        }
        LLVMValueRef fields[] = {constant_string(unit, name_of(variable)),
                                 int_like(word, (int64_t)*offset), int_like(word, (int64_t)size)};
        PUSH(&variables, LLVMConstStructInContext(unit->context, fields, 3, false));
    }
    LLVMValueRef fields[] = {
        constant_string(unit, name_of(unit->kernel)),
        LLVMGetNamedGlobal(unit->module, CHECK_SITES),
        constant_global(unit, "check.shared",
                        LLVMConstArray2(type, variables.items, variables.count)),
        int_like(word, (int64_t)variables.count),
        int_like(word, (int64_t)static_size),
        int_like(word, has_dynamic),
        int_like(word, unit->wave_size)};
    LLVMSetLinkage(fields[1], LLVMPrivateLinkage);
    array_free(&variables);
    return constant_global(
        unit, "check.table",
        LLVMConstStructInContext(unit->context, fields, COUNT_OF(fields), false));
}

void build_check_begin(struct unit *unit, LLVMValueRef launch, LLVMValueRef shared)
{
    LLVMValueRef begin =
        load_pointer(unit, find_services(unit, launch), offsetof(struct check_services, begin));
    build_indirect_call(unit, begin, void_type(unit), VALUES(launch, build_table(unit), shared));
}

void build_check_begin_block(struct unit *unit, LLVMValueRef launch)
{
    if (!(options_of(unit)->checks & ~CHECK_MEMORY))
        return;
    LLVMValueRef begin = load_pointer(unit, find_services(unit, launch),
                                      offsetof(struct check_services, begin_block));
    build_indirect_call(unit, begin, void_type(unit), NONE);
}
