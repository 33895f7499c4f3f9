/* Gives each pointer that is used the bounds of the object that it came from, and its offset in
 * that object. Both follow the pointer through arithmetic, phis and selects. A pointer that comes
 * from memory, an integer or a call is looked up by its value. The offset is plain integer
 * arithmetic, so LLVM removes the tests that it can prove, and local arrays do not escape. */
#include "compiler/cpu/check/checker.h"

#include "compiler/ir/build.h"
#include "compiler/ir/kernel_args.h"
#include "compiler/ir/primitive.h"

struct provenance {
    LLVMValueRef bounds, offset;
};

static LLVMValueRef declaration_of(struct checker *c, LLVMValueRef array)
{
    FOR_USERS (user, array) {
        if (calls(user, "llvm.lifetime.start")) {
            uint32_t site = site_add(c, user, (struct check_site){.action = ACTION_OTHER});
            return constant_global(c->unit, "check.site", site_constant(c, site));
        }
    }
    return LLVMConstNull(pointer_type(c->unit));
}

static LLVMTypeRef argument_type(LLVMValueRef argument)
{
    LLVMValueRef function = LLVMGetParamParent(argument);
    return is_kernel(function) ? kernel_arg_byref_type(function, parameter_number(argument)) : NULL;
}

/* Returns NULL unless the compiler knows the object that starts at `root`. */
static LLVMValueRef make_static_bounds(struct checker *c, LLVMValueRef root)
{
    struct unit *unit = c->unit;
    LLVMValueRef about = LLVMConstNull(pointer_type(unit));
    enum check_bounds_kind kind;
    uint64_t size;
    if (LLVMIsAAllocaInst(root)) {
        int64_t count = 1;
        integer_constant(LLVMGetOperand(root, 0), &count);
        kind = BOUNDS_PRIVATE;
        size = LLVMABISizeOfType(c->unit->layout, LLVMGetAllocatedType(root)) * (uint64_t)count;
        about = declaration_of(c, root);
    } else if (LLVMIsAGlobalVariable(root) && !LLVMIsDeclaration(root)) {
        kind = space_of(root) == SPACE_SHARED ? BOUNDS_SHARED : BOUNDS_GLOBAL;
        size = LLVMABISizeOfType(c->unit->layout, LLVMGlobalGetValueType(root));
        about = constant_string(unit, name_of(root));
    } else if (LLVMIsAArgument(root) && argument_type(root)) {
        kind = BOUNDS_ARGUMENT;
        size = LLVMABISizeOfType(c->unit->layout, argument_type(root));
    } else {
        return NULL;
    }
    LLVMValueRef fields[] = {const_int(unit, 64, 0), const_int(unit, 64, (int64_t)size),
                             const_int(unit, 64, kind), about};
    return constant_global(unit, "check.bounds",
                           LLVMConstStructInContext(unit->context, fields, 4, false));
}

static LLVMValueRef static_bounds(struct checker *c, LLVMValueRef root)
{
    LLVMValueRef bounds = map_get(&c->static_bounds, root);
    if (!bounds && (bounds = make_static_bounds(c, root)))
        MAP_PUT(&c->static_bounds, root, bounds);
    return bounds;
}

static LLVMValueRef load_bound(struct checker *c, LLVMValueRef bounds, size_t field)
{
    if (LLVMIsAGlobalVariable(bounds))
        return LLVMGetAggregateElement(LLVMGetInitializer(bounds), field / sizeof(uint64_t));
    LLVMValueRef address =
        build_byte_offset(c->unit, bounds, const_int(c->unit, 64, (int64_t)field));
    LLVMValueRef load = LLVMBuildLoad2(c->builder, int_type(c->unit, 64), address, "");
    LLVMSetAlignment(load, 1); /* or LLVM could not move it */
    /* A kernel's own free empties the bounds. */
    if (!options_of(c->unit)->frees || field != offsetof(struct check_bounds, size))
        mark_invariant(c->unit, load);
    return load;
}

void mark_lookup(LLVMValueRef function)
{
    mark_pure(function);
    add_attribute(function, LLVMAttributeFunctionIndex, "speculatable", 0);
    add_attribute(function, LLVMAttributeReturnIndex, "dereferenceable",
                  sizeof(struct check_bounds));
}

