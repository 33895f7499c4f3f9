/* `rosehip check` only sets the checker's variables, and becomes the program. */
#include "tools/rosehip/commands.h"

#include "base/check_names.h"
#include "base/file.h"
#include "tools/common/tool.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char help[] =
    "Usage: rosehip check [options] PROGRAM [ARGUMENT...]\n"
    "Runs a HIP program under the checker. The exit status is 66 if it finds anything.\n"
    "\n"
    "  --checks=LIST         Of memory, init, race, sync, leak and all, which is the default\n"
    "                        and leaves out leak\n"
    "  --sarif=FILE          Also write the findings as SARIF; %p stands for the process id\n"
    "  --suppressions=FILE   Silence known findings: lines such as race:reduce*\n";

void request_checks(const char *list)
{
    unsigned checks;
    if (!check_list_parse(list, &checks))
        die("the checks are '%s', but must be " CHECK_LIST_HELP, list);
    need(setenv("ROSEHIP_CHECK", list, true) == 0);
}

/* The program may change its folder. */
static void set_path(const char *variable, const char *path)
{
    char *whole = path_absolute(path);
    need(whole && setenv(variable, whole, true) == 0);
    free(whole);
}

int check_command(int argc, char **argv)
{
    (void)argc;
    const char *list = "all", *value;
    for (argv++; *argv && **argv == '-'; argv++) {
        if (asks_for_help(*argv)) {
            fputs(help, stdout);
            return 0;
        }
        if (equal(*argv, "--")) {
            argv++;
            break;
        }
        if ((value = string_after(*argv, "--checks=")))
            list = value;
        else if ((value = string_after(*argv, "--sarif=")))
            set_path("ROSEHIP_CHECK_SARIF", value);
        else if ((value = string_after(*argv, "--suppressions=")))
            set_path("ROSEHIP_CHECK_SUPPRESSIONS", value);
        else
            die("unknown option '%s'; see `rosehip check --help`", *argv);
    }
    if (!*argv)
        die("no program was given; see `rosehip check --help`");
    request_checks(list);
    execvp(*argv, argv);
    die("cannot run %s: %s", *argv, strerror(errno));
}
