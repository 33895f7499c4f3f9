#include "base/process.h"

#include "check.h"

#include <errno.h>
#include <unistd.h>

#define SHELL(line)                                                                                \
    .argv = (const char *const[])                                                                  \
    {                                                                                              \
        "sh", "-c", line, NULL                                                                     \
    }

static void streams_are_kept_apart(void)
{
    enum { SIZE = 1 << 20 }; /* more than a pipe holds */
    static char input[SIZE];
    struct text output = {0}, errors = {0};
    memset(input, 'x', SIZE);
    struct process_result result =
        process_run(&(struct process){SHELL("cat; echo / >&2; exit 3"), .input = input,
                                      .input_size = SIZE, .output = &output, .errors = &errors});
    CHECK_EQ(result.end, PROCESS_EXITED);
    CHECK_EQ(result.code, 3);
    CHECK_EQ(output.size, SIZE);
    CHECK_STR(errors.data, "/\n");
    text_free(&output);
    text_free(&errors);
}

static void every_end_is_told(void)
{
    struct process_result result = process_run(&(struct process){SHELL("kill -9 $$")});
    CHECK(result.end == PROCESS_SIGNALLED && result.code == SIGKILL);
    result = process_run(&(struct process){SHELL("sleep 100"), .time_limit = 0.05});
    CHECK_EQ(result.end, PROCESS_TIMED_OUT);
    result = process_run(&(struct process){.argv = (const char *const[]){"./absent", NULL}});
    CHECK(result.end == PROCESS_NOT_STARTED && result.code == ENOENT);
}

static void survives_an_odd_host_program(void)
{
    struct text output = {0};
    signal(SIGCHLD, SIG_IGN);
    close(STDIN_FILENO);
    close(STDOUT_FILENO);
    struct process_result result =
        process_run(&(struct process){SHELL("cat; echo two >&2"), .input = "one ", .input_size = 4,
                                      .output = &output, .errors = &output});
    CHECK_EQ(result.end, PROCESS_REAPED);
    CHECK_STR(output.data, "one two\n");
    text_free(&output);
}

int main(void)
{
    streams_are_kept_apart();
    every_end_is_told();
    survives_an_odd_host_program();
    return check_status();
}
