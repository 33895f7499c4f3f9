/* The names of C++ functions and variables, as reports and suppressions spell them. */
#ifndef ROSEHIP_RUNTIME_CHECK_NAMES_H
#define ROSEHIP_RUNTIME_CHECK_NAMES_H

struct name {
    const char *symbol;
    const char *full;  /* void ns::each<main::{lambda(int)#1}>(main::{lambda(int)#1}) */
    const char *brief; /* without the result's type, and cut if it is long */
    const char *tight; /* the longest of the cuts: it has all of the template's arguments */
    const char *bare;  /* ns::each: no arguments of any kind */
};

/* The result lives as long as the process. The first call for a symbol may be slow. */
const struct name *name_find(const char *symbol);

/* `brief`, or a longer form if another kernel has been called that already. */
const char *name_among_kernels(const struct name *name);

#endif
