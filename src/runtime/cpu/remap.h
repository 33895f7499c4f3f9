/* Puts a file's pages in place of private ones while the program goes on, and loses no write. */
#ifndef ROSEHIP_RUNTIME_CPU_REMAP_H
#define ROSEHIP_RUNTIME_CPU_REMAP_H

#include "runtime/core/memory/range_map.h"
#include "runtime/cpu/heap.h"

/* `file` has the span's size, and gets its `contents`. One thread at a time may call it. */
bool remap_to_file(struct heap_span span, const struct range *contents, int file);

#endif
