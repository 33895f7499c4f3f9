/* What differs between kernels of Linux: pages have 4, 16 or 64 KiB, and a process has from 39 to
 * 48 bits of addresses. */
#ifndef ROSEHIP_BASE_PAGES_H
#define ROSEHIP_BASE_PAGES_H

#include <stddef.h>

/* So many bytes as the first lie on two pages at most. The second is the huge page of the smallest
 * pages; those of the larger ones have 32 and 512 MiB. */
enum { PAGE_SMALLEST = 4 << 10, PAGE_HUGE = 2 << 20 };

size_t page_size(void);

/* Asks for huge pages, if they have PAGE_HUGE bytes. Larger ones are left to the machine's own
 * setting: clearing one stops a thread for long, and large pages need them less. */
void pages_prefer_huge(void *start, size_t size);
/* The same for memory of which little may be touched, and which larger ones must not fill. */
void pages_prefer_huge_if_cheap(void *start, size_t size);

/* The bytes of addresses among which Linux chooses for a mapping: a power of two. */
size_t address_space_size(void);

#endif
