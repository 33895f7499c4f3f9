/* Turns AMD's intrinsics into primitives. Most need no entry here: llvm.amdgcn.a.b becomes a call
 * of the library's __amdgcn_a_b, if there is one. */
#include "compiler/builtins/library.h"

#include "compiler/builtins/matrix_table.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/ir/primitive.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

static const char amd_prefix[] = "llvm.amdgcn.";

static void replace_by_ballot(struct library *library, LLVMValueRef call, LLVMValueRef condition)
{
    struct unit *unit = library->unit;
    LLVMValueRef mask = call_with_bits(unit, library_declare(library, "__amdgcn_vote"), &condition);
    replace_instruction(call, reinterpret(unit, mask, LLVMTypeOf(call)));
}

/* The third operand of icmp and fcmp is a predicate in LLVM's own numbering. */
static void rewrite_icmp(struct library *library, LLVMValueRef call)
{
    unsigned long long predicate = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    if (predicate < LLVMIntEQ || predicate > LLVMIntSLE)
        fail_unsupported(library, call, "this condition of", "icmp");
    replace_by_ballot(library, call,
                      LLVMBuildICmp(library->unit->builder, (LLVMIntPredicate)predicate,
                                    LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), ""));
}

static void rewrite_fcmp(struct library *library, LLVMValueRef call)
{
    unsigned long long predicate = LLVMConstIntGetZExtValue(LLVMGetOperand(call, 2));
    if (predicate > LLVMRealPredicateTrue)
        fail_unsupported(library, call, "this condition of", "fcmp");
    replace_by_ballot(library, call,
                      LLVMBuildFCmp(library->unit->builder, (LLVMRealPredicate)predicate,
                                    LLVMGetOperand(call, 0), LLVMGetOperand(call, 1), ""));
}

/* Adds the bytes that a getelementptr steps over; false if they are not constant. */
static bool add_offset(struct unit *unit, LLVMValueRef gep, unsigned long long *offset)
{
    struct gep terms = gep_terms(LLVMGetModuleDataLayout(unit->module), gep);
    *offset += (unsigned long long)terms.constant;
    return !terms.count;
}

/* The dispatch packet and the implicit arguments are not in memory: each load from one asks the
 * library's reader for 8 bytes. */
struct launch_record {
    const char *reader;
    uint64_t known_words; /* bit n: the reader has bytes 8n to 8n + 7 */
};

enum { WORD_BYTES = 8, RECORD_WORDS = 64 };

static bool can_read(const struct launch_record *record, unsigned long long offset, unsigned bits)
{
    unsigned long long word = offset / WORD_BYTES;
    return word < RECORD_WORDS && (record->known_words >> word & 1) &&
           offset % WORD_BYTES * 8 + bits <= 64;
}

static void rewrite_field_loads(struct library *library, LLVMValueRef pointer,
                                unsigned long long offset, const struct launch_record *record)
{
    struct unit *unit = library->unit;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(pointer));) {
        LLVMValueRef user = LLVMGetUser(use);
        unsigned long long further = offset;
        if (LLVMIsALoadInst(user) && can_read(record, offset, type_bits(unit, LLVMTypeOf(user)))) {
            build_before(unit, user);
            LLVMValueRef start = const_int(unit, 32, (int64_t)(offset - offset % WORD_BYTES));
            LLVMValueRef bits =
                call_with_bits(unit, library_declare(library, "%s", record->reader), &start);
            LLVMValueRef shift = LLVMConstInt(LLVMTypeOf(bits), offset % WORD_BYTES * 8, false);
            bits = LLVMBuildLShr(unit->builder, bits, shift, "");
            replace_instruction(user, reinterpret(unit, bits, LLVMTypeOf(user)));
        } else if (LLVMIsAAddrSpaceCastInst(user) ||
                   (LLVMIsAGetElementPtrInst(user) && add_offset(unit, user, &further))) {
            rewrite_field_loads(library, user, further, record);
        } else {
            fail_unsupported(library, user, "anything but reading a size from",
                             "the launch record");
        }
    }
    LLVMInstructionEraseFromParent(pointer);
}

/* The sizes of the block and the grid. */
static void rewrite_dispatch(struct library *library, LLVMValueRef call)
{
    static const struct launch_record packet = {"__amdgcn_read_dispatch", 0x7};
    rewrite_field_loads(library, call, 0, &packet);
}

