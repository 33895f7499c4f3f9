#include "base/pages.h"

#include <limits.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

size_t page_size(void)
{
    return (size_t)getpagesize();
}

void pages_prefer_huge(void *start, size_t size)
{
    if (page_size() == PAGE_SMALLEST)
        madvise(start, size, MADV_HUGEPAGE);
}

void pages_prefer_huge_if_cheap(void *start, size_t size)
{
    madvise(start, size, page_size() == PAGE_SMALLEST ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
}

/* The first thread's stack, which holds the random bytes, lies in the upper half. */
size_t address_space_size(void)
{
    unsigned long on_stack = getauxval(AT_RANDOM);
    return (size_t)1 << (sizeof on_stack * CHAR_BIT - (size_t)__builtin_clzl(on_stack | 1));
}
