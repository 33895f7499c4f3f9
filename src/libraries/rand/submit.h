/* Runs the steps of a generator where it belongs, and keeps their memory alive until then. */
#ifndef ROSEHIP_LIBRARIES_RAND_SUBMIT_H
#define ROSEHIP_LIBRARIES_RAND_SUBMIT_H

#include "libraries/common/object.h"
#include "libraries/rand/step.h"

#include <rocrand/rocrand.h>

enum place { ON_DEVICE, ON_HOST_IN_STREAM, ON_HOST_AT_ONCE };

/* An object that holds memory of such a place. */
struct buffer {
    struct object object;
    enum place place;
    void *address;
};

/* NULL when out of memory. `contents` may be NULL. */
struct buffer *buffer_create(enum place place, hipStream_t stream, size_t size,
                             const void *contents);

/* In place of a kind, for the step that seeds the engines. */
enum { SEEDING = KIND_COUNT };

struct work {
    enum place place;
    hipStream_t stream;
    enum algorithm algorithm;
    unsigned kind;
    bool has_few_threads;          /* so that small blocks are needed to fill a GPU */
    struct buffer *states, *table; /* what the step points into, or NULL */
    struct step step;
};

rocrand_status submit(const struct work *work);

/* hipRAND and cuRAND each define these three, in a threads.c. A kernel that one lacks has no name.
 */
extern const unsigned char code_object[] __attribute__((visibility("hidden")));
extern const char *const kernel_names[ALGORITHM_COUNT][SEEDING + 1];
void run_here(const struct work *work);

#define INCLUDE_CODE_OBJECT(file)                                                                  \
    __asm__(".pushsection .rodata\n"                                                               \
            ".balign 64\n"                                                                         \
            ".globl code_object\n"                                                                 \
            ".hidden code_object\n"                                                                \
            "code_object: .incbin \"" file "\"\n"                                                  \
            ".popsection")

#endif
