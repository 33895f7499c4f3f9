/* Code may count on different arguments to be different objects, so that the lanes of a wave need
 * not keep in step. It then lists them, and a launch in which they overlap gets other code. */
#ifndef ROSEHIP_ABI_APART_H
#define ROSEHIP_ABI_APART_H

#include <stdint.h>

enum { MAX_APART = 32 };

/* A pointer among the arguments. None may point to a device variable, and a written one must share
 * its memory with no other. */
struct apart_pointer {
    uint32_t offset;
    uint32_t written; /* 1 if the kernel may write through it */
};

#endif
