#include "runtime/cpu/context.h"

#include <sys/mman.h>

/* Larger than most kernel frames, which are not probed page by page. */
enum { GUARD_SIZE = 1 << 20 };

bool stack_reserve(struct stack *stack, size_t size)
{
    if (size <= stack->size)
        return true;
    size = (size + GUARD_SIZE - 1) / GUARD_SIZE * GUARD_SIZE;
    char *guard = mmap(NULL, GUARD_SIZE + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return false;
    if (mprotect(guard + GUARD_SIZE, size, PROT_READ | PROT_WRITE) != 0) {
        munmap(guard, GUARD_SIZE + size);
        return false;
    }
    madvise(guard, GUARD_SIZE + size, MADV_NOHUGEPAGE); /* most kernels touch a page or two */
    stack_free(stack);
    *stack = (struct stack){guard + GUARD_SIZE + size, size};
    return true;
}

void stack_free(struct stack *stack)
{
    if (stack->top)
        munmap(stack->top - stack->size - GUARD_SIZE, GUARD_SIZE + stack->size);
    *stack = (struct stack){0};
}

#if CONTEXT_BY_HAND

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

#else

/* makecontext passes only ints, so the call travels here. */
static _Thread_local struct start {
    struct context *(*entry)(void *data);
    void *data;
} starting;

static void begin(void)
{
    setcontext(&starting.entry(starting.data)->state);
}

void context_start(void *data, struct context *(*entry)(void *data), struct context *from,
                   const struct stack *stack)
{
    ucontext_t fresh;
    getcontext(&fresh);
    fresh.uc_stack = (stack_t){.ss_sp = stack->top - stack->size, .ss_size = stack->size};
    fresh.uc_link = NULL;
    makecontext(&fresh, begin, 0);
    starting = (struct start){entry, data};
    swapcontext(&from->state, &fresh);
}

void context_switch(struct context *from, struct context *to)
{
    swapcontext(&from->state, &to->state);
}

struct kernel_call {
    const struct cpu_kernel *kernel;
    const struct cpu_launch *launch;
    struct cpu_thread *thread;
    uint64_t first, count;
    struct context *caller;
};

static struct context *call_kernel(void *data)
{
    struct kernel_call *call = data;
    call->kernel->run(call->launch, call->thread, call->first, call->count);
    return call->caller;
}

void context_run_kernel(const struct cpu_launch *launch, struct cpu_thread *thread, uint64_t first,
                        uint64_t count, const struct cpu_kernel *kernel, const struct stack *stack)
{
    struct context caller;
    struct kernel_call call = {kernel, launch, thread, first, count, &caller};
    context_start(&call, call_kernel, &caller, stack);
}

#endif
