/* Changing stacks. A context is the registers that a call preserves, pushed on its own stack.
 *
 * Each function starts with a landing pad, and is left with `ret`, which needs none, so all of it
 * suits branch target identification. The return address is saved as it came: a caller that has
 * signed its own finds the stack pointer as it left it. */
#include "base/machine/context.h"

#ifdef MACHINE_AARCH64

_Static_assert(offsetof(struct stack, top) == 0 && offsetof(struct cpu_kernel, run) == 0,
               "the assembly reads both");

#define LANDING_PAD "hint 34\n" /* `bti c`, which older CPUs pass over */
#define BEGIN(name)                                                                                \
    ".p2align 4; .globl " #name "; .hidden " #name "; .type " #name ", %function\n" #name          \
    ": .cfi_startproc\n" LANDING_PAD
#define END(name) ".cfi_endproc; .size " #name ", . - " #name "\n"

// clang-format off
#define MOVE_REGISTERS(pair)                                                                       \
    pair " x19, x20, [sp, 16]\n" pair " x21, x22, [sp, 32]\n" pair " x23, x24, [sp, 48]\n"         \
    pair " x25, x26, [sp, 64]\n" pair " x27, x28, [sp, 80]\n"                                      \
    pair " d8, d9, [sp, 96]\n" pair " d10, d11, [sp, 112]\n"                                       \
    pair " d12, d13, [sp, 128]\n" pair " d14, d15, [sp, 144]\n"
#define PUSH_REGISTERS "stp x29, x30, [sp, -160]!\n" MOVE_REGISTERS("stp")
#define POP_REGISTERS MOVE_REGISTERS("ldp") "ldp x29, x30, [sp], 160\n"

__asm__(".pushsection .text\n"

        BEGIN(context_start)
        ".cfi_undefined x30\n" /* a backtrace ends here */
        PUSH_REGISTERS
        "mov x9, sp; str x9, [x2]\n"
        "ldr x9, [x3]; mov sp, x9\n"
        "mov x29, xzr\n" /* and so does a walk along frame pointers */
        "blr x1\n"
        "mov x1, x0\n"
        "b .Lresume\n"
        END(context_start)

        BEGIN(context_switch)
        ".cfi_undefined x30\n"
        PUSH_REGISTERS
        "mov x9, sp; str x9, [x0]\n"
        ".Lresume: ldr x9, [x1]; mov sp, x9\n"
        POP_REGISTERS
        "ret\n"
        END(context_switch)

        BEGIN(context_run_kernel)
        "stp x29, x30, [sp, -16]!\n"
        ".cfi_def_cfa_offset 16; .cfi_offset x29, -16; .cfi_offset x30, -8\n"
        "mov x29, sp; .cfi_def_cfa_register x29\n"
        "ldr x9, [x5]; mov sp, x9\n"
        "ldr x9, [x4]; blr x9\n"
        "mov sp, x29; .cfi_def_cfa_register sp\n"
        "ldp x29, x30, [sp], 16\n"
        ".cfi_def_cfa_offset 0; .cfi_restore x29; .cfi_restore x30\n"
        "ret\n"
        END(context_run_kernel)

        ".popsection");
// clang-format on

#endif
