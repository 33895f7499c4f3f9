/* The checks that ROSEHIP_CHECK, `rosehip check` and `rosehip-kc cpu --check` can ask for. */
#ifndef ROSEHIP_ABI_CHECK_LIST_H
#define ROSEHIP_ABI_CHECK_LIST_H

enum {
    CHECK_MEMORY = 1,
    CHECK_INIT = 2,
    CHECK_RACE = 4,
    CHECK_SYNC = 8,
    CHECK_LEAK = 16,
    CHECK_ALL = CHECK_MEMORY | CHECK_INIT | CHECK_RACE | CHECK_SYNC, /* those that change kernels */
};

enum { CHECK_EXIT_STATUS = 66 };

#endif
