#include "compiler/cpu/check/pins.h"

#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>

#define PIN "rosehip.pin"

void pin_arrays(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (array, function) {
            if (!LLVMIsAAllocaInst(array) || !LLVMIsConstant(LLVMGetOperand(array, 0)) ||
                LLVMGetTypeKind(LLVMGetAllocatedType(array)) != LLVMArrayTypeKind)
                continue;
            build_past_declarations(unit, array);
            build_call(unit, PIN, void_type(unit), VALUES(array));
        }
    }
}

static bool leaves_array(const struct unit *unit, LLVMValueRef pointer, int64_t offset,
                         uint64_t size)
{
    FOR_USERS (user, pointer) {
        if (address_of(user) == pointer) {
            uint64_t width = LLVMStoreSizeOfType(unit->layout, accessed_type(user));
            if (offset < 0 || (uint64_t)offset + width > size)
                return true;
        } else if (opcode_of(user) == LLVMAddrSpaceCast) {
            if (leaves_array(unit, user, offset, size))
                return true;
        } else if (opcode_of(user) == LLVMGetElementPtr) {
            struct gep gep = gep_terms(unit->layout, user);
            if (!gep.count && leaves_array(unit, user, offset + gep.constant, size))
                return true;
        }
    }
    return false;
}

void unpin_sound_arrays(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module) {
        FOR_INSTRUCTIONS (pin, function) {
            if (!calls(pin, PIN))
                continue;
            LLVMValueRef array = LLVMGetOperand(pin, 0);
            if (!leaves_array(unit, array, 0, private_size(unit->layout, array)))
                LLVMInstructionEraseFromParent(pin);
        }
    }
}

void unpin_arrays(struct unit *unit)
{
    FOR_FUNCTIONS (function, unit->module)
        FOR_INSTRUCTIONS (pin, function)
            if (calls(pin, PIN))
                LLVMInstructionEraseFromParent(pin);
}
