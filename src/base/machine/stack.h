/* Stacks beside a thread's own. */
#ifndef ROSEHIP_BASE_MACHINE_STACK_H
#define ROSEHIP_BASE_MACHINE_STACK_H

#include <stdbool.h>
#include <stddef.h>

/* Pages are committed when first touched, and a guard lies below. A zeroed one has no memory. */
struct stack {
    char *top;
    size_t size;
};

/* Makes the stack at least `size` bytes, dropping its contents. */
bool stack_reserve(struct stack *stack, size_t size);
void stack_free(struct stack *stack);

#endif