static LLVMValueRef build_lookup(struct checker *c, enum primitive_id lookup,
                                 LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef call =
        build_call(c->unit, primitive_name(lookup), pointer_type(c->unit), arguments, count);
    mark_lookup(callee_of(call));
    return call;
}

static struct provenance look_up(struct checker *c, LLVMValueRef root)
{
    build_after(c, root);
    if (LLVMIsAGlobalVariable(root) && space_of(root) == SPACE_SHARED)
        return (struct provenance){build_lookup(c, PRIMITIVE_CHECK_DYNAMIC, NONE),
                                   const_int(c->unit, 64, 0)};
    LLVMValueRef address =
        LLVMBuildPtrToInt(c->builder, build_flat(c, root), int_type(c->unit, 64), "");
    LLVMValueRef bounds = build_lookup(c, PRIMITIVE_CHECK_FIND, VALUES(address));
    LLVMValueRef base = load_bound(c, bounds, offsetof(struct check_bounds, base));
    return (struct provenance){bounds, LLVMBuildSub(c->builder, address, base, "")};
}

static LLVMValueRef add_terms(struct checker *c, LLVMValueRef offset, LLVMValueRef pointer)
{
    struct gep gep = gep_terms(c->unit->layout, pointer);
    LLVMValueRef sum = const_int(c->unit, 64, gep.constant);
    for (unsigned i = 0; i < gep.count; i++) {
        LLVMValueRef index =
            LLVMBuildIntCast2(c->builder, gep.terms[i].index, LLVMTypeOf(sum), true, "");
        index = LLVMBuildMul(c->builder, index, const_int(c->unit, 64, gep.terms[i].scale), "");
        sum = LLVMBuildAdd(c->builder, index, sum, "");
    }
    return LLVMBuildAdd(c->builder, offset, sum, "");
}

static struct provenance provenance_of(struct checker *c, LLVMValueRef pointer);

static void follow_phi(struct checker *c, LLVMValueRef phi, struct provenance *out)
{
    build_before(c->unit, phi);
    out->bounds = LLVMBuildPhi(c->builder, pointer_type(c->unit), "");
    out->offset = LLVMBuildPhi(c->builder, int_type(c->unit, 64), "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        struct provenance incoming = provenance_of(c, LLVMGetIncomingValue(phi, i));
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(out->bounds, &incoming.bounds, &block, 1);
        LLVMAddIncoming(out->offset, &incoming.offset, &block, 1);
    }
}

static struct provenance derive(struct checker *c, LLVMValueRef pointer)
{
    switch (opcode_of(pointer)) {
    case LLVMAddrSpaceCast:
    case LLVMFreeze: return provenance_of(c, LLVMGetOperand(pointer, 0));
    case LLVMGetElementPtr: {
        struct provenance base = provenance_of(c, LLVMGetOperand(pointer, 0));
        if (LLVMIsAInstruction(pointer))
            build_after(c, pointer);
        else
            build_after(c, base.offset);
        return (struct provenance){base.bounds, add_terms(c, base.offset, pointer)};
    }
    case LLVMSelect: {
        struct provenance a = provenance_of(c, LLVMGetOperand(pointer, 1));
        struct provenance b = provenance_of(c, LLVMGetOperand(pointer, 2));
        LLVMValueRef condition = LLVMGetOperand(pointer, 0);
        build_after(c, pointer);
        return (struct provenance){LLVMBuildSelect(c->builder, condition, a.bounds, b.bounds, ""),
                                   LLVMBuildSelect(c->builder, condition, a.offset, b.offset, "")};
    }
    default: break;
    }
    LLVMValueRef bounds = static_bounds(c, pointer);
    if (bounds)
        return (struct provenance){bounds, const_int(c->unit, 64, 0)};
    return look_up(c, LLVMIsUndef(pointer) ? LLVMConstNull(pointer_type(c->unit)) : pointer);
}

