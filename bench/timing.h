// Shared by the benchmarks.
#ifndef ROSEHIP_BENCH_TIMING_H
#define ROSEHIP_BENCH_TIMING_H

#include <chrono>
#include <cmath>

// The least time of a few runs, in nanoseconds.
template <class Work> double best_time(Work work)
{
    double best = INFINITY;
    for (int run = 0; run < 5; run++) {
        const auto start = std::chrono::steady_clock::now();
        work();
        best = fmin(
            best, std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start)
                      .count());
    }
    return best;
}

#endif
