#include "base/machine/stack.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* Larger than most kernel frames, which are not probed page by page. */
enum { GUARD_SIZE = 1 << 20 };

/* A guard splits the mappings, and a process may have only some 65,000. Stacks beyond this many
 * lie in one mapping, with a guard in the page tables, which needs Linux 6.13. */
enum { MOST_SPLIT_STACKS = 8192, ADVICE_GUARD_INSTALL = 102 };

static atomic_uint stack_count;

static bool install_guard(char *guard)
{
    if (stack_count < MOST_SPLIT_STACKS)
        return mprotect(guard, GUARD_SIZE, PROT_NONE) == 0;
    madvise(guard, GUARD_SIZE, ADVICE_GUARD_INSTALL);
    return true;
}

bool stack_reserve(struct stack *stack, size_t size)
{
    if (size <= stack->size)
        return true;
    size = (size + GUARD_SIZE - 1) / GUARD_SIZE * GUARD_SIZE;
    char *guard = mmap(NULL, GUARD_SIZE + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return false;
    madvise(guard, GUARD_SIZE + size, MADV_NOHUGEPAGE); /* most kernels touch a page or two */
    if (!install_guard(guard)) {
        munmap(guard, GUARD_SIZE + size);
        return false;
    }
    stack_free(stack);
    stack_count++;
    *stack = (struct stack){guard + GUARD_SIZE + size, size};
    return true;
}

void stack_free(struct stack *stack)
{
    if (stack->top) {
        munmap(stack->top - stack->size - GUARD_SIZE, GUARD_SIZE + stack->size);
        stack_count--;
    }
    *stack = (struct stack){0};
}
