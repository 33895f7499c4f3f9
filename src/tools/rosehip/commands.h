/* The subcommands of `rosehip`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef ROSEHIP_TOOLS_COMMANDS_H
#define ROSEHIP_TOOLS_COMMANDS_H

#include <stdbool.h>

int cache_command(int argc, char **argv);
int explain_command(int argc, char **argv);
int check_command(int argc, char **argv);
int info_command(int argc, char **argv);
int test_command(int argc, char **argv);
int trace_command(int argc, char **argv);

/* Sets ROSEHIP_CHECK for the programs that are run from now on. */
void request_checks(const char *list);

/* "FOLDER: N entries, M of L MiB", for `cache` and `info`. */
const char *cache_summary(void);
/* The end of `rosehip info`. */
void diagnose(bool on_nvidia);
/* `rosehip cache fill`, given the words that follow. */
int cache_fill(char **words);

#endif
