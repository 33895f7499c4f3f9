/* Checks for test programs, in C and C++. A failed check prints its line and both values, and the
 * test goes on; main ends with `return check_status();`. Safe from any host thread. */
#ifndef ROSEHIP_TESTS_CHECK_H
#define ROSEHIP_TESTS_CHECK_H

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHECK_MOST_SHOWN = 20 };

/* Weak, so that the files of one program share it. */
__attribute__((weak)) int check_failures; // NOLINT(misc-definitions-in-headers)

/* Returns `ok`. */
__attribute__((format(printf, 4, 5))) static inline int
check_that(int ok, const char *file, int line, const char *format, ...)
{
    if (ok || __atomic_fetch_add(&check_failures, 1, __ATOMIC_RELAXED) >= CHECK_MOST_SHOWN)
        return ok;
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    return 0;
}

static inline int check_equal(long long got, long long wanted, const char *what, const char *file,
                              int line)
{
    return check_that(got == wanted, file, line, "%s is %lld (%#llx), not %lld (%#llx)", what, got,
                      (unsigned long long)got, wanted, (unsigned long long)wanted);
}

static inline int check_near(double got, double wanted, double tolerance, const char *what,
                             const char *file, int line)
{
    return check_that(got == wanted || __builtin_fabs(got - wanted) <= tolerance, file, line,
                      "%s is %.17g, not within %g of %.17g", what, got, tolerance, wanted);
}

static inline int check_string(const char *got, const char *wanted, int whole, const char *what,
                               const char *file, int line)
{
    int ok = got && (whole ? strcmp(got, wanted) == 0 : strstr(got, wanted) != NULL);
    return check_that(ok, file, line, "%s is \"%s\", %s \"%s\"", what, got ? got : "(null)",
                      whole ? "not" : "which lacks", wanted);
}

static inline int check_status(void)
{
    int failures = __atomic_load_n(&check_failures, __ATOMIC_RELAXED);
    if (failures)
        fprintf(stderr, "%d checks failed\n", failures);
    return failures != 0;
}

/* Whether tests/run-gpu is running this. docs/nvidia.md lists what differs there. */
static inline int on_nvidia(void)
{
    const char *device = getenv("ROSEHIP_DEVICE");
    return device && strcmp(device, "nvidia") == 0;
}

/* Whether that GPU is tests/nvidia/simulate's, which runs each command to its end at once. */
static inline int on_simulator(void)
{
    return getenv("SIMULATOR_SEED") != NULL;
}

/* Whether qemu-user is running this. */
static inline int on_emulator(void)
{
    const char *emulated = getenv("EMULATED");
    return emulated && *emulated;
}

#define CHECK(...) check_that(!!(__VA_ARGS__), __FILE__, __LINE__, "false: %s", #__VA_ARGS__)
/* CHECK_MSG(condition, format, ...) */
#define CHECK_MSG(condition, ...) check_that(!!(condition), __FILE__, __LINE__, __VA_ARGS__)
/* For integers, enums and pointers. */
#define CHECK_EQ(got, wanted)                                                                      \
    check_equal((long long)(got), (long long)(wanted), #got, __FILE__, __LINE__)
#define CHECK_NEAR(got, wanted, tolerance)                                                         \
    check_near(got, wanted, tolerance, #got, __FILE__, __LINE__)
#define CHECK_STR(got, wanted) check_string(got, wanted, 1, #got, __FILE__, __LINE__)
#define CHECK_CONTAINS(got, wanted) check_string(got, wanted, 0, #got, __FILE__, __LINE__)

/* A HIP call that must give this error. */
#define CHECK_ERROR(call, error) CHECK_EQ(call, error)

/* These two end the test, as what follows depends on them. */
#define REQUIRE(...) (CHECK(__VA_ARGS__) ? (void)0 : exit(1))
#define CHECK_HIP(...)                                                                             \
    (check_equal(__VA_ARGS__, 0, #__VA_ARGS__, __FILE__, __LINE__) ? (void)0 : exit(1))

#endif
