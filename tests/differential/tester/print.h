/* Spells programs in HIP or in CUDA. */
#ifndef ROSEHIP_TESTS_DIFFERENTIAL_PRINT_H
#define ROSEHIP_TESTS_DIFFERENTIAL_PRINT_H

#include "program.h"

/* What a file needs once, before its programs. */
void print_prelude(FILE *out, bool is_cuda);

/* Defines the kernel kSEED(const u8 *input, u8 *memory, const u8 *alias, u32 large, u32 opposite,
 * u32 small, u32 zero, u64 wide, bool yes). It must be passed -large for `opposite`, 0 for `zero`
 * and true for `yes`: facts that the compiler must not know. In CUDA a last parameter has the
 * masks, and kernel_SEED() returns the kernel. */
void print_program(FILE *out, const struct program *program);

/* The first bytes of memory that a launch got wrong. */
struct mismatch {
    unsigned launch, count;
    struct wrong_byte {
        unsigned offset;
        uint8_t got, wanted;
    } bytes[8];
};

/* A main function that repeats the launch and checks those bytes. */
void print_main(FILE *out, const struct program *program, const struct mismatch *mismatch);

#endif
