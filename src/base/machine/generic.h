/* Part of machine.h, which says what each name means. */
#ifndef ROSEHIP_BASE_MACHINE_GENERIC_H
#define ROSEHIP_BASE_MACHINE_GENERIC_H

#include <fenv.h>
#include <ucontext.h>

struct context {
    ucontext_t state;
};

#define FOR_EACH_VECTOR_WIDTH

static inline void machine_relax(void)
{
#ifdef __aarch64__
    __asm__ volatile("isb");
#endif
}

typedef fenv_t float_state;

static inline float_state float_state_enter(void)
{
    float_state saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void float_state_flush(void)
{
    __builtin_trap(); /* no target of this family has the mode */
}

static inline void float_state_leave(float_state saved)
{
    fesetenv(&saved);
}

#endif
