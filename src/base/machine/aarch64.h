/* Part of machine.h, which says what each name means. */
#ifndef ROSEHIP_BASE_MACHINE_AARCH64_H
#define ROSEHIP_BASE_MACHINE_AARCH64_H

struct context {
    void *stack_pointer;
};

#define FOR_EACH_VECTOR_WIDTH
#define MACHINE_ALWAYS_FUSES 1

/* The device's own value of std::hardware_destructive_interference_size would move fields. A device
 * pass reads the host's functions too, where it must take __fp16 as an argument, and cannot take
 * SVE's types at all: so libraries are not told of SVE, and use NEON. */
#define MACHINE_SOURCE_FLAGS                                                                       \
    "-U__GCC_DESTRUCTIVE_SIZE -D__GCC_DESTRUCTIVE_SIZE=256 "                                       \
    "-U__GCC_CONSTRUCTIVE_SIZE -D__GCC_CONSTRUCTIVE_SIZE=64 "                                      \
    "-Xclang=-fnative-half-arguments-and-returns "                                                 \
    "-U__ARM_FEATURE_SVE -U__ARM_FEATURE_SVE2 -U__ARM_FEATURE_SVE_BITS -U__ARM_NEON_SVE_BRIDGE "   \
    "-U__ARM_FEATURE_SME -U__ARM_FEATURE_SME2"

/* On most cores `yield` takes no time at all. This waits about as long as x86's `pause`. */
static inline void machine_relax(void)
{
    __asm__ volatile("isb");
}

/* With every bit of FPCR clear, arithmetic is IEEE's default. A write of either register may drain
 * the pipeline, so neither is written with the value that it has. */
typedef struct {
    uint64_t control, status;
} float_state;

static inline float_state float_state_read(void)
{
    float_state state;
    __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr"
                     : "=r"(state.control), "=r"(state.status)
                     :
                     : "memory");
    return state;
}

static inline void float_state_set_control(uint64_t control)
{
    __asm__ volatile("msr fpcr, %0" : : "r"(control) : "memory");
}

static inline float_state float_state_enter(void)
{
    float_state saved = float_state_read();
    if (__builtin_expect(saved.control != 0, 0))
        float_state_set_control(0);
    return saved;
}

static inline void float_state_flush(void)
{
    enum { FLUSH_TO_ZERO = 1 << 24 }; /* operands and results, but not of halves */
    float_state_set_control(FLUSH_TO_ZERO);
}

static inline void float_state_leave(float_state saved)
{
    float_state now = float_state_read();
    if (now.control != saved.control)
        float_state_set_control(saved.control);
    if (now.status != saved.status)
        __asm__ volatile("msr fpsr, %0" : : "r"(saved.status) : "memory");
}

#endif
