// Failing and timing, for the workloads and for the programs in calls/.
#ifndef ROSEHIP_BENCH_TIMING_H
#define ROSEHIP_BENCH_TIMING_H

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

[[noreturn]] inline void fail(const char *what, long long detail)
{
    fprintf(stderr, "%s: %lld\n", what, detail);
    exit(1);
}

// HIP, CUDA and OpenCL all give 0 for success.
inline void check_call(const char *call, int status)
{
    if (status != 0)
        fail(call, status);
}
#define CHECK_CALL(...) check_call(#__VA_ARGS__, int(__VA_ARGS__))
#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail("false: " #__VA_ARGS__ ", on line", __LINE__))

// Set by `bench/run --quick`, which checks results and whose times mean nothing.
inline const bool quick = getenv("BENCH_QUICK") != nullptr;

// How often to do something that is repeated only to be timed.
inline int repeats(int count)
{
    return quick ? std::max(count / 100, 1) : count;
}

template <class Work> double nanoseconds(Work work)
{
    using Clock = std::chrono::steady_clock;
    const auto start = Clock::now();
    work();
    return std::chrono::duration<double, std::nano>(Clock::now() - start).count();
}

// The least time of a few runs, in nanoseconds.
template <class Work> double best_time(Work work)
{
    double best = INFINITY;
    for (int run = 0; run < repeats(5); run++)
        best = std::min(best, nanoseconds(work));
    return best;
}

#endif
