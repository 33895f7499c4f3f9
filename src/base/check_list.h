/* The checks that ROSEHIP_CHECK, `rosehip check` and `rosehip-kc cpu --check` can ask for. */
#ifndef ROSEHIP_BASE_CHECK_LIST_H
#define ROSEHIP_BASE_CHECK_LIST_H

#include <stdbool.h>

enum {
    CHECK_MEMORY = 1,
    CHECK_INIT = 2,
    CHECK_RACE = 4,
    CHECK_SYNC = 8,
    CHECK_LEAK = 16,
    CHECK_ALL = CHECK_MEMORY | CHECK_INIT | CHECK_RACE | CHECK_SYNC, /* those that change kernels */
};

enum { CHECK_EXIT_STATUS = 66 };

#define CHECK_LIST_HELP "all, or a list of memory, init, race, sync and leak"

/* Reads names with commas between them. Returns false if one is unknown. */
bool check_list_parse(const char *list, unsigned *out_checks);

#endif
