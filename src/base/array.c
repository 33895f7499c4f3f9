#include "base/array.h"

#include <string.h>

bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    size_t doubled = *capacity ? *capacity * 2 : 4;
    size_t count = wanted > doubled ? wanted : doubled;
    void *block;
    memcpy((void *)&block, items, sizeof block);
    block = reallocarray(block, count, item_size);
    if (!block)
        return false;
    memcpy(items, (void *)&block, sizeof block);
    *capacity = count;
    return true;
}