static struct provenance provenance_of(struct checker *c, LLVMValueRef pointer)
{
    struct provenance *known = map_get(&c->provenances, pointer);
    if (known)
        return *known;
    known = ALLOCATE(struct provenance, 1);
    /* Every cycle passes through a phi, which is known before its inputs are. */
    if (!LLVMIsAPHINode(pointer))
        *known = derive(c, pointer);
    MAP_PUT(&c->provenances, pointer, known);
    if (LLVMIsAPHINode(pointer))
        follow_phi(c, pointer, known);
    return *known;
}

LLVMValueRef offset_in_object(struct checker *c, LLVMValueRef pointer)
{
    return provenance_of(c, pointer).offset;
}

bool is_texel(LLVMValueRef pointer)
{
    return calls(base_object(pointer), "__rosehip_surface_address");
}

/* Goes back past the steps that keep the alignment. What is left is mostly the same in all lanes
 * and in all rounds of a loop. */
static LLVMValueRef deciding_alignment(const struct checker *c, LLVMValueRef pointer,
                                       uint32_t align)
{
    while (opcode_of(pointer) == LLVMAddrSpaceCast ||
           (opcode_of(pointer) == LLVMGetElementPtr &&
            offset_bits(c->unit->layout, pointer) % align == 0))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

/* The first offset at which `size` bytes no longer fit. */
static LLVMValueRef build_limit(struct checker *c, LLVMValueRef bounds, LLVMValueRef size)
{
    LLVMValueRef end = load_bound(c, bounds, offsetof(struct check_bounds, size));
    end = build_by(c->unit, end, LLVMAdd, 1);
    int64_t known_end, known_size;
    if (integer_constant(end, &known_end) && integer_constant(size, &known_size) &&
        known_size >= 0 && known_size <= known_end)
        return const_int(c->unit, 64, known_end - known_size);
    return build_intrinsic(c->unit, "llvm.usub.sat", TYPES(LLVMTypeOf(end)), VALUES(end, size));
}

/* Whether it is true for the whole gang, so that no mask comes of it. If LLVM proves it, nothing is
 * left of the test. */
static LLVMValueRef build_holds(struct checker *c, LLVMValueRef condition)
{
    LLVMTypeRef type = LLVMTypeOf(condition);
    LLVMValueRef holds =
        build_call(c->unit, primitive_name(PRIMITIVE_CHECK_HOLDS), type, VALUES(condition));
    mark_pure(callee_of(holds));
    LLVMValueRef is_proved =
        build_intrinsic(c->unit, "llvm.is.constant", TYPES(type), VALUES(condition));
    return LLVMBuildSelect(c->builder, is_proved, condition, holds, "");
}

LLVMValueRef build_bounds_test(struct checker *c, LLVMValueRef access, uint32_t site,
                               LLVMValueRef pointer, LLVMValueRef size, bool is_alone)
{
    struct unit *unit = c->unit;
    LLVMBuilderRef builder = c->builder;
    if (is_texel(pointer))
        return NULL;
    uint32_t align = c->sites.items[site].align;
    struct provenance from = provenance_of(c, pointer);
    LLVMValueRef start = provenance_of(c, deciding_alignment(c, pointer, align)).offset;
    build_before(unit, access);
    start = LLVMBuildAdd(builder, load_bound(c, from.bounds, offsetof(struct check_bounds, base)),
                         start, "");
    LLVMValueRef aligned = LLVMBuildIsNull(builder, build_by(unit, start, LLVMAnd, align - 1), "");
    LLVMValueRef limit = LLVMBuildSelect(builder, aligned, build_limit(c, from.bounds, size),
                                         const_int(unit, 64, 0), "");
    LLVMValueRef sound = LLVMBuildICmp(builder, LLVMIntULT, from.offset, limit, "");
    if (sound == const_int(unit, 1, 1))
        return NULL;
    sound = build_holds(c, sound);
    LLVMValueRef doubtful = LLVMBuildNot(builder, sound, "");
    LLVMValueRef verdict = build_service(
        c, CHECK_FAULT, site,
        (struct operands){.address = from.bounds, .value = from.offset, .size = size});
    LLVMValueRef excused = LLVMBuildIsNotNull(builder, verdict, "");
    /* A copy of the access for sound gangs has no mask but their own. */
    PUSH(&c->guards, (struct guard){verdict, is_alone ? access : verdict, doubtful, is_alone});
    return is_alone ? excused : LLVMBuildOr(builder, sound, excused, "");
}
