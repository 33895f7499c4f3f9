#include "base/machine/context.h"

#ifdef MACHINE_X86_64

#include <cpuid.h>
#include <string.h>
#include <sys/auxv.h>

enum { EAX, EBX, ECX, EDX, REGISTERS };

const char *machine_family(void)
{
    return "x86_64";
}

const char *machine_triple(void)
{
    return "x86_64-pc-linux-gnu";
}

struct machine_name machine_name(void)
{
    enum { BRAND_LEAVES = 3 };
    const unsigned first_brand_leaf = 0x80000002;
    struct machine_name name = {0};
    for (unsigned i = 0; i < BRAND_LEAVES; i++) {
        uint32_t words[REGISTERS];
        __cpuid(first_brand_leaf + i, words[EAX], words[EBX], words[ECX], words[EDX]);
        memcpy(name.text + i * sizeof words, words, sizeof words);
    }
    return name;
}

struct machine_identity machine_identity(void)
{
    enum { MODEL_LEAF = 1, EXTENDED_FEATURES_LEAF = 7 };
    struct machine_identity identity = {{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}, {0}};
    uint32_t *model = identity.model, *extended = identity.model + REGISTERS;
    __cpuid(MODEL_LEAF, model[EAX], model[EBX], model[ECX], model[EDX]);
    model[EBX] = 0; /* names the core that we happen to be on */
    __cpuid_count(EXTENDED_FEATURES_LEAF, 0, extended[EAX], extended[EBX], extended[ECX],
                  extended[EDX]);
    return identity;
}

const char *machine_vector_width(void)
{
    if (__builtin_cpu_supports("avx512f"))
        return "512 bits (AVX-512)";
    if (__builtin_cpu_supports("avx"))
        return __builtin_cpu_supports("avx2") ? "256 bits (AVX2)" : "256 bits (AVX)";
    return "128 bits";
}

/* ---- Changing stacks ---- */

_Static_assert(offsetof(struct stack, top) == 0 && offsetof(struct cpu_kernel, run) == 0,
               "the assembly reads both");

#define BEGIN(name)                                                                                \
    ".p2align 4; .globl " #name "; .hidden " #name "; .type " #name ", @function\n" #name          \
    ": .cfi_startproc\n"
#define END(name) ".cfi_endproc; .size " #name ", . - " #name "\n"
#define PUSH_REGISTERS "push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15\n"

// clang-format off
__asm__(".pushsection .text\n"

        BEGIN(context_start)
        ".cfi_undefined %rip\n" /* a backtrace ends here */
        PUSH_REGISTERS
        "mov %rsp, (%rdx)\n"
        "mov (%rcx), %rsp\n"
        "call *%rsi\n"
        "mov %rax, %rsi\n"
        "jmp .Lresume\n"
        END(context_start)

        BEGIN(context_switch)
        ".cfi_undefined %rip\n"
        PUSH_REGISTERS
        "mov %rsp, (%rdi)\n"
        ".Lresume: mov (%rsi), %rsp\n"
        "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp\n"
        "ret\n"
        END(context_switch)

        BEGIN(context_run_kernel)
        "push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "mov (%r9), %rsp\n"
        "call *(%r8)\n"
        "leave; .cfi_def_cfa %rsp, 8\n"
        "ret\n"
        END(context_run_kernel)

        ".popsection");
// clang-format on

#endif
