/* The file through which the processes of a checked run tell of their findings, whatever becomes of
 * their exit statuses: see abi/check_list.h. */
#ifndef ROSEHIP_TOOLS_LEDGER_H
#define ROSEHIP_TOOLS_LEDGER_H

#include <stdbool.h>
#include <stddef.h>

/* Makes an empty one in the scratch folder, and returns its absolute path. */
const char *ledger_create(void);

/* This process's environment, with the ledger in it. */
const char *const *ledger_environment(const char *ledger);

struct tally {
    size_t findings;
    bool was_watched; /* some process loaded the runtime */
};

/* Also passes the marks on, if this tool itself runs under another. */
struct tally ledger_close(const char *ledger);

#endif
