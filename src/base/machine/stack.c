#include "base/machine/stack.h"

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
