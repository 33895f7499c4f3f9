/* Part of machine.h, which says what each name means. */
#ifndef ROSEHIP_BASE_MACHINE_X86_64_H
#define ROSEHIP_BASE_MACHINE_X86_64_H

struct context {
    void *stack_pointer;
};

#define MACHINE_ALWAYS_FUSES 0

/* The device's own value of std::hardware_destructive_interference_size would move fields. */
#define MACHINE_SOURCE_FLAGS                                                                       \
    "-U__GCC_DESTRUCTIVE_SIZE -D__GCC_DESTRUCTIVE_SIZE=64 "                                        \
    "-U__GCC_CONSTRUCTIVE_SIZE -D__GCC_CONSTRUCTIVE_SIZE=64"

/* The loader chooses a clone before ThreadSanitizer is ready for it. */
#ifdef __SANITIZE_THREAD__
#define FOR_EACH_VECTOR_WIDTH
#else
#define FOR_EACH_VECTOR_WIDTH                                                                      \
    __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

static inline void machine_relax(void)
{
    __builtin_ia32_pause();
}

typedef unsigned float_state;

static inline float_state float_state_enter(void)
{
    enum { DEFAULT_CONTROL = 0x1f80, EXCEPTION_FLAGS = 0x3f };
    float_state saved = __builtin_ia32_stmxcsr();
    if (__builtin_expect((saved & ~(unsigned)EXCEPTION_FLAGS) != DEFAULT_CONTROL, 0))
        __builtin_ia32_ldmxcsr(DEFAULT_CONTROL);
    return saved;
}

static inline void float_state_flush(void)
{
    enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
}

static inline void float_state_leave(float_state saved)
{
    if (__builtin_ia32_stmxcsr() != saved)
        __builtin_ia32_ldmxcsr(saved);
}

#endif
