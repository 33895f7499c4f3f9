/* A growable array of any type. A zeroed one is empty:
 *
 *   ARRAY(struct edge) edges = {0};
 *   if (!array_push(&edges, edge)) ... out of memory, and the array is as it was ...
 *   array_free(&edges);
 *
 * The macros evaluate their first argument more than once. */
#ifndef ROSEHIP_BASE_ARRAY_H
#define ROSEHIP_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof((fixed_array)[0]))

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* `items` is the address of the array's pointer. */
bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define array_reserve(a, wanted)                                                                   \
    ((wanted) <= (a)->capacity ||                                                                  \
     array_grow((void *)&(a)->items, &(a)->capacity, (wanted), sizeof *(a)->items))

/* Variadic so that the item may be a compound literal. */
#define array_push(a, ...)                                                                         \
    (array_reserve(a, (a)->count + 1) ? ((a)->items[(a)->count] = (__VA_ARGS__), (a)->count++, 1)  \
                                      : 0)

/* Removes an item by moving the last one into its place. */
#define array_swap_remove(a, index) ((a)->items[index] = (a)->items[(a)->count - 1], (a)->count--)

#define array_free(a) (free((void *)(a)->items), (a)->items = NULL, (a)->count = (a)->capacity = 0)

#endif
