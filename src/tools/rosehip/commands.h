/* The subcommands of `rosehip`. Each gets its own name as argv[0] and returns the exit status. */
#ifndef ROSEHIP_TOOLS_COMMANDS_H
#define ROSEHIP_TOOLS_COMMANDS_H

int test_command(int argc, char **argv);

#endif
