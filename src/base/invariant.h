/* Invariants: what must hold unless Rosehip itself has a fault. Bad input is never one. */
#ifndef ROSEHIP_BASE_INVARIANT_H
#define ROSEHIP_BASE_INVARIANT_H

/* `make DEBUG=1` defines this as 1. */
#ifndef DEBUG_BUILD
#define DEBUG_BUILD 0
#endif

/* Names the condition and its place on stderr, and aborts. */
_Noreturn void invariant_broken(const char *condition, const char *file, int line);

/* Checked in every build: for code that is not hot. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))

/* Checked in debug builds. The others compile the condition but do not evaluate it. */
#define ASSERT(condition)                                                                          \
    (!DEBUG_BUILD || (condition) ? (void)0 : invariant_broken(#condition, __FILE__, __LINE__))

#endif
