/* `rosehip check` sets the checker's variables, runs the program, and fails if any process that
 * stems from it had a finding. */
#include "tools/rosehip/commands.h"

#include "base/check_names.h"
#include "base/file.h"
#include "base/prefix.h"
#include "tools/common/scratch.h"
#include "tools/common/tool.h"
#include "tools/rosehip/deputy.h"
#include "tools/rosehip/ledger.h"

#include <stdio.h>

static const char help[] =
    "Usage: rosehip check [options] PROGRAM [ARGUMENT...]\n"
    "Runs a HIP program under the checker. The exit status is 66 if it finds anything.\n"
    "\n"
    "  --checks=LIST         Of memory, init, race, sync, leak and all, which is the default\n"
    "                        and leaves out leak\n"
    "  --sarif=FILE          Also write the findings as SARIF; %p stands for the process id\n"
    "  --suppressions=FILE   Silence known findings: lines such as race:reduce*\n"
    "  --write-suppressions=FILE\n"
    "                        Add to the file the lines that silence this run's findings\n"
    "  --gdb                 Run under gdb, and stop at each finding in the lane at fault\n";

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
    if (!*path)
        die("an option lacks its file; see `rosehip check --help`");
    char *whole = path_absolute(path);
    need(whole && setenv(variable, whole, true) == 0);
    free(whole);
}

/* Someone wants it to end, whatever it has found. */
static bool was_stopped(struct process_result result)
{
    int code = result.code;
    return result.end == PROCESS_SIGNALLED &&
           (code == SIGINT || code == SIGQUIT || code == SIGTERM || code == SIGHUP);
}

static _Noreturn void run_checked(const struct strings *command, const char *program)
{
    const char *ledger = ledger_create();
    struct process_result result = deputy_run(command->items, ledger_environment(ledger));
    struct tally tally = ledger_close(ledger);
    scratch_remove();
    if (!tally.was_watched && process_succeeded(result))
        fprintf(stderr, "rosehip: note: nothing was checked, since %s did not load Rosehip\n",
                program);
    bool has_said_so = result.end == PROCESS_EXITED && result.code == CHECK_EXIT_STATUS;
    if (!tally.findings || has_said_so)
        deputy_end(result);
    struct text end = {0};
    process_describe(result, &end);
    fprintf(stderr, "rosehip: %zu finding%s; %s %s\n", tally.findings,
            tally.findings > 1 ? "s" : "", command->items[0], text_string(&end));
    deputy_end(was_stopped(result) ? result
                                   : (struct process_result){PROCESS_EXITED, CHECK_EXIT_STATUS});
}

int check_command(int argc, char **argv)
{
    char **end = argv + argc;
    const char *list = "all", *value;
    bool debugs = false;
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
        else if ((value = string_after(*argv, "--write-suppressions=")))
            set_path("ROSEHIP_CHECK_WRITE_SUPPRESSIONS", value);
        else if (equal(*argv, "--gdb"))
            debugs = true;
        else
            die("unknown option '%s'; see `rosehip check --help`", *argv);
    }
    if (!*argv)
        die("no program was given; see `rosehip check --help`");
    request_checks(list);
    struct strings command = {0};
    if (debugs)
        STRINGS_ADD(&command, "gdb", "-q", "-return-child-result", "-x",
                    installed(PREFIX_GDB_SCRIPT), "-ex", "python run_to_finding()", "--args");
    strings_add_array(&command, (const char *const *)argv, (size_t)(end - argv));
    run_checked(&command, *argv);
}
