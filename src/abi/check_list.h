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

/* Names a file of the tool that runs the program. Each process appends one of these to it as it
 * loads the runtime, and for each finding. */
#define CHECK_LEDGER_VARIABLE "ROSEHIP_CHECK_LEDGER"
enum { LEDGER_WATCHING = 'w', LEDGER_FINDING = 'f' };

#endif