/* The same, the grid's offset and its number of axes, and the size of dynamic shared memory. */
static void rewrite_implicit_arguments(struct library *library, LLVMValueRef call)
{
    static const struct launch_record arguments = {"__amdgcn_read_implicit", 0x81e7};
    rewrite_field_loads(library, call, 0, &arguments);
}

/* The builtins that no call of the library can stand for. */
static const struct amd_intrinsic {
    const char *name;
    void (*rewrite)(struct library *library, LLVMValueRef call);
} amd_intrinsics[] = {
    {"llvm.amdgcn.icmp", rewrite_icmp},
    {"llvm.amdgcn.fcmp", rewrite_fcmp},
    {"llvm.amdgcn.dispatch.ptr", rewrite_dispatch},
    {"llvm.amdgcn.implicitarg.ptr", rewrite_implicit_arguments},
    {"llvm.amdgcn.s.getreg", rewrite_get_register},
    {"llvm.amdgcn.s.setreg", rewrite_set_register},
    {"llvm.amdgcn.s.sendmsg.rtn", rewrite_message},
};

/* Looks for a function under the intrinsic's full name, then with ever fewer of its types. */
static LLVMValueRef find_function(struct library *library, LLVMValueRef intrinsic)
{
    char name[96];
    snprintf(name, sizeof name, "%s", name_of(intrinsic) + strlen(amd_prefix));
    for (char *dot; (dot = strchr(name, '.'));)
        *dot = '_';
    for (;;) {
        LLVMValueRef function = library_declare(library, "__amdgcn_%s", name);
        char *last = strrchr(name, '_');
        if (function || !last || !is_type_name(last + 1) ||
            !LLVMIntrinsicIsOverloaded(LLVMGetIntrinsicID(intrinsic)))
            return function;
        *last = '\0';
    }
}

/* Lane moves take values of any size, and the library moves 32 bits at a time. */
static LLVMValueRef call_word_by_word(struct unit *unit, LLVMValueRef call, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMTypeOf(call);
    unsigned count = (type_bits(unit, type) + 31) / 32;
    LLVMTypeRef words = LLVMVectorType(int_type(unit, 32), count);
    LLVMValueRef result = LLVMGetPoison(words), arguments[MAX_OPERANDS];
    for (unsigned word = 0; word < count; word++) {
        LLVMValueRef index = const_int(unit, 32, word);
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
            arguments[i] = LLVMGetOperand(call, i);
            if (LLVMTypeOf(arguments[i]) == type)
                arguments[i] = LLVMBuildExtractElement(
                    unit->builder, reinterpret(unit, arguments[i], words), index, "");
        }
        LLVMValueRef moved = call_with_bits(unit, function, arguments);
        result = LLVMBuildInsertElement(unit->builder, result, moved, index, "");
    }
    return result;
}

static void call_library(struct library *library, LLVMValueRef call)
{
    struct unit *unit = library->unit;
    LLVMValueRef intrinsic = LLVMGetCalledValue(call), function = find_function(library, intrinsic);
    if (!function)
        fail_unsupported(library, call, "the builtin", name_of(intrinsic));
    LLVMTypeRef type = LLVMTypeOf(call);
    bool has_result = !is_void(type);
    LLVMValueRef result, arguments[MAX_OPERANDS];
    if (has_result && type_bits(unit, type) >
                          type_bits(unit, LLVMGetReturnType(LLVMGlobalGetValueType(function)))) {
        result = call_word_by_word(unit, call, function);
    } else {
        for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
            arguments[i] = LLVMGetOperand(call, i);
        result = call_with_bits(unit, function, arguments);
    }
    replace_instruction(call, has_result ? as_result(unit, result, type) : NULL);
}

void rewrite_intrinsic(struct library *library, LLVMValueRef call)
{
    if (primitive_of(call) || rewrite_math(library, call))
        return;
    for (size_t i = 0; i < COUNT_OF(amd_intrinsics); i++) {
        if (calls(call, amd_intrinsics[i].name)) {
            amd_intrinsics[i].rewrite(library, call);
            return;
        }
    }
    if (matrix_instruction_of(call))
        rewrite_matrix(library, call);
    else if (tensor_rewriter(call))
        tensor_rewriter(call)(library, call);
    else if (has_prefix(name_of(callee_of(call)), amd_prefix))
        call_library(library, call);
}
